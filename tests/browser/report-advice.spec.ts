// Whether a person can act on what the report says: its steps, its locators, its search and its advice on a failure.
import { expect, type Page } from '@playwright/test';
import { expectSpotOn, measure, openReport, test } from './support/report.js';
import type { Shop } from './support/shop.js';

test.describe.configure({ timeout: 120_000 });

const SERVE = `import { expect, test } from '@playwright/test';
import { Desk } from './desk.js';
const serve = (page, path, body, status = 200) => page.route('**' + path, (route) => route.fulfill({ status, contentType: 'text/html', body }));
const soon = { timeout: 200 };`;

function run(shop: Shop, spec: string, status: number, env = {}) {
  shop.write('tests/desk.ts', `export class Desk {\n  constructor(page) { this.page = page; }\n\n  open() { return this.page.getByText('Drawer').click({ timeout: 200 }); }\n}\n`);
  shop.write('tests/own.spec.ts', `${SERVE}\n${spec}`);
  shop.playwright(['own.spec', '--project=guest'], { status, env });
  shop.othello(['collect', '--whole'], { env });
  return shop.othello(['analyze']);
}

const search = (page: Page) => page.getByRole('search').getByRole('searchbox');
const panel = (page: Page) => page.locator('.drawer[open] .square[open]');

const FAILURES = `
test('signed out', async ({ page }) => {
  await page.goto('/account');
  await page.getByRole('button', { name: 'Save profile' }).click(soon);
});
test('server down', async ({ page }) => {
  await serve(page, '/down', '<h1>Sorry</h1><button>Saved items</button>', 500);
  await page.goto('/down');
  await page.getByRole('button', { name: 'Save items' }).click(soon);
});
test('exception', async ({ page }) => {
  await serve(page, '/sum', '<button onclick="total.add()">Add</button>');
  await page.goto('/sum');
  await page.getByRole('button').click();
  await expect(page.getByText('Added')).toBeVisible(soon);
});
test('no image', async ({ page }) => {
  await serve(page, '/me', '<button>Delete account</button>');
  await page.goto('/me');
  await expect(page.getByRole('img', { name: 'Avatar' })).toBeVisible(soon);
});
test('renamed', async ({ page }) => {
  await serve(page, '/me', '<button>Delete account</button><button>Print</button>');
  await page.goto('/me');
  await page.getByRole('button', { name: 'Delete my account' }).click(soon);
});
test('caught', async ({ page }) => {
  await page.goto('/');
  await page.getByText('No cookies').click(soon).catch(() => {});
  throw new Error('The fixture file is empty');
});
test('soft', async ({ page }) => {
  await page.goto('/');
  await expect.soft(page.getByText('First absentee')).toBeVisible(soon);
  await expect.soft(page.getByText('Second absentee')).toBeVisible(soon);
});
test('page object', async ({ page }) => {
  await page.goto('/');
  await new Desk(page).open();
});
test('expects errors', async ({ page }) => {
  await serve(page, '/hall', '<a href="/staff">Staff</a> <a href="/lost">Lost</a>');
  await serve(page, '/staff', '<h1>Staff only</h1>', 403);
  await serve(page, '/busy', '<p>Later</p>', 503);
  await serve(page, '/lost', '<h1>Nothing here</h1>', 404);
  await page.goto('/hall');
  await page.getByRole('link', { name: 'Staff' }).click();
  await expect(page.getByRole('heading')).toHaveText('Staff only');
  expect((await page.goto('/busy')).status()).toBe(503);
  await page.goto('/hall');
  await page.getByRole('link', { name: 'Lost' }).click();
  await expect(page).toHaveURL(/lost/);
});`;

test('a failure is explained by what the trace shows, and an error that a test expects is no finding', async ({ page, shop }) => {
  const { findings } = run(shop, FAILURES, 1);
  const found = (kind: string) => findings.filter((own: { kind: string }) => own.kind === kind);
  expect(found('stale_locator').map((own: { test: string }) => own.test.split(' › ').pop())).toEqual(['no image', 'page object', 'renamed', 'soft']);
  expect([...found('server_error'), ...found('broken_link')].map((own) => own.page)).toEqual(['/down', '/lost']);

  await openReport(page, shop);
  const failure = (title: string) => page.locator('.failure').filter({ has: page.locator('summary', { hasText: title }) });
  await expect(failure('signed out')).toContainText('The test asked for /account, and was sent to sign in at /login.');
  await expect(failure('server down')).toContainText('GET /down got a 500 reply');
  await expect(failure('exception')).toContainText(/threw an exception: .*total is not defined/);
  await expect(page.locator('.failure', { hasText: 'The nearest controls' }).locator('summary, li')).toContainText(['renamed', 'Delete account']);
  await expect(page.locator('.failure li', { hasText: 'getByRole' })).toHaveCount(1);
  await expect(failure('caught')).not.toContainText('No cookies');
  await expect(failure('soft')).toContainText(/First absentee[^]*Second absentee|Second absentee[^]*First absentee/);
  await expect(failure('page object')).toContainText('(desk.ts:4)');
  await expect(failure('renamed').locator('.command').last()).toContainText('--output=test-results-rerun');
});

const ROWS = `
const row = (name) => '<tr><td>' + name + '</td><td><button>Rename</button></td></tr>';
const NOTES = '<h1>Notes</h1><table><tr><th>Title</th><th>Do</th></tr>' + row('Alpha').replace('<button', '<button disabled') + row('Beta') + row('Gamma') + '</table>';
test('signs in', async ({ page }) => {
  await serve(page, '/in', '<form method="post" action="/notes"><label>User <input name="user"></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>');
  await page.route('**/notes', (route) => route.fulfill({ contentType: 'text/html', body: NOTES }));
  await page.goto('/in');
  await page.getByLabel('User').fill('ann');
  await page.getByLabel('Password').fill(process.env.NOTES_PASSWORD);
  await page.getByRole('button').click();
  await expect(page.getByRole('heading')).toHaveText('Notes');
  await expect(page.getByRole('cell')).toContainText(['Alpha']);
});
test('adds a card', async ({ page }) => {
  const title = 'Archive me ' + Date.now();
  await serve(page, '/new', '<form method="post" action="/cards"><label>Title <input name="title"></label><button>Add</button></form>');
  await serve(page, '/cards', '<h1>Cards</h1><p>' + title + '</p><button>Archive me ' + title.slice(11) + '</button><dialog><button>Share</button></dialog>');
  await page.goto('/new');
  await page.getByLabel('Title').fill(title);
  await page.getByRole('button').click();
  await expect(page.getByRole('paragraph')).toHaveText(title);
  await page.locator('dialog').evaluate((dialog) => dialog.showModal());
  await expect(page.getByText('Share')).toBeVisible();
});`;

test('the ring, the steps and the code name one row, with its user and its secret', async ({ page, shop }) => {
  run(shop, ROWS, 0, { NOTES_PASSWORD: 'quince-harrow-71' });
  await openReport(page, shop);
  const card = page.locator('.next', { hasText: 'Rename' });
  await expect(card).toContainText('Enter "ann" in the field "User".');
  await expect(card).toContainText('Enter the value of the variable NOTES_PASSWORD in the field "Password".');
  await expect(card).toContainText('Click the button "Rename" in the row "Beta"');
  await expect(card.locator('pre')).toContainText('Beta');
  await page.getByRole('link', { name: /^Rename.* · button/ }).click();
  const drawer = page.locator('.drawer[open]');
  await expect(panel(page).locator('pre').first()).toContainText('Beta');
  await expectSpotOn(drawer, drawer.frameLocator('iframe').locator('tr', { hasText: 'Beta' }).locator('button'));
  await page.getByRole('link', { name: /^Title, Do.* · table/ }).click();
  await expectSpotOn(drawer, drawer.frameLocator('iframe').locator('table'));

  await page.getByRole('link', { name: /^Archive.* · button/ }).click();
  await expect(panel(page).locator('pre').first()).toContainText('`Archive me ${unique}');
  await expect(panel(page).locator('pre').last()).toContainText('const unique');
  expect(shop.read('othello-out/results/gaps.csv')).not.toContain("'Archive me unique0");

  await page.goto(page.url().split('#')[0]);
  const share = page.locator('.next', { has: page.getByRole('heading', { name: 'Share' }) });
  await share.locator('.shot').scrollIntoViewIfNeeded();
  await expect(share.frameLocator('iframe').locator('dialog:modal')).toBeVisible();
  await page.keyboard.press('/');
  await expect(search(page)).toBeFocused();
});

test('the search takes what people copy, and the address names what is in view', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await page.setViewportSize({ width: 375, height: 600 });
  await openReport(page, shop);
  const results = page.locator('#matches a b');
  for (const query of ['button "Place order"', `await page.getByRole("button", {name: "Place order"}).click();`]) {
    await search(page).fill(query);
    await expect(results).toHaveText(['Place order']);
  }
  await search(page).fill('http://127.0.0.1:4310/products/3');
  await expect(page.locator('.row:visible h3')).toHaveText(['/products/:id']);
  await search(page).fill('name');
  await expect(results).toHaveText(['Full name', 'Display name', 'Username']);

  await search(page).fill('Postal code');
  await results.first().click();
  const link = page.url();
  await search(page).fill('Place order');
  await expect(panel(page).locator('summary b')).toHaveText('Place order');
  expect(new URL(page.url()).hash).toBe(`#${await panel(page).getAttribute('id')}`);
  await search(page).fill('Buy again');
  await expect(page).toHaveURL(/#board$/);

  await page.goto('about:blank');
  await page.goto(link);
  await expect(panel(page).locator('summary', { hasText: 'Postal code' })).toBeInViewport();
  await page.goto(`${link}0`);
  await expect(page.getByText('this report does not have')).toBeInViewport();
});
