// Whether the drafts in the working folder pass again and again, and would pass a review's tools.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { rerun } from './rerun.js';
import { target } from './targets.js';

const FOLDER = 'tests/drafts';

/**
 * @param {string} command
 * @param {string[]} args
 */
function succeeds(command, args) {
  return spawnSync(command, args, { stdio: 'inherit' }).status === 0;
}

for (const round of [1, 2, 3]) {
  const drafts = rerun(['--grep', '@othello-draft']).filter((test) => test.isDraft);
  const others = drafts.filter((test) => test.status !== 'expected');
  const passed = drafts.length - others.length;
  target(passed / drafts.length >= 0.99, `at least 99% of the drafts pass in rerun ${round}: ${passed} of ${drafts.length}`);
  for (const { status, name } of others) console.log(`          ${status}: ${name}`);
}

const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => join(FOLDER, file));
const compiler = '--ignoreConfig --noEmit --strict --skipLibCheck --target es2023 --module nodenext --types node'.split(' ');
const linter = ['--config', join(import.meta.dirname, 'drafts.eslint.js'), '--no-inline-config', '--max-warnings', '0'];
target(succeeds('tsc', [...compiler, ...files]), `tsc --strict accepts the ${files.length} files`);
target(succeeds('eslint', [...linter, ...files]), 'eslint-plugin-playwright has no warning');
