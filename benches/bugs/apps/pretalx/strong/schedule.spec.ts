import type { Page } from '@playwright/test';
import { expect, test } from '../../../support/test.js';
import {
  ORGA, column, expectClosed, expectValues, fillAll, follow, picked, row, signIn, signOut, submit,
} from '../helpers.js';

const SCHEDULE = `${ORGA}/schedule/`;
const placed = (page: Page) => page.locator('.c-grid-schedule .c-linear-schedule-session');
const saved = (page: Page) => page.waitForResponse((response) => response.request().method() === 'PATCH');

async function place(page: Page, code: string, room: string, date: string, time: string) {
  await page.goto(`${SCHEDULE}quick/${code}/`);
  await page.getByLabel('Room').selectOption({ label: room });
  await page.getByLabel('Start date').fill(date);
  await page.getByLabel('Start time').fill(time);
  await submit(page);
}

// The editor needs a wide window to show all three rooms.
test.use({ timezoneId: 'Europe/Berlin', viewport: { width: 1800, height: 1100 } });
test.beforeEach(({ page }) => signIn(page, 'manager'));

test('rooms keep their fields and order, and only an empty one can be deleted', async ({ page }) => {
  const room = {
    '#id_name_0': 'Terrace',
    '#id_guid': '3f2b8c1e-5a47-4d09-9c36-7e1f0a2b4c58',
    '#id_description_0': 'On the roof.',
    '#id_speaker_info_0': 'No projector.',
    '#id_capacity': '60',
  };
  await page.goto(`${SCHEDULE}rooms/new/`);
  await fillAll(page, room);
  await submit(page);
  await follow(row(page, 'Terrace').getByTitle('Edit'));
  await expectValues(page, room);
  for (const name of ['Library', 'Studio']) {
    await page.goto(`${SCHEDULE}rooms/`);
    await follow(row(page, name).getByTitle('Delete'));
    await submit(page, 'Delete');
  }
  await expect(page.locator('.alert-danger')).toBeVisible();
  await page.goto(`${SCHEDULE}rooms/`);
  await expect(column(page, 1)).toHaveText(['Terrace', 'Main Hall', 'Studio']);
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === 'POST'),
    row(page, 'Studio').getByTitle('Move item').dragTo(row(page, 'Terrace'), { targetPosition: { x: 200, y: 4 } }),
  ]);
  await page.goto(SCHEDULE);
  await expect(page.locator('.c-grid-schedule .room span')).toHaveText(['Studio', 'Terrace', 'Main Hall']);
});

test('the editor changes the length of one session and unschedules another', async ({ page }) => {
  await page.goto(SCHEDULE);
  const waiting = page.locator('#unassigned .session-list > .c-linear-schedule-session .title');
  await expect(placed(page)).toHaveCount(5);
  await expect(waiting).toHaveText(['Backups that restore', 'Streaming joins']);
  await placed(page).filter({ hasText: 'Caching' }).click();
  await expect(page.locator('#session-editor')).toContainText(/Alice.*Web.*Main Hall/);
  await page.locator('#session-editor input[type=number]').fill('45');
  await Promise.all([saved(page), page.locator('#btn-save').click()]);
  await placed(page).filter({ hasText: 'Deploying' }).click();
  await Promise.all([saved(page), page.locator('#btn-unschedule').click()]);
  await page.reload();
  await expect(placed(page)).toHaveCount(4);
  await page.locator('#filter-input input').fill('Deploy');
  await expect(waiting).toHaveText(['Deploying on Fridays']);
});

test('a session is dragged into a room', async ({ page }) => {
  await page.goto(SCHEDULE);
  await placed(page).filter({ hasText: 'Query plans' }).scrollIntoViewIfNeeded();
  const talk = await placed(page).filter({ hasText: 'Query plans' }).boundingBox();
  const room = await page.locator('.c-grid-schedule .room', { hasText: 'Library' }).boundingBox();
  if (!talk || !room) throw new Error('The grid is not on the screen.');
  await page.locator('#unassigned').getByText('Backups that restore').hover();
  await page.mouse.down();
  await page.mouse.move(room.x + room.width / 2, talk.y + talk.height / 2, { steps: 5 });
  await Promise.all([saved(page), page.mouse.up()]);
  await page.goto(`${ORGA}/submissions/BACKUP/`);
  await expect(picked(page, '#id_room')).toHaveText('Library');
  await expectValues(page, { '#id_start': '2036-02-12T11:00', '#id_end': '2036-02-12T11:30' });
});

test('a release warns of clashes and refuses a used version', async ({ page }) => {
  await place(page, 'BACKUP', 'Studio', '2036-02-12', '11:00');
  await page.goto(`${SCHEDULE}release`);
  const main = page.locator('main');
  await expect(main).toContainText('One session is still unconfirmed');
  await expect(main).toContainText('Another session in the same room overlaps with this one.');
  await expect(main).toContainText('Bruno is scheduled for another session at the same time.');
  await expect(page.getByLabel('Version')).toHaveValue('0.3');
  await page.getByLabel('Version').fill('0.2');
  await submit(page, 'Release');
  await expect(main).toContainText(/already been used|new, unique schedule version/);
});

test('changes become public with a release, which tells their speakers', async ({ page }) => {
  await place(page, 'BACKUP', 'Library', '2036-02-13', '14:15');
  await place(page, 'STREAM', 'Studio', '2036-02-13', '16:00');
  await signOut(page);
  await expectClosed(page, '/devconf/talk/BACKUP/');
  await signIn(page, 'manager');
  await page.goto(`${SCHEDULE}release`);
  await page.getByLabel('Version').fill('1.0');
  await page.locator('#id_comment_0').fill('Backups join the programme.');
  await submit(page, 'Release');
  await page.goto(`${ORGA}/mails/outbox/`);
  await expect(row(page, 'New schedule!')).toHaveText([/Bruno/]);
  await signOut(page);
  await page.goto('/devconf/schedule/changelog/');
  await expect(page.locator('main')).toContainText(/Version 1\.0[\s\S]*Backups join the programme\./);
  await follow(page.getByRole('link', { name: 'Backups that restore' }));
  await expect(page.locator('.talk-title')).toContainText('2036-02-13 14:15–14:45, Library');
  // This one has a slot, but its speaker has not confirmed.
  await expectClosed(page, '/devconf/talk/STREAM/');
});

test('a hidden schedule gives way to the featured sessions', async ({ page }) => {
  await page.goto(`${ORGA}/submissions/`);
  await Promise.all([page.waitForResponse(/toggle_featured/), page.locator('label[for=featured_DEPLOY]').click()]);
  await page.goto(SCHEDULE);
  await expect(placed(page)).toHaveCount(5);
  await page.locator('#schedule-actions').click();
  await follow(page.getByRole('menuitem', { name: 'Hide schedule' }));
  await signOut(page);
  await expectClosed(page, '/devconf/talk/QUERY2/');
  await page.goto('/devconf/featured/');
  await expect(page.locator('main')).toContainText(/Caching without tears[\s\S]*Deploying on Fridays/);
  await expect(page.locator('main')).not.toContainText('Query plans explained');
});
