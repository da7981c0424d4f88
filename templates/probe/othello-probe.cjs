// What Othello's probes share. Othello removes this file with the last of them.
'use strict';

const { LONGEST_READ, PATIENCE, Traffic, placeOf, sleep } = require('../hook/quiet.cjs');
const { OwnRecord } = require('./record.cjs');
const { Guard } = require('./othello-guard.cjs');

/**
 * @typedef {import('@playwright/test').Page} Page
 * @typedef {import('@playwright/test').Locator} Locator
 * @typedef {import('@playwright/test').Request} Request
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
 * @typedef {object} Plan
 * @property {string} id The same for the tests of one gap.
 * @property {string} unique
 * @property {number} settle
 * @property {() => Promise<Page>} route
 * @property {Step} [prelude] Chooses another tab or option, so that choosing the probe's own changes something.
 * @property {Step[]} inputs
 * @property {Step} action
 * @property {(page: Page) => Promise<void>} [reopen] Opens the form again, to see what the app kept.
 * @property {import('./record.cjs').RecordWords} [record] Present if it is to look for the record that it makes.
 * @property {string[]} [addresses] If there are any, it only asks for each of them.
 * @property {boolean} [asksTheServer] It opens an address in the browser only if the server's answer does not tell.
 * @property {boolean} edits Its form holds an existing record.
 * @property {boolean} mayWrite Whether the config allows writes at all. Without it, nothing below lets one go.
 * @property {string[]} permits Patterns for the writes that its action may send.
 * @property {string[]} background Patterns for the writes that pages send as they load.
 * @property {string[]} [signIn] What its route enters to sign in.
 * @property {string[]} [renewals] The paths at which pages renew a login.
 * @property {string} [commands] A pattern for the addresses at which even a GET may write.
 * @property {boolean} [isCommand] Its control's label says that it changes something, so even a GET may write.
 * @property {boolean} accepts Whether a question is answered with yes.
 *
 * @typedef {{ done?: boolean, by_keyboard?: boolean, is_ambiguous?: boolean, before?: string, entered?: string,
 *   reopened?: string, refusal?: string, validity?: string }} StepReport
 * @typedef {{ method: string, url: string, operation: string, sent: boolean, signs_in?: boolean, is_unasked?: boolean,
 *   is_page?: boolean, status?: number }} Write
 */

const FIRST_TRY = 1200;
const MAX_OTHER_WRITES = 100;
/** How much of a downloaded file is reported, in bytes. */
const FILE_START = 2000;
/** The time for all the addresses of one probe, which has two minutes. */
const VISITS_TIME = 40_000;

/** The gaps whose first test had a write held back. Their other tests would learn nothing more. */
const held = new Set();
/** The failures of each route, by its code. One that has failed twice is not worth the wait. @type {Map<string, { message: string, heldBack: Write[] }[]>} */
const brokenRoutes = new Map();

/** @param {unknown} error */
const messageOf = (error) => String(error instanceof Error ? error.message : error);

/**
 * Runs in the page.
 * @param {HTMLInputElement[]} fields
 */
function stateOf([field, other]) {
  if (!field || other) return;
  const isBox = ['checkbox', 'radio'].includes(field.type);
  const value = isBox ? String(field.checked) : field.isContentEditable ? field.innerText.trim() : field.value;
  const isRefused = field.willValidate && !field.validity.valid && !field.form?.noValidate;
  const flags = /** @type {const} */ (['valueMissing', 'typeMismatch', 'patternMismatch', 'tooShort', 'rangeUnderflow', 'rangeOverflow']);
  const validity = isRefused ? flags.find((flag) => field.validity[flag]) : undefined;
  return { value, type: field.type ?? '', refusal: isRefused ? field.validationMessage : undefined, validity };
}

/**
 * Runs in the page.
 * @param {HTMLInputElement[]} controls
 */
function isChosen([control]) {
  return control?.matches('[aria-selected=true], [aria-checked=true], [aria-pressed=true], [aria-current]:not([aria-current=false]), :checked');
}

class Probe {
  /** @type {Promise<unknown>[]} */
  #replies = [];
  /** What pages have sent, or tried to, before the action: each write whole, and the place of each read. @type {Set<string>} */
  #seen = new Set();
  #start = '';
  #origin = '';
  #hasArrived = false;
  #isWatching = true;
  #isRemoving = false;

  /** @param {Page} page @param {import('@playwright/test').Expect} expect @param {Plan} plan @param {string} where Its project and file. */
  constructor(page, expect, plan, where) {
    this.where = where;
    this.tab = page;
    this.context = page.context();
    this.expect = expect;
    this.plan = plan;
    this.traffic = new Traffic(this.context);
    this.report = {
      unique: plan.unique,
      today: new Date().toLocaleDateString('sv'),
      /** @type {{ stage: string, message: string } | undefined} */
      failure: undefined,
      /** @type {StepReport[]} */
      inputs: plan.inputs.map(() => ({})),
      /** @type {StepReport} */
      action: {},
      /** @type {Write[]} */
      writes: [],
      /** @type {Write[]} */
      other_writes: [],
      has_thrown: false,
      /** @type {{ kind: string, message: string, accepted: boolean }[]} */
      dialogs: [],
      opens_chooser: false,
      leaves_the_app: false,
      was_chosen: false,
      control_stays: false,
      is_not_restored: false,
      /** @type {{ address: string, status?: number, url: string, asks_for_password?: boolean, by_server?: boolean, ms: number }[]} */
      visits: [],
      file: '',
    };
    this.stage = 'route';
  }

  async run() {
    const { plan, report } = this;
    this.context.setDefaultTimeout(PATIENCE);
    this.context.setDefaultNavigationTimeout(PATIENCE * 3);
    const route = `${plan.route} ${this.where}`;
    const failures = brokenRoutes.get(route) ?? [];
    if (failures.length >= 2) {
      report.other_writes = failures[0].heldBack;
      throw new Error(failures[0].message);
    }
    await this.#guard();
    const tab = (this.tab = await plan.route().catch((error) => {
      brokenRoutes.set(route, [...failures, { message: messageOf(error), heldBack: report.other_writes.filter(({ sent }) => !sent) }]);
      throw error;
    }));
    if (plan.addresses) return this.#visit(plan.addresses);
    const first = plan.action.find?.(tab);
    const control = await this.#arrive(first);
    this.#watch();
    if (plan.prelude?.find) {
      await this.#operate(plan.prelude.find(tab), plan.prelude, {});
      await this.traffic.settle(tab, plan.settle / 2);
    }
    report.was_chosen = Boolean(await control?.evaluateAll(isChosen));
    await this.#look(tab, 'before');
    if (control) await this.#point(control, 'form');

    this.stage = 'action';
    for (const [index, input] of plan.inputs.entries()) await this.#enter(input, report.inputs[index]);
    if (control && plan.inputs.length > 0) {
      await this.traffic.settle(tab, plan.settle / 4);
      await this.#point(control, 'filled');
      for (const [index, input] of plan.inputs.entries()) {
        const { refusal, validity } = (await this.#read(input)) ?? {};
        Object.assign(report.inputs[index], { refusal, validity });
      }
    }
    const known = this.context.pages();
    // A tab may close before Playwright hears back.
    await this.#operate(control ?? tab, plan.action, report.action).catch((error) => tab.isClosed() || Promise.reject(error));
    await this.traffic.settle(tab, plan.settle);
    const opened = this.context.pages().find((page) => !known.includes(page));
    if (opened) await this.traffic.settle(opened, plan.settle / 2);
    await Promise.race([Promise.all(this.#replies), sleep(LONGEST_READ)]);
    for (const page of [opened ?? tab].filter((page) => !page.isClosed())) await this.#look(page, 'after');
    if (plan.action.key === 'Space') report.action.entered = (await this.#read(plan.action))?.value;
    report.control_stays = Boolean(await first?.first().isVisible().catch(() => false));

    this.#isWatching = false;
    if (report.writes.some((write) => !write.sent) || report.dialogs.some((dialog) => !dialog.accepted)) held.add(`${plan.id} ${this.where}`);
    if (!control || !report.writes.some((write) => write.sent && !write.is_unasked)) return;
    const record = plan.record && !opened && new OwnRecord(tab, plan.unique, plan.record, () => this.traffic.settle(tab, plan.settle / 2));
    const name = record && (await record.open().catch(() => undefined));
    if (name) await this.#point(name, 'reopened');
    await this.#putBack(control);
    // A form that shows its entries again has changed a record that was there before, which must stay.
    if (record && plan.record?.remove && report.inputs.every(({ reopened }) => reopened === undefined)) await this.#remove(record);
  }

  /** @param {import('@playwright/test').Download} download */
  async #readFile(download) {
    // Any other file is no export of the page's data, and may be a list of recovery codes.
    if (!/\.(csv|tsv|json)$/i.test(download.suggestedFilename())) return;
    for await (const start of await download.createReadStream()) {
      this.report.file = start.toString('utf8', 0, FILE_START);
      return;
    }
  }

  /** @param {OwnRecord} record */
  async #remove(record) {
    await this.#look(this.tab, 'removing');
    this.#isRemoving = true;
    if (await record.remove()) await this.#look(this.tab, 'removed');
  }

  /** @param {string[]} addresses */
  async #visit(addresses) {
    const { tab, plan } = this;
    const deadline = Date.now() + VISITS_TIME;
    if (tab.url() !== 'about:blank') await this.traffic.settle(tab, plan.settle);
    this.stage = 'action';
    for (const address of addresses) {
      const start = Date.now();
      if (start > deadline) break;
      const seen = (plan.asksTheServer && (await this.#ask(address).catch(() => undefined))) || (await this.#open(address));
      this.report.visits.push({ address, ...seen, ms: Date.now() - start });
    }
  }

  /** Gives nothing if only a browser can tell: the page has a password's field, or nothing but what its scripts will draw. @param {string} address */
  async #ask(address) {
    const response = await this.tab.request.get(address, { headers: { accept: 'text/html' } });
    const html = await response.text();
    const [status, url] = [response.status(), response.url()];
    const asks = /type=["']?password/.test(html);
    const hasMoved = !url.endsWith(address);
    const isTold = !response.ok() || hasMoved || (!asks && /<(a|h1|h2)[\s>]/.test(html));
    return isTold ? { status, url, asks_for_password: asks, by_server: true } : undefined;
  }

  /** @param {string} address */
  async #open(address) {
    const { tab, plan } = this;
    const response = await tab.goto(address).catch(() => null);
    // A script may still send the browser on, unless the server has already turned it away.
    if (response?.ok() && !response.request().redirectedFrom()) await this.traffic.settle(tab, plan.settle / 2);
    const asks = await tab.locator('[type=password]').first().isVisible().catch(() => false);
    return { status: response?.status(), url: tab.url(), asks_for_password: asks };
  }

  /** @param {Locator | undefined} control */
  async #arrive(control) {
    if (this.tab.url() === 'about:blank') return control;
    await this.tab.waitForLoadState();
    const wait = () => control?.first().waitFor({ state: 'attached', timeout: PATIENCE / 3 });
    // A single-page app may still be starting.
    await wait()?.catch(() => this.traffic.settle(this.tab, this.plan.settle).then(wait));
    await this.traffic.settle(this.tab, this.plan.settle / 2);
    // Rows that were added since the control was recorded have it too.
    this.report.action.is_ambiguous = ((await control?.count()) ?? 1) > 1;
    return this.report.action.is_ambiguous ? control?.first() : control;
  }

  async #guard() {
    const { plan, report, tab } = this;
    tab.on('pageerror', () => (report.has_thrown = true));
    const guard = new Guard(tab, plan, {
      mayWrite: plan.mayWrite,
      passes: (request, write, signsIn) => this.#passes(request, write, signsIn),
      onMessage: (message) => this.#noteMessage(message),
    });
    if ((await guard.start()) || plan.mayWrite) return;
    this.#noteOther({ method: 'WORKER', url: tab.url(), operation: '', sent: false });
    throw new Error('A service worker has the page.');
  }

  /** From here on, what the page does is taken for an effect of the probe's own steps. */
  #watch() {
    const { report, tab } = this;
    this.#hasArrived = true;
    this.#start = tab.url();
    this.#origin = this.#start.startsWith('http') ? new URL(this.#start).origin : '';
    tab.on('download', (download) => this.#replies.push(this.#readFile(download).catch(() => {})));
    tab.on('filechooser', () => (report.opens_chooser = true));
    tab.on('dialog', (dialog) => {
      const accepted = this.plan.accepts || ['alert', 'beforeunload'].includes(dialog.type());
      if (this.#isWatching) report.dialogs.push({ kind: dialog.type(), message: dialog.message(), accepted });
      (accepted ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
  }

  /** @param {Request} request @param {import('./othello-guard.cjs').Write | undefined} write @param {boolean} signsIn */
  #passes(request, write, signsIn) {
    const { plan, report } = this;
    const url = request.url();
    const identity = write ? `${write.method} ${url} ${write.operation} ${request.postData()}` : placeOf(url);
    if (!this.#hasArrived || signsIn) {
      this.#seen.add(identity);
      return !write || this.#noteOther({ ...write, url, sent: signsIn || (plan.mayWrite && this.stage === 'route'), signs_in: signsIn });
    }
    const { origin, pathname } = new URL(url);
    const isPage = request.isNavigationRequest();
    if (isPage) this.#origin ||= origin;
    if (origin !== this.#origin && isPage) {
      report.leaves_the_app ||= !isInFrame(request);
      return false;
    }
    if (!write && (this.#seen.has(identity) || !this.#isCommand(request))) return true;
    const { method, operation } = write ?? { method: request.method(), operation: '' };
    const endpoint = `${method} ${origin === this.#origin ? '' : origin}${pathname}#${operation}`;
    const fits = (/** @type {string} */ pattern) => new RegExp(pattern).test(endpoint);
    const isUnasked = !isPage && (!this.#isWatching || placeOf(this.tab.url()) !== placeOf(this.#start));
    // Without permission, no write goes, so it only matters whether the action is to blame for it.
    const isBackground = (isUnasked || this.#seen.has(identity)) && (!plan.mayWrite || plan.background.some(fits));
    if (isBackground) return this.#noteOther({ method, operation, url, sent: plan.mayWrite });
    const sent = plan.mayWrite && (this.#isRemoving || plan.permits.some(fits));
    if (!this.#isWatching) return this.#noteOther({ method, operation, url, sent });
    this.#record(request, { method, operation, url, sent, is_unasked: isUnasked, is_page: isPage });
    return sent;
  }

  /** Whether a GET may write all the same. @param {Request} request */
  #isCommand(request) {
    const { commands, isCommand } = this.plan;
    if (!commands || !['document', 'fetch', 'xhr'].includes(request.resourceType())) return false;
    const { pathname, search } = new URL(request.url());
    const isThisPage = placeOf(request.url()) === placeOf(this.#start);
    return new RegExp(commands, 'i').test(pathname + search) || (Boolean(isCommand) && !isThisPage);
  }

  /** @param {import('./othello-guard.cjs').Message} message */
  #noteMessage(message) {
    if (!message.sent && this.#hasArrived && this.#isWatching) this.report.writes.push(message);
    else this.#noteOther(message);
  }

  /** Notes a write that is not the action's own, and returns whether it is sent. @param {Write} write */
  #noteOther(write) {
    const others = this.report.other_writes;
    const entry = { ...write, url: placeOf(write.url) };
    if (others.length < MAX_OTHER_WRITES && !others.some((other) => JSON.stringify(other) === JSON.stringify(entry))) others.push(entry);
    return write.sent;
  }

  /** @param {Request} request @param {Write} write */
  #record(request, write) {
    this.report.writes.push(write);
    const read = async () => {
      const response = await request.response();
      write.status = response?.status();
      // Othello reads the reply from the trace, which has it only once it is whole.
      await response?.finished();
    };
    if (write.sent) this.#replies.push(read().catch(() => {}));
  }

  /**
   * An assertion leaves a snapshot in the trace, which Othello finds by the name in its selector.
   * @param {Page} page @param {string} name
   */
  #look(page, name) {
    return this.expect(page.locator(`html:not(.othello-${name})`).first()).toBeAttached();
  }

  /** @param {Locator} control @param {string} name */
  async #point(control, name) {
    const marked = control.filter({ hasNotText: `othello-${name}` });
    if ((await control.count()) === 1) await this.expect(marked).toBeAttached();
  }

  /** @param {Step} input */
  async #read(input) {
    const state = await input.find?.(this.tab).evaluateAll(stateOf).catch(() => undefined);
    return state && { ...state, value: input.secret ? undefined : state.value };
  }

  /** A field that cannot be set is left out. @param {Step} input @param {StepReport} report */
  async #enter(input, report) {
    const field = input.find?.(this.tab);
    const state = await this.#read(input);
    report.before = state?.value;
    if (!field || !state || (input.keeps && report.before)) return;
    if (state.type !== 'file' && !((await field.isVisible()) && (await field.isEnabled()))) return;
    await this.#operate(field, input, report).catch(() => {});
    report.entered = (await this.#read(input))?.value;
  }

  /** @param {Locator | Page} target @param {Step} step @param {StepReport} report */
  async #operate(target, step, report) {
    this.tab.setDefaultTimeout(step.find ? FIRST_TRY : PATIENCE * 3);
    const failure = await step.act(target).then(() => '', messageOf);
    this.tab.setDefaultTimeout(PATIENCE / 2);
    if (step.key && 'and' in target && /intercepts pointer events|outside of the viewport/.test(failure)) {
      await target.press(step.key);
      report.by_keyboard = true;
    } else if (failure && !/performing click action|click action done/.test(failure.split('retrying click action').pop() ?? '')) {
      if (!step.find || !failure.includes('Timeout') || /not (enabled|visible|editable)/.test(failure)) throw new Error(failure);
      await step.act(target);
    }
    report.done = true;
  }

  /** The inputs that do not hold what they held at first. */
  async #reopen() {
    await this.plan.reopen?.(this.tab);
    await this.traffic.settle(this.tab, this.plan.settle / 2);
    const changed = [];
    for (const [index, input] of this.plan.inputs.entries()) {
      const report = this.report.inputs[index];
      const now = report.done ? (await this.#read(input))?.value : undefined;
      report.reopened ??= now;
      if (!input.stays && now !== undefined && now !== report.before && now === report.entered) changed.push({ input, report });
    }
    return changed;
  }

  /** A form that shows the entered values again has changed a record, which other tests may rely on. @param {Locator} control */
  async #putBack(control) {
    if (!this.plan.reopen || this.tab.isClosed()) return;
    const changed = await this.#reopen().catch(() => []);
    const entered = this.report.inputs.filter(({ before, entered }) => entered !== undefined && entered !== before);
    // A form that makes records may remember a choice or two from the last one.
    if (!this.plan.edits && entered.filter(({ entered, reopened }) => entered === reopened).length * 2 <= entered.length) {
      for (const report of this.report.inputs) delete report.reopened;
      return;
    }
    if (changed.length === 0) return;
    this.report.is_not_restored = true;
    for (const { input, report } of changed.reverse()) {
      const field = /** @type {Locator} */ ((input.former ?? input.find)?.(this.tab));
      const before = report.before ?? '';
      const isSelect = (await this.#read(input))?.type.startsWith('select');
      const act = () => (input.key ? field.click() : isSelect ? field.selectOption(before) : field.fill(before));
      await this.#operate(field, { ...input, act }, {}).catch(() => {});
    }
    await this.#operate(control, this.plan.action, {});
    await this.traffic.settle(this.tab, this.plan.settle / 2);
    this.report.is_not_restored = (await this.#reopen()).length > 0;
  }
}

/** @param {Request} request */
function isInFrame(request) {
  try {
    return request.frame().parentFrame() !== null;
  } catch {
    // A popup's first request has no frame yet.
    return false;
  }
}

/**
 * Follows a plan, and attaches what it saw to the test. A probe never fails.
 * @param {Page} page
 * @param {import('@playwright/test').Expect} expect
 * @param {import('@playwright/test').TestInfo} testInfo
 * @param {Plan} plan
 */
exports.probe = async (page, expect, testInfo, plan) => {
  const where = `${testInfo.project.name} ${testInfo.file}`;
  if (held.has(`${plan.id} ${where}`)) return;
  const probe = new Probe(page, expect, plan, where);
  await probe.run().catch((error) => {
    if (!probe.report.action.done) probe.report.failure = { stage: probe.stage, message: messageOf(error) };
  });
  await testInfo.attach('othello-probe', { body: JSON.stringify(probe.report), contentType: 'application/json' });
};
