import { expect, test } from '../../../support/test.js';
import {
  ORGA, button, column, download, expectClosed, expectValues, fillAll, follow, inbox, logIn, mailedLink, pick, picked, row,
  rows, signIn, signOut, submit,
} from '../helpers.js';

const MINE = '/devconf/me/submissions/';

test('a newcomer submits a proposal, and the organisers get every field', async ({ page }) => {
  const proposal = {
    '#id_title': 'Tracing a request',
    '#id_abstract': 'From browser to disk.',
    '#id_description': 'We follow one request through nine services.',
    '#id_notes': 'I need two screens.',
  };
  await page.goto('/devconf/cfp');
  await follow(page.getByRole('link', { name: 'Submit a proposal' }));
  await fillAll(page, proposal);
  await page.getByLabel('Session type').selectOption({ label: 'Workshop (90 minutes)' });
  await pick(page, '#id_track', 'Operations');
  await page.getByLabel('Don’t record this session.').check();
  await submit(page, 'Continue');
  await page.getByLabel('Expert').check();
  await page.getByLabel('Seats needed').fill('35');
  await page.getByLabel('Dietary needs').fill('No gluten');
  await expect(page.getByText(/Shirt size|Mentoring advice/)).toHaveCount(0);
  await submit(page, 'Continue');
  await fillAll(page, {
    '#id_register_name': 'Nadia',
    '#id_register_email': 'nadia@example.com',
    '[name=register_password]': 'violet-anchor-1357',
    '[name=register_password_repeat]': 'violet-anchor-1357',
  });
  await submit(page, '(Register|Continue)');
  await page.locator('#id_biography').fill('Nadia runs servers.');
  await submit(page, 'Submit proposal');
  await expect(row(page, 'Tracing a request')).toContainText('submitted');
  expect(inbox('nadia@example.com')).toEqual([expect.stringContaining('Subject: Your proposal: Tracing a request')]);

  await signIn(page, 'manager');
  await page.goto(`${ORGA}/submissions/`);
  await follow(page.getByRole('link', { name: 'Tracing a request' }));
  await expectValues(page, { ...proposal, '#id_question_2': '35' });
  await expect(picked(page, '#id_submission_type')).toHaveText('Workshop (90 minutes)');
  await expect(picked(page, '#id_track')).toHaveText('Operations');
  await expect(page.getByLabel('Don’t record this session.')).toBeChecked();
  await expect(page.getByLabel('Expert')).toBeChecked();
  await page.goto(`${ORGA}/speakers/`);
  await follow(page.getByRole('link', { name: 'Nadia' }));
  await expectValues(page, { '#id_biography': 'Nadia runs servers.', '#id_question_3': 'No gluten' });
});

test('the wizard wants a track and a number in range, and keeps a step when going back', async ({ page }) => {
  await page.goto('/devconf/submit/');
  await fillAll(page, { '#id_title': 'Half an idea', '#id_abstract': 'More **soon**.' });
  await page.locator('label[for=tab-markdown-abstract-preview]').click();
  await expect(page.locator('#tabpanel-markdown-abstract-preview strong')).toHaveText('soon');
  await button(page, 'Continue').click();
  await expect(page.getByText('Please select an option.')).toBeVisible();
  await pick(page, '#id_track', 'Data');
  await submit(page, 'Continue');
  await page.getByLabel('Seats needed').fill('201');
  await button(page, 'Continue').click();
  await expect(page.locator('#id_question_2:invalid')).toBeVisible();
  await follow(page.getByRole('link', { name: 'Back' }));
  await expectValues(page, { '#id_title': 'Half an idea', '#id_abstract': 'More **soon**.' });
  await expect(picked(page, '#id_track')).toHaveText('Data');
});

test('a closed call takes nothing, and only a valid code opens the keynote', async ({ page }) => {
  await page.goto('/pastconf/cfp');
  await expect(page.locator('main')).toContainText('Submissions closed on 2023-11-01 23:00 (Europe/Berlin)');
  await page.goto('/pastconf/submit/');
  await expect(page.locator('#id_title')).toHaveCount(0);
  await page.goto('/devconf/submit/?access_code=EXPIRED');
  await expect(page.locator('#id_submission_type option')).toHaveText([/---/, /Lightning talk/, /Talk/, /Workshop/]);

  await signIn(page, 'carla');
  await page.goto('/devconf/submit/?access_code=KEYNOTE');
  await fillAll(page, { '#id_title': 'The next ten years', '#id_abstract': 'A look ahead.' });
  await pick(page, '#id_track', 'Community');
  await submit(page, 'Continue');
  await submit(page, 'Continue');
  await submit(page, 'Submit proposal');
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/submissions/`);
  await expect(row(page, 'The next ten years')).toContainText('Keynote (60 minutes)');
  await page.goto(`${ORGA}/cfp/access-codes/`);
  await expect(column(page, 5)).toHaveText(['1 / 2', '1 / 5']);
});

test('speakers see only their own proposals, notes and sent mail', async ({ page }) => {
  await page.goto(MINE);
  await logIn(page, 'alice');
  await expect(column(page, 1)).toHaveText(['Notes on offline apps', 'Caching without tears', 'Types for templates']);
  await expect(row(page, 'Caching')).toContainText(/confirmed\s+2036-02-12 10:00–10:30[\s\S]*Main Hall/);
  await expect(page.getByText('Bring your own adapter.')).toBeVisible();
  const guide = await page.locator('a[href*=speaker_information]').getAttribute('href');
  expect(guide).toMatch(/\.txt$/);
  await page.locator('#user-dropdown-label summary').click();
  await follow(page.getByText('My Emails'));
  await expect(page.locator('main')).toContainText('Your proposal: Caching without tears');
  await expect(page.locator('main')).not.toContainText(/Travel details|Query plans/);

  await signIn(page, 'elena');
  await page.goto(MINE);
  await expect(column(page, 1)).toHaveText(['Streaming joins', 'Indexes from scratch']);
  // The pending acceptance is still the organisers' secret.
  await expect(column(page, 2)).toHaveText(['accepted', 'submitted']);
  await expect(page.getByText('We decide in December.')).toBeVisible();
  await expect(page.getByText('Stage guide')).toHaveCount(0);
});

test('a speaker edits every field of a proposal, and the history shows it', async ({ page }) => {
  const values = {
    '#id_title': 'Typed templates',
    '#id_abstract': 'A new abstract.',
    '#id_description': 'A new description.',
    '#id_notes': 'A new note.',
    '#id_question_2': '200',
  };
  await signIn(page, 'alice');
  await page.goto(`${MINE}TYPES7/`);
  await expect(page.locator('#id_internal_notes')).toHaveCount(0);
  await fillAll(page, values);
  await page.getByLabel('Session type').selectOption({ label: 'Lightning talk (10 minutes)' });
  await pick(page, '#id_track', 'Community');
  await page.getByLabel('Don’t record this session.').check();
  await page.getByLabel('Novice').check();
  await submit(page);
  await page.goto(`${MINE}TYPES7/`);
  await expectValues(page, values);
  await expect(page.getByLabel('Don’t record this session.')).toBeChecked();
  await expect(page.getByLabel('Novice')).toBeChecked();
  await expect(page.locator('main table')).toContainText(/Lightning talk\s*Track\s*Community\s*Duration\s*00:10/);
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/submissions/TYPES7/history/`);
  await expect(page.locator('main')).toContainText(/Alice\s+The proposal was modified/);
});

test('speakers confirm and withdraw', async ({ page }) => {
  await signIn(page, 'elena');
  await page.goto(MINE);
  await follow(row(page, 'Streaming joins').getByRole('link', { name: 'Confirm' }));
  await submit(page, 'Confirm');
  await page.goto(`${MINE}INDEX3/`);
  await follow(page.getByRole('link', { name: 'Withdraw' }));
  await submit(page, 'Withdraw');
  await page.goto(MINE);
  await expect(row(page, 'Streaming joins').locator('td').nth(1)).toHaveText('confirmed');
  await expect(row(page, 'Indexes from scratch').locator('td').nth(1)).toHaveText('withdrawn');

  await signIn(page, 'farid');
  await page.goto(`${MINE}LEDGER/confirm`);
  await submit(page, 'Confirm');
  await expect(row(page, 'Ledgers').locator('td').nth(1)).toHaveText('not accepted');
  await page.goto(`${MINE}LEDGER/`);
  await expect(page.getByLabel('Proposal title')).toBeDisabled();
});

test('a draft is saved and discarded without reaching the organisers', async ({ page }) => {
  await signIn(page, 'alice');
  await page.goto(`${MINE}DRAFT5/`);
  await page.getByLabel('Proposal title').fill('Offline first');
  await submit(page, 'Save draft');
  await page.goto(`${MINE}DRAFT5/`);
  await expect(page.locator('main h2').first()).toHaveText(/Offline first”\s+Draft/);
  await signIn(page, 'manager');
  await expectClosed(page, `${ORGA}/submissions/DRAFT5/`);
  await signIn(page, 'alice');
  await page.goto(`${MINE}DRAFT5/`);
  await follow(page.getByRole('link', { name: 'Discard' }));
  await submit(page, 'Delete');
  await expect(column(page, 1)).toHaveText(['Caching without tears', 'Types for templates']);
});

test('an invited co-speaker joins a proposal', async ({ page }) => {
  await signIn(page, 'alice');
  await page.goto(`${MINE}TYPES7/`);
  await follow(page.getByTitle('Invite co-speaker'));
  await page.getByLabel('Speaker email').fill('carla@example.com');
  await submit(page, 'Send');
  await signIn(page, 'carla');
  await page.goto(mailedLink('carla@example.com', '/invitation/'));
  await follow(page.locator('main').getByRole('button', { name: /accept/i }));
  await page.goto(`${MINE}TYPES7/`);
  await expect(rows(page).first()).toContainText(/Alice[\s\S]*Carla/);
});

test('a changed profile reaches the public page and its calendar', async ({ page }) => {
  await signIn(page, 'alice');
  await page.goto('/devconf/me/');
  const profile = { '#id_name': 'Alice Ångström', '#id_biography': 'Alice writes *compilers*.' };
  await fillAll(page, profile);
  await submit(page.locator('form', { has: page.locator('#id_biography') }));
  await page.getByLabel('Dietary needs').fill('Vegetarian');
  await submit(page.locator('form', { has: page.getByLabel('Dietary needs') }));
  await page.goto('/devconf/me/');
  await expectValues(page, { ...profile, '#id_question_3': 'Vegetarian' });
  await signOut(page);
  await page.goto('/devconf/speaker/ALICE/');
  await expect(page.getByRole('heading', { name: 'Alice Ångström' })).toBeVisible();
  await expect(page.locator('main em', { hasText: 'compilers' })).toBeVisible();
  await expect(page.locator('main')).not.toContainText(/Vegetarian|Types for templates/);
  const calendar = await download(page.getByRole('link', { name: '.ical' }));
  expect(calendar.match(/^SUMMARY:.*/gm)).toEqual(['SUMMARY:Caching without tears - Alice Ångström']);
});

test('a deleted account cannot sign in', async ({ page }) => {
  await signIn(page, 'farid');
  await page.goto('/devconf/me/');
  await submit(page, 'Delete my account');
  await expect(page.locator('#id_name')).toHaveValue('Farid');
  await page.getByLabel('I really do want to delete my account').check();
  await submit(page, 'Delete my account');
  await page.goto('/devconf/login/');
  await logIn(page, 'farid');
  await expect(page.getByText('No user account matches')).toBeVisible();
});
