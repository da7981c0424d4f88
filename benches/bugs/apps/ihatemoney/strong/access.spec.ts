import { expect, test } from '../../../support/test.js';
import {
  billNames, chooseFromProjectMenu, expectBalances, flash, formErrors, linkIn, openProject, post, projectMenu, sentMail, signIn, signInWithForm,
} from '../helpers.js';
import { FLAT_BALANCES, FLAT_BILLS } from './seeded.js';

const FLAT_PAGES = ['', 'add', 'edit/1', 'members/add', 'members/1/edit', 'settle_bills', 'statistics', 'history', 'invite', 'edit'];
const FLAT_EXPORTS = ['bills.json', 'bills.csv', 'transactions.json', 'transactions.csv'];

test('signing in ignores the case of the identifier, and opens the bills', async ({ page }) => {
  await signInWithForm(page, 'FLAT', 'flat-code');
  await expect(page).toHaveURL('/flat/');
  await expect(page).toHaveTitle(/Shared flat/);
  await expect(projectMenu(page)).toHaveText('Shared flat');
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
});

test('only the exact code of the project lets one in', async ({ page }) => {
  for (const code of ['trip-code', 'FLAT-CODE', 'flat']) {
    await signInWithForm(page, 'flat', code);
    await expect(formErrors(page)).toContainText('This private code is not the right one');
  }
  await page.goto('/flat/');
  await expect(page.getByLabel('Project identifier')).toHaveValue('flat');
  await page.getByLabel('Private code').fill('flat-code');
  await page.locator('form').getByRole('button').click();
  await expect(page).toHaveURL('/flat/');
});

for (const [who, project] of [['a visitor', ''], ['a user of another project', 'trip']]) {
  test(`the pages and exports of a project are closed to ${who}`, async ({ page }) => {
    if (project) await signIn(page, project);
    for (const path of FLAT_PAGES) {
      await page.goto(`/flat/${path}`);
      await expect(page, path).toHaveURL('/authenticate?project_id=flat');
    }
    await expect(page.getByRole('heading', { name: 'Authentication' })).toBeVisible();
    for (const file of FLAT_EXPORTS) {
      expect((await page.request.get(`/flat/export/${file}`)).url()).toContain('/authenticate');
    }
  });
}

test('a user of another project cannot read or change bills and participants', async ({ page }) => {
  await signIn(page, 'trip');
  for (const path of ['/trip/edit/1', '/trip/members/1/edit']) {
    expect((await page.goto(path))?.status(), path).toBe(404);
    await expect(page.getByRole('heading', { name: /unable to find the page/ })).toBeVisible();
  }
  await page.getByRole('link', { name: /get back to the main page/ }).click();
  await expect(page).toHaveURL('/');
  for (const action of ['delete/1', 'members/1/delete']) {
    await post(page, `/trip/${action}`);
    expect(await post(page, `/flat/${action}`)).toBe('/authenticate');
  }
  await openProject(page, 'flat');
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
  await expectBalances(page, FLAT_BALANCES);
  await expect(page.locator('.inactive-member .balance-name')).toHaveText([/Frank/]);
});

test('the menu switches between projects, and logging out closes them all', async ({ page }) => {
  await signIn(page, 'trip');
  await openProject(page, 'flat');
  await expect(page.locator('.dropdown-item', { hasText: 'switch to' })).toHaveText(['switch to Ski trip']);
  await chooseFromProjectMenu(page, 'switch to Ski trip');
  await expect(billNames(page)).toHaveText(['Fondue', 'Lift passes', 'Chalet']);
  await page.waitForLoadState();
  await projectMenu(page).click();
  await page.getByRole('button', { name: 'Logout' }).click();
  await expect(page).toHaveURL('/');
  for (const project of ['flat', 'trip']) {
    await page.goto(`/${project}/`);
    await expect(page).toHaveURL(`/authenticate?project_id=${project}`);
  }
});

test('a forgotten code is reset through the link in the mail', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: "can't remember your password?" }).click();
  await expect(page).toHaveURL('/password-reminder');
  await page.getByLabel('Project identifier').fill('trip');
  await page.locator('form').getByRole('button').click();
  await expect(page.getByText('A link to reset your password has been sent')).toBeVisible();
  await page.getByRole('link', { name: 'Return to home page' }).click();
  await expect(page).toHaveURL('/');
  expect(sentMail()).toMatchObject([{ to: ['trip@example.com'], body: expect.stringContaining('"Ski trip"') }]);

  await page.goto(linkIn(sentMail()[0].body));
  const reset = async (confirmation: string) => {
    await page.getByLabel('Password', { exact: true }).fill('snow-2025');
    await page.getByLabel('Password confirmation').fill(confirmation);
    await page.locator('form').getByRole('button').click();
  };
  await reset('snow-2026');
  await expect(formErrors(page)).toContainText('Password mismatch');
  await reset('snow-2025');
  await expect(flash(page)).toContainText('Password successfully reset');

  await signInWithForm(page, 'trip');
  await expect(formErrors(page)).toContainText('not the right one');
  await signInWithForm(page, 'trip', 'snow-2025');
  await expect(page).toHaveURL('/trip/');
});

test('a reset needs a known project and a valid link', async ({ page }) => {
  await page.goto('/authenticate');
  await page.getByRole('link', { name: "Can't remember the password?" }).click();
  await expect(page).toHaveURL('/password-reminder');
  await page.getByLabel('Project identifier').fill('nowhere');
  await page.locator('form').getByRole('button').click();
  await expect(formErrors(page)).toContainText('This project does not exists');
  expect(sentMail()).toEqual([]);

  await page.goto('/reset-password');
  await expect(page.locator('.alert-danger')).toHaveText('No token provided');
  await page.goto('/reset-password?token=mistyped');
  await expect(page.locator('.alert-danger')).toHaveText('Invalid token');
  await expect(page.getByLabel('Password confirmation')).toHaveCount(0);
});
