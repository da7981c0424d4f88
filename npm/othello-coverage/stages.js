// Runs Othello's stages, Playwright and the runners, for the commands of othello-coverage.js.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { findBinary } = require('./binary.js');

/** The exit code of a `plan` that has nothing left to plan. */
const FINISHED = 10;
/** A control that proof finds to be tested brings further faults. */
const ROUNDS_OF_PROOF = 2;

/** Ends this command with a program's exit code, unless that is among `good`. @param {import('node:child_process').SpawnSyncReturns<unknown>} result */
function requireSuccess({ status, error }, good = [0]) {
  if (error) throw error;
  if (status === null || !good.includes(status)) process.exit(status ?? 130);
}

class Stages {
  /** What the latest analysis has logged. Only the last one's is worth reading. */
  #log = '';

  /** @param {string[]} flags For each stage. @param {string[]} forPlaywright */
  constructor(flags, forPlaywright) {
    this.flags = flags;
    this.forPlaywright = forPlaywright;
  }

  /** Returns the stage's JSON document. @param {string[]} args */
  othello(args) {
    const result = spawnSync(findBinary(), [...args, '--json', ...this.flags], { encoding: 'utf8', maxBuffer: Infinity });
    const hasFailed = ![0, FINISHED].includes(result.status ?? 1);
    if (args[0] === 'analyze' && !hasFailed) this.#log = result.stderr;
    // This command takes the next step itself, and gives no plan to an agent.
    else process.stderr.write(hasFailed ? result.stderr : ownLines(result.stderr, args));
    requireSuccess(result, [0, FINISHED]);
    return JSON.parse(result.stdout);
  }

  /** Runs tests with traces, and returns the analysis. @param {string[]} filters Without any, the whole suite runs. */
  test(filters) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'othello-run-'));
    const remove = () => fs.rmSync(folder, { recursive: true, force: true });
    process.once('exit', remove);
    const output = path.join(folder, 'results');
    const args = ['test', ...filters, '--trace=on', `--output=${output}`, '--reporter=dot,json', ...this.forPlaywright];
    const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_NAME: path.join(folder, 'report.json') };
    // A test that fails is for the analysis to judge.
    requireSuccess(spawnSync(process.execPath, [findPlaywright(), ...args], { stdio: 'inherit', env }), [0, 1]);
    // The tests that the user's own arguments choose are the suite.
    const extent = filters.length > 0 ? ['--partial'] : this.forPlaywright.length > 0 ? ['--whole'] : [];
    this.othello(['collect', folder, ...extent]);
    process.off('exit', remove);
    remove();
    return this.othello(['analyze']);
  }

  /** @param {string | undefined} budget */
  explore(budget) {
    this.#follow(this.othello(['plan', '--explore', ...(budget ? [`--budget=${budget}`] : [])]).runner);
  }

  /** @param {string[]} specs @param {string[]} limits Further flags for the plan, which then gets one round. */
  prove(specs, limits) {
    for (let round = 0; round < (limits.length > 0 ? 1 : ROUNDS_OF_PROOF); round++) {
      const { runner, faults } = this.othello(['plan', '--faults', ...specs.map((spec) => `--spec=${spec}`), ...limits]);
      if (faults === 0) return;
      this.#follow(runner);
    }
  }

  report() {
    process.stderr.write(this.#log);
    requireSuccess(spawnSync(findBinary(), ['report', ...this.flags], { stdio: 'inherit' }));
  }

  /** Starts a runner, and takes in what it leaves in its folder. @param {string} runner */
  #follow(runner) {
    requireSuccess(spawnSync(process.execPath, [runner, '--', ...this.forPlaywright], { stdio: 'inherit' }));
    this.othello(['collect', path.dirname(runner)]);
    this.othello(['analyze']);
  }
}

/** A stage's log up to its hint at the next command, or to the plan for an agent. @param {string} log @param {string[]} args */
function ownLines(log, args) {
  const lines = log.split(/(?<=\n)/);
  if (args[0] === 'collect') return lines.filter((line) => line.startsWith('warning')).join('');
  const end = args.includes('--drafts') ? lines.findIndex((line, at) => at > 0 && !/^( |warning|Drafts|.*のドラフト)/.test(line)) : -1;
  return lines.slice(0, end).join('');
}

function findPlaywright() {
  for (const name of ['@playwright/test', 'playwright']) {
    try {
      return path.join(path.dirname(require.resolve(`${name}/package.json`, { paths: [process.cwd()] })), 'cli.js');
    } catch {
      // The project may have the other package.
    }
  }
  throw new Error('Playwright is not installed here. Run this in the folder where you run `npx playwright test`');
}

module.exports = { Stages };
