import { expect, test } from '../../../support/test.js';
import { submit, success } from '../helpers.js';

test('the schedule shows the talks', async ({ page }) => {
  await page.goto('/devconf/schedule/');
  await expect(page.getByText('Caching without tears')).toBeVisible();
  await expect(page.getByText('Deploying on Fridays', { exact: true })).toBeVisible();
});

test('a talk page shows the abstract, room and speaker', async ({ page }) => {
  await page.goto('/devconf/talk/CACHE1/');
  await expect(page.getByText('The short story of caching without tears.')).toBeVisible();
  expect(await page.locator('.talk-title').textContent()).toContain('Main Hall');
  await expect(page.getByText('Alice builds software for a living.')).toBeVisible();
});

test('a visitor leaves feedback', async ({ page }) => {
  await page.goto('/pastconf/talk/LOGS24/feedback/');
  await page.locator('#id_review').fill('Great talk.');
  await submit(page, 'Send');
  await expect(success(page)).toBeVisible();
});
