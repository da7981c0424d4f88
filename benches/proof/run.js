// Judges proof on the shop or an app of the corpus, and exits with 1 if a target is missed: run.js APP [STEP...]
//   cost         the app's own suite, with one dead_control verdict for each operated control
//   states       a weakened suite with all faults, and the state of each control against its verdict
//   dead         with `states`, only dead_control is tried
//   agreement    those verdicts against real breaks
//   suggestions  the weakened suite again, with the suggested assertions
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { applySuggestions } from '../../fixtures/support/suggestions.js';
import { BREAKS } from './breaks.js';
import { Project } from './project.js';
import { BreakingProxy } from './proxy.js';

const [app, ...named] = process.argv.slice(2);

/** @param {boolean} isMet @param {string} text */
function target(isMet, text) {
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${app}: ${text}`);
  if (!isMet) process.exitCode = 1;
}

const nameOf = (/** @type {any} */ square) => (square.pattern ? `page ${square.pattern}` : `${square.role} "${square.label}" on ${square.pages[0]}`);
const list = (/** @type {string} */ what, /** @type {any[]} */ squares) => squares.forEach((square) => console.log(`          ${what}: ${nameOf(square)}`));

/** Whether its tests notice that a control is dead. @param {any} coverage @param {any} control */
function verdictOn(coverage, control) {
  const own = coverage.faults.filter((/** @type {any} */ fault) => fault.square === control.id && fault.kind === 'dead_control');
  if (own.some((/** @type {any} */ fault) => fault.outcome === 'noticed')) return 'noticed';
  return own.some((/** @type {any} */ fault) => fault.risk) ? 'unnoticed' : 'unclear';
}

const operatedControls = (/** @type {any} */ coverage) => /** @type {any[]} */ (coverage.controls).filter(({ state }) => ['tested', 'touched'].includes(state));

async function cost() {
  const project = new Project(app, 'own').create(['dead_control']);
  const suite = await project.playwright();
  await project.analyze();
  const { seconds, runs, coverage } = await project.prove({ withPages: false });
  const [proven, unnoticed, untried] = ['proven', 'unnoticed', 'untried'].map((proof) => operatedControls(coverage).filter((control) => control.proof === proof).length);
  const times = `${seconds.toFixed(0)} s and ${runs} runs, against ${suite.seconds.toFixed(0)} s`;
  target(seconds <= 5 * suite.seconds, `${proven} proven, ${unnoticed} unnoticed and ${untried} untried take ${(seconds / suite.seconds).toFixed(1)} times the suite (${times})`);
  await project.playwright();
  await project.analyze();
  const second = await project.prove({ withPages: false });
  target(second.runs === 0, `after another run of the suite, ${second.runs} tests run`);
}

async function states() {
  const project = new Project(app, 'weak').create(named.includes('dead') ? ['dead_control'] : undefined).weaken();
  await project.playwright();
  const before = await project.analyze();
  const { coverage, seconds } = await project.prove();
  project.keep('before', before);
  project.keep('proved', coverage);
  const judged = operatedControls(before).filter((control) => verdictOn(coverage, control) !== 'unclear');
  console.log(`        ${app}: the weakened suite has ${JSON.stringify(coverage.coverage_summary.proof)}, after ${seconds.toFixed(0)} s`);
  const wrong = judged.filter((control) => (control.state === 'tested') !== (verdictOn(coverage, control) === 'noticed'));
  target(wrong.length <= 0.05 * judged.length, `the state agrees with dead_control for ${judged.length - wrong.length} of ${judged.length} controls`);
  for (const state of ['tested', 'touched']) list(`wrongly ${state}`, wrong.filter((control) => control.state === state));
}

async function agreement() {
  const [project, proxy] = [new Project(app, 'weak'), new BreakingProxy()];
  const coverage = project.read('proved');
  const env = { BREAKING_PROXY: await proxy.start(), CORPUS_OUTPUT: join(project.top, 'broken') };
  let agreed = 0;
  let compared = 0;
  for (const [page, label, selector] of BREAKS[app]) {
    const isNamed = (/** @type {any} */ control) => [control.label, `${control.role} ${control.label}`].includes(label) || (label.endsWith(' *') && control.label.startsWith(label.slice(0, -1)));
    const control = operatedControls(coverage).find((control) => control.pages.includes(page) && isNamed(control));
    if (!control) {
      console.log(`          not compared, since it is not operated: ${label} on ${page}`);
      continue;
    }
    const tests = /** @type {any[]} */ (coverage.test_records).filter((test) => control.tests.includes(test.id));
    proxy.break(page, selector);
    const { status } = await project.playwright([...tests.map((test) => `${test.file}:${test.line}`), '--max-failures=1', '--trace=off', '--reporter=line', `--output=${env.CORPUS_OUTPUT}`], env);
    const [real, verdict] = [status === 0 ? 'unnoticed' : 'noticed', verdictOn(coverage, control)];
    if (!proxy.wasReached) {
      list('not compared, since the real break was not reached', [control]);
      continue;
    }
    compared += 1;
    agreed += Number(real === verdict);
    if (real !== verdict) list(`really ${real}, but ${verdict} by Othello`, [control]);
  }
  proxy.stop();
  target(agreed >= 0.95 * compared, `${agreed} of ${compared} verdicts agree with a real break`);
}

async function suggestions() {
  const [weak, project] = [new Project(app, 'weak'), new Project(app, 'mended').create().weaken()];
  const proved = weak.read('proved');
  cpSync(join(weak.folder, 'othello-out'), join(project.folder, 'othello-out'), { recursive: true });
  /** @type {any[]} */
  let kept = proved.faults.flatMap((/** @type {any} */ fault) => fault.suggestion ?? []);
  // An assertion that fails without a fault is taken out again, so that it does not spoil the others in its test.
  for (let before = Infinity; kept.length < before; ) {
    before = kept.length;
    cpSync(join(weak.folder, 'tests'), join(project.folder, 'tests'), { recursive: true });
    applySuggestions(project.folder, kept);
    const { stdout } = await project.playwright();
    const failed = [...stdout.matchAll(/^ +> +\d+ \|.*?^ +at .*?(tests\/[^:\n]+):(\d+)/gms)].map(([, file, line]) => `${file}:${line}`);
    for (const place of failed) console.log(`          fails without a fault: ${place}`);
    kept = kept.filter(({ file, line }) => !failed.includes(`${file}:${line}`));
  }
  await project.analyze();
  const { coverage } = await project.prove();
  for (const kind of ['controls', 'pages']) {
    const unnoticed = /** @type {any[]} */ (proved[kind]).filter((square) => square.proof === 'unnoticed');
    const left = unnoticed.filter(({ id }) => coverage[kind].find((/** @type {any} */ square) => square.id === id)?.proof !== 'proven');
    target(kind === 'pages' || left.length <= 0.2 * unnoticed.length, `the suggestions prove ${unnoticed.length - left.length} of ${unnoticed.length} unnoticed ${kind}`);
    list('still not proven', left);
  }
}

const STEPS = { cost, states, agreement, suggestions };
for (const [name, step] of Object.entries(STEPS)) {
  const isPossible = name !== 'agreement' || app in BREAKS;
  if (named.length === 0 ? isPossible : named.includes(name)) await step();
}
