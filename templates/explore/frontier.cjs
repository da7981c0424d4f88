// What a walk has yet to do, and in which order. It prefers what is likely to show something new, and drops what has stopped doing so.
'use strict';

/**
 * @typedef {{ signature: string, slot: string, use: import('./survey.cjs').Control['use'], option?: number, holdsEverything: boolean }} Step
 *
 * @typedef {object} Job
 * @property {string} url
 * @property {string} place
 * @property {Step[]} steps Without any, the job is to open the page. Otherwise the last is its own, and the others lead there.
 * @property {boolean} [isUnlinked] No page of this walk has linked to it.
 * @property {boolean} [isInFooter] A footer has linked to it.
 *
 * @typedef {{ signature: string, neighbourhood: string, effect: string, kind: string }} Result
 */

/** The order of the work. From `EXTRA` on, a walk does it only within its own share of the time. */
const RANK = { NEW_PAGE: 0, SIBLING_PAGE: 1, OPENER: 2, OTHER_LOGIN: 3, CHOICE: 4, EXTRA: 5, LAST: 6 };
/** How many pages are opened that differ only in an id, and how many that stand in one list. */
const MOST_RECORDS = 4;
const MOST_SIBLINGS = 40;
/** A list with more links holds records, and not the sections of the app. */
const SHORT_LIST = 8;
/** After so many of a page's controls, the others wait for those of other pages. */
const ONE_TURN = 10;
/** A control that so many kinds of page have belongs to their frame. */
const FRAME_FROM = 5;
/** How often neighbours may do what one before them did, until the rest are left alone. Among a form's boxes, few show anything. */
const MOST_REPEATS = { opener: 2, button: 2, sorter: 1, submit: 2, choice: 5, item: 8, none: 0 };

/** @template T @param {Iterable<T>} items @param {(item: T) => string} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), groups.get(keyOf(item)) ?? []).get(keyOf(item))?.push(item);
  return groups;
}

class Frontier {
  #memory;
  #login;
  #queued;
  /** @type {Map<string, string>} */
  #kinds = new Map();

  /** @param {import('./memory.cjs').Memory} memory @param {string} login @param {Job[]} jobs */
  constructor(memory, login, jobs) {
    this.#memory = memory;
    this.#login = login;
    this.jobs = jobs;
    this.#queued = new Map(jobs.map((job) => [this.#keyOf(job), job]));
  }

  /** A place with `*` for each name that came from a list, and without its query. Pages of one kind are likely to be alike. @param {string} place */
  kindOf(place) {
    let kind = this.#kinds.get(place);
    if (kind === undefined) {
      const [path, query] = place.split('?');
      kind = path.split('/').reduce((start, name) => `${start}/${this.#memory.listed.has(`${start}/${name}`) ? '*' : name}`) + (query ? '?*' : '');
      this.#kinds.set(place, kind);
    }
    return kind;
  }

  /** Notes the names in which the links of each list differ. @param {{ place: string, list: string }[]} links */
  learnLists(links) {
    const paths = links.filter(({ list }) => list).map(({ place, list }) => ({ list, names: place.split('?')[0].split('/') }));
    const longest = Math.max(0, ...paths.map(({ names }) => names.length));
    for (let at = 1; at < longest; at++) {
      const reaching = paths.filter(({ names }) => names.length > at && !names[at].startsWith(':'));
      for (const alike of groupBy(reaching, ({ list, names }) => `${list} ${names.map((name, index) => (index === at ? '' : name))}`).values()) {
        if (new Set(alike.map(({ names }) => names[at])).size < 2) continue;
        for (const { names } of alike) this.#memory.listed.add(`${this.kindOf(names.slice(0, at).join('/'))}/${names[at]}`);
        this.#kinds.clear();
      }
    }
  }

  /** @param {Job} job */
  add(job) {
    const key = this.#keyOf(job);
    const known = this.#queued.get(key);
    if (known) {
      known.isInFooter ||= job.isInFooter;
      known.isUnlinked &&= job.isUnlinked;
      return;
    }
    this.#queued.set(key, job);
    this.jobs.push(job);
  }

  /** A link that must not be followed speaks for its address, unless another link leads there too. @param {string} url */
  avoid(url) {
    this.#memory.avoided.add(url);
  }

  /** @param {Job} job @param {string} effect */
  noteResult(job, effect) {
    const { signature } = job.steps[job.steps.length - 1];
    this.#memory.results.set(this.#keyOf(job), { signature, neighbourhood: this.#neighbourhoodOf(job), effect, kind: this.kindOf(job.place) });
  }

  /**
   * Takes the next job off the list. Among equals it is one on the page that is being operated, and there the latest to appear.
   * @param {string | undefined} operated The address of that page.
   * @param {boolean} hasTimeToSpare
   */
  take(operated, hasTimeToSpare) {
    const visits = groupBy(this.#memory.visits, ({ place }) => this.kindOf(place));
    const results = [...this.#memory.results.values()];
    const [bySignature, byNeighbourhood] = [groupBy(results, ({ signature }) => signature), groupBy(results, ({ neighbourhood }) => neighbourhood)];
    const [byKind, namesakes] = [groupBy(results, ({ kind }) => kind), groupBy(this.jobs, ({ steps }) => steps.map(({ signature, option }) => [signature, option]).join())];
    const ofTheFrame = new Set([...namesakes.values()].filter((jobs) => jobs.length >= FRAME_FROM).flat());
    const waiting = groupBy(this.jobs.filter(({ steps }) => steps.length === 0), ({ place }) => this.kindOf(place));
    const ranked = this.jobs.flatMap((job) => {
      const kind = this.kindOf(job.place);
      const rank = job.steps.length > 0 ? this.#rankOfControl(job, ofTheFrame.has(job), bySignature, byNeighbourhood) : this.#rankOfPage(job, visits.get(kind) ?? [], waiting.get(kind)?.length ?? 0);
      if (rank === undefined) return [];
      if (job.steps.length === 0) return [{ job, rank, order: rank }];
      const turns = Math.floor((byKind.get(kind)?.length ?? 0) / ONE_TURN);
      // Coming back to a page takes longer than most of its controls do.
      const nearness = job.url === operated ? 0.6 + 0.1 * job.steps.length : 0;
      return [{ job, rank, order: rank + turns - nearness }];
    });
    const due = ranked.filter(({ rank }) => hasTimeToSpare || rank < RANK.EXTRA);
    const next = due.reduce((best, other) => (other.order < best.order ? other : best), due[0])?.job;
    this.jobs = ranked.map(({ job }) => job).filter((job) => job !== next);
    return next;
  }

  /** Whether all that is left is unlikely to show anything new. */
  isDone() {
    const next = this.take(undefined, false);
    if (next) this.jobs.unshift(next);
    return !next;
  }

  /** @param {Job} job @param {import('./memory.cjs').Visit[]} visits Those of its kind. @param {number} waiting How many of its kind there are to open. */
  #rankOfPage({ url, place, isUnlinked }, visits, waiting) {
    const own = visits.filter(({ login }) => login === this.#login);
    if (own.some((visit) => visit.url === url)) return undefined;
    if (isUnlinked && this.#memory.avoided.has(url)) return undefined;
    // Most queries only filter a list.
    const [path, query] = place.split('?');
    const isAnotherQuery = query !== undefined && this.#memory.visits.some((visit) => visit.place.split('?')[0] === path);
    if (isAnotherQuery && visits.length === 0) return RANK.OPENER;
    if (visits.length === 0) return isUnlinked ? RANK.SIBLING_PAGE : RANK.NEW_PAGE;
    if (own.length === 0) {
      if (!visits.some(({ hasOpened }) => hasOpened)) return RANK.SIBLING_PAGE;
      return isUnlinked && this.#login ? RANK.EXTRA : RANK.OTHER_LOGIN;
    }
    const dull = own.length - 1 - Math.max(0, own.findLastIndex(({ isDull }) => !isDull));
    const isNew = !visits.some((visit) => visit.place === place);
    // Below the names of one list, `/tracks/new` and `/types/new` are pages of their own if each shows something new.
    const isASibling = isNew && (this.kindOf(place).endsWith('*') || dull === 0);
    if (!isASibling) return dull === 0 && own.length < MOST_RECORDS ? RANK.EXTRA : undefined;
    if (dull < 2 && own.length < MOST_SIBLINGS) return isAnotherQuery ? RANK.OTHER_LOGIN : RANK.SIBLING_PAGE;
    return waiting <= SHORT_LIST && !place.includes('?') ? RANK.LAST : undefined;
  }

  /** @param {Job} job @param {boolean} isOfTheFrame @param {Map<string, Result[]>} bySignature @param {Map<string, Result[]>} byNeighbourhood */
  #rankOfControl(job, isOfTheFrame, bySignature, byNeighbourhood) {
    if (this.#memory.results.has(this.#keyOf(job))) return undefined;
    const { signature, use, option } = job.steps[job.steps.length - 1];
    const repeatsIn = (/** @type {Result[]} */ results = []) => results.length - new Set(results.map(({ effect }) => effect)).size;
    const elsewhere = option === undefined ? bySignature.get(signature) : undefined;
    if (repeatsIn(elsewhere) > 0 || (elsewhere && isOfTheFrame)) return undefined;
    if (repeatsIn(byNeighbourhood.get(this.#neighbourhoodOf(job))) >= MOST_REPEATS[option === undefined ? use : 'button']) return undefined;
    if (use === 'choice' || use === 'sorter') return RANK.CHOICE;
    const isInADialog = use === 'button' && job.steps.length > 1;
    if (use === 'submit') return RANK.EXTRA;
    return isInADialog ? RANK.OTHER_LOGIN : RANK.OPENER;
  }

  /** @param {Job} job */
  #keyOf({ url, place, steps }) {
    if (steps.length === 0) return url;
    return [this.kindOf(place), ...steps.slice(-2).map(({ signature, option }) => `${signature} ${option ?? ''}`)].join('\n');
  }

  /** The same for the controls that stand side by side or in each row, and for the options of one `select`. @param {Job} job */
  #neighbourhoodOf({ place, steps }) {
    const { signature, slot, option } = steps[steps.length - 1];
    return [this.kindOf(place), steps.at(-2)?.signature, option === undefined ? slot : signature].join('\n');
  }
}

module.exports = { Frontier };
