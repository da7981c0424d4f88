// The selected page or control. Its disc, its panel, its picture and the address always agree.

import { all, discs, fromTemplate, one, targetOf } from './dom.js';
import { clearBoardFilters, filterForm, rememberFilters, restoreFilters } from './filters.js';
import { showPicture } from './viewer.js';

/** @param {Element} element */
const rowOf = (element) => /** @type {HTMLElement} */ (element.closest('.row'));

/** The address follows the filters only when the reader changes them. */
let isFollowing = true;

/** @template T @param {() => T} changeFilters */
function withoutFollowing(changeFilters) {
  isFollowing = false;
  const result = changeFilters();
  isFollowing = true;
  return result;
}

/** @param {HTMLElement} row Its squares are markup in a `noscript` until they are needed. */
function unpack(row) {
  const packed = row.querySelector('noscript');
  if (!packed) return;
  packed.outerHTML = packed.textContent;
  const own = all(row, 'a.disc');
  all(row, '.square').forEach((square, index) => (square.hidden = own[index].matches('.unmatched')));
  one(row, '.split').prepend(fromTemplate('stepper', '.stepper'));
}

/** @param {string} id */
function elementWith(id) {
  const disc = discs.get(id);
  if (disc) unpack(rowOf(disc));
  return document.getElementById(id);
}

/** @param {string} hash */
function elementAt(hash) {
  try {
    return elementWith(decodeURIComponent(hash.slice(1)));
  } catch {
    return null;
  }
}

/** The gaps that the filters leave, in the board's order. */
const shownGaps = () => all(document, 'a.disc[data-risk]:not(.unmatched)');

/** @param {HTMLElement} square */
function addButtons(square) {
  if (square.querySelector('.copy')) return;
  for (const heading of all(square, '.snippet h4')) heading.append(fromTemplate('copy', '.copy'));
  if (square.dataset.tests) one(square, '.tests .rest').replaceChildren(fromTemplate('copy', '.all-tests'));
  const link = fromTemplate('copy', '[data-link]');
  link.dataset.link = discs.get(square.id)?.getAttribute('href') ?? '';
  square.append(link);
}

/** @param {HTMLElement} square Opens it alone, and points it out on the board and in the picture. */
function select(square) {
  const [row, disc] = [rowOf(square), /** @type {HTMLElement} */ (discs.get(square.id))];
  for (const drawer of all(document, '.drawer')) drawer.toggleAttribute('open', row.contains(drawer));
  for (const other of all(row, '.square')) other.toggleAttribute('open', other === square);
  for (const other of all(document, '.disc[aria-current]')) other.ariaCurrent = null;
  disc.ariaCurrent = 'true';
  addButtons(square);
  showPicture(row, square.id, (id) => go(id, rowOf(/** @type {HTMLElement} */ (discs.get(id))) !== row));
  const [gaps, position] = [shownGaps(), one(row, '.stepper span')];
  const text = (gaps.includes(disc) ? position.dataset.gap : position.dataset.other) ?? '';
  position.textContent = text.replace('{n}', String(gaps.indexOf(disc) + 1)).replace('{all}', String(gaps.length));
  const list = one(row, '.squares');
  const isInView = square.offsetTop >= list.scrollTop && square.offsetTop + square.offsetHeight <= list.scrollTop + list.clientHeight;
  if (!isInView) list.scrollTop = square.offsetTop - 36;
}

/** @param {HTMLElement} target Whatever a link leads to is shown, even if a filter hid it. */
function reveal(target) {
  if (target.matches('.square[hidden]')) withoutFollowing(clearBoardFilters);
  if (target.matches('#test-list > *')) target.hidden = false;
  if (target.matches('.square')) {
    select(target);
    rowOf(target).scrollIntoView({ block: 'nearest' });
    // On a phone, the row is higher than the screen.
    one(target, 'summary').scrollIntoView({ block: 'nearest' });
    return one(target, 'summary').focus({ preventScroll: true });
  }
  for (let around = target.closest('details'); around; around = around.parentElement?.closest('details') ?? null) around.open = true;
  target.scrollIntoView();
}

/**
 * @param {string} id
 * @param {boolean} isAJump Only a jump is worth an entry in the browser's history.
 */
function go(id, isAJump) {
  const hash = discs.get(id)?.getAttribute('href');
  history[isAJump && hash !== location.hash ? 'pushState' : 'replaceState'](null, '', hash);
  reveal(/** @type {HTMLElement} */ (elementWith(id)));
  rememberFilters();
}

/** @param {HTMLElement} button Goes on to the next row at the end of its own, and keeps the focus on that row's button. */
function step(button) {
  const [by, board] = [Number(button.dataset.step), [...discs.values()]];
  const at = board.indexOf(one(document, '.disc[aria-current]'));
  const gaps = new Set(shownGaps());
  const ahead = [...board.slice(at + 1), ...board.slice(0, at + 1)];
  const next = by > 0 ? ahead.find((disc) => gaps.has(disc)) : ahead.slice(0, -1).findLast((disc) => gaps.has(disc));
  if (!next) return;
  const { top } = button.getBoundingClientRect();
  go(next.dataset.id ?? '', false);
  const twin = one(rowOf(next), `[data-step="${by}"]`);
  twin.focus({ preventScroll: true });
  // The button stays under the pointer.
  scrollBy(0, twin.getBoundingClientRect().top - top);
}

/** @param {HTMLElement} row Keeps its selection unless a filter hides that. */
function selectIn(row) {
  unpack(row);
  const square = all(row, '.square[open]:not([hidden])')[0] ?? all(row, '.square:not([hidden])')[0];
  if (!square) return;
  select(square);
  if (isFollowing) history.replaceState(history.state, '', discs.get(square.id)?.getAttribute('href'));
}

/** The address names what is shown, so it names the board once a filter has hidden the selection's row. */
function followFilters() {
  const row = document.querySelector('.row:has(> .drawer[open])');
  if (!(row instanceof HTMLElement)) return;
  if (!row.hidden) return selectIn(row);
  if (!isFollowing) return;
  one(row, '.drawer').removeAttribute('open');
  history.replaceState(history.state, '', '#board');
}

/** @param {HTMLElement} row */
function toggleRow(row) {
  const drawer = one(row, '.drawer');
  if (drawer.hasAttribute('open')) return drawer.removeAttribute('open');
  selectIn(row);
  row.scrollIntoView({ block: 'nearest' });
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = targetOf(event);
  const link = event.ctrlKey || event.metaKey ? null : /** @type {HTMLAnchorElement | null} */ (target.closest('a[href^="#"]'));
  const linked = link && elementAt(link.hash);
  const square = target.closest('.square:not([open]) > summary')?.parentElement;
  /** @type {HTMLElement | null | undefined} */ (link?.closest('[popover]'))?.hidePopover();
  if (linked?.matches('.square')) {
    event.preventDefault();
    go(linked.id, true);
  } else if (link?.dataset.onlyRisk && linked) {
    event.preventDefault();
    history.pushState(null, '', link.hash);
    withoutFollowing(() => clearBoardFilters(link.dataset.onlyRisk));
    reveal(linked);
  } else if (linked && link.hash === location.hash) {
    reveal(linked);
  } else if (square) {
    event.preventDefault();
    go(square.id, false);
  } else if (target.closest('.line h3, .drawer > summary')) {
    event.preventDefault();
    toggleRow(rowOf(target));
  } else if (target.matches('[data-step]')) {
    step(target);
  }
}

/** On coming back, the filters of that time apply, and the browser knows where the page was. @param {boolean} hasLoaded */
function followAddress(hasLoaded) {
  const { hash } = location;
  const isARevisit = withoutFollowing(restoreFilters);
  const [target, notice] = [elementAt(hash), document.getElementById('unknown')];
  notice?.toggleAttribute('hidden', Boolean(target) || !hash.includes(':'));
  if (!target) return notice?.hidden ? undefined : notice?.scrollIntoView({ block: 'center' });
  if (!isARevisit || (target.matches('.square') ? !target.hidden : hasLoaded)) reveal(target);
}

export function watchSelection() {
  document.addEventListener('click', onClick);
  filterForm?.addEventListener('filtered', followFilters);
  addEventListener('popstate', () => followAddress(false));
  followAddress(true);
}
