import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { OTHELLO, ROOT, test, type Shop } from '../support/shop.ts';

type Square = { label?: string; pattern?: string; route?: { name?: string; url?: string }[] };

const RUNNER = 'othello-out/explore/run.cjs';

const testOf = (user: string) => `test('${user} signs in', async ({ page }) => {
  page.on('dialog', (dialog) => dialog.accept());
  await page.goto('/login');
  await page.getByLabel('Name').fill('${user}');
  await page.getByLabel('Password').fill('open-sesame-42');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('heading')).toHaveText('Club');
});`;

/** The club's site, with a test for each user, and a clean-up that writes. */
function prepare(shop: Shop, users: string[]) {
  rmSync(join(shop.folder, 'tests'), { recursive: true });
  copyFileSync(join(import.meta.dirname, 'app.js'), join(shop.folder, 'server.js'));
  const cleanUp = "test.afterEach(({ page }) => page.evaluate(() => fetch('/clean-up', { method: 'POST' }).then(() => {})));";
  shop.write('tests/club.spec.ts', ["import { expect, test } from '@playwright/test';", cleanUp, ...users.map(testOf)].join('\n'));
  shop.write('othello.yml', 'hazards: [{ name: Spring clean, kind: delete }]');
  return shop.measure();
}

const find = (coverage: { pages: Square[]; controls: Square[] }, name: string) => [...coverage.pages, ...coverage.controls].find((square) => (square.label ?? square.pattern) === name);

test('exploring finds what no test opens, changes nothing, and earns no credit', ({ shop }) => {
  const before = prepare(shop, ['ada', 'bob']);
  expect(before.coverage_summary).toMatchObject({ explored: false });
  shop.write('unexplored.json', JSON.stringify(before));
  shop.write('requests.txt', '');

  const { status, stdout, stderr } = shop.run(process.execPath, [join(ROOT, 'npm/othello-coverage/othello-coverage.js'), 'explore'], { OTHELLO_BINARY: OTHELLO });
  expect(status, stdout + stderr).toBe(0);
  // One walk for each user and one for a guest, each after its test.
  expect(shop.read('requests.txt')).toBe('POST /login\nPOST /clean-up\n'.repeat(3));
  expect(readdirSync(join(shop.folder, 'othello-out/explore')).filter((name) => name.endsWith('.zip'))).toEqual([]);
  expect(new Set(shop.read('articles.txt').match(/^ada .*/gm)).size).toBeLessThan(6);

  const after = shop.othello(['analyze', '--baseline', 'unexplored.json']);
  expect(after).toMatchObject({ iteration: 1, tests: before.tests, evidence: { complete: true }, baseline: { lost: [], new_gaps: [] } });
  expect(after.coverage_summary).toMatchObject({ explored: true, visited_pages: before.coverage_summary.visited_pages, tested_elements: before.coverage_summary.tested_elements });
  expect(Object.fromEntries(after.pages.map(({ pattern, unopened }: { pattern: string; unopened?: string }) => [pattern, unopened ?? 'opened']))).toEqual({
    '/': 'opened',
    '/articles': 'opened',
    '/articles/:slug': 'opened',
    '/cellar': 'opened',
    '/gone': 'error',
    '/lang/:language': 'may_do_harm',
    '/login': 'opened',
    '/logout': 'may_do_harm',
    '/settings': 'opened',
    '/staff': 'opened',
    '/tools/go': 'may_do_harm',
  });
  expect(find(after, '/staff')).toMatchObject({ opens_for: ['ada'], closed_to: ['(guest)', 'bob'] });
  for (const label of ['New name', 'Number', 'Light', 'Comment', 'Rota']) expect(find(after, label), label).toMatchObject({ state: 'untested', found_by_exploring: true });
  expect(find(after, 'Report')).toMatchObject({ role: 'link' });
  expect(find(after, 'Tidy')).toMatchObject({ purpose: 'deletes' });
  expect(find(after, 'Retry')).toBeUndefined();
  expect(find(after, 'New name')?.route?.map(({ name, url }) => name ?? url)).toEqual(['/login', 'Name', 'Password', 'Sign in', '/', 'More', 'Rename…']);
  expect(after.findings).toMatchObject([{ kind: 'page_error', page: '/cellar', test: null }, { kind: 'broken_link', page: '/gone' }]);

  // It outlasts a later run, and comes to another workspace in a baseline.
  shop.write('explored.json', JSON.stringify(after));
  expect(shop.measure().coverage_summary).toEqual(after.coverage_summary);
  shop.othello(['collect', '--fresh']);
  expect(shop.othello(['analyze']).coverage_summary.explored).toBe(false);
  expect(shop.othello(['analyze', '--baseline', 'explored.json'])).toMatchObject({ coverage_summary: after.coverage_summary, baseline: { new_gaps: [], vanished: [] } });
});

test('exploring keeps to its budget, goes on where it stopped, and is replaced by the next', ({ shop }) => {
  prepare(shop, ['bob']);
  const explore = (...args: string[]) => shop.run(process.execPath, [RUNNER, ...args], {});
  const analyze = (...args: string[]) => (shop.othello(['collect']), shop.othello(['analyze', ...args]));
  shop.othello(['plan', '--explore', '--budget', '0.001']);
  expect(explore('--shard', '1/2').stdout).toMatch(/Pages opened: 1\..* The time is up/);
  expect(explore('--shard', '1/2').stdout).toMatch(/Pages opened: 2\./);
  shop.write('baseline.json', JSON.stringify(analyze()));

  shop.write('othello.yml', '');
  expect(explore()).toMatchObject({ status: 2, stderr: expect.stringContaining('`hazards`') });

  shop.write('released', '');
  shop.write('othello.yml', 'coverage: { ignore: [{ url: "/articles*", reason: Later }, { name: Spring clean, reason: Later }] }');
  shop.othello(['plan', '--explore']);
  expect(explore('--shard', '1/2').status).toBe(0);
  expect(explore('--shard', '1/2').stdout).toContain('has finished');
  const { baseline, exploration, ...coverage } = analyze('--baseline', 'baseline.json');
  expect(new Set(exploration.map(({ walk }: { walk: { exploration: number } }) => walk.exploration)).size).toBe(1);
  expect(baseline.new_gaps).toContain(coverage.controls.find(({ label }: Square) => label === 'Fax').id);
});
