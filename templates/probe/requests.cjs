// Which of a tour's requests are sent, and which try is told of them.
'use strict';

const { placeOf } = require('../hook/quiet.cjs');

/** @param {import('@playwright/test').Request} request */
function isInFrame(request) {
  try {
    return request.frame().parentFrame() !== null;
  } catch {
    // A popup's first request has no frame yet.
    return false;
  }
}

class Requests {
  /** What pages have sent, or tried to, as they loaded: each write whole, and the place of each read. @type {Set<string>} */
  #seen = new Set();
  /** The endpoints that an action was kept from. An app may keep such a write, and try it again on its next page. @type {Set<string>} */
  #refused = new Set();
  #try = /** @type {import('./try.cjs').Try} */ (/** @type {unknown} */ (undefined));
  #tour;

  /** @param {import('./othello-probe.cjs').TourPlan} tour */
  constructor(tour) {
    this.#tour = tour;
  }

  /** @param {import('./try.cjs').Try} own */
  follow(own) {
    this.#try = own;
  }

  /** @param {import('@playwright/test').Request} request @param {import('./othello-guard.cjs').Write | undefined} write @param {boolean} signsIn */
  passes(request, write, signsIn) {
    const [own, { mayWrite, background }, url] = [this.#try, this.#tour, request.url()];
    const identity = write ? `${write.method} ${url} ${write.operation} ${request.postData()}` : placeOf(url);
    const { origin, pathname } = new URL(url);
    const { method, operation } = write ?? { method: request.method(), operation: '' };
    const target = `${method} ${placeOf(url)} ${operation}`;
    if (own.stage === 'route' || signsIn) {
      this.#seen.add(identity);
      return !write || own.noteOther({ ...write, url, sent: signsIn || (mayWrite && !this.#refused.has(target)), signs_in: signsIn });
    }
    const isPage = request.isNavigationRequest();
    if (isPage) own.origin ||= origin;
    if (origin !== own.origin && isPage) {
      own.report.leaves_the_app ||= !isInFrame(request);
      return false;
    }
    if (!write && (this.#seen.has(identity) || !this.#isCommand(request))) return true;
    const endpoint = `${method} ${origin === own.origin ? '' : origin}${pathname}#${operation}`;
    const fits = (/** @type {string} */ pattern) => new RegExp(pattern).test(endpoint);
    const isUnasked = !isPage && (!own.isWatching || placeOf(own.tab.url()) !== placeOf(own.urlBefore));
    // Without permission, no write goes, so it only matters whether the action is to blame for it.
    const isBackground = (isUnasked || this.#seen.has(identity)) && (!mayWrite || background.some(fits));
    if (isBackground) return own.noteOther({ method, operation, url, sent: mayWrite });
    // What comes between two tries may be a late write of the earlier one, for which the later has no permit.
    const sent = mayWrite && own.stage === 'action' && (own.isRemoving || own.plan.permits.some(fits));
    if (!sent && !isUnasked) this.#refused.add(target);
    if (!own.isWatching) return own.noteOther({ method, operation, url, sent });
    own.noteWrite(request, { method, operation, url, sent, is_unasked: isUnasked, is_page: isPage });
    return sent;
  }

  /** Whether a GET may write all the same. @param {import('@playwright/test').Request} request */
  #isCommand(request) {
    const { plan, stage, urlBefore } = this.#try;
    if (!plan.commands || !['document', 'fetch', 'xhr'].includes(request.resourceType())) return false;
    const { pathname, search } = new URL(request.url());
    const isElsewhere = stage === 'action' && placeOf(request.url()) !== placeOf(urlBefore);
    return new RegExp(plan.commands, 'i').test(pathname + search) || (Boolean(plan.isCommand) && isElsewhere);
  }

  /** @param {import('./othello-guard.cjs').Message} message */
  noteMessage(message) {
    if (!message.sent && this.#try.isWatching) this.#try.report.writes.push(message);
    else this.#try.noteOther(message);
  }
}

module.exports = { Requests };
