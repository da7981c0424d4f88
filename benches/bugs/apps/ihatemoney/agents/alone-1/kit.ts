import type { Locator, Page } from '@playwright/test';
import { expect } from '../../../../support/test.js';
import { clickMemberButton } from '../../helpers.js';
export * from '../../helpers.js';

export const FLAT = { Alice: '+€732.35', Bob: '+€4.20', Carol: '-€365.30', Dave: '-€247.50', Emma: '-€183.75', Frank: '+€60.00' };
export const TRIP = { Grace: '+320.00', Henry: '-75.00', Ivy: '-245.00', Jack: '0.00' };
export const FLAT_BILLS = ['Train tickets', 'Party groceries', 'Internet', 'Paying back', 'Paint', 'Electricity', 'Groceries', 'Rent'];
export const TRIP_BILLS = ['Fondue', 'Lift passes', 'Chalet'];

export const basic = (project: string, code = `${project}-code`) => ({ Authorization: `Basic ${btoa(`${project}:${code}`)}` });
export const link = (page: Page | Locator, name: string) => page.getByRole('link', { name, exact: true });
export const button = (page: Page | Locator, name: string) => page.getByRole('button', { name, exact: true });
export const ticked = (form: Page | Locator) => form.locator('[name=payed_for]:checked + span');

/** Reads what the app has stored, through its API. */
export async function stored(page: Page, project: string, path = '') {
  const response = await page.request.get(`/api/projects/${project}${path}`, { headers: basic(project) });
  expect(response.status()).toBe(200);
  return response.json();
}

/** Clicks, and waits for the page that follows. */
export async function follow(control: Locator) {
  await control.page().waitForLoadState();
  await Promise.all([control.page().waitForEvent('load'), control.click()]);
}

export async function editMember(page: Page, member: string, name: string, weight: string) {
  await clickMemberButton(page, member, 'edit');
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Weight').fill(weight);
  await follow(button(page, 'Save'));
}

/** The events of the history, newest first, without the details of the bills. */
export async function events(page: Page, project: string) {
  await page.waitForLoadState();
  await page.goto(`/${project}/history`);
  const texts = await page.locator('.history_text').allTextContents();
  return texts.map((text) => text.replace(/\s+/g, ' ').split('Details of the bill')[0].trim());
}

export async function upload(page: Page, project: string, name: string, content: unknown) {
  await page.waitForLoadState();
  await page.goto(`/${project}/edit`);
  const mimeType = { json: 'application/json', csv: 'text/csv' }[name.split('.')[1]] ?? 'text/plain';
  const buffer = Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
  await page.locator('input[type=file]').setInputFiles({ name, mimeType, buffer });
  await expect(page.locator('.custom-file-label')).toHaveText(name);
  await follow(button(page, 'Import project'));
}

export async function expectLocked(page: Page, project: string) {
  await page.waitForLoadState();
  await page.goto(`/${project}/`);
  await expect(page).toHaveURL(`/authenticate?project_id=${project}`);
}
