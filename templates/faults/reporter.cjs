// Runs in Playwright's main process. It hooks the workers, keeps idle ones from starting, and shows the progress.
'use strict';

const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { hookWorkers, joinTheRunner, readSettings } = require('../hook/launch.cjs');
const { supportOf } = require('../hook/project.cjs');
const { inert } = require('../hook/runner.cjs');
const { maskError } = require('../hook/secrets.cjs');
const { hasHooked } = require('../hook/worker.cjs');
const { messages } = require('./messages.cjs');
const { Schedule } = require('./schedule.cjs');

/** @typedef {import('@playwright/test/reporter').TestCase} TestCase */

/** @param {TestCase} test */
function isSerial(test) {
  for (let suite = /** @type {any} */ (test.parent); suite; suite = suite.parent) if (suite._parallelMode === 'serial') return true;
  return false;
}

class FaultReporter {
  schedule = new Schedule(readSettings());
  say = messages(this.schedule.plan.lang);
  #shown = this.schedule.runs.length;
  #start = Date.now();
  #doneAtStart = this.#progress().doneMs;
  /** @type {import('./journal.cjs').Start} */
  #outcome = { hasTests: false, hasFailedSetup: false };
  /** The errors that have been printed, since every repeat of a test may fail in the same way. @type {Set<string>} */
  #printed = new Set();

  constructor() {
    joinTheRunner();
  }

  printsToStdio() {
    return true;
  }

  /** @param {import('@playwright/test/reporter').FullConfig} config @param {import('@playwright/test/reporter').Suite} suite */
  onBegin(config, suite) {
    const { schedule } = this;
    hookWorkers(path.join(__dirname, 'hook.cjs'));
    const support = supportOf(config);
    const [found, inPlace, serial] = [new Set(), new Set(), new Set()];
    for (const test of suite.allTests()) {
      const [, project, ...titlePath] = test.titlePath();
      const planned = schedule.find(project, titlePath);
      if (planned) found.add(planned.id);
      // The plan names steps by their lines.
      if (planned && (planned.line ?? test.location.line) === test.location.line) inPlace.add(planned.id);
      if (planned && isSerial(test)) serial.add(planned.id);
      this.#skipWhenIdle(test, project, titlePath[0]);
    }
    schedule.journal.add({ note: { support, serial: [...serial] } });
    const batch = schedule.tests.filter((test) => schedule.settings.tests?.includes(test.id));
    schedule.journal.addAbsent(batch.filter((test) => !found.has(test.id)), 'missing');
    schedule.journal.addAbsent(batch.filter((test) => found.has(test.id) && !inPlace.has(test.id)), 'moved');
    this.#outcome.hasTests = suite.allTests().length > 0;
    this.#start = Date.now();
  }

  /** Playwright starts no worker for a file whose tests are all to be skipped. @param {TestCase} test @param {string} project @param {string} file */
  #skipWhenIdle(test, project, file) {
    const { schedule } = this;
    let status = test.expectedStatus;
    let hasRun = false;
    const hasWork = () => {
      schedule.refresh();
      if (schedule.onlyServes(project)) return test.repeatEachIndex === 0;
      return schedule.inFile(project, file).some((planned) => schedule.next(planned));
    };
    Object.defineProperty(test, 'expectedStatus', {
      get: () => (hasRun || (test.results.length === 0 && hasWork()) ? status : 'skipped'),
      set(value) {
        [status, hasRun] = [value, true];
      },
    });
  }

  /** @param {TestCase} test @param {import('@playwright/test/reporter').TestResult} result */
  onTestEnd(test, result) {
    const { schedule } = this;
    if (result.status === 'skipped') return;
    if (!hasHooked(schedule.settings.temporary)) schedule.journal.add({ note: { unhooked: true } });
    schedule.record();
    const runs = schedule.runs.slice(this.#shown);
    this.#shown = schedule.runs.length;
    for (const run of runs) this.#show(run);
    const isSetup = schedule.onlyServes(test.titlePath()[1]);
    if (isSetup && result.status !== test.expectedStatus) this.#outcome.hasFailedSetup = true;
    // No fault explains these failures, so the user needs to see their cause.
    const failedByItself = runs.some((run) => !run.applied && !run.passed && !run.is_void);
    if (isSetup || failedByItself || schedule.isUnhooked) result.errors.forEach((error) => this.#print(error));
  }

  onEnd() {
    this.schedule.journal.add({ note: { start: this.#outcome } });
  }

  #progress() {
    const { schedule } = this;
    const hasBegun = (/** @type {string} */ key) => schedule.hasRun(key) || !schedule.state(key).needs;
    const isDone = (/** @type {import('./journal.cjs').Target} */ target) => target.faults.some(hasBegun);
    const done = schedule.targets.filter(isDone);
    const sum = (/** @type {import('./journal.cjs').Target[]} */ targets) => targets.reduce((sum, target) => sum + target.ms, 0);
    return { done: done.length, doneMs: sum(done), leftMs: sum(schedule.targets) - sum(done) };
  }

  /** @param {import('./journal.cjs').Run} run */
  #show(run) {
    const { schedule, say } = this;
    const { done, doneMs, leftMs } = this.#progress();
    const pace = doneMs > this.#doneAtStart ? (Date.now() - this.#start) / (doneMs - this.#doneAtStart) : 1;
    const left = Math.max(0, Math.min(leftMs * pace, (schedule.settings.deadline ?? Infinity) - Date.now()));
    const label = schedule.targets.find((target) => run.fault && target.faults.includes(run.fault))?.label;
    const what = label ?? say.control(schedule.tests.find((test) => test.id === run.test)?.titles.join(' › ') ?? '');
    const result = run.is_void || (run.fault && !run.applied) ? say.notApplied : run.passed ? say.passed : say.failed;
    console.log(say.progress(done, schedule.targets.length, left, what, result));
  }

  /** @param {import('@playwright/test/reporter').TestError} error */
  onError(error) {
    this.#outcome.error ??= this.#textOf(error).split('\n')[0];
    this.#print(error);
  }

  /** @param {import('@playwright/test/reporter').TestError} error */
  #textOf(error) {
    return maskError(stripVTControlCharacters(error.message ?? error.value ?? ''), this.schedule.lastTyped, this.schedule.plan.secret_names);
  }

  /** @param {import('@playwright/test/reporter').TestError} error */
  #print(error) {
    const text = this.#textOf(error);
    if (!this.#printed.has(text)) console.error(text.split('\n').map(inert).join('\n'));
    this.#printed.add(text);
  }
}

module.exports = FaultReporter;
