// Loaded into each of Playwright's workers. After the body of a test, and before its clean-up, it makes that test's walk.
'use strict';

const { readSettings } = require('../hook/launch.cjs');
const { supportOf } = require('../hook/project.cjs');
const { hookWorker } = require('../hook/worker.cjs');
const { messages, nameOf } = require('./messages.cjs');
const { isTest, readPlan } = require('./plan.cjs');
const { FOR_THE_USER } = require('./reporter.cjs');
const { Walk } = require('./walk.cjs');

/** What is kept back for each later walk, to run its test and to look around, in milliseconds. */
const LEAST_TIME = 20_000;

/** @typedef {import('@playwright/test').Page} Page */

/** @param {string} line */
const tell = (line) => console.log(`${FOR_THE_USER}${line}`);

/**
 * Playwright has no public way to run code between a test's body and its `afterEach`.
 * @param {import('@playwright/test').TestInfo} info @param {() => Promise<void>} work
 */
function afterTheBody(info, work) {
  const hidden = /** @type {any} */ (info);
  const original = hidden._runWithTimeout?.bind(info);
  hidden._runWithTimeout = (/** @type {any} */ runnable, /** @type {() => Promise<void>} */ callback) => {
    const isTheBody = runnable.type === 'test' && /\btest\.fn\b/.test(String(callback));
    if (!isTheBody) return original(runnable, callback);
    return original(runnable, async () => {
      await callback();
      info.setTimeout(0);
      await work();
    });
  };
}

class Starts {
  #plan = readPlan();
  /** @type {import('./plan.cjs').Settings} */
  #settings = readSettings();
  /** The pages that the test has used, the latest last. @type {Set<Page>} */
  #pages = new Set();

  /** @param {import('../hook/worker.cjs').Send} send @param {string} method @param {any} params @param {Page | undefined} page */
  call(send, method, params, page) {
    if (page) {
      this.#pages.delete(page);
      this.#pages.add(page);
    }
    return send(method, params);
  }

  /** @param {import('@playwright/test').TestInfo} info */
  beginTest(info) {
    const number = this.#settings.walks[info.repeatEachIndex];
    const planned = this.#plan.walks[number];
    if (planned && isTest(planned.test, info.project.name, info.titlePath)) {
      afterTheBody(info, () => this.#walk(number));
    } else if (info.repeatEachIndex > 0 || !supportOf(info.config).includes(info.project.name)) {
      info.expectedStatus = 'skipped';
    }
  }

  /** @param {number} number */
  async #walk(number) {
    const [plan, { open, deadline }, say] = [this.#plan, this.#settings, messages(this.#plan.lang)];
    const { test, signed_out: isSignedOut } = plan.walks[number];
    const turn = open.indexOf(number) + 1;
    tell(isSignedOut ? say.signedOutWalk(turn, open.length) : say.walk(turn, open.length, nameOf(test)));
    const own = [...this.#pages].findLast((page) => !page.isClosed() && page.url().startsWith('http'));
    if (!own) return;
    // A walk may use the time of later ones for what is new, and only its own share for the rest.
    const later = open.length - turn;
    const shareEnds = Date.now() + (deadline - Date.now()) / (later + 1);
    const times = { shareEnds, deadline: Math.max(shareEnds, deadline - later * LEAST_TIME) };
    const guest = isSignedOut ? await own.context().browser()?.newContext({ storageState: { cookies: [], origins: [] } }) : undefined;
    if (isSignedOut && !guest) return;
    const walk = new Walk((await guest?.newPage()) ?? own, own.url(), plan, number, this.#settings);
    await walk.run(times, (counts) => tell(say.progress(counts, deadline - Date.now())));
    await guest?.close();
  }

  beginStep() {}

  endStep() {}

  endTest() {}
}

hookWorker(() => new Starts());
