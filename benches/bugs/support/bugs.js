// The bugs of an app, as planted/APP.js lists them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BENCH } from './paths.js';

export const KINDS = /** @type {const} */ (['dead_control', 'not_stored', 'wrong_figure', 'wrong_validation', 'wrong_access']);

/**
 * One change to a file of the installed app.
 * @typedef {object} Edit
 * @property {string} file A path under the app's folder.
 * @property {string} at A short text that the file has exactly once.
 * @property {string} put What takes its place. `$&` stands for that text.
 */

/**
 * Where a user meets a bug. With neither a control nor a readout, it is the page as a whole.
 * @typedef {object} Place
 * @property {string} path The address of one such page in the seeded app.
 * @property {string} [control] The label of the button, link or field.
 * @property {string} [readout] A text that stays the same in the table, list or figure: a column's header, its heading or its label.
 */

/**
 * @typedef {object} Bug
 * @property {string} id
 * @property {typeof KINDS[number]} kind
 * @property {string} what What a user sees.
 * @property {string} [after] The release of the app whose changelog has a bug like it.
 * @property {Place} place
 * @property {Edit[]} edits
 */

/**
 * @param {string} app
 * @returns {Promise<Bug[]>}
 */
export async function bugsOf(app) {
  const file = join(BENCH, 'planted', `${app}.js`);
  if (!existsSync(file)) {
    return [];
  }
  return (await import(pathToFileURL(file).href)).default;
}
