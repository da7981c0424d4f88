// Shared steps. `look` and `peek` compare what a page says with the text recorded in `*-snapshots/`.
// After an intended change, run with `--update-snapshots` and review the diff.
import type { Locator, Page } from '@playwright/test';
import { expect, test } from '../../../../support/test.js';
import { ORGA, follow, signIn } from '../../helpers.js';

export type Values = Record<string, string | boolean | string[]>;

/** A path without a leading slash is in DevConf's organiser area. */
export const url = (path: string) => (path.startsWith('/') ? path : `${ORGA}/${path}`);
export const go = (page: Page, path: string) => page.goto(url(path));
export const words = (text: string) => text.trim().split(/\s+/);

/** The title and body of a test that runs as one user. */
export function asUser(user: string, title: string, body: (page: Page) => Promise<unknown>) {
  const run = async ({ page }: { page: Page }) => {
    if (user !== 'visitor') await signIn(page, user);
    await body(page);
  };
  return [`${user}: ${title}`, run] as const;
}

/** Masks what depends on the clock, the address or chance. */
export function steady(text: string) {
  return text
    .replace(/(127\.0\.0\.1|localhost)((:|%3A)\d+)?/g, 'HOST')
    .replace(/\b20(2[6-9]|3[0-4])-\d\d-\d\d([T ,]+\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?/g, 'NOW')
    .replace(/\b20(2[6-9]|3[0-4])\d{4}T\d{6}Z?/g, 'NOW')
    .replace(/(\w{3}, \d+ \w{3}|[A-Z][a-z]+\.? \d+,) 20(2[6-9]|3[0-4])(,? (\d+(:\d\d)*( [ap]\.m\.| \+\d{4})?|noon|midnight))?/g, 'NOW')
    .replace(/\d+\s(year|month|week|day|hour|minute)s?(, \d+\s\w+)?(?= ago| from now)|\d+\s(year|month|week)s?(, \d+\s\w+)?|\d{3,}\sdays?/g, 'SPAN')
    .replace(/_[A-Za-z0-9]{7}(?=[._])/g, '_X')
    .replace(/[A-Za-z0-9]{32,}/g, 'TOKEN')
    .replace(/\/mails\/\d{2,}\//g, '/mails/ID/')
    .replace(/\/submit\/\w{6}\//g, '/submit/ID/')
    .replace(/\b[A-Z0-9]{6}\b/g, (code) => (/^(CACHE1|QUERY2|DEPLOY|FORMS4|BACKUP|STREAM|TYPES7|GRAPH8|ALERT9|INDEX3|LEDGER|MODEMS|DRAFT5|DMITRI|LOGS24)$/.test(code) ? code : 'CODE'))
    // Entries that one action logs come in no fixed order.
    .replace(/(^NOW .*\n)+/gm, (run) => `${run.trimEnd().split('\n').sort().join('\n')}\n`);
}

function digest([html, selector]: [string | null, string]) {
  const doc = html === null ? document : new DOMParser().parseFromString(html, 'text/html');
  const lines: string[] = [];
  const squeeze = (text: string | null) => (text ?? '').replace(/\s+/g, ' ').trim();
  const walk = (node: any) => {
    if (node.nodeType === 3) return void lines.push(node.data.replace(/\s+/g, ' '));
    if (node.nodeType !== 1 || node.matches('script,style,svg,footer,noscript,template,dialog:not([open]),.choices__list,#placeholder-column,[name=csrfmiddlewaretoken]')) return;
    if (node.matches('input,textarea,select')) {
      if (!node.name || node.type === 'hidden' || /markdown-nav|tablist|search_terms/.test(node.name)) return;
      const limits = ['required', 'disabled', 'readonly', 'min', 'max', 'maxlength', 'minlength'].filter((a) => node.hasAttribute(a)).map((a) => `${a}${node.getAttribute(a)}`);
      const options = node.options && [...node.options].filter((o: any) => o.selected || node.options.length < 20).map((o: any) => squeeze(o.text) + (o.selected ? '*' : '')).sort().join('|');
      return void lines.push(` [${node.name} ${/checkbox|radio/.test(node.type) ? node.checked : (options ?? node.value)} ${limits}] `);
    }
    if (node.matches('div,p,tr,li,h1,h2,h3,h4,h5,section')) lines.push('\n');
    if (node.matches('td,th')) lines.push(' | ');
    if (node.matches('a[href^="/"]')) lines.push(` <${node.getAttribute('href').split('?')[0]}> `);
    if (node.matches('td .fa')) lines.push(` (${node.className}) `);
    for (const key of ['states', 'data']) if (node.dataset?.[key]) lines.push(` {${node.dataset[key]}} `);
    node.childNodes.forEach(walk);
  };
  const roots = selector ? [...doc.querySelectorAll(selector)] : [doc.querySelector('main') ?? doc.body];
  roots.forEach(walk);
  return lines.join('').split('\n').map(squeeze).filter(Boolean).join('\n');
}

export function record(text: string) {
  const info = test.info() as any;
  info.recorded = (info.recorded ?? 0) + 1;
  expect(steady(`${text}\n`)).toMatchSnapshot(`${info.title.replace(/\W+/g, '-').slice(0, 50)}-${info.recorded}.txt`);
}

/** Checks the text, links and fields of the page in the browser. */
export async function look(page: Page, selector = '') {
  record(`${new URL(page.url()).pathname}\n${await page.evaluate(digest, [null, selector] as [null, string])}`);
}

/** The same for other pages, which are fetched but not drawn. */
export async function peek(page: Page, paths: string, selector = '') {
  for (const path of words(paths)) {
    const response = await page.request.get(url(path));
    expect(response.status(), path).toBeLessThan(500);
    const body = await response.text();
    const text = !response.ok() ? '' : /html/.test(response.headers()['content-type']) ? await page.evaluate(digest, [body, selector] as [string, string]) : body.replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, 'UUID');
    record(`${path} ${response.status()} ${new URL(response.url()).pathname}\n${text}`);
  }
}

/** Opens the tab or the folded section that holds a field. */
export async function reveal(field: Locator) {
  await field.evaluate((element) => {
    for (let node: HTMLElement | null = element as HTMLElement; node; node = node.parentElement) {
      if (node.matches('details:not([open])')) node.querySelector('summary')?.click();
      if (node.matches('[role=tabpanel]') && !node.checkVisibility()) document.getElementById(node.getAttribute('aria-labelledby') ?? '')?.click();
    }
  });
}

/** Sets fields by name. Selects and radios take the option's value. */
export async function set(scope: Page | Locator, values: Values) {
  for (const [name, value] of Object.entries(values)) {
    const field = scope.locator(`:is(input,select,textarea)[name="${name}"]:not([type=hidden])`).first();
    await reveal(field);
    const [type, widget] = await field.evaluate((e: any) => [e.type, !!e.closest('.choices')]);
    if (type === 'checkbox') await field.setChecked(value as boolean);
    else if (type === 'radio') await scope.locator(`[name="${name}"][value="${value}"]`).check();
    else if (widget) {
      const box = field.locator('xpath=ancestor::div[@data-type][1]');
      for (const one of [value].flat() as string[]) {
        if (!(await box.evaluate((e) => e.classList.contains('is-open')))) await (type === 'select-one' ? box : box.locator('input.choices__input--cloned')).click();
        if (type.startsWith('select') && !one.includes('@')) await box.locator(`[data-choice][data-value="${one}"]`).click();
        else {
          await box.locator('input.choices__input--cloned').pressSequentially(one);
          await field.page().keyboard.press('Enter');
        }
      }
      if (type !== 'select-one') await field.page().keyboard.press('Escape');
      await expect(box).not.toHaveClass(/is-open/);
    } else if (type.startsWith('select')) await field.selectOption(value as string);
    else {
      await field.fill(value as string);
      if (/color/.test(name)) await field.fill(value as string);
    }
  }
}

export async function expectStored(page: Page, values: Values) {
  for (const [name, value] of Object.entries(values)) {
    const stored = await page.locator(`:is(input,select,textarea)[name="${name}"]`).evaluateAll((all: any[]) => {
      const field = all.find((e) => e.type !== 'hidden') ?? all[0];
      if (field.type === 'checkbox') return field.checked;
      if (field.type === 'radio') return all.find((e) => e.checked)?.value;
      return field.multiple && field.options ? [...field.selectedOptions].map((o) => o.value) : field.value;
    });
    expect(stored, name).toEqual(Array.isArray(value) ? expect.arrayContaining(value) : value);
  }
}

export function control(scope: Page | Locator, name: string) {
  return scope.locator('button:visible, a:visible').filter({ hasText: new RegExp(`^\\W*${name}\\W*$`) }).first();
}
export const press = (scope: Page | Locator, name = 'Save') => follow(control(scope, name));
export const formOf = (page: Page, name: string) => page.locator(`form:has([name="${name}"])`).first();
/** Agrees on a page that asks before it acts. */
export const agree = (page: Page) => follow(page.locator('main form[method=post i] button:visible').last());

export async function save(page: Page, path: string, values: Values, name = 'Save') {
  await go(page, path);
  await set(page, values);
  await press(formOf(page, Object.keys(values)[0]), name);
}

/** Saves, opens the record again, and checks every field. */
export async function edit(page: Page, path: string, values: Values, again = path) {
  await save(page, path, values);
  await go(page, again);
  await expectStored(page, values);
}

/** Sends a form past the browser's own checks, and checks the server's objection. */
export async function refuse(page: Page, path: string | null, values: Values, name = 'Save') {
  if (path !== null) await go(page, path);
  await set(page, values);
  const form = formOf(page, Object.keys(values)[0]);
  await form.evaluate((e: HTMLFormElement) => (e.noValidate = true));
  await press(form, name);
  await expect(page.locator('.alert-success')).toHaveCount(0);
  await look(page, '.alert, .invalid-feedback, .errorlist');
}
