import { expect, test } from '../../../support/test.js';
import { billRow, deactivateMember, expectBalances, expectRows, flash, openProject, submitBill } from '../helpers.js';
import { FLAT_BALANCES } from './seeded.js';

test('the settle plan evens out all balances', async ({ page }) => {
  await openProject(page, 'flat');
  await page.getByRole('link', { name: 'Settle' }).click();
  await expectRows(page.locator('#bill_table'), [
    ['Emma', 'Bob', '€4.20'],
    ['Emma', 'Frank', '€60.00'],
    ['Emma', 'Alice', '€119.55'],
    ['Dave', 'Alice', '€247.50'],
    ['Carol', 'Alice', '€365.30'],
  ]);
  await expectBalances(page, FLAT_BALANCES);
});

// Settlements are tested in `trip`, because this release answers them with a server error in a project that has a currency.
test('a settlement is stored as a reimbursement of the exact amount', async ({ page }) => {
  await openProject(page, 'trip', 'add');
  await submitBill(page, { what: 'Gloves', payer: 'Grace', amount: '12.34', owers: ['Ivy'] });
  await expect(flash(page)).toContainText('The bill has been added');
  await page.goto('/trip/settle_bills');
  await page.locator('#bill_table tr', { hasText: 'Ivy' }).getByRole('button').click();
  await expect(flash(page)).toContainText('Settlement bill has been successfully added');
  await expectRows(page.locator('#bill_table'), [['Henry', 'Grace', '75.00']]);
  await expect(page.locator('td.balance-value')).toHaveText(['+75.00', '-75.00', /^\s*-?0\.00\s*$/, '0.00']);
  await page.getByRole('link', { name: 'Bills' }).click();
  await expect(billRow(page, 'Settlement').locator('td')).toContainText(['Ivy', 'Settlement', 'Grace', '257.34']);
  await billRow(page, 'Settlement').getByTitle('edit').click();
  await expect(page.getByLabel('Bill Type')).toHaveValue('Reimbursement');
});

test('a deactivated participant leaves the lists once the debt is paid', async ({ page }) => {
  await openProject(page, 'trip');
  await deactivateMember(page, 'Henry');
  await expect(flash(page)).toContainText('has been deactivated');
  await page.goto('/trip/settle_bills');
  await page.locator('#bill_table tr', { hasText: 'Henry' }).getByRole('button').click();
  await expectBalances(page, { Grace: '+245.00', Ivy: '-245.00', Jack: '0.00' });
  await page.goto('/trip/statistics');
  await expectRows(page.locator('#bill_table'), [['Grace'], ['Ivy'], ['Jack']]);
});

test('the statistics total what each person paid, spent, sent and received', async ({ page }) => {
  await openProject(page, 'flat');
  await page.getByRole('link', { name: 'Statistics' }).click();
  await expect(page.locator('#bill_table th')).toHaveText(['Who?', 'Paid', 'Expenses', 'Direct transfer', 'Received']);
  await expectRows(page.locator('#bill_table'), [
    ['Alice', '€1,240.00', '-€307.65', '€0.00', '-€200.00'],
    ['Bob', '€84.60', '-€280.40', '€200.00', '-€0.00'],
    ['Carol', '€150.00', '-€515.30', '€0.00', '-€0.00'],
    ['Dave', '€39.00', '-€286.50', '€0.00', '-€0.00'],
    ['Emma', '€45.50', '-€229.25', '€0.00', '-€0.00'],
    ['Frank', '€90.00', '-€30.00', '€0.00', '-€0.00'],
  ]);
  await expectBalances(page, FLAT_BALANCES);
});

test('monthly expenses convert currencies, skip reimbursements and keep empty months', async ({ page }) => {
  await openProject(page, 'flat', 'statistics');
  await expectRows(page.locator('#monthly_stats'), [
    ['April 2024', '€124.50'],
    ['March 2024', '€0.00'],
    ['February 2024', '€240.00'],
    ['January 2024', '€1,284.60'],
  ]);
  await openProject(page, 'club', 'statistics');
  await expectRows(page.locator('#monthly_stats'), [
    ['April 2023', '$2,210.00'],
    ['March 2023', '$2,635.00'],
    ['February 2023', '$1,554.00'],
    ['January 2023', '$806.00'],
  ]);
});
