// Hands the facts of a Playwright run to Othello's binary, which decides what they mean.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { basename, dirname, join } = require('node:path');
const { findBinary } = require('./binary.js');
const { jsonReport } = require('./json-report.js');
const { listTests } = require('./listing.js');
const { Options } = require('./options.js');

/** @import { FullConfig, FullResult, Reporter, Suite, TestError } from '@playwright/test/reporter' */

/** @typedef {{ config: FullConfig, root: Suite }} Run */

/**
 * What is found out while the tests run.
 * @typedef {object} Inquiry
 * @property {string} folder A temporary folder. Nothing in it is masked, so it is not in the workspace.
 * @property {string | undefined} commit
 * @property {Promise<object> | undefined} listed
 */

/** The commit of the checkout that holds a folder, if it is in one. @param {string} folder */
function commitOf(folder) {
  const { status, stdout } = spawnSync('git', ['rev-parse', 'HEAD'], { cwd: folder, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * The blob reports that `merge-reports` is replaying, if it is. They know their shards and commits, which the merged run does not.
 * Playwright unpacks their attachments into `resources/` beside them.
 * @param {Suite} root
 */
function blobsOf(root) {
  const attachments = root.allTests().flatMap((test) => test.results.flatMap((result) => result.attachments));
  const trace = attachments.find(({ name, path }) => name === 'trace' && path && basename(dirname(path)) === 'resources');
  if (!trace?.path) return [];
  const folder = dirname(dirname(trace.path));
  return fs.readdirSync(folder).filter((name) => name.endsWith('.zip')).map((name) => join(folder, name));
}

/** @implements {Reporter} */
class OthelloReporter {
  #options;
  /** What Playwright is doing, which older versions do not say. */
  #mode;
  /** @type {Run | undefined} */
  #run;
  /** @type {TestError[]} */
  #errors = [];
  /** @type {Inquiry | undefined} */
  #inquiry;
  #stop = new AbortController();

  /** @param {Record<string, unknown>} options */
  constructor(options = {}) {
    this.#options = new Options(options);
    this.#mode = options._mode;
  }

  printsToStdio() {
    return false;
  }

  /** Playwright calls this before `onEnd` even if the run never began. @param {FullConfig} config @param {Suite} root */
  onBegin(config, root) {
    this.#run = { config, root };
  }

  onTestBegin() {
    if (this.#inquiry || !this.#run || this.#mode === 'merge') return;
    try {
      this.#inquiry = this.#inquire(this.#run.config);
      this.#call([]);
    } catch {
      // Whatever is wrong is still wrong when the run ends, and is said then.
    }
  }

  /** @param {TestError} error */
  onError(error) {
    this.#errors.push(error);
  }

  /** @param {FullResult} result */
  async onEnd(result) {
    if (!this.#run || this.#isOnlyListing(this.#run.root, result)) return;
    let [hasPassed, isMerging] = [false, this.#mode === 'merge'];
    try {
      const blobs = blobsOf(this.#run.root);
      isMerging ||= blobs.length > 0;
      if (result.status === 'interrupted' && !isMerging) {
        const ja = '実行が中断されたため、以前のレポートをそのまま残します。次の実行まで、どのゲートも合格しません';
        console.error(`Othello: ${this.#options.lang === 'ja' ? ja : 'the run was interrupted, so the earlier report stays. No gate passes until the next run'}`);
        this.#call([]);
      } else {
        const flags = blobs.length > 0 ? blobs.map((blob) => `--blob=${blob}`) : [`--account=${await this.#writeAccount(this.#run, result)}`];
        const { status, stderr } = this.#call(flags);
        console.error(`\n${stderr.trimEnd()}`);
        hasPassed = status === 0;
      }
    } catch (error) {
      // An exception in a reporter would fail the run.
      console.error(`Othello: ${/** @type {Error} */ (error).message}`);
    } finally {
      this.#stop.abort();
      if (this.#inquiry) fs.rmSync(this.#inquiry.folder, { recursive: true, force: true });
    }
    if (!this.#options.hasGate || hasPassed) return;
    if (isMerging) {
      // `merge-reports` exits with 0 whatever a reporter returns.
      process.once('exit', () => (process.exitCode ||= 1));
    }
    if (result.status === 'passed') return { status: /** @type {const} */ ('failed') };
  }

  /** A real run in which nothing failed has a result for each test, even for a skipped one. @param {Suite} root @param {FullResult} result */
  #isOnlyListing(root, result) {
    const tests = root.allTests();
    return this.#mode === 'list' || (result.status === 'passed' && tests.length > 0 && tests.every((test) => test.results.length === 0));
  }

  /** @param {FullConfig} config @returns {Inquiry} */
  #inquire(config) {
    const folder = fs.mkdtempSync(join(tmpdir(), 'othello-'));
    const listed = this.#options.isWhole ? undefined : listTests(config, folder, this.#stop.signal);
    return { folder, listed, commit: commitOf(config.configFile ? dirname(config.configFile) : config.rootDir) };
  }

  /** Writes the facts of a run to a file, and returns its path. @param {Run} run @param {FullResult} result */
  async #writeAccount({ config, root }, result) {
    this.#inquiry ??= this.#inquire(config);
    const { folder, commit, listed } = this.#inquiry;
    const account = join(folder, 'report.json');
    fs.writeFileSync(account, JSON.stringify({ ...jsonReport(config, root, result, this.#errors), othello: { commit, listed: await listed } }));
    return account;
  }

  /** With no run among its flags, the binary notes that one has begun. @param {string[]} flags */
  #call(flags) {
    const args = ['reporter', ...this.#options.flags, ...flags];
    const { status, stderr, error } = spawnSync(findBinary(this.#options.lang), args, { encoding: 'utf8', maxBuffer: 1 << 26 });
    if (error) throw error;
    return { status, stderr };
  }
}

module.exports = OthelloReporter;
