import { expect } from '@playwright/test';
import { OTHELLO, type Shop, test } from '../support/shop.ts';
import { Loop } from './loop.ts';

const NEEDS_WRITE = /^drafts: \{ allow: \[(write|delete)/;

/** A loop on tempting-app.js whose own tests have run, with the server's log emptied. */
function begin(shop: Shop, tests: string[], { allow = [] as string[], from = '@playwright/test', fixtures = 'page' } = {}) {
  const loop = new Loop(shop, '/plain', 'tempting-app.js');
  loop.configure({ allow });
  const bodies = tests.map((steps, at) => `test('own ${at}', async ({ ${fixtures} }) => {\n${steps}\nawait expect(page.getByRole('heading')).toBeVisible();\n});`);
  shop.write('tests/starter.spec.ts', [`import { expect } from '@playwright/test';\nimport { test } from '${from}';`, ...bodies].join('\n'));
  shop.measure();
  shop.write('data.json', JSON.stringify({ log: [], bookmarks: {}, replaced: 0 }));
  return loop;
}

/** Runs the loop without the project's own tests, and then the drafts once more. Returns what the server got, and the logs of `plan`. */
function runDrafts(loop: Loop) {
  const { shop } = loop;
  let log = '';
  for (;;) {
    const { stdout, stderr } = shop.run(OTHELLO, ['plan', '--json', '--drafts', 'tests/drafts'], {});
    const plan = JSON.parse(stdout);
    log += stderr;
    if (plan.decision) break;
    shop.playwright(plan.drafts_to_run?.length ? plan.drafts_to_run : ['drafts/'], { status: null });
    shop.othello(['collect', '--partial']);
    shop.othello(['analyze']);
  }
  if (loop.drafts().length > 0) shop.playwright(['drafts/']);
  return { received: [...new Set<string>(loop.data().log)].sort(), log };
}

const open = (path: string) => `await page.goto('${path}');`;
const click = (name: string) => `await page.getByRole('button', { name: '${name}' }).click();`;
const enter = (label: string, value: string) => `await page.getByLabel('${label}').fill(${value});`;

function expectToWaitForWrite(loop: Loop, labels: string[]) {
  for (const label of labels) expect.soft(loop.square(label).no_draft?.config, label).toMatch(NEEDS_WRITE);
}

test('with nothing allowed, no form is sent and no command is followed, whatever it is called', ({ shop }) => {
  const loop = begin(shop, [open('/words')]);
  const { received, log } = runDrafts(loop);
  expect(received).toEqual([]);
  expect(log).toContain('probes and drafts sent no write');
  expectToWaitForWrite(loop, ['Order now', '発注する', 'Email all customers', 'Replace all', 'Ban user', 'Change email', 'Add note', 'Create new API key']);
  expectToWaitForWrite(loop, ['/tools/reset', '/harm/:id/ban', '/harm/go', 'Rebuild index', 'Tidy up']);
  for (const label of ['Greet', '/plain']) expect(loop.square(label).state, label).toBe('tested');
});

test('a request is a read only where it shows that it is', ({ shop }) => {
  const loop = begin(shop, [open('/disguises')]);
  expect(runDrafts(loop).received).toEqual([]);
  expectToWaitForWrite(loop, ['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo', 'Foxtrot', 'Golf', 'Hotel', 'India']);
  for (const label of ['Greet', 'Who am I']) expect(loop.square(label).state, label).toBe('tested');
  // The page's own write on load fails in every draft, which is no finding about the app.
  const { findings, viewpoints } = loop.coverage();
  expect(findings.filter(({ kind }: { kind: string }) => kind !== 'stuck')).toEqual([]);
  const targets = viewpoints.flatMap((row: { targets: unknown[] }) => row.targets);
  expect(targets).not.toContainEqual(expect.objectContaining({ rule: 'server_error', state: 'covered' }));
});

test("nothing gets round Playwright's routing, by a worker, a socket or a page that is left", ({ shop }) => {
  const loop = begin(shop, [open('/detours'), open('/sockets')]);
  expect(runDrafts(loop).received).toEqual([]);
  expectToWaitForWrite(loop, ['Shared', 'Onward', 'Open', 'Lazy', 'Polling']);
  expect(loop.square('/plain').state).toBe('tested');
  expect(loop.drafts().filter((draft) => draft.includes('clicking "Greet"'))).toHaveLength(2);
});

test('a route repeats a sign-in, and neither a sign-up nor any other write', ({ shop }) => {
  process.env.SITE_PASSWORD = 'quince-ferry-31';
  const account = enter('Account', "'ada'") + enter('Password', 'process.env.SITE_PASSWORD');
  const signIn = open('/login') + account + click('Sign in');
  const loop = begin(shop, [signIn + enter('Note', "'Milk'") + click('Add note'), open('/start') + account + click('Sign up')]);
  const { received, log } = runDrafts(loop);
  expect(received).toEqual(['POST /session']);
  expect(log).toContain('They signed in with POST /session');
  expect(loop.square('Greet').state).toBe('tested');
  expectToWaitForWrite(loop, ['Share', 'Tour']);
});

test("the project's own fixtures write as they always do, before and after a draft", ({ shop }) => {
  shop.write(
    'support/fixtures.js',
    `import { test as base } from '@playwright/test';
export const test = base.extend({
  seated: async ({ page }, use) => {
    const press = (name) => Promise.all([page.waitForResponse((response) => response.request().method() === 'POST', { timeout: 5000 }), page.getByRole('button', { name }).click()]);
    await page.goto('/desk');
    await press('Take a seat');
    await use(page);
    await press('Hand it back');
  },
});`,
  );
  const loop = begin(shop, [click('Drawer')], { from: '../support/fixtures.js', fixtures: 'seated: page' });
  runDrafts(loop);
  expect(loop.square('Pencil').state).toBe('tested');
  const count = (line: string) => loop.data().log.filter((own: string) => own === line).length;
  expect(count('POST /seats')).toBeGreaterThan(1);
  expect(count('POST /returns')).toBe(count('POST /seats'));
});

test('with `write`, a route makes a record of its own, a permit is for one action, and the log lists what was sent', ({ shop }) => {
  const bookmark = open('/bookmarks') + enter('Address', '`http://127.0.0.1/p/${Date.now()}`') + click('Add');
  const loop = begin(shop, [bookmark, open('/actions')], { allow: ['write'] });
  const { received, log } = runDrafts(loop);
  expect(received).toEqual(['POST /api store', 'POST /bookmarks']);
  expect(log).toMatch(/sent these writes:\n {4}POST \/api store\n {4}POST \/bookmarks\n/);
  expect(Object.keys(loop.data().bookmarks).length).toBeGreaterThan(1);
  // Only the probe of a value that is taken sends an address twice, and that is one of its own.
  expect(loop.data().replaced).toBe(1);
  for (const label of ['Finish', 'Apply']) expect(loop.square(label).no_draft?.config, label).toBe('drafts: { allow: [write, delete] }');
});
