// Shows a handler every request of a browser context, once, and before the test's own routes see it.
'use strict';

class Routing {
  /** @type {Set<import('@playwright/test').Page | import('@playwright/test').BrowserContext>} */
  #covered = new Set();
  /** @type {WeakSet<import('@playwright/test').Request>} */
  #seen = new WeakSet();
  #handle;

  /** @param {(route: import('@playwright/test').Route) => Promise<unknown>} handle It answers, aborts or falls back. */
  constructor(handle) {
    this.#handle = handle;
  }

  /**
   * A page's routes come before its context's, and only the context's see a popup's first request. So both get the handler.
   * @param {import('@playwright/test').Page} page
   */
  async cover(page) {
    const context = page.context();
    if (this.#isNew(context)) await context.route('**/*', this.#route);
    // A page that has closed sends nothing more.
    if (this.#isNew(page)) await page.route('**/*', this.#route).catch(() => {});
  }

  stop() {
    for (const owner of this.#covered) owner.unroute('**/*', this.#route).catch(() => {});
  }

  /** @param {import('@playwright/test').Page | import('@playwright/test').BrowserContext} owner */
  #isNew(owner) {
    const isNew = !this.#covered.has(owner);
    this.#covered.add(owner);
    return isNew;
  }

  /** @param {import('@playwright/test').Route} route */
  #route = (route) => {
    const isSeen = this.#seen.has(route.request());
    this.#seen.add(route.request());
    // The page may close before its request is settled.
    return (isSeen ? route.fallback() : this.#handle(route)).catch(() => {});
  };
}

module.exports = { Routing };
