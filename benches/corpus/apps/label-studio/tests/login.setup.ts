import { expect, test } from '@playwright/test';
import { ADMIN } from '../../../support/account.js';
import { savedLogin } from '../../../support/suite.js';

test('sign in', async ({ page }) => {
  await page.goto('/user/login/');
  await page.locator('#email').fill(ADMIN.email);
  await page.locator('#password').fill(ADMIN.password);
  await page.getByRole('button', { name: 'Log In' }).click();
  await expect(page.getByRole('heading', { name: 'Welcome' })).toBeVisible();
  await page.context().storageState({ path: savedLogin('label-studio') });
});
