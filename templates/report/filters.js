// Search and filters, for the board and for the list of tests. Each entry of the browser's history keeps its own.

import { all, one } from './dom.js';

/** @typedef {{disc: HTMLElement, page: string, text: string, locator: string}} Square */

const MAX_LISTED = 100;

export const filterForm = document.querySelector('form');
const inputs = /** @type {HTMLInputElement[]} */ (all(document, '.filters input'));
const testSearch = /** @type {HTMLInputElement} */ (one(document, '#test-search'));
/** @type {[HTMLElement, Square[]][] | undefined} */
let searchedRows;
/** @type {[HTMLElement, string][] | undefined} */
let searchedTests;

/** @param {string} text Full-width and half-width letters are the same to a search. */
const fold = (text) => text.normalize('NFKC').toLowerCase();

/** @param {string} query */
function matcher(query) {
  const words = fold(query).split(/[\s"“”「」]+/);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}

/** @param {string} code Editors change its quotes and its spaces. */
const bareCode = (code) => fold(code).replace(/[\s'"`]/g, '');

/** Whether an address is one of a page's, as `/products/3` is of `/products/:id`. @param {string} address @param {string} pattern */
function isOfPage(address, pattern) {
  const partsOf = (/** @type {string} */ path) => path.replace(/^https?:\/\/[^/]+|\?.*/g, '').split('/').filter(Boolean);
  const [own, wanted] = [partsOf(address), partsOf(fold(pattern))];
  return pattern.includes('/') && own.length === wanted.length && wanted.every((part, at) => part === own[at] || part.startsWith(':'));
}

/** A query is some words, a copied locator or an address. @param {string} query @returns {(square: Square) => boolean} */
function squareMatcher(query) {
  const [hasWords, code] = [matcher(query), bareCode(query)];
  if (/(getBy\w+|locator)\(/.test(query)) return ({ locator }) => locator !== '' && (locator.includes(code) || code.includes(locator));
  const isAnAddress = /^(\/|https?:)\S*$/.test(query);
  return ({ text, page }) => hasWords(text) || (isAnAddress && isOfPage(fold(query), page));
}

/**
 * @param {HTMLElement} row
 * @returns {Square[]}
 */
function squaresOf(row) {
  const page = one(row, 'h3').textContent;
  return all(row, 'a.disc').map((disc) => ({
    disc,
    page,
    text: fold(`${page} ${disc.ariaLabel} ${disc.dataset.words}`),
    locator: bareCode(disc.dataset.locator ?? ''),
  }));
}

/** @param {Square} square */
function listItem({ disc, page }) {
  const [item, link, name, facts] = ['li', 'a', 'b', 'small'].map((tag) => document.createElement(tag));
  const [title, ...rest] = (disc.ariaLabel ?? '').split(' · ');
  name.append(title);
  facts.append([...rest, ...(title === page ? [] : [page])].join(' · '));
  link.setAttribute('href', disc.getAttribute('href') ?? '');
  link.append(name, ' ', facts);
  item.append(link);
  return item;
}

function filterBoard() {
  if (!filterForm) return;
  const chosen = new FormData(filterForm);
  const query = String(chosen.get('text')).trim();
  const [isAsked, states, risks, onlyGaps] = [squareMatcher(query), chosen.getAll('state'), chosen.getAll('risk'), chosen.has('gaps')];
  const isActive = Boolean(query || states.length || risks.length || onlyGaps);
  searchedRows ??= all(document, '.row').map((row) => [row, squaresOf(row)]);
  const matches = searchedRows.flatMap(([row, squares]) => {
    const entries = all(row, '.square');
    const kept = squares.filter((square, index) => {
      const { disc } = square;
      const { state = '', risk = '' } = disc.dataset;
      const isKept = (!states.length || states.includes(state)) && (!risks.length || risks.includes(risk)) && (!onlyGaps || risk !== '') && isAsked(square);
      entries[index]?.toggleAttribute('hidden', !isKept);
      disc.classList.toggle('unmatched', !isKept);
      return isKept;
    });
    row.hidden = !kept.length;
    return kept;
  });
  const [status, list] = all(document, '#matched, #matches');
  const total = searchedRows.reduce((sum, [, squares]) => sum + squares.length, 0);
  const priority = (/** @type {Square} */ square) => Number(square.disc.dataset.priority ?? 0);
  const listed = isActive ? matches.sort((a, b) => priority(b) - priority(a)).slice(0, MAX_LISTED) : [];
  status.textContent = isActive ? (status.dataset.text ?? '').replace('{n}', String(matches.length)).replace('{all}', String(total)) : '';
  if (isActive && matches.length > MAX_LISTED) status.append((status.dataset.cut ?? '').replace('{n}', String(MAX_LISTED)));
  list.replaceChildren(...listed.map(listItem));
  list.hidden = !listed.length;
  one(filterForm, '[type="reset"]').hidden = !isActive;
  filterForm.dispatchEvent(new Event('filtered'));
}

function filterTests() {
  searchedTests ??= all(document, '#test-list > li').map((test) => [test, fold(test.textContent)]);
  const hasWords = matcher(testSearch.value);
  for (const [test, text] of searchedTests) test.hidden = !hasWords(text);
}

/** @param {HTMLInputElement} input */
const valueOf = (input) => (input.type === 'search' ? input.value : input.checked ? 'on' : '');

export function rememberFilters() {
  history.replaceState({ filters: inputs.map(valueOf) }, '');
}

/** @param {(input: HTMLInputElement, index: number) => string} wanted */
function setFilters(wanted) {
  const changed = inputs.filter((input, index) => {
    const [value, before] = [wanted(input, index), valueOf(input)];
    if (input.type === 'search') input.value = value;
    else input.checked = value !== '';
    return value !== before;
  });
  if (changed.some((input) => input.form)) filterBoard();
  if (changed.includes(testSearch)) filterTests();
  rememberFilters();
}

/** Returns whether this entry of the history has been visited before. */
export function restoreFilters() {
  const saved = history.state?.filters;
  setFilters((input, index) => saved?.[index] ?? valueOf(input));
  return Boolean(saved);
}

/** @param {string} [risk] The only level to show. */
export function clearBoardFilters(risk) {
  setFilters((input) => (!input.form ? input.value : input.name === 'risk' && input.value === risk ? 'on' : ''));
}

export function watchFilters() {
  filterForm?.addEventListener('input', filterBoard);
  testSearch.addEventListener('input', filterTests);
  document.addEventListener('input', rememberFilters);
  filterForm?.addEventListener('submit', (event) => event.preventDefault());
  filterForm?.addEventListener('reset', (event) => {
    event.preventDefault();
    clearBoardFilters();
    inputs[0].focus();
  });
}
