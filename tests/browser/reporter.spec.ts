import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { OTHELLO, ROOT, test, type Shop } from './support/shop.ts';

const REPORTER = join(ROOT, 'npm/othello-coverage/reporter.js');
const PLAYWRIGHT = join(ROOT, 'node_modules/@playwright/test/cli.js');

/** Two tests, each of which is alone in opening a page. */
function prepare(shop: Shop) {
  rmSync(join(shop.folder, 'tests'), { recursive: true });
  for (const name of ['cart', 'login']) {
    shop.write(`tests/${name}.spec.ts`, `import { expect, test } from '@playwright/test';
test('${name}', async ({ page }) => {
  await page.goto('/${name}');
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  if (process.env.HANG) { console.log('hanging'); await page.waitForTimeout(20000); }
});`);
  }
  const run = (args: string[], env = {}) => shop.run(process.execPath, [PLAYWRIGHT, ...args], { OTHELLO_BINARY: OTHELLO, ...env });
  const coverage = () => JSON.parse(shop.read('othello-out/results/coverage.json'));
  const tested = () => coverage().pages.filter((page: { state: string }) => page.state === 'tested').map((page: { pattern: string }) => page.pattern);
  return { run, coverage, tested };
}

test('a second run replaces the first, a filtered one adds to it, and only a gate changes the exit code', async ({ shop }) => {
  const { run, coverage, tested } = prepare(shop);
  const args = ['test', `--reporter=dot,${REPORTER}`];
  expect(run([...args, '--list']).status).toBe(0);
  expect(existsSync(join(shop.folder, 'othello-out'))).toBe(false);

  expect(run([...args, 'cart'])).toMatchObject({ status: 0, stderr: expect.stringContaining('the coverage of those alone') });
  const verdicts = '{ "format_version": 1, "verdicts": {} }';
  shop.write('othello-out/logs/othello-verdicts.json', verdicts);
  const whole = run(args, { OTHELLO_FAIL_UNDER: '90' });
  expect(whole.status).toBe(1);
  expect(whole.stderr).toMatch(/^Coverage: [^]*^What to test next[^]*^Report: othello-out.reports.index.html\n$/m);
  expect(whole.stderr).not.toContain('Next:');
  expect(shop.read('othello-out/logs/othello-verdicts.json')).toBe(verdicts);
  expect(coverage()).toMatchObject({ iteration: 1, tests: { passed: 2 } });
  expect(shop.read('othello-out/.gitignore')).toBe('*\n');

  expect(run([...args, '--grep', 'login'], { OTHELLO_FAIL_ON: 'failed' }).status).toBe(0);
  expect(tested()).toEqual(['/cart', '/login']);
  expect(run([...args, 'cart'], { OTHELLO_BINARY: '' })).toMatchObject({ status: 0, stderr: expect.stringContaining('binary is missing') });

  const before = shop.read('othello-out/results/coverage.json');
  const child = spawn(process.execPath, [PLAYWRIGHT, ...args], { cwd: shop.folder, env: { ...shop.environment(), OTHELLO_BINARY: OTHELLO, HANG: '1' } });
  child.stdout.on('data', (text) => String(text).includes('hanging') && child.kill('SIGINT'));
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(shop.read('othello-out/results/coverage.json')).toBe(before);
});

test('shards give a figure only when all are there, in one folder or through merge-reports', ({ shop }) => {
  const { run, coverage, tested } = prepare(shop);
  const shard = (number: number) => run(['test', `--shard=${number}/2`, `--reporter=blob,${REPORTER}`], { OTHELLO_FAIL_UNDER: '1', PLAYWRIGHT_BLOB_OUTPUT_FILE: `blobs/${number}.zip` });
  expect(shard(2)).toMatchObject({ status: 0, stderr: expect.stringContaining('1/2 shards') });
  expect(existsSync(join(shop.folder, 'othello-out/results/coverage.json'))).toBe(false);
  expect(shard(1).status).toBe(0);
  expect([coverage().evidence.complete, tested()]).toEqual([true, ['/cart', '/login']]);

  rmSync(join(shop.folder, 'othello-out'), { recursive: true });
  expect(run(['merge-reports', `--reporter=${REPORTER}`, 'blobs']).status).toBe(0);
  expect([coverage().evidence.complete, tested()]).toEqual([true, ['/cart', '/login']]);
});
