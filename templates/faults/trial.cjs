// One run of one test in a worker: it applies the fault, shortens the waits after it, and notes what happens.
'use strict';

const path = require('node:path');
const { unescape } = require('node:querystring');
const { Routing } = require('../hook/routing.cjs');
const { ACTIONS, brokenAnswer, isWanted, reachNothing } = require('./faults.cjs');
const { ReplyRecorder } = require('./replies.cjs');

/** @param {{ file: string, line: number }} location */
const placeOf = ({ file, line }) => `${path.basename(file)}:${line}`;

/** The places of a stack that lie in the project, innermost first. @param {string} stack */
function placesIn(stack) {
  const frames = stack.split('\n').filter((frame) => /^\s+at /.test(frame) && !/node_modules|node:/.test(frame) && !frame.includes(__dirname));
  const names = frames.flatMap((frame) => frame.match(/[^\\/]+:\d+(?=:\d+\)?$)/) ?? []);
  // An ES module's frame is a URL.
  return names.map((name) => unescape(name));
}

class Trial {
  /** @type {Map<string, number>} */
  #counts = new Map();
  /** The calls that were broken. A loop that tries one again meets the same fault. @type {Set<string>} */
  #broken = new Set();
  /** @type {string[]} */
  #typed = [];
  #routing = new Routing((route) => this.#answer(route));
  #recorder;
  #isArmed = false;
  #hasAnswered = false;
  /** What starts the clock of each wait that began before the fault. @type {Set<() => void>} */
  #waiting = new Set();
  #start = Date.now();
  /** The steps that have not ended well, by their ids. @type {Map<string, string>} */
  #unfinished = new Map();
  /** @type {Record<string, number>} */
  #cuts = {};
  /** @type {Record<string, number>} */
  #waits = {};
  #testLimit = 0;
  applied = false;
  /** The place of the step that began last. */
  place = '';

  /**
   * @param {import('@playwright/test').TestInfo} info
   * @param {import('./judge.cjs').History} history
   * @param {import('./schedule.cjs').Turn} turn
   * @param {import('./journal.cjs').Vocabulary} vocabulary
   */
  constructor(info, history, turn, vocabulary) {
    this.vocabulary = vocabulary;
    this.#recorder = new ReplyRecorder(vocabulary);
    this.info = info;
    this.history = history;
    this.fault = turn.fault;
    this.recording = turn.recording;
    this.patience = turn.isPatient ? 3 : 1;
  }

  /** @param {{ stepId: string, category: string, location?: { file: string, line: number } }} step */
  beginStep({ stepId, category, location }) {
    this.place = location ? placeOf(location) : '';
    if (location && category === 'expect') this.#unfinished.set(stepId, this.place);
  }

  /** @param {{ stepId: string, error?: unknown }} step */
  endStep({ stepId, error }) {
    if (!error) this.#unfinished.delete(stepId);
  }

  /**
   * Passes one of the test's calls to the browser, or breaks it.
   * @param {import('./faults.cjs').Send} send @param {string} method @param {any} params
   * @param {import('@playwright/test').Page | undefined} page
   */
  async call(send, method, params, page) {
    const { fault, place } = this;
    const isAction = ACTIONS.has(method) && !params.trial;
    const due = isAction ? this.#faultsOfAction(method) : [];
    const identity = `${place} ${method} ${params?.selector} ${page?.url()}`;
    if (fault && due.includes(fault)) this.#broken.add(identity);
    const isBroken = isAction && this.#broken.has(identity);
    if (!fault && page) await this.#recorder.expect(due, page.context());
    if (method === 'fill') this.#typed.push(params.value);
    if (isAction && this.#hasAnswered && !fault?.request?.lasts) this.#isArmed = false;
    if (isBroken && fault?.kind === 'dead_control') {
      const result = await this.bounded(reachNothing(send, method, params), place);
      this.#apply();
      return result;
    }
    if (isBroken && page) await this.#arm(page);
    const waitsForThePage = params?.selector || ['expect', 'waitForFunction'].includes(method);
    return waitsForThePage ? this.bounded(send(method, params), place) : send(method, params);
  }

  /** Counts an action of the test, and returns the faults that would break it. @param {string} method */
  #faultsOfAction(method) {
    const nth = this.#counts.get(this.place) ?? 0;
    this.#counts.set(this.place, nth + 1);
    const isThisCall = (/** @type {import('./journal.cjs').Call} */ call) => call.place === this.place && call.nth === nth && new RegExp(call.method).test(method);
    return this.history.test.faults.filter((fault) => fault.calls.some(isThisCall));
  }

  /** @param {import('@playwright/test').Page} page */
  async #arm(page) {
    [this.#isArmed, this.#hasAnswered] = [true, false];
    await this.#routing.cover(page);
  }

  /** @param {import('@playwright/test').Route} route */
  async #answer(route) {
    const fault = /** @type {import('./journal.cjs').Fault} */ (this.fault);
    try {
      const answer = this.#isArmed && fault.request && isWanted(fault.request, route.request(), this.vocabulary) && (await brokenAnswer(route, fault, this.recording, this.#typed));
      if (!answer) return await route.fallback();
      await route.fulfill(answer);
      this.#hasAnswered = true;
      this.#apply();
    } catch {
      // The page has closed, or the reply is not JSON this time.
      await route.fallback();
    }
  }

  /** A page that outlives its test must not take the fault along. */
  #disarm() {
    this.#isArmed = false;
    this.#routing.stop();
    this.#recorder.stop();
  }

  #apply() {
    // A soft assertion may have failed already.
    if (this.applied || this.info.errors.length > 0) return;
    this.applied = true;
    this.#waiting.forEach((startClock) => startClock());
    // For what waits in the test's own process, as `toPass` does.
    this.#testLimit = this.patience * (3000 + 2 * this.history.wait('test'));
    const timeout = Date.now() - this.#start + this.#testLimit;
    if (this.info.timeout === 0 || timeout < this.info.timeout) this.info.setTimeout(timeout);
  }

  /**
   * Once the fault is applied, a wait times out soon after the time that it usually takes.
   * @template T @param {Promise<T>} work @param {string} place @param {Error} [timeout]
   * @returns {Promise<T>}
   */
  bounded(work, place, timeout = new Error()) {
    const [start, usual] = [Date.now(), this.history.wait(place)];
    const limit = this.patience * (750 + 2 * usual);
    return new Promise((resolve, reject) => {
      /** @type {NodeJS.Timeout | undefined} */
      let timer;
      const cut = () => {
        this.#cuts[place] = limit;
        reject(Object.assign(timeout, { name: 'TimeoutError', message: `Timeout ${limit}ms exceeded.` }));
      };
      const startClock = () => (timer = setTimeout(cut, limit));
      if (this.applied) startClock();
      else this.#waiting.add(startClock);
      work.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        this.#waiting.delete(startClock);
        if (Date.now() - start > usual + 300) this.#waits[place] = Math.max(this.#waits[place] ?? 0, Date.now() - start);
      });
    });
  }

  /** What this run typed and was answered. @param {boolean} isWhole @returns {import('./journal.cjs').Recording} */
  recorded(isWhole) {
    return { test: this.history.test.id, isWhole, typed: this.#typed, replies: this.#recorder.replies };
  }

  /** @returns {import('./journal.cjs').Run} */
  finish() {
    const { info, applied, history } = this;
    // A test that skips itself because of the fault leaves the suite green.
    const passed = info.status === 'passed' || (applied && info.status === 'skipped');
    const isCut = applied && info.status === 'timedOut';
    const thrown = info.errors.flatMap((error) => placesIn(error.stack ?? ''));
    this.#disarm();
    return {
      test: history.test.id,
      fault: this.fault?.key,
      applied,
      passed,
      in_order: history.needsEarlierTests,
      failed_at: passed ? [] : [...new Set([...thrown, ...(isCut ? [...this.#unfinished.values(), this.place] : [])])].slice(0, 10),
      cuts: { ...this.#cuts, ...(isCut && { test: this.#testLimit }) },
      waits: passed && !applied ? { ...this.#waits, test: Date.now() - this.#start } : {},
    };
  }
}

module.exports = { Trial, placesIn };
