// Reads what Othello made of one recording of an app.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './app.js';

/**
 * @typedef {{ id: string, state: string, pattern?: string, role?: string, label?: string, section?: string, dialog?: string,
 *   names?: string[], pages?: string[], locator?: string, feature?: string, url?: string }} Square
 */

/** @type {(app: string, file: string) => string} */
export const judged = (app, file) => join(CACHE, 'judged', app, file);

/** @type {(file: string) => any} */
export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** @param {string} app @param {string} recording @returns {Square[]} */
export function squares(app, recording = 'day-0') {
  const { pages, controls } = readJson(judged(app, `${recording}/results/coverage.json`));
  return [...pages, ...controls];
}

/**
 * The riskiest gap of each form or feature, in the order of the log and the summary.
 * @param {string} app
 */
export function thingsToTest(app) {
  const csv = readFileSync(judged(app, 'day-0/results/gaps.csv'), 'utf8');
  const byId = new Map(squares(app).map((square) => [square.id, square]));
  const gaps = [...csv.matchAll(/,((?:control|page):[^,\r\n]*)\r?$/gm)].flatMap(([, id]) => byId.get(id) ?? []);
  return gaps.filter((gap, at) => !gap.feature || gaps.findIndex((other) => other.feature === gap.feature) === at);
}
