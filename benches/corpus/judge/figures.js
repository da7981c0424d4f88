// Prints the table of docs/corpus.md, and exits with 1 if a target is missed.
// Usage: node figures.js APP...
import { join } from 'node:path';
import { judged, readJson, squares, thingsToTest } from './board.js';

/**
 * @typedef {{ seen: string[], copies: { ids: string[] }[], joins: { id: string }[], false: { id: string }[],
 *   high_priority: { id: string }[] }} Labels
 */

/** @type {(part: number, whole: number) => string} */
const share = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;

/** @param {string} app @returns {[text: string, isMet: boolean][]} */
function figures(app) {
  const ids = new Set(squares(app).map(({ id }) => id));
  const later = squares(app, 'day-40').map(({ id }) => id);
  const [kept, all] = [later.filter((id) => ids.has(id)).length, new Set([...ids, ...later]).size];

  /** @type {{ id: string, fault: string }[]} */
  const verdicts = readJson(judged(app, 'verdicts.json'));
  const missing = new Set(verdicts.filter(({ fault }) => fault).map(({ id }) => id));

  /** @type {Labels} */
  const labels = readJson(join(import.meta.dirname, '../labels', `${app}.json`));
  const unlabelled = [...ids].filter((id) => !labels.seen.includes(id)).length;
  const copies = labels.copies.reduce((sum, copy) => sum + Math.max(copy.ids.filter((id) => ids.has(id)).length - 1, 0), 0);
  const joins = labels.joins.filter(({ id }) => ids.has(id)).length;
  const top = thingsToTest(app).slice(0, 10);
  const falseGaps = top.filter(({ id }) => missing.has(id) || labels.false.some((gap) => gap.id === id)).length;
  const accepted = top.filter(({ id }) => labels.high_priority.some((gap) => gap.id === id)).length;

  return [
    [share(verdicts.length - missing.size, verdicts.length), missing.size <= 0.02 * verdicts.length],
    [share(copies, ids.size), copies <= 0.03 * ids.size],
    [share(joins, ids.size), joins <= 0.03 * ids.size],
    [`${falseGaps}`, falseGaps === 0],
    [`${accepted}`, accepted >= 8],
    [share(kept, all), kept >= 0.99 * all],
    [`${unlabelled}`, unlabelled === 0],
  ];
}

console.log('| App | Routes that end at their gap | Copies | Joins | Top ten: false | Top ten: high priority | Same ids | Not labelled |');
console.log(`|---${'|---:'.repeat(7)}|`);
for (const app of process.argv.slice(2)) {
  const row = figures(app);
  console.log(`| ${app} | ${row.map(([text, isMet]) => (isMet ? text : `**${text}**`)).join(' | ')} |`);
  if (row.some(([, isMet]) => !isMet)) process.exitCode = 1;
}
