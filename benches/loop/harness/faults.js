// Which of the shop's faults the starter suite catches, and which the final suite in the working folder does.
import { FAULTS } from '../../../fixtures/shop/app/faults.js';
import { rerun } from './rerun.js';
import { target } from './targets.js';

const QUICK = { RERUN_TIMEOUT: process.env.RERUN_TIMEOUT ?? '2000' };

/**
 * The first test that the fault fails. It must fail twice, so that a slow moment is no catch.
 * @param {string} fault
 * @param {import('./rerun.js').Result[]} tests
 */
function catcher(fault, tests) {
  if (tests.length === 0) return;
  const args = ['--max-failures=1', '--retries=1', ...tests.map((test) => test.filter)];
  return rerun(args, { ...QUICK, SHOP_FAULT: fault }).find((test) => test.status === 'unexpected')?.name;
}

// A test that fails on the sound shop would seem to catch every fault.
const control = rerun([], QUICK);
const sound = control.filter((test) => test.status === 'expected');
for (const test of control) {
  if (sound.includes(test)) continue;
  if (!test.isDraft) throw new Error(`The starter suite fails with no fault on: ${test.name}. On a busy machine, raise RERUN_TIMEOUT.`);
  console.log(`Left out, since it does not pass with no fault on: ${test.name}`);
}
const starter = sound.filter((test) => !test.isDraft);
const drafts = sound.filter((test) => test.isDraft);

/** @param {string[]} cells */
function printRow([fault, ...rest]) {
  console.log(fault.padEnd(20) + rest.map((cell) => cell.padEnd(9)).join('').trimEnd());
}

const caught = { starter: 0, final: 0 };
printRow(['Fault', 'Starter', 'Final', 'Caught by']);
for (const fault of Object.keys(FAULTS)) {
  const byStarter = catcher(fault, starter);
  const byFinal = byStarter ?? catcher(fault, drafts);
  if (byStarter) caught.starter += 1;
  if (byFinal) caught.final += 1;
  printRow([fault, byStarter ? 'caught' : '-', byFinal ? 'caught' : '-', byFinal ?? '']);
}
const total = Object.keys(FAULTS).length;
console.log();
target(caught.final >= 19, `the final suite catches at least 19 faults: ${caught.final} of ${total}; the starter suite ${caught.starter}`);
