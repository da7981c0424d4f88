// Hands a Playwright run to Othello's stages. All the analysis is theirs.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { findBinary } = require('./binary.js');
const { jsonReport } = require('./json-report.js');

/** @import { FullConfig, FullResult, Reporter, Suite, TestError } from '@playwright/test/reporter' */

/** Each option is the flag of that name. `failUnder` is `--fail-under`, and can also be set as OTHELLO_FAIL_UNDER. */
const GLOBAL = ['workspace', 'config', 'lang'];
const GATES = ['failUnder', 'failOn', 'failOnViewpoints'];

/** Playwright's own options that are followed by a value, which is then no file to run. */
const TAKES_A_VALUE = /^(-[cj]|--(config|workers|reporter|trace|shard|retries|repeat-each|timeout|global-timeout|max-failures|output|browser|tsconfig))$/;
const CHOOSES_TESTS = /^(-[gG]|--(grep|project|last-failed|only-changed|test-list))/;

/** Whether the command line runs only some of the tests. */
function isFiltered() {
  const start = process.argv.indexOf('test');
  const args = start < 0 ? [] : process.argv.slice(start + 1);
  return args.some((arg, at) => CHOOSES_TESTS.test(arg) || (!arg.startsWith('-') && !TAKES_A_VALUE.test(args[at - 1] ?? '')));
}

/** @implements {Reporter} */
class OthelloReporter {
  /** @type {TestError[]} */
  #errors = [];
  /** @type {{ config: FullConfig, root: Suite } | undefined} */
  #run;
  #options;
  #workspace;

  /** @param {Record<string, unknown>} options */
  constructor(options = {}) {
    this.#options = options;
    this.#workspace = this.#option('workspace') ?? 'othello-out';
  }

  printsToStdio() {
    return false;
  }

  /** @param {FullConfig} config @param {Suite} root */
  onBegin(config, root) {
    this.#run = { config, root };
  }

  /** @param {TestError} error */
  onError(error) {
    this.#errors.push(error);
  }

  /** @param {FullResult} result */
  async onEnd(result) {
    if (process.argv.includes('--list')) return;
    try {
      if (result.status === 'interrupted') {
        this.#say('the run was interrupted, so the earlier report stays', '実行が中断されたため、以前のレポートをそのまま残します');
        return;
      }
      if (this.#measure(result)) return;
    } catch (error) {
      // An exception in a reporter would fail the run.
      console.error(`Othello: ${/** @type {Error} */ (error).message}`);
    }
    return this.#flags(GATES).length > 0 && result.status === 'passed' ? { status: /** @type {const} */ ('failed') } : undefined;
  }

  /** Returns whether nothing stands against the gates. @param {FullResult} result */
  #measure(result) {
    if (!this.#run || this.#run.root.allTests().length === 0 && !this.#run.config.shard) return false;
    const { config, root } = this.#run;
    findBinary();
    if (!fs.existsSync(this.#workspace)) {
      fs.mkdirSync(this.#workspace, { recursive: true });
      fs.writeFileSync(join(this.#workspace, '.gitignore'), '*\n');
    }
    const [isPart, shards] = [isFiltered(), this.#shardsSoFar(config)];
    const has = (/** @type {string} */ name) => fs.existsSync(join(this.#workspace, name));
    // A plan's loop, the other shards and the tests that a filter left out all need what is there.
    const adds = has('test-instructions') && fs.readdirSync(join(this.#workspace, 'test-instructions')).length > 0
      || shards.length > 1 || (isPart && has('results/coverage.json'));
    // The report is not masked, so it stays out of the workspace.
    const folder = fs.mkdtempSync(join(tmpdir(), 'othello-'));
    try {
      const report = join(folder, 'report.json');
      fs.writeFileSync(report, JSON.stringify(jsonReport(config, root, result, this.#errors)));
      if (!this.#stage(['collect', ...(adds ? [] : ['--fresh', '--keep-verdicts']), ...(adds && isPart ? ['--partial'] : []), report])) return false;
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
    if (config.shard && shards.length < config.shard.total) {
      fs.writeFileSync(this.#shardsFile, JSON.stringify({ total: config.shard.total, shards }));
      const done = `${shards.length}/${config.shard.total}`;
      this.#say(
        `${done} shards are in ${this.#workspace}. For the figure, run the others here, or give this reporter to merge-reports`,
        `シャード ${done} を ${this.#workspace} に取り込みました。残りをここで実行するか、merge-reports にこのレポーターを指定すると、数値を表示します`,
      );
      return true;
    }
    fs.rmSync(this.#shardsFile, { force: true });
    console.error();
    const passed = this.#stage(['analyze', '--no-next', ...this.#flags(['baseline'])], true) && this.#stage(['report', ...this.#flags([...GATES, 'build'])], true);
    if (isPart && adds) this.#say('only some tests ran, and the others keep their earlier results', '一部のテストだけを実行したため、ほかのテストは以前の結果のままです');
    if (isPart && !adds) this.#say('only some tests ran, and this is the coverage of those alone', '一部のテストだけを実行したため、そのテストだけのカバレッジです');
    return passed;
  }

  get #shardsFile() {
    return join(this.#workspace, 'othello-shards.json');
  }

  /** The shards of this run that the workspace will hold. A shard that comes again begins a new run. @param {FullConfig} config */
  #shardsSoFar({ shard }) {
    if (!shard) return [];
    const earlier = fs.existsSync(this.#shardsFile) ? JSON.parse(fs.readFileSync(this.#shardsFile, 'utf8')) : {};
    return earlier.total === shard.total && !earlier.shards.includes(shard.current) ? [...earlier.shards, shard.current] : [shard.current];
  }

  /** The log of a stage that works is shown only if it is asked for. @param {string[]} args */
  #stage(args, showsLog = false) {
    const { status, stderr, error } = spawnSync(findBinary(), [...this.#flags(GLOBAL), ...args], { encoding: 'utf8', maxBuffer: 1 << 26 });
    if (error) throw error;
    if (showsLog || status !== 0) console.error(stderr.trimEnd());
    return status === 0;
  }

  /** @param {string} name */
  #option(name) {
    const value = this.#options[name] ?? process.env[`OTHELLO_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`];
    return value === undefined || value === '' ? undefined : String(value);
  }

  /** @param {string[]} names */
  #flags(names) {
    return names.flatMap((name) => {
      const value = this.#option(name);
      return value === undefined ? [] : [`--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`];
    });
  }

  /** @param {string} en @param {string} ja */
  #say(en, ja) {
    console.error(`Othello: ${this.#option('lang') === 'ja' ? ja : en}`);
  }
}

module.exports = OthelloReporter;
