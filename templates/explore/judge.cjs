// Asks Othello's binary which links are safe to follow, and which controls are worth operating. src/explore/judge.rs answers.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

/**
 * @typedef {{ url: string, label: string, selectors: string[] }} Target A link with where it leads, or a control with its page.
 * @typedef {{ links?: Target[], controls?: Target[], routes?: string[], home?: string }} Question
 * @typedef {'operate' | 'leave' | 'hold_everything'} Handling The last is for a control whose GET may write too.
 * @typedef {{ places: (string | null)[], handlings: Handling[] }} Answer A link that is not to be followed has no place.
 */

/**
 * @param {import('./plan.cjs').Plan} plan
 * @param {string} folder Where the binary finds its config.
 * @param {Question} question
 * @returns {Answer}
 */
function judge(plan, folder, question) {
  const [planner, ...flags] = plan.othello;
  // A shard may run on another machine than the one that planned it.
  const binary = process.env.OTHELLO_BINARY ?? (fs.existsSync(planner) ? planner : 'othello');
  const input = JSON.stringify({ ...question, rules: plan.rules, addresses: plan.addresses });
  const { status, stdout, stderr, error } = spawnSync(binary, ['judge', ...flags], { cwd: folder, input, encoding: 'utf8', maxBuffer: 1 << 26 });
  if (error) throw error;
  if (status !== 0) throw new Error(stderr.replace(/^error: /m, '').trim());
  return JSON.parse(stdout);
}

module.exports = { judge };
