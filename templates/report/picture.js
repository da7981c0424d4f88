// The recorded pages that the report holds, and which of them shows a control best.

import { discs } from './dom.js';

/**
 * @typedef {{page: string, label: string, width: number, height: number, dark: boolean,
 *   squares: (string | null)[], behind: string[], parts: string[]}} Picture
 */

/** @param {string} id */
export const data = (id) => JSON.parse(document.getElementById(id)?.textContent ?? '""');

/** @type {Picture[]} */
export const pictures = data('pictures');

/**
 * @param {string} id
 * @param {string | undefined} page The page that it is on.
 * @param {Picture} [current] The one on view, which stays if it will do.
 */
export function pictureOf(id, page, current) {
  const own = pictures.filter((picture) => picture.page === page);
  const showing = [...(current ? [current] : []), ...own, ...pictures].filter((picture) => picture.squares.includes(id));
  const clear = showing.filter((picture) => !picture.behind.includes(id));
  const row = discs.get(id)?.dataset.row;
  const hasItsRow = (/** @type {Picture} */ picture) => row && data(`picture-${pictures.indexOf(picture)}`).includes(row);
  const clearest = clear.find(hasItsRow) ?? clear[0] ?? showing[0];
  const whole = own.find((picture) => !picture.behind.length) ?? own[0];
  return /** @type {Picture | undefined} */ (id === page ? (whole ?? clearest) : (clearest ?? whole));
}
