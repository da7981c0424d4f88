import type { Page } from '@playwright/test';
import { expect, test } from '../../../support/test.js';
import {
  ORGA, addAddress, button, column, download, expectClosed, expectValues, fillAll, fillColour, follow, pick, picked, row,
  rows, signIn, submit,
} from '../helpers.js';

const LIST = `${ORGA}/submissions/`;
const titles = (page: Page) => column(page, 2);
const state = (page: Page, title: string) => row(page, title).locator('summary');

test.beforeEach(({ page }) => signIn(page, 'manager'));

test('the dashboard and the statistics count the seeded proposals', async ({ page }) => {
  await page.goto('/orga/event/');
  await expect(page.locator('main')).toContainText(/DevConf[\s\S]*12 proposals[\s\S]*NextConf[\s\S]*Not public[\s\S]*PastConf/);
  await follow(page.getByRole('heading', { name: 'DevConf' }));
  const text = (await page.locator('main').textContent())?.replace(/\s+/g, '');
  for (const figure of [
    '0.2 current schedule', '1 unsubmitted proposal draft', '4 sessions', 'confirmed: 5', 'unconfirmed: 1',
    '1 submission with pending changes', '4 speakers', 'submitted: 6', 'rejected: 1', '10 Reviews', '3 Active reviewers',
    '6 sent emails',
  ]) {
    expect(text).toContain(figure.replaceAll(' ', ''));
  }
  await follow(page.getByRole('link', { name: 'unconfirmed: 1' }));
  await expect(titles(page)).toHaveText(['Streaming joins']);

  await page.goto(`${LIST}statistics/`);
  const counts = async (id: string) => {
    const slices: { label: string; value: number }[] = JSON.parse((await page.locator(id).getAttribute('data-states')) ?? '');
    return Object.fromEntries(slices.map(({ label, value }) => [label, value]));
  };
  await expect(page.locator('.apexcharts-canvas').first()).toBeVisible();
  expect(await counts('#submission-track-data')).toEqual({ Data: 5, Operations: 3, Web: 4 });
  expect(await counts('#talk-track-data')).toEqual({ Data: 2, Operations: 2, Web: 2 });
  expect(await counts('#submission-state-data')).toEqual({ accepted: 1, confirmed: 5, rejected: 1, submitted: 4, withdrawn: 1 });
});

test('the list shows every proposal, sorts both ways and remembers its columns', async ({ page }) => {
  const sorted = [
    'Accessible forms', 'Alerts worth waking for', 'Backups that restore', 'Caching without tears', 'Deploying on Fridays',
    'Graphs in plain SQL', 'Indexes from scratch', 'Ledgers for everything', 'Modems revisited', 'Query plans explained',
    'Streaming joins', 'Types for templates',
  ];
  await page.goto(LIST);
  await expect(page.getByRole('heading', { name: '12 sessions' })).toBeVisible();
  await expect(row(page, 'Query plans')).toContainText(/Bruno\s+Carla\s*Data\s*Talk \(30 minutes\)\s*confirmed/);
  await expect(state(page, 'Ledgers')).toHaveText('not accepted');
  await page.getByRole('link', { name: 'Title' }).click();
  await expect(titles(page)).toHaveText(sorted);
  await expect(page.locator('.htmx-settling, .htmx-request')).toHaveCount(0);
  await page.getByRole('link', { name: 'Title' }).click();
  await expect(titles(page)).toHaveText(sorted.toReversed());

  await page.goto(LIST);
  await button(page, 'Table options').click();
  await page.getByLabel('Available Columns').selectOption({ label: 'Seats needed' });
  await page.getByTitle('Add selected columns').click();
  await page.locator('.save-preferences').click();
  await expect(page.getByRole('columnheader', { name: 'Seats needed' })).toBeVisible();
  await page.reload();
  await expect(row(page, 'Caching').getByRole('cell', { name: '120' })).toBeVisible();
});

test('search and filters narrow the list', async ({ page }) => {
  await page.goto(`${LIST}?sort=title`);
  await pick(page, '#id_track', 'Data (5)');
  await pick(page, '#id_state', 'Submitted (4)');
  await submit(page, 'Search');
  await expect(titles(page)).toHaveCount(2);
  await expect(titles(page).filter({ hasText: /Graphs|Indexes/ })).toHaveCount(2);
  await page.getByLabel('exclude pending').check();
  await submit(page, 'Search');
  await expect(titles(page)).toHaveText(['Graphs in plain SQL']);
  await page.goto(LIST);
  await pick(page, '#id_tags', 'advanced (3)');
  await pick(page, '#id_submission_type', 'Talk (8)');
  await submit(page, 'Search');
  await expect(titles(page)).toHaveCount(2);
  await expect(titles(page).filter({ hasText: /Streaming|Query/ })).toHaveCount(2);
  await page.goto(LIST);
  await page.locator('#id_q').fill('dmitri');
  await submit(page, 'Search');
  await expect(column(page, 3)).toHaveText(['Dmitri', 'Dmitri']);

  await page.locator('#nav-search').click();
  await page.getByPlaceholder('Search (Alt + k)').fill('Ledgers');
  await follow(page.locator('#search-results').getByText('Ledgers for everything'));
  await expect(page).toHaveURL(`${LIST}LEDGER/`);
});

test('a new session keeps every field and its speaker', async ({ page }) => {
  const values = {
    '#id_title': 'Opening words',
    '#id_abstract': 'A welcome.',
    '#id_description': 'What the two days hold.',
    '#id_notes': 'Needs a microphone.',
    '#id_internal_notes': 'Keep it short.',
    '#id_duration': '25',
    '#id_question_2': '180',
  };
  await page.goto(LIST);
  await follow(page.getByRole('link', { name: 'Add new session or proposal' }));
  await fillAll(page, values);
  await pick(page, '#id_state', 'accepted');
  await addAddress(page, '#id_speaker-email', 'nadia@example.com');
  await page.getByLabel('Speaker name').fill('Nadia');
  await pick(page, '#id_submission_type', 'Keynote');
  await pick(page, '#id_track', 'Community');
  await pick(page, '#id_tags', 'sponsored');
  await page.getByLabel('Don’t record this session.').check();
  await page.getByLabel('Practitioner').check();
  await submit(page);
  await page.goto(LIST);
  await expect(row(page, 'Opening words')).toContainText(/Nadia\s*Community\s*Keynote \(60 minutes\)\s*accepted/);
  await follow(page.getByRole('link', { name: 'Opening words' }));
  await expectValues(page, values);
  await expect(picked(page, '#id_tags')).toHaveText(['sponsored']);
  await expect(page.getByLabel('Don’t record this session.')).toBeChecked();
  await expect(page.getByLabel('Practitioner')).toBeChecked();
});

test('an edit changes what was edited and keeps the rest, and an end before the start is refused', async ({ page }) => {
  await page.goto(`${LIST}CACHE1/`);
  await page.locator('#id_end').fill('2036-02-12T09:00');
  await button(page, 'Save').click();
  await expect(page.locator('#id_end:invalid, .invalid-feedback, .alert-danger').first()).toBeVisible();
  const changes = {
    '#id_title': 'Caching with joy',
    '#id_description': 'Now with pictures.',
    '#id_internal_notes': 'Travel is booked.',
    '#id_start': '2036-02-13T15:00',
    '#id_end': '2036-02-13T15:30',
  };
  await fillAll(page, changes);
  await pick(page, '#id_room', 'Library');
  await pick(page, '#id_track', 'Operations');
  await pick(page, '#id_tags', 'sponsored');
  await page.locator('#id_is_featured').uncheck();
  await submit(page);
  await page.goto(`${LIST}CACHE1/`);
  await expectValues(page, { ...changes, '#id_notes': 'I need a whiteboard.', '#id_question_2': '120' });
  await expect(picked(page, '#id_room')).toHaveText('Library');
  await expect(picked(page, '#id_track')).toHaveText('Operations');
  await expect(picked(page, '#id_tags')).toHaveText(['beginner', 'sponsored']);
  await expect(page.locator('#id_is_featured')).not.toBeChecked();
  await expect(page.getByLabel('Novice')).toBeChecked();
});

test('proposals are accepted, rejected, cancelled and deleted, with the right mail', async ({ page }) => {
  await page.goto(LIST);
  for (const [title, next] of [['Types for templates', 'accepted'], ['Alerts worth', 'rejected'], ['Backups', 'canceled']]) {
    await state(page, title).click();
    await follow(row(page, title).locator(`a.submission-state-${next}`));
    await submit(page, 'Do it');
  }
  await expect(state(page, 'Types for templates')).toHaveText('accepted');
  await expect(state(page, 'Alerts worth')).toHaveText('not accepted');
  await expect(state(page, 'Backups')).toHaveText('cancelled');
  await follow(row(page, 'Modems').getByTitle('Delete', { exact: true }));
  await submit(page, 'Delete');
  await expect(rows(page)).toHaveCount(11);
  await expectClosed(page, `${LIST}MODEMS/`);
  await page.goto(`${ORGA}/mails/outbox/`);
  await expect(rows(page)).toHaveCount(5);
  await expect(row(page, 'Types for templates')).toContainText(/Alice[\s\S]*Accept email/);
  await expect(row(page, 'Alerts worth')).toContainText(/Dmitri[\s\S]*Reject email/);
});

test('pending states wait until they are applied', async ({ page }) => {
  await page.goto(`${LIST}GRAPH8/reject`);
  await page.getByLabel('Mark the new state as “pending”').check();
  await submit(page, 'Do it');
  await page.goto(LIST);
  await expect(state(page, 'Graphs')).toHaveText(/submitted\s+\(\s*not accepted\s*\)/);
  await follow(page.getByRole('link', { name: 'Apply pending changes (2)' }));
  await submit(page, 'Do it');
  await page.goto(LIST);
  await expect(state(page, 'Graphs')).toHaveText('not accepted');
  await expect(state(page, 'Indexes')).toHaveText('accepted');
  await expect(state(page, 'Types')).toHaveText('submitted');
});

test('speakers are added to and removed from a proposal', async ({ page }) => {
  await page.goto(`${LIST}QUERY2/speakers/`);
  const speakers = page.locator('main h3 a');
  await expect(speakers).toHaveText(['Bruno', 'Carla']);
  await addAddress(page, '#id_email', 'nadia@example.com');
  await page.getByLabel('Speaker name').fill('Nadia');
  await submit(page, 'Add speaker');
  await expect(page.locator('#id_email')).toHaveValue('nadia@example.com');
  await page.goto(`${LIST}QUERY2/speakers/`);
  await expect(speakers).toHaveText(['Bruno', 'Carla', 'Nadia']);
  await follow(button(page, 'Remove').nth(1));
  await expect(speakers).toHaveText(['Bruno', 'Nadia']);
  await page.goto(`${ORGA}/mails/outbox/`);
  await expect(row(page, 'You have been added to a proposal for DevConf')).toContainText('Nadia');
});

test('comments are added in order, and only their author deletes them', async ({ page }) => {
  await page.goto(`${LIST}TYPES7/comments/`);
  await page.locator('#id_text').fill('She says **yes**.');
  await submit(page);
  await expect(page.locator('main')).toContainText(/Rita[\s\S]*be shorter\?[\s\S]*I will ask\.[\s\S]*She says yes\./);
  const deleteLinks = page.locator('a[href*="/comments/"][href$=delete]');
  await expect(deleteLinks).toHaveCount(2);
  await follow(deleteLinks.first());
  await submit(page, 'Delete');
  await expect(page.getByText('I will ask.')).toHaveCount(0);
  await expect(page.getByText('She says yes.')).toBeVisible();
  await expectClosed(page, `${LIST}TYPES7/comments/1/delete`);
});

test('a new tag is given to chosen proposals', async ({ page }) => {
  await page.goto(`${LIST}tags/new/`);
  const tag = { '#id_tag': 'remote', '#id_description_0': 'Given by video.' };
  await fillColour(page.locator('#id_color'), '#ff0000');
  await fillAll(page, { ...tag, '#id_tag': 'beginner' });
  await submit(page);
  await expect(page.locator('.invalid-feedback')).toContainText('already');
  await fillAll(page, tag);
  await page.getByLabel('Show tag publicly').check();
  await submit(page);
  await follow(row(page, 'remote').getByTitle('Edit'));
  await expectValues(page, { ...tag, '#id_color': '#ff0000' });
  await expect(page.getByLabel('Show tag publicly')).toBeChecked();
  await page.goto(`${ORGA}/reviews/bulk-tag/`);
  await pick(page, '#id_tags[required]', 'remote');
  await row(page, 'CACHE1').getByRole('checkbox').check();
  await row(page, 'ALERT9').getByRole('checkbox').check();
  await submit(page, 'Apply');
  await page.goto(`${LIST}tags/`);
  await expect(column(page, 1)).toHaveText(['advanced', 'beginner', 'remote', 'sponsored']);
  await expect(column(page, 3)).toHaveText(['3', '3', '2', '1']);
  await follow(row(page, 'remote').getByRole('link', { name: '2' }));
  await expect(titles(page)).toHaveText(['Caching without tears', 'Alerts worth waking for']);
});

test('the session export has the chosen states and fields', async ({ page }) => {
  await page.goto(`${ORGA}/schedule/export/`);
  await page.getByRole('radio', { name: 'JSON export' }).check();
  await page.getByLabel('Select all').check();
  const all: Record<string, unknown>[] = JSON.parse(await download(button(page, 'Save')));
  expect(all).toHaveLength(12);
  expect(all.find((session) => session.ID === 'CACHE1')).toMatchObject({
    'Proposal title': 'Caching without tears',
    'Proposal state': 'confirmed',
    Tags: ['beginner'],
    Notes: 'I need a whiteboard.',
    'Internal notes': 'Ask about travel.',
    Duration: 30,
    'Speaker names': ['Alice'],
    'Start (time)': '10:00:00',
    'End (time)': '10:30:00',
    'Audience level': 'Novice',
    'Seats needed': '120',
  });
  expect(all.find((session) => session.ID === 'GRAPH8')).toMatchObject({ 'Median score': '5.00', 'Average (mean) score': 4 });

  await page.reload();
  await page.getByLabel('CSV export', { exact: true }).check();
  await page.getByLabel('Comma').check();
  await page.locator('.choices', { has: page.locator('#id_target') }).locator('.choices__button').click();
  await pick(page, '#id_target', 'rejected');
  await page.getByLabel('Proposal title').check();
  await page.getByLabel('Speaker names').check();
  const csv = await download(button(page, 'Save'));
  expect(csv.trim().split(/\r?\n/)).toEqual(['ID,Proposal title,Speaker names', 'LEDGER,Ledgers for everything,Farid']);
});

test('speakers are counted, filtered, edited and exported', async ({ page }) => {
  await page.goto(`${ORGA}/speakers/`);
  await expect(column(page, 1)).toHaveText(['Alice', 'Bruno', 'Carla', 'Dmitri', 'Elena', 'Farid']);
  await expect(column(page, 2)).toHaveText(['2', '3', '2', '2', '2', '2']);
  await expect(column(page, 3)).toHaveText(['1', '2', '2', '1', '1', '0']);
  await pick(page, '#id_arrived', 'Marked as arrived');
  await submit(page, 'Search');
  await expect(column(page, 1)).toHaveText(['Bruno']);
  await page.goto(`${ORGA}/speakers/`);
  await pick(page, '#id_role', 'Non-accepted submitters');
  await submit(page, 'Search');
  await expect(column(page, 1)).toHaveText(['Farid']);
  await follow(page.getByRole('link', { name: 'Farid' }));
  const values = {
    '#id_name': 'Farid Haddad',
    '#id_email': 'haddad@example.com',
    '#id_biography': 'Farid draws graphs.',
    '#id_internal_notes': 'Arrives late.',
    '#id_question_3': 'Halal',
  };
  await fillAll(page, values);
  await submit(page);
  await page.goto(`${ORGA}/speakers/FARID/`);
  await expectValues(page, values);

  await page.goto(`${ORGA}/speakers/export/`);
  await page.getByLabel('Just speakers with accepted').check();
  for (const field of ['#id_name', '#id_email', '#id_question_3']) await page.locator(field).check();
  await page.getByLabel('CSV export', { exact: true }).check();
  await page.getByLabel('Comma').check();
  const [header, ...lines] = (await download(button(page, 'Save'))).trim().split(/\r?\n/);
  expect(header).toBe('ID,Name,Email,Dietary needs');
  expect(lines.sort()).toEqual([
    'ALICE,Alice,alice@example.com,Vegan',
    'BRUNO,Bruno,bruno@example.com,No nuts',
    'CARLA,Carla,carla@example.com,',
    'DMITRI,Dmitri,dmitri@example.com,',
    'ELENA,Elena,elena@example.com,',
  ]);
});
