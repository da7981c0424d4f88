// Holds Othello's figure against the bugs that suites catch, and exits with 1 if a target is missed: run.js APP [STEP...]
// README.md describes the steps.
import { spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, openSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { applySuggestions } from '../../fixtures/support/suggestions.js';
import { KINDS, bugsOf } from './support/bugs.js';
import { BENCH, CACHE } from './support/paths.js';
import { specOfPanels } from './support/routes.js';
import { Suite } from './support/suite.js';
import { squaresOf, warningOf } from './support/warnings.js';

const [app, ...named] = process.argv.slice(2);
const bugs = await bugsOf(app);
const HONEST = ['weak', 'middling', 'strong'];
/** Proof runs a suite many times, so it takes only these. */
const PROVED = (process.env.SUITES ?? 'middling').split(' ');
/** The traces of the last exploration, which `figures` adds to each suite. */
const EXPLORATION = join(CACHE, 'runs', app, 'exploration');
/** Two figures that are this many points apart tell two suites apart. */
const CLEAR_DISTANCE = 5;

/** @param {boolean} isMet @param {string} text */
function target(isMet, text) {
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${app}: ${text}`);
  if (!isMet) process.exitCode = 1;
}

/** @param {string} what @param {any[]} squares */
function list(what, squares) {
  for (const { role, label, pages, why_not: why } of squares) console.log(`          ${what}: ${role} "${label}" on ${pages[0]} ${why ?? ''}`);
}

/** @param {Set<string>} caught */
function byKind(caught) {
  return KINDS.map((kind) => `${kind} ${bugs.filter((bug) => bug.kind === kind && caught.has(bug.id)).length}`).join(', ');
}

async function explore() {
  const seconds = await new Suite(app, 'weak').explore(EXPLORATION);
  const weak = await new Suite(app, 'weak').analyze(EXPLORATION);
  const both = await new Suite(app, 'weak').analyze(EXPLORATION, await new Suite(app, 'strong').traces());
  const [before, after] = [weak, both].map(({ pages, controls, readouts }) => pages.length + controls.filter((/** @type {any} */ { minor }) => !minor).length + readouts.length);
  console.log(`        ${app}: exploring takes ${seconds.toFixed(0)} s, and leaves ${weak.coverage_summary.unopened_pages} of ${weak.pages.length} pages unopened`);
  target(after <= 1.1 * before, `the strong suite takes the total from ${before} to ${after}`);
  const minor = /** @type {any[]} */ (both.controls).filter((control) => control.minor);
  const planted = minor.filter((control) => bugs.some((bug) => squaresOf(both, bug).includes(control)));
  target(planted.length <= 0.02 * minor.length, `${planted.length} of ${minor.length} minor controls hold a planted bug`);
  list('minor', planted);
}

async function figures() {
  const explored = existsSync(EXPLORATION) ? [EXPLORATION] : [];
  /** @type {Record<string, any>} */
  const rows = {};
  let [missed, warned] = [0, 0];
  for (const name of [...HONEST, 'gamed']) {
    const suite = new Suite(app, name);
    const [caught, coverage, { failed }] = [await suite.catches(bugs), await suite.analyze(...explored), await suite.recorded()];
    const left = bugs.filter(({ id }) => !caught.has(id));
    const unwarned = left.filter((bug) => !warningOf(coverage, bug));
    const findings = new Set(coverage.findings.flatMap((/** @type {any} */ { kind, test }) => (['weak_check', 'unchecked_steps'].includes(kind) ? test : [])));
    rows[name] = { tests: coverage.tests.total, failed: failed.length, caught: caught.size, figure: coverage.coverage_summary.percentage, 'missed, with a warning': left.length - unwarned.length, 'tests in findings': findings.size };
    if (name === 'gamed') continue;
    for (const { id, kind } of unwarned) console.log(`          ${name} misses ${id} (${kind}), with no warning`);
    [missed, warned] = [missed + left.length, warned + left.length - unwarned.length];
  }
  console.table(rows);
  const [weak, middling, strong, gamed] = Object.values(rows).map(({ figure }) => figure);
  target(middling - weak >= CLEAR_DISTANCE && strong - middling >= CLEAR_DISTANCE, `the weak, middling and strong suites get ${weak}%, ${middling}% and ${strong}%`);
  for (const name of HONEST) target(Math.abs(rows[name].figure - (100 * rows[name].caught) / bugs.length) <= 15, `the ${name} suite gets ${rows[name].figure}%, and catches ${rows[name].caught} of ${bugs.length}`);
  target(gamed - weak <= 2, `the gamed tests move the weak suite from ${weak}% to ${gamed}%`);
  target(rows.gamed['tests in findings'] > rows.weak['tests in findings'], 'a finding names a gamed test');
  target(warned >= 0.8 * missed, `Othello warns of ${warned} of the ${missed} misses`);
}

async function agreement() {
  /** @type {{ control: any, isNoticed: boolean }[]} */
  const judged = [];
  for (const name of PROVED) {
    const suite = new Suite(app, name);
    const before = await suite.analyze();
    const { coverage, seconds } = await suite.prove(['dead_control']);
    console.log(`        ${app}: dead_control takes ${seconds.toFixed(0)} s on the ${name} suite, which takes ${(await suite.recorded()).seconds.toFixed(0)} s`);
    for (const control of before.controls) {
      const own = /** @type {any[]} */ (coverage.faults).filter(({ square }) => square === control.id);
      const isNoticed = own.some(({ outcome }) => outcome === 'noticed');
      if (isNoticed || own.some(({ risk }) => risk)) judged.push({ control, isNoticed });
    }
  }
  for (const state of ['tested', 'touched']) {
    const all = judged.filter(({ control }) => control.state === state);
    const wrong = all.filter(({ isNoticed }) => isNoticed !== (state === 'tested'));
    target(wrong.length <= 0.05 * all.length, `dead_control agrees for ${all.length - wrong.length} of ${all.length} ${state} controls`);
    list(`wrongly ${state}`, wrong.map(({ control }) => control));
  }
}

async function proof() {
  for (const name of PROVED) {
    const suite = new Suite(app, name);
    const caught = await suite.catches(bugs);
    await suite.analyze();
    const { coverage, seconds } = await suite.prove();
    console.log(`        ${app}: the ${name} suite has ${JSON.stringify(coverage.coverage_summary.proof)}, after ${seconds.toFixed(0)} s`);
    const left = bugs.filter(({ id, kind, place }) => !caught.has(id) && place.control && ['dead_control', 'not_stored'].includes(kind));
    const isProven = (/** @type {any[]} */ squares) => squares.length > 0 && squares.every(({ proof }) => proof === 'proven');
    const overstated = left.filter((bug) => isProven(squaresOf(coverage, bug))).map(({ id }) => id);
    target(overstated.length === 0, `${overstated.length} of ${left.length} missed dead controls and lost writes are in a proven control ${overstated.join(' ')}`);
  }
}

/** A copy of the app's suites, from which their imports lead to the same files. @param {string} name */
function copyOfTheSuites(name) {
  const top = join(CACHE, name);
  const folder = join(top, 'apps', app);
  rmSync(top, { recursive: true, force: true });
  cpSync(join(BENCH, 'apps', app), folder, { recursive: true });
  symlinkSync(join(BENCH, 'support'), join(top, 'support'));
  return folder;
}

async function suggestions() {
  for (const name of PROVED) {
    const before = await new Suite(app, name).analyze();
    const squares = /** @type {any[]} */ ([...before.pages, ...before.controls, ...before.readouts]);
    const advised = squares.filter(({ suggestion }) => suggestion);
    const suite = new Suite(app, name, copyOfTheSuites('changed'));
    applySuggestions(suite.folder, advised.map(({ suggestion }) => suggestion));
    await suite.analyze();
    const { coverage } = await suite.prove();
    const after = new Map([...coverage.pages, ...coverage.controls, ...coverage.readouts].map((square) => [square.id, square]));
    const count = (/** @type {(square: any) => boolean} */ holds) => advised.filter(({ id }) => holds(after.get(id) ?? {})).length;
    const [tested, proven] = [count(({ state }) => state === 'tested'), count(({ proof }) => proof === 'proven')];
    const touched = squares.filter(({ state }) => state === 'touched').length;
    console.log(`        ${app}: ${advised.length} of ${touched} touched squares have a suggestion. With all pasted, ${(await suite.recorded()).failed.length} tests fail`);
    target(proven >= 0.9 * advised.length, `${advised.length} suggestions make ${tested} squares tested, and ${proven} proven`);
  }
}

async function drafts() {
  const suite = new Suite(app, 'drafted', copyOfTheSuites(`drafted-${app}`));
  const seconds = await suite.draft(EXPLORATION, process.env.MINUTES ?? '20');
  console.log(`        ${app}: the loop takes ${(seconds / 60).toFixed(0)} min, and leaves its drafts in ${suite.folder}`);
  const [caught, { failed }] = [await suite.catches(bugs), await suite.recorded()];
  target(caught.size >= bugs.length / 2, `the weak suite and its drafts catch ${caught.size} of ${bugs.length}: ${byKind(caught)}`);
  target(failed.length === 0, `${failed.length} tests fail in another run ${failed.join(' ')}`);
}

async function routes() {
  const middling = new Suite(app, 'middling');
  await middling.analyze(EXPLORATION);
  const { files } = await middling.othello('report');
  const suite = new Suite(app, 'routes', copyOfTheSuites(`routes-${app}`));
  const spec = specOfPanels(files.html, join(suite.folder, 'helpers.ts'), Number(process.env.ROUTES ?? Infinity));
  mkdirSync(join(suite.folder, 'routes'));
  // A route names the variable that is to hold each password.
  writeFileSync(join(suite.folder, 'routes/panels.spec.ts'), spec.replace(/process\.env\.OTHELLO_PASSWORD_?(\w*)/g, (_, user) => `'${passwordOf(user.toLowerCase())}'`));
  const { results } = await suite.playwright('recorded', [], {});
  const failed = results.filter(({ passed }) => !passed);
  target(failed.length <= 0.02 * results.length, `${results.length - failed.length} of ${results.length} routes lead to their locator ${failed.map(({ place }) => place.split(' ').pop()).join(' ')}`);
}

/** @param {string} user */
function passwordOf(user) {
  if (app === 'ihatemoney' && user) return `${user}-code`;
  return app === 'unleash' ? 'Bugs-demo-2468' : 'corpus-demo-2468';
}

async function agents() {
  const before = await new Suite(app, 'middling').catches(bugs);
  const left = bugs.filter(({ id }) => !before.has(id));
  for (const name of process.env.RUNS?.split(' ') ?? readdirSync(join(BENCH, 'apps', app, 'agents'))) {
    const suite = new Suite(app, `agents/${name}`);
    const [caught, { failed }] = [await suite.catches(left), await suite.recorded()];
    console.log(`        ${app}: ${name} catches ${caught.size} of the ${left.length} bugs that were left: ${byKind(caught)}. ${failed.length} of its tests fail without a bug`);
    console.log(`          it misses ${left.flatMap(({ id }) => (caught.has(id) ? [] : id)).join(' ')}`);
  }
}

/** Starts the app once for all runs. Returns what stops it. */
async function serve() {
  const script = join(BENCH, 'app.sh');
  const url = spawnSync(script, ['url', app], { encoding: 'utf8' }).stdout.trim();
  mkdirSync(join(CACHE, 'logs'), { recursive: true });
  const log = openSync(join(CACHE, 'logs', `${app}.log`), 'w');
  const env = { ...process.env, BUGS_CACHE: CACHE };
  const server = spawn(script, ['serve', app], { env, stdio: ['ignore', log, log] });
  // Unleash answers before it can reset its data.
  const canReset = () => spawnSync(script, ['reset', app], { env }).status === 0;
  while (!((await fetch(url).catch(() => undefined)) && canReset())) {
    if (server.exitCode !== null) throw new Error(`${app} did not start; see ${CACHE}/logs/${app}.log`);
    await sleep(500);
  }
  return () => server.kill();
}

const stop = await serve();
try {
  for (const [name, step] of Object.entries({ explore, figures, agreement, proof, suggestions, drafts, routes, agents })) {
    if ((named.length > 0 ? named : ['explore', 'figures']).includes(name)) await step();
  }
} finally {
  stop();
}
