// One suite of one app: its recording, the bugs that it catches, and what Othello makes of it.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BENCH, CACHE, switchFolder } from './paths.js';

const ROOT = resolve(BENCH, '../..');
const OTHELLO = process.env.OTHELLO ?? join(ROOT, 'target/release/othello');
const PLAYWRIGHT = join(ROOT, 'node_modules/@playwright/test/cli.js');

/**
 * @typedef {{ place: string, passed: boolean, start: number, end: number, trace?: string }} Result
 * @typedef {{ digest: string, seconds: number, failed: string[], reach: Record<string, string[]>, caught: Record<string, boolean> }} Memory
 */

/** @param {string} folder @param {string} ending */
const filesIn = (folder, ending) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));

export class Suite {
  /** @param {string} app @param {string} name A project, or a folder in one. @param {string} [copy] A folder with a changed copy of the app's suites. */
  constructor(app, name, copy) {
    this.app = app;
    this.name = name;
    this.folder = copy ?? join(BENCH, 'apps', app);
    this.home = join(CACHE, 'runs', app, copy ? `${name}-changed` : name);
    mkdirSync(this.home, { recursive: true });
  }

  /** @param {string[]} command @param {Record<string, string>} env */
  async run([program, ...args], env = {}) {
    const start = performance.now();
    const child = spawn(program, args, { cwd: this.folder, env: { ...process.env, BUGS_CACHE: CACHE, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    let stdout = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
    for (const stream of [child.stderr, ...(args.includes('--json') ? [] : [child.stdout])]) stream.on('data', (text) => appendFileSync(join(this.home, 'log.txt'), text));
    const [status] = await once(child, 'close');
    return { status, stdout, seconds: (performance.now() - start) / 1000 };
  }

  /** @param {string} output A folder's name. @param {string[]} args @param {Record<string, string>} env */
  async playwright(output, args, env) {
    const folder = join(this.home, output);
    const { seconds } = await this.run([process.execPath, PLAYWRIGHT, 'test', `--project=${this.name.split('/')[0]}`, ...args], { ...env, BUGS_OUTPUT: folder });
    const report = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'));
    return { seconds, results: resultsIn(report) };
  }

  /** What was found out earlier, if neither the tests nor the bugs have changed since. @returns {Promise<Memory>} */
  async recorded() {
    const own = `${join(this.folder, this.name)}/`;
    const isRead = (/** @type {string} */ file) => file.startsWith(own) || !file.startsWith(join(this.folder, 'agents'));
    const files = [...filesIn(this.folder, '.ts').filter(isRead), join(BENCH, 'planted', `${this.app}.js`)].sort();
    const digest = files.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');
    const file = join(this.home, 'memory.json');
    const known = existsSync(file) && JSON.parse(readFileSync(file, 'utf8'));
    if (known?.digest === digest) return known;
    const { seconds, results } = await this.playwright('recorded', this.name.includes('/') ? [own] : [], { BUGS_TRACE: '1' });
    const failed = results.filter(({ passed }) => !passed).map(({ place }) => place);
    return this.#keep({ digest, seconds, failed, reach: this.#reach(results.filter(({ passed }) => passed)), caught: {} });
  }

  /** @param {Memory} memory */
  #keep(memory) {
    writeFileSync(join(this.home, 'memory.json'), JSON.stringify(memory));
    return memory;
  }

  /** For each bug, the tests that come to its code, the quickest first. @param {Result[]} results */
  #reach(results) {
    const lines = readFileSync(join(switchFolder(this.app), 'reached'), 'utf8').split('\n').map((line) => line.split(' '));
    /** @type {Record<string, string[]>} */
    const reach = {};
    for (const { place, start, end, trace } of results.toSorted((a, b) => a.end - a.start - (b.end - b.start))) {
      const onTheServer = lines.filter(([time]) => Number(time) >= start && Number(time) <= end).map(([, bug]) => bug);
      const events = trace ? spawnSync('unzip', ['-p', trace, '*.trace'], { encoding: 'utf8', maxBuffer: 2 ** 29 }).stdout : '';
      const inTheBrowser = Array.from(events.matchAll(/"text":"planted bug reached: ([\w-]+)/g), ([, bug]) => bug);
      for (const bug of new Set([...onTheServer, ...inTheBrowser])) (reach[bug] ??= []).push(place);
    }
    return reach;
  }

  /** The ids of the bugs with which some test fails twice. @param {import('./bugs.js').Bug[]} bugs */
  async catches(bugs) {
    const memory = await this.recorded();
    for (const { id } of bugs.filter(({ id }) => !(id in memory.caught))) {
      const tests = memory.reach[id] ?? [];
      // Tests that a helper declares share one line, so only their titles tell them apart.
      const titles = tests.map((title) => title.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|');
      const args = [`--grep= (${titles})( @\\S+)*$`, '--max-failures=1', '--retries=1'];
      const { results } = tests.length > 0 ? await this.playwright('with-bug', args, { BUG: id }) : { results: [] };
      memory.caught[id] = results.some(({ passed }) => !passed);
      this.#keep(memory);
    }
    return new Set(bugs.map(({ id }) => id).filter((id) => memory.caught[id]));
  }

  /** @param {string[]} args */
  async othello(...args) {
    const { status, stdout } = await this.run([OTHELLO, '--json', '--workspace', join(this.home, 'workspace'), ...args]);
    if (status !== 0) throw new Error(`othello ${args.join(' ')} exited with ${status}; see ${this.home}/log.txt`);
    return JSON.parse(stdout);
  }

  /** The folder with its report and its traces. */
  async traces() {
    await this.recorded();
    return join(this.home, 'recorded');
  }

  /** Its coverage.json, with no verdicts. @param {string[]} more Further inputs. */
  async analyze(...more) {
    const traces = await this.traces();
    rmSync(join(this.home, 'workspace'), { recursive: true, force: true });
    await this.othello('collect', traces, ...more);
    return this.othello('analyze');
  }

  /** Explores from this suite, and keeps the traces in a folder. Returns the seconds that it took. @param {string} folder */
  async explore(folder) {
    await this.analyze();
    const { runner } = await this.othello('plan', '--explore');
    const { seconds } = await this.run([process.execPath, runner], { BUGS_OUTPUT: join(this.home, 'explored') });
    rmSync(folder, { recursive: true, force: true });
    cpSync(dirname(runner), folder, { recursive: true });
    return seconds;
  }

  /** Lets Othello write drafts for this suite, with `write` and `delete` allowed. Returns the seconds that it took. @param {string} exploration @param {string} minutes */
  async draft(exploration, minutes) {
    await this.analyze(exploration);
    const config = join(this.home, 'othello.yml');
    writeFileSync(config, JSON.stringify({ drafts: { allow: ['write', 'delete'] }, coverage_threshold: { target_percentage: 100 } }));
    const flags = [`--budget=${minutes}`, `--config=${config}`, `--workspace=${join(this.home, 'workspace')}`];
    const command = [process.execPath, join(ROOT, 'npm/othello-coverage/othello-coverage.js'), 'draft', 'drafts', ...flags, '--', `--project=${this.name}`];
    const { status, seconds } = await this.run(command, { OTHELLO_BINARY: OTHELLO });
    if (status !== 0) throw new Error(`the loop of drafts exited with ${status}; see ${this.home}/log.txt`);
    return seconds;
  }

  /** Tries faults until none is left. A control that proof finds to be tested brings new ones. @param {string[]} [kinds] */
  async prove(kinds) {
    const config = join(this.home, 'othello.yml');
    writeFileSync(config, JSON.stringify({ proof: { faults: kinds } }));
    let seconds = 0;
    for (let round = 0; round < 2; round++) {
      const { runner, faults } = await this.othello('--config', config, 'plan', '--faults');
      if (faults === 0) break;
      seconds += (await this.run([process.execPath, runner], { BUGS_OUTPUT: join(this.home, 'with-fault') })).seconds;
      await this.othello('--config', config, 'collect', ...filesIn(join(this.home, 'workspace/faults'), '.jsonl'));
      await this.othello('--config', config, 'analyze');
    }
    return { seconds, coverage: await this.othello('--config', config, 'analyze') };
  }
}

/** The tests that ran, from Playwright's JSON report or one of its suites. @param {any} suite @param {string[]} outer The titles around it. @returns {Result[]} */
function resultsIn(suite, outer = []) {
  const titles = [...outer, suite.title].filter(Boolean);
  const resultOf = (/** @type {any} */ spec) => {
    const { status, startTime, duration, attachments } = spec.tests[0].results.at(-1) ?? {};
    if (!status || ['skipped', 'interrupted'].includes(status)) return [];
    const start = Date.parse(startTime);
    const trace = attachments.find((/** @type {{ name: string }} */ { name }) => name === 'trace')?.path;
    return { place: [...titles, spec.title].join(' '), passed: status === 'passed', start, end: start + duration, trace };
  };
  return [...(suite.specs ?? []).flatMap(resultOf), ...(suite.suites ?? []).flatMap((/** @type {any} */ inner) => resultsIn(inner, titles))];
}
