import { expect } from '../../../../support/test.js';
import { PASSWORD, addAddress, download, follow, logIn, pick, row, rows, signIn, signOut, submit } from '../../helpers.js';
import { as, go, refuse, save, send, set } from './forms.js';
import { lists, read, same, shows } from './recorded.js';

const m = (title: string, body: Parameters<typeof as>[2]) => as('manager', title, body);
const H = '/orga/organiser/harbour/';

m('edits every field of a session', async (p) => {
  await save(p, 'submissions/CACHE1/', { title: 'Caches', submission_type: 'Workshop', track: 'Data', tags: 'sponsored', description: 'Long', notes: 'Note', internal_notes: 'Secret', do_not_record: true, is_featured: true, duration: '45', question_1: '3', question_2: '12' });
  await shows(p, 'submissions/CACHE1/', 'submissions/CACHE1/history/', '/devconf/talk/CACHE1/', 'schedule/api/talks/');
  await refuse(p, null, { title: '' });
  await refuse(p, 'submissions/CACHE1/', { start: '2036-02-12T12:00', end: '2036-02-12T11:00' });
});
m('changes states', async (p) => {
  for (const step of ['TYPES7/accept', 'GRAPH8/reject', 'STREAM/confirm', 'FORMS4/cancel', 'ALERT9/withdraw', 'LEDGER/submit']) await save(p, `submissions/${step}`, {}, 'Do it');
  await save(p, 'submissions/MODEMS/delete');
  await lists(p, 'submissions/?sort=title', 'speakers/');
  same('outbox', (await read(p, 'mails/outbox/?sort=subject', 'main tbody')));
  await shows(p, 'schedule/api/talks/', '');
});
m('sets and applies pending states', async (p) => {
  await save(p, 'submissions/GRAPH8/reject', { pending: true }, 'Do it');
  await lists(p, 'submissions/?sort=title', 'mails/outbox/');
  await save(p, 'submissions/apply-pending/');
  await lists(p, 'submissions/?sort=title', 'mails/outbox/?q=Graphs', 'mails/outbox/?q=Indexes');
});
m('features a session', async (p) => {
  await go(p, 'submissions/');
  await Promise.all([p.waitForResponse(/toggle_featured/), row(p, 'Streaming').locator('input.submission-featured').dispatchEvent('click')]);
  await save(p, 'settings/', { show_featured: 'Always' });
  await signOut(p);
  await shows(p, '/devconf/featured/');
});
m('removes a speaker and edits another', async (p) => {
  await go(p, 'submissions/QUERY2/speakers/');
  await follow(p.getByRole('button', { name: 'Remove' }).last());
  await save(p, 'speakers/ALICE/', { name: 'Alicia', biography: 'New bio', internal_notes: 'VIP', question_3: 'Nuts' });
  await shows(p, 'submissions/QUERY2/speakers/', 'speakers/ALICE/', '/devconf/speaker/ALICE/');
  await refuse(p, 'speakers/ALICE/', { email: 'bruno@example.com' });
});
m('anonymises a proposal', async (p) => {
  await save(p, 'submissions/GRAPH8/anonymise/', { title: 'Hidden title', abstract: 'Hidden abstract' });
  await lists(p, 'submissions/?q=Graphs');
  await signIn(p, 'tess');
  await shows(p, 'submissions/GRAPH8/reviews/', 'reviews/');
});
m('writes and deletes a comment', async (p) => {
  await save(p, 'submissions/ALERT9/comments/', { text: 'A **bold** remark' });
  await expect(p.locator('main strong', { hasText: 'bold' })).toBeVisible();
  await follow(p.locator('main a[href*="comments/"][href$=delete]').last());
  await save(p, null);
  await shows(p, 'submissions/ALERT9/comments/');
});
m('manages tags', async (p) => {
  await save(p, 'submissions/tags/new/', { color: '#112233', tag: 'fresh', description_0: 'New', is_public: true });
  await refuse(p, 'submissions/tags/new/', { color: '#112233', tag: 'beginner' });
  await save(p, 'submissions/tags/3/delete/');
  const choose = async (tag: string) => {
    await go(p, 'reviews/bulk-tag/');
    const widget = p.locator('.choices', { has: p.locator('[name=tags]') }).last();
    await widget.click();
    await widget.locator('.choices__list--dropdown [data-choice]', { hasText: tag }).first().click();
    await p.keyboard.press('Escape');
  };
  await choose('fresh');
  await save(p, null, { 's-TYPES7': true, 's-GRAPH8': true }, 'Apply');
  await choose('advanced');
  await save(p, null, { 's-GRAPH8': true, action: 'remove' }, 'Apply');
  await lists(p, 'submissions/tags/', 'reviews/bulk-tag/');
  await shows(p, 'submissions/tags/4/');
});
m('manages tracks and types', async (p) => {
  await save(p, 'cfp/tracks/1/', { name_0: 'Frontend', description_0: 'Browsers', requires_access_code: true });
  await save(p, 'cfp/tracks/4/delete/');
  await refuse(p, 'cfp/tracks/2/', { name_0: 'Operations' });
  await save(p, 'cfp/types/new/', { name_0: 'Panel', default_duration: '50', deadline: '2035-01-01T10:00' });
  await refuse(p, 'cfp/types/new/', { name_0: 'Talk' });
  await save(p, 'cfp/types/1/', { default_duration: '40' });
  await follow(row(p, 'Workshop').getByText('Make default'));
  await lists(p, 'cfp/tracks/', 'cfp/types/');
  await shows(p, 'cfp/tracks/1/', 'cfp/types/8/', 'schedule/api/talks/');
  await signIn(p, 'carla');
  same('wizard', await read(p, '/devconf/submit/', 'main select').then((t) => t.replace(/^at.*/, '')));
});
m('manages access codes', async (p) => {
  await save(p, 'cfp/access-codes/new/', { code: 'GUEST', maximum_uses: '3', valid_until: '2035-01-01T10:00', tracks: 'Data', internal_notes: 'For guests' });
  await save(p, 'cfp/access-codes/KEYNOTE/delete/');
  await lists(p, 'cfp/access-codes/');
  await shows(p, 'cfp/access-codes/GUEST/edit/');
});
m('adds custom fields that bind speakers', async (p) => {
  await go(p, 'cfp/questions/new/');
  await expect(p.locator('#limit-number')).toBeHidden();
  await expect(p.locator('#answer-options')).toBeHidden();
  await expect(p.locator('#id_deadline')).toBeHidden();
  await save(p, null, { question_0: 'Laptops', variant: 'Number', help_text_0: 'How many', question_required: 'required', min_number: '2', max_number: '5' });
  await save(p, 'cfp/questions/new/', { question_0: 'Motto', min_length: '3', max_length: '6', tracks: 'Web' });
  await save(p, 'cfp/questions/1/edit/', { freeze_after: '2020-01-01T10:00' });
  await save(p, 'cfp/questions/2/delete/');
  await lists(p, 'cfp/questions/');
  await save(p, 'cfp/questions/remind/', { role: 'Confirmed' }, 'Send');
  same('reminders', (await read(p, 'mails/outbox/', 'main tbody')).split('\n').sort().join('\n').replace(/mails\/\d+/g, ''));
  await signIn(p, 'alice');
  const url = '/devconf/me/submissions/TYPES7/';
  await refuse(p, url, { question_6: '' });
  await refuse(p, url, { question_6: '6', question_7: 'ab' });
  await refuse(p, url, { question_6: '1', question_7: 'abcdefg' });
  await save(p, url, { question_6: '5', question_7: 'abcdef' });
  await shows(p, url);
  await signIn(p, 'farid');
  await shows(p, '/devconf/me/submissions/GRAPH8/');
});
m('adds a choice field', async (p) => {
  await go(p, 'cfp/questions/new/');
  await set(p, { question_0: 'Colour', variant: 'Choose one', 'form-0-answer_0': 'Red', 'form-1-answer_0': 'Blue' });
  await p.getByRole('button', { name: 'Add a new option' }).click();
  await save(p, null, { 'form-2-answer_0': 'Green' });
  await shows(p, 'submissions/TYPES7/');
});
m('closes the call', async (p) => {
  await save(p, 'cfp/text', { text_0: 'All over', deadline: '2020-01-01T10:00', count_length_in: 'words', 'settings-submission_public_review': false });
  await shows(p, 'cfp/text');
  await signIn(p, 'alice');
  await shows(p, '/devconf/cfp', '/devconf/submit/', '/devconf/me/submissions/TYPES7/', '/devconf/me/submissions/DRAFT5/');
});
m('stops speakers from editing', async (p) => {
  await save(p, 'cfp/text', { 'settings-speakers_can_edit_submissions': false, show_deadline: false });
  await signIn(p, 'alice');
  await shows(p, '/devconf/cfp', '/devconf/me/submissions/CACHE1/');
});
m('manages speaker information', async (p) => {
  await save(p, 'info/new/', { title_0: 'Web folk', text_0: 'Bring a cable', target_group: "Only confirmed speakers", limit_tracks: 'Web' });
  await save(p, 'info/2/delete/');
  await lists(p, 'info/');
  for (const who of ['alice', 'dmitri', 'elena']) { await signIn(p, who); await shows(p, '/devconf/me/submissions/'); }
});
m('decides in the review dashboard', async (p) => {
  await go(p, 'reviews/');
  for (const [code, v] of [['GRAPH8', 'accept'], ['TYPES7', 'accept'], ['ALERT9', 'reject']]) await p.locator(`[name=s-${code}][value=${v}]`).dispatchEvent('click');
  await expect(p.locator('#acceptCount')).toHaveText('2');
  await expect(p.locator('#rejectCount')).toHaveText('1');
  await save(p, null, {}, 'Go');
  await lists(p, 'submissions/?sort=title');
});
m('changes review weights and rules', async (p) => {
  await save(p, 'settings/review/', { text_mandatory: true, score_mandatory: true, aggregate_method: 'mean', score_format: 'numbers_words', 'scores-1-weight': '3', 'scores-0-label_3': 'Sure', 'phase-0-can_see_speaker_names': false, 'phase-0-can_see_other_reviews': 'Always' });
  await shows(p, 'settings/review/', 'reviews/');
  await signIn(p, 'rita');
  await shows(p, 'submissions/ALERT9/reviews/');
  await refuse(p, 'submissions/ALERT9/reviews/', { text: '' });
});
m('assigns reviews and limits reviewers to them', async (p) => {
  await go(p, 'reviews/assign/');
  await Promise.all([p.waitForResponse((r) => r.request().method() === 'POST', { timeout: 10_000 }), set(p, { 'reviewer-URAVI': 'Indexes' })]);
  await shows(p, 'reviews/assign/');
  await save(p, 'settings/review/', { 'phase-0-proposal_visibility': 'Only assigned proposals' });
  await signIn(p, 'rita');
  await shows(p, 'reviews/', 'submissions/INDEX3/reviews/');
});
m('edits, sends and discards mail', async (p) => {
  await save(p, 'mails/9/', { subject: 'Trains', text: 'Take the train.' });
  await shows(p, 'mails/9/');
  await save(p, 'mails/9/', { subject: 'Trains' }, 'Save and send');
  await save(p, 'mails/8/delete');
  await lists(p, 'mails/outbox/', 'mails/sent?q=Trains');
  await go(p, 'mails/1/');
  await follow(p.getByText('Copy to draft'));
  await lists(p, 'mails/outbox/');
  await save(p, 'mails/outbox/purge?track=2');
  await lists(p, 'mails/outbox/');
  await signIn(p, 'alice');
  await shows(p, '/devconf/me/mails/');
});
m('composes mail to filtered sessions', async (p) => {
  await go(p, 'mails/compose/sessions/');
  await send(p, { state: 'Confirmed', track: 'Data', subject_0: 'Hi {name}', text_0: 'About {proposal_title} at {event_name}' }, 'Preview');
  await save(p, null, {}, 'Send to outbox');
  same('outbox', (await read(p, 'mails/outbox/?sort=subject', 'main tbody')).replace(/mails\/\d+/g, ''));
  await signIn(p, 'carla');
  await shows(p, '/devconf/me/mails/');
  await signIn(p, 'manager');
  await save(p, 'mails/outbox/send');
  await lists(p, 'mails/outbox/');
  await signIn(p, 'carla');
  await shows(p, '/devconf/me/mails/');
});
m('manages mail templates and settings', async (p) => {
  await refuse(p, 'mails/templates/new/', { subject_0: 'Hi', text_0: '{nonsense}' });
  await save(p, 'mails/templates/new/', { subject_0: 'Hotel', text_0: 'Hi {name}' });
  await save(p, 'mails/templates/37/delete/');
  await save(p, 'mails/templates/3/', { subject_0: 'Yes to {proposal_title}', text_0: 'Dear {name}, confirm at {confirmation_link}' });
  await save(p, 'settings/mail', { reply_to: 'help@example.com', subject_prefix: 'DC', signature: 'The crew' });
  await save(p, 'submissions/TYPES7/accept', {}, 'Do it');
  await go(p, 'mails/outbox/');
  const mail = (await p.getByRole('link', { name: 'Yes to Types for templates' }).getAttribute('href'))!;
  await shows(p, 'mails/templates/', 'settings/mail', mail, `${mail}preview`);
});
m('changes event settings', async (p) => {
  await refuse(p, 'settings/', { date_to: '2036-02-01' });
  await save(p, 'settings/', { name_0: 'DevFest', email: 'fest@example.com', imprint_url: 'http://127.0.0.1/imprint', landing_page_text_0: 'Hello all', show_schedule: false, use_feedback: false });
  await shows(p, 'settings/');
  await signOut(p);
  await shows(p, '/devconf/', '/devconf/schedule/nojs', '/devconf/talk/CACHE1/', '/devconf/speaker/', '/devconf/schedule/export/schedule.json', '/devconf/schedule/widgets/schedule.json');
});
m('moves the event and takes it offline', async (p) => {
  await save(p, 'settings/', { date_to: '2036-03-13', date_from: '2036-03-12' });
  await shows(p, 'schedule/api/talks/');
  await save(p, 'live', {}, 'Go offline');
  await signOut(p);
  await shows(p, '/devconf/', '/');
  await signIn(p, 'manager');
  await save(p, 'live', {}, 'Go live');
  await signOut(p);
  await shows(p, '/devconf/');
});
m('manages rooms', async (p) => {
  await save(p, 'schedule/rooms/2/', { name_0: 'Loft', description_0: 'Upstairs', speaker_info_0: 'HDMI', capacity: '33' });
  await refuse(p, 'schedule/rooms/3/', { capacity: '-1' });
  await save(p, 'schedule/rooms/1/delete/');
  await save(p, 'schedule/rooms/3/delete/');
  await shows(p, 'schedule/rooms/', 'schedule/rooms/2/');
});
m('reschedules and releases', async (p) => {
  await save(p, 'submissions/STREAM/confirm', {}, 'Do it');
  await save(p, 'schedule/quick/STREAM/', { room: 'Main Hall', start_time: '10:15' });
  await save(p, 'schedule/quick/FORMS4/', { room: 'Library', start_date: '2036-02-13', start_time: '15:00' });
  await shows(p, 'schedule/api/warnings/', 'schedule/release', '/devconf/schedule/widgets/schedule.json');
  await refuse(p, 'schedule/release', { version: '0.2' }, 'Release');
  await save(p, 'schedule/release', { version: '1.0', comment_0: 'Final' }, 'Release');
  await lists(p, 'mails/outbox/?q=Elena', 'mails/outbox/?q=Carla', 'mails/outbox/?q=Alice');
  await signOut(p);
  await shows(p, '/devconf/schedule/changelog/', '/devconf/schedule/nojs', '/devconf/talk/FORMS4/');
});
m('uses the schedule editor', async (p) => {
  await go(p, 'schedule/');
  const session = (t: string) => p.locator('#schedule-wrapper .c-linear-schedule-session', { hasText: t });
  const saved = (id: string) => Promise.all([p.waitForResponse((r) => r.request().method() === 'PATCH'), p.locator(id).click()]);
  await expect(p.locator('#unassigned')).toContainText('Streaming joins');
  await session('Caching').click();
  await p.locator('#session-editor input[type=number]').fill('20');
  await saved('#btn-save');
  await session('Query plans').click();
  await saved('#btn-unschedule');
  await expect(p.locator('#unassigned')).toContainText('Query plans');
  await p.locator('#unassigned input').fill('Query');
  await expect(p.locator('#unassigned')).not.toContainText('Streaming joins');
  await shows(p, 'schedule/api/talks/');
});
m('manages teams', async (p) => {
  await refuse(p, `${H}teams/new/`, { name: 'Nobody', can_change_submissions: true });
  await save(p, `${H}teams/new/`, { name: 'Helpers', limit_events: 'PastConf', can_change_submissions: true });
  await refuse(p, `${H}teams/1/`, { can_change_teams: false });
  await save(p, `${H}teams/2/`, { name: 'Content', can_change_event_settings: true });
  await save(p, `${H}teams/4/`, { force_hide_speaker_names: false, limit_tracks: 'Web' });
  await go(p, `${H}teams/3/`);
  await follow(row(p, 'Ravi').locator('a[href*=delete]'));
  await save(p, null);
  await shows(p, `${H}teams/`, `${H}teams/3/`);
  for (const [who, path] of [['tess', 'reviews/'], ['ravi', 'reviews/'], ['curator', 'cfp/text']]) { await signIn(p, who); await shows(p, path); }
});
m('invites a team member', async (p) => {
  await go(p, `${H}teams/2/`);
  await addAddress(p, '[name$=emails]', 'grace@example.com');
  await follow(p.locator('button[value=invite]'));
  const link = await row(p, 'grace@').locator('a[href*=invitation]').getAttribute('href');
  const path = new URL(link!, p.url()).pathname;
  await signIn(p, 'grace');
  await go(p, path);
  await follow(p.locator('form button', { hasText: /Accept|Join/i }));
  await lists(p, 'submissions/?q=Graphs');
  expect((await p.request.get(path)).status()).toBe(404);
});
for (const [path, target] of [['speakers/export/', 'accepted'], ['reviews/export/', 'all'], ['schedule/export/', '']])
  m(`downloads ${path}`, async (p) => {
    await go(p, path);
    if (target) await set(p, { target });
    else await set(p, { target: 'onfirmed' });
    await p.locator('#select-all').check();
    await set(p, { export_format: 'json' });
    const text = await download(p.locator('form', { has: p.locator('#select-all') }).getByRole('button').last());
    same(path, JSON.parse(text).map((r: unknown) => JSON.stringify(r)).sort().join('\n'));
  });
m('filters, sorts and picks columns', async (p) => {
  await go(p, 'submissions/');
  await set(p, { track: 'Data', state: 'Submitted' });
  await submit(p, 'Search');
  await expect(rows(p)).toHaveCount(2);
  await go(p, 'submissions/');
  await p.locator('thead').getByRole('link', { name: 'Title' }).click();
  await expect(rows(p).first()).toContainText('Accessible forms');
  await p.getByRole('button', { name: 'Table options' }).click();
  await p.locator('[name=available_columns]').selectOption('code');
  await p.locator('dialog[open]').getByRole('button', { name: 'Add' }).click();
  await p.locator('dialog[open]').getByRole('button', { name: 'Save' }).click();
  await expect(row(p, 'Types for')).toContainText('TYPES7');
  await go(p, 'submissions/');
  await expect(row(p, 'Types for')).toContainText('TYPES7');
});
m('previews markdown and generates a widget', async (p) => {
  await go(p, 'submissions/TYPES7/');
  await set(p, { abstract: 'Very **loud**' });
  await p.locator('.form-group', { has: p.locator('#id_abstract') }).getByText('Preview').click();
  await expect(p.locator('strong', { hasText: 'loud' })).toBeVisible();
  await go(p, 'settings/widget');
  await set(p, { schedule_display: 'List', rooms: 'Studio', days: '13' });
  await p.locator('#generate-widget').click();
  same('widget', await p.locator('#widget-body').innerText());
});
