import { expect, test } from '@playwright/test';
import { ADMIN } from '../../../support/account.js';
import { savedLogin } from '../../../support/suite.js';

test('sign in', async ({ page, context, baseURL }) => {
  await page.goto('/admin/content/products');
  await page.getByRole('textbox', { name: 'Email' }).fill(ADMIN.email);
  await page.getByRole('textbox', { name: 'Password' }).fill(ADMIN.password);
  await page.getByRole('button', { name: 'Sign In' }).click();
  await expect(page.getByRole('heading', { name: 'Products' })).toBeVisible();
  // A new project asks for an owner. "Remind Later" sets this cookie, but for one module only.
  await context.addCookies([{ name: 'license-banner-dismissed', value: 'true', url: baseURL }]);
  await context.storageState({ path: savedLogin('directus') });
});
