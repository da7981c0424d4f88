import { copyFileSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { launchOptions } from '../../../fixtures/support/chromium.js';
import { OTHELLO, ROOT, type Shop, test } from '../support/shop.ts';
import { COMMIT, OTHERS, VARIABLES } from './planted.js';
import { filesIn, layersOf, leaks } from './search.ts';

const SECRETS = { ...VARIABLES, ...OTHERS };

const SPEC = `import { expect, test } from '@playwright/test';
import { OTHERS as planted } from '../planted.js';
const button = (page, name) => page.getByRole('button', { name });
async function enterPartner(page, text) {
  await page.getByLabel('Partner').fill(text);
}
test('previews a hook', async ({ page }) => {
  await page.goto('/hooks');
  await page.getByLabel('Webhook URL').fill(\`https://chat.example/in/\${process.env.HOOK_SECRET}\`);
  await page.getByLabel('Certificate').fill(Object.values(planted)[1]);
  await enterPartner(page, process.env.PARTNER_SECRET);
  await button(page, 'Preview').click();
  await expect(page.getByRole('status')).toContainText(process.env.HOOK_SECRET);
});
test('follows links', async ({ page }) => {
  await page.goto('/magic/' + process.env.LOGIN_TOKEN);
  await expect(page.getByRole('heading')).toHaveText('Welcome');
  await page.goto('/search?k=' + encodeURIComponent(process.env.SEARCH_KEY));
  await expect(page.getByRole('heading')).toHaveText('Results');
});
test('creates a token', async ({ page }) => {
  await page.goto('/tokens');
  await button(page, 'Create token').click();
  await expect(button(page, 'Copy')).toBeVisible();
  if (process.env.BREAKS) throw new Error('No row for ' + process.env.DB_PASSWORD + ' or ' + planted.jwtInConsole);
});
test('opens the account', async ({ page, request }) => {
  await request.post('/api/users', { data: { name: 'qa', password: planted.passwordOfApiCall } });
  await page.goto('/account', { waitUntil: 'networkidle' });
  await button(page, 'Explain').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Account');
});
test('shows a password', async ({ page }) => {
  await page.goto('/login');
  await page.getByLabel('Phrase').fill(Object.values(planted).find((value) => value.startsWith('card')));
  await button(page, 'Show it').click();
  await expect(page.getByLabel('Phrase')).toHaveValue('another', { timeout: 100 });
});
test(\`rejects \${planted.passwordInTitle}\`, async ({ page }) => {
  await page.goto('/login');
  for (const text of [process.env.USER_PASSWORD, planted.passwordInTitle]) await page.getByLabel('Phrase').fill(text);
  throw new Error(\`Cannot connect with \${process.env.DB_PASSWORD} today\`);
});
for (const [name, path] of [['earlier', '/notes'], ['later', '/hints']]) {
  test(\`\${name} call\`, async ({ page }) => {
    await page.goto('/login');
    await page.getByLabel('Phrase').fill(name === 'later' ? planted.passwordOfLaterCall : planted.passwordOfOtherCall);
    await page.goto(path);
    await expect(page.getByRole('heading')).toBeVisible();
  });
}
`;

const AGENT_RESULT = {
  test_details: [
    { name: 'files a claim', status: 'failed', inputs: ['616', OTHERS.inputOfAgent, `Password: ${OTHERS.labelledInputOfAgent}`], error_message: `401 for ${OTHERS.tokenOfAgent}` },
  ],
};

/** A project whose commands leave all that they print in `printed`. */
class Planted {
  printed = '';

  constructor(readonly shop: Shop) {
    rmSync(join(shop.folder, 'tests'), { recursive: true });
    copyFileSync(join(import.meta.dirname, 'app.js'), join(shop.folder, 'server.js'));
    copyFileSync(join(import.meta.dirname, 'planted.js'), join(shop.folder, 'planted.js'));
    const baseURL = `http://127.0.0.1:${shop.port}`;
    const use = { baseURL, launchOptions, screenshot: 'on', viewport: { width: 500, height: 400 }, trace: { mode: 'on', screenshots: false, sources: false } };
    const logins = { httpCredentials: { username: 'qa', password: OTHERS.httpPassword }, extraHTTPHeaders: { 'X-Api-Key': OTHERS.headerKey } };
    const webServer = { command: 'node server.js', url: baseURL, env: { PORT: String(shop.port) } };
    const config = { testDir: 'tests', outputDir: 'test-results', workers: 1, reporter: [['json', { outputFile: 'test-results/report.json' }]], use: { ...use, ...logins }, webServer };
    shop.write('playwright.config.ts', `export default ${JSON.stringify(config)};`);
    shop.write('tests/all.spec.ts', SPEC);
    shop.write('e2e/.env.local', `MAPS_KEY=${OTHERS.inEnvFile}\n`);
    shop.write('othello.yml', JSON.stringify({ coverage_threshold: { target_percentage: 100 }, drafts: { settle_ms: 80, allow: ['write'] }, proof: { faults: ['lost_write'] } }));
  }

  run(command: string, args: string[], env = {}, status = 0) {
    const result = this.shop.run(command, args, env);
    this.printed += result.stdout + result.stderr;
    expect(result.status, result.stdout + result.stderr).toBe(status);
    return result.stdout;
  }

  othello(args: string[], env = {}) {
    return JSON.parse(this.run(OTHELLO, ['--json', ...args], env));
  }

  path(relative: string) {
    return join(this.shop.folder, relative);
  }

  /** Returns coverage.json. */
  finish(workspace: string, env = {}) {
    const [coverage] = [['analyze'], ['report'], ['plan', '--faults'], ['plan']].map((stage) => this.othello([...stage, '--workspace', workspace], env));
    return coverage;
  }

  leaks(...folders: string[]) {
    const files = folders.flatMap((folder) => [...filesIn(this.path(folder))]);
    return leaks(SECRETS, new Map([...files, ['the log', layersOf(Buffer.from(this.printed))]]));
  }
}

type Square = { label?: string; pattern?: string; route: Record<string, unknown>[] };
const routeTo = (coverage: Record<string, Square[]>, name: string) => [...coverage.pages, ...coverage.controls].find((square) => (square.label ?? square.pattern) === name)?.route;

test('no command writes or prints a planted secret, and what it writes still runs', async ({ shop }) => {
  const project = new Planted(shop);
  shop.playwright([], { status: 1, env: VARIABLES });
  const found = leaks(SECRETS, filesIn(project.path('test-results'))).map((leak) => leak.split(' ')[0]);
  const inTheRun = Object.keys(SECRETS).filter((name) => !name.endsWith('Agent'));
  expect(found, 'the search finds each secret in the traces').toEqual(expect.arrayContaining(inTheRun));

  await test.step('without the variables, in two calls or as two shards', () => {
    mkdirSync(project.path('later'));
    renameSync(project.path('test-results/all-later-call'), project.path('later/all-later-call'));
    shop.write('calls/logs/result_iteration-1.json', JSON.stringify(AGENT_RESULT));
    for (const input of ['test-results', 'later']) project.othello(['collect', input, '--workspace', 'calls']);
    const coverage = project.finish('calls');
    expect(project.leaks('calls')).toEqual([]);
    expect(coverage.tests.total).toBe(8);
    expect(routeTo(coverage, 'Tour')).toEqual([{ action: 'goto', url: '/magic/${LOGIN_TOKEN}', variables: ['LOGIN_TOKEN'] }]);
    expect(routeTo(coverage, 'Advanced')?.slice(1, 4)).toMatchObject([
      { value: 'https://chat.example/in/${HOOK_SECRET}' },
      { value_env: 'OTHELLO_SECRET_CERTIFICATE' },
      { value_env: 'PARTNER_SECRET' },
    ]);
    expect(routeTo(coverage, '/feeds/:id/all')?.at(-1)).toMatchObject({ action: 'click', name: 'All entries' });
    expect(JSON.stringify(coverage.pages)).toContain(`/commit/${COMMIT}`);

    // Only these two tests end on a page that shows no secret.
    const screenshots = readdirSync(project.path('calls/screenshots')).filter((name) => name.endsWith('.png'));
    const harmless = ['all-follows-links/test-finished-1.png', `all-rejects-${OTHERS.passwordInTitle}/test-failed-1.png`];
    const contents = (folder: string, names: string[]) => new Set(names.map((name) => readFileSync(project.path(`${folder}/${name}`), 'base64')));
    expect(contents('calls/screenshots', screenshots)).toEqual(contents('test-results', harmless));

    project.othello(['collect', 'test-results', '--workspace', 'shard-1']);
    project.othello(['collect', 'later', '--workspace', 'shard-2']);
    project.othello(['collect', 'shard-1', 'shard-2', '--workspace', 'joined']);
    project.finish('joined');
    expect(project.leaks('joined')).toEqual([]);
    renameSync(project.path('later/all-later-call'), project.path('test-results/all-later-call'));
  });

  await test.step('with the variables, through the fault runner', () => {
    project.othello(['collect'], VARIABLES);
    project.othello(['analyze'], VARIABLES);
    project.othello(['report'], VARIABLES);
    project.othello(['plan', '--faults'], VARIABLES);
    project.run(process.execPath, ['othello-out/faults/run.cjs'], { ...VARIABLES, BREAKS: '1' });
    expect(project.printed).toContain('No row for *** or ');
    expect(project.leaks('othello-out')).toEqual([]);
  });

  await test.step('through probes and drafts', () => {
    const env = { ...VARIABLES, OTHELLO_SECRET_CERTIFICATE: OTHERS.pem };
    const { drafts_to_run: probes } = project.othello(['plan', '--drafts', 'tests/drafts'], env);
    expect(project.leaks('tests/drafts')).toEqual([]);
    shop.playwright(probes, { env });
    project.othello(['collect', '--partial'], env);
    project.othello(['analyze'], env);
    project.othello(['plan', '--drafts', 'tests/drafts'], env);
    expect(project.leaks('othello-out', 'tests/drafts')).toEqual([]);
    const specs = readdirSync(project.path('tests/drafts')).filter((name) => name.includes('.spec.'));
    const drafts = specs.map((name) => shop.read(`tests/drafts/${name}`)).join('\n');
    expect(drafts.replaceAll('\\', '')).not.toContain('***');
    for (const code of ['`/magic/${process.env.LOGIN_TOKEN}`', "encodeURIComponent(process.env.SEARCH_KEY ?? '')", 'in/${process.env.HOOK_SECRET}`']) expect(drafts).toContain(code);
    shop.playwright(['--grep', '@othello-draft', '--trace', 'off'], { env });
  });
});

test('the reporter hands over the httpCredentials that no request shows', ({ shop }) => {
  const project = new Planted(shop);
  shop.write(
    'tests/all.spec.ts',
    `import { expect, test } from '@playwright/test';
test('is signed in', async ({ page, httpCredentials }) => {
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: \`<button>Forget \${httpCredentials.password}</button>\` }));
  await page.goto('/');
  await expect(page.getByRole('button')).toBeVisible();
});`,
  );
  project.printed = shop.playwright(['--reporter', join(ROOT, 'npm/othello-coverage/reporter.js')], { env: { OTHELLO_BINARY: OTHELLO } });
  expect(shop.read('othello-out/results/gaps.csv')).toContain('Forget ***');
  expect(project.leaks('othello-out')).toEqual([]);
});
