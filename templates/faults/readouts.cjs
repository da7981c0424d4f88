// Shows one check wrong data in a table, a list or a figure, and then puts the page back as it was.
'use strict';

/**
 * @typedef {import('./journal.cjs').Readout} Readout
 * @typedef {import('@playwright/test').Page} Page
 */

/**
 * Runs in the page. Returns how many things it changed. src/dom/outline/readouts.rs says what the data of a readout is.
 * @param {Element[]} elements @param {{ isAFigure: boolean, addsARow: boolean }} how
 */
function changeData([element], { isAFigure, addsARow }) {
  /** @type {(() => void)[]} */
  const undo = [];
  Object.assign(globalThis, { [Symbol.for('othello.undo')]: undo });
  if (!element) return 0;
  const other = (/** @type {string} */ letter) => (/\d/.test(letter) ? String((Number(letter) + 1) % 10) : letter === 'x' ? 'y' : 'x');
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const [text, before] = [node, node.nodeValue ?? ''];
    const caption = text.parentElement?.closest('thead, dt, button, select, [role=button], [role=columnheader]');
    const after = before.replace(isAFigure ? /\d/g : /[\p{L}\d]/gu, other);
    if (after === before || (caption && element.contains(caption))) continue;
    text.nodeValue = after;
    undo.push(() => text.nodeValue === after && (text.nodeValue = before));
  }
  const row = element.querySelector('tbody > tr') ?? [...element.querySelectorAll('[role=row]')].at(-1) ?? element.lastElementChild;
  if (addsARow && row) {
    const copy = /** @type {Element} */ (row.cloneNode(true));
    row.after(copy);
    undo.push(() => copy.remove());
  }
  return undo.length;
}

/** Runs in the page. */
function restoreData() {
  for (const step of /** @type {any} */ (globalThis)[Symbol.for('othello.undo')]?.splice(0) ?? []) step();
}

/**
 * Does some work while the page has wrong data. Returns nothing if the page does not have the readout.
 * @template T @param {Page} page @param {Readout} readout @param {string} method @param {any} params
 * @param {() => Promise<T>} work
 */
async function withWrongData(page, readout, method, params, work) {
  const how = { isAFigure: readout.is_a_figure, addsARow: method === 'queryCount' || params.expression === 'to.have.count' };
  for (const frame of page.frames()) {
    // The frame may be loading another page.
    const changes = await frame.locator(readout.css).evaluateAll(changeData, how).catch(() => 0);
    if (changes === 0) continue;
    try {
      return { result: await work() };
    } finally {
      await frame.evaluate(restoreData).catch(() => {});
    }
  }
}

/** The runner's own calls pass the hook too. */
const READOUT_SCRIPTS = [changeData, restoreData].map(String);

module.exports = { READOUT_SCRIPTS, withWrongData };
