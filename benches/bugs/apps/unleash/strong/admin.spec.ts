import type { Page } from '@playwright/test';
import { expect, test } from '../../../support/test.js';
import { LIST, PASSWORD, PROJECT, WIDE, button, canSignIn, choose, confirm, dialog, download, field, flagSwitch, heading, menuItem, open, reload, row, rows, save, search, signIn, toast } from '../helpers.js';

const NEW_PASSWORD = 'Other-secret-1357';

async function actOnUser(page: Page, name: string, action: string) {
  await button(row(page, `${name}@example.com`), 'User actions').click();
  await menuItem(page, action).click();
}

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('users are listed with their roles, and can be sorted and searched', async ({ page }) => {
  await open(page, '/admin/users');
  await expect(heading(page, 'Users (5)')).toBeVisible();
  await expect(rows(page)).toHaveText([
    /bob@example.com.*Viewer.*02\/06\/2025/,
    /alice@example.com.*Editor.*02\/05\/2025/,
    /viewer@example.com.*Viewer.*02\/04\/2025/,
    /editor@example.com.*Editor.*02\/03\/2025/,
    /manager@example.com.*Admin.*02\/02\/2025/,
  ]);
  await button(page, 'Name').click();
  await expect(rows(page)).toHaveText([/alice@/, /bob@/, /editor@/, /manager@/, /viewer@/]);
  await search(page).fill('bob');
  await expect(rows(page)).toHaveText([/bob@/]);
  await actOnUser(page, 'bob', 'Access overview');
  await expect(heading(page, 'Access overview for Bob')).toBeVisible();
  await expect(button(page, /^Root access Viewer 0 \//)).toBeVisible();
});

test('a new user needs a free address, and keeps name and role', async ({ page }) => {
  await open(page, '/admin/users');
  await button(page, 'Add new user').click();
  await field(page, 'Full name').fill('Carol Clark');
  await choose(page.getByRole('combobox', { name: 'Role' }), /^Editor/);
  await field(page, 'Email').fill('alice@example.com');
  await button(page, 'Create user').click();
  await expect(page.getByText(/already exists/).first()).toBeVisible();
  await field(page, 'Email').fill('carol@example.com');
  await button(page, 'Create user').click();
  await expect(dialog(page)).toContainText('/new-user?token=');
  await open(page, '/admin/users');
  await expect(rows(page)).toHaveCount(6);
  await expect(row(page, 'Carol')).toContainText(/Carol Clark.*carol@example.com.*Editor/);
});

test('users are edited and removed', async ({ page }) => {
  await open(page, '/admin/users');
  await actOnUser(page, 'alice', 'Remove user');
  await save(button(page, 'Delete user'));
  await expect(heading(page, 'Users (4)')).toBeVisible();
  await actOnUser(page, 'bob', 'Edit user');
  await expect(field(page, 'Full name')).toHaveValue('Bob');
  await field(page, 'Full name').fill('Robert Reed');
  await field(page, 'Email').fill('robert@example.com');
  await choose(page.getByRole('combobox', { name: 'Role' }), /^Admin/);
  await save(button(page, 'Save'));
  await open(page, '/admin/users');
  await expect(rows(page)).toHaveText([/Robert Reed.*robert@example.com.*Admin/, /viewer@/, /editor@/, /manager@/]);
  expect(await canSignIn(page, 'alice', PASSWORD)).toBe(false);
});

test("an admin sets a user's password, but not a weak one", async ({ page }) => {
  await open(page, '/admin/users');
  await actOnUser(page, 'bob', 'Change password');
  await field(page, 'New password').fill('short');
  await field(page, 'Confirm password').fill('short');
  await button(dialog(page), 'Save').click();
  await expect(dialog(page)).toContainText('at least 10 characters');
  await field(page, 'New password').fill(NEW_PASSWORD);
  await field(page, 'Confirm password').fill(NEW_PASSWORD);
  await save(button(dialog(page), 'Save'));
  expect(await canSignIn(page, 'bob', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'bob', NEW_PASSWORD)).toBe(true);
});

test('a reset link lets a user choose a password', async ({ page }) => {
  await open(page, '/admin/users');
  await actOnUser(page, 'bob', 'Reset password');
  await button(page, 'Generate Link').click();
  const link = await page.getByText('/reset-password?token=').textContent();
  await page.context().clearCookies();
  await open(page, link!);
  await field(page, 'New password').fill('onlylowercase');
  await expect(button(page, 'Set new password')).toBeDisabled();
  await field(page, 'New password').fill(NEW_PASSWORD);
  await save(button(page, 'Set new password'));
  expect(await canSignIn(page, 'bob', NEW_PASSWORD)).toBe(true);
});

test('an invite link makes a viewer, until it is deleted', async ({ page }) => {
  await open(page, '/admin/invite-link');
  await button(page, 'Create invite link').click();
  const link = await dialog(page).getByText('/new-user?invite=').textContent();
  await page.context().clearCookies();
  await open(page, link!);
  await field(page, 'Email').fill('dora@example.com');
  await field(page, 'Full name').fill('Dora Dunn');
  await field(page, 'Password').fill(NEW_PASSWORD);
  await field(page, 'Confirm password').fill(NEW_PASSWORD);
  await save(button(page, 'Submit'));
  await page.waitForURL((url) => url.pathname !== '/new-user');
  await signIn(page);
  await open(page, '/admin/users');
  await expect(row(page, 'Dora')).toContainText(/Dora Dunn.*dora@example.com.*Viewer/);
  await button(page, 'Update invite link').click();
  await button(page, 'Delete link').click();
  await confirm(page);
  await expect(button(page, 'Create invite link')).toBeVisible();
});

test('API tokens are listed, created and deleted', async ({ page }) => {
  await open(page, '/admin/api');
  await expect(heading(page, 'API access (3)')).toBeVisible();
  await expect(row(page, 'shop-')).toHaveText([/shop-production.*BACKEND.*default.*production/, /shop-development.*BACKEND.*default.*development/, /shop-browser.*FRONTEND.*default.*production/]);
  await button(row(page, 'shop-development'), 'Delete token').click();
  await confirm(page);
  await button(page, 'New API token').click();
  await field(page, 'Token name').fill('shop-mobile');
  await page.getByRole('radio', { name: /^Frontend SDK/ }).check();
  await choose(page.getByRole('combobox', { name: 'Environment' }), 'production');
  await button(page, 'Create token').click();
  await expect(dialog(page)).toContainText('*:production.');
  await open(page, '/admin/api');
  await expect(row(page, 'shop-')).toHaveText([/shop-mobile.*FRONTEND.*\*.*production/, /shop-production/, /shop-browser/]);
});

test("a project's token is limited to the project", async ({ page }) => {
  await open(page, `${PROJECT}/settings`);
  await button(page, 'API access').click();
  await button(page, 'New API token').click();
  await field(page, 'Token name').fill('warehouse');
  await choose(page.getByRole('combobox', { name: 'Environment' }), 'production');
  await button(page, 'Create token').click();
  await expect(dialog(page)).toContainText('default:production.');
  await open(page, `${PROJECT}/settings/api-access`);
  await expect(heading(page, 'API access (4)')).toBeVisible();
  await expect(row(page, 'warehouse')).toContainText(/BACKEND.*production/);
});

test('the statistics count what was seeded', async ({ page }) => {
  await open(page, '/admin');
  await expect(page.locator('main')).toContainText(/5\s*Users\s*8\s*Feature flags\s*1\s*Projects\s*2\s*Environments/);
  await button(page, 'View all instance statistics').click();
  const counts = { Users: 5, 'Feature flags': 8, Projects: 1, Environments: 2, 'Context fields': 8, Strategies: 5, Segments: 3, 'Frontend API tokens': 1, 'API tokens total': 3 };
  for (const [name, count] of Object.entries(counts)) {
    await expect(page.getByRole('row', { name: `${name} ${count}`, exact: true })).toBeVisible();
  }
  const csv = await download(page.getByRole('link', { name: 'Download instance statistics' }));
  expect(csv).toContain('"featureToggles"');
});

test('maintenance mode stops changes until it is switched off', async ({ page }) => {
  await open(page, '/admin/maintenance');
  await save(page.getByRole('switch'));
  await open(page, LIST);
  await expect(page.getByText('Maintenance mode!')).toBeVisible();
  await flagSwitch(page, 'dark-mode', 'development').click();
  await expect(toast(page)).toContainText('Error');
  await expect(flagSwitch(page, 'dark-mode', 'development')).toBeChecked();
  await open(page, '/admin/maintenance');
  await expect(page.getByRole('switch')).toBeChecked();
  await save(page.getByRole('switch'));
  await expect(page.getByText('Maintenance mode!')).toBeHidden();
});

test('personal tokens need distinct descriptions, keep their expiry and can be deleted', async ({ page }) => {
  await open(page, '/profile/personal-api-tokens');
  await button(page, 'New token').click();
  await field(page, 'Description').fill('Deploy script');
  await expect(page.getByText('A token with that description already exists.')).toBeVisible();
  await expect(button(page, 'Create token')).toBeDisabled();
  await field(page, 'Description').fill('Nightly report');
  await choose(page.getByRole('combobox', { name: 'Token will expire in' }), '7 days');
  const expiry = await page.getByText('Token will expire on').locator('strong').textContent();
  expect(Math.ceil((Date.parse(`${expiry} UTC`) - Date.now()) / 86_400_000)).toBe(7);
  await button(page, 'Create token').click();
  await expect(dialog(page)).toContainText('user:');
  await reload(page);
  await expect(row(page, 'Nightly report')).toContainText(expiry!);
  await row(page, 'Deploy script').getByRole('button').click();
  await save(button(dialog(page), 'Delete token'));
  await expect(rows(page)).toHaveText([/Nightly report/]);
});

test('changing my password needs the old one and a matching confirmation', async ({ page }) => {
  await open(page, '/profile');
  await expect(page.locator('main')).toContainText(/Manager.*manager@example.com.*Your root role\s*Admin/);
  await choose(page.getByRole('combobox', { name: 'Date/Time formatting' }), 'en-GB');
  await expect(page.locator('main time')).toContainText('29/09/2014');
  await button(page, 'Change password').click();
  await field(page, 'Old password').fill('Not-the-old-1');
  await field(page, 'Password').fill(NEW_PASSWORD);
  await field(page, 'Confirm password').fill(`${NEW_PASSWORD}x`);
  await expect(page.getByText('Passwords do not match')).toBeVisible();
  await expect(button(page, 'Save')).toBeDisabled();
  await field(page, 'Confirm password').fill(NEW_PASSWORD);
  await button(page, 'Save').click();
  await expect(toast(page)).toContainText('Error');
  await field(page, 'Old password').fill(PASSWORD);
  await save(button(page, 'Save'));
  expect(await canSignIn(page, 'manager', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'manager', NEW_PASSWORD)).toBe(true);
});
