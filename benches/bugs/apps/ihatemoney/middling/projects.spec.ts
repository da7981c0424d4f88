import { expect, test } from '../../../support/test.js';
import { chooseFromProjectMenu, download, flash, openProject, projectMenu, saveSettings, signInWithForm, typeInvitees } from '../helpers.js';

test('logs in to a project', async ({ page }) => {
  await signInWithForm(page, 'flat');
  await expect(page).toHaveURL('/flat/');
  await expect(projectMenu(page)).toHaveText('Shared flat');
});

test('rejects a wrong private code', async ({ page }) => {
  await signInWithForm(page, 'flat', 'wrong');
  await expect(page.getByText('This private code is not the right one')).toBeVisible();
});

test('logs out', async ({ page }) => {
  await openProject(page, 'flat');
  await projectMenu(page).click();
  await page.getByRole('button', { name: 'Logout' }).click();
  await expect(page).toHaveURL('/');
  await expect(page.getByText('Log in to an existing project')).toBeVisible();
});

test('creates a project', async ({ page }) => {
  await page.goto('/');
  const form = page.locator('#creation-form');
  await form.getByLabel('Project name').fill('Road trip');
  await form.locator('[name=password]').fill('secret');
  await form.getByLabel('Email').fill('road@example.com');
  await form.getByRole('button', { name: 'Create' }).click();
  await expect(page).toHaveURL('/road-trip/');
  await expect(page.getByRole('heading', { name: 'No bills' })).toBeVisible();
});

test('renames a project', async ({ page }) => {
  await openProject(page, 'trip');
  await chooseFromProjectMenu(page, 'Settings');
  await page.getByLabel('Project name').fill('Alps 2024');
  await saveSettings(page, 'trip-code');
  await expect(flash(page)).toContainText('Project settings have been changed');
  await page.reload();
  await expect(page.getByLabel('Project name')).toHaveValue('Alps 2024');
});

test('exports the bills as CSV', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  const file = await download(page, 'Bill items', 'CSV');
  expect(file.name).toBe('flat-bills.csv');
  expect(file.text).toContain('Rent');
});

test('sends an invitation', async ({ page }) => {
  await openProject(page, 'flat');
  await page.getByRole('link', { name: 'Invite people' }).click();
  await typeInvitees(page, ['friend@example.com']);
  await page.getByRole('button', { name: 'Send the invitations' }).click();
  await expect(flash(page)).toContainText('Your invitations have been sent');
});
