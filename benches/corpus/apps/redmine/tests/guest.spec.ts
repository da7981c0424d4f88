import { expect, test } from '@playwright/test';

test('a private project is not listed', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Projects', exact: true }).click();
  await expect(page.getByRole('link', { name: 'Website' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Payroll' })).toBeHidden();
});

test('a public issue can be read but not edited', async ({ page }) => {
  await page.goto('/issues/1');
  await expect(page.getByRole('heading', { name: 'Contact form loses its text' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Edit' })).toHaveCount(0);
});

test('wrong details are refused', async ({ page }) => {
  await page.goto('/admin');
  await page.getByLabel('Login').fill('nobody');
  await page.getByLabel('Password').fill('not-the-password');
  await page.getByRole('button', { name: 'Login' }).click();
  await expect(page.getByText('Invalid user or password')).toBeVisible();
});
