// Runs a few of your tests, and explores the app from where each ends. Othello writes this folder anew with each `plan --explore`.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { runPlaywright } = require('../hook/launch.cjs');
const { Command, Failure, explain } = require('../hook/runner.cjs');
const { judge } = require('./judge.cjs');
const { Memory } = require('./memory.cjs');
const { messages } = require('./messages.cjs');
const { readPlan } = require('./plan.cjs');

const plan = readPlan();
const say = messages(plan.lang);

/** Starts Playwright once, for the walks of one config. @param {import('./plan.cjs').Settings} settings @param {Command} command */
async function launch(settings, command) {
  const tests = settings.walks.map((number) => plan.walks[number].test);
  const outcome = path.join(settings.temporary, 'outcome.json');
  fs.rmSync(outcome, { force: true });
  const ending = await runPlaywright({
    project: command.projectFor(tests[0]),
    tests,
    usersArguments: command.forPlaywright,
    // Each repeat is one walk, which puts them in order. Walks learn from each other, and each records its own trace.
    runnersArguments: [`--repeat-each=${tests.length}`, '--workers=1', `--output=${path.join(settings.temporary, 'output')}`, '--trace=off'],
    reporter: path.join(__dirname, 'reporter.cjs'),
    settings,
  });
  const start = fs.existsSync(outcome) ? JSON.parse(fs.readFileSync(outcome, 'utf8')) : undefined;
  command.requireAWholeRun(ending, start);
  if (start.isUnhooked) throw new Failure(say.unhooked, 1);
}

/** Returns the exit code. @param {string} temporary */
async function main(temporary) {
  const command = new Command(plan.lang);
  const { shard } = command;
  const folder = process.cwd();
  try {
    judge(plan, folder, {});
  } catch (error) {
    throw new Failure(say.noJudge(/** @type {Error} */ (error).message), 2);
  }
  const own = [...plan.walks.keys()].filter((number) => number % shard[1] === shard[0] - 1);
  const left = () => own.filter((number) => !Memory.read(plan, shard).finished.has(number));
  const open = left();
  if (open.length === 0) {
    console.log(say.nothing);
    return 0;
  }
  console.log(say.start(open.length, plan.budget_ms));
  const deadline = Date.now() + plan.budget_ms;
  const configOf = (/** @type {number} */ number) => plan.walks[number].test.config?.path;
  for (const config of new Set(open.map(configOf))) {
    const walks = open.filter((number) => configOf(number) === config);
    await launch({ temporary, folder, shard, deadline, walks, open }, command);
  }
  const memory = Memory.read(plan, shard);
  if (memory.visits.length === 0) throw new Failure(say.inVain, 1);
  const isCutShort = left().some((number) => memory.jobs.has(number));
  console.log(say.end(memory.counts(), isCutShort));
  if (left().length === 0) memory.forgetAddresses();
  return 0;
}

const temporary = fs.mkdtempSync(path.join(os.tmpdir(), 'othello-explore-'));
main(temporary)
  .catch(explain)
  .then((status) => (process.exitCode = status))
  .finally(() => fs.rmSync(temporary, { recursive: true, force: true }));
