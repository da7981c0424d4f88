// What the runs of one test say about each of its faults.
'use strict';

/**
 * @typedef {import('./journal.cjs').Run} Run
 * @typedef {import('./journal.cjs').Fault} Fault
 * @typedef {{ outcome?: string, failed_at?: string, needs?: 'first run' | 'another run' | 'control', isPatient?: boolean }} State
 */

/** How often a test must fail with the fault, and then pass without it. A surprise may be chance, and takes more. */
const EVIDENCE = {
  expected: { failures: 1, passes: 1 },
  possible: { failures: 2, passes: 1 },
  surprising: { failures: 4, passes: 3 },
};

class History {
  /** @param {import('./journal.cjs').Test} test @param {Run[]} all @param {boolean} isSerial */
  constructor(test, all, isSerial) {
    const runs = all.filter((run) => !run.is_void);
    this.voided = new Set(all.filter((run) => run.is_void).map((run) => run.fault));
    const alone = runs.filter((run) => !run.in_order);
    const failsAlone = alone.filter((run) => !run.applied).length >= 2 && alone.every((run) => !run.passed);
    this.test = test;
    this.needsEarlierTests = !test.is_first && (isSerial || failsAlone);
    this.runs = this.needsEarlierTests ? runs.filter((run) => run.in_order) : runs;
  }

  /** The longest that a place has taken, in the trace or in a run without a fault. @param {string} place */
  wait(place) {
    const { waits } = this.test;
    const usual = waits[place] ?? Math.max(0, ...Object.values({ ...waits, test: 0 }));
    return Math.max(usual, ...this.runs.map((run) => run.waits[place] ?? 0));
  }

  /** What holds for all its faults, if it has failed without one. @returns {State | undefined} */
  #trouble() {
    const controls = this.runs.filter((run) => !run.applied);
    const first = controls.findIndex((run) => !run.passed);
    if (first < 0) return;
    if (first === controls.length - 1) return { needs: 'control' };
    return { outcome: controls.slice(first).some((run) => run.passed) ? 'flaky' : 'fails_without_fault' };
  }

  /** @param {Fault} fault @returns {State} */
  of(fault) {
    const own = this.runs.filter((run) => run.fault === fault.key);
    // A wait that was cut shorter than the step needs on this machine shows nothing.
    const isFair = (/** @type {Run} */ run) => Object.entries(run.cuts).every(([place, limit]) => this.wait(place) < limit);
    const failures = own.filter((run) => run.applied && !run.passed && isFair(run));
    if (own.some((run) => run.applied && run.passed)) {
      return { outcome: failures.every((run) => Object.keys(run.cuts).length > 0) ? 'unnoticed' : 'flaky' };
    }
    const trouble = this.#trouble();
    if (trouble) return trouble;
    if (this.voided.has(fault.key) || own.some((run) => !run.applied)) return { outcome: 'not_applied' };
    if (failures.length === 0) return { needs: own.length > 0 ? 'another run' : 'first run' };

    const allAt = (/** @type {string[]} */ places) => failures.every((run) => run.failed_at.some((place) => places.includes(place)));
    const kind = allAt(fault.expected) ? 'expected' : allAt([...fault.expected, ...fault.possible]) ? 'possible' : 'surprising';
    if (kind === 'surprising' && !allAt(failures[0].failed_at) && failures.some((run) => run.failed_at.length > 0)) return { outcome: 'flaky' };
    const later = this.runs.slice(this.runs.indexOf(failures[failures.length - 1])).filter((run) => !run.applied);
    // One pass comes early, since it shows whether the waits were long enough.
    const hasPassed = this.runs.some((run) => run.passed);
    if (failures.length < EVIDENCE[kind].failures && (hasPassed || failures.length < 2)) return { needs: 'another run', isPatient: kind === 'surprising' };
    if (later.length < EVIDENCE[kind].passes) return { needs: 'control' };
    const places = failures[0].failed_at;
    return { outcome: 'noticed', failed_at: places.find((place) => place in this.test.waits) ?? places[0] };
  }
}

module.exports = { History };
