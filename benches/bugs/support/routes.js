// Turns the panels of an HTML report into a spec, which follows each one's code and then looks for its locator.
import { readFileSync } from 'node:fs';

/** @type {Record<string, string>} */
const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** @param {string} html */
const textOf = (html) => html.replace(/&#?(\w+);/g, (_, name) => ENTITIES[name] ?? String.fromCodePoint(Number(name)));

/** The code and the locator that a reader can copy for each gap that is no page. @param {string} html */
function panelsOf(html) {
  return Array.from(html.matchAll(/<details class="square" id="((?:control|readout):[^"]*)"[^]*?<\/details>/g)).flatMap(([panel, id]) => {
    const under = (/** @type {string} */ title) => textOf(panel.match(new RegExp(`<h4>${title}</h4><pre>([^]*?)</pre>`))?.[1] ?? '');
    const [locator, code] = [under('Locator'), under('How to get there')];
    return locator && code && !panel.includes('It is minor') ? [{ id, locator, code }] : [];
  });
}

/**
 * @param {string} report The path of index.html.
 * @param {string} helpers The path of the suite's helpers.
 * @param {number} most So many panels are taken, at even steps.
 */
export function specOfPanels(report, helpers, most) {
  const all = panelsOf(readFileSync(report, 'utf8'));
  const sample = all.filter((_, at) => at % Math.max(1, Math.ceil(all.length / most)) === 0);
  const names = Array.from(readFileSync(helpers, 'utf8').matchAll(/^export (?:async )?(?:function|const) (\w+)/gm), ([, name]) => name);
  const tests = sample.map(({ id, locator, code }) => {
    const tab = Array.from(code.matchAll(/const (popup\d*) =/g)).pop()?.[1] ?? 'page';
    return `test('${id}', async ({ page }) => {\n${code}\nawait expect(${tab}.${locator}).toBeAttached({ timeout: 15_000 });\n});`;
  });
  return [`import { expect, test } from '../../../support/test.js';`, `import { ${names.join(', ')} } from '../helpers.js';`, ...tests].join('\n');
}
