import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';
import { field, headerAction } from './studio.js';

test('a user can be added', async ({ page }) => {
  const email = `${unique('editor', '-')}@example.com`;
  await page.goto('/admin/users');
  await headerAction(page, 'add').click();
  await field(page, 'First Name').fill('Night');
  await field(page, 'Last Name').fill('Desk');
  await field(page, 'Email').fill(email);
  await headerAction(page, 'check').click();
  await expect(page.getByText(email)).toBeVisible();
});

test('a role can be created and deleted', async ({ page }) => {
  const name = unique('Buyers');
  await page.goto('/admin/settings/roles');
  await headerAction(page, 'add').click();
  await page.getByRole('textbox', { name: 'Role Name' }).fill(name);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('heading', { name })).toBeVisible();
  await headerAction(page, 'delete').click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByRole('row', { name: 'Administrator' })).toBeVisible();
  await expect(page.getByRole('row', { name })).toBeHidden();
});

test('a collection can be added to the data model', async ({ page }) => {
  const name = unique('suppliers', '_');
  await page.goto('/admin/settings/data-model');
  await headerAction(page, 'add').click();
  await page.getByRole('textbox', { name: 'A unique table name' }).fill(name);
  await page.getByRole('button', { name: 'arrow_forward' }).click();
  await page.getByRole('button', { name: 'check', exact: true }).click();
  await expect(page).toHaveURL(`/admin/settings/data-model/${name}`);
  await expect(page.getByRole('link', { name: 'Create Field', exact: true })).toBeVisible();
});

test('the project descriptor shows in the navigation', async ({ page }) => {
  const descriptor = unique('Catalogue');
  await page.goto('/admin/settings/project');
  await field(page, 'Project Descriptor').fill(descriptor);
  await headerAction(page, 'check').click();
  await expect(page.getByRole('navigation', { name: 'Module Navigation' })).toContainText(descriptor);
});
