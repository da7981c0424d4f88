import { expect, test } from '../../../support/test.js';
import { ORGA, button, openTab, pick, signIn } from '../helpers.js';

test('all organiser pages work', async ({ page }) => {
  test.slow();
  await signIn(page, 'manager');
  const paths = `
    / /history/ /live /submissions/ /submissions/statistics/ /submissions/feedback/ /submissions/tags/
    /submissions/apply-pending/ /submissions/TYPES7/speakers/ /submissions/TYPES7/reviews/ /submissions/TYPES7/history/
    /submissions/TYPES7/accept /submissions/TYPES7/delete /reviews/ /reviews/assign/ /reviews/regenerate/ /speakers/
    /info/ /cfp/editor/ /cfp/questions/ /cfp/questions/1/ /cfp/questions/remind/ /cfp/tracks/ /cfp/types/
    /cfp/access-codes/ /schedule/ /schedule/rooms/ /mails/outbox/ /mails/outbox/send /mails/sent /mails/templates/
    /mails/compose /settings/widget /settings/plugins`;
  for (const path of paths.trim().split(/\s+/)) {
    await page.goto(ORGA + path);
    await expect(page.locator('body')).toBeVisible();
  }
});

test('all organiser forms accept input', async ({ page }) => {
  test.slow();
  await signIn(page, 'manager');
  const forms = `
    /submissions/new /submissions/CACHE1/ /submissions/TYPES7/comments/ /submissions/TYPES7/anonymise/
    /submissions/tags/new/ /speakers/ALICE/ /info/new/ /cfp/text /cfp/questions/new/ /cfp/tracks/new/ /cfp/types/new/
    /cfp/access-codes/new/ /cfp/access-codes/KEYNOTE/send /schedule/rooms/new/ /schedule/release
    /schedule/quick/BACKUP/ /mails/templates/new/ /mails/8/ /settings/ /settings/mail`;
  const samples: Record<string, string> = {
    number: '1',
    date: '2036-02-12',
    time: '10:00',
    'datetime-local': '2036-02-12T10:00',
  };
  for (const path of forms.trim().split(/\s+/)) {
    await page.goto(ORGA + path);
    const fields = page.locator('main :is(textarea, input):not([type=checkbox], [type=radio], [type=file], [type=search])');
    for (const field of await fields.and(page.locator(':enabled:visible')).all()) {
      await field.fill(samples[(await field.getAttribute('type')) ?? ''] ?? 'test');
    }
    await expect(page.getByRole('navigation').first()).toBeVisible();
  }
});

test('options and tabs can be toggled', async ({ page }) => {
  test.slow();
  await signIn(page, 'manager');
  for (const path of ['/speakers/export/', '/reviews/export/', '/cfp/text', '/settings/review/']) {
    await page.goto(ORGA + path);
    for (const box of await page.locator('main input:is([type=checkbox], [type=radio]):visible').all()) {
      if (await box.isVisible()) await box.click();
    }
    expect(await page.title()).toBeTruthy();
  }
  for (const tab of ['scores', 'phases']) await openTab(page, tab);
  await expect(page.locator('main')).not.toBeEmpty();
  await page.goto(`${ORGA}/settings/`);
  for (const tab of ['localisation', 'texts', 'display']) await openTab(page, tab);
  await page.locator('#id_schedule').selectOption({ index: 1 });
  await page.locator('#id_show_featured').selectOption({ index: 0 });
  await expect(page.locator('main')).not.toBeEmpty();
});

test('filters and dialogs work', async ({ page }) => {
  await signIn(page, 'manager');
  for (const path of ['/submissions/', '/reviews/']) {
    await page.goto(ORGA + path);
    await page.locator('#id_q').fill('test');
    await pick(page, '#id_submission_type', 'Workshop');
    await pick(page, '#id_state', 'Submitted');
    await pick(page, '#id_track', 'Data');
    await pick(page, '#id_tags', 'advanced');
    await expect(page).toHaveURL(/orga/);
  }
  for (const path of ['/submissions/', '/speakers/', '/mails/outbox/', '/cfp/questions/', '/cfp/tracks/']) {
    await page.goto(ORGA + path);
    await button(page, 'Table options').click();
    await page.locator('.selected-columns').selectOption({ index: 0 });
    await page.getByRole('button', { name: 'Move down' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
    expect(await page.locator('a').count()).toBeGreaterThan(0);
  }
});

test('the speaker area and the public pages work', async ({ page }) => {
  test.slow();
  await signIn(page, 'alice');
  const paths = `
    / /devconf/talk/CACHE1/ /devconf/speaker/ /devconf/speaker/ALICE/ /devconf/schedule/nojs /devconf/schedule/changelog/
    /pastconf/talk/QUEUE4/feedback/ /devconf/submit/ /devconf/me/ /devconf/me/mails/ /devconf/me/submissions/TYPES7/
    /devconf/me/submissions/TYPES7/invite /devconf/me/submissions/TYPES7/withdraw /devconf/me/submissions/DRAFT5/`;
  for (const path of paths.trim().split(/\s+/)) {
    await page.goto(path);
    for (const field of await page.locator('main').getByRole('textbox').all()) await field.fill('test');
    for (const control of await page.locator('main .btn:visible').all()) await control.focus();
    await expect(page.locator('body')).not.toContainText('Traceback');
  }
});
