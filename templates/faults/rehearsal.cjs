// Tries many faults in one run. Each is applied, the test's next step is seen to fail, and then the fault is taken back and the test goes on.
// If the test passes in the end, that is also its run without a fault.
'use strict';

const fs = require('node:fs');
const { Breaker } = require('./breaker.cjs');
const { withWrongData } = require('./readouts.cjs');

/**
 * @typedef {import('./trial.cjs').Trial} Trial
 * @typedef {import('./trial.cjs').Call} Call
 * @typedef {import('./journal.cjs').Fault} Fault
 */

/** With any of these, a step may fail without failing its test. */
const MAY_SWALLOW = /\bcatch\b|\.then\(|\bfinally\b|\btoPass\b|\bPromise\.(allSettled|any|race)\b/;
/** The actions that wait for their element to be visible. */
const WAITING_ACTIONS = ['click', 'dblclick', 'tap', 'check', 'uncheck', 'fill', 'selectOption'];
/** A test that takes no further step in this time waits for an event, which the action has to cause. */
const IDLE_MS = 300;

/** @type {Map<string, boolean>} */
const swallowing = new Map();

/** @param {string} file */
function maySwallow(file) {
  if (!swallowing.has(file)) swallowing.set(file, !fs.existsSync(file) || MAY_SWALLOW.test(fs.readFileSync(file, 'utf8')));
  return swallowing.get(file);
}

class Rehearsal {
  /** @type {{ breaker: Breaker, call: Call, timer: NodeJS.Timeout } | undefined} */
  #heldBack;
  /** @type {Promise<unknown>} */
  #takingBack = Promise.resolve();
  /** The faults on readouts whose check is yet to come. @type {Fault[]} */
  #awaited = [];
  /** @type {Set<Fault>} */
  begun = new Set();
  /** Each fault under which a step failed, with the place and how long it was given. @type {Map<Fault, { place: string, limit: number }>} */
  failures = new Map();

  /** @param {Fault[]} faults @param {Trial} trial */
  constructor(faults, trial) {
    this.faults = faults;
    this.trial = trial;
  }

  /** The fault that is applied just now. */
  breaker = /** @type {Breaker | undefined} */ (undefined);

  /** @param {Call} call A step of the test. */
  async take(call) {
    await this.#takingBack;
    if (this.#heldBack) {
      clearTimeout(this.#heldBack.timer);
      await this.#tryStep(call, this.#heldBack.breaker.fault);
      await this.#takeBack();
    }
    return call.isAction ? this.#act(call) : this.#look(call);
  }

  /** @param {Call} call */
  async #act(call) {
    const due = this.faults.filter((fault) => fault.calls[0] && call.is(fault.calls[0]));
    this.#awaited = due.filter((fault) => fault.readout);
    const fault = due.find(({ readout }) => !readout);
    if (!fault) return this.trial.perform(call);
    this.begun.add(fault);
    const breaker = (this.breaker = new Breaker(fault, this.trial));
    const result = await breaker.act(call);
    const timer = setTimeout(() => (this.#takingBack = this.#takeBack()).catch(() => {}), IDLE_MS);
    this.#heldBack = { breaker, call, timer };
    return result;
  }

  async #takeBack() {
    const held = this.#heldBack;
    [this.#heldBack, this.breaker] = [undefined, undefined];
    if (held) await this.trial.perform(held.call);
  }

  /** @param {Call} call */
  async #look(call) {
    const result = await this.trial.pass(call);
    for (const fault of this.#awaited.filter(({ next }) => next === call.place && call.method === 'expect')) {
      this.#awaited = this.#awaited.filter((other) => other !== fault);
      this.begun.add(fault);
      const readout = /** @type {import('./journal.cjs').Readout} */ (fault.readout);
      if (!hasFailed(call, result)) await withWrongData(call.page, readout, call.method, call.params, () => this.#tryStep(call, fault));
    }
    return result;
  }

  /** Notes whether a step would fail now, without taking it. @param {Call} call @param {Fault} fault */
  async #tryStep(call, fault) {
    const { send, method, params, place } = call;
    const isAction = WAITING_ACTIONS.includes(method) && !params.force;
    const canBeTried = isAction || method === 'expect' || method === 'waitForSelector';
    const isApplied = fault.readout || this.breaker?.applied;
    if (place !== fault.next || !canBeTried || !isApplied || [...this.trial.files].some(maySwallow)) return;
    const { selector, strict, timeout } = params;
    const attempt = isAction ? send('waitForSelector', { selector, strict, timeout, state: 'visible', omitReturnValue: true }) : send(method, params);
    const limit = this.trial.limitAt(place);
    /** @type {NodeJS.Timeout | undefined} */
    let timer;
    const isLate = new Promise((resolve) => (timer = setTimeout(resolve, limit, true)));
    const fails = await Promise.race([isLate, attempt.then((result) => hasFailed(call, result), () => true)]);
    clearTimeout(timer);
    if (fails) this.failures.set(fault, { place, limit });
  }

  stop() {
    clearTimeout(this.#heldBack?.timer);
  }
}

/** Some versions of Playwright answer a failed assertion, and others throw. @param {Call} call @param {any} result */
const hasFailed = ({ method, params }, result) => method === 'expect' && result?.matches === Boolean(params.isNot);

module.exports = { Rehearsal };
