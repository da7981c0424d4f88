import { expect, test } from '@playwright/test';

test('visitors see only public repositories', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Explore' }).click();
  await expect(page.getByRole('link', { name: 'handbook', exact: true })).toBeVisible();
  await expect(page.getByRole('link', { name: 'payroll' })).toBeHidden();
});

test('an unknown user cannot sign in', async ({ page }) => {
  await page.goto('/user/login');
  await page.getByLabel('Username or Email Address').fill('nobody');
  await page.getByLabel('Password').fill('not-the-password');
  await page.getByRole('button', { name: 'Sign In', exact: true }).click();
  await expect(page.getByText('Username or password is incorrect.')).toBeVisible();
});

test('settings ask for a sign-in', async ({ page }) => {
  await page.goto('/user/settings');
  await expect(page).toHaveURL(/\/user\/login/);
});
