import { expect, test } from '../../../support/test.js';
import { logIn, pick, row, signIn, submit, success } from '../helpers.js';

test('a speaker logs in and sees their proposals', async ({ page }) => {
  await page.goto('/devconf/login/');
  await logIn(page, 'alice');
  await page.goto('/devconf/me/submissions/');
  await expect(page.getByRole('link', { name: 'Caching without tears' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Types for templates' })).toBeVisible();
});

test('a wrong password is refused', async ({ page }) => {
  await page.goto('/devconf/login/');
  await logIn(page, 'alice', 'not-my-password');
  await expect(page.getByText('No user account matches')).toBeVisible();
});

test('a speaker submits a proposal', async ({ page }) => {
  await signIn(page, 'carla');
  await page.goto('/devconf/submit/');
  await page.getByLabel('Proposal title').fill('Colour contrast');
  await pick(page, '#id_track', 'Web');
  await page.locator('#id_abstract').fill('Why grey on grey fails.');
  await submit(page, 'Continue');
  await submit(page, 'Continue');
  await submit(page, 'Submit proposal');
  await expect(row(page, 'Colour contrast')).toContainText('submitted');
});

test('a speaker renames a proposal', async ({ page }) => {
  await signIn(page, 'alice');
  await page.goto('/devconf/me/submissions/TYPES7/');
  await page.getByLabel('Proposal title').fill('Typed templates');
  await submit(page);
  await page.goto('/devconf/me/submissions/');
  await expect(page.getByRole('link', { name: 'Typed templates' })).toBeVisible();
});

test('a speaker confirms an accepted talk', async ({ page }) => {
  await signIn(page, 'elena');
  await page.goto('/devconf/me/submissions/STREAM/confirm');
  await submit(page, 'Confirm');
  await expect(success(page)).toContainText('confirmed');
});

test('a speaker updates their biography', async ({ page }) => {
  await signIn(page, 'alice');
  await page.goto('/devconf/me/');
  await page.locator('#id_biography').fill('Alice writes compilers.');
  await submit(page.locator('form', { has: page.locator('#id_biography') }));
  await expect(success(page)).toBeVisible();
});
