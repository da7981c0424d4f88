// Finds the Playwright of the project in the working folder.
'use strict';

const path = require('node:path');

/** The folder of its package, or nothing if it is not installed. */
function findPlaywright() {
  for (const name of ['@playwright/test', 'playwright']) {
    try {
      return path.dirname(require.resolve(`${name}/package.json`, { paths: [process.env.OTHELLO_PROJECT ?? process.cwd()] }));
    } catch {
      continue;
    }
  }
}

/** @returns {typeof import('@playwright/test')} */
function requirePlaywright() {
  const folder = findPlaywright() ?? '';
  return require(path.join(folder, path.basename(folder) === 'test' ? 'index.js' : 'test.js'));
}

module.exports = { findPlaywright, requirePlaywright };
