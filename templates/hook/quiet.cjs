// Waits until the pages of a browser context have come to rest.
'use strict';

/** The longest wait for anything, in milliseconds. */
const PATIENCE = 8000;
/** A request that is older is a stream or a long poll, unless it is a page or has another method than GET. */
const LONGEST_READ = 2500;

/** The reads that never ended, such as a shared worker's script. Only one test waits for each. */
const endless = new Set();

/** @param {number} time */
const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));
/** @param {string} url */
const placeOf = (url) => url.replace(/\?[^#]*/, '');

/** Follows a context's requests, to tell when its pages have come to rest. */
class Traffic {
  /** @type {Map<import('@playwright/test').Request, number>} */
  #open = new Map();
  #last = Date.now();

  /** @param {import('@playwright/test').BrowserContext} context */
  constructor(context) {
    const end = (/** @type {import('@playwright/test').Request} */ request) => {
      this.#open.delete(request);
      this.#last = Date.now();
    };
    context.on('requestfinished', end).on('requestfailed', end);
    context.on('requestfinished', (request) => endless.delete(placeOf(request.url())));
    context.on('request', (request) => {
      this.#last = Date.now();
      const isAwaited = request.isNavigationRequest() || request.method() !== 'GET';
      if (request.resourceType() === 'eventsource' || (!isAwaited && endless.has(placeOf(request.url())))) return;
      this.#open.set(request, this.#last + (isAwaited ? PATIENCE : LONGEST_READ));
    });
  }

  /** @param {import('@playwright/test').Page} page @param {number} quiet @param {() => Promise<unknown>} watch It runs `stopsChanging` in the page. */
  async settle(page, quiet, watch = () => page.evaluate(stopsChanging, quiet)) {
    const deadline = Date.now() + PATIENCE;
    const isBusy = () => Date.now() - this.#last < quiet / 2 || [...this.#open.values()].some((until) => until > Date.now());
    do {
      while (isBusy() && Date.now() < deadline) await sleep(20);
      // A navigation or a closing tab ends the script early.
      await watch().catch(() => sleep(quiet));
    } while (isBusy() && Date.now() < deadline);
    for (const [request, until] of this.#open) if (until <= Date.now()) endless.add(placeOf(request.url()));
  }
}

/**
 * Runs in the page. A clock or a carousel never stops, so it does not wait long.
 * @param {number} quiet
 */
function stopsChanging(quiet) {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, quiet);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(resolve, quiet);
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    setTimeout(() => resolve(observer.disconnect()), quiet * 4);
  });
}

module.exports = { LONGEST_READ, PATIENCE, Traffic, placeOf, sleep, stopsChanging };
