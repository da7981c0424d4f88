// A made-up app at its usual size and at ten times that, in each direction. docs/speed.md has the method.
import { expect, test, type Page } from '@playwright/test';

const USUAL = { steps: 300, elements: 2000, rules: 4000, pages: 100 };

const times = (count: number, part: (at: number) => string) => Array.from({ length: count }, (_, at) => part(at)).join('');
/** Othello takes numbers for data, so names that must differ are spelled in letters. */
const word = (number: number) => String(number + 1000).replace(/\d/g, (digit) => ['ba', 'ke', 'di', 'fo', 'gu', 'ma', 'ne', 'pi', 'ro', 'su'][Number(digit)]!);

async function serve(page: Page, body: (path: string) => string, css = '') {
  await page.route('**/*', (route) => {
    const path = new URL(route.request().url()).pathname;
    if (path === '/app.css') return route.fulfill({ contentType: 'text/css', body: css });
    return route.fulfill({ contentType: 'text/html', body: `<!doctype html><link rel="stylesheet" href="/app.css"><main>${body(path)}</main>` });
  });
}

const NOTES = `<h1>Notes</h1><label>Note <input></label><p role="status"></p>
  <button onclick="this.previousElementSibling.textContent = document.querySelector('input').value; fetch('/notes', { method: 'POST' })">Save</button>`;

async function saveNote(page: Page, note: string) {
  await page.getByLabel('Note').fill(note);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('status')).toHaveText(note);
}

/** Ten elements each, of which two are controls. */
const rows = (count: number) =>
  `<ul>${times(count, (at) => `<li class="row kind-${at}"><h2>${word(at)}</h2><p><b>New</b> <i>today</i></p><div><span>Open</span> <a href="/items/${at}">Details</a></div><div><button>Archive</button></div></li>`)}</ul>`;

for (const factor of [1, 10]) {
  test(`steps-${factor}`, async ({ page }) => {
    await serve(page, () => NOTES + rows(10));
    await page.goto('/');
    for (let step = 0; step < USUAL.steps * factor; step += 3) await saveNote(page, word(step));
  });

  test(`elements-${factor}`, async ({ page }) => {
    await serve(page, () => NOTES + rows((USUAL.elements * factor) / 10), '.row:has(~ .chosen), .chosen ~ .row { display: none }');
    await page.goto('/');
    for (const note of ['one', 'two', 'three']) await saveNote(page, note);
  });

  test(`rules-${factor}`, async ({ page }) => {
    const css = times(USUAL.rules * factor, (at) => `.theme-${at} .row ${['a', 'button', `.kind-${at}`][at % 3]} { display: none }`);
    await serve(page, () => NOTES + rows(100), css);
    await page.goto('/');
    for (const note of ['one', 'two', 'three']) await saveNote(page, note);
  });

  test(`pages-${factor}`, async ({ page }) => {
    const own = (path: string) => times(10, (at) => `<button>${path.slice(1)} ${word(at)}</button>`);
    await serve(page, (path) => `<h1>${path}</h1>${own(path)}<a href="${path}-help">Help</a>`);
    for (let at = 0; at < USUAL.pages * factor; at++) {
      await page.goto(`/${word(at)}`);
      await expect(page.getByRole('heading')).toBeVisible();
    }
  });
}
