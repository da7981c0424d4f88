// Loaded into each of Playwright's workers. It follows the messages that a worker sends to Playwright's main process,
// and the calls that it sends to the browser. Neither is a public API, so it notes when they are not as it expects.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { VARIABLE, readSettings } = require('./journal.cjs');
const { requirePlaywright } = require('./playwright.cjs');
const { Schedule } = require('./schedule.cjs');
const { Trial, placesIn } = require('./trial.cjs');

/** These wait within the worker, and send no call. */
const EVENT_WAITS = ['waitForEvent', 'waitForRequest', 'waitForResponse', 'waitForURL', 'waitForNavigation'];

class Worker {
  /** @type {Trial | undefined} */
  #trial;
  /** @type {import('@playwright/test').TestInfo | undefined} */
  #info;
  /** The files in which a test was skipped or faulted, so that the later ones cannot count on it. */
  #disturbed = new Set();
  #lock = '';
  #calls = 0;
  #hasSeenAPage = false;

  constructor() {
    this.schedule = new Schedule(readSettings());
    this.playwright = requirePlaywright(this.schedule.settings.playwright ?? '');
    const connection = Object.getPrototypeOf(/** @type {any} */ (this.playwright.chromium)._connection);
    const original = connection.sendMessageToServer;
    const call = this.#call.bind(this);
    /** @param {any} object @param {string} method @param {any} params @param {any[]} rest */
    connection.sendMessageToServer = function (object, method, params, ...rest) {
      return call((method, params) => original.call(this, object, method, params, ...rest), object, method, params);
    };
  }

  /** @param {import('./faults.cjs').Send} send @param {any} object @param {string} method @param {any} params */
  #call(send, object, method, params) {
    this.#calls += 1;
    const owner = [object, object._parent].find((owner) => ['Frame', 'Page'].includes(owner?._type));
    const page = owner?._type === 'Frame' ? owner.page() : owner;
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

  /** @param {string} event @param {any} payload */
  follow(event, payload) {
    if (event === 'testBegin') this.#begin(this.playwright.test.info());
    if (event === 'stepBegin') this.#trial?.beginStep(payload);
    if (event === 'stepEnd') this.#trial?.endStep(payload);
    if (event === 'testEnd') this.#end();
  }

  /** Playwright repeats every test many times. Each repeat is given a fault, or left as it is, or skipped. @param {import('@playwright/test').TestInfo} info */
  #begin(info) {
    const { schedule } = this;
    const [project, file] = [info.project.name, info.titlePath[0]];
    fs.writeFileSync(path.join(schedule.settings.temporary, 'hooked'), '');
    // A snapshot that is updated always matches, and would keep the broken page. launch.cjs sees to this from Playwright 1.50.
    info.config.updateSnapshots = 'none';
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
    if (!turn || ('fault' in turn && turn.fault)) this.#disturbed.add(file);
    if (!turn) {
      info.expectedStatus = 'skipped';
      return;
    }
    expectFailure(info);
    [this.#info, this.#trial] = [info, history && new Trial(info, history, turn)];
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

  #end() {
    const run = this.#trial?.finish();
    const { journal } = this.schedule;
    if (run?.passed && this.#calls === 0) journal.add({ note: { unhooked: true } });
    // A run that was interrupted shows nothing.
    else if (run && this.#info?.status !== 'interrupted') {
      if (!run.applied) journal.add({ note: { recording: this.#trial?.recorded(run.passed && !run.fault) } });
      journal.add({ run });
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

const sendToParent = process.send?.bind(process);
if (sendToParent && process.env[VARIABLE] && /playwright/.test(process.argv[1] ?? '')) {
  /** @type {Worker | undefined} */
  let worker;
  process.send = (/** @type {any} */ message, /** @type {any[]} */ ...rest) => {
    const { method, params } = message?.params ?? {};
    if (method === 'testBegin') worker ??= new Worker();
    worker?.follow(method, params);
    return sendToParent(message, ...rest);
  };
}
