import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, type Locator, type Page } from '@playwright/test';
import { copied, expectSpotOn, measure, openReport, row, test } from './support/report.js';

test.describe.configure({ timeout: 120_000 });

const HANDS = {
  mouse: { use: (element: Locator) => element.click(), tick: (box: Locator) => box.click() },
  keyboard: { use: (element: Locator) => element.press('Enter'), tick: (box: Locator) => box.press('Space') },
};

const search = (page: Page) => page.getByRole('search').getByRole('searchbox');
const panel = (page: Page) => page.locator('.drawer[open] .square[open]');

for (const [hand, { use, tick }] of Object.entries(HANDS)) {
  test(`by ${hand}, the ring, the panel and Copy agree at every step through filtered gaps`, async ({ page, shop }) => {
    measure(shop, 'shop/recorded');
    await openReport(page, shop);
    await tick(page.getByRole('checkbox', { name: 'high' }));
    await use(page.locator('#matches a').first());
    const drawer = page.locator('.drawer[open]');
    // The shop's four high-risk gaps are on three pages, and the last step comes back to the first.
    for (const [step, name] of ['Place order', 'Save profile', 'Delete permanently', 'Buy again', 'Place order'].entries()) {
      await expect(panel(page).locator('summary b')).toHaveText(name);
      await expect(drawer.locator('.stepper')).toContainText(`Gap ${(step % 4) + 1} of 4`);
      await expect(page.locator('.disc[aria-current]')).toHaveAccessibleName(new RegExp(`^${name}`));
      await expectSpotOn(drawer, drawer.frameLocator('iframe').locator('button', { hasText: name }).first());
      await use(panel(page).locator('.copy').first());
      expect(await copied(page)).toContain(`name: '${name}'`);
      await use(drawer.getByRole('button', { name: 'Next gap' }));
      await expect(drawer.getByRole('button', { name: 'Next gap' })).toBeFocused();
    }
  });

  test(`by ${hand}, a filter applies again after Back, and a link to a gap can be copied`, async ({ page, shop }) => {
    measure(shop, 'shop/recorded');
    await openReport(page, shop);
    const status = page.getByRole('status');
    await tick(page.getByRole('checkbox', { name: 'Gaps only' }));
    await expect(status).toHaveText('43 of 73 match');
    await search(page).fill('card number');
    await use(page.locator('#next').getByRole('link', { name: 'Save profile' }));
    await expect(search(page)).toHaveValue('');
    await use(panel(page).getByRole('button', { name: 'Copy link' }));
    await expect(panel(page).getByRole('button', { name: 'Copied' })).toBeVisible();
    await expect(panel(page).getByRole('button', { name: 'Copy link' })).toBeVisible();
    const link = await copied(page);

    for (const comeBack of [() => page.goBack(), () => page.reload(), () => page.goto('about:blank').then(() => page.goBack())]) {
      await comeBack();
      await expect(search(page)).toHaveValue('card number');
      await expect(status).toHaveText('1 of 73 match');
      await expect(page.locator('.row:visible h3')).toHaveText(['/checkout']);
    }
    await page.goto(link);
    await expect(panel(page).locator('summary b')).toHaveText('Save profile');
  });
}

test('the keyboard goes from the search to a result, to its panel, and back', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop, ['--lang', 'ja']);
  await page.getByRole('checkbox', { name: '未テスト箇所のみ' }).press('Space');
  await page.keyboard.press('/');
  await page.keyboard.insertText('ボタン /account');
  const results = page.locator('#matches a');
  await expect(results.locator('b')).toHaveText(['Save profile', 'Delete permanently']);
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(page.locator('summary:focus')).toContainText('Delete permanently');
  await page.keyboard.press('Escape');
  await expect(results.nth(1)).toBeFocused();

  // The board's own keys skip what the search left out.
  await results.last().press('Tab');
  await expect(page.locator('.disc:focus')).toHaveAccessibleName(/^Save profile/);
  await page.keyboard.press('ArrowRight');
  await expect(page.locator('.disc:focus:not(.unmatched)')).toHaveCount(1);
  await page.keyboard.press('/');
  await expect(search(page)).toBeFocused();
  await expect(search(page)).toHaveValue('ボタン /account');
});

test('an outline leads to its gap as often as it is clicked', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  const account = row(page, '/account');
  await account.getByRole('link', { name: /^Save profile/ }).click();
  const button = account.frameLocator('iframe').locator('button', { hasText: 'Save profile' });
  await expectSpotOn(account, button);
  for (let clicks = 0; clicks < 2; clicks++) {
    await panel(page).locator('summary').click();
    await expect(panel(page)).toHaveCount(0);
    const { x, y, width, height } = (await button.boundingBox())!;
    await page.mouse.click(x + width / 2, y + height / 2);
    await expect(panel(page)).toContainText('Save profile');
  }
});

const MANY_TESTS = `import { expect, test } from '@playwright/test';
for (let number = 1; number <= 26; number++) {
  test(\`opens \${number}\`, async ({ page }) => {
    await page.goto('/help');
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  });
}
test('finds no button', async ({ page }) => {
  await page.goto('/login');
  await page.getByRole('button', { name: 'Sign on' }).click({ timeout: 300 });
});`;

test('a failed test has a next step, its trace and its line, and a page lists all its tests', async ({ page, shop }) => {
  shop.write("tests/it's many.spec.ts", MANY_TESTS);
  shop.playwright(['many.spec.ts'], { status: 1 });
  shop.othello(['collect']);
  shop.othello(['analyze']);
  await openReport(page, shop);
  const failure = page.locator('.failure');
  await expect(failure).toContainText('use one of the nearest controls');
  for (const name of ['Trace file', /many\.spec\.ts:8/]) {
    const href = await failure.getByRole('link', { name }).evaluate((link: HTMLAnchorElement) => link.href);
    expect(existsSync(fileURLToPath(href))).toBe(true);
  }
  await expect(failure.getByRole('link', { name: 'Open in VS Code' })).toHaveAttribute('href', /^vscode:\/\/file\/.*many\.spec\.ts:8$/);
  await failure.getByRole('button', { name: 'Copy' }).last().press('Enter');
  const listed = shop.run('sh', ['-c', `${await copied(page)} --list --reporter=list`], {});
  expect(listed.stdout).toMatch(/finds no button\nTotal: 1 test/);

  await row(page, '/help').getByRole('link', { name: /^\/help/ }).click();
  await panel(page).getByRole('button', { name: 'Show all tests' }).press('Enter');
  const titles = await panel(page).locator('.tests a').allTextContents();
  expect(titles.toSorted()).toEqual(Array.from({ length: 26 }, (_, at) => `opens ${at + 1}`).toSorted());
});
