// One witness for each planted bug: it passes on the healthy app, and fails when its bug is on.
import type { Page } from '@playwright/test';
import { expect, test } from '../support/test.js';

async function submitSignIn(page: Page, identifier: string, code: string) {
  await page.goto('/authenticate');
  await page.getByLabel('Project identifier').fill(identifier);
  await page.getByLabel('Private code').fill(code);
  await page.getByLabel('Private code').press('Enter');
}

async function signIn(page: Page, project: string, path = '') {
  await submitSignIn(page, project, `${project}-code`);
  await page.waitForURL(`/${project}/`);
  if (path) {
    await page.goto(`/${project}/${path}`);
  }
}

async function signInAsAdmin(page: Page) {
  await page.goto('/dashboard');
  await page.getByLabel('Admin password').fill('corpus-demo-2468');
  await page.getByLabel('Admin password').press('Enter');
  await page.waitForURL('/dashboard');
}

function button(page: Page, name: string) {
  return page.getByRole('button', { name, exact: true });
}

function row(page: Page, text: string) {
  return page.locator('main').getByRole('row').filter({ hasText: text });
}

function participant(page: Page, name: string) {
  return page.locator('.balance tr').filter({ hasText: name });
}

async function fillBill(page: Page, amount: string, link = '') {
  await signIn(page, 'flat', 'add');
  await page.getByLabel('What?').fill('Candles');
  await page.getByLabel('Who paid?').selectOption('Alice');
  await page.getByLabel('How much?').fill(amount);
  await page.getByText('More options').click();
  await page.getByLabel('External link').fill(link);
}

async function saveSetting(page: Page, label: string, value: string, code = 'flat-code') {
  await page.goto('/flat/edit');
  await page.getByLabel(label).fill(value);
  await page.getByLabel('Current private code').fill(code);
  await button(page, 'Save changes').click();
}

test('add-another-bill-dead', async ({ page }) => {
  await fillBill(page, '12');
  await button(page, 'Submit and add a new one').click();
  await expect(page.getByText('The bill has been added')).toBeVisible();
});

test('no-one-dead', async ({ page }) => {
  await signIn(page, 'flat', 'add');
  await page.getByRole('link', { name: 'No one' }).click();
  await expect(page.getByRole('checkbox', { name: 'Alice' })).not.toBeChecked();
});

test('older-bills-dead', async ({ page }) => {
  await signIn(page, 'club');
  await page.getByRole('link', { name: 'Older bills' }).click();
  await expect(row(page, '2023-01-01')).toBeVisible();
});

test('clear-filters-dead', async ({ page }) => {
  await signIn(page, 'flat', '?search=Rent');
  await page.getByRole('link', { name: 'Clear filters' }).click();
  await expect(row(page, 'Paint')).toBeVisible();
});

test('reactivate-dead', async ({ page }) => {
  await signIn(page, 'flat');
  await participant(page, 'Frank').hover();
  await button(page, 'reactivate').click();
  await expect(participant(page, 'Frank')).toContainText('deactivate');
});

test('settle-plan-download-dead', async ({ page }) => {
  await signIn(page, 'flat', 'edit');
  const downloads: string[] = [];
  page.on('download', (download) => downloads.push(download.suggestedFilename()));
  await page.getByRole('heading', { name: 'Settle plans' }).getByRole('link', { name: 'CSV' }).click();
  await expect.poll(() => downloads).toEqual(['flat-transactions.csv']);
});

test('language-menu-dead', async ({ page }) => {
  await page.goto('/');
  await page.locator('#langMenuButton').click();
  await page.getByRole('link', { name: 'Français' }).click();
  await expect(page.locator('#langMenuButton')).toContainText('Français');
});

test('dashboard-delete-dead', async ({ page }) => {
  await signInAsAdmin(page);
  await row(page, 'Ski trip').getByRole('button', { name: 'Delete project' }).click();
  await expect(page.getByText('Project successfully deleted')).toBeVisible();
});

test('new-bill-link-lost', async ({ page }) => {
  await fillBill(page, '12', 'https://example.com/candles');
  await button(page, 'Submit').click();
  await expect(page.getByText('The bill has been added')).toBeVisible();
  await expect(row(page, 'Candles').getByTitle('show')).toHaveAttribute('href', 'https://example.com/candles');
});

test('edited-bill-date-lost', async ({ page }) => {
  await signIn(page, 'flat', 'edit/1');
  await page.getByLabel('When?').fill('2024-01-09');
  await button(page, 'Submit').click();
  await expect(page.getByText('The bill has been modified')).toBeVisible();
  await expect(row(page, 'Rent')).toContainText('2024-01-09');
});

test('bill-deletion-lost', async ({ page }) => {
  await signIn(page, 'flat');
  await row(page, 'Rent').getByRole('button').click();
  await button(page, 'Are you sure?').click();
  await expect(page.getByText('The bill has been deleted')).toBeVisible();
  await expect(row(page, 'Rent')).toHaveCount(0);
});

test('weight-lost', async ({ page }) => {
  await signIn(page, 'flat', 'members/1/edit');
  await page.getByLabel('Weight').fill('3');
  await button(page, 'Save').click();
  await expect(page.getByText('has been modified')).toBeVisible();
  await expect(participant(page, 'Bob')).toContainText('(x3)');
});

test('settlement-lost', async ({ page }) => {
  // The healthy app fails to register a settlement in a project that has a currency.
  await signIn(page, 'trip', 'settle_bills');
  await row(page, 'Ivy').getByText('Register settlement').click();
  await expect(page.getByText('successfully added')).toBeVisible();
  await expect(row(page, 'Ivy')).toHaveCount(0);
});

test('contact-email-lost', async ({ page }) => {
  await signIn(page, 'flat');
  await saveSetting(page, 'Email', 'new@example.com');
  await expect(page.getByText('changed successfully')).toBeVisible();
  await expect(page.getByLabel('Email')).toHaveValue('new@example.com');
});

test('new-private-code-lost', async ({ page, context }) => {
  await signIn(page, 'flat');
  await saveSetting(page, 'New private code', 'new-code');
  await expect(page.getByText('changed successfully')).toBeVisible();
  await context.clearCookies();
  await submitSignIn(page, 'flat', 'new-code');
  await expect(page).toHaveURL('/flat/');
});

test('imported-bill-type-lost', async ({ page }) => {
  const csv = 'what,bill_type,amount,date,payer_name,payer_weight,owers\nRefund,Reimbursement,5,2024-03-01,Mia,1,Ned\n';
  await signIn(page, 'empty', 'edit');
  await page.locator('#file').setInputFiles({ name: 'bills.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
  await button(page, 'Import project').click();
  await row(page, 'Refund').getByTitle('edit').click();
  await expect(page.getByLabel('Bill Type')).toHaveValue('Reimbursement');
});

test('balance-ignores-weights', async ({ page }) => {
  await signIn(page, 'flat');
  await expect(participant(page, 'Carol')).toContainText('-€365.30');
});

test('share-counts-heads', async ({ page }) => {
  await signIn(page, 'flat');
  await expect(row(page, 'Rent')).toContainText('€200.00 each');
});

test('end-date-excluded', async ({ page }) => {
  await signIn(page, 'flat', '?date_to=2024-01-18');
  await expect(row(page, '2024-')).toHaveText([/Groceries/, /Rent/]);
});

test('settle-plan-skips-deactivated', async ({ page }) => {
  await signIn(page, 'flat', 'settle_bills');
  await expect(row(page, 'Frank')).toContainText('€60.00');
});

test('month-counts-reimbursements', async ({ page }) => {
  await signIn(page, 'flat', 'statistics');
  await expect(row(page, 'February 2024')).toContainText('€240.00');
});

test('statistics-unsorted', async ({ page }) => {
  await signIn(page, 'flat', 'statistics');
  await expect(page.locator('#bill_table tbody tr').first()).toContainText('€1,240.00');
});

test('export-converts-amount', async ({ page }) => {
  await signIn(page, 'flat');
  const bills = await (await page.request.get('/flat/export/bills.json')).json();
  expect(bills[0]).toMatchObject({ what: 'Train tickets', amount: 50, currency: 'USD' });
});

test('history-swaps-amounts', async ({ page }) => {
  await signIn(page, 'flat', 'history');
  await expect(row(page, 'Amount changed')).toContainText('from 36.0 to 39.0');
});

test('zero-amount-refused', async ({ page }) => {
  await fillBill(page, '0');
  await button(page, 'Submit').click();
  await expect(row(page, 'Candles')).toContainText('€0.00');
});

test('decimal-comma-refused', async ({ page }) => {
  await fillBill(page, '12,50');
  await button(page, 'Submit').click();
  await expect(row(page, 'Candles')).toContainText('€12.50');
});

test('bad-link-accepted', async ({ page }) => {
  await fillBill(page, '12', 'drawer:receipts');
  await button(page, 'Submit').click();
  await expect(page.getByText('Invalid URL')).toBeVisible();
});

test('negative-weight-accepted', async ({ page }) => {
  await signIn(page, 'trip');
  await participant(page, 'Jack').hover();
  await participant(page, 'Jack').getByRole('button', { name: 'edit' }).click();
  await page.getByLabel('Weight').fill('-1');
  await button(page, 'Save').click();
  await page.goto('/trip/');
  await expect(participant(page, 'Jack')).toContainText('(x1)');
});

test('duplicate-participant-accepted', async ({ page }) => {
  await signIn(page, 'flat');
  await page.getByPlaceholder('Add participant').fill('Alice');
  await button(page, 'Add').click();
  await expect(page.getByText('already have this participant')).toBeVisible();
});

test('bad-invitation-address-accepted', async ({ page }) => {
  await signIn(page, 'flat', 'invite');
  await page.locator('#emails_tag').fill('nobody');
  await page.locator('#emails_tag').press('Enter');
  await button(page, 'Send the invitations').click();
  await expect(page.getByText(/nobody.* is not valid/)).toBeVisible();
});

test('bad-project-email-accepted', async ({ page }) => {
  await page.goto('/create');
  await page.getByLabel('Project identifier').fill('picnic');
  await page.getByLabel('Project name').fill('Picnic');
  await page.getByLabel('Private code').fill('picnic-code');
  await page.getByLabel('Email').fill('nobody');
  await page.getByLabel('Email').press('Enter');
  await expect(page.getByText('Invalid email address')).toBeVisible();
});

test('uppercase-identifier-refused', async ({ page }) => {
  await submitSignIn(page, 'Flat', 'flat-code');
  await expect(page).toHaveURL('/flat/');
});

test('other-project-open', async ({ page }) => {
  await signIn(page, 'flat');
  await page.goto('/trip/');
  await expect(page).toHaveURL(/\/authenticate/);
});

test('history-open-to-visitors', async ({ page }) => {
  await page.goto('/flat/history');
  await expect(page).toHaveURL(/\/authenticate/);
});

test('dashboard-open-to-members', async ({ page }) => {
  await signIn(page, 'flat');
  await page.goto('/dashboard');
  await expect(page.getByLabel('Admin password')).toBeVisible();
});

test('projects-closed-to-admin', async ({ page }) => {
  await signInAsAdmin(page);
  await page.getByRole('link', { name: 'Shared flat' }).click();
  await expect(row(page, 'Rent')).toBeVisible();
});

test('admin-outlives-logout', async ({ page }) => {
  await signInAsAdmin(page);
  await page.goto('/flat/');
  await page.locator('#navbarProjectsLinks').click();
  await button(page, 'Logout').click();
  await page.waitForURL('/');
  await page.goto('/dashboard');
  await expect(page.getByLabel('Admin password')).toBeVisible();
});

test('stale-invitation-works', async ({ page, context }) => {
  await signIn(page, 'flat', 'invite');
  const invitation = await page.getByRole('link', { name: '/flat/join/' }).innerText();
  await saveSetting(page, 'New private code', 'new-code');
  await expect(page.getByText('changed successfully')).toBeVisible();
  await context.clearCookies();
  await page.goto(invitation.trim());
  await expect(page.getByText('Provided token is invalid')).toBeVisible();
});

test('settings-without-code', async ({ page }) => {
  await signIn(page, 'flat');
  await saveSetting(page, 'Project name', 'New flat', 'wrong');
  await expect(page.getByText('Invalid private code')).toBeVisible();
});

test('project-deletion-without-code', async ({ page }) => {
  await signIn(page, 'flat', 'edit');
  await page.locator('#delete-project').getByRole('textbox').fill('wrong');
  await button(page, 'Delete project').click();
  await button(page, 'Are you sure?').click();
  await expect(page.getByText('Invalid private code')).toBeVisible();
});
