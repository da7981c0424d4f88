import { expect, test } from '@playwright/test';
import { ADMIN } from '../../../support/account.js';
import { savedLogin } from '../../../support/suite.js';

test('sign in', async ({ page }) => {
  await page.goto('/login');
  await page.getByLabel('Login').fill(ADMIN.name);
  await page.getByLabel('Password').fill(ADMIN.password);
  await page.getByRole('button', { name: 'Login' }).click();
  await expect(page.getByText(`Logged in as ${ADMIN.name}`)).toBeVisible();
  await page.context().storageState({ path: savedLogin('redmine') });
});
