import { expect, test } from '@playwright/test';
import { ADMIN } from '../../../support/account.js';
import { savedLogin } from '../../../support/suite.js';

test('sign in', async ({ page }) => {
  await page.goto('/user/login');
  await page.getByLabel('Username or Email Address').fill(ADMIN.name);
  await page.getByLabel('Password').fill(ADMIN.password);
  await page.getByRole('button', { name: 'Sign In', exact: true }).click();
  await expect(page).toHaveTitle(/Dashboard/);
  await page.context().storageState({ path: savedLogin('gitea') });
});
