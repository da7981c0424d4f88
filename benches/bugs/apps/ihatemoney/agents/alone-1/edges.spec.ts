import { expect, test } from '../../../../support/test.js';
import { FLAT, TRIP, billNames, billRow, button, deleteBill, editMember, events, expectBalances, expectBill, expectRows, fillBill, flash, follow, formErrors, historyEvents, link, openProject, post, saveSettings, signInAsAdmin, stored, submitBill } from './kit.js';

test('the server needs every required field of a bill, and active participants', async ({ page }) => {
  await openProject(page, 'flat');
  const bill = { date: '2024-01-01', what: 'Bad', payer: '1', payed_for: '2', amount: '5', bill_type: 'Expense' };
  for (const change of [{ date: '' }, { date: '2024-02-31' }, { payer: '' }, { amount: '' }, { payer: '6' }, { payed_for: '6' }, { external_link: 'nowhere' }]) {
    await post(page, '/flat/add', { ...bill, ...change });
    expect(await stored(page, 'flat', '/bills'), JSON.stringify(change)).toHaveLength(8);
  }
  expect(await post(page, '/flat/add', bill)).toBe('/flat/');
});

test('refuses a weight of zero or a blank name', async ({ page }) => {
  await openProject(page, 'trip', 'members/8/edit');
  await page.getByLabel('Weight').fill('0');
  await button(page, 'Save').click();
  await expect(page.locator('#weight:invalid')).toBeVisible();
  await page.getByLabel('Weight').fill('2');
  await page.getByLabel('Name').fill('  ');
  await follow(button(page, 'Save'));
  await expect(formErrors(page)).toContainText('This field is required');
  expect(await stored(page, 'trip', '/members/8')).toMatchObject({ name: 'Henry', weight: 1 });
});

test('shares by a weight below one', async ({ page }) => {
  await openProject(page, 'trip');
  await editMember(page, 'Grace', 'Grace', '0.5');
  await expectBalances(page, { ...TRIP, Grace: '+432.00', Henry: '-131.00', Ivy: '-301.00' });
  await expectBill(page, ['2023-12-28', 'Grace', 'Chalet', 'Grace, Henry, Ivy', '600.00 (240.00 each)']);
});

test('edits and deletes a reimbursement', async ({ page }) => {
  await openProject(page, 'flat', 'edit/6');
  await submitBill(page, { amount: '150', type: 'Reimbursement' });
  await expectBalances(page, { ...FLAT, Alice: '+€782.35', Bob: '-€45.80' });
  expect(await stored(page, 'flat', '/bills/6')).toMatchObject({ bill_type: 'Reimbursement', creation_date: '2024-05-01' });
  await deleteBill(page, 'Paying back');
  await expectBalances(page, { ...FLAT, Alice: '+€932.35', Bob: '-€195.80' });
});

test('edits and deletes a bill of the second page', async ({ page }) => {
  await openProject(page, 'club', '?page=2');
  await follow(billRow(page, 'Lunch 3').getByTitle('edit'));
  await fillBill(page, { date: '2024-01-01', amount: '20/3' });
  await follow(button(page, 'Submit'));
  await expect(billNames(page).first()).toHaveText('Lunch 3');
  await expectBill(page, ['2024-01-01', 'Kim', 'Lunch 3', 'Everyone', '$6.67 ($3.33 each)']);
  await follow(link(page, '2'));
  await deleteBill(page, 'Lunch 2');
  await expect(flash(page)).toContainText('deleted');
  await page.goto('/club/?search=Lunch+2&date_to=2023-01-20');
  await expect(billNames(page)).toHaveText(['Lunch 20']);
});

test('the same bill may be added twice, also to a project in dollars', async ({ page }) => {
  await openProject(page, 'club');
  for (let round = 0; round < 2; round++) {
    await page.goto('/club/add');
    await fillBill(page, { date: '2099-01-01', what: 'Soup', payer: 'Leo', amount: '10' });
    await follow(button(page, 'Submit'));
  }
  await expect(billRow(page, 'Soup')).toHaveText([/\$10.00/, /\$10.00/]);
  await expectBalances(page, { Kim: '+$3,242.50', Leo: '-$3,242.50' });
});

test('the administrator still needs the code for settings, and a code is no admin password', async ({ page }) => {
  await post(page, '/admin', { admin_password: 'flat-code' });
  await page.goto('/flat/');
  await expect(page).toHaveURL(/authenticate/);
  await signInAsAdmin(page);
  await page.goto('/trip/edit');
  await page.getByLabel('Project name').fill('Other');
  await saveSettings(page, 'wrong');
  await expect(formErrors(page).first()).toContainText('Invalid private code');
  for (const path of ['delete', 'erase_history', 'edit']) await post(page, `/trip/${path}`, { password: '', current_password: '', name: 'Other', contact_email: 'o@example.com' });
  expect((await stored(page, 'trip')).name).toBe('Ski trip');
  expect(await events(page, 'trip')).toHaveLength(8);
});

test('the dialog that clears the history can be closed', async ({ page }) => {
  await openProject(page, 'trip', 'history');
  await link(page, 'Clear Project History').click();
  await page.getByLabel('Private code').fill('trip-code');
  await expect(async () => {
    await page.locator('#confirm-erase .modal-footer').getByText('Close').click({ timeout: 1000 });
    await expect(page.locator('#confirm-erase')).toBeHidden({ timeout: 1500 });
  }).toPass({ timeout: 8000 });
  await page.reload();
  await expect(historyEvents(page)).toHaveCount(8);
});

test('names those who are left out of a bill', async ({ page }) => {
  await openProject(page, 'flat');
  for (const name of ['Xia', 'Yan']) await post(page, '/flat/members/add', { name });
  await page.goto('/flat/?search=Rent');
  await expectRows(page.locator('#bill_table'), [['2024-01-05', 'Alice', 'Rent', 'Everyone but Xia, Yan', '€1,200.00 (€200.00 each)']]);
});

test('opens the comic in French', async ({ page }) => {
  await page.goto('/lang/fr');
  await page.getByText('Voir la BD explicative').click();
  await expect(page.locator('.pswp__counter')).toHaveText('1 / 9');
});
