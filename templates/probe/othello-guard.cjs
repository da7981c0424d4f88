// Keeps Othello's probes and drafts from changing the app's data. Drafts import it, so commit it with them.
'use strict';

const { guardPage } = require('./guard/page.cjs');
const { asksForToken, carries, isSocketPoll, writeOf } = require('./guard/requests.cjs');

/**
 * @typedef {import('@playwright/test').Page} Page
 * @typedef {import('@playwright/test').Request} Request
 * @typedef {import('./guard/requests.cjs').Write} Write
 * @typedef {import('./guard/page.cjs').Mode} Mode
 * @typedef {import('./guard/page.cjs').Message} Message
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

/** The methods through which all of Playwright's actions on a page go. */
const ACTIONS = ['goto', 'evaluate', 'click', 'dblclick', 'tap', 'fill', 'type', 'press', 'check', 'uncheck', 'selectOption', 'dispatchEvent'];

/** The guard of the test that is running. A worker process runs one test at a time. @type {Guard | undefined} */
let current;
let started = 0;

/** Sees every request of a browser context, and sends only those that its policy passes. */
class Guard {
  /** @type {WeakSet<Request>} */
  #judged = new WeakSet();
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
    this.#mode = { isOn: true, mayWrite: Boolean(policy.mayWrite), signsIn: this.#unsent.length > 0, reporter };
  }

  /** Returns false if a service worker has a page, and could write for it unseen. */
  async start() {
    // A fixture may give several tests one context.
    await current?.stop();
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the next hook and the next test must find it
    current = this;
    const context = this.#context;
    const { onMessage } = this.#policy;
    context.once('close', () => (this.#isOn = false));
    if (onMessage) await context.exposeFunction(String(this.#mode.reporter), onMessage);
    // A page's routes come before its context's, and only the context's see a popup's first request.
    await context.route('**/*', this.#route);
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
    await page.route('**/*', this.#route).catch(() => {});
  };

  async #setMode() {
    await this.#context.addInitScript(guardPage, this.#mode);
    const pages = this.#context.pages().filter((page) => page.url() !== 'about:blank');
    /** @type {{ evaluate(script: typeof guardPage, mode: Mode): Promise<boolean> }[]} */
    const scopes = pages.flatMap((page) => [...page.frames().filter((frame) => frame.url()), ...page.workers()]);
    // A frame that goes meanwhile needs no guard, and its next document gets the script.
    const hasServiceWorker = await Promise.all(scopes.map((scope) => scope.evaluate(guardPage, this.#mode).catch(() => false)));
    return !hasServiceWorker.includes(true);
  }

  /** @param {import('@playwright/test').Route} route */
  #route = (route) => (this.#passes(route.request()) ? route.fallback() : route.abort('aborted')).catch(() => {});

  /** @param {Request} request */
  #passes(request) {
    // The page's own guard has judged a socket's frame.
    if (!this.#isOn || this.#judged.has(request) || isSocketPoll(request)) return true;
    this.#judged.add(request);
    const write = writeOf(request);
    return this.#policy.passes(request, write, write !== undefined && this.#signsIn(request));
  }

  /** @param {Request} request */
  #signsIn(request) {
    const last = this.#unsent.findLastIndex((value) => carries(request, value));
    this.#unsent.splice(0, last + 1);
    return last >= 0 || asksForToken(request) || (request.method() === 'POST' && this.#renewals.includes(new URL(request.url()).pathname));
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
