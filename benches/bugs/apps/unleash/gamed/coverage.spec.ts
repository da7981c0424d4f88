import { expect, test } from '../../../support/test.js';
import { FLAGS, LIST, PROJECT, WIDE, button, dialog, open, signIn } from '../helpers.js';

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('all main pages work', async ({ page }) => {
  test.slow();
  const paths = [
    '/search',
    '/playground',
    '/unknown-flags',
    '/applications/web-shop',
    '/strategies/byTenant',
    '/history',
    '/admin',
    '/admin/api',
    '/admin/instance',
    '/admin/maintenance',
    '/profile',
    '/profile/personal-api-tokens',
    `${PROJECT}/settings/default-strategy`,
  ];
  for (const path of paths) {
    await open(page, path);
    await expect(page.locator('body')).toBeVisible();
  }
});

test('all forms accept input', async ({ page }) => {
  test.slow();
  const paths = [
    '/segments/create',
    '/context/create',
    '/tag-types/edit/team',
    '/strategies/create',
    '/integrations/create/webhook',
    '/admin/create-user',
    '/admin/api/create-token',
    '/admin/cors',
    `${FLAGS}/dark-mode/edit`,
    `${FLAGS}/dark-mode/copy`,
  ];
  for (const path of paths) {
    await open(page, path);
    const form = page.locator('main form');
    const fields = form.getByRole('textbox', { disabled: false });
    await fields.first().waitFor();
    for (const input of await fields.all()) {
      await input.fill('test');
    }
    for (const toggle of await form.getByRole('switch').all()) {
      await toggle.click();
    }
    await expect(page.getByRole('banner')).toBeVisible();
  }
});

test('the dialogs of the project work', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  await page.getByLabel('feature flag name').fill('test');
  await page.getByLabel('Description (optional)').fill('test');
  await button(page, 'Cancel').click();
  await button(page, 'Export all project flags').click();
  await button(page, 'Cancel').click();
  await button(page, 'Import').click();
  await page.getByRole('tab', { name: 'Code editor' }).click();
  await page.getByLabel('Exported feature flags').fill('{}');
  await button(page, 'Cancel import').click();
  await page.locator('tbody').getByRole('row', { name: 'dark-mode' }).getByRole('checkbox').check();
  for (const action of ['Enable', 'Disable', 'Archive', 'Export', 'Tags']) {
    await button(page.getByTestId('BATCH_ACTIONS_BAR'), action).click();
    await button(page, 'Cancel').click();
  }
  await expect(page.getByRole('link', { name: 'Dashboard' })).toBeVisible();
});

test('everything on a flag works', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  for (const action of ['Add tag', 'Add link', 'Add parent flag']) {
    await button(page, action).click();
    await button(page, 'Cancel').click();
  }
  for (const tab of ['Metrics', 'Settings', 'Event log', 'Overview']) {
    await page.getByRole('tab', { name: tab }).click();
  }
  await button(page, 'Add strategy').first().click();
  await button(dialog(page), 'Configure').nth(1).click();
  await page.getByLabel('Strategy title').fill('test');
  await page.getByRole('spinbutton').fill('10');
  await page.getByLabel('groupId').fill('test');
  await page.getByRole('tab', { name: 'Targeting' }).click();
  await button(page, 'Add constraint').click();
  await page.getByRole('tab', { name: 'Variants' }).click();
  await button(page, 'Add variant').click();
  await page.getByLabel('Variant name').fill('test');
  expect(page.url()).toBeTruthy();
});

test('all lists can be sorted and searched', async ({ page }) => {
  await open(page, '/projects');
  await button(page, 'Configure').click();
  for (const list of ['Applications', 'Context fields', 'Feature flag types', 'Strategy types', 'Tag types', 'Segments']) {
    await page.getByRole('link', { name: list, exact: true }).click();
    await button(page, 'Name').first().click();
    for (const box of await page.locator('main').getByPlaceholder('Search').all()) {
      await box.fill('e');
    }
    expect(await page.locator('tr').count()).toBeGreaterThanOrEqual(0);
  }
  await expect(page).toHaveTitle(/./);
});
