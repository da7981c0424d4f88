// One run of one test in a worker: it applies the faults, shortens the waits after them, and notes what happens.
'use strict';

const path = require('node:path');
const { unescape } = require('node:querystring');
const { Routing } = require('../hook/routing.cjs');
const { Breaker } = require('./breaker.cjs');
const { ACTIONS, excuse } = require('./faults.cjs');
const { READOUT_SCRIPTS } = require('./readouts.cjs');
const { Rehearsal } = require('./rehearsal.cjs');
const { ReplyRecorder } = require('./replies.cjs');

/**
 * @typedef {import('./journal.cjs').Run} Run
 *
 * @typedef {object} Call One of the test's calls to the browser.
 * @property {import('./faults.cjs').Send} send
 * @property {string} method
 * @property {any} params
 * @property {import('@playwright/test').Page} page
 * @property {string} place
 * @property {boolean} isAction
 * @property {(planned: import('./journal.cjs').Call) => boolean} is
 */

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
  /** @type {string[]} */
  typed = [];
  routing = new Routing((route) => this.#answer(route));
  /** The bodies that go out with a field lost. @type {WeakMap<import('@playwright/test').Request, string>} */
  bodies = new WeakMap();
  #recorder;
  #breakers;
  #rehearsal;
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
  /** A fault has been applied, and will stay. */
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
    /** The test's own file, and those of its steps so far. */
    this.files = new Set([info.file]);
    this.#breakers = (turn.faults ?? []).map((fault) => new Breaker(fault, this));
    this.#rehearsal = turn.rehearsed && new Rehearsal(turn.rehearsed, this);
    this.recording = turn.recording;
    this.patience = turn.isPatient ? 3 : 1;
  }

  /** @param {{ stepId: string, category: string, location?: { file: string, line: number } }} step */
  beginStep({ stepId, category, location }) {
    this.place = location ? placeOf(location) : '';
    // A draft calls the project's helpers only to get ready, so none of them can catch what its own steps throw.
    if (location && !this.history.test.is_a_draft) this.files.add(location.file);
    if (location && category === 'expect') this.#unfinished.set(stepId, this.place);
  }

  /** @param {{ stepId: string, error?: unknown }} step */
  endStep({ stepId, error }) {
    if (!error) this.#unfinished.delete(stepId);
  }

  /**
   * Passes one of the test's calls to the browser, or breaks it.
   * @param {import('./faults.cjs').Send} send @param {string} method @param {any} params
   * @param {import('@playwright/test').Page} page
   */
  async call(send, method, params, page) {
    const isAction = ACTIONS.has(method) && !params.trial;
    const looks = params?.selector || ['expect', 'waitForFunction', 'evaluateExpression'].includes(method);
    if ((!isAction && !looks) || READOUT_SCRIPTS.includes(params?.expression)) return send(method, params);
    const call = { send, method, params, page, isAction, place: this.place, is: this.#count(method, isAction) };
    if (method === 'fill') this.typed.push(params.value);
    if (this.#rehearsal) return this.#rehearsal.take(call);
    if (isAction) {
      const [breaker] = this.#breakers.filter((own) => own.breaks(call));
      return breaker ? breaker.act(call) : this.perform(call);
    }
    if (this.#breakers.some(({ fault }) => fault.excused.some(call.is))) return send(method, excuse(params));
    const spoiler = this.#breakers.find((own) => own.spoilsAReadout && params.selector);
    return spoiler ? spoiler.look(call) : this.pass(call);
  }

  /** Counts the actions of each line, and its assertions. Returns a test of whether the plan means this call. @param {string} method @param {boolean} isAction */
  #count(method, isAction) {
    if (!isAction && method !== 'expect') return () => false;
    const { place } = this;
    const nth = this.#counts.get(`${place} ${isAction}`) ?? 0;
    this.#counts.set(`${place} ${isAction}`, nth + 1);
    return (/** @type {import('./journal.cjs').Call} */ call) => call.place === place && call.nth === nth && new RegExp(call.method).test(method);
  }

  /** Takes an action as the test wrote it. @param {Call} call */
  async perform(call) {
    if (this.#breakers.length === 0) {
      const due = this.history.test.faults.filter((fault) => fault.calls.some(call.is));
      await this.#recorder.expect(due, call.page.context());
    }
    return this.pass(call);
  }

  /** @param {Call} call */
  pass({ send, method, params, place }) {
    const waitsForThePage = params?.selector || ['expect', 'waitForFunction'].includes(method);
    return waitsForThePage ? this.bounded(send(method, params), place) : send(method, params);
  }

  /** @param {import('@playwright/test').Route} route */
  async #answer(route) {
    try {
      for (const breaker of [...this.#breakers, this.#rehearsal?.breaker]) {
        if (await breaker?.answer(route)) return;
      }
    } catch {
      // The page has closed, or the body is not JSON this time.
    }
    await route.fallback({ postData: this.bodies.get(route.request()) });
  }

  /** A page that outlives its test must not take a fault along. */
  #disarm() {
    for (const breaker of this.#breakers) breaker.disarm();
    this.#rehearsal?.stop();
    this.routing.stop();
    this.#recorder.stop();
  }

  /** @param {Breaker} breaker It has just applied its fault. */
  shortenWaits(breaker) {
    if (this.applied || !this.#breakers.includes(breaker)) return;
    this.applied = true;
    this.#waiting.forEach((startClock) => startClock());
    // For what waits in the test's own process, as `toPass` does.
    this.#testLimit = this.patience * (3000 + 2 * this.history.wait('test'));
    const timeout = Date.now() - this.#start + this.#testLimit;
    if (this.info.timeout === 0 || timeout < this.info.timeout) this.info.setTimeout(timeout);
  }

  /** How long a step may take under a fault. @param {string} place */
  limitAt(place) {
    return this.patience * (400 + 2 * this.history.wait(place));
  }

  /**
   * Once a fault is applied, a wait times out soon after the time that it usually takes.
   * @template T @param {Promise<T>} work @param {string} place @param {Error} [timeout]
   * @returns {Promise<T>}
   */
  bounded(work, place, timeout = new Error()) {
    const [start, usual] = [Date.now(), this.history.wait(place)];
    const limit = this.limitAt(place);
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

  /**
   * What this run has shown. A run with several faults counts as one run for each, unless it failed, since any of them may be to blame.
   * @returns {{ runs: Run[], note: import('./journal.cjs').Note }}
   */
  finish() {
    this.#disarm();
    const run = this.#outcome();
    const breakers = this.#breakers;
    const keysOf = (/** @type {Breaker[]} */ some) => some.map(({ fault }) => fault.key);
    const shown = breakers.filter(({ applied, isVoid }) => applied && !isVoid);
    if (breakers.length > 1 && !run.passed) {
      const suspects = breakers.filter(({ applied, isVoid }) => applied || isVoid);
      return { runs: [], note: { split: keysOf(suspects.length > 0 ? suspects : breakers) } };
    }
    if (breakers.length > 1) {
      return { runs: keysOf(shown).map((fault) => ({ ...run, fault })), note: { split: keysOf(breakers.filter((own) => !shown.includes(own))) } };
    }
    const isWhole = run.passed && breakers.length === 0;
    const recording = run.applied ? undefined : { test: run.test, isWhole, typed: this.typed, replies: this.#recorder.replies };
    if (this.#rehearsal) return this.#finishRehearsal(this.#rehearsal, run, recording);
    return { runs: [{ ...run, fault: breakers[0]?.fault.key, is_void: breakers[0]?.isVoid }], note: { recording } };
  }

  /** @param {Rehearsal} rehearsal @param {Run} run @param {import('./journal.cjs').Recording | undefined} recording */
  #finishRehearsal({ faults, begun, failures }, run, recording) {
    // A fault that the test did not come to may still be tried this way in another run.
    const isOver = run.passed || begun.size === 0;
    const note = { recording, rehearsed: (isOver ? faults : [...begun]).map(({ key }) => key) };
    if (!isOver) return { runs: [], note };
    const failed = [...failures].map(([{ key }, { place, limit }]) => ({ ...run, fault: key, applied: true, passed: false, failed_at: [place], cuts: { [place]: limit }, waits: {} }));
    return { runs: [...failed, run], note };
  }

  /** @returns {Run} */
  #outcome() {
    const { info, applied, history } = this;
    // A test that skips itself because of the fault leaves the suite green.
    const passed = info.status === 'passed' || (applied && info.status === 'skipped');
    const isCut = applied && info.status === 'timedOut';
    const thrown = info.errors.flatMap((error) => placesIn(error.stack ?? ''));
    return {
      test: history.test.id,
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
