// Where the benchmark keeps things.
import { join, resolve } from 'node:path';

export const BENCH = resolve(import.meta.dirname, '..');
export const CACHE = resolve(process.env.BUGS_CACHE || join(BENCH, '../../target/bugs'));

/**
 * The folder through which the benchmark and an app's server talk. The file `active` names the bug that is on,
 * and the server adds a line to `reached` whenever it comes to a bug's code.
 * @param {string} app
 */
export function switchFolder(app) {
  return join(CACHE, 'switches', app);
}
