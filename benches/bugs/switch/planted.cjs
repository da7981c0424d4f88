// The switch of the planted bugs, for an app in Node. It is preloaded with --require.
const { appendFileSync, readFileSync } = require('node:fs');
const { join } = require('node:path');

/**
 * Notes that the bug's code was reached, and says whether the bug is on.
 * @param {string} bug
 */
function planted(bug) {
  const folder = process.env.PLANTED_SWITCH ?? '';
  appendFileSync(join(folder, 'reached'), `${Date.now()} ${bug}\n`);
  return readFileSync(join(folder, 'active'), 'utf8') === bug;
}

Object.assign(globalThis, { planted });
