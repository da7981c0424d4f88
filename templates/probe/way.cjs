// How a tour gets from the end of one try to the control of the next. Loading a page is slow, so it goes on from where it is if it can.
'use strict';

const { PATIENCE } = require('../hook/quiet.cjs');
const { keepStorage } = require('../hook/storage.cjs');

/**
 * @typedef {object} Start The end of a route, from the last address that it opens.
 * @property {() => Promise<void>} open Takes all of it.
 * @property {string} [address] Absent if the try needs a page that has just been loaded.
 * @property {import('./othello-probe.cjs').Step[]} clicks Those that lead from that address to the control.
 * @property {string} [leadsTo] The control is a link to this address, and does the same on any page.
 *
 * @typedef {object} Shortcut How a try went on from the one before it. Its draft does the same.
 * @property {string} after That try's id.
 * @property {('escape' | 'back')[]} lead What it did first.
 * @property {number} skipped How many of its clicks it left out.
 * @property {boolean} is_fresh Nothing had been operated on its page.
 */

/** A draft takes about as long as its tries, and must end well within Playwright's 30 seconds. */
const LONGEST_WALK = 14_000;

/** Runs in the page. Returns where the control leads, which is empty unless it is a link, or nothing if it cannot be clicked. @param {HTMLAnchorElement[]} controls */
function reach([control]) {
  if (!control || control.matches(':disabled, [aria-disabled=true]')) return;
  control.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = control.getClientRects()[0] ?? control.getBoundingClientRect();
  const hit = /** @type {Document} */ (control.getRootNode()).elementFromPoint(x + width / 2, y + height / 2);
  return control.contains(hit) ? (control.href ?? '') : undefined;
}

/** Whether a URL is that of an address. A query that the address lacks makes no other page. @param {string} url @param {string} address */
function isAt(url, address) {
  if (!url.startsWith('http')) return false;
  const [here, wanted] = [new URL(url), new URL(address, url)];
  const placeOf = (/** @type {URL} */ own) => own.origin + own.pathname + (own.hash.match(/^#[/!][^?]*/) ?? '');
  return placeOf(here) === placeOf(wanted) && [...wanted.searchParams].every(([name, value]) => here.searchParams.getAll(name).includes(value));
}

class Way {
  /** The tab is still fit for another try. */
  canGoOn = true;
  /** The id of the last try, if the next may go on from it. @type {string | undefined} */
  #last;
  /** The code of each click since the tab came to its page. @type {Set<string>} */
  #taken = new Set();
  /** The page from which the tab came to this one. */
  #earlier = '';
  #loadedAt = 0;
  /** What the first page of the tour had. @type {{ storage?: Record<string, string>[], language: string | null } | undefined} */
  #first;
  #tab;
  #traffic;

  /** @param {import('@playwright/test').Page} tab @param {import('../hook/quiet.cjs').Traffic} traffic */
  constructor(tab, traffic) {
    this.#tab = tab;
    this.#traffic = traffic;
  }

  /** Brings a try's control within reach without a load, if it can. @param {import('./othello-probe.cjs').Plan} plan @returns {Promise<Shortcut | undefined>} */
  async shortcut({ start, action, settle }) {
    const [tab, after] = [this.#tab, this.#last];
    if (!after || !start?.address || Date.now() - this.#loadedAt > LONGEST_WALK) return;
    tab.setDefaultTimeout(PATIENCE / 2);
    const is_fresh = this.#taken.size === 0;
    const link = start.leadsTo && (await action.find?.(tab).evaluateAll(reach));
    if (link && isAt(link, start.leadsTo ?? '')) return { after, lead: [], skipped: start.clicks.length, is_fresh };

    /** @type {Shortcut['lead']} */
    const lead = [];
    if (!isAt(tab.url(), start.address)) {
      if (!isAt(this.#earlier, start.address)) return;
      await tab.goBack();
      await this.#traffic.settle(tab, settle / 2);
      if (!isAt(tab.url(), start.address)) return;
      lead.push('back');
      [this.#earlier, this.#taken] = ['', new Set()];
    }
    let skipped = await this.#furthest([...start.clicks, action]);
    if (skipped < 0 && this.#taken.size > 0) {
      await tab.keyboard.press('Escape');
      await this.#traffic.settle(tab, settle / 2);
      lead.push('escape');
      this.#taken.clear();
      skipped = isAt(tab.url(), start.address) ? await this.#furthest([...start.clicks, action]) : -1;
    }
    if (skipped < 0) return;
    for (const click of start.clicks.slice(skipped)) await click.act(click.find?.(tab));
    return { after, lead, skipped, is_fresh: is_fresh && lead.length === 0 };
  }

  /** The last step that can be taken now. One that looks like it in another dialog does not count. @param {import('./othello-probe.cjs').Step[]} steps */
  async #furthest(steps) {
    const firstNew = steps.findIndex(({ find }) => !this.#taken.has(String(find)));
    for (let at = firstNew < 0 ? steps.length - 1 : firstNew; at >= 0; at--) {
      if ((await steps[at].find?.(this.#tab).evaluateAll(reach)) !== undefined) return at;
    }
    return -1;
  }

  /** Ends whatever the page still has in mind, and gives the next one the storage that a new test would have. */
  async leave() {
    const storage = this.#first?.storage;
    if (storage) await this.#tab.evaluate(keepStorage, storage).catch(() => {});
    await this.#tab.goto('about:blank');
    this.#tab.setDefaultTimeout(PATIENCE);
  }

  /** @param {import('./try.cjs').Try} own @param {import('@playwright/test').Page} tab It shows the try's control, or the page that it was to open. */
  async noteArrival({ report }, tab) {
    if (!report.shortcut) [this.#loadedAt, this.#earlier, this.#taken] = [Date.now(), '', new Set()];
    if (this.#first || !tab.url().startsWith('http')) return;
    this.#first = { storage: await tab.evaluate(keepStorage, undefined).catch(() => undefined), language: await this.#language() };
  }

  /** @param {import('./try.cjs').Try} own */
  async noteEnd(own) {
    const [tab, { plan, report }] = [this.#tab, own];
    for (const other of tab.context().pages().filter((page) => page !== tab && !own.tabsBefore.includes(page))) await other.close();
    this.#last = undefined;
    const hasOtherLanguage = async () => tab.url().startsWith('http') && this.#first && ![null, this.#first.language].includes(await this.#language());
    // Without a page that has opened, the sign-in may be what failed.
    this.canGoOn = !tab.isClosed() && own.tab === tab && !(report.failure && !this.#first) && !(await hasOtherLanguage());
    if (!this.canGoOn || !own.hasOnlyLooked()) return;
    this.#last = plan.id;
    if (!this.#first) await this.noteArrival(own, tab);
    if (isAt(own.urlBefore, tab.url().replace(/\?.*/, ''))) {
      for (const { find } of [...(plan.start?.clicks ?? []), plan.action]) this.#taken.add(String(find));
    } else {
      [this.#earlier, this.#taken] = [own.urlBefore, new Set()];
    }
  }

  #language() {
    return this.#tab.evaluate(() => document.documentElement.lang).catch(() => null);
  }
}

module.exports = { Way };
