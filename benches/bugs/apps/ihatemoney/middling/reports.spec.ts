import { expect, test } from '../../../support/test.js';
import { chooseFromProjectMenu, flash, memberRow, openProject } from '../helpers.js';

test.beforeEach(({ page }) => openProject(page, 'trip'));

test('shows the balances', async ({ page }) => {
  const balance = await memberRow(page, 'Grace').locator('.balance-value').textContent();
  expect(balance?.trim()).toBe('+320.00');
  await expect(memberRow(page, 'Ivy')).toContainText('-245.00');
});

test('registers a settlement', async ({ page }) => {
  await page.getByRole('link', { name: 'Settle' }).click();
  const buttons = page.getByText('Register settlement');
  await expect(buttons).toHaveCount(2);
  await buttons.first().click();
  await expect(flash(page)).toContainText('Settlement bill has been successfully added');
});

test('shows the statistics', async ({ page }) => {
  await page.getByRole('link', { name: 'Statistics' }).click();
  await expect(page.getByRole('heading', { name: 'Expenses by month' })).toBeVisible();
  await expect(page.locator('#bill_table tbody tr')).toHaveCount(4);
  await expect(page.locator('#monthly_stats')).toContainText('December 2023');
});

test('shows the history', async ({ page }) => {
  await chooseFromProjectMenu(page, 'History');
  await expect(page.locator('#history_table')).toContainText('Bill Chalet added');
});
