// Runs in Playwright's main process. It hooks the workers, keeps all tests but those of the walks from running, and shows the progress.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { hookWorkers, joinTheRunner, readSettings } = require('../hook/launch.cjs');
const { supportOf } = require('../hook/project.cjs');
const { inert } = require('../hook/runner.cjs');
const { maskError } = require('../hook/secrets.cjs');
const { messages, nameOf } = require('./messages.cjs');
const { isTest, readPlan } = require('./plan.cjs');

/** @typedef {import('@playwright/test/reporter').TestCase} TestCase */

/** It begins each line that a worker has for the user. */
const FOR_THE_USER = 'othello-explorer: ';

class ExplorerReporter {
  #plan = readPlan();
  /** @type {import('./plan.cjs').Settings} */
  #settings = readSettings();
  #say = messages(this.#plan.lang);
  /** @type {{ hasTests: boolean, isUnhooked: boolean, error?: string }} */
  #outcome = { hasTests: false, isUnhooked: false };
  /** The tests from which a walk is to start, and has not yet. @type {Set<TestCase>} */
  #waiting = new Set();

  constructor() {
    joinTheRunner();
  }

  printsToStdio() {
    return true;
  }

  /** @param {import('@playwright/test/reporter').FullConfig} config @param {import('@playwright/test/reporter').Suite} suite */
  onBegin(config, suite) {
    hookWorkers(path.join(__dirname, 'hook.cjs'));
    const starts = this.#settings.walks.map((number) => this.#plan.walks[number].test);
    const missing = new Set(starts);
    for (const test of suite.allTests()) {
      const [, project, ...titlePath] = test.titlePath();
      const start = starts[test.repeatEachIndex];
      if (start && isTest(start, project, titlePath)) {
        missing.delete(start);
        this.#waiting.add(test);
      } else if (test.repeatEachIndex > 0 || !supportOf(config).includes(project)) {
        // Playwright starts no worker for a file whose tests are all to be skipped.
        test.expectedStatus = 'skipped';
      }
    }
    this.#outcome.hasTests = suite.allTests().length > 0;
    if (this.#outcome.hasTests) missing.forEach((test) => console.error(this.#say.missing(nameOf(test))));
  }

  /** @param {string | Buffer} chunk @param {TestCase | undefined} test */
  onStdOut(chunk, test) {
    const lines = String(chunk).split('\n').filter((line) => line.startsWith(FOR_THE_USER));
    for (const line of lines) console.log(line.slice(FOR_THE_USER.length));
    if (test && lines.length > 0) this.#waiting.delete(test);
  }

  /** @param {TestCase} test @param {import('@playwright/test/reporter').TestResult} result */
  onTestEnd(test, result) {
    if (result.status === 'passed' && this.#waiting.has(test)) this.#outcome.isUnhooked = true;
    if (['failed', 'timedOut'].includes(result.status)) console.error(this.#say.failed(test.titlePath().slice(2).join(' › '), this.#textOf(result.errors[0] ?? {})));
  }

  /** @param {import('@playwright/test/reporter').TestError} error */
  onError(error) {
    this.#outcome.error ??= this.#textOf(error);
    console.error(inert(this.#textOf(error)));
  }

  onEnd() {
    fs.writeFileSync(path.join(this.#settings.temporary, 'outcome.json'), JSON.stringify(this.#outcome));
  }

  /** Only its first line, since the others may quote what the test typed. @param {import('@playwright/test/reporter').TestError} error */
  #textOf(error) {
    return maskError(stripVTControlCharacters(error.message ?? error.value ?? '').split('\n')[0], [], this.#plan.secret_names);
  }
}

module.exports = Object.assign(ExplorerReporter, { FOR_THE_USER });
