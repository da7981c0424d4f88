// Loaded into each of Playwright's workers. It gives each repeat of a test its turn: a fault, a run without one, or a skip.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { readSettings } = require('../hook/launch.cjs');
const { hookWorker } = require('../hook/worker.cjs');
const { Schedule } = require('./schedule.cjs');
const { Trial, placesIn } = require('./trial.cjs');

/** These wait within the worker, and send no call. */
const EVENT_WAITS = ['waitForEvent', 'waitForRequest', 'waitForResponse', 'waitForURL', 'waitForNavigation'];

class Turns {
  schedule = new Schedule(readSettings());
  /** @type {Trial | undefined} */
  #trial;
  /** @type {import('@playwright/test').TestInfo | undefined} */
  #info;
  /** The files in which a test was skipped or faulted, so that the later ones cannot count on it. */
  #disturbed = new Set();
  #lock = '';
  #calls = 0;
  #hasSeenAPage = false;

  /** @param {import('../hook/worker.cjs').Send} send @param {string} method @param {any} params @param {import('@playwright/test').Page | undefined} page */
  call(send, method, params, page) {
    this.#calls += 1;
    if (page && !this.#hasSeenAPage) this.#boundEventWaits(page);
    return this.#trial && page ? this.#trial.call(send, method, params, page) : send(method, params);
  }

  /** @param {import('@playwright/test').Page} page */
  #boundEventWaits(page) {
    this.#hasSeenAPage = true;
    const trial = () => this.#trial;
    for (const prototype of [page, page.context()].map(Object.getPrototypeOf)) {
      for (const [name, original] of EVENT_WAITS.map((name) => [name, prototype[name]]).filter(([, original]) => original)) {
        prototype[name] = function (/** @type {any[]} */ ...args) {
          const [timeout, work] = [new Error(), original.apply(this, args)];
          return trial()?.bounded(work, placesIn(timeout.stack ?? '')[0] ?? '', timeout) ?? work;
        };
      }
    }
  }

  /** @param {Parameters<Trial['beginStep']>[0]} step */
  beginStep(step) {
    this.#trial?.beginStep(step);
  }

  /** @param {Parameters<Trial['endStep']>[0]} step */
  endStep(step) {
    this.#trial?.endStep(step);
  }

  /** Playwright repeats every test many times. Each repeat is given a fault, or left as it is, or skipped. @param {import('@playwright/test').TestInfo} info */
  beginTest(info) {
    const { schedule } = this;
    const [project, file] = [info.project.name, info.titlePath[0]];
    if (schedule.onlyServes(project)) {
      if (info.repeatEachIndex > 0) info.expectedStatus = 'skipped';
      return;
    }
    const isFree = this.#takeLock(`${project} ${file}`);
    schedule.refresh();
    const test = schedule.find(project, info.titlePath);
    const history = test && schedule.history(test);
    const isReady = isFree && !(history?.needsEarlierTests && this.#disturbed.has(file));
    const leadsIn = (/** @type {import('./journal.cjs').Test} */ later) =>
      later !== test && (later.line ?? 0) >= info.line && schedule.history(later).needsEarlierTests && schedule.next(later);
    const turn = isReady && ((test && schedule.next(test)) || (!this.#disturbed.has(file) && schedule.inFile(project, file).some(leadsIn) && {}));
    if (info.expectedStatus === 'skipped') {
      if (test) schedule.journal.addAbsent([test], 'skipped');
      return;
    }
    if (!turn || ('faults' in turn && turn.faults)) this.#disturbed.add(file);
    if (!turn) {
      info.expectedStatus = 'skipped';
      return;
    }
    expectFailure(info);
    [this.#info, this.#trial] = [info, history && new Trial(info, history, turn, schedule.plan.vocabulary)];
  }

  /** With several workers, a file's tests still run one at a time. @param {string} name */
  #takeLock(name) {
    const lock = path.join(this.schedule.settings.temporary, `${Buffer.from(name).toString('hex').slice(-200)}.lock`);
    try {
      fs.writeFileSync(lock, '', { flag: 'wx' });
      return Boolean((this.#lock = lock));
    } catch {
      return false;
    }
  }

  endTest() {
    const { runs = [], note } = this.#trial?.finish() ?? {};
    const { journal } = this.schedule;
    if (runs.some((run) => run.passed) && this.#calls === 0) journal.add({ note: { unhooked: true } });
    // A run that was interrupted shows nothing.
    else if (note && this.#info?.status !== 'interrupted') {
      journal.add({ note });
      for (const run of runs) journal.add({ run });
    }
    if (this.#lock) fs.rmSync(this.#lock, { force: true });
    [this.#trial, this.#info, this.#lock] = [undefined, undefined, ''];
  }
}

/**
 * Playwright starts a new worker and a new browser after each failure that it did not expect.
 * @param {import('@playwright/test').TestInfo} info
 */
function expectFailure(info) {
  let expected = info.expectedStatus;
  Object.defineProperty(info, 'expectedStatus', {
    get: () => (expected === 'passed' && info.status === 'failed' ? 'failed' : expected),
    set(status) {
      expected = status;
    },
  });
}

hookWorker(() => new Turns());
