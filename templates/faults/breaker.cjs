// One fault in one run of a test.
'use strict';

const { brokenAnswer, isWanted, reachNothing } = require('./faults.cjs');
const { valueInPlaceOf, withoutField } = require('./fields.cjs');
const { withWrongData } = require('./readouts.cjs');

/**
 * @typedef {import('./trial.cjs').Trial} Trial
 * @typedef {import('./trial.cjs').Call} Call
 */

class Breaker {
  /** The calls that were broken. A loop that tries one again meets the same fault. @type {Set<string>} */
  #broken = new Set();
  #isArmed = false;
  #hasAnswered = false;
  /** @type {Parameters<typeof withoutField>[1] | undefined} */
  #lostField;
  applied = false;
  /** The app did not take the other value of a lost field, so the run shows nothing, whatever became of it. */
  isVoid = false;

  /** @param {import('./journal.cjs').Fault} fault @param {Trial} trial */
  constructor(fault, trial) {
    this.fault = fault;
    this.trial = trial;
  }

  /** Whether the fault applies to an action. The fault of an earlier action ends with it. @param {Call} call */
  breaks({ place, method, params, page, is }) {
    const identity = `${place} ${method} ${params?.selector} ${page.url()}`;
    if (this.fault.calls.some(is)) this.#broken.add(identity);
    if (this.fault.readout || (this.#hasAnswered && !this.fault.lasts)) this.#isArmed = false;
    return this.#broken.has(identity);
  }

  /** Takes an action in the test's place. @param {Call} call */
  async act(call) {
    const { send, method, params, place, page } = call;
    const { fault, trial } = this;
    if (fault.kind === 'dead_control') {
      const result = await trial.bounded(reachNothing(send, method, params), place);
      this.#apply();
      return result;
    }
    if (!fault.readout) await trial.routing.cover(page);
    [this.#isArmed, this.#hasAnswered] = [true, false];
    return fault.kind === 'lost_field' ? this.#enter(call) : trial.pass(call);
  }

  disarm() {
    this.#isArmed = false;
  }

  /** @param {Call} call */
  async #enter(call) {
    const { send, params, place } = call;
    const { selector, strict, timeout } = params;
    // An editor that is no input has no value to read.
    const read = () => this.trial.bounded(send('inputValue', { selector, strict, timeout }), place).then(({ value }) => value, () => '');
    const before = await read();
    this.isVoid = !this.applied;
    // The body of a form that the browser sends may be in any encoding, so the other value goes into the field itself.
    if (this.fault.requests[0].is_page) return this.trial.pass({ ...call, params: { ...params, value: valueInPlaceOf(params.value, before) } });
    const result = await this.trial.pass(call);
    const entered = params.value ?? (await read());
    this.#lostField = { name: this.fault.field, entered, instead: params.value === undefined ? before : valueInPlaceOf(entered, before) };
    return result;
  }

  /** Whether the fault has wrong data for the test's next look at the page. */
  get spoilsAReadout() {
    return this.#isArmed && Boolean(this.fault.readout);
  }

  /** The real call comes first, since it waits until the page has its data. @param {Call} call */
  async look(call) {
    const real = await this.trial.pass(call);
    const readout = /** @type {import('./journal.cjs').Readout} */ (this.fault.readout);
    const again = () => {
      this.#apply();
      return this.trial.pass(call);
    };
    return ((await withWrongData(call.page, readout, call.method, call.params, again)) ?? { result: real }).result;
  }

  /** Returns whether it has settled the request. @param {import('@playwright/test').Route} route */
  async answer(route) {
    const { fault, trial } = this;
    const number = this.#isArmed ? fault.requests.findIndex((wanted) => isWanted(wanted, route.request(), trial.vocabulary)) : -1;
    if (number < 0) return false;
    if (fault.kind === 'lost_field') return this.#loseField(route, fault.requests[number]);
    const answer = await brokenAnswer(route, fault, number, trial.recording, trial.typed);
    if (!answer) return false;
    await route.fulfill(answer);
    this.#hasAnswered = true;
    this.#apply();
    return true;
  }

  /** Other fields may be lost from the same request, so this leaves it unsettled. @param {import('@playwright/test').Route} route @param {import('./journal.cjs').Request} wanted */
  #loseField(route, wanted) {
    const request = route.request();
    if (this.#lostField) {
      const body = withoutField(this.trial.bodies.get(request) ?? request.postData() ?? '', this.#lostField);
      if (body === undefined) return false;
      this.trial.bodies.set(request, body);
    }
    this.#hasAnswered = true;
    this.#apply();
    const judge = (/** @type {import('@playwright/test').Response | null} */ response) => (this.isVoid = response?.status() !== wanted.status);
    request.response().then(judge, () => {});
    return false;
  }

  #apply() {
    // A soft assertion may have failed already.
    if (this.trial.info.errors.length > 0) return;
    this.applied = true;
    this.trial.shortenWaits(this);
  }
}

module.exports = { Breaker };
