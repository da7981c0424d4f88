import type { Locator, Page } from '@playwright/test';
import { expect, test } from '../../../../support/test.js';
import { follow, row, rows, signOut } from '../../helpers.js';
import { agree, asUser, control, edit, expectStored, formOf, go, look, peek, press, record, refuse, save, set } from './kit.js';

const as = (...args: Parameters<typeof asUser>) => test(...asUser(...args));
const M = 'manager';
const LIST = 'main h2, main tbody';
const sent = (page: Page, act: () => Promise<unknown>) => Promise.all([page.waitForResponse((r) => r.request().method() !== 'GET', { timeout: 8000 }), act()]);
async function drag(page: Page, from: Locator, to: Locator, y = 4) {
  await from.hover();
  await page.mouse.down();
  const box = (await to.boundingBox())!;
  await page.mouse.move(box.x + box.width / 2, box.y + y + 8, { steps: 8 });
  await page.mouse.move(box.x + box.width / 2, box.y + y, { steps: 4 });
  await page.mouse.up();
}

as(M, 'filter forms', async (page) => {
  await save(page, 'submissions/', { track: ['2'], state: ['submitted'], submission_type: ['1'] }, 'Search');
  await expect(rows(page)).toHaveText([/Indexes from scratch/]);
  await save(page, 'reviews/', { tags: ['3'] }, 'Search');
  await expect(rows(page)).toHaveText([/Graphs in plain SQL/]);
  await save(page, 'mails/sent', { q: 'dmitri' }, 'Search');
  await expect(rows(page)).toHaveText([/Deploying on Fridays/]);
  await save(page, 'cfp/questions/1/', { track: '1' }, 'Filter');
  await look(page, LIST);
  await go(page, 'history/');
  await page.getByRole('combobox', { name: 'Action' }).selectOption({ label: 'rejected' });
  await press(page, 'Filter');
  await look(page);
});
as(M, 'sorts by a column', async (page) => {
  await go(page, 'submissions/');
  await page.locator('.table-sort-link', { hasText: 'Title' }).click();
  await expect(rows(page).first()).toContainText('Accessible forms');
  await expect(page.locator('.htmx-request, .htmx-settling')).toHaveCount(0);
  await page.locator('.table-sort-link', { hasText: 'Title' }).click();
  await expect(rows(page).first()).toContainText('Types for templates');
});
as(M, 'table options', async (page) => {
  await go(page, 'submissions/');
  await control(page, 'Table options').click();
  await page.locator('.available-columns').selectOption([{ label: 'ID' }, { label: 'Audience level' }]);
  await page.locator('.add-columns').click();
  await page.locator('.selected-columns').selectOption({ label: 'Track' });
  await page.locator('.remove-columns').click();
  await page.locator('.selected-columns').selectOption({ label: 'ID' });
  await page.locator('.move-up').click();
  await page.locator('.selected-columns').selectOption({ label: 'Title' });
  await page.locator('.move-down').click();
  await page.locator('.save-preferences').click();
  await expect(page.locator('thead')).toContainText('Audience level');
  await page.reload();
  await look(page, 'main table');
  await control(page, 'Table options').click();
  page.once('dialog', (dialog) => dialog.accept());
  await page.locator('.reset-preferences').click();
  await expect(page.locator('thead')).not.toContainText('Audience level');
});
as(M, 'features a session from the list', async (page) => {
  await go(page, 'submissions/');
  for (const title of ['Accessible forms', 'Caching']) await sent(page, () => row(page, title).locator('input.submission-featured').click());
  await page.reload();
  await expect(row(page, 'Accessible forms').locator('input.submission-featured')).toBeChecked();
  await expect(row(page, 'Caching').locator('input.submission-featured')).not.toBeChecked();
});
as(M, 'changes a state from the list', async (page) => {
  await go(page, 'submissions/');
  await row(page, 'Graphs').locator('summary').click();
  await press(row(page, 'Graphs'), 'not accepted');
  await press(page, 'Do it');
  await expect(row(page, 'Graphs').locator('summary')).toHaveText('not accepted');
});
for (const [path, title] of [['cfp/tracks/', 'Operations'], ['schedule/rooms/', 'Library'], ['cfp/questions/', 'Dietary needs']]) {
  as(M, `reorders ${path}`, async (page) => {
    await go(page, path);
    await sent(page, () => drag(page, row(page, title).locator('.dragsort-button'), rows(page).first()));
    await page.reload();
    await expect(rows(page).first()).toContainText(title);
  });
}
as(M, 'quick search', async (page) => {
  await go(page, 'submissions/');
  await page.locator('#nav-search').click();
  await page.getByRole('searchbox', { name: 'Search (Alt + k)' }).pressSequentially('Backups');
  await follow(page.locator('#search-results a', { hasText: 'Backups that restore' }));
  await expect(page).toHaveURL(/BACKUP/);
});
as(M, 'markdown preview and dependent fields', async (page) => {
  await go(page, 'submissions/new');
  await set(page, { abstract: 'A **bold** plan' });
  const editor = page.locator('.markdown-wrapper:has(#id_abstract)');
  await editor.getByText('Preview', { exact: true }).click();
  await expect(editor.locator('.preview-content strong')).toBeVisible();
  await expect(page.locator('#id_start')).toBeHidden();
  await set(page, { state: 'confirmed' });
  await expect(page.locator('#id_start')).toBeVisible();
  await go(page, 'cfp/questions/new/');
  await set(page, { variant: 'number' });
  await expect(page.locator('#id_min_number')).toBeVisible();
  await expect(page.locator('#id_min_length')).toBeHidden();
  await go(page, 'schedule/export/');
  await set(page, { 'select-all': true });
  await expectStored(page, { title: true, room: true });
});
as(M, 'statistics charts', async (page) => {
  await go(page, 'submissions/statistics/');
  await expect(page.getByText('Proposals by track')).toBeVisible();
  await expect(page.locator('.apexcharts-canvas:visible').first()).toBeVisible();
  record((await page.locator('[data-timeline]').evaluateAll((all: any[]) => all.map((e) => JSON.stringify(JSON.parse(e.dataset.timeline || '[]').slice(0, 6))))).join('\n'));
});
as(M, 'call editor', async (page) => {
  const field = (text: string) => page.locator('.field-preview', { hasText: text });
  const dialog = page.locator('#field-modal');
  await go(page, 'cfp/editor/');
  await field('Description').locator('button[hx-post]').click();
  await expect(field('Description')).toHaveCount(0);
  await page.reload();
  await page.getByRole('button', { name: 'Duration' }).click();
  await expect(field('Duration')).toBeVisible();
  await page.reload();
  await field('Abstract').locator('[data-dialog-target="#field-modal"]').click();
  await set(dialog, { label_0: 'Pitch', help_text_0: 'Sell it.', min_length: '10', max_length: '30' });
  await control(dialog, 'Save').click();
  await expect(field('Pitch')).toBeVisible();
  await page.reload();
  await page.locator('.step-header-overlay').click();
  await set(dialog, { title_0: 'Welcome in', text_0: 'Tell us all.' });
  await sent(page, () => control(dialog, 'Save').click());
  await peek(page, '/devconf/submit/');
  await refuse(page, '/devconf/submit/', { title: 'Talk', track: '1', abstract: 'x'.repeat(9) }, 'Continue');
  await refuse(page, null, { abstract: 'x'.repeat(31) }, 'Continue');
  await set(page, { abstract: 'x'.repeat(30) });
  await press(page, 'Continue');
  await expect(page).toHaveURL(/questions/);
  await go(page, 'cfp/editor/');
  await control(page, 'Reset to defaults').click();
  await press(page.locator('#reset-modal'), 'Reset to defaults');
  await peek(page, '/devconf/submit/');
});
as(M, 'schedule editor changes a duration', async (page) => {
  await go(page, 'schedule/');
  const waiting = page.locator('#unassigned');
  await expect(waiting).toContainText('Streaming joins');
  await waiting.locator('#filter-input input').fill('zzz');
  await expect(waiting).not.toContainText('Streaming joins');
  await page.locator('#schedule-wrapper').getByText('Caching without tears').click();
  await page.locator('#session-editor input[type=number]').fill('40');
  await sent(page, () => control(page.locator('#session-editor'), 'Save').click());
  await go(page, 'submissions/CACHE1/');
  await expectStored(page, { start: '2036-02-12T10:00', end: '2036-02-12T10:40' });
});
as(M, 'schedule editor unschedules a session', async (page) => {
  await go(page, 'schedule/');
  const [grid, waiting] = [page.locator('#schedule-wrapper'), page.locator('#unassigned')];
  await sent(page, () => drag(page, grid.getByText('Caching without tears'), waiting, 300));
  await page.reload();
  await expect(waiting).toContainText('Caching without tears');
});
as(M, 'hides the schedule', async (page) => {
  await go(page, 'schedule/');
  await page.getByText('Actions', { exact: true }).click();
  await follow(page.getByRole('menuitem', { name: 'Hide schedule' }));
  await signOut(page);
  await peek(page, '/devconf/ /devconf/talk/CACHE1/ /devconf/speaker/ /devconf/schedule/export/schedule.json /devconf/schedule/widgets/schedule.json /devconf/featured/');
});
as(M, 'sends one mail', async (page) => {
  await go(page, 'mails/outbox/');
  await Promise.all([page.waitForResponse(/9.send/), row(page, 'Travel details').locator(':is(a,button):has(.fa-mail-forward)').click()]);
  await go(page, 'mails/sent?q=travel');
  await expect(rows(page)).toHaveText([/Travel details/]);
});
as(M, 'regenerates decision mails', async (page) => {
  await go(page, 'reviews/regenerate/');
  await agree(page);
  await peek(page, 'mails/outbox/', 'main h2');
});
as(M, 'adds a phase and a score category', async (page) => {
  await go(page, 'settings/review/');
  await set(page, { 'phase-1-end': '2036-06-01T00:00' });
  await control(page, 'Add another phase').click();
  await set(page, { 'phase-2-name': 'Wrap-up', 'phase-2-start': '2036-06-01T00:00' });
  await press(page);
  await go(page, 'settings/review/');
  await expectStored(page, { 'phase-2-name': 'Wrap-up' });
  await edit(page, 'settings/review/', { 'scores-1-active': false });
  await peek(page, 'reviews/', 'main table');
});
as(M, 'creates an event', async (page) => {
  await save(page, '/orga/event/new/', { 'initial-locales': true }, 'Next step');
  await refuse(page, null, { 'basics-name_0': 'NewConf', 'basics-slug': 'devconf', 'basics-email': 'new@example.com' }, 'Next step');
  await set(page, { 'basics-slug': 'newconf' });
  await press(page, 'Next step');
  await set(page, { 'timeline-date_from': '2037-05-01', 'timeline-date_to': '2037-05-02' });
  for (let step = 0; step < 5 && page.url().includes('/event/new/'); step++) await follow(page.locator('main button.btn-success, main button.btn-primary').last());
  await go(page, '/orga/event/newconf/settings/');
  await expectStored(page, { name_0: 'NewConf', email: 'new@example.com', date_from: '2037-05-01', date_to: '2037-05-02' });
});
as(M, 'creates an API token', async (page) => {
  await go(page, '/orga/me');
  const form = formOf(page, 'expires');
  await set(form, { name: 'Robot', expires: '2035-01-01T10:00' });
  await page.getByRole('button', { name: 'Select all events' }).click();
  await press(form);
  await go(page, '/orga/me');
  await expect(page.locator('main')).toContainText('Robot');
  await expect(page.locator('main')).toContainText('2035');
});
as('rita', 'logs out', async (page) => {
  await go(page, '/devconf/talk/CACHE1/');
  await page.getByText('Rita', { exact: true }).click();
  await follow(page.getByRole('menuitem', { name: 'Log out' }));
  await go(page, 'reviews/');
  await expect(page).toHaveURL(/login/);
});
as('alice', 'finishes a draft', async (page) => {
  await go(page, '/devconf/submit/restart-DRAFT5/');
  await expectStored(page, { title: 'Notes on offline apps' });
  await set(page, { abstract: 'Done.' });
  await press(page, 'Continue');
  await press(page, 'Continue');
  await press(page, 'Submit proposal');
  await expect(row(page, 'Notes on offline apps')).toHaveText([/submitted/]);
});
as('alice', 'stars a talk', async (page) => {
  await go(page, '/devconf/talk/QUERY2/');
  await page.waitForLoadState('networkidle');
  await sent(page, () => page.locator('#fav-button').click());
  await expect(page.locator('#fav-button .fa-star')).toBeVisible();
  const calendar = await (await page.request.get('/devconf/schedule/export/faved.ics')).text();
  expect(calendar).toContain('Query plans');
  expect(calendar).not.toContain('Caching');
  await sent(page, () => page.locator('#fav-button').click());
  await page.reload();
  await expect(page.locator('#fav-button .fa-star-o')).toBeVisible();
});
as('visitor', 'filters the schedule', async (page) => {
  await go(page, '/devconf/schedule/');
  await page.getByRole('button', { name: 'Open filters' }).click();
  await page.getByRole('button', { name: 'Data', exact: true }).click();
  await page.getByRole('button', { name: 'Show results' }).click();
  await expect(page.locator('.c-linear-schedule-session', { hasText: 'Query plans' })).toBeVisible();
  await expect(page.getByText('Caching without tears')).toHaveCount(0);
});
as('visitor', 'asks for a new password', async (page) => {
  for (const path of ['/devconf/reset', '/orga/reset/']) {
    await go(page, path);
    await set(page, { login_email: 'grace@example.com' });
    await follow(formOf(page, 'login_email').locator('button').last());
    await look(page, '.alert');
  }
});
