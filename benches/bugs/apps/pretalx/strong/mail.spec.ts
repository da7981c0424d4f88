import { expect, test } from '../../../support/test.js';
import {
  ORGA, addAddress, column, expectValues, fillAll, follow, inbox, openTab, pick, row, rows, signIn, submit,
} from '../helpers.js';

const MAILS = `${ORGA}/mails`;

test.beforeEach(({ page }) => signIn(page, 'manager'));

test('an edited mail is sent alone, with the prefix and signature of the event', async ({ page }) => {
  const settings = { '#id_reply_to': 'help@example.com', '#id_subject_prefix': 'DC36', '#id_signature': 'Yours, the crew' };
  await page.goto(`${ORGA}/settings/mail`);
  await fillAll(page, settings);
  await submit(page);
  await expectValues(page, settings);
  await page.goto(`${MAILS}/outbox/`);
  await expect(column(page, 3)).toHaveText(['Alice', 'Farid', 'Elena']);
  await follow(page.getByRole('link', { name: 'Your proposal: Ledgers' }));
  await fillAll(page, { '#id_subject': 'About your ledgers', '#id_text': 'Please try again next year.' });
  await submit(page, 'Save and send');
  const [mail, ...others] = inbox('farid@example.com');
  expect(others).toEqual([]);
  expect(mail).toContain('Subject: [DC36] About your ledgers');
  expect(mail).toMatch(/Reply-To: .*help@example.com/);
  expect(mail).toMatch(/Please try again next year\.[\s\S]*Yours, the crew/);
  await page.goto(`${MAILS}/outbox/`);
  await expect(column(page, 3)).toHaveText(['Alice', 'Elena']);
  await page.goto(`${MAILS}/sent`);
  await expect(rows(page)).toHaveCount(7);
  await expect(row(page, 'About your ledgers')).toContainText('Farid');
});

test('a discarded mail stays unsent when the rest is sent', async ({ page }) => {
  await page.goto(`${MAILS}/outbox/`);
  await follow(row(page, 'Ledgers').getByTitle('Delete'));
  await submit(page, 'Delete');
  await expect(page.getByRole('heading', { name: '2 pending emails' })).toBeVisible();
  await follow(page.getByRole('link', { name: 'Send all' }));
  await expect(page.getByText('Do you really want to send 2 emails?')).toBeVisible();
  await submit(page, 'Send');
  await expect(page.getByRole('heading', { name: '8 Sent emails' })).toBeVisible();
  expect(inbox('alice@example.com')).toEqual([expect.stringContaining('Hello Alice, please send us your travel plans.')]);
  expect(inbox('elena@example.com')).toEqual([expect.stringContaining('/devconf/me/submissions/STREAM/confirm')]);
  expect(inbox('farid@example.com')).toEqual([]);
});

test('discarding a filtered outbox spares the other mail', async ({ page }) => {
  await page.goto(`${MAILS}/outbox/`);
  await page.locator('#id_q').fill('Your proposal');
  await submit(page, 'Search');
  await expect(rows(page)).toHaveCount(2);
  await follow(page.getByRole('link', { name: 'Discard all' }));
  await submit(page, 'Delete');
  await page.goto(`${MAILS}/outbox/`);
  await expect(column(page, 2)).toHaveText(['Travel details']);
  await page.goto(`${MAILS}/sent`);
  await expect(rows(page)).toHaveCount(6);
});

test('a composed mail goes to the filtered speakers with its placeholders filled', async ({ page }) => {
  await page.goto(`${MAILS}/compose`);
  await follow(page.getByRole('link', { name: 'Sessions, proposals, speakers' }));
  await pick(page, '#id_state', 'Confirmed');
  await pick(page, '#id_track', 'Operations');
  await openTab(page, 'content');
  await fillAll(page, { '#id_subject_0': 'Slides for {proposal_title}', '#id_text_0': 'Dear {name}, see you at {event_name}.' });
  await submit(page, 'Preview email');
  await expect(page.getByText('Roughly 2 emails will be generated.')).toBeVisible();
  await submit(page, 'Send to outbox');
  await page.goto(`${MAILS}/outbox/`);
  await expect(rows(page)).toHaveCount(5);
  await expect(row(page, 'Slides for Backups that restore')).toContainText('Bruno');
  await follow(page.getByRole('link', { name: 'Slides for Deploying on Fridays' }));
  await expect(page.locator('#id_text')).toHaveValue('Dear Dmitri, see you at DevConf.');
  expect(inbox('dmitri@example.com')).toEqual([]);
});

test('a mail to a team goes straight to its members', async ({ page }) => {
  await page.goto(`${MAILS}/compose/teams/`);
  await pick(page, '#id_recipients', 'Reviewers');
  await openTab(page, 'content');
  await fillAll(page, { '#id_subject_0': 'One week left', '#id_text_0': 'Thank you, {name}.' });
  await submit(page, 'Preview email');
  await submit(page, 'Send.*');
  expect(inbox('rita@example.com')).toEqual([expect.stringContaining('Thank you, Rita.')]);
  expect(inbox('ravi@example.com')).toEqual([expect.stringContaining('Subject: One week left')]);
  expect(inbox('tess@example.com')).toEqual([]);
});

test('a template refuses unknown placeholders, and shapes the next acceptance', async ({ page }) => {
  await page.goto(`${MAILS}/templates/`);
  await follow(page.getByRole('link', { name: 'Accept email' }));
  await page.locator('#id_text_0').fill('Hello {nickname}');
  await submit(page);
  await expect(page.locator('.invalid-feedback')).toContainText('nickname');
  await fillAll(page, { '#id_subject_0': 'Yes to {proposal_title}', '#id_text_0': 'Welcome to {event_name}!' });
  await addAddress(page, '#id_reply_to', 'programme@example.com');
  await addAddress(page, '#id_bcc', 'archive@example.com');
  await submit(page);
  await page.goto(`${ORGA}/submissions/GRAPH8/accept`);
  await submit(page, 'Do it');
  await page.goto(`${MAILS}/outbox/`);
  await follow(page.getByRole('link', { name: 'Yes to Graphs in plain SQL' }));
  await expectValues(page, {
    '#id_text': 'Welcome to DevConf!',
    '#id_reply_to': 'programme@example.com',
    '#id_bcc': 'archive@example.com',
  });
});
