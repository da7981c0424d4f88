// Starts a user's Playwright with a runner's reporter and its script for the workers, and sees to it that Playwright never outlives the runner.
'use strict';

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { environmentOf } = require('./project.cjs');

/**
 * @typedef {import('./project.cjs').Project & { playwright: string }} Project
 * @typedef {{ isInterrupted: boolean, signal: string | null }} Ending The signal is one that killed Playwright itself.
 *
 * @typedef {object} Launch One start of Playwright.
 * @property {Project} project
 * @property {{ file: string, project: string | null }[]} tests Playwright loads the files of these.
 * @property {string[]} usersArguments
 * @property {string[]} runnersArguments They outrank the user's.
 * @property {string} reporter The path of a reporter that calls `joinTheRunner` and `hookWorkers`.
 * @property {{ temporary: string }} settings What `readSettings` gives the reporter and the workers. It names the runner's temporary folder.
 */

/** It holds the path of the file with the settings. */
const VARIABLE = 'OTHELLO_RUNNER';

/** Playwright takes a file's name for a regular expression, in which a dot stands for one UTF-16 unit. @param {string} file */
const filterFor = (file) => file.replace(/^-|[^\p{L}\p{N}/_-]/gu, (sign) => '.'.repeat(sign.length));

/** Before Playwright 1.50 the flag for snapshots takes no value, and worker.cjs turns the updates off. @param {string} playwright */
function snapshotArguments(playwright) {
  const [major, minor] = require(path.join(playwright, 'package.json')).version.split('.').map(Number);
  return major > 1 || minor >= 50 ? ['--update-snapshots=none'] : [];
}

/** @param {Launch} launch */
function argumentsFor({ project, tests, usersArguments, runnersArguments }) {
  const namesProjects = usersArguments.some((arg) => arg.startsWith('--project')) || tests.some((test) => !test.project);
  return [
    ...new Set(tests.map((test) => filterFor(test.file))),
    ...(namesProjects ? [] : new Set(tests.map((test) => `--project=${test.project}`))),
    '--workers=1',
    ...usersArguments,
    ...(project.config ? [`--config=${project.config}`] : []),
    ...runnersArguments,
    // The reports and the snapshots of the suite's own run stay as they are.
    '--reporter=null',
    ...snapshotArguments(project.playwright),
    ...['--retries=0', '--max-failures=0', '--global-timeout=0', '--pass-with-no-tests'],
  ];
}

/**
 * Runs Playwright to its end.
 * @param {Launch} launch
 * @returns {Promise<Ending>}
 */
async function runPlaywright(launch) {
  const { project, reporter, settings } = launch;
  const settingsFile = path.join(settings.temporary, 'settings.json');
  fs.writeFileSync(settingsFile, JSON.stringify({ ...settings, playwright: project.playwright }));
  const child = spawn(process.execPath, [path.join(project.playwright, 'cli.js'), 'test', ...argumentsFor(launch)], {
    cwd: project.workingFolder,
    // `--reporter` would split the reporter's path at each comma.
    env: { ...environmentOf(project), [VARIABLE]: settingsFile, PW_TEST_REPORTER: reporter },
    // Playwright's standard input is its line to the runner. See `joinTheRunner`.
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

/** The launch's settings, with the folder of Playwright's package as `playwright`. @returns {any} */
const readSettings = () => JSON.parse(fs.readFileSync(process.env[VARIABLE] ?? '', 'utf8'));

/**
 * For the reporter's constructor. Playwright then stops as it does on Ctrl-C, with its workers and the app's server,
 * when the runner writes to its standard input. So it does when that closes, as it does even if the runner is killed.
 */
function joinTheRunner() {
  const { temporary } = readSettings();
  // A Playwright that the app or a test starts must not get this reporter.
  delete process.env.PW_TEST_REPORTER;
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

/**
 * For the reporter's `onBegin`. The app's server has started by then, so only the workers load the script.
 * @param {string} script The path of a script that calls `hookWorker`.
 */
function hookWorkers(script) {
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(script)}`;
}

module.exports = { VARIABLE, hookWorkers, joinTheRunner, readSettings, runPlaywright };
