import { expect, test } from '../../../support/test.js';
import { becomeVisitor, billNames, deleteProject, flash, formErrors, historyEvents, openProject, projectMenu, saveSettings, signInWithForm } from '../helpers.js';
import { FLAT_BILLS } from './seeded.js';

test('the name, address and currency are stored, and the code stays', async ({ page }) => {
  await openProject(page, 'empty', 'edit');
  await page.getByLabel('Project name').fill('London house');
  await page.getByLabel('Email').fill('house@example.org');
  await page.getByLabel('Default Currency').selectOption('GBP');
  await saveSettings(page, 'empty-code');
  await expect(flash(page)).toContainText('Project settings have been changed successfully');

  await becomeVisitor(page);
  await openProject(page, 'empty', 'edit');
  await expect(projectMenu(page)).toHaveText('London house');
  await expect(page.getByLabel('Project name')).toHaveValue('London house');
  await expect(page.getByLabel('Email')).toHaveValue('house@example.org');
  await expect(page.getByLabel('Default Currency')).toHaveValue('GBP');
  await expect(page.locator('#project_history')).toBeChecked();
  await page.goto('/empty/history');
  await expect(historyEvents(page)).toContainText(['Project renamed to London house', 'Project contact email changed to house@example.org']);
});

test('a new code replaces the old one, and ends old invitations', async ({ page }) => {
  await openProject(page, 'trip', 'invite');
  const invitation = await page.getByRole('link', { name: '/join/' }).innerText();
  await page.goto('/trip/edit');
  await page.locator('#edit-project [name=password]').fill('powder-99');
  await saveSettings(page, 'trip-code');
  await expect(flash(page)).toContainText('changed successfully');

  await becomeVisitor(page);
  await page.goto(invitation);
  await expect(flash(page)).toContainText('Provided token is invalid');
  await signInWithForm(page, 'trip');
  await expect(formErrors(page)).toContainText('not the right one');
  await signInWithForm(page, 'trip', 'powder-99');
  await expect(page).toHaveURL('/trip/');
});

test('settings need the current code, a name and a valid address', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  for (const [name, email, code, error] of [
    ['Our flat', 'ours@example.com', 'trip-code', 'Invalid private code'],
    ['Our flat', 'ours@', 'flat-code', 'Invalid email address'],
    [' ', 'ours@example.com', 'flat-code', 'Project name: This field is required'],
  ]) {
    await page.getByLabel('Project name').fill(name);
    await page.getByLabel('Email').fill(email);
    await saveSettings(page, code);
    await expect(page.locator('#edit-project .alert')).toContainText(error);
  }
  await page.goto('/flat/edit');
  await expect(page.getByLabel('Project name')).toHaveValue('Shared flat');
  await expect(page.getByLabel('Email')).toHaveValue('flat@example.com');
});

test('the currency of a project with bills cannot change', async ({ page }) => {
  await openProject(page, 'flat', 'edit');
  for (const [currency, error] of [['XXX', 'contains bills in multiple currencies'], ['USD', 'Cannot change project currency']]) {
    await page.getByLabel('Default Currency').selectOption(currency);
    await saveSettings(page, 'flat-code');
    await expect(page.locator('#edit-project .alert')).toContainText(error);
  }
  await page.goto('/flat/edit');
  await expect(page.getByLabel('Default Currency')).toHaveValue('EUR');
});

test('deleting a project needs its code, and spares the others', async ({ page }) => {
  await openProject(page, 'trip', 'edit');
  await deleteProject(page, 'flat-code');
  await expect(flash(page)).toContainText('Error deleting project: Invalid private code');
  await deleteProject(page, 'trip-code');
  await expect(flash(page)).toContainText('Project successfully deleted');
  await page.goto('/trip/');
  await expect(page).toHaveURL('/create?project_id=trip');
  await openProject(page, 'flat');
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
});
