#!/usr/bin/env node
// Strings Othello's stages and a runner together. It decides nothing itself.
'use strict';

const { cpSync, existsSync, readFileSync, readdirSync, rmSync } = require('node:fs');
const { join } = require('node:path');
const { parseArgs } = require('node:util');
const { Stages } = require('./stages.js');

const USAGE = `Usage: othello-coverage explore [--budget MINUTES]
       othello-coverage draft DIR [--budget MINUTES]
       othello-coverage prove [SPEC...] [--budget MINUTES]
       othello-coverage skill [DIR]
The first three also take --workspace DIR, --config FILE, --target NAME and --lang en|ja, and after -- any arguments for playwright test.`;
const GLOBAL_FLAGS = ['workspace', 'config', 'target', 'lang'];
const MINUTES_OF_DRAFTS = 20;
/** The least budget that `plan` takes. */
const NO_TIME = 0.001;

/** @typedef {(stages: Stages, paths: string[], budget: string | undefined) => void} Command */

/** @type {Command} */
function explore(stages, _, budget) {
  stages.explore(budget);
  stages.report();
}

/** @type {Command} */
function prove(stages, specs, budget) {
  stages.test(specs);
  stages.prove(specs, budget ? [`--budget=${budget}`] : []);
  stages.report();
}

/** @type {Command} */
function skill(_, [folder = join('.claude', 'skills')]) {
  cpSync(join(__dirname, 'skill'), join(folder, 'othello'), { recursive: true });
  console.log(`Wrote ${join(folder, 'othello', 'SKILL.md')}`);
}

/** @type {Command} */
function draft(stages, [folder], budget) {
  const deadline = Date.now() + Number(budget ?? MINUTES_OF_DRAFTS) * 60_000;
  const planArguments = () => ['plan', '--drafts', folder, '--exit-code', `--budget=${Math.max(NO_TIME, (deadline - Date.now()) / 60_000)}`];
  if (!stages.test([]).coverage_summary.explored) stages.explore(undefined);
  let isProven = false;
  process.once('exit', (code) => code === 0 || removeProbes(folder));
  for (;;) {
    const plan = stages.othello(planArguments());
    if (plan.decision && isProven) return stages.report();
    isProven = Boolean(plan.decision);
    // Proof comes last, when no draft will move to another line.
    if (plan.decision) stages.prove([folder], ['--quick']);
    else stages.test(plan.drafts_to_run ?? []);
  }
}

/** One probe that does not load makes Playwright refuse the whole suite, so a loop that breaks off leaves none. @param {string} folder */
function removeProbes(folder) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const file of names.filter((name) => name.startsWith('probe-')).map((name) => join(folder, name))) {
    if (readFileSync(file, 'utf8').includes('@othello-probe')) rmSync(file);
  }
}

/** Each with the least and the most paths that it takes. @type {Record<string, [Command, number, number] | undefined>} */
const COMMANDS = { explore: [explore, 0, 0], draft: [draft, 1, 1], prove: [prove, 0, Infinity], skill: [skill, 0, 1] };

try {
  const all = process.argv.slice(2);
  const end = all.includes('--') ? all.indexOf('--') : all.length;
  const options = Object.fromEntries([...GLOBAL_FLAGS, 'budget'].map((name) => [name, /** @type {const} */ ({ type: 'string' })]));
  const { values, positionals } = parseArgs({ args: all.slice(0, end), options, allowPositionals: true });
  const [name, ...paths] = positionals;
  const [command, least = 0, most = 0] = (Object.hasOwn(COMMANDS, name) && COMMANDS[name]) || [];
  if (!command) throw new Error('there is no such command');
  if (paths.length < least || paths.length > most) throw new Error(`${name} takes ${most === 0 ? 'no path' : 'one folder'}`);
  if (values.budget !== undefined && !(Number(values.budget) > 0)) throw new Error('--budget takes a number of minutes above 0');
  const stages = new Stages(GLOBAL_FLAGS.flatMap((flag) => (values[flag] ? `--${flag}=${values[flag]}` : [])), all.slice(end + 1));
  command(stages, paths, values.budget);
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}\n${USAGE}`);
  process.exitCode = 2;
}
