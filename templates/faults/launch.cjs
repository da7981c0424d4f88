// Starts Playwright for one batch of tests, and sees to it that Playwright never outlives the runner.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { VARIABLE } = require('./journal.cjs');
const { environmentOf } = require('./project.cjs');

/**
 * @typedef {import('./journal.cjs').Test} Test
 * @typedef {import('./project.cjs').Project & { playwright: string }} Project
 * @typedef {{ isInterrupted: boolean, signal: string | null }} Ending The signal is one that killed Playwright itself.
 */

/** Playwright loads every repeat of every test when it starts. */
const MAX_REPEATS = 80;

/** Playwright takes a file's name for a regular expression, in which a dot stands for one UTF-16 unit. @param {string} file */
const filterFor = (file) => file.replace(/^-|[^\p{L}\p{N}/_-]/gu, (sign) => '.'.repeat(sign.length));

/** Before Playwright 1.50 the flag for snapshots takes no value, and hook.cjs turns the updates off. @param {string} playwright */
function snapshotArguments(playwright) {
  const [major, minor] = require(path.join(playwright, 'package.json')).version.split('.').map(Number);
  return major > 1 || minor >= 50 ? ['--update-snapshots=none'] : [];
}

/** @param {Test[]} batch @param {Project} project @param {string[]} own The user's arguments. @param {string} temporary */
function argumentsFor(batch, project, own, temporary) {
  const files = [...new Set(batch.map((test) => test.file))];
  const faultsIn = (/** @type {string} */ file) => batch.filter((test) => test.file === file).flatMap((test) => test.faults).length;
  const namesProjects = own.some((arg) => arg.startsWith('--project')) || batch.some((test) => !test.project);
  return [
    ...files.map(filterFor),
    ...(namesProjects ? [] : new Set(batch.map((test) => `--project=${test.project}`))),
    '--workers=1',
    ...own,
    ...(project.config ? [`--config=${project.config}`] : []),
    `--repeat-each=${Math.min(MAX_REPEATS, 10 + 2 * Math.max(...files.map(faultsIn)))}`,
    // The reports, the results and the snapshots of the suite's own run stay as they are.
    '--reporter=null',
    `--output=${path.join(temporary, 'output')}`,
    ...snapshotArguments(project.playwright),
    ...['--retries=0', '--max-failures=0', '--global-timeout=0', '--trace=off', '--pass-with-no-tests'],
  ];
}

/**
 * Runs Playwright to its end.
 * @param {Test[]} batch @param {Project} project @param {string[]} own The user's arguments.
 * @param {import('./journal.cjs').Settings} settings
 * @returns {Promise<Ending>}
 */
async function launch(batch, project, own, settings) {
  const { temporary } = settings;
  for (const name of fs.readdirSync(temporary).filter((name) => name.endsWith('.lock'))) fs.rmSync(path.join(temporary, name));
  const settingsFile = path.join(temporary, 'settings.json');
  fs.writeFileSync(settingsFile, JSON.stringify({ ...settings, playwright: project.playwright, tests: batch.map((test) => test.id) }));
  const child = spawn(process.execPath, [path.join(project.playwright, 'cli.js'), 'test', ...argumentsFor(batch, project, own, temporary)], {
    cwd: project.workingFolder,
    // `--reporter` would split the reporter's path at each comma.
    env: { ...environmentOf(project), [VARIABLE]: settingsFile, PW_TEST_REPORTER: path.join(__dirname, 'reporter.cjs') },
    // Playwright's standard input is its line to the runner. See `stopWithTheRunner`.
    stdio: ['pipe', 'inherit', 'inherit'],
    // In a process group of its own, Playwright can still stop the app's server after the runner's whole group was killed.
    detached: process.platform !== 'win32',
  });
  let isInterrupted = false;
  const interrupt = () => {
    isInterrupted = true;
    // Playwright may have ended just now, and then there is nothing to stop.
    child.stdin.on('error', () => {}).write('stop');
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const [status, signal] = await once(child, 'exit');
  process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  return { isInterrupted: isInterrupted || status === 130, signal };
}

/**
 * Called in Playwright's main process. Playwright stops as it does on Ctrl-C, with its workers and the app's server,
 * when the runner writes to its standard input. So it does when that closes, as it does even if the runner is killed.
 * @param {string} temporary The runner's temporary folder.
 */
function stopWithTheRunner(temporary) {
  const stop = () => {
    const isHandled = process.emit('SIGINT');
    if (!isHandled) process.exit(130);
  };
  process.stdin.on('data', stop).on('end', () => {
    process.on('exit', () => fs.rmSync(temporary, { recursive: true, force: true }));
    stop();
  });
  process.stdin.unref();
}

module.exports = { launch, stopWithTheRunner };
