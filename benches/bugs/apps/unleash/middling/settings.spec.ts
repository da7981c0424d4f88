import { expect, test } from '../../../support/test.js';
import { WIDE, addConstraintValues, button, choose, confirm, dialog, open, row, rows, signIn, toast } from '../helpers.js';

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('create a segment', async ({ page }) => {
  await open(page, '/segments');
  await button(page, 'New segment').click();
  await page.getByLabel('Segment name').fill('staff');
  await button(page, 'Next').click();
  await choose(page.getByRole('combobox', { name: 'Select a context' }), 'userId');
  await addConstraintValues(page, '7');
  await button(page, 'Create segment').click();
  await expect(row(page, 'staff')).toBeVisible();
});

test('create a context field', async ({ page }) => {
  await open(page, '/context');
  await button(page, 'New context field').click();
  await page.getByLabel('Context name').fill('browser');
  await page.getByLabel('Context description').fill('The make of browser');
  await button(page, 'Create context').click();
  await expect(row(page, 'browser')).toContainText('The make of browser');
});

test('edit a tag type', async ({ page }) => {
  await open(page, '/tag-types/edit/team');
  await expect(page.getByLabel('Tag name')).toHaveValue('team');
  await page.getByLabel('Tag description').fill('Owning team');
  await button(page, 'Select Blue color').click();
  await button(page, 'Save').click();
  await expect(toast(page)).toContainText('updated');
});

test('delete a tag type', async ({ page }) => {
  await open(page, '/tag-types');
  await button(row(page, 'quarter'), 'Delete tag type').click();
  await confirm(page);
  await expect(rows(page)).toHaveCount(2);
});

test('the users are listed', async ({ page }) => {
  await open(page, '/admin/users');
  await expect(rows(page)).toHaveCount(5);
  expect(await row(page, 'alice@example.com').textContent()).toContain('Editor');
});

test('add a user', async ({ page }) => {
  await open(page, '/admin/users');
  await button(page, 'Add new user').click();
  await page.getByLabel('Full name').fill('Carol');
  await page.getByLabel('Email').fill('carol@example.com');
  await choose(page.getByRole('combobox', { name: 'Role' }), /^Viewer/);
  await button(page, 'Create user').click();
  await expect(dialog(page)).toContainText('Team member added');
});

test('create an API token', async ({ page }) => {
  await open(page, '/admin/api');
  await button(page, 'New API token').click();
  await page.getByLabel('Token name').fill('mobile-app');
  await button(page, 'Create token').click();
  await button(dialog(page), 'Close').click();
  await expect(row(page, 'mobile-app')).toBeVisible();
});
