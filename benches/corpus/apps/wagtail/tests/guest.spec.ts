import { expect, test } from '@playwright/test';

test('a reader finds an article by searching', async ({ page }) => {
  await page.goto('/search/');
  await page.getByRole('textbox').fill('harbour');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('link', { name: 'Harbour reopens' }).click();
  await expect(page.getByText('Ferries run again from Monday.')).toBeVisible();
});

test('the admin turns an unknown user away', async ({ page }) => {
  await page.goto('/admin/pages/');
  await page.getByRole('textbox', { name: 'Username' }).fill('nobody');
  await page.getByRole('textbox', { name: 'Password' }).fill('not-the-password');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByText(/username and password didn.t match/)).toBeVisible();
});

test('a forgotten password can be reset', async ({ page }) => {
  await page.goto('/admin/login/');
  await page.getByRole('link', { name: 'Forgotten password?' }).click();
  await page.getByRole('textbox').fill('editor@example.com');
  await page.getByRole('button', { name: 'Reset password' }).click();
  await expect(page.getByRole('heading', { name: 'Check your email' })).toBeVisible();
});
