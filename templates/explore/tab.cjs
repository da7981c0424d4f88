// The browser's side of a walk: one tab, in a context from which nothing that writes gets out.
'use strict';

const { PATIENCE, Traffic, placeOf, stopsChanging } = require('../hook/quiet.cjs');
const { keepStorage } = require('../hook/storage.cjs');
const { Guard } = require('../probe/othello-guard.cjs');
const { goToRoute, readRoutes } = require('./routers.cjs');
const { survey } = require('./survey.cjs');

/** How long a page must stand still after it has loaded, and after a click, in milliseconds. */
const QUIET = { load: 150, click: 80 };
const CLICK_TIMEOUT = 1500;

/** @typedef {import('./survey.cjs').Survey} Survey */

/** Such as `projects`, for a route or for a URL. @param {string} address */
const firstNameOf = (address) => address.replace(/^\w+:\/\/[^/]*/, '').split('#').at(-1)?.split(/[/?]/)[1] ?? '';

class Tab {
  /** What the page shows now. @type {Survey} */
  shown = { url: '', links: [], controls: [], language: '', asksForPassword: false, isLoading: false };
  /** What was held back since the last load, each as a method and an address. @type {string[]} */
  heldBack = [];
  /** The addresses of the tabs that a click has opened. @type {string[]} */
  popups = [];
  /** A service worker has the pages, and could write for them unseen. */
  isUnguarded = false;
  /** The step that is being taken. @type {import('./frontier.cjs').Step | undefined} */
  #step;
  /** The first names of the paths that the loaded app has routes for. @type {Set<string>} */
  #ownPaths = new Set();
  #page;
  #plan;
  #mayOpen;
  #guard;
  #traffic;

  /** @param {import('@playwright/test').Page} page @param {import('./plan.cjs').Plan} plan @param {(url: string) => boolean} mayOpen */
  constructor(page, plan, mayOpen) {
    this.#page = page;
    this.#plan = plan;
    this.#mayOpen = mayOpen;
    this.#traffic = new Traffic(page.context());
    this.#guard = new Guard(page, plan, {
      passes: (request, write, signsIn) => this.#passes(request, Boolean(write) && !signsIn),
      onMessage: ({ sent, method, operation }) => sent || this.heldBack.push(`${method} ${operation}`),
    });
  }

  async start() {
    const page = this.#page;
    this.isUnguarded = !(await this.#guard.start());
    // The test may have its own handler, which says yes.
    for (const owner of [page, page.context()]) /** @type {any} */ (owner).removeAllListeners('dialog');
    page.on('dialog', (dialog) => (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}));
    page.on('filechooser', () => {});
    page.on('popup', (popup) => {
      this.popups.push(popup.url());
      popup.close().catch(() => {});
    });
  }

  /** The test's clean-up may write again. */
  stop() {
    return this.#guard.stop();
  }

  /** Returns false if the address gives no page. @param {string} url @param {boolean} needsALoad */
  async open(url, needsALoad) {
    const page = this.#page;
    const isOfThisApp = this.#ownPaths.has(firstNameOf(url)) && new URL(url).origin === new URL(page.url()).origin;
    // After a write was held back, the app may have it in its own store, or try it again.
    const mayStay = isOfThisApp && !needsALoad && this.heldBack.length === 0;
    this.#step = undefined;
    if (mayStay && (await page.evaluate(goToRoute, url).then(() => true, () => false))) {
      await this.#awaitThePage();
      if (!this.shown.controls.some(({ isCovered }) => isCovered)) return true;
    }
    // To the browser, another route of this document is no load.
    if (url.includes('#') && url.split('#')[0] === page.url().split('#')[0]) await page.goto('about:blank');
    const hasLoaded = await page.goto(url, { waitUntil: 'domcontentloaded', timeout: PATIENCE * 2 }).then(Boolean, () => false);
    await this.#awaitThePage();
    if (this.#ownPaths.size > 0) await this.routes();
    return hasLoaded;
  }

  /** A single-page app may draw nothing or only placeholders for a while, and send nothing either. */
  async #awaitThePage() {
    const isUnfinished = () => this.shown.isLoading || this.shown.links.length + this.shown.controls.length === 0;
    await this.#look(QUIET.load);
    for (let tries = 0; isUnfinished() && tries < 3; tries++) await this.#look(QUIET.load * 2);
    this.heldBack = [];
  }

  /** Returns false if the control could not be operated. @param {import('./frontier.cjs').Step} step */
  async take(step) {
    const control = this.find(step);
    if (!control) return false;
    this.#step = step;
    const [target, timeout] = [this.#page.locator(control.css).first(), CLICK_TIMEOUT];
    const action = step.option === undefined ? target.click({ timeout, noWaitAfter: true }) : target.selectOption({ index: step.option }, { timeout });
    const isDone = await action.then(() => true, () => false);
    await this.#look(QUIET.click);
    return isDone;
  }

  /** The control of a step, if it can be operated now. @param {import('./frontier.cjs').Step} step */
  find({ signature }) {
    return this.shown.controls.find((control) => control.signature === signature && !control.isCovered);
  }

  async escape() {
    await this.#page.keyboard.press('Escape');
    await this.#look(QUIET.click);
  }

  async routes() {
    const { routes, followsHistory } = await this.#page.evaluate(readRoutes).catch(() => ({ routes: [], followsHistory: false }));
    this.#ownPaths = new Set(followsHistory ? routes.map(firstNameOf) : []);
    return routes;
  }

  /** Each call to the page costs the trace two snapshots, so one call both waits and looks. @param {number} quiet */
  async #look(quiet) {
    const script = `(${stopsChanging})(${quiet}).then(() => {
      try { (${keepStorage})(); } catch {}
      return JSON.stringify((${survey})(${JSON.stringify(this.#plan.selectors)}));
    })`;
    this.shown = { ...this.shown, url: '', links: [], controls: [] };
    for (let tries = 0; !this.shown.url && tries < 3; tries++) {
      await this.#traffic.settle(this.#page, quiet, async () => (this.shown = JSON.parse(await this.#page.evaluate(script))));
    }
  }

  /** @param {import('@playwright/test').Request} request @param {boolean} writes */
  #passes(request, writes) {
    const isHeld = writes || this.#mayBeACommand(request);
    if (isHeld) this.heldBack.push(`${request.method()} ${placeOf(request.url())}`);
    return !isHeld;
  }

  /** Whether a click has caused a GET that may write all the same. @param {import('@playwright/test').Request} request */
  #mayBeACommand(request) {
    if (!this.#step || !['document', 'fetch', 'xhr'].includes(request.resourceType())) return false;
    if (this.#step.holdsEverything) return true;
    if (request.isNavigationRequest()) return !this.#mayOpen(request.url());
    const { pathname, search } = new URL(request.url());
    return new RegExp(this.#plan.commands, 'i').test(pathname + search);
  }
}

module.exports = { Tab };
