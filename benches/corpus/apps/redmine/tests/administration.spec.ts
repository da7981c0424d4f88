import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test.beforeEach(async ({ page }) => {
  await page.goto('/admin');
});

test('a group takes a member', async ({ page }) => {
  const name = unique('Reviewers');
  await page.getByRole('link', { name: 'Groups' }).click();
  await page.getByRole('link', { name: 'New group' }).click();
  await page.getByLabel('Name').fill(name);
  await page.getByRole('button', { name: 'Create', exact: true }).click();
  await page.getByRole('link', { name }).click();
  await page.locator('#content').getByRole('link', { name: 'Users' }).click();
  await page.getByRole('link', { name: 'New user' }).click();
  await page.getByRole('dialog').getByLabel('Project Manager').check();
  await page.getByRole('dialog').getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('row', { name: 'Project Manager' })).toBeVisible();
});

test('the welcome text shows on the home page', async ({ page }) => {
  const text = unique('Maintenance window');
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByLabel('Welcome text').fill(text);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Successful update.')).toBeVisible();
  await page.getByRole('link', { name: 'Home' }).click();
  await expect(page.getByRole('paragraph').filter({ hasText: text })).toBeVisible();
});
