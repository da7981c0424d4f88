import { expect, test } from '../../../support/test.js';
import {
  ORGA, button, column, expectValues, fillAll, fillColour, follow, inbox, pick, picked, row, rows, signIn, signOut, submit,
} from '../helpers.js';

const CFP = `${ORGA}/cfp`;

test.beforeEach(({ page }) => signIn(page, 'manager'));

test('the texts and the deadline of the call reach its public page', async ({ page }) => {
  const values = {
    '#id_headline_0': 'Come and speak',
    '#id_text_0': 'We pay for travel.',
    '#id_opening': '2020-01-15T08:00',
    '#id_deadline': '2025-06-30T18:30',
  };
  await page.goto(`${CFP}/text`);
  await fillAll(page, values);
  await page.getByLabel('Words').check();
  await page.getByLabel('Send email on new proposal').check();
  await page.getByLabel('Allow submitters to share their proposal publicly').uncheck();
  await submit(page);
  await expectValues(page, values);
  await expect(page.getByLabel('Words')).toBeChecked();
  await expect(page.getByLabel('Send email on new proposal')).toBeChecked();
  await expect(page.getByLabel('Allow submitters to share their proposal publicly')).not.toBeChecked();
  await signOut(page);
  await page.goto('/devconf/cfp');
  await expect(page.getByRole('heading', { name: 'Come and speak' })).toBeVisible();
  await expect(page.locator('main')).toContainText(/We pay for travel\.\s*Submissions closed on 2025-06-30 18:30/);
  await expect(page.getByText('Proposals are closed')).toBeVisible();
});

test('the editor adds, removes and configures the fields of the form', async ({ page }) => {
  await page.goto(`${CFP}/editor/`);
  await page.locator('[dragsort-id=notes]').getByTitle('Remove field').click();
  await expect(page.locator('[dragsort-id=notes]')).toHaveCount(0);
  await page.reload();
  await button(page, 'Duration').click();
  await expect(page.locator('[dragsort-id=duration]')).toBeVisible();
  await page.reload();
  await page.locator('[dragsort-id=title] .field-preview-overlay').click();
  const dialog = page.locator('#field-modal');
  await dialog.locator('#id_label_0').fill('Name of the talk');
  await dialog.getByLabel('Minimum length').fill('10');
  await button(dialog, 'Save').click();
  await expect(page.locator('[dragsort-id=title]')).toContainText('Name of the talk');
  await page.goto('/devconf/submit/');
  await expect(page.locator('#id_notes')).toHaveCount(0);
  await expect(page.locator('#id_duration')).toBeVisible();
  await page.getByLabel('Name of the talk').fill('Short');
  await page.locator('#id_abstract').fill('An abstract.');
  await pick(page, '#id_track', 'Web');
  await button(page, 'Continue').click();
  await expect(page.locator('#id_title:invalid, #id_title.is-invalid, #id_title[aria-invalid=true]')).toBeVisible();
});

test('tracks are counted, created, hidden behind a code and deleted only when unused', async ({ page }) => {
  const track = { '#id_name_0': 'Security', '#id_description_0': 'Locks and keys.' };
  await page.goto(`${CFP}/tracks/`);
  await expect(column(page, 3)).toHaveText(['4', '5', '3', '0']);
  await follow(page.getByRole('link', { name: 'New track' }));
  await fillColour(page.locator('#id_color'), '#0000ff');
  await fillAll(page, track);
  await page.getByLabel('Requires access code').check();
  await submit(page);
  await follow(row(page, 'Security').getByTitle('Edit'));
  await expectValues(page, { ...track, '#id_color': '#0000ff' });
  await expect(page.getByLabel('Requires access code')).toBeChecked();
  for (const name of ['Community', 'Web']) {
    await page.goto(`${CFP}/tracks/`);
    await follow(row(page, name).getByTitle('Delete'));
    await submit(page, 'Delete');
  }
  await expect(page.locator('.alert-danger')).toBeVisible();
  await page.goto('/devconf/submit/');
  await expect(page.locator('#id_track option')).toHaveText([/---/, 'Web', 'Data', 'Operations']);
});

test('a new session type keeps its fields and can be the default', async ({ page }) => {
  const type = { '#id_name_0': 'Panel', '#id_default_duration': '45', '#id_deadline': '2035-10-01T12:00' };
  await page.goto(`${CFP}/types/new/`);
  await fillAll(page, type);
  await submit(page);
  await expect(column(page, 1)).toHaveText([/Lightning talk/, /Talk/, /Panel/, /Keynote/, /Workshop/]);
  await expect(column(page, 2)).toHaveText(['2', '8', '0', '0', '2']);
  await expect(column(page, 3)).toHaveText(['10', '30', '45', '60', '90']);
  await follow(row(page, 'Panel').getByText('Make default'));
  await submit(page, 'Make default');
  await expect(row(page, 'Panel').getByText('Make default')).toHaveCount(0);
  await follow(row(page, 'Panel').getByTitle('Edit'));
  await expectValues(page, type);
  await page.goto('/devconf/submit/');
  await expect(picked(page, '#id_submission_type')).toHaveText('Panel (45 minutes)');
});

test('a required choice field is asked in its track only', async ({ page }) => {
  await page.goto(`${CFP}/questions/new/`);
  await page.getByLabel('Variant').selectOption({ label: 'Choose one from a list' });
  await fillAll(page, { '#id_question_0': 'Laptop', '#id_help_text_0': 'So that we bring a cable.' });
  await page.getByLabel('always required').check();
  await pick(page, '#id_tracks', 'Web');
  await fillAll(page, { '#id_form-0-answer_0': 'My own', '#id_form-1-answer_0': 'None' });
  await button(page, 'Add a new option').click();
  await page.locator('#id_form-2-answer_0').fill('Borrowed');
  await submit(page);
  await signIn(page, 'alice');
  await page.goto('/devconf/me/submissions/TYPES7/');
  await expect(page.getByText('So that we bring a cable.')).toBeVisible();
  await expect(page.getByLabel('My own')).toHaveAttribute('required');
  await page.getByLabel('Borrowed').check();
  await submit(page);
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/submissions/TYPES7/`);
  await expect(page.getByLabel('Borrowed')).toBeChecked();
  await page.goto(`${ORGA}/submissions/GRAPH8/`);
  await expect(page.getByLabel('Borrowed')).toHaveCount(0);
});

test('custom fields sum up their answers, remind those who gave none, and can be hidden', async ({ page }) => {
  await page.goto(`${CFP}/questions/`);
  await expect(column(page, 1)).toHaveText(['Audience level', 'Seats needed', 'Dietary needs', 'Mentoring advice', 'Shirt size']);
  await expect(column(page, 6)).toHaveText(['4', '1', '2', '0', '0']);
  await follow(page.getByRole('link', { name: 'Audience level' }));
  await expect(rows(page)).toContainText([/Novice\s*2\s*50/, /Practitioner\s*1\s*25/, /Expert\s*1\s*25/]);
  await expect(page.locator('main')).toContainText('8 are still missing');
  await follow(page.locator('main table').getByRole('link', { name: 'Novice' }));
  await expect(column(page, 2)).toHaveText(['Caching without tears', 'Accessible forms']);

  await page.goto(`${CFP}/questions/remind/`);
  await pick(page, '#id_role', 'Confirmed speakers');
  await pick(page, '#id_questions', 'Dietary needs');
  await submit(page, 'Send');
  await page.goto(`${ORGA}/mails/outbox/`);
  const recipients = await row(page, 'We have some questions').locator('td:nth-child(3)').allInnerTexts();
  expect(recipients.map((name) => name.trim()).sort()).toEqual(['Carla', 'Dmitri', 'Elena']);

  await page.goto(`${CFP}/questions/1/`);
  await submit(page, 'Hide field');
  await signIn(page, 'alice');
  await page.goto('/devconf/me/submissions/TYPES7/');
  await expect(page.getByLabel('Seats needed')).toBeVisible();
  await expect(page.getByText('Audience level')).toHaveCount(0);
});

test('an access code keeps its fields and is mailed with its link', async ({ page }) => {
  const code = {
    '#id_code': 'LATECOMER',
    '#id_valid_until': '2036-01-20T17:00',
    '#id_maximum_uses': '7',
    '#id_internal_notes': 'For the meetup.',
  };
  await page.goto(`${CFP}/access-codes/new/`);
  await fillAll(page, code);
  await pick(page, '#id_tracks', 'Data');
  await pick(page, '#id_submission_types', 'Workshop');
  await submit(page);
  await expect(row(page, 'LATECOMER')).toContainText(/Data\s*Workshop\s*2036-01-20 17:00\s*0 \/ 7/);
  await follow(row(page, 'LATECOMER').getByTitle('Edit'));
  await expectValues(page, code);
  await page.goto(`${CFP}/access-codes/`);
  await follow(row(page, 'LATECOMER').getByTitle('Send access code as email'));
  await fillAll(page, { '#id_to': 'nadia@example.com', '#id_subject': 'Your way in' });
  await submit(page, 'Send');
  expect(inbox('nadia@example.com')).toEqual([expect.stringMatching(/Subject: Your way in[\s\S]*access_code=LATECOMER/)]);
});

test('a note for speakers reaches its target group only', async ({ page }) => {
  await page.goto(`${ORGA}/info/new/`);
  await fillAll(page, { '#id_title_0': 'Sample databases', '#id_text_0': 'Ask us for a login.' });
  await page.getByLabel('Target group').selectOption({ label: 'All accepted speakers' });
  await pick(page, '#id_limit_tracks', 'Data');
  await page.locator('#id_resource').setInputFiles({ name: 'hosts.txt', mimeType: 'text/plain', buffer: Buffer.from('Two hosts.') });
  await submit(page);
  await expect(row(page, 'Sample databases')).toContainText('Data');
  await expect(row(page, 'Sample databases').locator('a[href$=".txt"]')).toHaveCount(1);
  for (const [speaker, count] of [['elena', 1], ['farid', 0], ['alice', 0]] as const) {
    await signIn(page, speaker);
    await page.goto('/devconf/me/submissions/');
    await expect(page.getByText('We decide in December.')).toBeVisible();
    await expect(page.getByText('Ask us for a login.')).toHaveCount(count);
  }
});
