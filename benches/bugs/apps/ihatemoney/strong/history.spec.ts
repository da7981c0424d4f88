import { expect, test } from '../../../support/test.js';
import {
  addMember, billNames, chooseFromProjectMenu, clickMemberButton, deactivateMember, deleteBill, flash, historyEvents, openProject, saveSettings, submitBill,
} from '../helpers.js';
import { FLAT_BILLS } from './seeded.js';

test('the history lists the changes of this project, newest first', async ({ page }) => {
  await openProject(page, 'flat');
  await chooseFromProjectMenu(page, 'History');
  await expect(historyEvents(page)).toHaveCount(17);
  await expect(historyEvents(page)).toContainText([
    'Participant Frank deactivated',
    'Bill Internet: Amount changed from 36.0 to 39.0',
    ...['Train tickets', 'Party groceries', 'Paying back', 'Paint', 'Electricity', 'Internet', 'Groceries', 'Rent'].map((what) => `Bill ${what} added`),
    ...['Frank', 'Emma', 'Dave', 'Carol', 'Alice', 'Bob'].map((name) => `Participant ${name} added`),
    'Project Shared flat added',
  ]);
  await expect(page.locator('#history_table td').first()).toHaveText(/May 1, 2024, 9:17:00\sAM/);

  const details = historyEvents(page).filter({ hasText: 'Electricity' }).locator('details');
  await details.getByText('Details of the bill').click();
  await expect(details.getByRole('link')).toHaveAttribute('href', 'https://example.com/electricity.pdf');
  await expect(details).toContainText('Date: 2024-02-02. Payer: Carol. Amount: €150.00. Owers: Bob, Alice, Carol, and Dave.');
  await expect(historyEvents(page).nth(1)).toContainText('Amount: €36.00');
  await expect(historyEvents(page).nth(2)).toContainText('Amount: $50.00');
});

test('changes to bills are recorded', async ({ page }) => {
  await openProject(page, 'trip', 'edit/11');
  await submitBill(page, { date: '2024-01-03', what: 'Raclette', payer: 'Grace', amount: '75', owers: ['Ivy', 'Jack'] });
  await expect(flash(page)).toContainText('modified');
  await deleteBill(page, 'Chalet');
  await expect(flash(page)).toContainText('deleted');
  await page.goto('/trip/history');
  await expect(historyEvents(page).first()).toContainText('Bill Chalet removed');
  for (const change of [
    ' renamed to Raclette',
    ': Date changed from 2024-01-02 to 2024-01-03',
    ': Payer changed from Ivy to Grace',
    ': Amount changed from 70.0 to 75.0',
    ': added Jack to owers list',
    ': removed Henry from owers list',
  ]) {
    await expect(page.locator('#history_table')).toContainText(`Bill Fondue${change}`);
  }
});

test('changes to participants are recorded', async ({ page }) => {
  await openProject(page, 'trip');
  await deactivateMember(page, 'Jack');
  await expect(flash(page)).toContainText('removed');
  await clickMemberButton(page, 'Ivy', 'edit');
  await page.getByLabel('Name').fill('Iris');
  await page.getByLabel('Weight').fill('3');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(flash(page)).toContainText('modified');
  await page.goto('/trip/history');
  await expect(historyEvents(page)).toContainText(['Participant Ivy renamed to Iris', 'Participant Ivy: weight changed from 1.0 to 3.0', 'Participant Jack removed']);
});

test('nothing is recorded while the history is off', async ({ page }) => {
  await openProject(page, 'trip', 'edit');
  await page.locator('#project_history').uncheck();
  await saveSettings(page, 'trip-code');
  await expect(flash(page)).toContainText('changed successfully');
  await page.goto('/trip/');
  await addMember(page, 'Unseen');
  await expect(flash(page)).toContainText('Unseen has been added');
  await page.goto('/trip/history');
  await expect(page.getByText('This project has history disabled')).toBeVisible();
  await expect(historyEvents(page).first()).toHaveText('Disabled Project History');

  await page.getByRole('link', { name: 'You can enable history' }).click();
  await expect(page.locator('#project_history')).not.toBeChecked();
  await page.locator('#project_history').check();
  await saveSettings(page, 'trip-code');
  await expect(flash(page)).toContainText('changed successfully');
  await page.goto('/trip/history');
  await expect(historyEvents(page).first()).toHaveText('Enabled Project History');
  await expect(page.locator('#history_table')).not.toContainText('Unseen');
});

test('clearing the history needs the code, and spares the bills and other projects', async ({ page }) => {
  await openProject(page, 'flat', 'history');
  const dialog = page.locator('#confirm-erase');
  const openDialog = async () => {
    await page.waitForLoadState();
    await page.getByRole('link', { name: 'Clear Project History' }).click();
    await expect(dialog).toBeVisible();
  };
  const confirm = async (code: string) => {
    await openDialog();
    await dialog.getByLabel('Private code').fill(code);
    await dialog.getByRole('button', { name: 'Confirm deletion' }).click();
  };
  await openDialog();
  // The dialog ignores Close while it opens, and gives no sign of being ready.
  await expect(async () => {
    if (await dialog.isVisible()) await dialog.getByRole('button', { name: 'Close' }).click({ timeout: 2_000 });
    await expect(dialog).toBeHidden({ timeout: 1_000 });
  }).toPass({ timeout: 10_000 });

  await confirm('trip-code');
  await expect(flash(page)).toContainText('Invalid private code');
  await expect(historyEvents(page)).toHaveCount(17);
  await confirm('flat-code');
  await expect(page.getByRole('heading', { name: 'Nothing to list' })).toBeVisible();
  await page.goto('/flat/');
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
  await openProject(page, 'trip', 'history');
  await expect(historyEvents(page)).toHaveCount(8);
});
