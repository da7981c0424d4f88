import { expect, test } from '../../../support/test.js';
import { addMember, clickMemberButton, deactivateMember, expectBalances, expectBill, flash, formErrors, memberRow, openProject } from '../helpers.js';
import { FLAT_BALANCES } from './seeded.js';

test('the sidebar shows weights and balances in alphabetical order', async ({ page }) => {
  await openProject(page, 'flat');
  await expectBalances(page, FLAT_BALANCES);
  await expect(page.locator('.balance-name')).toHaveText(['Alice (x1)', 'Bob (x1)', 'Carol (x2)', 'Dave (x1)', 'Emma (x1)', 'Frank (x1)']);
  await expect(page.locator('.balance tr:has(.positive)')).toContainText(['Alice', 'Bob', 'Frank']);
  await expect(page.locator('.balance tr:has(.negative)')).toContainText(['Carol', 'Dave', 'Emma']);
});

test('a new participant starts at zero, and may share a name with another project', async ({ page }) => {
  await openProject(page, 'trip');
  await addMember(page, '  Alice ');
  await expect(flash(page)).toContainText('Alice has been added');
  await page.reload();
  await expectBalances(page, { Alice: '0.00', Grace: '+320.00', Henry: '-75.00', Ivy: '-245.00', Jack: '0.00' });
  await expect(memberRow(page, 'Alice')).toContainText('(x1)');
  await page.goto('/trip/add');
  await expect(page.getByRole('checkbox', { name: 'Alice' })).toBeChecked();
});

test('a taken or blank name is refused', async ({ page }) => {
  await openProject(page, 'flat');
  for (const [name, error] of [['Bob', 'already have this participant'], ['   ', 'This field is required'], [' Emma ', 'already have this participant']]) {
    await addMember(page, name);
    await expect(formErrors(page)).toContainText(error);
  }
  await page.goto('/flat/');
  await expectBalances(page, FLAT_BALANCES);
});

test('a new name and weight are stored, and change the shares', async ({ page }) => {
  await openProject(page, 'trip');
  await clickMemberButton(page, 'Henry', 'edit');
  await expect(page.getByLabel('Name')).toHaveValue('Henry');
  await page.getByLabel('Name').fill('Walter');
  await page.getByLabel('Weight').fill('1.5');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(flash(page)).toContainText("Participant 'Walter' has been modified");
  await page.reload();
  await expectBalances(page, { Grace: '+360.00', Ivy: '-198.00', Jack: '0.00', Walter: '-162.00' });
  await expect(memberRow(page, 'Walter')).toContainText('(x1.5)');
  await expectBill(page, ['2024-01-02', 'Ivy', 'Fondue', 'Walter, Ivy', '70.00 (28.00 each)']);
  await clickMemberButton(page, 'Walter', 'edit');
  await expect(page.getByLabel('Weight')).toHaveValue('1.50');
});

test('a weight must be positive, and Cancel drops changes', async ({ page }) => {
  await openProject(page, 'flat');
  for (const weight of ['0', '-1']) {
    await page.goto('/flat/members/3/edit');
    await page.getByLabel('Weight').fill(weight);
    await expect(page.locator('#weight:invalid')).toBeVisible();
    // The browser would hold the form back, and the server must refuse it too.
    await page.locator('main form').evaluate((form: HTMLFormElement) => (form.noValidate = true));
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(formErrors(page)).toContainText('Weights should be positive');
  }
  await page.getByLabel('Name').fill('Karen');
  await page.getByRole('link', { name: 'Cancel' }).click();
  await expectBalances(page, FLAT_BALANCES);
  await expect(memberRow(page, 'Carol')).toContainText('(x2)');
});

test('a participant without bills is removed for good', async ({ page }) => {
  await openProject(page, 'trip');
  await deactivateMember(page, 'Jack');
  await expect(flash(page)).toContainText("Participant 'Jack' has been removed");
  await page.reload();
  await expectBalances(page, { Grace: '+320.00', Henry: '-75.00', Ivy: '-245.00' });
  await expectBill(page, ['2023-12-28', 'Grace', 'Chalet', 'Everyone', '600.00 (200.00 each)']);
});

test('a participant with bills is only deactivated', async ({ page }) => {
  await openProject(page, 'flat');
  await deactivateMember(page, 'Dave');
  await expect(flash(page)).toContainText("Participant 'Dave' has been deactivated");
  await page.reload();
  await expect(page.locator('.inactive-member .balance-name')).toHaveText([/Dave/, /Frank/]);
  await expectBalances(page, FLAT_BALANCES);
  await page.goto('/flat/add');
  await expect(page.locator('#payed_for label')).toHaveText(['Alice', 'Bob', 'Carol', 'Emma']);
});

test('a reactivated participant can be in bills again', async ({ page }) => {
  await openProject(page, 'flat');
  await clickMemberButton(page, 'Frank', 'reactivate');
  await expect(flash(page)).toContainText('Frank is part of this project again');
  await page.reload();
  await expect(page.locator('.inactive-member')).toHaveCount(0);
  await expectBill(page, ['2024-01-05', 'Alice', 'Rent', 'Everyone but Frank', '€1,200.00 (€200.00 each)']);
  await page.goto('/flat/add');
  await expect(page.getByRole('checkbox', { name: 'Frank' })).toBeChecked();
});
