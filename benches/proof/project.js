// A copy of an app's suite under target/proof, in which Playwright and Othello run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const ROOT = resolve(import.meta.dirname, '../..');
const OTHELLO = process.env.OTHELLO ?? join(ROOT, 'target/release/othello');

/** The app's own config, with shorter waits, and the proxy if there is one. */
const CONFIG = `import own from './own.config.js';
const proxy = process.env.BREAKING_PROXY ? { server: process.env.BREAKING_PROXY, bypass: '<-loopback>' } : undefined;
const timeout = proxy ? 5000 : 10_000;
export default { ...own, timeout: proxy ? 30_000 : own.timeout, expect: { timeout }, use: { ...own.use, actionTimeout: timeout, proxy } };
`;

export class Project {
  /** @param {string} app @param {string} name */
  constructor(app, name) {
    this.app = app;
    this.top = join(ROOT, 'target/proof', `${app}-${name}`);
    this.folder = join(this.top, app === 'shop' ? 'shop' : `apps/${app}`);
  }

  /** @param {string[]} [faults] */
  create(faults) {
    rmSync(this.top, { recursive: true, force: true });
    const [source, filter] = [join(ROOT, this.app === 'shop' ? 'fixtures/shop' : `benches/corpus/apps/${this.app}`), (/** @type {string} */ path) => !/\/(recorded|test-results|othello-out|playwright)$/.test(path)];
    cpSync(source, this.folder, { recursive: true, filter });
    symlinkSync(join(ROOT, this.app === 'shop' ? 'fixtures/support' : 'benches/corpus/support'), join(this.top, 'support'));
    renameSync(join(this.folder, 'playwright.config.ts'), join(this.folder, 'own.config.ts'));
    writeFileSync(join(this.folder, 'playwright.config.ts'), CONFIG);
    writeFileSync(join(this.folder, 'othello.yml'), JSON.stringify({ proof: { faults } }));
    return this;
  }

  /** Makes every second test check only that some page is there, as a careless author's would. */
  weaken() {
    let number = 0;
    const weaken = (/** @type {string} */ test) => (number++ % 2 ? test : test.replace(/^( +)await expect\(.*;$/gm, "$1await expect(page.locator('body')).toBeVisible();"));
    for (const name of readdirSync(join(this.folder, 'tests')).filter((name) => name.endsWith('.spec.ts'))) {
      const path = join(this.folder, 'tests', name);
      writeFileSync(path, readFileSync(path, 'utf8').replace(/^( *)test\(.*?^\1\}\);$/gms, weaken));
    }
    return this;
  }

  /** @param {string[]} command @param {Record<string, string>} env */
  async run([program, ...args], env = {}) {
    const start = performance.now();
    const all = { ...process.env, CORPUS_OUTPUT: join(this.folder, 'test-results'), ...env };
    const child = spawn(program, args, { cwd: this.folder, env: all, stdio: ['ignore', 'pipe', 'pipe'] });
    let stdout = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    for (const stream of [child.stderr, ...(args.includes('--json') ? [] : [child.stdout])]) stream.on('data', (text) => appendFileSync(join(this.top, 'log.txt'), text));
    const [status] = await once(child, 'close');
    return { status, stdout, seconds: (performance.now() - start) / 1000 };
  }

  /** @param {string[]} args @param {Record<string, string>} env */
  playwright(args = [], env = {}) {
    return this.run([process.execPath, join(ROOT, 'node_modules/@playwright/test/cli.js'), 'test', ...args], env);
  }

  /** @param {string[]} args */
  async othello(...args) {
    const { status, stdout } = await this.run([OTHELLO, '--json', ...args]);
    if (status !== 0) throw new Error(`othello ${args.join(' ')} exited with ${status}; see ${this.top}/log.txt`);
    return JSON.parse(stdout);
  }

  async analyze() {
    await this.othello('collect');
    return this.othello('analyze');
  }

  /** Plans the faults and runs them. */
  async prove({ withPages = true } = {}) {
    const { runner } = await this.othello('plan', '--faults');
    const path = join(this.folder, 'othello-out/faults/plan.json');
    const plan = JSON.parse(readFileSync(path, 'utf8'));
    plan.targets = plan.targets.filter((/** @type {{ label: string }} */ { label }) => withPages || !label.startsWith('page '));
    writeFileSync(path, JSON.stringify(plan));
    const { seconds, stdout } = await this.run([process.execPath, runner]);
    return { seconds, runs: stdout.match(/^\[/gm)?.length ?? 0, coverage: await this.analyze() };
  }

  /** An analysis that a step has kept. @param {string} name */
  read(name) {
    return JSON.parse(readFileSync(join(this.top, `${name}.json`), 'utf8'));
  }

  /** @param {string} name @param {object} coverage */
  keep(name, coverage) {
    writeFileSync(join(this.top, `${name}.json`), JSON.stringify(coverage));
  }
}
