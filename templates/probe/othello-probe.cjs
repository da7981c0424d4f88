// What Othello's probes share. Othello removes this file with the last of them.
// One test of probes is a tour: it makes several tries in one tab, so that they share a sign-in and often a page.
'use strict';

const { PATIENCE, Traffic } = require('../hook/quiet.cjs');
const { Guard } = require('./othello-guard.cjs');
const { Requests } = require('./requests.cjs');
const { Try, messageOf } = require('./try.cjs');
const { visit } = require('./visits.cjs');
const { Way } = require('./way.cjs');

/**
 * @typedef {import('@playwright/test').Page} Page
 * @typedef {import('@playwright/test').Locator} Locator
 *
 * @typedef {object} Step
 * @property {(page: Page) => Locator} [find] Absent for a step that acts on the page itself.
 * @property {(target: any) => Promise<unknown>} act
 * @property {string} [key] The key that does the same, if something covers the element.
 * @property {boolean} [keeps] It is left out if the field holds a value.
 * @property {boolean} [secret]
 * @property {boolean} [stays] Its value is not put back.
 * @property {(page: Page) => Locator} [former] The radio button that it unchecks.
 *
 * @typedef {object} Plan One try.
 * @property {string} id
 * @property {string} gap The same for the tries of one gap.
 * @property {string} unique
 * @property {number} settle
 * @property {() => Promise<Page>} route The whole way to the action, for the first try of a tour.
 * @property {import('./way.cjs').Start} [start] The end of that way, for the others.
 * @property {Step} [prelude] Chooses another tab or option, so that choosing the probe's own changes something.
 * @property {Step[]} inputs
 * @property {Step} action
 * @property {boolean} [enters] It types or chooses a value, which would stay for the next try.
 * @property {boolean} [hasAForm] Othello wants to know the fields that belong with its control.
 * @property {(page: Page) => Promise<void>} [reopen] Opens the form again, to see what the app kept.
 * @property {import('./record.cjs').RecordWords} [record] Present if it is to look for the record that it makes.
 * @property {string[]} [addresses] If there are any, it only asks for each of them.
 * @property {boolean} [asksTheServer] It opens an address in the browser only if the server's answer does not tell.
 * @property {boolean} edits Its form holds an existing record.
 * @property {string[]} permits Patterns for the writes that its action may send.
 * @property {string} [commands] A pattern for the addresses at which even a GET may write.
 * @property {boolean} [isCommand] Its control's label says that it changes something, so even a GET may write.
 * @property {boolean} accepts Whether a question is answered with yes.
 *
 * @typedef {object} TourPlan
 * @property {boolean} mayWrite Whether the config allows writes at all. Without it, no write goes.
 * @property {string[]} background Patterns for the writes that pages send as they load.
 * @property {string[]} [signIn] What its first route enters to sign in.
 * @property {string[]} [renewals] The paths at which pages renew a login.
 * @property {(() => Plan)[]} tries
 */

/** A tour begins no further try after this many milliseconds, since its test has two minutes. Othello plans those tries again. */
const TOUR_TIME = 70_000;

/** The gaps whose first try had a write held back. Their other tries would learn nothing more. */
const held = new Set();
/** The failures of each route, by its code. One that has failed twice is not worth the wait. @type {Map<string, { message: string, heldBack: import('./try.cjs').Write[] }[]>} */
const brokenRoutes = new Map();

class Tour {
  /** @type {Try | undefined} */
  #current;
  #tries = 0;

  /** @param {Page} page @param {import('@playwright/test').Expect} expect @param {TourPlan} plan @param {string} where Its project and file. */
  constructor(page, expect, plan, where) {
    this.page = page;
    this.expect = expect;
    this.plan = plan;
    this.where = where;
    this.traffic = new Traffic(page.context());
    this.requests = new Requests(plan);
    this.way = new Way(page, this.traffic);
  }

  /** Returns its report. @param {Plan} plan */
  async make(plan) {
    const isTheFirst = !this.#current;
    const own = new Try(this.page, this.expect, this.traffic, plan, this.#tries++);
    const { report } = own;
    this.#current = own;
    this.requests.follow(own);
    try {
      if (isTheFirst) await this.#guard(own);
      report.shortcut = isTheFirst ? undefined : await this.way.shortcut(plan).catch(() => undefined);
      if (!report.shortcut) await this.#load(own, isTheFirst);
      if (plan.addresses) await visit(own);
      else await own.run((tab) => this.way.noteArrival(own, tab));
    } catch (error) {
      if (!report.action.done) report.failure = { stage: own.stage === 'action' ? 'action' : 'route', message: messageOf(error) };
    }
    own.stopListening();
    if (own.hasHeldBack()) held.add(`${plan.gap} ${this.where}`);
    await this.way.noteEnd(own);
    return report;
  }

  /** @param {Try} own @param {boolean} isTheFirst */
  async #load(own, isTheFirst) {
    const { plan, report } = own;
    const route = `${plan.route} ${this.where}`;
    const failures = brokenRoutes.get(route) ?? [];
    if (failures.length >= 2) {
      report.other_writes = failures[0].heldBack;
      throw new Error(failures[0].message);
    }
    if (!isTheFirst) await this.way.leave();
    own.stage = 'route';
    try {
      if (isTheFirst) own.tab = await plan.route();
      else await plan.start?.open();
    } catch (error) {
      brokenRoutes.set(route, [...failures, { message: messageOf(error), heldBack: report.other_writes.filter(({ sent }) => !sent) }]);
      throw error;
    }
  }

  /** @param {Try} first */
  async #guard(first) {
    const { page, plan, requests } = this;
    page.context().setDefaultTimeout(PATIENCE);
    page.context().setDefaultNavigationTimeout(PATIENCE * 3);
    page.on('pageerror', () => this.#current && (this.#current.report.has_thrown = true));
    const guard = new Guard(page, plan, {
      mayWrite: plan.mayWrite,
      passes: (request, write, signsIn) => requests.passes(request, write, signsIn),
      onMessage: (message) => requests.noteMessage(message),
    });
    if ((await guard.start()) || plan.mayWrite) return;
    first.noteOther({ method: 'WORKER', url: page.url(), operation: '', sent: false });
    throw new Error('A service worker has the page.');
  }
}

/**
 * Makes each try, and attaches what it saw to the test. A probe never fails.
 * @param {Page} page
 * @param {import('@playwright/test').Expect} expect
 * @param {import('@playwright/test').TestInfo} testInfo
 * @param {TourPlan} plan
 */
exports.probe = async (page, expect, testInfo, plan) => {
  const where = `${testInfo.project.name} ${testInfo.file}`;
  const tour = new Tour(page, expect, plan, where);
  const deadline = Date.now() + TOUR_TIME;
  for (const planOfTry of plan.tries) {
    const own = planOfTry();
    if (held.has(`${own.gap} ${where}`)) continue;
    const report = await tour.make(own);
    await testInfo.attach('othello-probe', { body: JSON.stringify(report), contentType: 'application/json' });
    if (!tour.way.canGoOn || Date.now() > deadline) return;
  }
};
