import { expect, test } from '../../../support/test.js';
import {
  billDialog, billNames, billRow, deleteBill, expectBalances, expectBill, expectRows, fillBill, flash, formErrors, openBillDialog, openProject, submitBill,
} from '../helpers.js';
import { FLAT_BALANCES, FLAT_BILLS } from './seeded.js';

const TICKED = '#payed_for label:has(:checked)';

test('the list shows every bill, newest first, with its shares', async ({ page }) => {
  await openProject(page, 'flat');
  await expectRows(page.locator('#bill_table'), [
    ['2024-04-25', 'Alice', 'Train tickets', 'Alice, Dave', '$50.00 ($25.00 each)'],
    ['2024-04-21', 'Emma', 'Party groceries', 'Bob, Emma', '€45.50 (€22.75 each)'],
    ['2024-04-03', 'Dave', 'Internet', 'Everyone', '€39.00 (€6.50 each)'],
    ['2024-02-20', 'Bob', 'Paying back', 'Alice', '€200.00'],
    ['2024-02-14', 'Frank', 'Paint', 'Alice, Dave, Frank', '€90.00 (€30.00 each)'],
    ['2024-02-02', 'Carol', 'Electricity', 'Everyone but Emma', '€150.00 (€30.00 each)'],
    ['2024-01-18', 'Bob', 'Groceries', 'Bob, Alice, Carol', '€84.60 (€21.15 each)'],
    ['2024-01-05', 'Alice', 'Rent', 'Everyone', '€1,200.00 (€200.00 each)'],
  ]);
  await expect(page.locator('#bill_table a.show')).toHaveCount(1);
  await expect(billRow(page, 'Electricity').getByTitle('show')).toHaveAttribute('href', 'https://example.com/electricity.pdf');

  await billRow(page, 'Train tickets').getByText('$50.00').hover();
  await expect(page.getByRole('tooltip', { name: '€40.00 (€20.00 each)' })).toBeVisible();
  await billRow(page, 'Internet').getByText('2024-04-03').hover();
  await expect(page.getByRole('tooltip', { name: 'Added on May 1, 2024' })).toBeVisible();
});

test('a new bill keeps every field and moves the balances', async ({ page }) => {
  await openProject(page, 'flat');
  const link = 'https://example.com/boiler.pdf';
  await submitBill(await openBillDialog(page), { date: '2024-03-09', what: 'Boiler repair', payer: 'Dave', amount: '123.45', owers: ['Carol', 'Emma'], link });
  await expect(flash(page)).toContainText('The bill has been added');
  await page.reload();
  await expectBill(page, ['2024-03-09', 'Dave', 'Boiler repair', 'Carol, Emma', '€123.45 (€41.15 each)']);
  await expect(billNames(page)).toHaveText(FLAT_BILLS.toSpliced(3, 0, 'Boiler repair'));
  await expect(billRow(page, 'Boiler repair').getByTitle('show')).toHaveAttribute('href', link);
  await expectBalances(page, { ...FLAT_BALANCES, Carol: '-€447.60', Dave: '-€124.05', Emma: '-€224.90' });

  await billRow(page, 'Boiler repair').getByTitle('edit').click();
  await expect(page.getByLabel('Bill Type')).toHaveValue('Expense');
  await expect(page.getByLabel('Currency')).toHaveValue('EUR');
  await expect(page.getByLabel('External link')).toHaveValue(link);
});

test('a reimbursement counts as a transfer, not as an expense', async ({ page }) => {
  await openProject(page, 'trip', 'add');
  await submitBill(page, { date: '2024-01-10', what: 'Cash', payer: 'Ivy', amount: '100', owers: ['Grace'], type: 'Reimbursement' });
  await expectBill(page, ['2024-01-10', 'Ivy', 'Cash', 'Grace', '100.00']);
  await expectBalances(page, { Grace: '+220.00', Henry: '-75.00', Ivy: '-145.00', Jack: '0.00' });
  await page.getByRole('link', { name: 'Statistics' }).click();
  await expect(page.locator('#bill_table tr', { hasText: 'Ivy' }).locator('td')).toHaveText(['Ivy', '70.00', '-315.00', '100.00', /^-?0\.00$/]);
  await expectRows(page.locator('#monthly_stats'), [['January 2024', '70.00'], ['December 2023', '840.00']]);
});

test('the dialog offers the active participants, and its shortcuts tick them', async ({ page }) => {
  const active = ['Alice', 'Bob', 'Carol', 'Dave', 'Emma'];
  await openProject(page, 'flat');
  const dialog = await openBillDialog(page);
  const payers = await dialog.getByLabel('Who paid?').locator('option').allTextContents();
  expect(payers.filter(Boolean).sort()).toEqual(active);
  // Two days allow for a run across midnight.
  expect(Math.abs(Date.now() - Date.parse(await dialog.getByLabel('When?').inputValue()))).toBeLessThan(2 * 86_400_000);
  await expect(dialog.locator(TICKED)).toHaveText(active);
  await dialog.getByRole('link', { name: 'No one' }).click();
  await expect(dialog.locator(TICKED)).toHaveCount(0);
  await dialog.getByRole('link', { name: 'Everyone' }).click();
  await expect(dialog.locator(TICKED)).toHaveText(active);
  await dialog.getByRole('link', { name: '×' }).click();
  await expect(dialog).toBeHidden();
});

test('"Submit and add a new one" saves, and reopens the dialog with the same people', async ({ page }) => {
  await openProject(page, 'trip');
  const dialog = await openBillDialog(page);
  await fillBill(dialog, { date: '2024-01-03', what: 'Taxi', payer: 'Jack', amount: '30', owers: ['Henry', 'Jack'] });
  await dialog.getByRole('button', { name: 'Submit and add a new one' }).click();
  await expect(flash(page)).toContainText('The bill has been added');
  await billDialog(page);
  await expect(dialog.getByLabel('What?')).toBeEmpty();
  await expect(dialog.getByLabel('Who paid?').locator(':checked')).toHaveText('Jack');
  await expect(dialog.locator(TICKED)).toHaveText(['Henry', 'Jack']);
  await submitBill(dialog, { date: '2024-01-04', what: 'Bus', amount: '8' });
  await expectBill(page, ['2024-01-04', 'Jack', 'Bus', 'Henry, Jack', '8.00 (4.00 each)']);
  await expectBill(page, ['2024-01-03', 'Jack', 'Taxi', 'Henry, Jack', '30.00 (15.00 each)']);
  await expect(dialog).toBeHidden();
});

test('an amount may be a calculation, have a decimal comma or be negative', async ({ page }) => {
  await openProject(page, 'trip');
  for (const [what, amount, shown] of [
    ['Sum', '(18+36.2)/2*3-1', '80.30'],
    ['Comma', '12,75', '12.75'],
    ['Refund', '-20', '-20.00'],
  ]) {
    await page.goto('/trip/add');
    await submitBill(page, { date: '2024-02-01', what, payer: 'Jack', amount, owers: ['Ivy'] });
    await expectBill(page, ['2024-02-01', 'Jack', what, 'Ivy', shown]);
  }
});

test('an amount that is no usable number is refused', async ({ page }) => {
  await openProject(page, 'flat');
  for (const amount of ['twelve', '5/0', '2**3', '3+', '100000000000000000000']) {
    await page.goto('/flat/add');
    await submitBill(page, { what: 'Nonsense', payer: 'Bob', amount });
    await expect(formErrors(page), amount).toContainText(['How much?']);
    await expect(page.getByLabel('What?')).toHaveValue('Nonsense');
  }
  await page.goto('/flat/');
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
});

test('a bill needs a name, owers, a real link and the currency of the project', async ({ page }) => {
  await openProject(page, 'flat');
  for (const [change, error] of [
    [{ what: '  ' }, 'What?: This field is required'],
    [{ owers: [] as string[] }, 'For whom?: This field is required'],
    [{ link: 'http://receipt' }, 'External link: Invalid URL'],
    [{ currency: 'GBP' }, 'Failed to convert from GBP currency to EUR'],
  ] as const) {
    await page.goto('/flat/add');
    await submitBill(page, { what: 'Lamp', payer: 'Bob', amount: '15', ...change });
    await expect(formErrors(page)).toContainText(error);
  }
  await page.goto('/flat/');
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
});

test('an empty form is not sent', async ({ page }) => {
  await openProject(page, 'flat', 'add');
  await submitBill(page, { date: '' });
  for (const label of ['When?', 'What?', 'Who paid?', 'How much?']) {
    await expect(page.getByLabel(label).and(page.locator(':invalid')), label).toBeVisible();
  }
  await expect(page).toHaveURL('/flat/add');
});

test('the edit form shows the stored bill, and Cancel drops changes', async ({ page }) => {
  await openProject(page, 'flat');
  await billRow(page, 'Electricity').getByTitle('edit').click();
  await expect(page.getByLabel('When?')).toHaveValue('2024-02-02');
  await expect(page.getByLabel('What?')).toHaveValue('Electricity');
  await expect(page.getByLabel('Who paid?').locator(':checked')).toHaveText('Carol');
  await expect(page.getByLabel('How much?')).toHaveValue('150.0');
  await expect(page.locator(TICKED)).toHaveText(['Alice', 'Bob', 'Carol', 'Dave']);
  await expect(page.getByLabel('External link')).toHaveValue('https://example.com/electricity.pdf');
  await fillBill(page, { what: 'Gas' });
  await page.getByRole('link', { name: 'Cancel' }).click();
  await expect(billNames(page)).toHaveText(FLAT_BILLS);

  await billRow(page, 'Paying back').getByTitle('edit').click();
  await expect(page.getByLabel('Bill Type')).toHaveValue('Reimbursement');
  await page.goBack();
  await billRow(page, 'Train tickets').getByTitle('edit').click();
  await expect(page.getByLabel('Currency')).toHaveValue('USD');
});

test('an edit stores every field and moves the balances', async ({ page }) => {
  await openProject(page, 'flat');
  await billRow(page, 'Train tickets').getByTitle('edit').click();
  const link = 'https://example.com/deposit.pdf';
  await submitBill(page, {
    date: '2023-11-30', what: 'Deposit', payer: 'Emma', amount: '66', owers: ['Bob', 'Carol'], currency: 'EUR', type: 'Reimbursement', link,
  });
  await expect(flash(page)).toContainText('The bill has been modified');
  await page.reload();
  await expectBill(page, ['2023-11-30', 'Emma', 'Deposit', 'Bob, Carol', '€66.00 (€22.00 each)']);
  await expect(billNames(page)).toHaveText([...FLAT_BILLS.slice(1), 'Deposit']);
  await expectBalances(page, { Alice: '+€712.35', Bob: '-€17.80', Carol: '-€409.30', Dave: '-€227.50', Emma: '-€117.75', Frank: '+€60.00' });
  await billRow(page, 'Deposit').getByTitle('edit').click();
  await expect(page.getByLabel('Bill Type')).toHaveValue('Reimbursement');
  await expect(page.getByLabel('External link')).toHaveValue(link);
});

test('an edit is checked too, and can remove the link', async ({ page }) => {
  await openProject(page, 'flat', 'edit/4');
  await submitBill(page, { what: ' ', amount: 'lots', owers: [] });
  await expect(formErrors(page)).toContainText(['What?', 'How much?', 'For whom?']);
  await page.goto('/flat/edit/4');
  await submitBill(page, { link: '' });
  await expectBill(page, ['2024-02-02', 'Carol', 'Electricity', 'Everyone but Emma', '€150.00 (€30.00 each)']);
  await expect(page.locator('#bill_table a.show')).toHaveCount(0);
});

test('a bill is deleted only after a confirmation', async ({ page }) => {
  await openProject(page, 'flat');
  await billRow(page, 'Internet').getByTitle('delete').click();
  await expect(page.getByText('Are you sure?')).toBeVisible();
  await page.getByPlaceholder('Add participant').click();
  await expect(page.getByText('Are you sure?')).toBeHidden();

  await deleteBill(page, 'Groceries');
  await expect(flash(page)).toContainText('The bill has been deleted');
  await flash(page).getByRole('button', { name: 'Close' }).click();
  await expect(flash(page)).toBeHidden();
  await page.reload();
  await expect(billNames(page)).toHaveText(FLAT_BILLS.filter((what) => what !== 'Groceries'));
  await expectBalances(page, { ...FLAT_BALANCES, Alice: '+€753.50', Bob: '-€59.25', Carol: '-€323.00' });
});

test('an empty project leads to its first participant and its first bill', async ({ page }) => {
  await openProject(page, 'empty');
  await expect(page.locator('#new-bill a')).toHaveClass(/disabled/);
  await page.getByRole('link', { name: 'Add the first participant' }).click();
  await expect(page).toHaveURL('/empty/members/add');
  await page.getByPlaceholder('Add participant').fill('Mia');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await page.waitForURL('/empty/');
  await page.getByRole('link', { name: 'Add your first bill' }).click();
  const dialog = await billDialog(page);
  await expect(dialog.getByLabel('Currency')).toHaveCount(0);
  await submitBill(dialog, { date: '2024-06-01', what: 'Keys', payer: 'Mia', amount: '9' });
  await expectBill(page, ['2024-06-01', 'Mia', 'Keys', 'Everyone', '9.00']);
});
