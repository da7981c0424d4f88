// Runs your tests with the faults of plan.json. Othello writes this folder anew with each `plan --faults`.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { VARIABLE, readPlan } = require('./journal.cjs');
const { messages } = require('./messages.cjs');
const { findPlaywright } = require('./playwright.cjs');
const { Schedule } = require('./schedule.cjs');

/** @typedef {import('./journal.cjs').Test} Test */

/** For one start of Playwright, which loads every repeat of every test. */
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

/** The tests for the next start of Playwright. A setup project has a start of its own. @param {Schedule} schedule */
function nextBatch(schedule) {
  const isSupport = (/** @type {Test} */ test) => schedule.support.has(test.project ?? '');
  const busy = schedule.tests.filter((test) => schedule.next(test));
  const first = busy.find((test) => !isSupport(test)) ?? busy[0];
  if (!first) return [];
  // A test that is only the second choice may get its turn in the same start.
  const open = schedule.tests.filter((test) => test.faults.some(({ key }) => schedule.state(key).needs));
  const alike = [...new Set([...busy, ...open])].filter((test) => (isSupport(first) ? test.project === first.project : !isSupport(test)));
  const files = [...new Set(alike.map((test) => test.file))].slice(0, MAX_FILES);
  return alike.filter((test) => files.includes(test.file));
}

/** @param {Test[]} batch @param {string[]} own The user's arguments. @param {string} temporary */
function argumentsFor(batch, own, temporary) {
  const files = [...new Set(batch.map((test) => test.file))];
  const faultsIn = (/** @type {string} */ file) => batch.filter((test) => test.file === file).flatMap((test) => test.faults).length;
  const namesProjects = own.some((arg) => arg.startsWith('--project')) || batch.some((test) => !test.project);
  return [
    // Playwright takes each for a regular expression.
    ...files.map((file) => file.replace(/^-|[^\p{L}\p{N}/_-]/gu, '.')),
    ...(namesProjects ? [] : new Set(batch.map((test) => `--project=${test.project}`))),
    '--workers=1',
    ...own,
    `--repeat-each=${Math.min(MAX_REPEATS, 10 + 2 * Math.max(...files.map(faultsIn)))}`,
    `--reporter=${path.join(__dirname, 'reporter.cjs')}`,
    // The results of the suite's own run stay as they are.
    `--output=${path.join(temporary, 'output')}`,
    ...['--retries=0', '--max-failures=0', '--global-timeout=0', '--trace=off'],
  ];
}

/** @param {Schedule} schedule @param {Test[]} batch @param {string[]} own @param {string} playwright */
async function runBatch(schedule, batch, own, playwright) {
  const { temporary } = schedule.settings;
  const settings = path.join(temporary, 'settings.json');
  for (const name of fs.readdirSync(temporary).filter((name) => name.endsWith('.lock'))) fs.rmSync(path.join(temporary, name));
  fs.writeFileSync(settings, JSON.stringify({ ...schedule.settings, tests: batch.map((test) => test.id) }));
  const env = { ...process.env, [VARIABLE]: settings, OTHELLO_PROJECT: process.cwd() };
  const child = spawn(process.execPath, [path.join(playwright, 'cli.js'), 'test', ...argumentsFor(batch, own, temporary)], { env, stdio: 'inherit' });
  let isInterrupted = false;
  // Playwright stops its workers and the app's server on SIGINT.
  const interrupt = () => (isInterrupted ||= child.kill('SIGINT') || true);
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const [status] = await once(child, 'exit');
  process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  return !isInterrupted && status !== 130;
}

/** @param {Schedule} schedule */
function summarise(schedule) {
  const counts = { noticed: 0, unnoticed: 0, unclear: 0, left: 0 };
  for (const target of schedule.targets) {
    const outcomes = target.faults.map((key) => schedule.state(key).outcome);
    const isMissed = outcomes.every((outcome) => outcome === 'unnoticed');
    counts[outcomes.includes('noticed') ? 'noticed' : isMissed ? 'unnoticed' : outcomes.includes(undefined) ? 'left' : 'unclear'] += 1;
  }
  if (schedule.absent.size > 0) console.error(say.absent(schedule.absent.size));
  console.log(say.end(counts));
}

/** @param {string} message @param {number} status */
function fail(message, status) {
  console.error(message);
  return status;
}

/** Returns the exit code. @param {string} temporary */
async function main(temporary) {
  const options = parseArguments(process.argv.slice(2));
  if (!options) return fail(say.usage, 2);
  const schedule = new Schedule({ temporary, shard: options.shard, deadline: plan.budget_ms && Date.now() + plan.budget_ms });
  const open = schedule.targets.filter((target) => schedule.current(target));
  if (open.length === 0) {
    schedule.record();
    console.log(say.nothing);
    return 0;
  }
  const playwright = findPlaywright();
  if (!playwright) return fail(say.noPlaywright, 2);
  console.log(say.start(open.length, open.reduce((sum, target) => sum + target.ms, 0)));
  const runsAtStart = schedule.runs.length;
  for (let batch = nextBatch(schedule); batch.length > 0; batch = nextBatch(schedule)) {
    const progress = () => schedule.runs.length + schedule.support.size + schedule.absent.size;
    const before = progress();
    const hasEnded = await runBatch(schedule, batch, options.forPlaywright, playwright);
    schedule.record();
    if (!hasEnded) return fail(say.interrupted, 130);
    if (schedule.isUnhooked) return fail(say.unhooked, 1);
    if (schedule.isInVain()) {
      schedule.journal.forget();
      return fail(say.inVain, 1);
    }
    if (progress() === before) schedule.journal.add({ note: { absent: batch.filter((test) => schedule.next(test)).map((test) => test.id) } });
    schedule.refresh();
  }
  summarise(schedule);
  return schedule.runs.length === runsAtStart ? 1 : 0;
}

const temporary = fs.mkdtempSync(path.join(os.tmpdir(), 'othello-faults-'));
main(temporary)
  .then((status) => (process.exitCode = status))
  .finally(() => fs.rmSync(temporary, { recursive: true, force: true }));
