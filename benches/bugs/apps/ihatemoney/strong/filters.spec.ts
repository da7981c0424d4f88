import type { Page } from '@playwright/test';
import { expect, test } from '../../../support/test.js';
import { billNames, expectBalances, openProject } from '../helpers.js';
import { FLAT_BALANCES, FLAT_BILLS } from './seeded.js';

const toggle = (page: Page) => page.getByRole('button', { name: 'Toggle filters' });
// The bill's dialog has a field with the same id, which takes this one's label.
const payer = (page: Page) => page.locator('#filterCollapse [name=payer]');
const lunches = (newest: number, oldest: number) => Array.from({ length: newest - oldest + 1 }, (_, index) => `Lunch ${newest - index}`);

async function openFilters(page: Page, project: string) {
  await openProject(page, project);
  await toggle(page).click();
  await expect(page.locator('#filterCollapse')).toHaveClass(/\bshow\b/);
}

async function apply(page: Page) {
  await page.getByRole('button', { name: 'Filter', exact: true }).click();
}

test('the search finds a part of a name in any case, within the project', async ({ page }) => {
  await openFilters(page, 'flat');
  await page.getByLabel('Search').fill('GROCER');
  await apply(page);
  await expect(billNames(page)).toHaveText(['Party groceries', 'Groceries']);
  await expectBalances(page, FLAT_BALANCES);
  await page.getByLabel('Search').fill('Chalet');
  await apply(page);
  await expect(page.getByRole('heading', { name: 'No bills' })).toBeVisible();
});

test('the payer filter keeps the bills that this person paid, also when folded', async ({ page }) => {
  await openFilters(page, 'flat');
  await expect(toggle(page)).toHaveText('Hide filters');
  await payer(page).selectOption({ label: 'Bob' });
  await apply(page);
  await expect(billNames(page)).toHaveText(['Paying back', 'Groceries']);
  await page.waitForLoadState();
  await toggle(page).click();
  await expect(toggle(page)).toHaveText('Show filters');
  await expect(payer(page)).toBeHidden();
  await expect(billNames(page)).toHaveCount(2);
});

test('the date filters include both ends', async ({ page }) => {
  await openFilters(page, 'flat');
  await page.getByLabel('Start date').fill('2024-02-02');
  await apply(page);
  await expect(billNames(page)).toHaveText(FLAT_BILLS.slice(0, 6));
  await page.getByLabel('End date').fill('2024-02-20');
  await apply(page);
  await expect(billNames(page)).toHaveText(['Paying back', 'Paint', 'Electricity']);
});

test('the amount filters include both ends, and take a decimal comma', async ({ page }) => {
  await openFilters(page, 'flat');
  await page.getByPlaceholder('Max cost').fill('150');
  await apply(page);
  await expect(billNames(page)).toHaveText(['Train tickets', 'Party groceries', 'Internet', 'Paint', 'Electricity', 'Groceries']);
  await page.getByPlaceholder('Min cost').fill('84,6');
  await apply(page);
  await expect(billNames(page)).toHaveText(['Paint', 'Electricity', 'Groceries']);
});

test('filters combine, stay filled in, and can be cleared', async ({ page }) => {
  const values = { Search: 't', 'Start date': '2024-01-01', 'End date': '2024-04-30', 'Amount min': '60', 'Amount max': '2000' };
  await openFilters(page, 'flat');
  for (const [label, value] of Object.entries(values)) {
    await page.getByLabel(label).fill(value);
  }
  await payer(page).selectOption({ label: 'Alice' });
  await apply(page);
  await expect(billNames(page)).toHaveText(['Rent']);
  for (const [label, value] of Object.entries(values)) {
    await expect(page.getByLabel(label)).toHaveValue(value);
  }
  await expect(payer(page).locator(':checked')).toHaveText('Alice');
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
  await expect(page.getByLabel('Search')).toHaveValue('');
});

test('a long list is split into pages of 100 bills', async ({ page }) => {
  await openProject(page, 'club');
  await expect(billNames(page)).toHaveText(lunches(110, 11));
  await expect(page.locator('.page-item.disabled')).toContainText('Newer bills');
  await page.getByRole('link', { name: 'Older bills' }).click();
  await expect(billNames(page)).toHaveText(lunches(10, 1));
  await expect(page.locator('.page-item.active')).toHaveText('2');
  await expect(page.locator('.page-item.disabled')).toContainText('Older bills');
  await expectBalances(page, { Kim: '+$3,252.50', Leo: '-$3,252.50' });
  await page.getByRole('link', { name: 'Newer bills' }).click();
  await expect(billNames(page).first()).toHaveText('Lunch 110');
  await page.locator('.pagination').getByRole('link', { name: '2' }).click();
  await expect(billNames(page)).toHaveCount(10);
});

test('a filter holds when the page is turned', async ({ page }) => {
  await openFilters(page, 'club');
  await payer(page).selectOption({ label: 'Kim' });
  await page.getByLabel('Start date').fill('2023-01-02');
  await apply(page);
  await expect(billNames(page).last()).toHaveText('Lunch 6');
  await page.getByRole('link', { name: 'Older bills' }).click();
  await expect(billNames(page)).toHaveText(lunches(5, 2));
  await page.getByRole('link', { name: 'Newer bills' }).click();
  await expect(billNames(page).last()).toHaveText('Lunch 6');
  await page.locator('.pagination').getByRole('link', { name: '2' }).click();
  await expect(billNames(page)).toHaveText(lunches(5, 2));
});
