import { expect, test } from '../../../support/test.js';
import { ORGA, logIn, signIn, submit, success } from '../helpers.js';

test('the event page opens', async ({ page }) => {
  await page.goto('/devconf/');
  await expect(page.getByRole('heading', { name: 'DevConf' })).toBeVisible();
});

test('the call for proposals leads to the form', async ({ page }) => {
  await page.goto('/devconf/cfp');
  await page.getByRole('link', { name: 'Submit a proposal' }).click();
  await expect(page).toHaveURL(/\/submit\//);
});

test('the schedule opens', async ({ page }) => {
  await page.goto('/devconf/schedule/');
  await expect(page).toHaveTitle(/DevConf/);
});

test('an organiser can log in', async ({ page }) => {
  await page.goto('/orga/login/');
  await logIn(page, 'manager');
  await expect(page).not.toHaveURL(/login/);
});

test('the session list opens', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/submissions/`);
  await expect(page.getByRole('heading', { name: /sessions/ })).toBeVisible();
});

test('the review page opens', async ({ page }) => {
  await signIn(page, 'rita');
  await page.goto(`${ORGA}/reviews/`);
  await expect(page.getByRole('table')).toBeVisible();
});

test('a room can be added', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/schedule/rooms/new/`);
  await page.locator('#id_name_0').fill('Test room');
  await submit(page);
  await expect(success(page)).toBeVisible();
});

test('a speaker can open their proposals', async ({ page }) => {
  await signIn(page, 'alice');
  await page.goto('/devconf/me/submissions/');
  await expect(page.getByRole('heading', { name: 'Your proposals' })).toBeVisible();
});
