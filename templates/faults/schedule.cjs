// Which test is to run next, and with which fault. Each process works this out from the journal.
'use strict';

const { History } = require('./judge.cjs');
const { Journal, readPlan } = require('./journal.cjs');
const { isSameTitle } = require('../hook/secrets.cjs');

/**
 * @typedef {import('./journal.cjs').Test} Test
 * @typedef {import('./journal.cjs').Fault} Fault
 * @typedef {import('./journal.cjs').Target} Target
 * @typedef {import('./judge.cjs').State} State
 * @typedef {import('./journal.cjs').Recording} Recording
 * @typedef {{ faults?: Fault[], rehearsed?: Fault[], isPatient?: boolean, recording?: Recording }} Turn Without faults that stay, it is a control run.
 */

/** How many silent faults share a run, by how often they have shared one in vain. */
const FAULTS_IN_A_RUN = [Infinity, 3, 1];

/** @template T @param {Map<string, T[]>} map @param {string} key @param {T} item */
const append = (map, key, item) => map.get(key)?.push(item) ?? map.set(key, [item]);

class Schedule {
  /** @type {Map<string, import('./journal.cjs').Run[]>} */
  #runs = new Map();
  /** @type {Map<string, import('./journal.cjs').Verdict>} */
  #verdicts = new Map();
  /** @type {Map<string, Target[]>} */
  #targetsOf = new Map();
  /** @type {Map<string, Test[]>} */
  #inFile = new Map();
  /** @type {Map<string, State>} */
  #states = new Map();
  /** Each test's first whole recording, with how many starts of Playwright had ended before it. @type {Map<string, { recording: Recording, starts: number }>} */
  #recordings = new Map();
  /** How often each fault has shared a run in vain. @type {Map<string, number>} */
  #splits = new Map();
  /** @type {Set<string>} */
  rehearsed = new Set();
  /** How many runs have ended, with or without a result. */
  turns = 0;
  /** What the latest run that met no fault typed. @type {string[]} */
  lastTyped = [];
  /** @type {Set<string>} */
  serial = new Set();
  /** The tests that cannot be tried, each with the cause. @type {Map<string, import('./journal.cjs').Absence>} */
  absent = new Map();
  /** Each start of Playwright that came to its end. @type {import('./journal.cjs').Start[]} */
  starts = [];
  /** The projects that set up or tear down for others. @type {Set<string>} */
  support = new Set();
  isUnhooked = false;
  /** @type {import('./journal.cjs').Run[]} */
  runs = [];

  /** @param {import('./journal.cjs').Settings} settings */
  constructor(settings) {
    this.settings = settings;
    this.plan = readPlan();
    this.journal = new Journal(settings, this.plan.id);
    this.faults = new Map(this.plan.tests.flatMap((test) => test.faults.map((fault) => [fault.key, { test, fault }])));
    this.targets = this.#ownTargets();
    for (const target of this.targets) for (const key of target.faults) append(this.#targetsOf, key, target);
    this.tests = this.plan.tests.filter((test) => test.faults.some(({ key }) => this.#targetsOf.has(key)));
    for (const test of this.tests) append(this.#inFile, test.file, test);
    this.refresh();
  }

  /** The targets that begin with one test stay together, and share its control run. */
  #ownTargets() {
    const [current, total] = this.settings.shard;
    /** @type {Map<string, Target[]>} */
    const byTest = new Map();
    for (const target of this.plan.targets) append(byTest, this.faults.get(target.faults[0])?.test.id ?? '', target);
    const loads = Array(total).fill(0);
    const own = [...byTest.values()].filter((targets) => {
      const lightest = loads.indexOf(Math.min(...loads));
      loads[lightest] += targets.reduce((sum, target) => sum + target.ms, 0);
      return lightest === current - 1;
    });
    const wanted = new Set(own.flat());
    return this.plan.targets.filter((target) => wanted.has(target));
  }

  refresh() {
    for (const { plan, run, verdict, note } of this.journal.news()) {
      const isOwn = plan === this.plan.id;
      if (run && isOwn) {
        append(this.#runs, run.test, run);
        this.runs.push(run);
      }
      if (verdict && (isOwn || verdict.outcome.endsWith('noticed'))) {
        this.#verdicts.set(verdict.key, verdict);
      }
      for (const set of /** @type {const} */ (['serial', 'support', 'rehearsed'])) note?.[set]?.forEach((name) => this[set].add(name));
      for (const [test, cause] of Object.entries(note?.absent ?? {})) this.absent.set(test, cause);
      for (const key of note?.split ?? []) this.#splits.set(key, this.#splitsOf(key) + 1);
      if (run || note?.split || note?.rehearsed) this.turns += 1;
      if (note?.recording) this.#keep(note.recording);
      if (note?.start) this.starts.push(note.start);
      this.isUnhooked ||= Boolean(note?.unhooked);
      this.#states.clear();
    }
  }

  /** @param {Recording} recording */
  #keep(recording) {
    this.lastTyped = recording.typed;
    if (recording.isWhole && !this.#recordings.has(recording.test)) this.#recordings.set(recording.test, { recording, starts: this.starts.length });
  }

  /**
   * The recording that a test's lost writes can use now. The run that made it really wrote, and a test might find that record.
   * So they wait for the next start of Playwright, which starts the app's server and the setup anew.
   * @param {Test} test
   */
  #usableRecording(test) {
    const kept = this.#recordings.get(test.id);
    return kept && kept.starts < this.starts.length ? kept.recording : undefined;
  }

  /** Whether a fault is likely to get its turn, since no test before it is expected to notice. @param {string} key */
  #isInLine(key) {
    const isOpen = (/** @type {string} */ other) => Boolean(this.state(other).needs);
    const isSure = (/** @type {string} */ other) => isOpen(other) && Boolean(this.faults.get(other)?.fault.expected.length);
    const hasNoSureOneBefore = (/** @type {Target} */ target) => this.current(target) && !target.faults.slice(0, target.faults.indexOf(key)).some(isSure);
    return isOpen(key) && Boolean(this.#targetsOf.get(key)?.some(hasNoSureOneBefore));
  }

  /** @param {Test} test */
  history(test) {
    return new History(test, this.#runs.get(test.id) ?? [], this.serial.has(test.id));
  }

  /** @param {string} key @returns {State} */
  state(key) {
    const { test, fault } = /** @type {{ test: Test, fault: Fault }} */ (this.faults.get(key));
    let state = this.#states.get(key);
    if (!state) {
      const verdict = this.#verdicts.get(key);
      state = verdict && !this.hasRun(key) ? verdict : this.history(test).of(fault);
      if (state.needs && this.absent.has(test.id)) state = {};
      this.#states.set(key, state);
    }
    return state;
  }

  /** @param {string} key */
  hasRun(key) {
    return (this.#runs.get(this.faults.get(key)?.test.id ?? '') ?? []).some((run) => run.fault === key);
  }

  /** The fault whose turn it is. There is none once a test has noticed. @param {Target} target */
  current(target) {
    if (target.faults.some((key) => this.state(key).outcome === 'noticed')) return;
    return target.faults.find((key) => this.state(key).needs);
  }

  /** @param {Test} test @returns {Turn | undefined} */
  next(test) {
    if (this.isUnhooked) return;
    // However small the budget is, it is good for one fault.
    const isLate = Date.now() > (this.settings.deadline ?? Infinity) && this.runs.some((run) => run.fault);
    const recording = this.#usableRecording(test);
    const due = test.faults.filter(({ key }) => this.#targetsOf.get(key)?.some((target) => this.current(target) === key));
    const ready = due.filter(({ kind }) => kind !== 'lost_write' || recording);
    const needing = (/** @type {Fault[]} */ faults, /** @type {State['needs']} */ need) => faults.find(({ key }) => this.state(key).needs === need);
    const again = isLate ? undefined : needing(ready, 'another run');
    if (again) return { faults: [again], recording, isPatient: this.state(again.key).isPatient };
    const fresh = isLate ? [] : ready.filter(({ key }) => this.state(key).needs === 'first run');
    const rehearsed = fresh.filter(({ key, next }) => next && !this.rehearsed.has(key));
    const faults = this.#forOneRun(fresh.filter((fault) => !rehearsed.includes(fault)));
    if (faults.length > 0) return { faults, recording };
    // A rehearsal comes last, since it is also the run without a fault that the others need.
    if (rehearsed.length > 0) return { rehearsed };
    const needsReplies = !isLate && !this.#recordings.has(test.id) && test.faults.some(({ kind, key }) => kind === 'lost_write' && this.#isInLine(key));
    // A faulted setup test may have saved a login that does not work.
    const mustRestore = this.support.has(test.project ?? '') && this.#runs.get(test.id)?.at(-1)?.applied && !this.absent.has(test.id);
    // After the deadline, only a verdict that lacks nothing else is finished.
    return needing(due, 'control') || needsReplies || mustRestore ? {} : undefined;
  }

  /** @param {string} key */
  #splitsOf(key) {
    return this.#splits.get(key) ?? 0;
  }

  /** The faults that the trace expects to pass go together, unless they break the same step. Any other has a run of its own. @param {Fault[]} faults */
  #forOneRun(faults) {
    const [first] = faults;
    if (!first?.is_silent) return faults.slice(0, 1);
    const splits = this.#splitsOf(first.key);
    const steps = new Set();
    const together = faults.filter(({ key, is_silent, calls }) => {
      const own = calls.map(({ place, nth }) => `${place} ${nth}`);
      const fits = is_silent && this.#splitsOf(key) === splits && !own.some((step) => steps.has(step));
      if (fits) own.forEach((step) => steps.add(step));
      return fits;
    });
    return together.slice(0, FAULTS_IN_A_RUN[splits] ?? 1);
  }

  /** The tests of a file that this start of Playwright is for. @param {string} project @param {string} file */
  inFile(project, file) {
    const all = this.#inFile.get(file.replaceAll('\\', '/')) ?? [];
    return all.filter((test) => (test.project ?? project) === project && this.settings.tests?.includes(test.id));
  }

  /** @param {string} project @param {string[]} titlePath Its file, and then its titles. */
  find(project, [file, ...titles]) {
    return this.inFile(project, file).find((test) => isSameTitle(test.titles.filter(Boolean).join('\n'), titles.filter(Boolean).join('\n')));
  }

  /** Whether a project's tests run only for the sake of others, and so must not be touched. @param {string} project */
  onlyServes(project) {
    const isOther = (/** @type {Test} */ test) => test.project !== project && this.settings.tests?.includes(test.id);
    return this.support.has(project) && this.tests.some(isOther);
  }

  /** If several tests have run and none has ever passed, the cause lies outside them. */
  isInVain() {
    return this.#runs.size > 1 && this.runs.every((run) => !run.passed);
  }

  /** Writes down the verdicts that are new or have changed. */
  record() {
    this.refresh();
    for (const key of this.isInVain() ? [] : this.#targetsOf.keys()) {
      const { outcome, failed_at } = this.state(key);
      if (outcome && outcome !== this.#verdicts.get(key)?.outcome) this.journal.add({ verdict: { key, outcome, failed_at, at: Date.now() } });
    }
    this.refresh();
  }
}

module.exports = { Schedule };
