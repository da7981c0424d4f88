import { expect, test } from '../../../support/test.js';
import {
  ORGA, PASSWORD, column, expectClosed, fillAll, follow, logIn, mailedLink, pick, row, signIn, signOut, submit, success,
} from '../helpers.js';

const NEW_PASSWORD = 'violet-anchor-1357';

test('staff sign in with the right password only, return to their page, and sign out', async ({ page }) => {
  await page.goto(`${ORGA}/speakers/`);
  await expect(page).toHaveURL(/\/login\//);
  await logIn(page, 'manager', 'not-my-password');
  await expect(page.getByText('No user account matches')).toBeVisible();
  await logIn(page, 'manager');
  await expect(page).toHaveURL(`${ORGA}/speakers/`);
  await submit(page, 'Log out');
  await page.goto(`${ORGA}/speakers/`);
  await expect(page).toHaveURL(/\/login\//);
});

test('registration refuses a taken address and unequal passwords', async ({ page }) => {
  const register = async (email: string, repeated: string) => {
    await fillAll(page, {
      '#id_register_name': 'Nadia',
      '#id_register_email': email,
      '[name=register_password]': NEW_PASSWORD,
      '[name=register_password_repeat]': repeated,
    });
    await submit(page, 'Register');
  };
  await page.goto('/devconf/login/');
  await register('ALICE@example.com', NEW_PASSWORD);
  await expect(page.getByText('We already have a user with that email address')).toBeVisible();
  await register('nadia@example.com', 'something-else-2468');
  await expect(page.getByText('You entered two different passwords')).toBeVisible();
  await register('nadia@example.com', NEW_PASSWORD);
  await expect(page.locator('#user-dropdown-label summary')).toHaveText('Nadia');
});

test('a mailed link resets a password once', async ({ page }) => {
  await page.goto('/devconf/login/');
  await follow(page.getByRole('link', { name: 'Reset password' }));
  await page.getByLabel('Email address').fill('bruno@example.com');
  await submit(page, 'Let me set a new one');
  const link = mailedLink('bruno@example.com', '/reset/');
  await page.goto(link);
  await fillAll(page, { '[name=password]': NEW_PASSWORD, '[name=password_repeat]': NEW_PASSWORD });
  await submit(page);
  await page.goto(link);
  await expect(page.locator('[name=password_repeat]')).toHaveCount(0);
  await page.goto('/devconf/login/');
  await logIn(page, 'bruno', NEW_PASSWORD);
  await expect(page.locator('#user-dropdown-label summary')).toHaveText('Bruno');
});

test('staff change their name, and need their password to change it', async ({ page }) => {
  await signIn(page, 'curator');
  await page.goto('/orga/me');
  const profile = page.locator('form', { has: page.locator('#id_locale') });
  await profile.getByLabel('Name').fill('Cora Curator');
  await submit(profile);
  await expect(page.locator('a[href="/orga/me"]')).toHaveText('Cora Curator');
  const changePassword = async (old: string) => {
    await fillAll(page, { '[name=old_password]': old, '[name=password]': NEW_PASSWORD, '[name=password_repeat]': NEW_PASSWORD });
    await submit(page.locator('form', { has: page.locator('[name=old_password]') }));
  };
  await changePassword('not-my-password');
  await expect(page.getByText('The current password you entered was not correct')).toBeVisible();
  await changePassword(PASSWORD);
  await signOut(page);
  await page.goto('/orga/login/');
  await logIn(page, 'curator', NEW_PASSWORD);
  await expect(page.locator('a[href="/orga/me"]')).toHaveText('Cora Curator');
});

test('a curator works on proposals, but not on settings or other events', async ({ page }) => {
  await signIn(page, 'curator');
  await page.goto(`${ORGA}/submissions/TYPES7/`);
  await expect(page.getByLabel('Proposal title')).toBeEditable();
  await expect(page.locator(`a[href="${ORGA}/settings/mail"]`)).toHaveCount(0);
  for (const path of ['/settings/', '/settings/mail', '/settings/review/', '/cfp/text', '/live', '/cfp/tracks/new/']) {
    await expectClosed(page, ORGA + path);
  }
  await expectClosed(page, '/orga/organiser/harbour/teams/');
  await expectClosed(page, '/orga/event/pastconf/submissions/');
});

test('a reviewer can neither decide, mail nor export', async ({ page }) => {
  await signIn(page, 'rita');
  await page.goto(`${ORGA}/speakers/ALICE/`);
  await expect(page.locator('#id_name')).toBeDisabled();
  await expect(page.getByText('Dietary needs')).toHaveCount(0);
  const paths = `/submissions/TYPES7/accept /submissions/TYPES7/delete /submissions/new /mails/outbox/
    /speakers/export/ /reviews/export/ /reviews/assign/ /schedule/release /settings/`;
  for (const path of paths.split(/\s+/)) await expectClosed(page, ORGA + path);
});

test('outsiders, speakers and visitors are kept out', async ({ page }) => {
  await signIn(page, 'outsider');
  await page.goto('/orga/event/');
  await expect(page.locator('main')).toContainText('HillConf');
  await expect(page.locator('main')).not.toContainText('DevConf');
  for (const path of [`${ORGA}/`, `${ORGA}/submissions/CACHE1/`, '/orga/organiser/harbour/teams/', '/orga/admin/users/']) {
    await expectClosed(page, path);
  }
  await signIn(page, 'bruno');
  for (const path of [`${ORGA}/submissions/`, '/devconf/me/submissions/TYPES7/', '/devconf/me/submissions/TYPES7/withdraw']) {
    await expectClosed(page, path);
  }
  await signOut(page);
  for (const path of ['/nextconf/', '/devconf/talk/TYPES7/', '/devconf/talk/BACKUP/', '/devconf/speaker/FARID/']) {
    await expectClosed(page, path);
  }
});

test('a new team keeps its rights, and its invited member gets them', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto('/orga/organiser/harbour/teams/');
  await follow(page.getByRole('link', { name: 'New team' }));
  await page.getByLabel('Team name').fill('Archivists');
  await pick(page, '#id_limit_events', 'PastConf');
  await page.getByLabel('Can work with and change proposals').check();
  await page.getByLabel('Can change event settings').check();
  await submit(page);
  await page.goto('/orga/organiser/harbour/teams/');
  await follow(page.getByRole('link', { name: 'Archivists' }));
  await expect(page.locator('main input[type=checkbox]:checked + label')).toHaveText([
    'Can change event settings',
    'Can work with and change proposals',
  ]);
  await row(page, 'Add member').locator('input:visible').fill('grace@example.com');
  await page.keyboard.press('Enter');
  await follow(row(page, 'Add member').locator('button[name=form]'));
  await expect(row(page, 'Pending invitation')).toContainText('grace@example.com');

  await signOut(page);
  const invitation = mailedLink('grace@example.com', '/invitation/');
  await page.goto(invitation);
  await logIn(page, 'grace');
  await page.goto('/orga/event/pastconf/settings/');
  await expect(page.locator('#id_name_0')).toHaveValue('PastConf');
  await expectClosed(page, `${ORGA}/submissions/`);
  await expectClosed(page, invitation);
});

test('a removed member and a retracted invitation lose their access', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto('/orga/organiser/harbour/teams/');
  await expect(column(page, 1)).toHaveText(['Organisers', 'Data reviewers', 'Programme', 'Reviewers']);
  await expect(column(page, 2)).toHaveText(['1', '1', '1', '2']);
  await follow(page.getByRole('link', { name: 'Programme' }));
  await follow(row(page, 'newcomer@example.com').locator('a[href*=uninvite]'));
  await submit(page, 'Delete');
  await page.goto('/orga/organiser/harbour/teams/3/');
  await follow(row(page, 'ravi@example.com').locator('a[href*=delete]'));
  await submit(page, 'Delete');
  await expect(success(page)).toBeVisible();
  await page.goto('/orga/organiser/harbour/teams/3/');
  await expect(column(page, 1)).toHaveText(['Rita', 'Add member']);
  await signIn(page, 'ravi');
  await expectClosed(page, `${ORGA}/reviews/`);
  await expectClosed(page, '/orga/invitation/programmeinvitation');
});
