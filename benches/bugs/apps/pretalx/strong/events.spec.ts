import { expect, test } from '../../../support/test.js';
import {
  ORGA, button, column, expectClosed, expectValues, fillAll, fillColour, openTab, pick, picked, row, signIn, signOut, submit,
} from '../helpers.js';

test.beforeEach(({ page }) => signIn(page, 'manager'));

test('the settings of every tab are kept and reach the public pages', async ({ page }) => {
  const general = { '#id_name_0': 'DevConf Europe', '#id_date_to': '2036-02-14', '#id_email': 'crew@example.com' };
  const texts = { '#id_landing_page_text_0': 'Three days by the sea.', '#id_featured_sessions_text_0': 'Our favourites.' };
  await page.goto(`${ORGA}/settings/`);
  await fillAll(page, general);
  await page.getByLabel('Ask search engines not to index').check();
  await openTab(page, 'texts');
  await fillAll(page, texts);
  await openTab(page, 'display');
  await page.getByLabel('Schedule display format').selectOption({ label: 'List' });
  await page.getByLabel('Show featured sessions').selectOption({ label: 'Always' });
  await page.getByLabel('Enable anonymous feedback').uncheck();
  await fillColour(page.locator('#id_primary_color'), '#800000');
  await submit(page);
  await page.goto(`${ORGA}/settings/`);
  await expectValues(page, { ...general, ...texts, '#id_primary_color': '#800000', '#id_schedule': 'list' });
  await expect(page.getByLabel('Enable anonymous feedback')).not.toBeChecked();
  await signOut(page);
  await page.goto('/devconf/');
  await expect(page.getByRole('heading', { name: 'DevConf Europe' })).toBeVisible();
  await expect(page.getByText('Three days by the sea.')).toBeVisible();
  await expect(page.locator('meta[name=robots]')).toHaveAttribute('content', /noindex/);
  await page.goto('/devconf/featured/');
  await expect(page.getByText('Our favourites.')).toBeVisible();
});

test('an event cannot end before it starts, and its talks move with its dates', async ({ page }) => {
  await page.goto(`${ORGA}/settings/`);
  await page.getByLabel('Event end date').fill('2036-02-01');
  await button(page, 'Save').click();
  await expect(page.locator('#id_date_to:invalid, .invalid-feedback').first()).toBeVisible();
  await page.goto(`${ORGA}/settings/`);
  await expect(page.getByLabel('Event end date')).toHaveValue('2036-02-13');
  await fillAll(page, { '#id_date_from': '2036-02-19', '#id_date_to': '2036-02-20' });
  await submit(page);
  await page.goto(`${ORGA}/submissions/FORMS4/`);
  await expectValues(page, { '#id_start': '2036-02-20T09:30', '#id_end': '2036-02-20T10:00' });
});

test('one event goes offline and another goes live', async ({ page }) => {
  await page.goto(`${ORGA}/live`);
  await submit(page, 'Go offline');
  await page.goto('/orga/event/nextconf/live');
  await submit(page, 'Go live');
  await signOut(page);
  await page.goto('/');
  await expect(page.getByRole('link', { name: 'NextConf' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'DevConf' })).toHaveCount(0);
  await expectClosed(page, '/devconf/talk/CACHE1/');
});

test('the wizard refuses a taken short name, and copies another event', async ({ page }) => {
  await page.goto('/orga/event/new/');
  await page.getByLabel('English', { exact: true }).check();
  await submit(page, 'Next step');
  await fillAll(page, { '#id_basics-name_0': 'AutumnConf', '#id_basics-slug': 'devconf', '#id_basics-email': 'autumn@example.com' });
  await pick(page, '#id_basics-timezone', 'Europe/Lisbon');
  await pick(page, '#id_basics-copy_from_event', 'DevConf');
  await submit(page, 'Next step');
  await expect(page.getByText('This short name is already taken')).toBeVisible();
  await page.locator('#id_basics-slug').fill('autumn');
  await submit(page, 'Next step');
  await fillAll(page, {
    '#id_timeline-date_from': '2037-10-06',
    '#id_timeline-date_to': '2037-10-08',
    '#id_timeline-deadline': '2037-06-01T12:00',
  });
  await submit(page, 'Next step');
  await submit(page, '(Next step|Save|Create.*)');
  await expect(page).toHaveURL(/\/orga\/event\/autumn\//);
  await page.goto('/orga/event/autumn/settings/');
  await expectValues(page, {
    '#id_name_0': 'AutumnConf',
    '#id_email': 'autumn@example.com',
    '#id_date_from': '2037-10-06',
    '#id_date_to': '2037-10-08',
  });
  await expect(picked(page, '#id_timezone')).toHaveText('Europe/Lisbon');
  await page.goto('/orga/event/autumn/cfp/tracks/');
  await expect(column(page, 1)).toHaveText(['Web', 'Data', 'Operations', 'Community']);
  await expect(column(page, 3)).toHaveText(['0', '0', '0', '0']);
});

test('the organiser is renamed, and lists the speakers of all its events', async ({ page }) => {
  await page.goto('/orga/organiser/harbour/settings/');
  await page.locator('#id_name_0').fill('Harbour Conferences');
  await submit(page);
  await page.goto('/orga/organiser/harbour/speakers/');
  await expect(page.locator('#nav-search')).toContainText('Harbour Conferences');
  await expect(column(page, 1)).toHaveText(['Alice', 'Bruno', 'Carla', 'Dmitri', 'Elena', 'Grace']);
  await expect(row(page, 'Bruno').locator('td')).toHaveText(['Bruno', 'bruno@example.com', '4', '3']);
  await pick(page, '#id_events', 'PastConf');
  await submit(page, 'Search');
  await expect(column(page, 1)).toHaveText(['Alice', 'Bruno', 'Grace']);
});
