import { expect, test } from '../../../support/test.js';
import { FLAGS, LIST, PROJECT, WIDE, button, fillSignInForm, flagSwitch, heading, menuItem, open, reload, row, save, signIn, strategiesIn } from '../helpers.js';

const REFUSAL = /permissions? to access this section/;

test.use(WIDE);

test('a visitor must sign in with the right password, and is locked out after signing out', async ({ page }) => {
  await open(page, '/segments');
  await expect(page).toHaveURL(/\/login/);
  await fillSignInForm(page, 'alice', 'Wrong-password-1');
  await expect(page.getByRole('alert')).toContainText('Invalid password and username combination.');
  await fillSignInForm(page, 'alice');
  await expect(heading(page, 'Segments (3)')).toBeVisible();
  await page.getByTestId('HEADER_USER_AVATAR').click();
  await expect(page.getByRole('menu')).toContainText('alice@example.com');
  await menuItem(page, 'Log out').click();
  await page.waitForURL('/signed-out');
  await open(page, LIST);
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await expect(button(page, 'Reset password')).toBeVisible();
});

test('a viewer can read flags but not change them', async ({ page }) => {
  await signIn(page, 'viewer');
  await open(page, LIST);
  await expect(flagSwitch(page, 'dark-mode', 'development')).toBeDisabled();
  await expect(page.locator('button', { hasText: 'New feature flag' })).toBeDisabled();
  await expect(page.getByTestId('IMPORT_BUTTON')).toBeDisabled();
  await button(row(page, 'dark-mode'), 'Feature flag actions').click();
  for (const action of ['Clone', 'Archive', 'Mark as stale']) {
    await expect(menuItem(page, action)).toBeDisabled();
  }
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'dark-mode' }).click();
  for (const action of ['Add link', 'Add parent flag']) {
    await expect(page.locator('button', { hasText: action })).toBeDisabled();
  }
  await expect(button(page, 'Add tag')).toBeHidden();
  await expect(flagSwitch(page, 'dark-mode', 'production')).toBeDisabled();
  await expect((await strategiesIn(page, 'development')).getByTestId('STRATEGY_EDIT-flexibleRollout')).toBeDisabled();
  const response = await page.request.post(`/api/admin${FLAGS}/dark-mode/environments/development/off`, { data: {} });
  expect(response.status()).toBe(403);
});

test('a viewer cannot change the configuration', async ({ page }) => {
  await signIn(page, 'bob');
  await open(page, '/projects');
  await button(page, 'Configure').click();
  const lists = [
    ['Segments', 'New segment', 'asian-market'],
    ['Context fields', 'New context field', 'device'],
    ['Tag types', 'New tag type', 'quarter'],
    ['Strategy types', 'New custom strategy', 'byTenant'],
  ];
  for (const [link, create, item] of lists) {
    await page.getByRole('link', { name: link, exact: true }).click();
    await expect(page.locator('button', { hasText: create })).toBeDisabled();
    await expect(row(page, item)).toBeVisible();
    await expect(row(page, item).locator('button:enabled')).toHaveCount(0);
  }
});

test('a viewer sees no users, tokens or events', async ({ page }) => {
  await signIn(page, 'viewer');
  for (const path of ['/admin/users', '/admin/api', '/history']) {
    await open(page, path);
    await expect(page.getByText(REFUSAL)).toBeVisible();
  }
  await open(page, `${PROJECT}/settings/api-access`);
  await expect(page.locator('main').getByRole('alert')).toContainText(/need|permission/i);
  await expect(row(page, 'shop-')).toHaveCount(0);
});

test('an editor can change flags, but not users or the instance', async ({ page }) => {
  await signIn(page, 'alice');
  await open(page, `${FLAGS}/new-checkout`);
  await save(flagSwitch(page, 'new-checkout', 'development'));
  await reload(page);
  await expect(flagSwitch(page, 'new-checkout', 'development')).not.toBeChecked();
  for (const path of ['/admin/users', '/admin/maintenance', '/admin/cors']) {
    await open(page, path);
    await expect(page.getByText(REFUSAL)).toBeVisible();
  }
  expect((await page.request.get('/api/admin/user-admin')).status()).toBe(403);
});

test("a user does not see another's personal tokens or favourites", async ({ page }) => {
  await signIn(page, 'editor');
  await open(page, '/profile/personal-api-tokens');
  await expect(page.getByText('You have no personal API tokens yet')).toBeVisible();
  await page.getByRole('link', { name: 'Flags overview' }).click();
  await expect(button(row(page, 'dark-mode'), 'Add to favorites')).toBeVisible();
});
