// Runs your tests with the faults of plan.json. Othello writes this folder anew with each `plan --faults`.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { runPlaywright } = require('../hook/launch.cjs');
const { Command, Failure, explain } = require('../hook/runner.cjs');
const { readPlan } = require('./journal.cjs');
const { messages } = require('./messages.cjs');
const { Schedule } = require('./schedule.cjs');

/** @typedef {import('./journal.cjs').Test} Test */

/** The limits for one start of Playwright, which loads every repeat of every test. */
const MAX_FILES = 30;
const MAX_REPEATS = 80;

const plan = readPlan();
const say = messages(plan.lang);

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

/** Runs Playwright to its end, with every test repeated many times. @param {Test[]} batch @param {Command} command @param {import('./journal.cjs').Settings} settings */
function launch(batch, command, settings) {
  const { temporary } = settings;
  for (const name of fs.readdirSync(temporary).filter((name) => name.endsWith('.lock'))) fs.rmSync(path.join(temporary, name));
  const faultsInFileOf = (/** @type {Test} */ { file }) => batch.filter((test) => test.file === file).flatMap((test) => test.faults).length;
  const repeats = Math.min(MAX_REPEATS, 10 + 2 * Math.max(...batch.map(faultsInFileOf)));
  const withTests = { ...settings, tests: batch.map((test) => test.id) };
  return runPlaywright({
    project: command.projectFor(batch[0]),
    tests: batch,
    usersArguments: command.forPlaywright,
    // The results of the suite's own run stay as they are.
    runnersArguments: [`--repeat-each=${repeats}`, `--output=${path.join(temporary, 'output')}`, '--trace=off'],
    reporter: path.join(__dirname, 'reporter.cjs'),
    settings: withTests,
  });
}

/** Starts Playwright once, and notes the tests that it will not run. @param {Schedule} schedule @param {Test[]} batch @param {Command} command */
async function runBatch(schedule, batch, command) {
  const progress = () => schedule.turns + schedule.support.size + schedule.absent.size;
  const [before, startsBefore] = [progress(), schedule.starts.length];
  const ending = await launch(batch, command, schedule.settings);
  schedule.record();
  const start = schedule.starts.at(startsBefore);
  command.requireAWholeRun(ending, start);
  if (schedule.isUnhooked) throw new Failure(say.unhooked, 1);
  if (schedule.isInVain()) {
    schedule.journal.forget();
    throw new Failure(say.inVain, 1);
  }
  if (progress() === before) {
    schedule.journal.addAbsent(batch.filter((test) => schedule.next(test)), start?.hasFailedSetup ? 'setup' : 'not_run');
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
  const command = new Command(plan.lang);
  const schedule = new Schedule({ temporary, shard: command.shard, deadline: plan.budget_ms && Date.now() + plan.budget_ms });
  const open = schedule.targets.filter((target) => schedule.current(target));
  if (open.length === 0) {
    schedule.record();
    console.log(say.nothing);
    return 0;
  }
  console.log(say.start(open.length, open.reduce((sum, target) => sum + target.ms, 0)));
  const runsAtStart = schedule.runs.length;
  for (let batch = nextBatch(schedule); batch.length > 0; batch = nextBatch(schedule)) await runBatch(schedule, batch, command);
  summarise(schedule);
  return schedule.runs.length === runsAtStart ? 1 : 0;
}

const temporary = fs.mkdtempSync(path.join(os.tmpdir(), 'othello-faults-'));
main(temporary)
  .catch(explain)
  .then((status) => (process.exitCode = status))
  .finally(() => fs.rmSync(temporary, { recursive: true, force: true }));
