import { expect, test } from '@playwright/test';

test('content asks for a sign-in', async ({ page }) => {
  await page.goto('/admin/content/products');
  await expect(page.getByRole('heading', { name: 'Sign In' })).toBeVisible();
  await expect(page).toHaveURL(/\/admin\/login\?redirect=/);
});

test('wrong details are refused', async ({ page }) => {
  await page.goto('/admin/login');
  await page.getByRole('textbox', { name: 'Email' }).fill('nobody@example.com');
  await page.getByRole('textbox', { name: 'Password' }).fill('not-the-password');
  await page.getByRole('button', { name: 'Sign In' }).click();
  await expect(page.getByText('Wrong username or password')).toBeVisible();
});

test('a forgotten password can be reset', async ({ page }) => {
  await page.goto('/admin/login');
  await page.getByRole('link', { name: 'Forgot Password' }).click();
  await expect(page.getByRole('heading', { name: 'Reset Password' })).toBeVisible();
  await page.getByRole('textbox', { name: 'Email' }).fill('editor@example.com');
  await page.getByRole('button', { name: 'Reset' }).click();
  await expect(page.getByText(/sent a secure link/)).toBeVisible();
});
