import { join } from 'node:path';
import { expect } from '@playwright/test';
import { OTHELLO, ROOT, test } from '../support/shop.ts';
import { Loop } from './loop.ts';

const PASSWORD = 'plum-harbour-58';

const HELPERS = `import { test as base } from '@playwright/test';
export { expect } from '@playwright/test';
export const test = base.extend({ fresh: [async ({ request }, use) => use(await request.post('/reset')), { auto: true }] });
export async function signIn(page, user) {
  await page.request.post('/session', { form: { user, password: '${PASSWORD}' } });
}`;

const STARTER = `import { expect, signIn, test } from '../helpers.js';
test('the list opens', async ({ page }) => {
  await signIn(page, 'ann');
  await page.goto('/');
  await expect(page.getByRole('heading')).toHaveText('Expenses');
});
test('the audit opens', async ({ page }) => {
  await signIn(page, 'root');
  await page.goto('/audit');
  await expect(page.getByRole('heading')).toHaveText('Audit');
});`;

test('`draft` writes tests in the idiom of the project that catch its bugs, and keeps only the proven ones', { tag: '@slow' }, ({ shop }) => {
  test.setTimeout(900_000);
  const loop = new Loop(shop, '/', 'ledger-app.js');
  loop.configure({ allow: ['write', 'delete'] });
  shop.write('helpers.js', HELPERS);
  shop.write('tests/starter.spec.ts', STARTER);
  const command = (...args: string[]) => shop.run(process.execPath, [join(ROOT, 'npm/othello-coverage/othello-coverage.js'), ...args], { OTHELLO_BINARY: OTHELLO });
  const { status, stderr } = command('draft', 'tests/drafts', '--', '--project=guest');
  expect(status, stderr).toBe(0);
  expect(loop.coverage().tests.failed).toBe(0);

  const specs = loop.files().map((file) => shop.read(`tests/drafts/${file}`));
  expect(specs.join()).not.toContain(PASSWORD);
  const adding = specs.find((spec) => spec.includes('"Add" with valid input keeps what was entered'));
  expect(adding).toMatch(/import { signIn } from '..\/..\/helpers.js';[^]*test.beforeEach.*\n {2}await signIn\(page, '(ann|root)'\);/);
  expect(adding).toMatch(/name: 'Delete' }\).click\(\);\s+await expect\(.*toBeHidden/);
  // Nothing shows whether a reminder was stored, so no test could notice that it was not.
  expect(specs.join()).not.toContain('"Save reminder"');
  expect(loop.square('Save reminder').no_draft?.message).toContain('still passed when its change is not saved');

  for (const [bug, title] of Object.entries({
    'wrong total': '/ shows',
    'lost note': 'keeps what was entered',
    twins: 'a value that is taken',
    'open audit': 'the login "ann" is kept from /audit',
    'dead filter': 'filtering by "Keyword"',
  })) {
    shop.write('bug', bug);
    expect(shop.playwright(['--project=guest', '--trace=off', '--grep', title], { status: 1 }), bug).toMatch(/\d+ failed/);
  }
});

test('`draft` leaves no probe behind that would keep the suite from loading', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/luck');
  loop.configure({ test_module: './missing.js' });
  const { status, stderr } = shop.run(process.execPath, [join(ROOT, 'npm/othello-coverage/othello-coverage.js'), 'draft', 'tests/drafts'], { OTHELLO_BINARY: OTHELLO });
  expect(stderr).toMatch(/, [1-9]\d* probes?\n/);
  expect(status).not.toBe(0);
  shop.playwright([]);
});

test('`prove` breaks only the tests of its spec, and `skill` installs the skill', ({ shop }) => {
  const loop = new Loop(shop, '/luck');
  shop.measure();
  shop.write(
    'tests/new.spec.ts',
    `import { expect, test } from '@playwright/test';
test('greets', async ({ page }) => {
  await page.goto('/luck');
  await page.getByText('Greet').click();
  await expect(page.locator('#said')).toHaveText('Hello');
});`,
  );
  const command = (...args: string[]) => shop.run(process.execPath, [join(ROOT, 'npm/othello-coverage/othello-coverage.js'), ...args], { OTHELLO_BINARY: OTHELLO });
  const { status, stderr } = command('prove', 'tests/new.spec.ts');
  expect(status, stderr).toBe(0);
  expect(loop.square('Greet')).toMatchObject({ proof: 'proven' });
  expect(loop.coverage().faults.filter(({ test: id }: { test: string }) => !id.includes('new.spec.ts'))).toEqual([]);

  expect(command('skill').status).toBe(0);
  expect(shop.read('.claude/skills/othello/SKILL.md')).toContain('npx othello show');
  expect(command('draft').status).toBe(2);
});
