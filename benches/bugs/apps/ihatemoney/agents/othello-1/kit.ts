import type { Page } from '@playwright/test';
import { expect } from '../../../../support/test.js';

export const basic = (project: string, code = `${project}-code`) => ({ Authorization: `Basic ${btoa(`${project}:${code}`)}` });

/** Reads what the app has stored, through its API. */
export async function stored(page: Page, project: string, path = '', code?: string) {
  const response = await page.request.get(`/api/projects/${project}${path}`, { headers: basic(project, code) });
  expect(response.status()).toBe(200);
  return response.json();
}

export const table = (page: Page) => page.locator('#bill_table');
export const today = () => new Date().toISOString().slice(0, 10);
export const checkedOwers = (page: Page) => page.locator('#payed_for label:has(input:checked)');

export async function go(page: Page, name: string) {
  await page.getByRole('link', { name, exact: true }).click();
  await page.waitForLoadState();
}

export async function expectLocked(page: Page, project: string) {
  await page.goto(`/${project}/`);
  await expect(page).toHaveURL(`/authenticate?project_id=${project}`);
}

export const FLAT_BALANCES = { Alice: '+€732.35', Bob: '+€4.20', Carol: '-€365.30', Dave: '-€247.50', Emma: '-€183.75', Frank: '+€60.00' };
export const TRIP_BALANCES = { Grace: '+320.00', Henry: '-75.00', Ivy: '-245.00', Jack: '0.00' };
export const FLAT_ROWS = [
  ['2024-04-25', 'Alice', 'Train tickets', 'Alice, Dave', '$50.00 ($25.00 each)'],
  ['2024-04-21', 'Emma', 'Party groceries', 'Bob, Emma', '€45.50 (€22.75 each)'],
  ['2024-04-03', 'Dave', 'Internet', 'Everyone', '€39.00 (€6.50 each)'],
  ['2024-02-20', 'Bob', 'Paying back', 'Alice', '€200.00'],
  ['2024-02-14', 'Frank', 'Paint', 'Alice, Dave, Frank', '€90.00 (€30.00 each)'],
  ['2024-02-02', 'Carol', 'Electricity', 'Everyone but Emma', '€150.00 (€30.00 each)'],
  ['2024-01-18', 'Bob', 'Groceries', 'Bob, Alice, Carol', '€84.60 (€21.15 each)'],
  ['2024-01-05', 'Alice', 'Rent', 'Everyone', '€1,200.00 (€200.00 each)'],
];
export const TRIP_ROWS = [
  ['2024-01-02', 'Ivy', 'Fondue', 'Henry, Ivy', '70.00 (35.00 each)'],
  ['2023-12-29', 'Henry', 'Lift passes', 'Grace, Henry, Ivy', '240.00 (80.00 each)'],
  ['2023-12-28', 'Grace', 'Chalet', 'Grace, Henry, Ivy', '600.00 (200.00 each)'],
];
