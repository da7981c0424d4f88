import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { expectSpotOn, measure, openReport, row, test } from './support/report.js';

test.describe.configure({ timeout: 120_000 });

test('each control is outlined by its state, in the open dialog too', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  const account = row(page, '/account');
  const picture = account.frameLocator('iframe');
  const button = (name: string) => picture.locator('button', { hasText: name });
  await account.getByRole('link', { name: /^Delete permanently/ }).click();
  await expect(picture.locator('dialog:modal')).toBeVisible();
  await expect(button('Delete permanently')).toHaveCSS('outline-style', 'solid');
  await expect(button('Keep my account')).toHaveCSS('outline-style', 'dashed');
  await expect(button('Delete account')).toHaveCSS('outline-style', 'dotted');
  await expect(picture.locator('h1')).toHaveCSS('outline-style', 'none');
  await expectSpotOn(account, button('Delete permanently'));
  await expect(account.locator('.square[open] summary')).toBeFocused();

  await account.getByRole('link', { name: /^Save profile/ }).click();
  await expect(picture.locator('dialog')).toBeHidden();
  await expectSpotOn(account, button('Save profile'));
});

test('a gap below the fold is scrolled to, and the picture leads to its squares', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  const checkout = row(page, '/checkout');
  const picture = checkout.frameLocator('iframe');
  const open = checkout.locator('.square[open] summary');
  await checkout.getByRole('link', { name: /^Place order/ }).click();
  await expectSpotOn(checkout, picture.locator('button', { hasText: 'Place order' }));
  expect(await picture.locator('html').evaluate(() => [innerWidth, scrollY > 0])).toEqual([1280, true]);

  await checkout.getByRole('button', { name: 'Previous gap' }).click();
  await expect(open).toContainText('Security code');
  const field = (await picture.locator('[autocomplete="cc-number"]').boundingBox())!;
  await page.mouse.click(field.x + field.width / 2, field.y + field.height / 2);
  await expect(open).toContainText('Card number');
});

// Everything that it refers to is on the shop's own origin, and is answered by the spec.
const HOSTILE_PAGE = `<!doctype html>
<meta http-equiv="refresh" content="600;url=/leak/refresh"><base href="/leak/" target="_blank">
<link rel="stylesheet" href="/hostile.css"><link rel="prefetch" href="/leak/prefetch"><link rel="icon" href="/leak/icon">
<style>@font-face { font-family: a; src: url(/leak/font) } body { font-family: a; background: url(/leak/background) }
h1::after { content: "<\\/style><img src=x onerror=alert(1)>" } x-card:not(:defined) { display: none }</style>
<body onload="window.ran = true" background="/leak/body"><script>window.ran = true</script>
<h1>&lt;/script&gt;&lt;!--&lt;script&gt;alert(2)&lt;/script&gt;</h1>
<img src="/leak/image" srcset="/leak/srcset 2x" onerror="window.ran = true" alt=""><img id="dot" src="/dot.svg" alt="">
<video poster="/leak/poster"><source src="/leak/video"></video><object data="/leak/object"></object><embed src="/leak/embed">
<svg><image href="/leak/svg"/><use href="/leak/sprite#a"/><a href="javascript:alert(3)"><text>svg</text></a></svg>
<iframe srcdoc="<button>Framed</button><script>window.ran = true</script>"></iframe>
<form action="/leak/form"><input aria-label="Note" value="preset-value"><textarea aria-label="Story">preset-story</textarea>
<button formaction="/leak/button" style="background:image-set('/leak/set' 1x)">"&gt;&lt;img src=x onerror=alert(4)&gt;</button></form>
<div contenteditable aria-label="Editor"></div><a href="/leak/link" ping="/leak/ping">Away</a>
<x-card></x-card><button popovertarget="menu">Menu</button><div id="menu" popover><button>Inside</button></div>
<div style="height:80px;overflow:auto"><div style="height:900px"></div><button>Far down</button></div>
<script>customElements.define('x-card', class extends HTMLElement { connectedCallback() {
  const sheet = new CSSStyleSheet(); sheet.replaceSync('button { color: rgb(1, 2, 3) }');
  Object.assign(this.attachShadow({ mode: 'open' }), { innerHTML: '<button>Shadowed</button>', adoptedStyleSheets: [sheet] });
} })</script>`;

const HOSTILE_SPEC = `import { expect, test } from '@playwright/test';
test('a hostile page', async ({ page }) => {
  const answer = (url, contentType, body) => page.route(url, (route) => route.fulfill({ contentType, body }));
  await page.route('**/*', (route) => route.fulfill({ status: 404 }));
  await answer('**/hostile', 'text/html', ${JSON.stringify(HOSTILE_PAGE)});
  await answer('**/hostile.css', 'text/css', '@import "imported.css" screen;');
  await answer('**/imported.css', 'text/css', 'h1 { color: rgb(4, 5, 6) } @media (prefers-color-scheme: dark) { h1 { color: red } }');
  await answer('**/dot.svg', 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>');
  await page.goto('/hostile');
  await page.getByLabel('Note').fill('typed-note');
  await page.getByLabel('Story').fill('typed-story');
  await page.getByLabel('Editor').fill('typed-editor');
  await page.getByRole('button', { name: 'Menu' }).click();
  await expect(page.getByRole('button', { name: 'Inside' })).toBeVisible();
});`;

test('a hostile page keeps its looks, and nothing that runs, loads or was typed', async ({ page, shop }) => {
  shop.write('tests/hostile.spec.ts', HOSTILE_SPEC);
  shop.playwright(['hostile.spec.ts']);
  shop.othello(['collect']);
  shop.othello(['analyze']);
  const folder = join(shop.folder, 'othello-out/screenshots');
  const stored = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  const markup = stored.map(({ html, text }) => html ?? text).join('\n');
  expect(markup).toContain('Shadowed');
  expect(markup).not.toMatch(/leak|window\.ran|javascript:|<script|<meta|typed-|preset-/);

  await page.emulateMedia({ colorScheme: 'dark' });
  await openReport(page, shop);
  const hostile = row(page, '/hostile');
  const picture = hostile.frameLocator('iframe');
  await hostile.getByRole('link', { name: '"><img src=x onerror=alert(4)>' }).click();
  await hostile.getByRole('link', { name: /^Inside/ }).click();
  await expect(hostile.locator('iframe')).toHaveAttribute('sandbox', 'allow-same-origin');
  await expect(picture.locator('h1')).toHaveText('</script><!--<script>alert(2)</script>');
  await expect(picture.locator('h1')).toHaveCSS('color', 'rgb(4, 5, 6)');
  await expect(picture.locator('#dot')).toHaveJSProperty('naturalWidth', 7);
  await expect(picture.getByText('Inside')).toBeVisible();
  await expect(picture.getByText('Shadowed')).toBeVisible();
  await expect(picture.getByText('Shadowed')).toHaveCSS('color', 'rgb(1, 2, 3)');
  await expect(picture.getByText('Shadowed')).toHaveCSS('outline-style', 'solid');
  expect(await picture.locator('html').evaluate(() => 'ran' in window)).toBe(false);
  await expect(page.locator('main img')).toHaveCount(0);

  await hostile.getByRole('link', { name: /^Far down/ }).click();
  await expectSpotOn(hostile, picture.getByText('Far down'));
  await hostile.getByRole('link', { name: /^Framed/ }).click();
  await expectSpotOn(hostile, picture.getByText('Framed'));
});

const UNSETTLED_SPEC = `import { expect, test } from '@playwright/test';
test('a page that never settles', async ({ page }) => {
  await page.route('**/unsettled', (route) => route.fulfill({ contentType: 'text/html', body: \`<!doctype html><h1>Stay</h1>
    <input aria-label="Date" onfocus="c.hidden = false">
    <div id="c" hidden style="position:absolute;width:300px;height:200px;background:#fff">calendar</div>
    <br><button>Book</button>
    <section style="margin-top:300px;opacity:.15"><button>Pay now</button></section>\` }));
  await page.goto('/unsettled');
  await page.getByLabel('Date').fill('2030-01-15');
  await expect(page.getByText('calendar')).toBeVisible();
});`;

test('a gap is shown plainly, even if the snapshot has it fading or under a date picker', async ({ page, shop }) => {
  shop.write('tests/unsettled.spec.ts', UNSETTLED_SPEC);
  shop.playwright(['unsettled.spec.ts']);
  shop.othello(['collect']);
  shop.othello(['analyze']);
  await openReport(page, shop);
  const card = (name: string) => page.getByRole('article').filter({ has: page.getByRole('heading', { name }) }).frameLocator('iframe');
  await expect(card('Pay now').locator('section')).toHaveCSS('opacity', '1');

  const unsettled = row(page, '/unsettled');
  const picture = unsettled.frameLocator('iframe');
  await unsettled.getByRole('link', { name: /^Date/ }).click();
  await expectSpotOn(unsettled, picture.getByLabel('Date'));
  await expect(picture.getByText('calendar')).toBeVisible();
  await unsettled.getByRole('link', { name: /^Book/ }).click();
  await expect(picture.getByText('calendar')).toBeHidden();
  await unsettled.getByRole('link', { name: /^Pay now/ }).press('Enter');
  await expect(picture.locator('section')).toHaveCSS('opacity', '1');
  await expect(picture.getByText('calendar')).toBeVisible();
});
