// Finds, on this machine, the Playwright project that a test was recorded in.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { findPlaywright } = require('./playwright.cjs');

/**
 * @typedef {object} Config Playwright's config, as the report of a test's run names it.
 * @property {string} path Its path on the machine that ran the test, with `/` between the parts.
 * @property {string} test_dir The folder that the files of tests are relative to, itself relative to the config.
 *
 * @typedef {object} Project
 * @property {string | undefined} config The path of its config. Without one, Playwright looks in the working folder.
 * @property {string} home The folder of its config.
 * @property {string} workingFolder Where Playwright is to be started.
 * @property {string | undefined} playwright The folder of Playwright's package, if it is installed.
 */

/** A folder and each folder above it, the nearest first. @param {string} folder @returns {string[]} */
function ancestorsOf(folder) {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** @param {string} file */
const isFile = (file) => fs.existsSync(file) && fs.statSync(file).isFile();

/**
 * The tests may have been recorded in another checkout, so only the end of the config's path holds here.
 * The working folder's own checkout is searched first, and the longest ending that exists is the best match.
 * @param {Config} recorded
 * @param {string} testFile A test that the config must have, relative to its test folder.
 * @returns {string | undefined}
 */
function findConfig(recorded, testFile) {
  const parts = recorded.path.split('/');
  const endings = parts.map((_, start) => parts.slice(start));
  const candidates = ancestorsOf(process.cwd()).flatMap((folder) => endings.map((ending) => path.join(folder, ...ending)));
  const configs = candidates.filter(isFile);
  // Each package of a monorepo has a config of the same name.
  return configs.find((config) => isFile(path.join(path.dirname(config), recorded.test_dir, testFile))) ?? configs[0];
}

/** The config that the user names for Playwright, if any. @param {string[]} args */
function namedConfig(args) {
  const { values } = parseArgs({ args, strict: false, options: { config: { type: 'string', short: 'c' }, grep: { type: 'string', short: 'g' } } });
  return typeof values.config === 'string' ? values.config : undefined;
}

/** @param {string | undefined} config The path of a config, or of the folder that holds it. @returns {Project} */
function projectOf(config) {
  const named = path.resolve(config ?? '.');
  const home = isFile(named) ? path.dirname(named) : named;
  const playwright = findPlaywright(home);
  // A package with a Playwright of its own cannot have been tested from here, but only from its own folder.
  const ownPackage = ancestorsOf(home).find((folder) => isFile(path.join(folder, 'package.json')));
  const workingFolder = findPlaywright(process.cwd()) === playwright ? process.cwd() : (ownPackage ?? home);
  return { config: config && named, home, workingFolder, playwright };
}

/**
 * The environment that `npx playwright test` would have, in which `webServer` can name a command from node_modules/.bin.
 * @param {Project} project
 */
function environmentOf({ workingFolder, home }) {
  const folders = new Set([...ancestorsOf(workingFolder), ...ancestorsOf(home)]);
  const commands = [...folders].map((folder) => path.join(folder, 'node_modules', '.bin')).filter(fs.existsSync);
  // Windows spells the variable `Path`.
  const name = Object.keys(process.env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...process.env, [name]: [...commands, process.env[name]].join(path.delimiter) };
}

/** The projects that run for the sake of others. @param {{ projects: { dependencies: string[], teardown?: string }[] }} config */
const supportOf = ({ projects }) => projects.flatMap(({ dependencies, teardown }) => (teardown ? [...dependencies, teardown] : dependencies));

module.exports = { environmentOf, findConfig, namedConfig, projectOf, supportOf };
