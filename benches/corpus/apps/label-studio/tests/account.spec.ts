import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test('the profile keeps a name', async ({ page }) => {
  const name = unique('Team');
  await page.goto('/user/account');
  await page.getByRole('textbox', { name: 'Last Name' }).fill(name);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('img', { name }).first()).toBeVisible();
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'Last Name' })).toHaveValue(name);
});

test('the organization offers an invitation link', async ({ page }) => {
  await page.goto('/organization');
  await page.getByRole('button', { name: 'Invite new member' }).click();
  await expect(page.getByRole('textbox')).toHaveValue(/\/user\/signup\/\?token=\w+/);
});
