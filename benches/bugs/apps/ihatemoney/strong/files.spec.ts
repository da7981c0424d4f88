import type { Page } from '@playwright/test';
import { expect, test } from '../../../support/test.js';
import { billNames, download, expectBalances, expectBill, flash, memberRow, openProject } from '../helpers.js';
import { FLAT_BILLS } from './seeded.js';

const HEADER = 'what,bill_type,amount,currency,date,payer_name,payer_weight,owers';
const BILLS = [
  ['Train tickets', 'Expense', 50, 'USD', '2024-04-25', 'Alice', 1, ['Alice', 'Dave']],
  ['Party groceries', 'Expense', 45.5, 'EUR', '2024-04-21', 'Emma', 1, ['Bob', 'Emma']],
  ['Internet', 'Expense', 39, 'EUR', '2024-04-03', 'Dave', 1, ['Bob', 'Alice', 'Carol', 'Dave', 'Emma']],
  ['Paying back', 'Reimbursement', 200, 'EUR', '2024-02-20', 'Bob', 1, ['Alice']],
  ['Paint', 'Expense', 90, 'EUR', '2024-02-14', 'Frank', 1, ['Alice', 'Dave', 'Frank']],
  ['Electricity', 'Expense', 150, 'EUR', '2024-02-02', 'Carol', 2, ['Bob', 'Alice', 'Carol', 'Dave']],
  ['Groceries', 'Expense', 84.6, 'EUR', '2024-01-18', 'Bob', 1, ['Bob', 'Alice', 'Carol']],
  ['Rent', 'Expense', 1200, 'EUR', '2024-01-05', 'Alice', 1, ['Bob', 'Alice', 'Carol', 'Dave', 'Emma']],
].map((values) => Object.fromEntries(HEADER.split(',').map((key, index) => [key, values[index]])));

const TYPES: Record<string, string> = { json: 'application/json', csv: 'text/csv', txt: 'text/plain' };

async function upload(page: Page, extension: string, text: string) {
  const name = `bills.${extension}`;
  await page.waitForLoadState();
  await page.locator('input[type=file]').setInputFiles({ name, mimeType: TYPES[extension], buffer: Buffer.from(text) });
  await expect(page.locator('.custom-file-label')).toHaveText(name);
  await page.getByRole('button', { name: 'Import project' }).click();
}

test('the bills are exported as JSON and CSV', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  const json = await download(page, 'Bill items', 'JSON');
  expect(json.name).toBe('flat-bills.json');
  expect(JSON.parse(json.text)).toEqual(BILLS);

  const csv = await download(page, 'Bill items', 'CSV');
  expect(csv.name).toBe('flat-bills.csv');
  expect(csv.text.trim().split('\r\n')).toEqual([
    HEADER,
    'Train tickets,Expense,50.0,USD,2024-04-25,Alice,1.0,"Alice, Dave"',
    'Party groceries,Expense,45.5,EUR,2024-04-21,Emma,1.0,"Bob, Emma"',
    'Internet,Expense,39.0,EUR,2024-04-03,Dave,1.0,"Bob, Alice, Carol, Dave, Emma"',
    'Paying back,Reimbursement,200.0,EUR,2024-02-20,Bob,1.0,Alice',
    'Paint,Expense,90.0,EUR,2024-02-14,Frank,1.0,"Alice, Dave, Frank"',
    'Electricity,Expense,150.0,EUR,2024-02-02,Carol,2.0,"Bob, Alice, Carol, Dave"',
    'Groceries,Expense,84.6,EUR,2024-01-18,Bob,1.0,"Bob, Alice, Carol"',
    'Rent,Expense,1200.0,EUR,2024-01-05,Alice,1.0,"Bob, Alice, Carol, Dave, Emma"',
  ]);
});

test('the settle plan is exported as JSON and CSV', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  const json = await download(page, 'Settle plans', 'JSON');
  expect(json.name).toBe('flat-transactions.json');
  expect(JSON.parse(json.text)).toEqual([
    { ower: 'Emma', receiver: 'Bob', amount: 4.2, currency: 'EUR' },
    { ower: 'Emma', receiver: 'Frank', amount: 60, currency: 'EUR' },
    { ower: 'Emma', receiver: 'Alice', amount: 119.55, currency: 'EUR' },
    { ower: 'Dave', receiver: 'Alice', amount: 247.5, currency: 'EUR' },
    { ower: 'Carol', receiver: 'Alice', amount: 365.3, currency: 'EUR' },
  ]);

  const csv = await download(page, 'Settle plans', 'CSV');
  expect(csv.name).toBe('flat-transactions.csv');
  expect(csv.text.trim().split('\r\n')).toEqual([
    'ower,receiver,amount,currency',
    'Emma,Bob,4.2,EUR',
    'Emma,Frank,60.0,EUR',
    'Emma,Alice,119.55,EUR',
    'Dave,Alice,247.5,EUR',
    'Carol,Alice,365.3,EUR',
  ]);
});

test('a JSON import adds new bills, converts them, and skips those already there', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  const tea = { what: 'Tea', bill_type: 'Expense', amount: 10, currency: 'GBP', date: '2024-05-06', payer_name: 'Bob', payer_weight: 1, owers: ['Emma'] };
  await upload(page, 'json', JSON.stringify([...BILLS, tea]));
  await expect(flash(page)).toContainText('Project successfully uploaded');
  await expect(billNames(page)).toHaveText(['Tea', ...FLAT_BILLS]);
  await expectBill(page, ['2024-05-06', 'Bob', 'Tea', 'Emma', '£10.00']);
  await expect(memberRow(page, 'Bob')).toContainText('+€20.20');
});

test('a CSV import makes the participants, with their weights', async ({ page }) => {
  await openProject(page, 'empty', 'edit');
  await upload(page, 'csv', [HEADER, 'Tent,Expense,100.4,XXX,2024-07-01,Nora,3,"Nora, Omar"', 'Cash,Reimbursement,5,XXX,2024-07-02,Omar,1,Nora'].join('\n'));
  await expectBill(page, ['2024-07-01', 'Nora', 'Tent', 'Everyone', '100.40 (25.10 each)']);
  await expectBill(page, ['2024-07-02', 'Omar', 'Cash', 'Nora', '5.00 (1.67 each)']);
  await expectBalances(page, { Nora: '+20.10', Omar: '-20.10' });
  await page.goto('/empty/statistics');
  await expect(page.locator('#monthly_stats td')).toHaveText(['July 2024', '100.40']);
});

test('a file that cannot be imported changes nothing', async ({ page }) => {
  await openProject(page, 'empty', 'edit');
  for (const [extension, text, error] of [
    ['txt', 'Rent 1200', 'Incorrect file format'],
    ['csv', 'name,price\nRent,1200', 'Unable to parse CSV'],
    ['json', JSON.stringify([{ ...BILLS[0], date: undefined }]), 'Missing attribute: date'],
    ['json', JSON.stringify(BILLS), 'Cannot add bills in multiple currencies'],
  ]) {
    await upload(page, extension, text);
    await expect(flash(page)).toContainText(error);
  }
  await page.goto('/empty/');
  await expect(page.getByRole('link', { name: 'Add the first participant' })).toBeVisible();
});
