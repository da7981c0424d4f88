// The plan that `othello plan --explore` has written. src/explore/plan.rs describes the same types.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { isSameTitle } = require('../hook/secrets.cjs');

/**
 * @typedef {{ id: string, config: import('../hook/project.cjs').Config | null, project: string | null, file: string, titles: string[] }} Test
 *
 * @typedef {object} PlannedWalk One walk through the app, from where a test ends.
 * @property {Test} test
 * @property {string | null} login Whom the test signs in as, if that is known.
 * @property {boolean} signed_out The walk leaves the test's browser context for one without a login.
 *
 * @typedef {object} Plan
 * @property {number} id
 * @property {string} lang
 * @property {number} budget_ms
 * @property {PlannedWalk[]} walks
 * @property {string[]} addresses One of each page that is known already.
 * @property {string[]} selectors Those of the config's rules.
 * @property {string[]} renewals The paths at which pages renew a login.
 * @property {string} commands A pattern for the addresses at which even a GET may write.
 * @property {string} secret_names A pattern for the names of the variables that may hold a secret.
 * @property {string[]} othello The binary, and the flags that it was given.
 * @property {string} rules A hash of the config's rules about what to leave alone.
 *
 * @typedef {object} Settings What the runner tells Playwright's processes.
 * @property {string} temporary
 * @property {string} folder Where the runner was started, and the binary finds its config.
 * @property {[number, number]} shard
 * @property {number} deadline
 * @property {number[]} open The numbers of all the walks that this run is to make.
 * @property {number[]} walks Those of this start of Playwright, one for each repeat.
 */

/** @returns {Plan} */
const readPlan = () => JSON.parse(fs.readFileSync(path.join(__dirname, 'plan.json'), 'utf8'));

/** @param {Test} test @param {string} project @param {string[]} titlePath A file, and the titles in it. */
function isTest(test, project, [file, ...titles]) {
  const isInPlace = (test.project ?? project) === project && test.file === file.replaceAll('\\', '/');
  return isInPlace && isSameTitle(test.titles.filter(Boolean).join('\n'), titles.filter(Boolean).join('\n'));
}

module.exports = { isTest, readPlan };
