// Compares what the app shows with reviewed copies in tests/recorded/. Run with RECORD=1 to renew them.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { ORGA } from '../../helpers.js';
import { expect, test } from '../../../../support/test.js';

export const at = (path: string) => (path.startsWith('/') ? path : `${ORGA}/${path}`);

/** Takes out what depends on the clock, the address or chance. */
function steady(text: string) {
  const year = new Date().getFullYear();
  return text
    .replace(/127\.0\.0\.1(:\d+)?/g, 'HOST')
    .replace(new RegExp(`${year}-\\d\\d-\\d\\d([ T][\\d:.]+)?`, 'g'), 'NOW')
    .replace(new RegExp(`[A-Z][a-z]+\\.? \\d+, ${year}(, ([\\d:]+ [ap]\\.m\\.|noon|midnight))?`, 'g'), 'NOW')
    .replace(/\d+\u00a0(year|month|week|day|hour|minute)s?(, \d+\u00a0\w+)?/g, 'SPAN')
    .replace(/\d+\s*days (until|since)/g, 'N days $1')
    .replace(/(DTSTAMP|CREATED|LAST-MODIFIED):\w+/g, '$1')
    .replace(/<dtstamp>.*?<\/dtstamp>/g, '')
    .replace(/\b[A-Za-z0-9]{32,}\b/g, 'TOKEN')
    .replace(/[ \t\r\u00a0]+/g, ' ');
}

const counts = new Map<string, number>();
export function same(label: string, text: string) {
  const info = test.info();
  const n = (counts.get(info.testId + info.retry) ?? 0) + 1;
  counts.set(info.testId + info.retry, n);
  const folder = join(import.meta.dirname, 'recorded');
  const file = join(folder, `${info.title.replace(/\W+/g, '-').slice(0, 90)}.${n}.txt`);
  const actual = `# ${steady(label)}\n${steady(text)}\n`;
  if (process.env.RECORD) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, actual);
  } else expect.soft(actual, label).toBe(readFileSync(file, 'utf8'));
}

/** The text, links and field values of a page's main part, as the server sends them. */
export async function read(page: Page, path: string, selector = 'main') {
  const response = await page.request.get(at(path));
  if (!response.ok()) return `status ${response.status()}`;
  const body = await response.text();
  if (!response.headers()['content-type']?.includes('html')) return body.replace(/(,"|><)/g, (m) => `${m[0]}\n${m[1]}`);
  const text = await page.evaluate(
    ([html, selector]) => {
      const doc = new DOMParser().parseFromString(html, 'text/html');
      const out: string[] = [];
      const tidy = (s: string | null) => (s ?? '').replace(/[ \n\t]+/g, ' ').trim();
      const walk = (e: any) => {
        if (e.nodeType === 3) return void (tidy(e.data) && out.push(tidy(e.data)));
        if (e.nodeType !== 1 || e.matches('script,style,svg,footer,.table-preferences-form,[name=csrfmiddlewaretoken],[name^=markdown-nav]')) return;
        if (e.matches('input,textarea,select')) {
          const flags = ['checked', 'required', 'disabled', 'readOnly'].filter((f) => e[f]).join(' ');
          const options = e.options && [...e.options].filter((o) => o.selected || e.options.length < 18).map((o) => (o.selected ? '*' : '') + tidy(o.text)).sort();
          return void out.push(`[${e.name}=${options ? options.join('|') : tidy(e.value)} ${flags}]`);
        }
        if (e.matches('a[href]')) out.push(`<${e.getAttribute('href').replace(/\.[0-9a-f]{12}\./, '.')}>`);
        if (e.matches('td i.fa')) out.push(`(${e.className.match(/fa-[\w-]+/)})`);
        if (e.matches('.d-none,[id$=-data]')) for (const [k, v] of Object.entries(e.dataset)) if (!/timeline|annot/.test(k) || /20[23][456]/.test(String(v))) out.push(`${k}: ${String(v).slice(0, 1500)}`);
        e.childNodes.forEach(walk);
      };
      const parts = doc.querySelectorAll(selector);
      (parts.length ? [...parts] : [doc.body]).forEach(walk);
      return out.join('\n');
    },
    [body, selector],
  );
  return `at ${new URL(response.url()).pathname}\n${text}`;
}

export async function shows(page: Page, ...paths: string[]) {
  for (const path of paths) same(path, await read(page, path));
}

/** Like `shows`, for a table's rows alone. */
export async function lists(page: Page, ...paths: string[]) {
  for (const path of paths) same(path, await read(page, path, 'main tbody'));
}
