import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test('the profile keeps a location', async ({ page }) => {
  const location = unique('Office');
  await page.goto('/user/settings');
  await page.getByLabel('Location').fill(location);
  await page.getByRole('button', { name: 'Update Profile' }).click();
  await expect(page.getByText('Your profile has been updated.')).toBeVisible();
  await page.goto('/manager');
  await expect(page.getByText(location)).toBeVisible();
});

test('an organization can be created from the menu', async ({ page }) => {
  const name = unique('team', '-');
  await page.goto('/');
  await page.getByRole('menu', { name: 'Create…' }).click();
  await page.getByRole('menuitem', { name: 'New Organization' }).click();
  await page.getByLabel('Organization Name').fill(name);
  await page.getByRole('button', { name: 'Create Organization' }).click();
  await expect(page).toHaveURL(`/org/${name}/dashboard`);
});

test('an administrator creates an account', async ({ page }) => {
  const name = unique('user', '-');
  await page.goto('/-/admin/users');
  await page.getByRole('link', { name: 'Create User Account' }).click();
  await page.getByLabel('Username').fill(name);
  await page.getByLabel('Email Address').fill(`${name}@example.com`);
  await page.getByLabel('Password', { exact: true }).fill(unique('Secret', '-'));
  await page.getByRole('button', { name: 'Create User Account' }).click();
  await expect(page.getByText(`The user account "${name}" has been created.`)).toBeVisible();
});
