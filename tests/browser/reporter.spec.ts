import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { OTHELLO, ROOT, test, type Shop } from './support/shop.ts';

const REPORTER = join(ROOT, 'npm/othello-coverage/reporter.js');
const PLAYWRIGHT = join(ROOT, 'node_modules/@playwright/test/cli.js');

const spec = (name: string, html: string, steps: string, settings = '{}') => `import { expect, test } from '@playwright/test';
test.use(${settings});
(process.env.ONLY === '${name}' ? test.only : test)('${name}', async ({ page }) => {
  test.skip(process.env.SKIP === '${name}');
  if (process.env.HANG) { console.log('hanging'); await page.waitForTimeout(20000); }
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: ${JSON.stringify(`<h1>${name}</h1>${html}`)} }));
  await page.goto('/${name}');
  ${steps}
  await expect(page.getByRole('heading')).toBeVisible();
  expect(process.env.FAIL).not.toBe('${name}');
});`;

/** Two tests, on pages with one and seven buttons. Each presses one, which makes 4 of 10, or 40%. */
function prepare(shop: Shop, use = '') {
  rmSync(join(shop.folder, 'tests'), { recursive: true });
  shop.write('broken-setup.ts', `export default () => { throw new Error('the database is down'); };`);
  shop.write('playwright.config.ts', `import { launchOptions } from '../support/chromium.js';
export default {
  testDir: 'tests',
  globalSetup: process.env.SETUP,
  projects: [{ name: 'only' }],
  reporter: [['dot'], [${JSON.stringify(REPORTER)}, JSON.parse(process.env.OPTIONS ?? '{}')]],
  use: { baseURL: 'http://app.test', launchOptions, trace: { mode: 'on', screenshots: false, sources: false }, ${use} },
};`);
  const buttons = (names: string[]) => names.map((name) => `<button onclick="this.after('Pressed')">${name}</button>`).join('');
  const press = `await page.getByRole('button').first().click(); await expect(page.getByText('Pressed')).toBeVisible();`;
  shop.write('tests/small.spec.ts', spec('small', buttons(['Greet']), press));
  shop.write('tests/large.spec.ts', spec('large', buttons(['Open', 'Copy', 'Move', 'Print', 'Share', 'Pin', 'Rename']), press));
  const run = (args: string[], env = {}) => shop.run(process.execPath, [PLAYWRIGHT, ...args], { OTHELLO_BINARY: OTHELLO, ...env });
  const coverage = () => JSON.parse(shop.read('othello-out/results/coverage.json'));
  const gate = () => shop.run(OTHELLO, ['report', '--fail-on', 'failed'], {});
  return { run, coverage, gate };
}

const saying = (status: number, text: string) => ({ status, stderr: expect.stringContaining(text) });

test('leaving a test out never raises coverage, however it is done', ({ shop }) => {
  const { run, coverage } = prepare(shop);
  const gate = { OTHELLO_FAIL_UNDER: '80' };
  expect(run(['test', '--list']).status).toBe(0);
  expect(existsSync(join(shop.folder, 'othello-out'))).toBe(false);
  expect(run(['test'], { ...gate, ONLY: 'small' })).toMatchObject(saying(1, 'left out 1 test with no earlier result: [only] large.spec.ts:3'));

  // None of these arguments chooses tests.
  const whole = run(['test', '--add-reporter', 'null', '-u', 'none', '--shuffle', '7', '--project', 'only'], gate);
  expect(whole).toMatchObject(saying(1, 'coverage is 40.0%'));
  expect(whole.stderr).toMatch(/^Coverage: [^]*^What to test next[^]*^Report: othello-out.reports.index.html\n$/m);
  expect(whole.stderr).not.toContain('Next:');
  expect(coverage().evidence.complete).toBe(true);

  shop.write('second.config.ts', `import config from './playwright.config.ts';\nexport default { ...config, testMatch: 'small.spec.ts' };`);
  expect(run(['test', '--config', 'second.config.ts'], gate)).toMatchObject(saying(1, 'coverage is 40.0%'));
  expect(run(['test', 'large'], { ...gate, SKIP: 'large' })).toMatchObject(saying(1, 'coverage is 20.0%'));
});

test('a run of one spec says what it closed, and what it operated in vain', ({ shop }) => {
  const { run } = prepare(shop);
  run(['test']);
  const steps = `await page.getByRole('button', { name: 'Copy' }).click(); await expect(page.getByText('Pressed')).toBeVisible();
    await page.getByRole('button', { name: 'Print' }).click();`;
  shop.write('tests/more.spec.ts', shop.read('tests/large.spec.ts').replace(/await page.getByRole\('button'\).*/, steps));
  const { stderr } = run(['test', 'more']);
  expect(stderr).toMatch(/^These tests closed 1 gap\n.* on \/large \(left: .* and 2 more\)/m);
  expect(stderr).toMatch(/^They operate 1 control without credit.*\n.*"Print"/m);
});

test('a run in watch mode is added to the one before, and a deleted test loses its credit in any run', async ({ shop }) => {
  const { run, coverage } = prepare(shop);
  run(['test']);
  // Watch mode goes through the test server, as UI mode and editors do.
  const env = { ...shop.environment(), OTHELLO_BINARY: OTHELLO, PWTEST_WATCH: '1' };
  const watcher = spawn(process.execPath, [PLAYWRIGHT, 'test', 'small'], { cwd: shop.folder, env });
  watcher.stdout.once('data', () => watcher.stdin.write('\r'));
  await expect.poll(() => coverage().iteration, { timeout: 120_000 }).toBe(2);
  watcher.kill('SIGINT');
  await once(watcher, 'exit');
  expect(coverage()).toMatchObject({ tests: { passed: 2 }, coverage_summary: { percentage: 40 } });

  rmSync(join(shop.folder, 'tests/large.spec.ts'));
  expect(run(['test', '--grep', 'small']).status).toBe(0);
  expect(coverage()).toMatchObject({ tests: { total: 1 }, coverage_summary: { percentage: 20 } });
});

test('a rerun shows a flaky test, and no gate passes on the run before one that broke off', async ({ shop }) => {
  const { run, coverage, gate } = prepare(shop);
  expect(run(['test'], { FAIL: 'small' }).status).toBe(1);
  expect(run(['test', '--last-failed'], { OTHELLO_FAIL_ON: 'failed' })).toMatchObject(saying(0, '1 passed, 1 flaky'));

  const before = shop.read('othello-out/results/coverage.json');
  const child = spawn(process.execPath, [PLAYWRIGHT, 'test'], { cwd: shop.folder, env: { ...shop.environment(), OTHELLO_BINARY: OTHELLO, HANG: '1' } });
  child.stdout.on('data', (text) => String(text).includes('hanging') && child.kill('SIGINT'));
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(shop.read('othello-out/results/coverage.json')).toBe(before);
  expect(gate()).toMatchObject(saying(1, 'has begun and has not finished'));

  expect(run(['test'], { SETUP: './broken-setup.ts' })).toMatchObject(saying(1, 'the run was aborted: Error: the database is down'));
  expect(gate()).toMatchObject(saying(1, 'the database is down'));
  shop.write('tests/typo.spec.ts', 'test(');
  expect(run(['test'])).toMatchObject(saying(1, 'the run was aborted: SyntaxError'));
  expect(coverage().evidence.complete).toBe(false);

  expect(run(['test'], { OPTIONS: '{"fail-under":80}' })).toMatchObject(saying(1, 'no option "fail-under". Write "failUnder"'));
  rmSync(join(shop.folder, 'tests/typo.spec.ts'));
  expect(run(['test', '--grep', 'nothing', '--pass-with-no-tests'], { OTHELLO_BINARY: '' })).toMatchObject(saying(0, 'no binary'));
});

test('shards give a figure only when all are there, in one folder or through merge-reports', ({ shop }) => {
  const { run, coverage } = prepare(shop);
  const gate = { OTHELLO_FAIL_UNDER: '1' };
  const shard = (number: number) => run(['test', `--shard=${number}/2`, '--add-reporter=blob'], { ...gate, PLAYWRIGHT_BLOB_OUTPUT_FILE: `blobs/${number}.zip` });
  const merge = () => run(['merge-reports', `--reporter=${REPORTER}`, 'blobs'], { ...gate, OTHELLO_WORKSPACE: 'merged' });
  expect(shard(2)).toMatchObject(saying(0, 'wait for these of the 2 shards of the same commit: 1'));
  expect(existsSync(join(shop.folder, 'othello-out/results/coverage.json'))).toBe(false);
  expect(merge()).toMatchObject(saying(1, 'shard 1/2 is missing'));
  rmSync(join(shop.folder, 'merged'), { recursive: true });

  expect(shard(1)).toMatchObject(saying(0, 'Coverage: 40.0%'));
  expect(coverage().evidence.complete).toBe(true);
  expect(merge()).toMatchObject(saying(0, 'Coverage: 40.0%'));
});

test('what a color scheme or a touch screen hides is not listed', ({ shop }) => {
  const { run, coverage } = prepare(shop, `colorScheme: 'dark', hasTouch: true`);
  const html = `<style>.dark, .touch { display: none }
    @media (prefers-color-scheme: dark) { .dark { display: inline } .light { display: none } }
    @media (pointer: coarse) { .touch { display: inline } .mouse { display: none } }</style>
    <button class=dark>Dark</button><button class=light>Light</button><button class=touch>Touch</button><button class=mouse>Mouse</button>`;
  const shows = (...names: string[]) => `await expect(page.getByRole('button')).toHaveText(${JSON.stringify(names)});`;
  shop.write('tests/small.spec.ts', spec('project', html, shows('Dark', 'Touch')));
  shop.write('tests/large.spec.ts', spec('own', html, shows('Light', 'Mouse'), `{ colorScheme: 'light', hasTouch: false }`));
  shop.write('tests/third.spec.ts', spec('changed', html, `${shows('Dark', 'Touch')} await page.emulateMedia({ colorScheme: 'light' }); ${shows('Light', 'Touch')}`));
  expect(run(['test']).status).toBe(0);
  const controls: { name: string; pages: string[] }[] = coverage().controls;
  const on = (page: string) => controls.filter(({ pages }) => pages.includes(page)).map(({ name }) => name).sort();
  expect([on('/project'), on('/own'), on('/changed')]).toEqual([['Dark', 'Touch'], ['Light', 'Mouse'], ['Dark', 'Light', 'Touch']]);
});
