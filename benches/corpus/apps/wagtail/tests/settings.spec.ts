import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test('a redirect leads to the chosen page', async ({ page }) => {
  const path = unique('/old', '-');
  await page.goto('/admin/redirects/');
  await page.getByRole('link', { name: 'Add redirect' }).click();
  await page.getByRole('textbox', { name: 'Redirect from' }).fill(path);
  await page.getByRole('button', { name: 'Choose a page' }).click();
  await page.getByRole('dialog').getByRole('link', { name: 'Home', exact: true }).click();
  await page.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByRole('row', { name: path })).toBeVisible();
  await page.goto(path);
  await expect(page).toHaveURL('/');
});

test('an editor can be added', async ({ page }) => {
  const name = unique('editor', '-');
  const password = unique('Long secret', '-');
  await page.goto('/admin/');
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Users' }).click();
  await page.getByRole('link', { name: 'Add a user' }).click();
  await page.getByRole('textbox', { name: 'Username' }).fill(name);
  await page.getByRole('textbox', { name: 'Email' }).fill(`${name}@example.com`);
  await page.getByRole('textbox', { name: 'First name' }).fill('Night');
  await page.getByRole('textbox', { name: 'Last name' }).fill('Desk');
  await page.getByRole('textbox', { name: /^Password\W*$/ }).fill(password);
  await page.getByRole('textbox', { name: 'Password confirmation' }).fill(password);
  await page.getByRole('tab', { name: 'Roles', exact: true }).last().click();
  await page.getByRole('checkbox', { name: 'Editors' }).check();
  await page.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByText(`User '${name}' created.`)).toBeVisible();
});

test('a collection needs a name', async ({ page }) => {
  await page.goto('/admin/collections/add/');
  await page.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Name*' })).toContainText('This field is required.');
});

test('the site history report lists the articles', async ({ page }) => {
  await page.goto('/admin/');
  await page.getByRole('button', { name: 'Reports' }).click();
  await page.getByRole('link', { name: 'Site history' }).click();
  await expect(page).toHaveTitle(/Site history/);
  await expect(page.getByRole('link', { name: 'Harbour reopens' }).first()).toBeVisible();
});
