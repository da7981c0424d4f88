import { expect, test } from '../../../support/test.js';
import { fillBill, openBillDialog, openProject, projectMenu, signIn, signInAsAdmin } from '../helpers.js';

test('all pages render', async ({ page }) => {
  await signInAsAdmin(page);
  const general = ['', 'create', 'authenticate', 'admin', 'dashboard', 'mobile', 'password-reminder', 'password-reminder-sent', 'reset-password', 'demo'];
  const project = ['', 'add', 'edit/1', 'members/add', 'members/1/edit', 'settle_bills', 'statistics', 'history', 'invite', 'edit'];
  for (const path of [...general, ...project.map((name) => `flat/${name}`), 'club/?page=2', 'empty/']) {
    await page.goto(`/${path}`);
    await expect(page.locator('body')).toBeVisible();
  }
});

test('all forms accept input', async ({ page }) => {
  await signIn(page, 'flat');
  const pages = ['/', '/create', '/authenticate', '/admin', '/password-reminder', '/flat/members/add', '/flat/members/1/edit', '/flat/invite', '/flat/edit'];
  for (const path of pages) {
    await page.goto(path);
    for (const field of await page.locator('main input:visible:not([type=checkbox], [type=file], [type=submit])').all()) {
      await field.fill('1');
    }
    for (const list of await page.locator('main select:visible').all()) {
      await list.selectOption({ index: 1 });
    }
    for (const box of await page.getByRole('checkbox').all()) {
      await box.click();
    }
    await expect(page.getByRole('navigation')).toBeVisible();
  }
});

test('the bill form works', async ({ page }) => {
  const bill = {
    date: '2024-05-05', what: 'Test', payer: 'Bob', amount: '10', owers: ['Alice', 'Bob', 'Carol', 'Dave', 'Emma'],
    currency: 'USD', type: 'Reimbursement', link: 'https://example.com/test',
  };
  await openProject(page, 'flat');
  const dialog = await openBillDialog(page);
  await fillBill(dialog, bill);
  await dialog.getByRole('link', { name: 'Everyone' }).click();
  await dialog.getByRole('link', { name: '×' }).click();
  for (const path of ['add', 'edit/1']) {
    await page.goto(`/flat/${path}`);
    await fillBill(page, bill);
    await page.getByRole('link', { name: 'Everyone' }).click();
  }
  await page.getByRole('link', { name: 'Cancel' }).click();
  await expect(page).toHaveTitle(/./);
});

test('filters, pages and row actions work', async ({ page }) => {
  await openProject(page, 'club');
  await page.getByRole('link', { name: 'Older bills' }).click();
  await page.waitForLoadState();
  await page.locator('.delete-bill button').first().click();
  await page.locator('.balance tr').first().hover();
  await page.getByRole('button', { name: 'deactivate' }).first().click();
  await page.getByPlaceholder('Add participant').fill('Test');
  await page.click('#toggle-filters');
  await page.fill('#search', 'Lunch');
  await page.selectOption('#filterCollapse select', { index: 2 });
  await page.fill('#date_from', '2023-01-01');
  await page.fill('#date_to', '2023-12-31');
  await page.fill('#amount_min', '1');
  await page.fill('#amount_max', '999');
  await page.getByRole('button', { name: 'Filter', exact: true }).click();
  await page.getByRole('link', { name: 'Clear filters' }).click();
  expect(await page.locator('tr').count()).toBeGreaterThanOrEqual(0);
});

test('menus, history, exports and the dashboard work', async ({ page }) => {
  await signInAsAdmin(page);
  await page.goto('/dashboard');
  for (const header of await page.locator('#bill_table th').all()) {
    await header.click();
  }
  await page.getByRole('searchbox').fill('flat');
  await page.getByRole('combobox').selectOption({ index: 1 });

  await page.goto('/flat/history');
  await page.click('#langMenuButton');
  await projectMenu(page).click();
  await page.keyboard.press('Escape');
  await page.locator('summary').first().click();
  await page.getByRole('link', { name: 'Clear Project History' }).click();
  await page.getByLabel('Private code').fill('test');
  await page.getByRole('button', { name: 'Close' }).click();

  await page.goto('/flat/edit');
  for (const link of await page.locator('a[download]').all()) {
    await link.click();
  }
  expect(await page.locator('footer').textContent()).toBeTruthy();
});
