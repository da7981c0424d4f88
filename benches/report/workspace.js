// Grows the shop's analysis into that of a large app, with more pictures than the budget holds.
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const SIZE = { pages: 300, controls: 10_000, tests: 5_000 };
const ORIGIN = 'http://app.test';

/** @param {number} index A name with no digit, which a page's pattern would take for an id. */
const word = (index) => [...String(index)].map((digit) => 'bcdfghjklm'[Number(digit)]).join('a');

/** @param {string} workspace One that holds the shop's first iteration. */
export function grow(workspace) {
  const path = join(workspace, 'results/coverage_iteration-1.json');
  const shop = JSON.parse(readFileSync(path, 'utf8'));
  /**
   * @param {number} length
   * @param {Record<string, unknown>[]} models
   * @param {(index: number, isTested: boolean) => Record<string, unknown>} change
   */
  const copies = (length, models, change) =>
    Array.from({ length }, (_, index) => {
      const model = models[index % models.length];
      return { ...model, ...change(index, model.state !== 'untested') };
    });
  /** @type {(first: number, length: number) => string[]} */
  const someTests = (first, length) => Array.from({ length }, (_, index) => `test ${(first + index * 7) % SIZE.tests}`);
  const pattern = (/** @type {number} */ index) => `/area/${word(index % SIZE.pages)}`;
  const tests = copies(SIZE.tests, shop.test_records, (index) => ({ id: `test ${index}`, line: index + 1 }));
  const pages = copies(SIZE.pages, shop.pages, (index, isTested) => ({
    id: `page:${pattern(index)}`,
    pattern: pattern(index),
    tests: someTests(index, isTested ? 50 : 0),
  }));
  const controls = copies(SIZE.controls, shop.controls, (index, isTested) => ({
    id: `control:${index}`,
    name: `Control ${index}`,
    names: [`Control ${index}`],
    label: `Control ${index}`,
    feature: `form ${index % 1500}`,
    form_id: `form ${index % 1500}`,
    locator: `getByRole('button', { name: 'Control ${index}' })`,
    pages: [pattern(index)],
    shared: false,
    access: null,
    tests: someTests(index, isTested ? 5 : 0),
  }));
  writeFileSync(path, JSON.stringify({ ...shop, pages, controls, test_records: tests }));

  const folder = join(workspace, 'screenshots');
  for (const name of readdirSync(folder)) rmSync(join(folder, name));
  for (let page = 0; page < SIZE.pages; page++) {
    const own = controls.filter((_, index) => index % SIZE.pages === page);
    const filler = '<p class="text"><span>Some words of the page.</span></p>'.repeat(20);
    const picture = {
      format_version: 1,
      url: ORIGIN + pattern(page),
      width: 1280,
      height: 720,
      controls: own.map(({ id, locator }) => ({ key: id, locator })),
      html: own.map(({ name }, mark) => `<button data-othello-mark="${mark}">${name}</button>${filler}`).join(''),
    };
    writeFileSync(join(folder, `page-${String(page).padStart(16, '0')}.json`), JSON.stringify(picture));
  }
}
