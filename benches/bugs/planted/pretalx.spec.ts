// One witness for each bug: it passes on the healthy app, and fails when its bug is on.
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect, test } from '../support/test.js';

const EVENT = '/orga/event/devconf';
const PASSWORD = 'corpus-demo-2468';

/** Signs in without loading the pages on the way, and opens `path`. */
async function openAs(page: Page, name: string, path: string) {
  await page.request.get('/orga/login/');
  const token = (await page.context().cookies()).find((cookie) => cookie.name === 'pretalx_csrftoken');
  const login = await page.request.post('/orga/login/', {
    form: { csrfmiddlewaretoken: token?.value ?? '', login_email: `${name}@example.com`, login_password: PASSWORD },
    maxRedirects: 0,
  });
  expect(login.status()).toBe(302);
  return page.goto(path);
}

function field(page: Page, name: string) {
  return page.locator(`form [name="${name}"]`);
}

/** Clicks a button and waits for the page that answers. */
async function submit(page: Page, name = 'Save', nth = 0) {
  const loaded = page.waitForEvent('load');
  await page
    .getByRole('button', { name: new RegExp(`^\\W*${name}\\W*$`) })
    .nth(nth)
    .click();
  await loaded;
}

async function save(page: Page) {
  await submit(page);
  await expect(page.locator('.alert-success').first()).toBeVisible();
}

/** The app hides its selects behind a widget. */
async function choose(page: Page, name: string, option: string) {
  const widget = page.locator('.choices', { has: page.locator(`[name="${name}"]`) });
  await widget.click();
  await widget.locator('.choices__item--choice', { hasText: option }).click();
}

test('export-select-all', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/speakers/export/`);
  await page.getByLabel('Select all').check();
  await expect(field(page, 'biography')).toBeChecked();
});

test('editor-unschedule', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/schedule/`);
  await page.getByText('Caching without tears').click();
  await page.getByRole('button', { name: 'Unschedule' }).click();
  await expect(page.locator('#unassigned')).toContainText('Caching without tears');
});

test('session-ical', async ({ page }) => {
  await page.goto('/devconf/talk/CACHE1/');
  const download = page.waitForEvent('download', { timeout: 8_000 });
  await page.getByRole('link', { name: '.ical' }).click();
  expect((await download).suggestedFilename()).toBe('devconf-CACHE1.ics');
});

test('settings-texts-tab', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/settings/`);
  await page.getByRole('tablist').getByText('Texts').click();
  await expect(field(page, 'landing_page_text_0')).toBeVisible();
});

test('outbox-discard-all', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/mails/outbox/`);
  await page.getByRole('link', { name: 'Discard all' }).click();
  await expect(page.getByText('Do you really want to purge 3 emails?')).toBeVisible();
});

test('add-score-category', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/settings/review/#tab-scores`);
  await page.getByRole('button', { name: 'Add another score category' }).click();
  await expect(page.locator('#tabpanel-scores [data-formset-form]')).toHaveCount(3);
});

test('speaker-withdraw', async ({ page }) => {
  await openAs(page, 'alice', '/devconf/me/submissions/TYPES7/');
  await page.getByRole('link', { name: 'Withdraw' }).click();
  await expect(page).toHaveURL(/withdraw$/);
});

test('featured-toggle', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/submissions/`);
  const box = page.getByRole('row', { name: 'Accessible forms' }).locator('input.submission-featured');
  await box.click();
  await expect(box).toBeChecked();
});

test('new-proposal-notes', async ({ page }) => {
  await openAs(page, 'alice', '/devconf/submit/');
  await field(page, 'title').fill('Small tools');
  await choose(page, 'track', 'Web');
  await field(page, 'abstract').fill('Why small tools last.');
  await field(page, 'notes').fill('Mornings only.');
  await submit(page, 'Continue');
  await submit(page, 'Continue');
  await submit(page, 'Submit proposal');
  await page.getByRole('link', { name: 'Small tools' }).click();
  await expect(field(page, 'notes')).toHaveValue('Mornings only.');
});

test('own-biography', async ({ page }) => {
  await openAs(page, 'alice', '/devconf/me/');
  await field(page, 'biography').fill('Alice keeps bees.');
  await save(page);
  await expect(field(page, 'biography')).toHaveValue('Alice keeps bees.');
});

test('room-capacity', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/schedule/rooms/2/`);
  await page.getByLabel('Capacity').fill('55');
  await save(page);
  await page.goto(`${EVENT}/schedule/rooms/2/`);
  await expect(page.getByLabel('Capacity')).toHaveValue('55');
});

test('review-question', async ({ page }) => {
  await openAs(page, 'rita', `${EVENT}/submissions/INDEX3/reviews/`);
  await page.locator('#own-review').getByText('Yes').click();
  await page.getByLabel('Mentoring advice').fill('Rehearse the demo.');
  await submit(page);
  await expect(page.locator('.review-table')).toContainText('Rehearse the demo.');
});

test('outbox-subject', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/mails/9/`);
  await page.getByLabel('Subject').fill('Your journey');
  await save(page);
  await expect(page.getByRole('link', { name: 'Your journey' })).toBeVisible();
});

test('session-room', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/submissions/CACHE1/`);
  await choose(page, 'room', 'Library');
  await save(page);
  await expect(field(page, 'room')).toHaveValue('3');
});

test('cfp-deadline', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/cfp/text`);
  await field(page, 'deadline').fill('2035-11-15T12:00');
  await save(page);
  await expect(field(page, 'deadline')).toHaveValue('2035-11-15T12:00');
});

test('release-comment', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/schedule/release`);
  await field(page, 'comment_0').fill('Lunch is longer.');
  await submit(page, 'Release');
  await page.goto('/devconf/schedule/changelog/');
  await expect(page.getByText('Lunch is longer.')).toBeVisible();
});

test('dashboard-confirmed', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/`);
  await expect(page.getByText(/^\s*confirmed:/)).toHaveText('confirmed: 5');
});

test('filtered-speaker-count', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/speakers/?role=true`);
  await expect(page.getByRole('row', { name: 'Bruno' }).getByRole('cell').nth(1)).toHaveText('3');
});

test('score-without-weight', async ({ page }) => {
  await openAs(page, 'rita', `${EVENT}/submissions/INDEX3/reviews/`);
  await page.locator('#own-review').getByText('Yes').click();
  await page.locator('#own-review').getByText('High').click();
  await submit(page);
  await expect(page.locator('.review-table td').first()).toHaveText('6');
});

test('export-start-utc', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/schedule/export/`);
  await page.getByLabel('Start (time)').check();
  await page.getByLabel('JSON export', { exact: true }).check();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save' }).click();
  const sessions = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(sessions).toContainEqual({ ID: 'CACHE1', 'Start (time)': '10:00:00' });
});

test('tag-filter-count', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/submissions/`);
  await expect(field(page, 'tags')).toContainText('beginner (3)');
});

test('changelog-order', async ({ page }) => {
  await page.goto('/devconf/schedule/changelog/');
  await expect(page.locator('article h4')).toHaveText([/0\.2/, /0\.1/]);
});

test('other-sessions-unscheduled', async ({ page }) => {
  await page.goto('/devconf/talk/QUERY2/');
  await expect(page.locator('.pretalx-session-info li')).toHaveText(['Accessible forms']);
});

test('event-list-drafts', async ({ page }) => {
  await openAs(page, 'manager', '/orga/event/');
  await expect(page.locator('.dashboard-block-wrapper', { hasText: 'DevConf' })).toContainText('12 proposals');
});

test('session-ends-before-start', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/submissions/CACHE1/`);
  await field(page, 'end').fill('2036-02-12T09:00');
  await submit(page);
  await expect(page.getByText('The end time has to be after the start time.')).toBeVisible();
});

test('duplicate-track', async ({ page }) => {
  await openAs(page, 'manager', `${EVENT}/cfp/tracks/2/`);
  await field(page, 'name_0').fill('Web');
  await submit(page);
  await expect(page.getByText('You already have a track by this name!')).toBeVisible();
});

test('number-at-maximum', async ({ page }) => {
  await openAs(page, 'alice', '/devconf/me/submissions/CACHE1/');
  await page.getByLabel('Seats needed').fill('200');
  await save(page);
});

test('wrong-current-password', async ({ page }) => {
  await openAs(page, 'alice', '/devconf/me/');
  await field(page, 'old_password').fill('not-her-password');
  await field(page, 'email').fill('alice.new@example.com');
  await submit(page, 'Save', -1);
  await expect(page.getByText('The current password you entered was not correct.')).toBeVisible();
});

test('register-passwords-differ', async ({ page }) => {
  await page.goto('/devconf/login/');
  await field(page, 'register_name').fill('Hana');
  await field(page, 'register_email').fill('hana@example.com');
  await field(page, 'register_password').fill('quiet-harbour-1357');
  await field(page, 'register_password_repeat').fill('quiet-harbour-9999');
  await submit(page, 'Register');
  await expect(page).toHaveURL(/login/);
});

test('team-without-events', async ({ page }) => {
  await openAs(page, 'manager', '/orga/organiser/harbour/teams/new/');
  await field(page, 'name').fill('Volunteers');
  await field(page, 'can_change_submissions').check();
  await submit(page);
  await expect(page.getByText('Please either pick some events for this team')).toBeVisible();
});

test('one-day-event', async ({ page }) => {
  await openAs(page, 'manager', '/orga/event/nextconf/settings/');
  await page.getByLabel('Event end date').fill('2037-02-10');
  await save(page);
});

test('invite-existing-speaker', async ({ page }) => {
  await openAs(page, 'bruno', '/devconf/me/submissions/QUERY2/invite');
  await page.getByLabel('Speaker email').fill('carla@example.com');
  await page.getByLabel('Speaker email').press('Enter');
  await expect(page.getByText('This person is already a speaker on this proposal.')).toBeVisible();
});

test('curator-mail-settings', async ({ page }) => {
  expect((await openAs(page, 'curator', `${EVENT}/settings/mail`))?.status()).toBe(404);
});

test('reviewer-sent-mails', async ({ page }) => {
  expect((await openAs(page, 'rita', `${EVENT}/mails/sent`))?.status()).toBe(404);
});

test('reviewer-other-tracks', async ({ page }) => {
  await openAs(page, 'tess', `${EVENT}/reviews/`);
  await expect(page.getByRole('row', { name: 'Indexes from scratch' })).toBeVisible();
  await expect(page.getByRole('row', { name: 'Types for templates' })).toHaveCount(0);
});

test('reviews-before-own', async ({ page }) => {
  await openAs(page, 'rita', `${EVENT}/submissions/ALERT9/reviews/`);
  await expect(page.getByLabel('Mentoring advice')).toBeVisible();
  await expect(page.getByText('A little thin.')).toHaveCount(0);
});

test('guide-for-unconfirmed', async ({ page }) => {
  await openAs(page, 'farid', '/devconf/me/submissions/');
  await expect(page.getByText('Review timeline')).toBeVisible();
  await expect(page.getByText('Stage guide')).toHaveCount(0);
});

test('unscheduled-proposal-public', async ({ page }) => {
  expect((await page.goto('/devconf/talk/LEDGER/'))?.status()).toBe(404);
});

test('organiser-user-admin', async ({ page }) => {
  expect((await openAs(page, 'manager', '/orga/admin/users/'))?.status()).toBe(404);
});

test('feedback-admin-only', async ({ page }) => {
  await openAs(page, 'manager', '/orga/event/pastconf/submissions/feedback/');
  await expect(page.getByText('Well paced.')).toBeVisible();
});
