import { expect, test } from '../../../../support/test.js';
import { PASSWORD, addAddress, download, expectClosed, follow, logIn, row, rows, signIn, signOut, success } from '../../helpers.js';
import { agree, asUser, control, edit, expectStored, formOf, go, look, peek, press, record, refuse, reveal, save, set } from './kit.js';

const as = (...args: Parameters<typeof asUser>) => test(...asUser(...args));

const M = 'manager';
const H = '/orga/organiser/harbour';
const MINE = '/devconf/me/submissions';
const LIST = 'main h2, main tbody';
const remove = async (page, path: string) => {
  await go(page, path);
  await agree(page);
};

as(M, 'tracks', async (page) => {
  await edit(page, 'cfp/tracks/2/', { name_0: 'Databases', description_0: 'Rows.', color: '#112233', requires_access_code: true });
  await refuse(page, null, { name_0: 'Web' });
  await remove(page, 'cfp/tracks/4/delete/');
  await peek(page, 'cfp/tracks/ /devconf/submit/ history/');
});
as(M, 'session types', async (page) => {
  await edit(page, 'cfp/types/1/', { name_0: 'Lecture', default_duration: '45', deadline: '2035-10-01T12:00', requires_access_code: true });
  await refuse(page, 'cfp/types/new/', { name_0: 'Workshop', default_duration: '20' });
  await save(page, 'cfp/types/new/', { name_0: 'Panel', default_duration: '50' });
  await follow(row(page, 'Workshop').getByText('Make default'));
  await remove(page, 'cfp/types/7/delete/');
  await remove(page, 'cfp/types/6/delete/');
  await peek(page, 'cfp/types/ /devconf/submit/ schedule/api/talks/');
});
as(M, 'access codes', async (page) => {
  await edit(page, 'cfp/access-codes/KEYNOTE/', { valid_until: '2035-10-01T12:00', maximum_uses: '7', tracks: ['2'], submission_types: ['5'], internal_notes: 'Guests' });
  await save(page, 'cfp/access-codes/new/', { code: 'LATECOMER', maximum_uses: '3' });
  await remove(page, 'cfp/access-codes/KEYNOTE/delete/');
  await peek(page, 'cfp/access-codes/');
});
as(M, 'tags', async (page) => {
  await edit(page, 'submissions/tags/1/', { tag: 'starter', description_0: 'Easy.', color: '#112233', is_public: true });
  await refuse(page, 'submissions/tags/new/', { tag: 'advanced', color: '#445566' });
  await save(page, 'submissions/tags/new/', { tag: 'remote', color: '#445566' });
  await remove(page, 'submissions/tags/3/delete/');
  await peek(page, 'submissions/tags/ /devconf/submit/');
});
as(M, 'rooms', async (page) => {
  await edit(page, 'schedule/rooms/1/', { name_0: 'Aula', guid: '11111111-2222-4333-8444-555555555555', description_0: 'Upstairs', speaker_info_0: 'HDMI', capacity: '123' });
  await look(page);
  await refuse(page, null, { capacity: '-1', guid: 'nonsense' });
  await remove(page, 'schedule/rooms/3/delete/');
  await remove(page, 'schedule/rooms/1/delete/');
  await peek(page, 'schedule/rooms/');
});
as(M, 'speaker information', async (page) => {
  await edit(page, 'info/1/', { title_0: 'Stage notes', text_0: 'Be early.', target_group: 'accepted', limit_types: ['1'], limit_tracks: ['2'] });
  await save(page, 'info/new/', { title_0: 'Parking', text_0: 'Behind the hall.', target_group: 'confirmed' });
  await remove(page, 'info/2/delete/');
  await peek(page, 'info/');
  for (const user of ['alice', 'elena', 'farid']) {
    await signIn(page, user);
    await peek(page, `${MINE}/`);
  }
});
as(M, 'edits a custom field', async (page) => {
  await edit(page, 'cfp/questions/1/edit/', { question_0: 'Level', help_text_0: 'Pick one', contains_personal_data: false, is_visible_to_reviewers: false, is_public: false, tracks: ['1'], submission_types: ['1'], question_required: 'required', freeze_after: '2035-10-01T12:00', 'form-0-answer_0': 'Newbie' });
  await control(page, 'Add a new option').click();
  await set(page, { 'form-3-answer_0': 'Guru' });
  await page.locator('[data-formset-delete-button]').nth(2).click();
  await press(page);
  await peek(page, 'cfp/questions/1/', 'main table');
  await peek(page, '/devconf/talk/CACHE1/ submissions/TYPES7/ submissions/GRAPH8/');
  await signIn(page, 'rita');
  await peek(page, 'submissions/CACHE1/reviews/');
});
as(M, 'adds, hides and deletes custom fields', async (page) => {
  await save(page, 'cfp/questions/new/', { question_0: 'Home town', target: 'speaker', variant: 'string', min_length: '3', max_length: '9' });
  await refuse(page, 'speakers/ELENA/', { question_6: 'ab' });
  await refuse(page, 'cfp/questions/new/', { question_0: 'Late', variant: 'string', question_required: 'after_deadline' });
  await go(page, 'cfp/questions/2/');
  await press(page, 'Hide field');
  await remove(page, 'cfp/questions/5/delete/');
  await peek(page, 'cfp/questions/ cfp/questions/2/ submissions/TYPES7/');
});
as(M, 'reminds of open answers', async (page) => {
  await save(page, 'cfp/questions/remind/', { role: 'confirmed', questions: ['3'] }, 'Send');
  await peek(page, 'mails/outbox/', 'main h2');
});
as(M, 'call settings', async (page) => {
  await edit(page, 'cfp/text', { text_0: 'Speak up.', opening: '2020-01-01T10:00', deadline: '2021-01-01T10:00', show_deadline: false, count_length_in: 'words', 'settings-use_tracks': false, 'settings-present_multiple_times': true, 'settings-speakers_can_edit_submissions': false, 'settings-submission_public_review': false, 'settings-mail_on_new_submission': true });
  await signIn(page, 'alice');
  await peek(page, `/devconf/cfp /devconf/submit/ /devconf/submit/?access_code=KEYNOTE ${MINE}/TYPES7/ ${MINE}/CACHE1/`);
});
as(M, 'event settings', async (page) => {
  await edit(page, 'settings/', { name_0: 'DevDays', date_to: '2036-02-14', email: 'team@example.com', meta_noindex: true, imprint_url: 'https://example.com/imprint', landing_page_text_0: 'Hello all.', featured_sessions_text_0: 'Our picks.', header_pattern: 'pcb', schedule: 'list', show_featured: 'always', use_feedback: false });
  await refuse(page, null, { date_to: '2036-02-01' });
  await signOut(page);
  await peek(page, '/devconf/ /devconf/featured/');
  await go(page, '/devconf/');
  await expect(page.locator('meta[name=robots]')).toHaveAttribute('content', /noindex/);
});
as(M, 'moving the event moves its sessions', async (page) => {
  await edit(page, 'settings/', { date_from: '2036-03-12', date_to: '2036-03-13' });
  await peek(page, 'schedule/api/talks/');
});
as(M, 'mail and widget settings', async (page) => {
  await edit(page, 'settings/mail', { reply_to: 'help@example.com', subject_prefix: 'DC', signature: 'The team' });
  await edit(page, 'settings/widget', { show_widget_if_not_public: true });
  await set(page, { schedule_display: 'list', days: ['2036-02-13'], rooms: ['2'] });
  await control(page, 'Generate widget').click();
  await expect(page.locator('#widget-body')).toBeVisible();
  await look(page, '#widget-body');
});
as(M, 'review scoring settings', async (page) => {
  await edit(page, 'settings/review/', { score_mandatory: true, text_mandatory: true, aggregate_method: 'mean', score_format: 'numbers', review_help_text_0: 'Be kind.', 'scores-1-weight': '3', 'scores-0-label_1': 'Nope', 'scores-0-required': true });
  await peek(page, 'reviews/', 'main table');
  await signIn(page, 'rita');
  await refuse(page, 'submissions/ALERT9/reviews/', { text: '' });
});
as(M, 'review phase settings', async (page) => {
  await edit(page, 'settings/review/', { 'phase-0-name': 'First look', 'phase-0-can_see_speaker_names': false, 'phase-0-can_see_reviewer_names': false, 'phase-0-can_change_submission_state': true, 'phase-0-can_see_other_reviews': 'always', 'phase-0-can_tag_submissions': 'use_tags', 'phase-0-speakers_can_change_submissions': true });
  await refuse(page, null, { 'phase-0-start': '2036-06-01T00:00' });
  await signIn(page, 'rita');
  await peek(page, 'submissions/ALERT9/reviews/ reviews/ speakers/');
});
as(M, 'activates the next review phase', async (page) => {
  await go(page, 'settings/review/#tab-phases');
  await follow(page.getByTitle('Activate phase'));
  await signIn(page, 'rita');
  await peek(page, 'submissions/ALERT9/reviews/ reviews/');
});
as(M, 'assigns reviewers', async (page) => {
  await edit(page, 'settings/review/', { 'phase-0-proposal_visibility': 'assigned' });
  await go(page, 'reviews/assign/');
  await reveal(page.locator('[name=reviewer-URITA]'));
  const form = formOf(page, 'reviewer-URITA');
  await form.locator('input.choices__input--cloned').click();
  await Promise.all([page.waitForResponse((r) => r.request().method() === 'POST'), form.locator('div[data-choice]', { hasText: 'Indexes' }).click()]);
  await signIn(page, 'rita');
  await peek(page, 'reviews/ submissions/', LIST);
});
as(M, 'goes offline and live', async (page) => {
  await go(page, 'live');
  await press(page, 'Go offline');
  await signOut(page);
  await expectClosed(page, '/devconf/');
  await signIn(page, M);
  await go(page, 'live');
  await press(page, 'Go live');
  await signOut(page);
  expect((await go(page, '/devconf/'))?.status()).toBe(200);
});
as(M, 'teams', async (page) => {
  await edit(page, `${H}/teams/2/`, { name: 'Committee', limit_events: ['2'], can_create_events: true, can_change_teams: true, can_change_organiser_settings: true, can_change_event_settings: true, is_reviewer: true, force_hide_speaker_names: true, limit_tracks: ['1'] });
  await refuse(page, `${H}/teams/new/`, { name: 'Nowhere', can_change_submissions: true });
  await refuse(page, `${H}/teams/new/`, { name: 'Powerless', all_events: true });
  await save(page, `${H}/teams/new/`, { name: 'Helpers', all_events: true, can_change_submissions: true });
  await remove(page, `${H}/teams/4/delete/`);
  await peek(page, `${H}/teams/`);
});
as(M, 'team members', async (page) => {
  await go(page, `${H}/teams/3/`);
  await addAddress(page, '[name=invite-emails]', 'new@example.com');
  await follow(page.getByRole('button', { name: '\uf00c', exact: true }));
  await follow(row(page, 'Ravi').locator('a[href*=delete]'));
  await agree(page);
  await go(page, `${H}/teams/2/`);
  await follow(row(page, 'newcomer').locator('a[href*=uninvite]'));
  await agree(page);
  await peek(page, `${H}/teams/3/ ${H}/teams/2/`, LIST);
  await signIn(page, 'ravi');
  await expectClosed(page, '/orga/event/devconf/reviews/');
});
as(M, 'edits a proposal', async (page) => {
  await edit(page, 'submissions/TYPES7/', { title: 'Typed pages', submission_type: '5', track: '3', tags: ['2'], description: 'Long.', notes: 'Note.', internal_notes: 'Secret.', do_not_record: true, is_featured: true, duration: '75', question_1: '3', question_2: '200' });
  await refuse(page, null, { question_2: '201', title: '' });
  await peek(page, 'submissions/TYPES7/history/');
});
as(M, 'reschedules a session', async (page) => {
  await edit(page, 'submissions/CACHE1/', { room: '2', start: '2036-02-13T15:00', end: '2036-02-13T15:30' });
  await refuse(page, null, { end: '2036-02-13T14:00' });
  await peek(page, 'schedule/release /devconf/talk/CACHE1/');
  await refuse(page, 'schedule/release', { version: '0.2' }, 'Release');
  await save(page, 'schedule/release', { version: '1.0', comment_0: 'Final.' }, 'Release');
  await peek(page, 'mails/outbox/', 'main h2');
  await signOut(page);
  await peek(page, '/devconf/schedule/changelog/ /devconf/talk/CACHE1/ /devconf/schedule/nojs');
});
as(M, 'creates a full proposal', async (page) => {
  const values = { title: 'Opening', submission_type: '7', track: '4', tags: ['1'], abstract: 'Hi.', description: 'Long.', notes: 'Note.', internal_notes: 'Secret.', do_not_record: true, duration: '25', question_1: '2', question_2: '1' };
  await save(page, 'submissions/new', { ...values, state: 'accepted', 'speaker-email': 'zoe@example.com', 'speaker-name': 'Zoe' });
  await go(page, 'submissions/?q=Opening');
  await look(page, LIST);
  await follow(page.getByRole('link', { name: 'Opening' }));
  await expectStored(page, values);
});
as(M, 'changes states', async (page) => {
  for (const step of ['TYPES7/accept', 'GRAPH8/reject', 'STREAM/confirm', 'FORMS4/cancel', 'LEDGER/submit', 'ALERT9/withdraw']) {
    await go(page, `submissions/${step}`);
    await press(page, 'Do it');
  }
  await remove(page, 'submissions/MODEMS/delete');
  await peek(page, 'submissions/?sort=title mails/outbox/ speakers/', LIST);
  await peek(page, '/orga/event/devconf/ schedule/release');
});
as(M, 'pending states', async (page) => {
  await save(page, 'submissions/TYPES7/reject', { pending: true }, 'Do it');
  await peek(page, 'submissions/?sort=title mails/outbox/', LIST);
  await remove(page, 'submissions/apply-pending/');
  await peek(page, 'submissions/?sort=title mails/outbox/?sort=subject', LIST);
});
as(M, 'adds and removes speakers', async (page) => {
  await save(page, 'submissions/ALERT9/speakers/', { email: 'zoe@example.com', name: 'Zoe' }, 'Add speaker');
  await look(page);
  await go(page, 'submissions/QUERY2/speakers/');
  await press(page, 'Remove');
  await peek(page, 'submissions/?sort=title', LIST);
});
as(M, 'anonymises', async (page) => {
  await edit(page, 'submissions/GRAPH8/anonymise/', { title: 'Hidden title', abstract: 'Hidden abstract', description: 'Hidden text', notes: 'Hidden notes' });
  await peek(page, 'submissions/GRAPH8/');
  await signIn(page, 'tess');
  await peek(page, 'submissions/GRAPH8/reviews/ submissions/GRAPH8/ reviews/ reviews/bulk/ submissions/');
});
as(M, 'comments', async (page) => {
  await save(page, 'submissions/GRAPH8/comments/', { text: 'A **bold** remark' });
  await expect(page.locator('main strong', { hasText: 'bold' })).toBeVisible();
  const path = await page.locator('a[href*="/comments/"][href$="/delete"]').last().getAttribute('href');
  await signIn(page, 'rita');
  await expectClosed(page, path!);
  await signIn(page, M);
  await remove(page, path!);
  await go(page, 'submissions/GRAPH8/comments/');
  await expect(page.getByText('remark')).toHaveCount(0);
});
as(M, 'speakers', async (page) => {
  await edit(page, 'speakers/ELENA/', { name: 'Elena K', email: 'ek@example.com', biography: 'New bio.', internal_notes: 'VIP', question_3: 'No nuts' });
  await refuse(page, null, { email: 'alice@example.com' });
  await save(page, 'speakers/', { arrived: 'true' }, 'Search');
  await look(page, LIST);
});
as(M, 'marks arrivals', async (page) => {
  const day = (offset: number) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  await save(page, 'settings/', { date_from: day(1), date_to: day(2) });
  await go(page, 'speakers/');
  await press(row(page, 'Alice'), 'Mark speaker as arrived');
  await press(row(page, 'Bruno'), 'Mark speaker as not arrived');
  await go(page, 'speakers/?arrived=true');
  await expect(rows(page)).toHaveText([/Alice/]);
});
as(M, 'bulk tags', async (page) => {
  for (const [action, tag, code] of [['add', '3', 'TYPES7'], ['remove', '2', 'GRAPH8']]) {
    await go(page, 'reviews/bulk-tag/');
    const form = formOf(page, 'action');
    await set(form, { tags: [tag], action });
    await set(page, { [`s-${code}`]: true, 's-QUERY2': true });
    await press(page, 'Apply');
  }
  await peek(page, 'reviews/bulk-tag/', LIST);
});
as(M, 'decides in bulk', async (page) => {
  await go(page, 'reviews/');
  await row(page, 'Graphs').locator('.accept label').click();
  await row(page, 'Types').locator('.reject label').click();
  await expect(page.locator('#acceptCount')).toHaveText('1');
  await expect(page.locator('#rejectCount')).toHaveText('1');
  await press(page, 'Go');
  await peek(page, 'submissions/?sort=title mails/outbox/?sort=subject', LIST);
});
as('rita', 'scores, changes and deletes a review', async (page) => {
  await edit(page, 'submissions/ALERT9/reviews/', { score_1: '2', score_5: '15', question_4: 'Slow down', text: 'Fine.' });
  await look(page);
  await go(page, 'submissions/TYPES7/reviews/');
  await page.locator('#edit-review').click();
  await set(page, { score_1: '1', text: 'Changed my mind.' });
  await press(page);
  await expectStored(page, { score_1: '1', text: 'Changed my mind.' });
  await go(page, 'submissions/GRAPH8/reviews/');
  await page.locator('#edit-review').click();
  await press(page, 'Delete review');
  await agree(page);
  await go(page, 'submissions/INDEX3/reviews/');
  await press(page, 'Abstain');
  await peek(page, 'reviews/');
  await signIn(page, M);
  await peek(page, 'reviews/', LIST);
});
as('rita', 'reviews in bulk', async (page) => {
  await go(page, 'reviews/bulk/');
  await set(page, { 'ALERT9-score_1': '3', 'ALERT9-score_5': '14', 'ALERT9-text': 'Quick look.' });
  await Promise.all([page.waitForResponse((r) => r.request().method() === 'POST'), row(page, 'Alerts').locator('.bulk-review-save').click()]);
  await go(page, 'submissions/ALERT9/reviews/');
  await expectStored(page, { score_1: '3', score_5: '14', text: 'Quick look.' });
  await press(page, 'Save and next');
  await expect(page).toHaveURL(/INDEX3/);
});
as(M, 'outbox', async (page) => {
  await edit(page, 'mails/9/', { subject: 'Travel plans', text: 'Take the train.' });
  await go(page, 'mails/outbox/');
  await follow(row(page, 'Ledgers').locator('a[href*=delete]'));
  await agree(page);
  await go(page, 'mails/1/');
  await press(page, 'Copy to draft');
  await peek(page, 'mails/outbox/?sort=subject', LIST);
  await go(page, 'mails/outbox/?q=travel');
  await press(page, 'Send all.*');
  await agree(page);
  await peek(page, 'mails/outbox/?sort=subject mails/sent?q=travel', LIST);
  await go(page, 'mails/outbox/');
  await press(page, 'Discard all');
  await agree(page);
  await peek(page, 'mails/outbox/ mails/sent', 'main h2');
  await signIn(page, 'alice');
  await peek(page, '/devconf/me/mails/');
});
as(M, 'mail templates', async (page) => {
  await edit(page, 'mails/templates/8/', { subject_0: 'Finish {proposal_title}', text_0: 'Hello {name}' });
  await refuse(page, null, { text_0: 'Hello {nonsense}' });
  await save(page, 'mails/templates/new/', { subject_0: 'Party', text_0: 'Come along.' });
  await peek(page, 'mails/templates/');
});
as(M, 'writes to filtered speakers', async (page) => {
  await save(page, 'mails/compose/sessions/', { state: ['confirmed'], track: ['2'], speakers: ['1'], subject_0: 'Hi {name}', text_0: 'See you at {event_name}.' }, 'Preview email');
  await look(page, '.alert');
  await press(page, 'Send to outbox');
  await peek(page, 'mails/outbox/?sort=subject', LIST);
});
as(M, 'writes to teams', async (page) => {
  await save(page, 'mails/compose/teams/', { recipients: ['3'], subject_0: 'Review now', text_0: 'Please.' }, 'Preview email');
  await press(page, 'Send.*');
  await look(page, '.alert-success');
});
as(M, 'exports', async (page) => {
  for (const [path, values] of [
    ['schedule/export/', { target: ['confirmed'], title: true, state: true, track: true, duration: true, speaker_names: true, room: true, start: true, end: true, median_score: true, mean_score: true, question_1: true, export_format: 'csv', data_delimiter: 'comma' }],
    ['speakers/export/', { target: 'accepted', name: true, email: true, biography: true, submission_titles: true, question_3: true, export_format: 'csv', data_delimiter: 'comma' }],
    ['reviews/export/', { score: true, text: true, score_1: true, score_5: true, submission_title: true, user_name: true, export_format: 'csv' }],
  ] as any) {
    await go(page, path);
    await set(page, values);
    record((await download(control(page, 'Save'))).split(/\r?\n/).sort().join('\n'));
  }
});
as(M, 'account and organiser settings', async (page) => {
  await edit(page, `${H}/settings/`, { name_0: 'Port Events' });
  await edit(page, '/orga/me', { name: 'Mona' });
  await refuse(page, null, { old_password: 'wrong', email: 'mona@example.com' });
  await refuse(page, null, { old_password: PASSWORD, email: 'rita@example.com' });
  await save(page, '/orga/me', { old_password: PASSWORD, email: 'mona@example.com', password: 'blue-harbour-991', password_repeat: 'blue-harbour-991' });
  await signOut(page);
  await go(page, '/orga/login/');
  await logIn(page, 'mona', 'blue-harbour-991');
  await expect(page).toHaveURL(/orga\/event/);
});
as('alice', 'profile', async (page) => {
  await edit(page, '/devconf/me/', { name: 'Alice B', biography: 'Compilers.' });
  await edit(page, '/devconf/me/', { question_3: 'Halal' });
  await refuse(page, null, { biography: '' });
  await refuse(page, '/devconf/me/', { old_password: PASSWORD, password: 'blue-harbour-991', password_repeat: 'other-harbour-991' });
  await peek(page, '/devconf/speaker/ALICE/');
});
as('alice', 'edits and withdraws a proposal', async (page) => {
  await edit(page, `${MINE}/TYPES7/`, { abstract: 'Short.', submission_type: '5', track: '3', description: 'Long.', notes: 'Note.', do_not_record: true, question_1: '3', question_2: '1' });
  await refuse(page, null, { question_2: '0', abstract: '' });
  await go(page, `${MINE}/TYPES7/`);
  await press(page, 'Withdraw');
  await press(page, 'Withdraw');
  await go(page, `${MINE}/DRAFT5/discard`);
  await agree(page);
  await peek(page, `${MINE}/ ${MINE}/TYPES7/`);
});
as('alice', 'invites a co-speaker', async (page) => {
  await go(page, `${MINE}/CACHE1/invite`);
  await page.getByRole('textbox', { name: 'Speaker email' }).fill('grace@example.com');
  await press(page, 'Send');
  await peek(page, `${MINE}/CACHE1/`);
});
as('elena', 'confirms', async (page) => {
  await go(page, `${MINE}/STREAM/confirm`);
  await press(page, 'Confirm');
  await peek(page, `${MINE}/`);
});
as('farid', 'deletes the account', async (page) => {
  await go(page, '/devconf/me/');
  await press(page, 'Delete my account');
  await expect(page.getByText('Are you really sure?')).toBeVisible();
  await set(page, { really: true });
  await press(page, 'Delete my account');
  await go(page, '/devconf/login/');
  await logIn(page, 'farid');
  await expect(page.getByText('No user account matches')).toBeVisible();
});
as('carla', 'submits with an access code', async (page) => {
  const first = { title: 'Big ideas', track: '2', abstract: 'Short.', description: 'Long.', notes: 'Note.', do_not_record: true };
  const second = { question_1: '3', question_2: '40' };
  await refuse(page, '/devconf/submit/?access_code=KEYNOTE', { title: '' }, 'Continue');
  await set(page, first);
  await press(page, 'Continue');
  await refuse(page, null, { question_2: '201' }, 'Continue');
  await set(page, second);
  await press(page, 'Continue');
  await set(page, { biography: 'Fresh bio.' });
  await press(page, 'Submit proposal');
  await follow(page.getByRole('link', { name: 'Big ideas' }));
  await expectStored(page, { ...first, ...second });
  await peek(page, '/devconf/me/mails/ /devconf/speaker/CARLA/');
  await signIn(page, M);
  await peek(page, 'cfp/access-codes/ submissions/?q=ideas', LIST);
});
as('carla', 'saves a draft', async (page) => {
  await go(page, '/devconf/submit/');
  await set(page, { title: 'Half an idea', track: '1', abstract: 'Later.' });
  await follow(page.getByRole('button', { name: 'or save as draft' }));
  await peek(page, `${MINE}/`);
  await signIn(page, M);
  await go(page, 'submissions/');
  await expect(rows(page)).toHaveCount(12);
});
as('visitor', 'registers', async (page) => {
  const account = { register_name: 'Zoe', register_email: 'zoe@example.com', register_password: 'blue-harbour-991', register_password_repeat: 'blue-harbour-991' };
  await refuse(page, '/devconf/login/', { ...account, register_email: 'ALICE@example.com' }, 'Register');
  await refuse(page, null, { ...account, register_password_repeat: 'other-harbour-991' }, 'Register');
  await refuse(page, null, { ...account, register_password: '123', register_password_repeat: '123' }, 'Register');
  await save(page, '/devconf/login/', account, 'Register');
  await go(page, '/devconf/me/');
  await expectStored(page, { email: 'zoe@example.com' });
});
as('visitor', 'feedback reaches its readers', async (page) => {
  await save(page, '/pastconf/talk/LOGS24/feedback/', { review: 'Very clear.' }, 'Send');
  await expect(success(page)).toBeVisible();
  await signIn(page, M);
  await peek(page, '/orga/event/pastconf/submissions/feedback/');
});
