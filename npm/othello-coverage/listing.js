// Asks Playwright which tests a config has. A reporter sees only those that the filters, `test.only` and the shard have left.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');

/** @import { FullConfig } from '@playwright/test/reporter' */

/** Variables that would make Playwright watch or load another reporter, or tell it that it has its TypeScript loader already. */
const OF_THIS_RUN = ['PWTEST_WATCH', 'PW_TEST_REPORTER', 'PW_TS_ESM_ON', 'PW_TS_ESM_LEGACY_LOADER_ON'];

/** A report that holds nothing but an error. @param {string} message */
const failure = (message) => ({ config: {}, suites: [], errors: [{ message }] });

/** Playwright's whole config may hold secrets. @param {{ name: string }[]} projects */
const namesOf = (projects = []) => projects.map(({ name }) => ({ name }));

/**
 * Runs `playwright test --list`, and resolves to its JSON report. It never rejects.
 * @param {FullConfig} config
 * @param {string} folder A temporary folder.
 * @param {AbortSignal} signal
 * @returns {Promise<object>}
 */
exports.listTests = (config, folder, signal) => {
  const file = join(folder, 'list.json');
  /** @type {NodeJS.ProcessEnv} */
  const env = {
    ...process.env,
    PLAYWRIGHT_JSON_OUTPUT_FILE: file,
    PLAYWRIGHT_JSON_OUTPUT_NAME: file,
    // A config that prepares or cleans up something at the start of a run knows by these that it is only loaded again.
    TEST_WORKER_INDEX: '0',
    TEST_PARALLEL_INDEX: '0',
  };
  for (const name of OF_THIS_RUN) delete env[name];
  // The main module is the command line of the Playwright that is running.
  const args = [String(require.main?.filename), 'test', '--list', '--reporter=json', '--shard=1/1', '--pass-with-no-tests'];
  if (config.configFile) args.push(`--config=${config.configFile}`);

  return new Promise((resolve) => {
    const child = spawn(process.execPath, args, { env, signal, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    child.on('error', (error) => resolve(failure(error.message)));
    child.on('close', (code) => {
      try {
        const { config: listed, suites, errors } = JSON.parse(fs.readFileSync(file, 'utf8'));
        fs.rmSync(file);
        resolve({ config: { projects: namesOf(listed.projects), filteredProjects: namesOf(listed.filteredProjects) }, suites, errors });
      } catch {
        resolve(failure(log.trim() || `exit code ${code}`));
      }
    });
  });
};
