import { expect, test } from '@playwright/test';
import { ADMIN } from '../../../support/account.js';
import { savedLogin } from '../../../support/suite.js';

test('sign in', async ({ page }) => {
  await page.goto('/admin/');
  await page.getByRole('textbox', { name: 'Username' }).fill(ADMIN.name);
  await page.getByRole('textbox', { name: 'Password' }).fill(ADMIN.password);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page).toHaveTitle(/Dashboard/);
  await page.context().storageState({ path: savedLogin('wagtail') });
});
