// Finds the Playwright that a project has installed.
'use strict';

const path = require('node:path');

/**
 * Returns the folder of Playwright's package, or nothing if it is not installed.
 * @param {string} from The folder from which the project's own files would import it.
 */
function findPlaywright(from) {
  for (const name of ['@playwright/test', 'playwright']) {
    try {
      return path.dirname(require.resolve(`${name}/package.json`, { paths: [from] }));
    } catch {
      continue;
    }
  }
}

/** @param {string} folder The folder of Playwright's package. @returns {typeof import('@playwright/test')} */
function requirePlaywright(folder) {
  return require(path.join(folder, path.basename(folder) === 'test' ? 'index.js' : 'test.js'));
}

module.exports = { findPlaywright, requirePlaywright };
