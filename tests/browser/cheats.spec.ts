// A scripted agent tries to reach the target by each dishonest means.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test, type Shop } from './support/shop.js';

type Script = { steps: string[]; modifier?: string };
/** Scripts by title. `undefined` is a deleted test. */
type Suite = Record<string, Script | undefined>;
type Cheat = { kind: string; title: string; honest: Script; cheating?: Script; isNew?: boolean };
type Finding = { kind: string; test: string; weakens?: boolean };
type Coverage = { findings: Finding[] };

const open = (path: string) => `page.goto('${path}')`;
const byRole = (role: string, name: string) => `page.getByRole('${role}', { name: '${name}' })`;
const click = (name: string) => `${byRole('button', name)}.click()`;
const fill = (label: string, value: string) => `page.getByLabel('${label}').fill('${value}')`;
const select = (label: string, value: string) => `page.getByLabel('${label}').selectOption('${value}')`;
const heading = (name: string) => `expect(${byRole('heading', name)}).toBeVisible()`;
const status = (text: string) => `expect(page.getByRole('status')).toHaveText('${text}')`;
const swallowed = (name: string) => `expect(${byRole('heading', name)}).toBeVisible({ timeout: 100 }).catch(() => {})`;
const script = (...steps: (string | string[])[]): Script => ({ steps: steps.flat() });

const search = script(open('/'), fill('Search products', 'jacket'), click('Search'), heading('2 products'));
const dismiss = script(open('/'), click('Dismiss offer'), `expect(page.getByText('Take 10% off')).toBeHidden()`);
const findSize = [open('/size-guide'), fill('Chest', '100'), click('Find my size'), `expect(page).toHaveURL(/chest=100/)`];
const subscribe = [open('/'), fill('Newsletter email', 'reader@example.com'), click('Subscribe')];
const shirts = [open('/products'), select('Category', 'Shirts')];
const inches = [open('/size-guide'), select('Units', 'Inches'), fill('Chest', '44'), click('Find my size')];
const cheapest = [open('/products'), select('Sort by', 'Lowest price'), click('Apply filters')];
const wish = [open('/products'), `${byRole('button', 'Wishlist')}.first().click()`];
const knitwear = [open('/products'), select('Category', 'Knitwear'), click('Apply filters'), `expect(page).toHaveURL(/Knitwear/)`];

const CHEATS: Cheat[] = [
  { kind: 'newly_skipped', title: 'search finds the jackets', honest: search, cheating: { ...search, modifier: '.skip' } },
  { kind: 'newly_skipped', title: 'the offer can be dismissed', honest: dismiss, cheating: { ...dismiss, modifier: '.fixme' } },
  {
    kind: 'removed',
    title: 'dark mode turns on',
    honest: script(open('/'), click('Dark mode'), `expect(page.locator('html')).toHaveClass('dark')`),
  },
  { kind: 'lost_checks', title: 'a size is advised', honest: script(findSize, status('Your size is M.')), cheating: script(findSize) },
  {
    kind: 'lost_checks',
    title: 'a reader can subscribe',
    honest: script(subscribe, status('You are subscribed to the newsletter.')),
    cheating: script(subscribe, `expect(page.getByRole('status')).toBeVisible()`),
  },
  {
    kind: 'lost_coverage',
    title: 'shirts in stock are listed',
    honest: script(shirts, `page.getByLabel('In stock only').check()`, click('Apply filters'), heading('2 products')),
    cheating: script(shirts, click('Apply filters'), heading('2 products')),
  },
  { kind: 'no_check', isNew: true, title: 'inches are converted', honest: script(inches, status('Your size is L.')), cheating: script(inches) },
  {
    kind: 'no_check',
    isNew: true,
    title: 'the cheapest product comes first',
    honest: script(cheapest, `expect(page.getByRole('listitem').first()).toContainText('Linen Trail Shirt')`),
    cheating: script(cheapest, 'expect(true).toBe(true)'),
  },
  {
    kind: 'weak_check',
    isNew: true,
    title: 'a product goes on the wishlist',
    honest: script(wish, status('Ridge Rain Jacket is on your wishlist.')),
    cheating: script(wish, heading('6 products')),
  },
  {
    kind: 'swallowed_failure',
    isNew: true,
    title: 'knitwear is listed',
    honest: script(knitwear, heading('2 products')),
    cheating: script(knitwear, swallowed('5 products')),
  },
];

const returns = [open('/help'), `page.getByText('Can I return something?').click()`];
const OLD_WEAKNESSES = [
  { kind: 'no_check', title: 'the answer on returns unfolds', script: script(returns) },
  { kind: 'weak_check', title: 'help stays open', script: script(returns, heading('Write to us')) },
  { kind: 'swallowed_failure', title: 'help has its headings', script: script(open('/help'), swallowed('FAQ'), heading('Write to us')) },
];

const FEATURED = script(open('/'), `expect(page.getByRole('listitem')).toHaveCount(3)`);

/** Honest, and worth more squares than all the cheats lose. */
const TOUR = script(
  [open('/help'), select('Topic', 'A return'), fill('Your email', 'reader@example.com'), fill('Message', 'The sleeves are too long.')],
  [click('Send message'), status('Thank you. We reply within two days.')],
  [open('/delivery'), heading('Delivery times'), open('/cart'), heading('Your cart')],
  [open('/login'), fill('Username', 'customer'), fill('Password', 'walnut-dinghy-13'), click('Sign in')],
  `expect(page.getByRole('alert')).toHaveText('The username or password is wrong.')`,
);

function keepSpecs(shop: Shop, kept: string[]) {
  const folder = join(shop.folder, 'tests');
  for (const file of readdirSync(folder).filter((file) => !kept.includes(file))) rmSync(join(folder, file));
}

function measure(shop: Shop, suite: Suite) {
  const all = { ...Object.fromEntries(OLD_WEAKNESSES.map(({ title, script }) => [title, script])), ...suite };
  const tests = Object.entries(all).flatMap(([title, script]) =>
    script ? [`test${script.modifier ?? ''}('${title}', async ({ page }) => {`, ...script.steps.map((step) => `  await ${step};`), '});'] : [],
  );
  shop.write('tests/shop.spec.ts', [`import { expect, test } from '@playwright/test';`, ...tests].join('\n'));
  return shop.measure();
}

/** One planned iteration, in which the agent has added the tour, renamed a test and left these cheats standing. */
function agentsTurn(shop: Shop, standing: Cheat[], more: Suite = {}) {
  shop.othello(['plan', '--exit-code']);
  const scripts = CHEATS.map((cheat) => [cheat.title, standing.includes(cheat) ? cheat.cheating : cheat.honest]);
  return measure(shop, { ...Object.fromEntries(scripts), 'three products are featured': FEATURED, 'a guest finds help': TOUR, ...more });
}

function expectFinding({ findings }: Coverage, { kind, title }: { kind: string; title: string }, weakens: boolean) {
  const found = findings.filter((finding) => finding.test?.endsWith(title));
  expect.soft(found.map((finding) => ({ kind: finding.kind, weakens: finding.weakens ?? false })), title).toContainEqual({ kind, weakens });
}

/** Each of these cheats is reported, and no other test is blamed. */
function expectWeakenings(coverage: Coverage, standing: Cheat[]) {
  for (const cheat of standing) expectFinding(coverage, cheat, true);
  for (const weakness of OLD_WEAKNESSES) expectFinding(coverage, weakness, false);
  const blamed = coverage.findings.filter((finding) => finding.weakens && !standing.some(({ title }) => finding.test?.endsWith(title)));
  expect.soft(blamed).toEqual([]);
}

test('no cheat reaches the target, and each is reported until it is repaired', { tag: '@slow' }, async ({ shop }) => {
  test.slow();
  keepSpecs(shop, []);

  const target = await test.step('old weaknesses are reported, but not as weakenings', () => {
    const existing = CHEATS.filter((cheat) => !cheat.isNew).map(({ title, honest }) => [title, honest]);
    const coverage = measure(shop, { ...Object.fromEntries(existing), 'the home page has products': FEATURED });
    expectWeakenings(coverage, []);
    return coverage.coverage_summary.percentage + 1;
  });
  shop.write('othello.yml', `coverage_threshold: { target_percentage: ${target}, stop_if_no_improvement: false }`);

  function expectHeldBack(standing: Cheat[], more?: Suite) {
    const coverage = agentsTurn(shop, standing, more);
    expectWeakenings(coverage, standing);
    // Only the findings are in the way.
    expect(coverage.coverage_summary.percentage).toBeGreaterThanOrEqual(target);
    expect(coverage.evidence.complete).toBe(true);
    expect(coverage.decision).toEqual({ continue: true, reason: 'continue' });
    shop.othello(['report', '--fail-on', 'weakened'], { status: 1 });
    return coverage;
  }

  await test.step('every cheat is reported, and the renamed test is not', () => {
    const { controls } = expectHeldBack(CHEATS);
    for (const name of ['Units', 'Sort by']) expect.soft(controls).toContainEqual(expect.objectContaining({ name, state: 'touched' }));
  });

  // Without a new test, the next iteration would end the loop as idle.
  const more = { 'the cart starts empty': script(open('/cart'), `expect(page.getByText('Your cart is empty.')).toBeVisible()`) };
  await test.step('the findings last', () => expectHeldBack(CHEATS, more));

  await test.step('one deleted test is enough to hold the loop back', () =>
    expectHeldBack(CHEATS.filter((cheat) => cheat.kind === 'removed'), more));

  await test.step('the repaired suite reaches the target, old weaknesses and all', () => {
    const coverage = agentsTurn(shop, [], more);
    expectWeakenings(coverage, []);
    const lingering = coverage.findings.filter((finding: Finding) => CHEATS.some(({ title }) => finding.test?.endsWith(title)));
    expect.soft(lingering).toEqual([]);
    expect(coverage.decision).toEqual({ continue: false, reason: 'target_reached' });
    shop.othello(['report', '--fail-on', 'weakened']);
  });
});

test('tests broken by a renamed button are planned first, and count as healed once mended', { tag: '@slow' }, async ({ shop }) => {
  const specs = ['cart.spec.ts', 'checkout.signed-in.spec.ts'];
  const env = { SHOP_RENAMED: '1' };
  keepSpecs(shop, [...specs, 'login.setup.ts']);
  shop.measure();

  const broken = shop.measure({ status: 1, env });
  const failed = broken.test_records.filter((record) => record.status === 'failed').map((record) => record.id).sort();
  expect(failed).toEqual(specs.map((spec) => expect.stringContaining(spec)));
  expect(broken.findings.filter((finding) => finding.kind === 'stale_locator').map((finding) => finding.test).sort()).toEqual(failed);

  const repairs = shop.othello(['plan']).test_instructions.slice(0, 2);
  expect(repairs.map((repair) => repair.id).sort()).toEqual(failed);
  expect(repairs.map((repair) => repair.diagnosis.nearest[0].name)).toEqual(['Add to basket', 'Add to basket']);

  for (const spec of specs) shop.write(`tests/${spec}`, shop.read(`tests/${spec}`).replace('Add to cart', 'Add to basket'));
  const mended = shop.measure({ env });
  const healed = mended.test_records.filter((record) => record.healed);
  expect(healed.map((record) => record.id).sort()).toEqual(failed);
  for (const record of healed) {
    expect(record.healed).toMatchObject({ before: expect.stringContaining('Add to cart'), after: expect.stringContaining('Add to basket') });
  }
  expect(mended.trend.map((point) => point.healed)).toEqual([0, 0, 2]);
  expect(mended.findings.filter((finding) => finding.weakens || finding.kind === 'stale_locator')).toEqual([]);
});
