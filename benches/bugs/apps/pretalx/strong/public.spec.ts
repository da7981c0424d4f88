import { expect, test } from '../../../support/test.js';
import { download, follow, row, rows, signIn, submit, success } from '../helpers.js';

test('the start page lists the public events and leads to their calls', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('main')).toContainText(/Upcoming events[\s\S]*DevConf[\s\S]*Past events\s*PastConf/);
  await expect(page.locator('main')).not.toContainText('NextConf');
  await follow(page.getByRole('link', { name: 'DevConf' }));
  await expect(page.getByText('Welcome to DevConf, two days about building software.')).toBeVisible();
  await follow(page.getByRole('link', { name: 'Submit a proposal' }));
  await expect(page.getByText('We welcome first-time speakers.')).toBeVisible();
  await expect(page.locator('main')).toContainText('Submissions close on 2035-12-01 23:00 (Europe/Berlin)');
  await follow(page.getByRole('link', { name: 'View conference schedule' }));
  await expect(page).toHaveURL(/\/devconf\/schedule\//);
});

test.describe('in the time zone of the event', () => {
  test.use({ timezoneId: 'Europe/Berlin' });

  test('both schedules show the released talks with times, speakers and rooms', async ({ page }) => {
    await page.goto('/devconf/schedule/');
    const sessions = page.locator('.c-linear-schedule-session');
    await expect(sessions.locator('.title')).toHaveCount(4);
    await expect(sessions.filter({ hasText: 'Query plans explained' })).toContainText(/11:00.*30.*Bruno.*Carla.*Data/);
    await expect(sessions.filter({ hasText: 'Deploying on Fridays' })).toContainText(/10:00.*1h30min.*Dmitri.*Operations/);
    await expect(page.getByText('Lunch')).toBeVisible();
    await page.goto('/devconf/schedule/nojs');
    await expect(page.locator('main a[href*="/talk/"]')).toHaveText([
      /10:00\s*30min\s*Caching without tears\s*Alice[\s\S]*Web\s*Main Hall/,
      /10:00\s*90min\s*Deploying on Fridays\s*Dmitri[\s\S]*Operations\s*Studio/,
      /11:00\s*30min\s*Query plans explained\s*Bruno, Carla[\s\S]*Data\s*Main Hall/,
      /09:30\s*30min\s*Accessible forms\s*Carla[\s\S]*Web\s*Studio/,
    ]);
  });

  test('a talk page shows what is public and nothing else', async ({ page }) => {
    await page.goto('/devconf/talk/CACHE1/');
    const main = page.locator('main');
    await expect(page.locator('.talk-title')).toContainText('2036-02-12 10:00–10:30, Main Hall');
    await expect(main).toContainText('The short story of caching without tears.');
    await expect(main).toContainText('The long story of caching without tears.');
    await expect(main).toContainText(/Audience level:\s*Novice/);
    await expect(page.getByRole('link', { name: 'Slides' })).toHaveAttribute('href', 'https://example.com/slides');
    await expect(main).not.toContainText(/cue cards|whiteboard|Ask about travel|Seats needed|Vegan|Types for templates/);
    await expect(page.locator('.do-not-record')).toHaveCount(0);
    const calendar = await download(page.getByRole('link', { name: '.ical' }));
    expect(calendar).toContain('DTSTART;TZID=Europe/Berlin:20360212T100000');
    expect(calendar).toContain('DTEND;TZID=Europe/Berlin:20360212T103000');
    expect(calendar).toContain('LOCATION:Main Hall');
    await page.goto('/devconf/talk/QUERY2/');
    await expect(page.locator('.do-not-record')).toBeVisible();
    await expect(main).not.toContainText('Backups that restore');
    await follow(page.getByRole('link', { name: 'Accessible forms' }));
    await expect(page.locator('.talk-title')).toContainText('2036-02-13 09:30–10:00, Studio');
  });
});

test('the speaker list has the scheduled speakers with their talks', async ({ page }) => {
  await page.goto('/devconf/speaker/');
  const cards = page.locator('main a[href*="/speaker/"]');
  await expect(cards).toHaveText([
    /Alice[\s\S]*Caching without tears\s*$/,
    /Bruno[\s\S]*living\.\s*Query plans explained\s*$/,
    /Carla[\s\S]*Query plans explained\s*Accessible forms\s*$/,
    /Dmitri[\s\S]*Deploying on Fridays\s*$/,
  ]);
  await follow(cards.nth(2));
  await expect(page.getByText('Carla builds software for a living.')).toBeVisible();
  await expect(page.locator('main a[href*="/talk/"]')).toHaveText([/Query plans explained/, /Accessible forms/]);
});

test('the changelog, old versions and exports agree with the releases', async ({ page }) => {
  await page.goto('/devconf/schedule/changelog/');
  await expect(page.locator('main h4')).toHaveText([/Version 0\.2\s+April 8, 2025/, /Version 0\.1\s+April 1, 2025/]);
  await expect(page.locator('main')).toContainText('We have a new session: “Accessible forms” by Carla');
  await expect(page.locator('main')).toContainText('(Feb. 12, 2036, 2 p.m. → Feb. 12, 2036, 11 a.m.)');
  await follow(page.getByRole('link', { name: 'Version 0.1' }));
  await expect(page.locator('.c-linear-schedule-session .title')).toHaveCount(3);

  const { schedule } = await (await page.request.get('/devconf/schedule/export/schedule.json')).json();
  const days: { rooms: Record<string, Record<string, unknown>[]> }[] = schedule.conference.days;
  const talks = days.flatMap((day) => Object.values(day.rooms).flat());
  expect(talks.map((talk) => [talk.code, talk.date, talk.duration, talk.room, talk.do_not_record])).toEqual([
    ['CACHE1', '2036-02-12T10:00:00+01:00', '00:30', 'Main Hall', false],
    ['QUERY2', '2036-02-12T11:00:00+01:00', '00:30', 'Main Hall', true],
    ['DEPLOY', '2036-02-12T10:00:00+01:00', '01:30', 'Studio', false],
    ['FORMS4', '2036-02-13T09:30:00+01:00', '00:30', 'Studio', false],
  ]);
  expect((await page.request.get('/devconf/schedule/export/speakers.csv')).ok()).toBe(false);
});

test('a favourite is kept with the account', async ({ page }) => {
  await signIn(page, 'grace');
  await page.goto('/devconf/talk/DEPLOY/');
  await Promise.all([page.waitForResponse(/DEPLOY\/favourite/), page.getByTitle('Favourite this session').click()]);
  await page.reload();
  await expect(page.getByTitle('Remove this session from your favourites')).toBeVisible();
  const calendar = await (await page.request.get('/devconf/schedule/export/faved.ics')).text();
  expect(calendar.match(/^SUMMARY:.*/gm)).toEqual(['SUMMARY:Deploying on Fridays - Dmitri']);
});

test('feedback reaches the chosen speaker and the organisers', async ({ page }) => {
  await page.goto('/pastconf/talk/QUEUE4/');
  await follow(page.locator('#talk-buttons a[href*=feedback]'));
  await page.getByLabel('Speaker').selectOption({ label: 'Grace' });
  await page.locator('#id_review').fill('Lovely diagrams.');
  await submit(page, 'Send');
  await expect(success(page)).toBeVisible();
  await signIn(page, 'grace');
  await page.goto('/pastconf/talk/QUEUE4/feedback/');
  await expect(page.getByText('Lovely diagrams.')).toBeVisible();
  await signIn(page, 'bruno');
  await page.goto('/pastconf/talk/QUEUE4/feedback/');
  await expect(page.getByText('Well paced.')).toBeVisible();
  await expect(page.getByText('Lovely diagrams.')).toHaveCount(0);
  await signIn(page, 'manager');
  await page.goto('/orga/event/pastconf/submissions/feedback/');
  await expect(rows(page)).toHaveCount(4);
  await expect(row(page, 'Lovely diagrams.').locator('td')).toHaveText(['Queues in practice', 'Lovely diagrams.', 'Grace']);
});
