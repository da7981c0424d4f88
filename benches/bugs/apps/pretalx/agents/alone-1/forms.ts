import type { Page } from '@playwright/test';
import { fillColour, follow, pick, signIn } from '../../helpers.js';
import { expect, test } from '../../../../support/test.js';
import { at, same } from './recorded.js';

export type Values = Record<string, string | boolean>;
const ERRORS = '.alert-danger:visible, .invalid-feedback:visible, .errorlist:visible';
export const go = (page: Page, path: string) => page.goto(at(path));

/** Sets fields by name, opening their tab first. Selects take a label and radios a value. */
export async function set(page: Page, values: Values) {
  for (const [name, value] of Object.entries(values)) {
    const all = page.locator(`[name="${name}"]`);
    const field = all.last();
    const { type, tab, widget, closed } = await field.evaluate((e: any) => ({
      type: e.type, tab: e.closest('[role=tabpanel][aria-hidden=true]')?.id, widget: !!e.closest('.choices'), closed: !!e.closest('details:not([open])'),
    }));
    if (tab) await page.locator(`label[for=${tab.replace('tabpanel', 'tab')}]`).click();
    if (closed) await page.locator('details', { has: all }).locator('summary').first().click();
    if (typeof value === 'boolean') await field.setChecked(value);
    else if (type === 'radio') await all.and(page.locator(`[value="${value}"]`)).check();
    else if (type.startsWith('select')) await (widget ? pick(page, `[id="${await field.getAttribute('id')}"]`, value) : field.selectOption({ label: (await field.locator('option', { hasText: value }).first().textContent())!.trim() }));
    else if (name.endsWith('color')) { await fillColour(field, value); await page.locator('main h2, main legend').first().click(); }
    else await field.fill(value);
  }
}

/** Presses the named button, or else the last sending button of the form that holds the values. */
export async function send(page: Page, values: Values = {}, name?: string) {
  await set(page, values);
  const first = Object.keys(values)[0];
  const scope = first ? page.locator('form', { has: page.locator(`[name="${first}"]`) }).last() : page.locator('body');
  const save = scope.getByRole('button', { name: new RegExp(name ? `^\\W*${name}` : '^\\W*Save\\W*$') });
  await follow((name || (await save.count()) ? save : (first ? scope : page.locator('main form[method=post i]')).locator('button:not([type=button]):visible')).last());
}

export async function save(page: Page, path: string | null, values: Values = {}, name?: string) {
  if (path) await go(page, path);
  await send(page, values, name);
  await expect(page.locator('.invalid-feedback:visible, .errorlist:visible')).toHaveCount(0);
  same('messages', (await page.locator('.alert-success, .alert-danger').allInnerTexts()).join('\n'));
}

/** The server must turn the values down, whatever the browser's own checks say. */
export async function refuse(page: Page, path: string | null, values: Values = {}, name?: string) {
  if (path) await go(page, path);
  await page.evaluate(() => document.querySelectorAll('form').forEach((f) => (f.noValidate = true)));
  await send(page, values, name);
  await expect(page.locator('.alert-danger, .invalid-feedback, .errorlist').first()).toBeAttached();
  same('refusal', (await page.locator(ERRORS).allInnerTexts()).join('\n'));
}

export function as(who: string, title: string, body: (page: Page) => Promise<unknown>) {
  test(`${who || 'a visitor'} ${title}`, async ({ page }) => {
    if (process.env.RECORD) page.setDefaultTimeout(2500);
    if (who) await signIn(page, who);
    await body(page);
  });
}
