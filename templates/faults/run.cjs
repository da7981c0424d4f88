// Runs your tests with the faults of plan.json. Othello writes this folder anew with each `plan --faults`.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { runPlaywright } = require('../hook/launch.cjs');
const { findConfig, namedConfig, projectOf } = require('../hook/project.cjs');
const { readPlan } = require('./journal.cjs');
const { messages } = require('./messages.cjs');
const { Schedule } = require('./schedule.cjs');

/** @typedef {import('./journal.cjs').Test} Test */

/** The limits for one start of Playwright, which loads every repeat of every test. */
const MAX_FILES = 30;
const MAX_REPEATS = 80;

const plan = readPlan();
const say = messages(plan.lang);

/** The shard is the runner's, on whichever side of `--` it stands. @param {string[]} args */
function parseArguments(args) {
  const rest = args.flatMap((arg) => (arg.startsWith('--shard=') ? arg.split('=') : [arg]));
  const at = rest.indexOf('--shard');
  const [, current, total] = (at < 0 ? '1/1' : (rest.splice(at, 2)[1] ?? '')).match(/^(\d+)\/(\d{1,4})$/)?.map(Number) ?? [];
  const isValid = current >= 1 && current <= total && (rest.length === 0 || rest[0] === '--');
  return isValid ? { shard: /** @type {[number, number]} */ ([current, total]), forPlaywright: rest.slice(1) } : undefined;
}

/** The tests for the next start of Playwright. Each config, and each setup project, has a start of its own. @param {Schedule} schedule */
function nextBatch(schedule) {
  const isSupport = (/** @type {Test} */ test) => schedule.support.has(test.project ?? '');
  const busy = schedule.tests.filter((test) => schedule.next(test));
  const first = busy.find((test) => !isSupport(test)) ?? busy[0];
  if (!first) return [];
  // A test that is only the second choice may get its turn in the same start.
  const open = schedule.tests.filter((test) => test.faults.some(({ key }) => schedule.state(key).needs));
  const ofOneConfig = [...new Set([first, ...busy, ...open])].filter((test) => test.config?.path === first.config?.path);
  const alike = ofOneConfig.filter((test) => (isSupport(first) ? test.project === first.project : !isSupport(test)));
  const files = [...new Set(alike.map((test) => test.file))].slice(0, MAX_FILES);
  return alike.filter((test) => files.includes(test.file));
}

/** Runs Playwright to its end, with every test repeated many times. @param {Test[]} batch @param {string[]} own The user's arguments. @param {import('./journal.cjs').Settings} settings */
function launch(batch, own, settings) {
  const { temporary } = settings;
  for (const name of fs.readdirSync(temporary).filter((name) => name.endsWith('.lock'))) fs.rmSync(path.join(temporary, name));
  const faultsInFileOf = (/** @type {Test} */ { file }) => batch.filter((test) => test.file === file).flatMap((test) => test.faults).length;
  const repeats = Math.min(MAX_REPEATS, 10 + 2 * Math.max(...batch.map(faultsInFileOf)));
  const withTests = { ...settings, tests: batch.map((test) => test.id) };
  return runPlaywright({
    project: projectFor(batch[0], own),
    tests: batch,
    usersArguments: own,
    // The results of the suite's own run stay as they are.
    runnersArguments: [`--repeat-each=${repeats}`, `--output=${path.join(temporary, 'output')}`, '--trace=off'],
    reporter: path.join(__dirname, 'reporter.cjs'),
    settings: withTests,
  });
}

/** Why the runner cannot go on, and the exit code for it. */
class Failure extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The project that a test belongs to. @param {Test} test @param {string[]} own The user's arguments. */
function projectFor(test, own) {
  let config = namedConfig(own);
  if (!config && test.config) {
    config = findConfig(test.config, test.file);
    if (!config) throw new Failure(say.noConfig(path.posix.basename(test.config.path)), 2);
  }
  const { playwright, ...project } = projectOf(config);
  if (!playwright) throw new Failure(say.noPlaywright(project.home), 2);
  return { ...project, playwright };
}

/** Starts Playwright once, and notes the tests that it will not run. @param {Schedule} schedule @param {Test[]} batch @param {string[]} own */
async function runBatch(schedule, batch, own) {
  const progress = () => schedule.turns + schedule.support.size + schedule.absent.size;
  const [before, startsBefore] = [progress(), schedule.starts.length];
  const { isInterrupted, signal } = await launch(batch, own, schedule.settings);
  schedule.record();
  if (isInterrupted) throw new Failure(say.interrupted, 130);
  if (signal) throw new Failure(say.killed(signal), 1);
  const start = schedule.starts.at(startsBefore);
  // Playwright prints for itself what goes wrong before it has a reporter, such as an error in the config.
  if (!start || (start.error && !start.hasTests)) throw new Failure(say.notStarted(start?.error), 1);
  if (schedule.isUnhooked) throw new Failure(say.unhooked, 1);
  if (schedule.isInVain()) {
    schedule.journal.forget();
    throw new Failure(say.inVain, 1);
  }
  if (progress() === before) {
    schedule.journal.addAbsent(batch.filter((test) => schedule.next(test)), start.hasFailedSetup ? 'setup' : 'not_run');
    schedule.refresh();
  }
}

/** @param {Test} test */
const nameOf = (test) => [test.file, ...test.titles].join(' › ');

/** @param {Schedule} schedule */
function summarise(schedule) {
  const counts = { noticed: 0, unnoticed: 0, unclear: 0, left: 0 };
  for (const target of schedule.targets) {
    const outcomes = target.faults.map((key) => schedule.state(key).outcome);
    const isMissed = outcomes.every((outcome) => outcome === 'unnoticed');
    counts[outcomes.includes('noticed') ? 'noticed' : isMissed ? 'unnoticed' : outcomes.includes(undefined) ? 'left' : 'unclear'] += 1;
  }
  for (const cause of new Set(schedule.absent.values())) {
    const tests = schedule.plan.tests.filter((test) => schedule.absent.get(test.id) === cause);
    console.error(say.absent(tests.map(nameOf), say.causes[cause]));
  }
  const flaky = schedule.tests.filter((test) => test.faults.some(({ key }) => schedule.state(key).outcome === 'flaky'));
  for (const test of flaky) console.error(say.flaky(nameOf(test)));
  console.log(say.end(counts));
}

/** Returns the exit code. @param {string} temporary */
async function main(temporary) {
  const options = parseArguments(process.argv.slice(2));
  if (!options) throw new Failure(say.usage, 2);
  const schedule = new Schedule({ temporary, shard: options.shard, deadline: plan.budget_ms && Date.now() + plan.budget_ms });
  const open = schedule.targets.filter((target) => schedule.current(target));
  if (open.length === 0) {
    schedule.record();
    console.log(say.nothing);
    return 0;
  }
  console.log(say.start(open.length, open.reduce((sum, target) => sum + target.ms, 0)));
  const runsAtStart = schedule.runs.length;
  for (let batch = nextBatch(schedule); batch.length > 0; batch = nextBatch(schedule)) await runBatch(schedule, batch, options.forPlaywright);
  summarise(schedule);
  return schedule.runs.length === runsAtStart ? 1 : 0;
}

/** Prints a failure, and returns its exit code. @param {unknown} error */
function explain(error) {
  if (!(error instanceof Failure)) throw error;
  console.error(error.message);
  return error.status;
}

const temporary = fs.mkdtempSync(path.join(os.tmpdir(), 'othello-faults-'));
main(temporary)
  .catch(explain)
  .then((status) => (process.exitCode = status))
  .finally(() => fs.rmSync(temporary, { recursive: true, force: true }));
