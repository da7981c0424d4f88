// What an analysis says of the place of a bug.

/** @typedef {import('./bugs.js').Bug} Bug */

const URGENT = ['P0', 'P1'];

/** The names that stand in the apps' paths. A bug is in the same place whichever of them a test uses. */
const SEEDED_RECORDS = ['flat', 'trip', 'club', 'empty', 'road-trip', 'devconf', 'pastconf', 'nextconf', 'hillconf'];

/** The pages that a bug is on, as far as Othello knows them. A pattern with fewer ids is the closer match. @param {any} coverage @param {Bug} bug */
function pagesOf(coverage, { place }) {
  const parts = (/** @type {string} */ path) => path.split('?')[0].split('/').filter(Boolean).map((part) => (SEEDED_RECORDS.includes(part) ? ':record' : part));
  const own = parts(place.path);
  const isAlike = (/** @type {string} */ part, /** @type {number} */ at) => part === own[at] || (part.startsWith(':') && part !== ':record');
  const all = /** @type {any[]} */ (coverage.pages).filter(({ pattern }) => parts(pattern).length === own.length && parts(pattern).every(isAlike));
  const ids = (/** @type {any} */ { pattern }) => parts(pattern).filter((part) => part.startsWith(':')).length;
  return all.filter((page) => ids(page) === Math.min(...all.map(ids)));
}

/** The controls or readouts that a bug is in. @param {any} coverage @param {Bug} bug */
export function squaresOf(coverage, bug) {
  const { control, readout } = bug.place;
  const pages = pagesOf(coverage, bug);
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\d]+/gu, ' ').trim();
  const wanted = plain(control ?? readout ?? '');
  const onPage = /** @type {any[]} */ ((control ? coverage.controls : coverage.readouts) ?? []).filter((square) => pages.some(({ pattern }) => square.pages.includes(pattern)));
  const namesOf = (/** @type {any} */ square) => /** @type {string[]} */ ([square.label, ...square.names]).map(plain);
  const named = onPage.filter((square) => namesOf(square).includes(wanted));
  return wanted === '' || named.length > 0 ? named : onPage.filter((square) => namesOf(square).some((name) => ` ${name} `.includes(` ${wanted} `)));
}

/** In what way Othello points to a bug's place, or nothing if it does not. @param {any} coverage @param {Bug} bug */
export function warningOf(coverage, bug) {
  const squares = squaresOf(coverage, bug);
  // What a page has is unknown until a test opens it, so the page stands for it.
  const concerned = squares.length > 0 ? squares : pagesOf(coverage, bug);
  if (concerned.length > 0 && concerned.every((square) => square.state !== 'tested') && !concerned.every(({ minor }) => minor)) return 'not tested';
  if (squares.some((square) => square.proof === 'unnoticed')) return 'unnoticed';
  const lacks = (/** @type {any} */ target) => target.state === 'missing' && concerned.some(({ id }) => id === target.square);
  const isOfAViewpoint = ['wrong_validation', 'wrong_access'].includes(bug.kind);
  const urgent = /** @type {any[]} */ (coverage.viewpoints).filter(({ priority }) => URGENT.includes(priority));
  if (isOfAViewpoint && urgent.some(({ targets }) => targets.some(lacks))) return 'missing viewpoint';
}
