#!/usr/bin/env node
// Strings Othello's stages and a runner together. It decides nothing itself.
'use strict';

const { spawnSync } = require('node:child_process');
const { dirname } = require('node:path');
const { parseArgs } = require('node:util');
const { findBinary } = require('./binary.js');

const USAGE = 'Usage: othello-coverage explore [--budget MINUTES] [--workspace DIR] [--config FILE] [--target NAME] [--lang en|ja] [-- ARGUMENTS FOR PLAYWRIGHT TEST]';
const GLOBAL_FLAGS = ['workspace', 'config', 'target', 'lang'];

/** Ends this command with the program's exit code, unless that is 0. @param {string} program @param {string[]} args */
function run(program, args) {
  const { status, stdout, error } = spawnSync(program, args, { stdio: ['inherit', args.includes('--json') ? 'pipe' : 'inherit', 'inherit'], encoding: 'utf8' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

try {
  const options = Object.fromEntries([...GLOBAL_FLAGS, 'budget'].map((name) => [name, /** @type {const} */ ({ type: 'string' })]));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [command, ...forPlaywright] = positionals;
  if (command !== 'explore') throw new Error('there is no such command');
  const flags = (/** @type {string[]} */ names) => names.flatMap((name) => (values[name] ? `--${name}=${values[name]}` : []));
  const othello = (/** @type {string[]} */ ...args) => run(findBinary(), [...args, ...flags(GLOBAL_FLAGS)]);

  const { runner } = JSON.parse(othello('plan', '--explore', '--json', ...flags(['budget'])));
  run(process.execPath, [runner, '--', ...forPlaywright]);
  // The results of the suite are in the workspace already.
  othello('collect', dirname(runner));
  othello('analyze');
  othello('report');
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}\n${USAGE}`);
  process.exitCode = 2;
}
