// The expected counts are those of tests/expected/shop.json.
import { expect } from '@playwright/test';
import { copied, measure, openReport, row, seriousViolations, test } from './support/report.js';

test.describe.configure({ timeout: 120_000 });

test('the first screen has the figure, its trust and the first thing to test, in plain words', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  for (const text of ['The evidence is complete', '38.6%', '9/11', '13/51']) {
    await expect(page.locator('#summary').getByText(text)).toBeInViewport();
  }
  const card = page.getByRole('article').first();
  await expect(card.getByRole('heading', { level: 3 })).toHaveText('high risk Place order button · /checkout');
  await expect(card.getByText('Involves payment')).toBeInViewport();
  await expect(card.locator('.spot')).toBeInViewport();
  await expect(page.locator('.discs .tested')).toHaveCount(27);
  await expect(page.locator('.discs .untested')).toHaveCount(41);
  await expect(page.locator('.disc.new')).toHaveCount(0);

  await row(page, '/account').getByRole('link', { name: /^Keep my account/ }).click();
  await expect(row(page, '/account').locator('.views button')).toHaveText([/^(With|Whole)/, /^Dialog: Delete your account/], { useInnerText: true });
  const words = await page.locator('body').evaluate((body) => [...body.querySelectorAll('header, main, footer')].map((part) => (part as HTMLElement).innerText).join(' '));
  expect(words).not.toMatch(/square|touched|flipped|healed|iteration|decision|target|(high|medium|low) \d|View \d/i);
});

test('the code of a card runs, and closes its gaps once it has an assertion', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  const card = page.getByRole('article').first();
  await card.getByRole('button', { name: 'Copy steps' }).click();
  expect(await copied(page)).toMatch(/^Signed in as "customer".\n1. Open \/products\/3\n[^]*"Card number"[^]*Click the button "Place order".\nExpected: /);
  await expect(card.locator('summary')).toContainText('tests/checkout.signed-in.spec.ts');
  await card.getByRole('button', { name: 'Copy code' }).click();
  const code = (await copied(page)).replace(/\/\/ TODO.*/, "await expect(page).toHaveURL(/orders\\/\\d+/);");
  shop.write('tests/checkout.signed-in.spec.ts', `${shop.read('tests/checkout.signed-in.spec.ts')}\n${code}`);
  shop.playwright(['checkout', '--grep', 'Place order']);
  shop.othello(['collect', '--partial']);
  const tested = shop.othello(['analyze']).controls.filter((control: { state: string }) => control.state === 'tested');
  expect(tested.map((control: { name: string }) => control.name)).toEqual(expect.arrayContaining(['Place order', 'Card number', 'Full name']));
});

test('search and filters narrow the board and the tests', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  const status = page.getByRole('status');
  await page.keyboard.press('/');
  await page.keyboard.type('ＣＡＲＤ number');
  await expect(status).toHaveText('1 of 73 match');
  await expect(page.locator('.row:visible h3')).toHaveText(['/checkout']);
  await page.getByRole('button', { name: 'Clear' }).click();
  await expect(page.locator('.row:visible')).toHaveCount(12);

  await page.getByRole('checkbox', { name: 'not checked' }).check();
  await expect(page.locator('#matches b')).toHaveText(Array(5).fill(/Keep my account|Units|Cart|before delivery|Results/));
  await page.getByRole('checkbox', { name: 'high' }).check();
  await expect(status).toHaveText('0 of 73 match');
  await page.getByRole('link', { name: /^high ×/ }).click();
  await expect(page.locator('#matches')).toContainText('Delete permanently');
  await expect(page.locator('#matches')).not.toContainText('Dark mode');

  await page.getByLabel('Search tests').fill('商品名');
  await expect(page.locator('#test-list > li:visible')).toHaveText([/商品名で検索できる tests\/browse\.spec\.ts:8/]);
});

test('a link opens its square, which has a locator to copy or the tests behind it', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  await page.getByLabel('Search pages and controls').fill('login');
  await page.locator('#next').getByRole('link', { name: 'Place order' }).click();
  const open = page.locator('.square[open]');
  await expect(open).toContainText("await page.getByRole('button', { name: 'Check out' }).click();");
  await page.reload();
  await expect(open.locator('summary')).toContainText('Place order');
  await expect(open).toBeInViewport();
  await open.getByRole('button', { name: 'Copy' }).first().click();
  await expect(open.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await copied(page)).toBe("getByRole('button', { name: 'Place order' })");

  await row(page, '/cart').getByRole('link', { name: /^Check out/ }).click();
  const tested = row(page, '/cart').locator('.square[open]');
  await expect(tested).toContainText('tests/checkout.signed-in.spec.ts:3');
  await tested.getByRole('link', { name: 'checkout shows the total of the cart' }).click();
  await expect(page.locator('#test-list > :target')).toBeInViewport();
});

test('the board can be used with the keyboard alone', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  await openReport(page, shop);
  await page.getByRole('checkbox', { name: 'low' }).focus();
  for (const key of ['Tab', 'End', 'Enter']) await page.keyboard.press(key);
  await expect(page.locator('summary:focus')).toContainText('before delivery');
  await page.keyboard.press('Escape');
  await expect(page.locator('.drawer[open]')).toHaveCount(0);
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowDown');
  await expect(page.locator('.row').nth(1).locator('.disc.page')).toBeFocused();
});

test('a second run marks only what it newly tested, and is compared with the baseline', async ({ page, shop }) => {
  measure(shop, 'shop/recorded');
  shop.write('baseline.json', shop.read('othello-out/results/coverage.json'));
  shop.write(
    'tests/offer.spec.ts',
    `import { expect, test } from '@playwright/test';
    test('the offer can be dismissed', async ({ page }) => {
      await page.goto('/');
      await page.getByRole('button', { name: 'Dismiss offer' }).click();
      await expect(page.getByRole('button', { name: 'Dismiss offer' })).toBeHidden();
    });`,
  );
  shop.playwright(['offer.spec.ts']);
  shop.othello(['collect', '--partial']);
  shop.othello(['analyze', '--baseline', 'baseline.json']);
  await openReport(page, shop);
  await expect(page.locator('.discs .new')).toHaveAttribute('aria-label', /^Dismiss offer/);
  await expect(page.locator('#iteration-2')).toContainText(/40\.0%\s+28\/70\s+\+1\.4 points/);
  await expect(page.locator('.chart circle')).toHaveCount(2);
  await page.locator('#baseline').getByRole('link', { name: /Dismiss offer/ }).click();
  await expect(page.locator('.square[open]')).toContainText('the offer can be dismissed');
});

test('a failure has its error, diagnosis and screenshot, and hostile titles stay text', async ({ page, shop }) => {
  measure(shop, 'lab/recorded/outcomes');
  await openReport(page, shop);
  await expect(page.locator('.trust')).toContainText('The evidence is incomplete');
  const failure = page.locator('.failure', { hasText: 'fails on a locator that matches nothing' });
  await expect(failure).toContainText('Timeout 300ms exceeded');
  await expect(failure).toContainText("getByRole('button', { name: 'Increase' })");
  await failure.scrollIntoViewIfNeeded();
  await expect(failure.getByRole('img')).not.toHaveJSProperty('naturalWidth', 0);
  await expect(page.locator('#failures')).toContainText('markup <script>alert("x")</script> ]]> &amp; |');
  await expect(page.locator('main script')).toHaveCount(0);
});

for (const [recording, lang, colorScheme, width] of [
  ['shop/recorded', 'en', 'light', 1280],
  ['shop/recorded', 'ja', 'dark', 360],
  ['lab/recorded/outcomes', 'ja', 'light', 360],
  ['lab/recorded/outcomes', 'en', 'dark', 1280],
] as const) {
  test(`${recording} in ${lang}, ${colorScheme}, at ${width} px fits and passes axe`, async ({ page, shop }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    measure(shop, recording);
    await openReport(page, shop, ['--lang', lang]);
    await page.locator('[name="state"][value="untested"]').check();
    await page.locator('#matches a').first().click();
    await expect(page.locator('.drawer .spot')).toBeVisible();
    await page.locator('.code summary').first().click();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    expect(await seriousViolations(page)).toEqual([]);
  });
}

test('the theme follows the system until it is switched, and then outlasts a reload', async ({ page, shop }) => {
  measure(shop, 'lab/recorded/unsharded');
  await page.emulateMedia({ colorScheme: 'dark' });
  await openReport(page, shop);
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(15, 20, 18)');
  await page.getByRole('button', { name: 'Switch between light and dark' }).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(244, 244, 239)');
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(244, 244, 239)');
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });

  test('the figure, the board and each square can still be read', async ({ page, shop }) => {
    measure(shop, 'shop/recorded');
    await openReport(page, shop);
    await expect(page.getByText('13/51')).toBeVisible();
    await expect(page.getByLabel('Search pages and controls')).toBeHidden();
    await row(page, '/checkout').getByRole('link', { name: /^Place order/ }).click();
    await page.locator('.square:target summary').click();
    const locator = page.locator('.square:target pre').first();
    await expect(locator).toBeVisible();
    expect(await locator.innerText()).toBe("getByRole('button', { name: 'Place order' })");
  });
});
