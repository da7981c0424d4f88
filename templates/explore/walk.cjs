// One walk through the app, with one login. It opens pages and operates their controls, while a trace records what they show.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { Frontier } = require('./frontier.cjs');
const { judge } = require('./judge.cjs');
const { Memory } = require('./memory.cjs');
const { Tab } = require('./tab.cjs');

/** A trace is ended after this many milliseconds, so that an interruption loses little. */
const TRACE_TIME = 30_000;
/** A menu's entry opens a dialog, whose tab has a choice. */
const MOST_STEPS = 4;
const SIZE_OF_A_PROGRAM = 50;
const LINKS_OF_THE_FRAME = 3;

/**
 * @typedef {import('./frontier.cjs').Job} Job
 * @typedef {import('./judge.cjs').Target} Target
 */

class Walk {
  /** The judge's answers. @type {Map<string, string | null>} */
  #places = new Map();
  /** @type {Map<string, import('./judge.cjs').Handling>} */
  #handlings = new Map();
  /** The job whose page the tab shows, unless something has happened there that only a reload undoes. @type {Job | undefined} */
  #loaded;
  #traceStart = 0;
  /** What the test's own page was like. @type {{ cookies: import('@playwright/test').Cookie[], language?: string }} */
  #session = { cookies: [] };
  /** @type {(counts: import('./messages.cjs').Counts) => void} */
  #showProgress = () => {};

  /**
   * @param {import('@playwright/test').Page} page
   * @param {string} home The address at which the test ended.
   * @param {import('./plan.cjs').Plan} plan @param {number} number @param {import('./plan.cjs').Settings} settings
   */
  constructor(page, home, plan, number, settings) {
    this.home = home;
    this.plan = plan;
    this.number = number;
    this.settings = settings;
    this.planned = plan.walks[number];
    this.login = this.planned.signed_out ? '' : (this.planned.login ?? 'unknown');
    this.context = page.context();
    this.memory = Memory.read(plan, settings.shard);
    this.frontier = new Frontier(this.memory, this.login, this.memory.jobs.get(number) ?? []);
    this.tab = new Tab(page, plan, (url) => Boolean(this.#placeOf(url)));
  }

  /** @param {{ shareEnds: number, deadline: number }} times @param {(counts: import('./messages.cjs').Counts) => void} showProgress */
  async run({ shareEnds, deadline }, showProgress) {
    const { tab, frontier, memory } = this;
    this.#showProgress = showProgress;
    this.#session.cookies = await this.context.cookies();
    await tab.start();
    await this.#learnRoutes();
    const opened = memory.visits.filter(({ hasOpened }) => hasOpened).map(({ url }) => url);
    this.#addPages([this.home, new URL('/', this.home).href], false);
    this.#addPages([...opened, ...this.plan.addresses.map((address) => new URL(address, this.home).href)], true);
    let operated;
    do {
      const job = frontier.take(operated, Date.now() < shareEnds);
      if (!job) break;
      operated = job.steps.length > 0 ? job.url : undefined;
      await (job.steps.length > 0 ? this.#operate(job) : this.#visit(job));
    } while (Date.now() < deadline);

    // The test's clean-up expects the page that it left. A trace of its own carries the last of the routes.
    this.#traceStart &&= 1;
    await this.#load(this.#placeOf(this.home) ? this.home : 'about:blank');
    if (frontier.isDone()) memory.finished.add(this.number);
    await this.#endTrace();
    await tab.stop();
  }

  /** @param {Job} job */
  async #visit(job) {
    const hasLoaded = await this.#load(job.url);
    const hasOpened = hasLoaded && this.#placeOf(this.tab.shown.url)?.split('?')[0] === job.place.split('?')[0];
    await this.#noteVisit(job, hasOpened);
    if (hasLoaded && !hasOpened) await this.#noteArrival();
    await this.#keepTheSession(hasOpened);
  }

  /** Takes the page that the tab has come to by itself for a visit, unless it has been there. */
  async #noteArrival() {
    const { url } = this.tab.shown;
    const place = this.#placeOf(url);
    if (!place || this.memory.visits.some((visit) => visit.place === place && visit.login === this.login)) return;
    await this.#noteVisit({ url, place, steps: [] }, true);
  }

  /** @param {Job} job @param {boolean} hasOpened */
  async #noteVisit(job, hasOpened) {
    const { memory } = this;
    const news = hasOpened ? this.tab.shown.controls.filter(({ mark }) => !memory.marks.has(mark)) : [];
    memory.visits.push({ url: job.url, place: job.place, login: this.login, hasOpened, isDull: news.length === 0 });
    if (!hasOpened || (job.isInFooter && isAnotherProgram(this.tab.shown))) return;
    if (memory.routes.size > 0 || memory.visits.length < 3) await this.#learnRoutes();
    if (job.place.includes('/:')) this.#addPages(routesBelow(job, memory.routes), true);
    this.#loaded = job;
    this.#addWhatIsShown(job, this.tab.shown.controls);
  }

  /** A page may have signed the user out, or changed the session's language. @param {boolean} hasOpened */
  async #keepTheSession(hasOpened) {
    const { language, asksForPassword } = this.tab.shown;
    this.#session.language ||= language;
    if ((language && language !== this.#session.language) || (asksForPassword && !hasOpened && this.login)) {
      await this.context.clearCookies();
      await this.context.addCookies(this.#session.cookies);
    }
  }

  /** @param {Job} job */
  async #operate(job) {
    const { tab, frontier } = this;
    const isReached = await this.#reach(job);
    const [before, url] = [new Set(tab.shown.controls.filter(({ isCovered }) => !isCovered).map(({ signature }) => signature)), tab.shown.url];
    if (!isReached || !(await tab.take(job.steps[job.steps.length - 1]))) return frontier.noteResult(job, 'failed');
    this.#addPages(tab.popups.splice(0), false);
    const place = this.#placeOf(tab.shown.url);
    if (tab.heldBack.length > 0) {
      this.memory.heldBack += 1;
      this.#loaded = undefined;
      frontier.noteResult(job, tab.heldBack[0].replace(/\d+/g, '0'));
    } else if (tab.shown.url !== url && place?.split('?')[0] !== job.place.split('?')[0]) {
      this.#loaded = undefined;
      frontier.noteResult(job, place ? frontier.kindOf(place) : 'elsewhere');
      await this.#noteArrival();
      await this.#keepTheSession(false);
    } else {
      const revealed = tab.shown.controls.filter(({ signature, isCovered }) => !before.has(signature) && !isCovered);
      frontier.noteResult(job, [...new Set(revealed.map(({ mark }) => mark))].sort().join());
      this.#addWhatIsShown(job, job.steps.length < MOST_STEPS ? revealed : []);
      await this.#keepTheSession(true);
    }
  }

  /** Brings a job's control within reach, by as few steps as it can. @param {Job} job */
  async #reach(job) {
    const { tab } = this;
    const goOn = async () => {
      const from = job.steps.findLastIndex((step) => tab.find(step));
      if (from < 0) return false;
      for (const step of job.steps.slice(from, -1)) await tab.take(step);
      return Boolean(tab.find(job.steps[job.steps.length - 1])) && tab.heldBack.length === 0;
    };
    if (this.#loaded?.url === job.url) {
      if (await goOn()) return true;
      await tab.escape();
      if (await goOn()) return true;
    }
    this.#loaded = (await this.#load(job.url)) ? job : undefined;
    return goOn();
  }

  /** Queues the page's links, and some of its controls. @param {Job} job What led to them. @param {import('./survey.cjs').Control[]} shown */
  #addWhatIsShown({ url, place, steps }, shown) {
    const { tab, frontier } = this;
    const isSafe = (/** @type {string} */ use) => use !== 'none' && (!tab.isUnguarded || use === 'opener');
    const controls = shown.filter(({ use, isCovered }) => isSafe(use) && !isCovered).map((control) => ({ ...control, url }));
    this.#ask(tab.shown.links, controls);
    const links = tab.shown.links.flatMap((link) => {
      const target = this.#places.get(keyOf(link));
      return target ? [{ ...link, place: target }] : [];
    });
    for (const link of tab.shown.links) {
      if (!this.#places.get(keyOf(link))) frontier.avoid(link.url);
    }
    // A router says for itself which names are those of records.
    if (this.memory.routes.size === 0) frontier.learnLists(links);
    for (const link of links) frontier.add({ url: link.url.replace(/#(?![/!]).*/, ''), place: link.place, steps: [], isInFooter: link.isInFooter });
    for (const { mark } of tab.shown.controls) this.memory.marks.add(mark);
    for (const control of controls) {
      const { signature, slot, use, options } = control;
      const handling = this.#handlings.get(keyOf(control));
      if (handling === 'leave') continue;
      for (const option of options.length > 0 ? options : [undefined]) {
        frontier.add({ url, place, steps: [...steps, { signature, slot, use, option, holdsEverything: handling === 'hold_everything' }] });
      }
    }
  }

  /** @param {string[]} urls @param {boolean} isUnlinked */
  #addPages(urls, isUnlinked) {
    this.#ask(urls.map(bareLink), []);
    for (const url of urls) {
      const place = this.#placeOf(url);
      if (place) this.frontier.add({ url, place, steps: [], isUnlinked });
    }
  }

  /** The router may know pages that nothing links to. Those without a parameter can be opened. */
  async #learnRoutes() {
    const { routes } = this.memory;
    const known = routes.size;
    for (const route of await this.tab.routes()) routes.add(route);
    if (routes.size === known && this.frontier.jobs.length > 0) return;
    this.#places.clear();
    const plain = [...routes].map((route) => route.replace(/\/\*$/, '')).filter((route) => !/[:*(]/.test(route));
    this.#addPages(plain.map((route) => new URL(route, this.home).href), true);
  }

  /** `null` for an address that is not to be opened. @param {string} url */
  #placeOf(url) {
    this.#ask([bareLink(url)], []);
    return this.#places.get(keyOf(bareLink(url))) ?? null;
  }

  /** Asks the judge about those that it has not answered for. @param {Target[]} allLinks @param {Target[]} allControls */
  #ask(allLinks, allControls) {
    const controls = allControls.filter((control) => !this.#handlings.has(keyOf(control)));
    // An address is asked about by itself too, since that is all that a later visit knows of it.
    const links = [...allLinks, ...allLinks.map(({ url }) => bareLink(url))].filter((link) => !this.#places.has(keyOf(link)));
    if (links.length + controls.length === 0) return;
    const { places, handlings } = judge(this.plan, this.settings.folder, { links, controls, routes: [...this.memory.routes], home: this.home });
    links.forEach((link, at) => this.#places.set(keyOf(link), places[at]));
    controls.forEach((control, at) => this.#handlings.set(keyOf(control), handlings[at]));
  }

  /** Each trace begins with a load, since it has only the style sheets that were loaded while it ran. @param {string} url */
  async #load(url) {
    const needsATrace = Date.now() - this.#traceStart > TRACE_TIME;
    if (needsATrace) {
      await this.#endTrace();
      const { test, login, signed_out } = this.planned;
      const walk = { exploration: this.plan.id, test: test.id, login, signed_out, routes: [...this.memory.routes] };
      await this.context.tracing.start({ snapshots: true, title: `othello-walk ${JSON.stringify(walk)}` });
      this.#traceStart = Date.now();
    }
    this.#loaded = undefined;
    return this.tab.open(url, needsATrace);
  }

  async #endTrace() {
    if (!this.#traceStart) return;
    const [name, written] = [`walk-${this.plan.id}-${this.number}-${Date.now()}.zip`, path.join(this.settings.temporary, 'trace.zip')];
    await this.context.tracing.stop({ path: written });
    fs.copyFileSync(written, path.join(__dirname, name));
    this.memory.jobs.set(this.number, this.frontier.jobs);
    this.memory.save();
    if (this.#traceStart > 1 && !this.memory.finished.has(this.number)) this.#showProgress(this.memory.counts());
  }
}

/** Whether a page is large and lacks the app's frame. src/board/other_programs.rs leaves it off the list. @param {import('./survey.cjs').Survey} shown */
function isAnotherProgram({ url, links, controls }) {
  const here = new URL(url);
  const targets = links.map((link) => new URL(link.url)).filter(({ origin, pathname }) => origin === here.origin && pathname !== here.pathname);
  return links.length + controls.length >= SIZE_OF_A_PROGRAM && new Set(targets.map(({ pathname }) => pathname)).size < LINKS_OF_THE_FRAME;
}

/** The addresses of the other routes of the record that an address names, such as its /edit. @param {Job} job @param {Set<string>} routes */
function routesBelow({ url, place }, routes) {
  const { pathname, hash } = new URL(url);
  const names = (pathname + hash).split('?')[0].split('/');
  // In /notes/new, `new` is no record.
  const namesARecord = (/** @type {number} */ at) => place.split('/').at(at - names.length)?.startsWith(':');
  return [...routes].flatMap((route) => {
    const wanted = route.replace(/\/\*$/, '').split('/');
    const end = wanted.findLastIndex((name) => name.startsWith(':')) + 1;
    const fits = end > 0 && end <= names.length && namesARecord(end - 1) && wanted.slice(0, end).every((name, at) => name === names[at] || name.startsWith(':'));
    return fits && end < wanted.length ? [new URL([...names.slice(0, end), ...wanted.slice(end)].join('/'), url).href] : [];
  });
}

/** @param {Target} target */
const keyOf = ({ url, label, selectors }) => [url, label, ...selectors].join('\n');
/** @param {string} url @returns {Target} */
const bareLink = (url) => ({ url, label: '', selectors: [] });

module.exports = { Walk };
