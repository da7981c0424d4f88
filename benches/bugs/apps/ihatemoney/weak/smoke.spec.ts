import { expect, test } from '../../../support/test.js';
import { addMember, openProject, signInWithForm } from '../helpers.js';

test('the home page opens', async ({ page }) => {
  await page.goto('/');
  await expect(page).toHaveTitle(/I Hate Money/);
  await expect(page.getByRole('heading', { name: /Manage your shared/ })).toBeVisible();
});

test('a user can log in', async ({ page }) => {
  await signInWithForm(page, 'flat');
  await expect(page).toHaveURL('/flat/');
});

test('the list of bills opens', async ({ page }) => {
  await openProject(page, 'flat');
  await expect(page.locator('#bill_table')).toBeVisible();
});

test('the settle page opens', async ({ page }) => {
  await openProject(page, 'flat');
  await page.getByRole('link', { name: 'Settle' }).click();
  await expect(page).toHaveURL(/settle_bills/);
});

test('the statistics open', async ({ page }) => {
  await openProject(page, 'flat', 'statistics');
  await expect(page.getByRole('heading', { name: 'Expenses by month' })).toBeVisible();
});

test('the settings open', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  await expect(page.getByRole('heading', { name: 'Edit project' })).toBeVisible();
});

test('a bill can be added', async ({ page }) => {
  await openProject(page, 'flat', 'add');
  await page.fill('#what', 'Pizza');
  await page.selectOption('#payer', { label: 'Alice' });
  await page.fill('#amount', '30');
  await page.click('.actions #submit');
  await expect(page.getByText('The bill has been added')).toBeVisible();
});

test('a participant can be added', async ({ page }) => {
  await openProject(page, 'flat');
  await addMember(page, 'Zoe');
  await expect(page.getByText('Zoe has been added')).toBeVisible();
});
