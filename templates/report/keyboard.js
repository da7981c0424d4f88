// The keyboard on the board and in its search.

import { all, one, targetOf } from './dom.js';
import { filterForm } from './filters.js';

const SHOWN_DISCS = 'a.disc:not(.unmatched)';

/** @type {HTMLElement | null} The search result or the card from which the open row was reached. */
let opener = null;

/** The board is one stop for Tab in each row. */
function setTabStops() {
  for (const row of all(document, '.row:not([hidden])')) {
    const first = row.querySelector(SHOWN_DISCS);
    for (const disc of all(row, 'a.disc:not([tabindex="-1"])')) disc.tabIndex = -1;
    first?.removeAttribute('tabindex');
  }
}

/**
 * @param {HTMLElement} disc
 * @returns {Record<string, HTMLElement | undefined>}
 */
function movesOnBoard(disc) {
  const [rows, row] = [all(document, '.row:not([hidden])'), /** @type {HTMLElement} */ (disc.closest('.row'))];
  const own = all(row, SHOWN_DISCS);
  const at = own.indexOf(disc);
  const inRow = (/** @type {number} */ by) => {
    const others = all(rows[rows.indexOf(row) + by], SHOWN_DISCS);
    return others[at] ?? others.at(-1);
  };
  return { ArrowLeft: own[at - 1], ArrowRight: own[at + 1], ArrowUp: inRow(-1), ArrowDown: inRow(1), Home: own[0], End: own.at(-1) };
}

/**
 * @param {HTMLElement} target
 * @returns {Record<string, HTMLElement | undefined>} Where each key moves the focus.
 */
function movesFrom(target) {
  const [search, results] = [one(document, '#filters input'), all(document, '#matches a')];
  if (target === search) return { ArrowDown: results[0], Enter: results[0] };
  if (target.matches('[type="search"]')) return {};
  const at = results.indexOf(target);
  const inResults = at < 0 ? {} : { ArrowDown: results[at + 1], ArrowUp: results[at - 1] ?? search, Escape: search };
  return { '/': search, ...inResults, ...(target.matches('a.disc') ? movesOnBoard(target) : {}) };
}

/** @param {Element} row */
function closeRow(row) {
  one(row, '.drawer').removeAttribute('open');
  (opener?.isConnected ? opener : (all(row, '.disc[aria-current]')[0] ?? one(row, SHOWN_DISCS))).focus();
  opener = null;
}

export function watchKeyboard() {
  if (!filterForm) return;
  setTabStops();
  filterForm.addEventListener('filtered', setTabStops);
  document.addEventListener('click', (event) => {
    const link = targetOf(event).closest('a');
    if (link) opener = link.matches('#matches a, .next header a') ? link : null;
  });
  document.addEventListener('keydown', (event) => {
    // Enter and the arrows also confirm and choose Japanese text.
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const target = targetOf(event);
    const row = target.closest('.row');
    if (row && event.key === 'Escape') return closeRow(row);
    const next = movesFrom(target)[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}
