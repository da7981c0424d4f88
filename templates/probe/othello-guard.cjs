// Keeps Othello's probes and drafts from changing the app's data. Drafts import it, so commit it with them.
'use strict';

const { carries, identify, isSocketPoll, operationOfFrame } = require('../hook/identity.cjs');
const { Routing } = require('../hook/routing.cjs');
const { guardPage } = require('./guard/page.cjs');

/**
 * @typedef {import('@playwright/test').Page} Page
 * @typedef {import('@playwright/test').Request} Request
 * @typedef {import('./guard/page.cjs').Mode} Mode
 * @typedef {{ method: string, operation: string }} Write A request that is not known to read.
 * @typedef {{ method: string, url: string, operation: string, sent: boolean, signs_in: boolean }} Message What went, or was to go, to a socket or a worker.
 *
 * @typedef {object} Decisions What Othello has decided about requests. A form is a method, followed by what the request declares, if anything.
 * @property {string[]} reads The forms of request that only read.
 * @property {string[]} signIns The forms of request that keep a login going.
 * @property {string[]} queries The persisted GraphQL operations that tests have shown to be queries, each as `path#operation`.
 * @property {import('../hook/identity.cjs').Vocabulary} vocabulary
 *
 * @typedef {object} SignIn
 * @property {string[]} [signIn] What the test enters to sign in, in order. One request may carry each.
 * @property {string[]} [renewals] The paths at which pages renew a login.
 *
 * @typedef {object} Policy
 * @property {(request: Request, write: Write | undefined, signsIn: boolean) => boolean} passes
 * @property {(message: Message) => void} [onMessage]
 * @property {boolean} [mayWrite]
 */

/** Othello prints these as it writes this file. Whatever they do not name is held back. @type {Decisions} */
const DECISIONS = JSON.parse('{}');

/** The methods through which all of Playwright's actions on a page go. */
const ACTIONS = ['goto', 'evaluate', 'click', 'dblclick', 'tap', 'fill', 'type', 'press', 'check', 'uncheck', 'selectOption', 'dispatchEvent'];

/** The guard of the test that is running. A worker process runs one test at a time. @type {Guard | undefined} */
let current;
let started = 0;

/** Sees every request of a browser context, and sends only those that its policy passes. */
class Guard {
  #routing = new Routing((route) => (this.#passes(route.request()) ? route.fallback() : route.abort('aborted')));
  #isOn = true;
  /** @type {Mode} */
  #mode;
  #context;
  #policy;
  #unsent;
  #renewals;

  /** @param {Page} page @param {SignIn} signIn @param {Policy} policy */
  constructor(page, { signIn = [], renewals = [] }, policy) {
    this.#context = page.context();
    this.#policy = policy;
    this.#unsent = signIn.filter(Boolean);
    this.#renewals = renewals;
    const reporter = policy.onMessage && `othelloReporter${++started}`;
    this.#mode = { isOn: true, mayWrite: Boolean(policy.mayWrite), signsIn: this.#unsent.length > 0, upkeep: DECISIONS.vocabulary.socketUpkeep, reporter };
  }

  /** Returns false if a service worker has a page, and could write for it unseen. */
  async start() {
    // A fixture may give several tests one context.
    await current?.stop();
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the next hook and the next test must find it
    current = this;
    const context = this.#context;
    context.once('close', () => (this.#isOn = false));
    if (this.#mode.reporter) await context.exposeFunction(this.#mode.reporter, this.#report);
    context.on('page', this.#watch);
    await Promise.all(context.pages().map(this.#watch));
    return this.#setMode();
  }

  async stop() {
    if (!this.#isOn) return;
    this.#isOn = false;
    this.#mode = { isOn: false };
    await this.#setMode();
  }

  /** A page may still write by itself after the test, so the guard stays until other code acts on one. */
  stopAtTheNextAction() {
    if (!this.#isOn) return;
    /** @param {Page} page */
    const stopBeforeActions = (page) => {
      const frame = /** @type {Record<string, any>} */ (page.mainFrame());
      for (const name of ACTIONS) {
        frame[name] = async (/** @type {unknown[]} */ ...args) => {
          for (const own of ACTIONS) delete frame[own];
          await this.stop();
          return frame[name](...args);
        };
      }
    };
    this.#context.pages().forEach(stopBeforeActions);
    this.#context.once('page', stopBeforeActions);
  }

  /** @param {Page} page */
  #watch = async (page) => {
    if (!this.#isOn) return;
    page.on('worker', (worker) => worker.evaluate(guardPage, this.#mode).catch(() => {}));
    await this.#routing.cover(page);
  };

  /** @param {import('./guard/page.cjs').PageMessage} message */
  #report = ({ text, ...message }) => this.#policy.onMessage?.({ ...message, operation: operationOfFrame(text, DECISIONS.vocabulary) });

  async #setMode() {
    await this.#context.addInitScript(guardPage, this.#mode);
    const pages = this.#context.pages().filter((page) => page.url() !== 'about:blank');
    /** @type {{ evaluate(script: typeof guardPage, mode: Mode): Promise<boolean> }[]} */
    const scopes = pages.flatMap((page) => [...page.frames().filter((frame) => frame.url()), ...page.workers()]);
    // A frame that goes meanwhile needs no guard, and its next document gets the script.
    const hasServiceWorker = await Promise.all(scopes.map((scope) => scope.evaluate(guardPage, this.#mode).catch(() => false)));
    return !hasServiceWorker.includes(true);
  }

  /** @param {Request} request */
  #passes(request) {
    // A socket's frame has been through the page's own guard.
    if (!this.#isOn || isSocketPoll(request)) return true;
    const { method, declares, operation } = identify(request, DECISIONS.vocabulary);
    const { pathname } = new URL(request.url());
    const form = declares ? `${method} ${declares}` : method;
    const isKnownQuery = form === 'POST persisted_operation' && DECISIONS.queries.includes(`${pathname}#${operation}`);
    if (DECISIONS.reads.includes(form) || isKnownQuery) return this.#policy.passes(request, undefined, false);
    const renewsLogin = DECISIONS.signIns.includes(form) || (method === 'POST' && this.#renewals.includes(pathname));
    return this.#policy.passes(request, { method, operation }, this.#takesSignInValue(request) || renewsLogin);
  }

  /** Whether a request carries a value of the sign-in that no earlier one has carried. @param {Request} request */
  #takesSignInValue(request) {
    const last = this.#unsent.findLastIndex((value) => carries(request, value));
    this.#unsent.splice(0, last + 1);
    return last >= 0;
  }
}

/**
 * From here on, the page's browser context sends only reads and the sign-in.
 * @param {Page} page @param {SignIn} [signIn]
 */
async function holdBackWrites(page, signIn = {}) {
  const guard = new Guard(page, signIn, { passes: (_request, write, signsIn) => write === undefined || signsIn });
  if (!(await guard.start())) throw new Error('A service worker has this page, so its writes cannot be held back.');
}

/** For `test.afterEach`: the project's own fixtures may write as they clean up. */
function letFixturesWrite() {
  current?.stopAtTheNextAction();
}

exports.Guard = Guard;
exports.holdBackWrites = holdBackWrites;
exports.letFixturesWrite = letFixturesWrite;
