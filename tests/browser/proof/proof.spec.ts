import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { applySuggestions } from '../../../fixtures/support/suggestions.js';
import { test } from '../support/shop.ts';
import { Project, RUNNER } from './project.ts';

const click = (name: string) => `await page.getByRole('button', { name: '${name}' }).click();`;
const FIVE_CLICKS = `test('uses the panel', async ({ page }) => {
  await page.goto('/panel');
  ${click('Details')}
  ${click('Bold')}
  ${click('Copy link')}
  await page.getByLabel('Compact').check();
  ${click('Finish')}
  await expect(page.getByRole('heading')).toHaveText('Finished');
});`;
const UNCHECKED = ['Details', 'Bold', 'Copy link', 'Compact'];

test('four of five clicks go unnoticed, until the suggested assertions are added', ({ shop }) => {
  const project = new Project(shop);
  project.spec('panel.spec.ts', FIVE_CLICKS);
  project.measure();
  const { coverage_summary: before, tests } = project.coverage;
  expect(project.square('Finish').state).toBe('tested');
  for (const name of ['Details', 'Bold', 'Copy link']) expect(project.square(name), name).toMatchObject({ state: 'touched', why_not: 'held_before', proof: 'untried' });
  expect(project.square('Compact')).toMatchObject({ state: 'touched', why_not: 'never_sent' });

  const report = shop.read('test-results/report.json');
  expect(project.prove()).toContain('2 noticed, 4 unnoticed');
  expect(shop.read('test-results/report.json')).toBe(report);
  expect(project.coverage).toMatchObject({ iteration: 1, tests, coverage_summary: { percentage: before.percentage, proof: { proven: 2, unnoticed: 4 } } });
  for (const name of UNCHECKED) expect(project.square(name), name).toMatchObject({ state: 'touched', proof: 'unnoticed' });
  expect(project.coverage.faults).toContainEqual(expect.objectContaining({ square: project.square('Finish').id, step: 6, noticed_by: 'tests/panel.spec.ts:9' }));
  expect(project.suggestions().map(({ line }: { line: number }) => line).sort()).toEqual([4, 5, 6]);

  project.measure();
  expect(project.prove()).toContain('No fault is left');
  expect(project.coverage.decision.continue).toBe(true);
  const kinds = shop.othello(['plan']).test_instructions.map(({ kind }: { kind: string }) => kind);
  expect(kinds).toEqual([...Array(4).fill('assertion'), 'viewpoint']);

  applySuggestions(shop.folder, project.suggestions());
  project.measure();
  expect(project.coverage.faults).toEqual([]);
  project.prove();
  // The box has no effect on the app, so no assertion could notice that it is dead.
  expect(UNCHECKED.map((name) => project.square(name).proof)).toEqual(['proven', 'proven', 'proven', 'unnoticed']);
});

test('a lost write, a failed request and wrong data are each noticed only by a test that looks', { tag: '@slow' }, ({ shop }) => {
  const project = new Project(shop);
  project.spec(
    'notes.spec.ts',
    `test('adds a note', async ({ page }) => {
  const note = 'Note ' + Date.now();
  await page.goto('/notes');
  await page.waitForLoadState('networkidle');
  await page.getByLabel('Note').fill(note);
  ${click('Add note')}
  await expect(page.getByText(note)).toBeVisible();
});
test('changes the motto', async ({ page }) => {
  const motto = 'Motto ' + Date.now();
  await page.goto('/motto');
  await page.getByLabel('Motto').fill(motto);
  ${click('Save')}
  await expect(page.getByText(motto)).toBeVisible();
});`,
  );
  project.measure();
  project.prove();
  expect(project.outcomes('Add note')).toEqual({ dead_control: 'noticed', lost_write: 'unnoticed', failed_request: 'noticed' });
  expect(project.outcomes('/notes')).toEqual({ failed_request: 'noticed', wrong_data: 'unnoticed' });
  expect(project.outcomes('Save')).toEqual({ dead_control: 'noticed', lost_write: 'noticed', failed_request: 'noticed' });

  applySuggestions(shop.folder, project.suggestions());
  project.measure();
  expect(shop.othello(['plan', '--faults']).decided).toBe(6);
  project.prove();
  expect(project.coverage.coverage_summary.proof).toMatchObject({ unnoticed: 0, untried: 0 });
});

test('a lost write gets a reply that only the runner has seen, and none of the data of the run that recorded it', ({ shop }) => {
  const project = new Project(shop, ['lost_write']);
  project.spec(
    'keys.spec.ts',
    `test('saves a key', async ({ page }) => {
  await page.goto('/keys');
  await page.getByLabel('Name').fill('Laptop');
  ${click('Save key')}
  await expect(page.getByText('Laptop')).toBeVisible();
});`,
  );
  project.measure();
  project.prove();
  expect(project.outcomes('Save key')).toEqual({ lost_write: 'noticed' });
  const files = readdirSync(join(shop.folder, 'othello-out/faults'));
  expect(files.map((file) => shop.read(`othello-out/faults/${file}`)).join()).not.toMatch(/Umeda|k7Qz2Lw9|Laptop/);
});

test('chance, a step that is not reached and a test that fails anyway prove nothing', { tag: '@slow' }, ({ shop }) => {
  const project = new Project(shop, ['dead_control']);
  const title = "await expect(page.getByRole('heading')).toBeVisible();";
  project.spec(
    'doubtful.spec.ts',
    `import { appendFileSync, readFileSync } from 'node:fs';
test.beforeEach(({ page }) => page.goto('/panel'));
test('fails every other time', async ({ page }) => {
  ${click('Details')}
  ${title}
  if (process.env.LATER) appendFileSync('turns', '.');
  expect(process.env.LATER ? readFileSync('turns').length % 2 : 0).toBe(0);
});
test('no longer clicks', async ({ page }) => {
  if (!process.env.LATER) ${click('Bold')}
  ${title}
});
test('now fails', async ({ page }) => {
  ${click('Finish')}
  await expect(page.getByRole('heading')).toHaveText(process.env.LATER ? 'Other' : 'Finished', { timeout: 500 });
});
test('swallows its failure', async ({ page }) => {
  ${click('Copy link')}
  await expect(page.getByRole('status')).toHaveText('Link copied').catch(() => {});
});
test('tries until it works', async ({ page }) => {
  await page.goto('/login');
  await expect(async () => {
    ${click('Enter')}
    await expect(page).toHaveURL('/members', { timeout: 300 });
  }).toPass({ timeout: 2000 });
});`,
  );
  project.measure();
  project.prove({ LATER: '1' });
  const outcomes = ['Details', 'Bold', 'Finish', 'Copy link', 'Enter'].map((name) => project.outcomes(name).dead_control);
  expect(outcomes).toEqual(['flaky', 'not_applied', 'fails_without_fault', 'unnoticed', 'noticed']);
  for (const name of ['Details', 'Bold', 'Finish']) expect(project.square(name).proof, name).toBe('untried');

  expect(shop.othello(['plan', '--faults']).faults).toBe(0);
  shop.othello(['plan', '--faults', '--retry']);
  project.run();
  project.analyze();
  expect(['Details', 'Bold', 'Finish'].map((name) => project.square(name).proof)).toEqual(['unnoticed', 'unnoticed', 'proven']);
});

test('a setup project, a fixture and serial tests each get their own faults and no others', { tag: '@slow' }, ({ shop }) => {
  const project = new Project(shop, ['dead_control']);
  project.spec(
    'login.setup.ts',
    `test('signs in', async ({ page }) => {
  await page.goto('/login');
  ${click('Enter')}
  await expect(page.getByRole('heading')).toHaveText('Members');
  await page.context().storageState({ path: 'playwright/.auth/user.json' });
});`,
  );
  shop.write(
    'tests/fixtures.ts',
    `import { test as base } from '@playwright/test';
export const test = base.extend({
  greeted: async ({ page }, use) => {
    await page.goto('/members');
    ${click('Greet')}
    await use(page);
  },
});`,
  );
  shop.write(
    'tests/members.signed-in.spec.ts',
    `import { expect } from '@playwright/test';
import { test } from './fixtures.ts';
test('is greeted', async ({ greeted }) => {
  await expect(greeted.getByText('Welcome back')).toBeVisible();
});`,
  );
  project.spec(
    'serial.spec.ts',
    `test.describe.configure({ mode: 'serial' });
let page;
test.beforeAll(async ({ browser }) => void (page = await browser.newPage()));
test('opens', async () => {
  await page.goto('/panel');
  ${click('Details')}
  await expect(page.getByText('Made in Uji')).toBeVisible();
});
test('finishes', async () => {
  ${click('Finish')}
  await expect(page.getByRole('heading')).toHaveText('Finished');
});`,
  );
  project.measure();
  project.prove();
  for (const name of ['Enter', 'Greet', 'Details', 'Finish']) expect(project.square(name).proof, name).toBe('proven');
  expect(project.coverage.faults).toContainEqual(expect.objectContaining({ file: 'tests/fixtures.ts', line: 5 }));
  expect(shop.read('playwright/.auth/user.json')).toContain('"in"');
});

test('shards share the faults, and an interrupted run goes on where it stopped', { tag: '@slow' }, async ({ shop }) => {
  const project = new Project(shop, ['dead_control']);
  project.spec('panel.spec.ts', FIVE_CLICKS);
  project.spec('login.spec.ts', `test('enters', async ({ page }) => {\nawait page.goto('/login');\n${click('Enter')}\nawait expect(page).toHaveURL('/members');\n});`);
  project.measure();
  const { faults } = shop.othello(['plan', '--faults']);

  const runner = spawn(process.execPath, [RUNNER], { cwd: shop.folder, env: shop.environment() });
  runner.stdout.on('data', (text) => /^\[\d+\//m.test(String(text)) && runner.kill('SIGTERM'));
  expect(await once(runner, 'exit')).toEqual([130, null]);
  const logs = [project.run(['--shard', '1/2']), project.run(['--', '--shard=2/2'])];
  const tried = logs.join('').match(/, it does (nothing|not open):/g);
  expect(tried?.length).toBeLessThan(faults);
  project.analyze();
  expect(project.coverage.coverage_summary.proof).toMatchObject({ untried: 0, unnoticed: 4 });
});

test('a runner that cannot hook in says so, and gives no verdict', ({ shop }) => {
  const project = new Project(shop);
  project.spec('panel.spec.ts', FIVE_CLICKS);
  project.measure();
  const ignoresNodeOptions = "process.env = Object.defineProperty({ ...process.env }, 'NODE_OPTIONS', { get() {}, set() {} });";
  shop.write('playwright.config.ts', `${shop.read('playwright.config.ts')}\n${ignoresNodeOptions}`);
  shop.othello(['plan', '--faults']);
  expect(project.run([], { status: 1 })).toContain('could not hook into');
  project.analyze();
  expect(project.coverage.faults).toEqual([]);
});
