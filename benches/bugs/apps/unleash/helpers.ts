import { readFile } from 'node:fs/promises';
import type { Locator, Page } from '@playwright/test';
import { expect } from '../../support/test.js';

export const PASSWORD = 'Bugs-demo-2468';
export const PROJECT = '/projects/default';
export const FLAGS = `${PROJECT}/features`;

/** The list draws a placeholder for each row of a page while it loads, so a short page is much faster. */
export const LIST = `${PROJECT}?limit=10`;

/** Tables drop columns in a narrow window, and draw only the rows that fit. */
export const WIDE = { viewport: { width: 1600, height: 1000 } };

/** Tries to sign in without the form, and tells whether it worked. */
export async function canSignIn(page: Page, name: string, password: string) {
  const response = await page.request.post('/auth/simple/login', { data: { username: `${name}@example.com`, password } });
  return response.ok();
}

export async function signIn(page: Page, name = 'manager') {
  expect(await canSignIn(page, name, PASSWORD)).toBe(true);
}

export async function fillSignInForm(page: Page, name: string, password = PASSWORD) {
  await page.getByLabel('Email').fill(`${name}@example.com`);
  await field(page, 'Password').fill(password);
  await button(page, 'Sign in').click();
}

/** The app draws nothing until long after the load event, and then fills its tables with placeholders. */
export async function drawn(page: Page) {
  await page.locator('main :is(h1, h2, p, form, [role=alert])').first().waitFor({ timeout: 30_000 });
  await expect(page.locator('main table .skeleton')).toHaveCount(0, { timeout: 30_000 });
}

export async function open(page: Page, path: string) {
  await page.goto(path);
  await drawn(page);
}

export async function reload(page: Page) {
  await page.reload();
  await drawn(page);
}

export const button = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('button', { name, exact: true });
export const field = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('textbox', { name, exact: true });
export const heading = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('heading', { name, exact: true });
export const menuItem = (page: Page, name: string) => page.getByRole('menuitem', { name, exact: true });
export const dialog = (page: Page) => page.getByRole('dialog');
export const toast = (page: Page) => page.getByTestId('TOAST_LIVE_REGION_TEST_ID');
export const search = (page: Page) => page.getByRole('main').getByRole('textbox', { name: /^Search/ });
export const rows = (page: Page) => page.locator('main tbody tr');
export const row = (page: Page, text: string) => rows(page).filter({ hasText: text });
export const flagNames = (page: Page) => page.locator('main tbody a[href*="/features/"]');
export const flagSwitch = (page: Page, flag: string, name: string) => page.getByTestId(`TOGGLE-${flag}-${name}`).getByRole('switch');
export const environment = (page: Page, name: string) => page.getByTestId(`FEATURE_ENVIRONMENT_ACCORDION_${name}`);

/** Unfolds an environment on a flag's page, and returns its strategies. */
export async function strategiesIn(page: Page, name: string) {
  const panel = environment(page, name);
  await expect(panel).toContainText(/[1-9] strateg/);
  if (!(await panel.getByRole('button', { expanded: true }).count())) {
    await heading(panel, name).click();
  }
  return panel.getByRole('article');
}

export async function choose(select: Locator, option: string | RegExp) {
  await select.click();
  await select.page().getByRole('option', { name: option, exact: true }).click();
  await expect(select.page().getByRole('listbox')).toBeHidden();
}

/** Clicks a control and waits for the server's answer, so that a reload cannot cut the change short. */
export async function save(control: Locator) {
  const [response] = await Promise.all([
    control.page().waitForResponse((answer) => answer.request().method() !== 'GET' && !answer.url().includes('validate'), { timeout: 15_000 }),
    control.click(),
  ]);
  expect(response.status()).toBeLessThan(300);
}

export const confirm = (page: Page) => save(button(dialog(page), "Yes, I'm sure"));

export async function addConstraintValues(page: Page, values: string) {
  await button(page, 'Add values').last().click();
  await field(page, 'Constraint Value').fill(values);
  await button(page, 'Add').click();
  await field(page, 'Constraint Value').press('Escape');
  await expect(field(page, 'Constraint Value')).toBeHidden();
}

export async function download(control: Locator) {
  const [file] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return readFile(await file.path(), 'utf8');
}
