import { expect, test } from '../../../support/test.js';
import { ORGA, fillColour, follow, logIn, pick, row, rows, signIn, submit, success } from '../helpers.js';

test('an organiser logs in and opens an event', async ({ page }) => {
  await page.goto('/orga/login/');
  await logIn(page, 'manager');
  await page.goto('/orga/event/');
  await page.getByRole('heading', { name: 'DevConf' }).click();
  await expect(page.getByText('Your event is currently live')).toBeVisible();
});

test('a reviewer reviews a proposal', async ({ page }) => {
  await signIn(page, 'rita');
  await page.goto(`${ORGA}/submissions/ALERT9/reviews/`);
  await page.getByLabel('Yes (2)').check();
  await page.locator('#id_text').fill('Short and useful.');
  await submit(page);
  await page.goto(`${ORGA}/submissions/ALERT9/reviews/`);
  await expect(page.locator('#id_text')).toHaveValue('Short and useful.');
});

test.describe('the manager', () => {
  test.beforeEach(({ page }) => signIn(page, 'manager'));

  test('searches the sessions', async ({ page }) => {
    await page.goto(`${ORGA}/submissions/`);
    await expect(rows(page)).toHaveCount(12);
    await page.locator('#id_q').fill('Backups');
    await submit(page, 'Search');
    await expect(rows(page)).toHaveCount(1);
    await expect(rows(page)).toContainText('Backups that restore');
  });

  test('adds a session', async ({ page }) => {
    await page.goto(`${ORGA}/submissions/new`);
    await page.getByLabel('Proposal title').fill('Opening words');
    await pick(page, '#id_submission_type', 'Keynote');
    await pick(page, '#id_track', 'Community');
    await page.locator('#id_abstract').fill('A welcome.');
    await submit(page);
    await page.goto(`${ORGA}/submissions/`);
    await expect(row(page, 'Opening words')).toBeVisible();
  });

  test('edits a session', async ({ page }) => {
    await page.goto(`${ORGA}/submissions/TYPES7/`);
    await page.locator('#id_abstract').fill('A better abstract.');
    await submit(page);
    await expect(success(page)).toBeVisible();
    await expect(page.locator('#id_abstract')).toHaveValue('A better abstract.');
  });

  test('accepts a proposal', async ({ page }) => {
    await page.goto(`${ORGA}/submissions/TYPES7/accept`);
    await submit(page, 'Do it');
    await page.goto(`${ORGA}/submissions/`);
    await expect(row(page, 'Types for templates').locator('summary')).toHaveText('accepted');
  });

  test('comments on a proposal', async ({ page }) => {
    await page.goto(`${ORGA}/submissions/GRAPH8/comments/`);
    await page.locator('#id_text').fill('Do we have a room for this?');
    await submit(page);
    await expect(page.getByText('Do we have a room for this?')).toBeVisible();
  });

  test('opens a speaker from the list', async ({ page }) => {
    await page.goto(`${ORGA}/speakers/`);
    await page.getByRole('link', { name: 'Bruno' }).click();
    await expect(page.locator('#id_email')).toHaveValue('bruno@example.com');
  });

  test('adds a track', async ({ page }) => {
    await page.goto(`${ORGA}/cfp/tracks/`);
    await follow(page.getByRole('link', { name: 'New track' }));
    await fillColour(page.locator('#id_color'), '#336699');
    await page.locator('#id_name_0').fill('Security');
    await submit(page);
    await expect(row(page, 'Security')).toBeVisible();
  });

  test('adds a room', async ({ page }) => {
    await page.goto(`${ORGA}/schedule/rooms/new/`);
    await page.locator('#id_name_0').fill('Terrace');
    await page.getByLabel('Capacity').fill('60');
    await submit(page);
    await expect(row(page, 'Terrace')).toBeVisible();
  });

  test('changes the headline of the call', async ({ page }) => {
    await page.goto(`${ORGA}/cfp/text`);
    await page.locator('#id_headline_0').fill('Come and speak');
    await submit(page);
    await page.goto('/devconf/cfp');
    await expect(page.getByRole('heading', { name: 'Come and speak' })).toBeVisible();
  });

  test('sends the outbox', async ({ page }) => {
    await page.goto(`${ORGA}/mails/outbox/`);
    await follow(page.getByRole('link', { name: 'Send all' }));
    await submit(page, 'Send');
    await expect(success(page)).toBeVisible();
  });

  test('releases a schedule', async ({ page }) => {
    await page.goto(`${ORGA}/schedule/release`);
    await page.getByLabel('Version').fill('1.0');
    await submit(page, 'Release');
    await expect(success(page)).toBeVisible();
  });
});
