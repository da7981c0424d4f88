import { expect, test } from '../../../support/test.js';
import { billNames, billRow, deleteBill, flash, openBillDialog, openProject, submitBill } from '../helpers.js';

test.beforeEach(({ page }) => openProject(page, 'flat'));

test('lists the bills', async ({ page }) => {
  await expect(billNames(page)).toHaveCount(8);
  await expect(billRow(page, 'Rent')).toContainText('Alice');
  await expect(billRow(page, 'Rent')).toContainText('€1,200.00');
});

test('adds a bill', async ({ page }) => {
  await submitBill(await openBillDialog(page), { what: 'Pizza', payer: 'Bob', amount: '42' });
  await expect(flash(page)).toContainText('The bill has been added');
  await expect(billRow(page, 'Pizza')).toContainText('€42.00');
});

test('adds a bill for some of the participants', async ({ page }) => {
  const dialog = await openBillDialog(page);
  await dialog.getByLabel('Carol', { exact: true }).uncheck();
  await submitBill(dialog, { what: 'Cinema', payer: 'Dave', amount: '36' });
  await expect(flash(page)).toContainText('The bill has been added');
  await expect(billRow(page, 'Cinema')).toBeVisible();
});

test('edits a bill', async ({ page }) => {
  await billRow(page, 'Internet').getByTitle('edit').click();
  await submitBill(page, { what: 'Fibre', amount: '45' });
  await expect(flash(page)).toContainText('The bill has been modified');
  await page.reload();
  await expect(billRow(page, 'Fibre')).toContainText('€45.00');
});

test('deletes a bill', async ({ page }) => {
  await deleteBill(page, 'Groceries');
  await expect(flash(page)).toContainText('The bill has been deleted');
  await expect(billRow(page, 'Groceries')).toHaveCount(0);
});

test('searches the bills', async ({ page }) => {
  await page.getByRole('button', { name: 'Toggle filters' }).click();
  await page.getByPlaceholder('Search in For what?').fill('Rent');
  await page.getByRole('button', { name: 'Filter', exact: true }).click();
  await expect(billNames(page)).toHaveText(['Rent']);
});
