import { expect, test } from '../../../support/test.js';
import { becomeVisitor, billNames, chooseFromProjectMenu, expectBalances, flash, formErrors, openProject, projectMenu, sentMail, signInWithForm } from '../helpers.js';

test('a project made on the home page keeps its name, code and address', async ({ page }) => {
  await page.goto('/');
  const form = page.locator('#creation-form');
  await form.getByLabel('Project name').fill('Road Trip 2025!');
  await form.locator('[name=password]').fill('open-road');
  await form.getByLabel('Email').fill('driver@example.com');
  await form.getByRole('button', { name: 'Create' }).click();
  await expect(page).toHaveURL('/road-trip-2025/');
  await expect(flash(page)).toContainText('A reminder email has just been sent');
  expect(sentMail()).toMatchObject([{ to: ['driver@example.com'], subject: expect.stringContaining('Road Trip 2025!') }]);

  await becomeVisitor(page);
  await signInWithForm(page, 'road-trip-2025', 'open-road');
  await expect(page.getByRole('heading', { name: 'No bills' })).toBeVisible();
  await chooseFromProjectMenu(page, 'Settings');
  await expect(page.getByLabel('Project name')).toHaveValue('Road Trip 2025!');
  await expect(page.getByLabel('Email')).toHaveValue('driver@example.com');
  await expect(page.getByLabel('Default Currency')).toHaveValue('XXX');
  await expect(page.locator('#project_history')).toBeChecked();
});

test('an unknown project can be created under a chosen identifier', async ({ page }) => {
  await signInWithForm(page, 'garden');
  await page.getByRole('link', { name: 'create it' }).click();
  await expect(page.getByLabel('Project name')).toHaveValue('garden');
  await page.getByLabel('Project identifier').fill('plot-7');
  await page.getByLabel('Private code').fill('tomatoes');
  await page.getByLabel('Email').fill('garden@example.com');
  await page.locator('main form').getByRole('button').click();
  await expect(page).toHaveURL('/plot-7/');
  await expect(projectMenu(page)).toHaveText('garden');
});

test('a new project needs a free identifier, a name, a code and a valid address', async ({ page }) => {
  await openProject(page, 'trip');
  await chooseFromProjectMenu(page, 'Start a new project');
  await expect(page).toHaveURL('/create');
  for (const [id, name, code, email, error] of [
    ['Flat', 'Mine', 'code', 'me@example.com', '("flat") already exists'],
    ['dashboard', 'Mine', 'code', 'me@example.com', '("dashboard") already exists'],
    ['mine', ' ', 'code', 'me@example.com', 'Project name: This field is required'],
    ['mine', 'Mine', ' ', 'me@example.com', 'Private code: This field is required'],
    ['mine', 'Mine', 'code', 'me.example.com', 'Invalid email address'],
  ]) {
    await page.getByLabel('Project identifier').fill(id);
    await page.getByLabel('Project name').fill(name);
    await page.getByLabel('Private code').fill(code);
    await page.getByLabel('Email').fill(email);
    await page.locator('main form').getByRole('button').click();
    await expect(formErrors(page)).toContainText(error);
  }
  expect(sentMail()).toEqual([]);
});

test('the demo opens without a code', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Try out the demo' }).click();
  await expect(page).toHaveURL('/demo/');
  await expect(billNames(page)).toHaveText(['AMAP', 'Beer !', 'Food shopping']);
  await expectBalances(page, { Alice: '-73.33', Amina: '-43.33', Georg: '+116.67' });
});

test('the chosen language applies to this page and the next', async ({ page }) => {
  await openProject(page, 'flat', 'statistics');
  await page.locator('#langMenuButton').click();
  await page.getByRole('link', { name: 'Deutsch' }).click();
  await expect(page.locator('#monthly_stats tbody tr').last()).toHaveText(/Januar 2024\s+1\.284,60\s€/);
  await page.goto('/flat/');
  await expect(page.locator('#langMenuButton')).toHaveText('Deutsch');
  await expect(page.locator('#bill_table th').first()).toHaveText('Wann?');
});

test('the footer leads to the mobile apps, and the logo back home', async ({ page }) => {
  await page.goto('/');
  await page.locator('footer a:has(.mobile)').click();
  await expect(page.getByRole('heading', { name: 'Download Mobile Application' })).toBeVisible();
  await expect(page.locator('main a')).toHaveCount(3);
  await page.getByRole('link', { name: 'money?' }).click();
  await expect(page).toHaveURL('/');
});
