// What the runners' commands have in common: their arguments, the project that they start, and the ways in which that fails.
'use strict';

const path = require('node:path');
const { findConfig, namedConfig, projectOf } = require('./project.cjs');

/** A title, a label or a line of an error must not become a command to a CI runner. @param {string} text */
const inert = (text) => text.replace(/\p{Cc}/gu, ' ').replace(/^(\s*):(?=:)/, '$1: ').replace(/##(vso)?\[/g, '## $1[');

/** @param {number} time In milliseconds. */
const minutes = (time) => Math.max(1, Math.round(time / 60_000));

/**
 * @typedef {object} Errors
 * @property {(error: string | undefined) => string} notStarted
 * @property {(signal: string) => string} killed
 * @property {(name: string) => string} noConfig
 * @property {(folder: string) => string} noPlaywright
 * @property {string} interrupted
 * @property {string} usage
 */

/** @type {Errors} */
const en = {
  notStarted: (error) => `error: Playwright could not start the tests. ${error ? `The cause is: ${inert(error)}` : 'It gives the cause above.'}`,
  killed: (signal) => `error: Playwright was killed by the signal ${signal}. Run the same command to go on.`,
  noConfig: (name) => `error: the tests were recorded with the config ${inert(name)}, which is not here. Run this in the project's folder, or name the config with \`-- --config PATH\`.`,
  noPlaywright: (folder) => `error: Playwright is not installed in ${inert(folder)}. Install the project's packages, and run this in the folder where you run \`npx playwright test\`.`,
  interrupted: 'Interrupted. Run the same command to go on.',
  usage: 'Usage: node run.cjs [--shard CURRENT/TOTAL] [-- ARGUMENTS FOR PLAYWRIGHT TEST]',
};

/** @type {Errors} */
const ja = {
  notStarted: (error) => `error: Playwright がテストを開始できませんでした。${error ? `原因: ${inert(error)}` : '原因は上に表示されています。'}`,
  killed: (signal) => `error: Playwright がシグナル ${signal} で強制終了されました。同じコマンドで再開できます。`,
  noConfig: (name) => `error: テストの記録に使われた設定ファイル ${inert(name)} が見つかりません。プロジェクトのフォルダーで実行するか、\`-- --config パス\` で指定してください。`,
  noPlaywright: (folder) => `error: ${inert(folder)} には Playwright がインストールされていません。プロジェクトのパッケージをインストールし、\`npx playwright test\` を実行するフォルダーで実行してください。`,
  interrupted: '中断しました。同じコマンドで再開できます。',
  usage: '使い方: node run.cjs [--shard 番号/総数] [-- playwright test の引数]',
};

/** Why a runner cannot go on, and the exit code for it. */
class Failure extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Prints a failure, and returns its exit code. @param {unknown} error */
function explain(error) {
  if (!(error instanceof Failure)) throw error;
  console.error(error.message);
  return error.status;
}

/** One call of a runner. Its methods throw a `Failure`. */
class Command {
  #say;

  /** The shard is the runner's, on whichever side of `--` it stands. @param {string} lang */
  constructor(lang) {
    this.#say = lang === 'ja' ? ja : en;
    const rest = process.argv.slice(2).flatMap((arg) => (arg.startsWith('--shard=') ? arg.split('=') : [arg]));
    const at = rest.indexOf('--shard');
    const [, current, total] = (at < 0 ? '1/1' : (rest.splice(at, 2)[1] ?? '')).match(/^(\d+)\/(\d{1,4})$/)?.map(Number) ?? [];
    const isValid = current >= 1 && current <= total && (rest.length === 0 || rest[0] === '--');
    if (!isValid) throw new Failure(this.#say.usage, 2);
    this.shard = /** @type {[number, number]} */ ([current, total]);
    this.forPlaywright = rest.slice(1);
  }

  /** The project that a test belongs to. @param {{ config: import('./project.cjs').Config | null, file: string }} test */
  projectFor(test) {
    let config = namedConfig(this.forPlaywright);
    if (!config && test.config) {
      config = findConfig(test.config, test.file);
      if (!config) throw new Failure(this.#say.noConfig(path.posix.basename(test.config.path)), 2);
    }
    const { playwright, ...project } = projectOf(config);
    if (!playwright) throw new Failure(this.#say.noPlaywright(project.home), 2);
    return { ...project, playwright };
  }

  /**
   * Playwright prints for itself what goes wrong before it has a reporter, such as an error in the config.
   * @param {import('./launch.cjs').Ending} ending
   * @param {{ hasTests: boolean, error?: string } | undefined} start What the runner's reporter noted, if it got that far.
   */
  requireAWholeRun({ isInterrupted, signal }, start) {
    if (isInterrupted) throw new Failure(this.#say.interrupted, 130);
    if (signal) throw new Failure(this.#say.killed(signal), 1);
    if (!start || (start.error && !start.hasTests)) throw new Failure(this.#say.notStarted(start?.error), 1);
  }
}

module.exports = { Command, Failure, explain, inert, minutes };
