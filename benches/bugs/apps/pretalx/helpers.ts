import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { CACHE } from '../../support/paths.js';
import { expect } from '../../support/test.js';

export const PASSWORD = 'corpus-demo-2468';
export const ORGA = '/orga/event/devconf';

/** Signs in without the form, in place of whoever was signed in. */
export async function signIn(page: Page, name: string) {
  await signOut(page);
  await page.request.get('/orga/login/');
  const token = (await page.context().cookies()).find((cookie) => cookie.name === 'pretalx_csrftoken');
  const response = await page.request.post('/orga/login/', {
    form: { csrfmiddlewaretoken: token?.value ?? '', login_email: `${name}@example.com`, login_password: PASSWORD },
    maxRedirects: 0,
  });
  expect(response.status()).toBe(302);
}

export async function signOut(page: Page) {
  await page.context().clearCookies();
}

/** Fills and sends the sign-in form of the current page. */
export async function logIn(page: Page, name: string, password = PASSWORD) {
  await page.locator('#id_login_email').fill(`${name}@example.com`);
  await page.locator('[name=login_password]').fill(password);
  await submit(page, 'Log in');
}

/** Clicks and waits for the next page, whose deferred scripts rebuild many of its fields. */
export async function follow(control: Locator) {
  await Promise.all([control.page().waitForEvent('load', { timeout: 20_000 }), control.click()]);
}

/** The icon font adds a glyph to most names, so an exact name would not match. */
export function button(scope: Page | Locator, name: string) {
  return scope.getByRole('button', { name: new RegExp(`^\\W*${name}\\W*$`) });
}

export async function submit(scope: Page | Locator, name = 'Save') {
  await follow(button(scope, name));
}

/** Fills each field, given by its selector. */
export async function fillAll(page: Page, values: Record<string, string>) {
  for (const [selector, value] of Object.entries(values)) await page.locator(selector).fill(value);
}

export async function expectValues(page: Page, values: Record<string, string>) {
  for (const [selector, value] of Object.entries(values)) await expect(page.locator(selector)).toHaveValue(value);
}

/** Picks an option in the widget that hides a `select`. */
export async function pick(page: Page, select: string, option: string) {
  const widget = page.locator('.choices').filter({ has: page.locator(select) });
  await widget.click();
  await widget.locator('.choices__list--dropdown').locator('[data-choice]', { hasText: option }).first().click();
  // A list of many choices stays open, over the fields below it.
  if ((await widget.getAttribute('data-type')) === 'select-multiple') await page.keyboard.press('Escape');
}

export function picked(page: Page, select: string) {
  return page.locator(`${select} option:checked`);
}

/** Types an address into a widget that turns it into a chip. */
export async function addAddress(page: Page, field: string, address: string) {
  const widget = page.locator('.choices').filter({ has: page.locator(field) });
  await widget.click();
  await widget.locator('input.choices__input--cloned').pressSequentially(address);
  await page.keyboard.press('Enter');
}

/** The colour picker writes its own value into the field when it first opens. */
export async function fillColour(field: Locator, colour: string) {
  await expect(async () => {
    await field.fill(colour);
    expect(await field.inputValue()).toBe(colour);
  }).toPass({ timeout: 10_000 });
}

export async function openTab(page: Page, id: string) {
  await page.locator(`label[for=tab-${id}]`).click();
}

export function rows(page: Page) {
  return page.locator('main tbody tr');
}

export function row(page: Page, text: string) {
  return rows(page).filter({ hasText: text });
}

/** The cells of one column, counted from 1. */
export function column(page: Page, position: number) {
  return rows(page).locator(`td:nth-child(${position})`);
}

export function success(page: Page) {
  return page.locator('.alert-success').first();
}

export async function download(control: Locator) {
  const [file] = await Promise.all([control.page().waitForEvent('download', { timeout: 20_000 }), control.click()]);
  return readFileSync(await file.path(), 'utf8');
}

export async function expectClosed(page: Page, path: string) {
  const response = await page.goto(path);
  expect([403, 404], path).toContain(response?.status());
}

/** The messages that the server has sent to an address, with their quoted-printable text decoded. */
export function inbox(address: string) {
  const folder = join(CACHE, 'data', 'pretalx', 'mail');
  return readdirSync(folder)
    .sort()
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split(/^-{79}$/m))
    .filter((mail) => mail.match(/^To:.*/m)?.[0].includes(address))
    .map((mail) =>
      mail
        .replace(/=\r?\n/g, '')
        .replace(/(=[0-9A-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll('=', ''), 'hex').toString()),
    );
}

/** The path of the link, in the last message to an address, that contains `part`. */
export function mailedLink(address: string, part: string) {
  const link = inbox(address).at(-1)?.match(new RegExp(`http://[^\\s"]*${part}[\\w/-]*`))?.[0];
  expect(link, `a link in the mail to ${address}`).toBeDefined();
  return new URL(link ?? '').pathname;
}
