// One try: it looks at the page, fills in a form if there is one, operates a control, and looks again.
'use strict';

const { LONGEST_READ, PATIENCE, placeOf, sleep } = require('../hook/quiet.cjs');
const { OwnRecord } = require('./record.cjs');

/**
 * @typedef {import('./othello-probe.cjs').Step} Step
 * @typedef {import('@playwright/test').Page} Tab
 * @typedef {import('@playwright/test').Locator} Control
 * @typedef {{ done?: boolean, by_keyboard?: boolean, is_ambiguous?: boolean, before?: string, entered?: string,
 *   reopened?: string, refusal?: string, validity?: string }} StepReport
 * @typedef {{ method: string, url: string, operation: string, sent: boolean, signs_in?: boolean, is_unasked?: boolean,
 *   is_page?: boolean, status?: number }} Write
 */

const FIRST_TRY = 1200;
const MAX_OTHER_WRITES = 100;
/** How much of a downloaded file is reported, in bytes. */
const FILE_START = 2000;

/** @param {unknown} error */
const messageOf = (error) => String(error instanceof Error ? error.message : error);

/** Runs in the page. @param {HTMLInputElement[]} fields */
function stateOf([field, other]) {
  if (!field || other) return;
  const isBox = ['checkbox', 'radio'].includes(field.type);
  const value = isBox ? String(field.checked) : field.isContentEditable ? field.innerText.trim() : field.value;
  const isRefused = field.willValidate && !field.validity.valid && !field.form?.noValidate;
  const flags = /** @type {const} */ (['valueMissing', 'typeMismatch', 'patternMismatch', 'tooShort', 'rangeUnderflow', 'rangeOverflow']);
  const validity = isRefused ? flags.find((flag) => field.validity[flag]) : undefined;
  const { width, height } = field.getBoundingClientRect();
  const isUsable = width * height > 0 && getComputedStyle(field).visibility === 'visible' && !field.matches(':disabled, [aria-disabled=true]');
  return { value, type: field.type ?? '', refusal: isRefused ? field.validationMessage : undefined, validity, isUsable };
}

/** Runs in the page. @param {Element[]} controls */
function countOf(controls) {
  const chosen = '[aria-selected=true], [aria-checked=true], [aria-pressed=true], [aria-current]:not([aria-current=false]), :checked';
  return { count: controls.length, isChosen: Boolean(controls[0]?.matches(chosen)) };
}

class Try {
  /** While it is on its route, pages load as they do for any test. @type {'between' | 'route' | 'action'} */
  stage = 'between';
  /** What the page does now is taken for an effect of the try's own steps. */
  isWatching = false;
  isRemoving = false;
  urlBefore = '';
  /** @type {Promise<unknown>[]} */
  #replies = [];
  #hasOpenedATab = false;
  stopListening = () => {};

  /**
   * @param {Tab} tab @param {import('@playwright/test').Expect} expect @param {import('../hook/quiet.cjs').Traffic} traffic
   * @param {import('./othello-probe.cjs').Plan} plan @param {number} number Its place in the tour.
   */
  constructor(tab, expect, traffic, plan, number) {
    this.tab = tab;
    this.tabsBefore = tab.context().pages();
    this.origin = tab.url().startsWith('http') ? new URL(tab.url()).origin : '';
    this.expect = expect;
    this.traffic = traffic;
    this.plan = plan;
    this.report = {
      id: plan.id,
      number,
      unique: plan.unique,
      today: new Date().toLocaleDateString('sv'),
      /** @type {import('./way.cjs').Shortcut | undefined} */
      shortcut: undefined,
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
  }

  /** @param {(tab: Tab) => Promise<void>} onArrival */
  async run(onArrival) {
    const { plan, report, tab, traffic } = this;
    const all = plan.action.find?.(tab);
    const control = await this.#arrive(all);
    await onArrival(tab);
    this.#watch();
    if (plan.prelude?.find) {
      await this.#operate(plan.prelude.find(tab), plan.prelude, {});
      await traffic.settle(tab, plan.settle / 2);
      report.was_chosen = Boolean((await control?.evaluateAll(countOf))?.isChosen);
    }
    await this.#look(tab, 'before');
    if (control && plan.hasAForm) await this.#point(control, 'form');
    if (control && plan.inputs.length > 0) await this.#fill(control);

    const known = tab.context().pages();
    // A tab may close before Playwright hears back.
    await this.#operate(control ?? tab, plan.action, report.action).catch((error) => tab.isClosed() || Promise.reject(error));
    await traffic.settle(tab, plan.settle);
    const opened = tab.context().pages().find((page) => !known.includes(page));
    this.#hasOpenedATab = Boolean(opened);
    if (opened) await traffic.settle(opened, plan.settle / 2);
    await Promise.race([Promise.all(this.#replies), sleep(LONGEST_READ)]);
    for (const page of [opened ?? tab].filter((page) => !page.isClosed())) await this.#look(page, 'after');
    if (plan.action.key === 'Space') report.action.entered = (await this.#read(plan.action))?.value;
    this.isWatching = false;

    if (!control || !report.writes.some((write) => write.sent && !write.is_unasked)) return;
    report.control_stays = Boolean(await all?.first().isVisible().catch(() => false));
    const record = plan.record && !opened && new OwnRecord(tab, plan.unique, plan.record, () => traffic.settle(tab, plan.settle / 2));
    const name = record && (await record.open().catch(() => undefined));
    if (name) await this.#point(name, 'reopened');
    await this.#putBack(control);
    // A form that shows its entries again has changed a record that was there before, which must stay.
    if (record && plan.record?.remove && report.inputs.every(({ reopened }) => reopened === undefined)) await this.#remove(record);
  }

  hasHeldBack() {
    return this.report.writes.some((write) => !write.sent) || this.report.dialogs.some((dialog) => !dialog.accepted);
  }

  /** Whether it has left nothing on the page that the next try could be blamed for. */
  hasOnlyLooked() {
    const { failure, writes, dialogs, leaves_the_app, opens_chooser, action } = this.report;
    return Boolean(action.done) && !failure && writes.length + dialogs.length === 0 && !leaves_the_app && !opens_chooser && !this.plan.enters && !this.#hasOpenedATab;
  }

  /** Notes a write that is not the action's own, and returns whether it is sent. @param {Write} write */
  noteOther(write) {
    const others = this.report.other_writes;
    const entry = { ...write, url: placeOf(write.url) };
    if (others.length < MAX_OTHER_WRITES && !others.some((other) => JSON.stringify(other) === JSON.stringify(entry))) others.push(entry);
    return write.sent;
  }

  /** @param {import('@playwright/test').Request} request @param {Write} write */
  noteWrite(request, write) {
    this.report.writes.push(write);
    const read = async () => {
      const response = await request.response();
      write.status = response?.status();
      // Othello reads the reply from the trace, which has it only once it is whole.
      await response?.finished();
    };
    if (write.sent) this.#replies.push(read().catch(() => {}));
  }

  /** @param {Control | undefined} control */
  async #arrive(control) {
    const { tab, plan, report, traffic } = this;
    if (tab.url() === 'about:blank') return control;
    const isThere = report.shortcut && report.shortcut.skipped === plan.start?.clicks.length;
    if (!isThere) {
      await tab.waitForLoadState();
      const wait = (/** @type {number} */ timeout) => control?.first().waitFor({ state: 'attached', timeout });
      // A single-page app may still be starting.
      await wait(PATIENCE / 3)?.catch(() => traffic.settle(tab, plan.settle).then(() => wait(FIRST_TRY)));
      await traffic.settle(tab, plan.settle / 2);
    }
    const { count = 1, isChosen = false } = (await control?.evaluateAll(countOf)) ?? {};
    // Rows that were added since the control was recorded have it too.
    [report.action.is_ambiguous, report.was_chosen] = [count > 1, isChosen];
    return count > 1 ? control?.first() : control;
  }

  #watch() {
    const { report, tab } = this;
    [this.stage, this.isWatching, this.urlBefore] = ['action', true, tab.url()];
    this.origin = this.urlBefore.startsWith('http') ? new URL(this.urlBefore).origin : '';
    const onDownload = (/** @type {import('@playwright/test').Download} */ download) => this.#replies.push(this.#readFile(download).catch(() => {}));
    const onChooser = () => (report.opens_chooser = true);
    const onDialog = (/** @type {import('@playwright/test').Dialog} */ dialog) => {
      const accepted = this.plan.accepts || this.isRemoving || ['alert', 'beforeunload'].includes(dialog.type());
      if (this.isWatching) report.dialogs.push({ kind: dialog.type(), message: dialog.message(), accepted });
      (accepted ? dialog.accept() : dialog.dismiss()).catch(() => {});
    };
    tab.on('download', onDownload).on('filechooser', onChooser).on('dialog', onDialog);
    this.stopListening = () => void tab.off('download', onDownload).off('filechooser', onChooser).off('dialog', onDialog);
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
    this.isRemoving = true;
    if (await record.remove()) await this.#look(this.tab, 'removed');
  }

  /** An assertion leaves a snapshot in the trace, which Othello finds by the name in its selector. @param {Tab} page @param {string} name */
  #look(page, name) {
    return this.expect(page.locator(`html:not(.othello-${this.report.number}-${name})`).first()).toBeAttached();
  }

  /** @param {Control} control @param {string} name */
  async #point(control, name) {
    const marked = control.filter({ hasNotText: `othello-${this.report.number}-${name}` });
    if ((await control.count()) === 1) await this.expect(marked).toBeAttached();
  }

  /** @param {Step} input */
  async #read(input) {
    const state = await input.find?.(this.tab).evaluateAll(stateOf).catch(() => undefined);
    return state && { ...state, value: input.secret ? undefined : state.value };
  }

  /** A field that cannot be set is left out. @param {Control} control The form's button. */
  async #fill(control) {
    const { plan, report, tab } = this;
    for (const [index, input] of plan.inputs.entries()) {
      const state = await this.#read(input);
      report.inputs[index].before = state?.value;
      const canBeSet = state && (state.isUsable || state.type === 'file') && !(input.keeps && state.value);
      if (input.find && canBeSet) await this.#operate(input.find(tab), input, report.inputs[index]).catch(() => {});
    }
    await this.traffic.settle(tab, plan.settle / 4);
    await this.#point(control, 'filled');
    for (const [index, input] of plan.inputs.entries()) {
      const { refusal, validity, value } = (await this.#read(input)) ?? {};
      Object.assign(report.inputs[index], { refusal, validity, entered: report.inputs[index].done ? value : undefined });
    }
  }

  /** @param {Control | Tab} target @param {Step} step @param {StepReport} report */
  async #operate(target, step, report) {
    this.tab.setDefaultTimeout(step.find ? FIRST_TRY : PATIENCE * 3);
    const failure = await step.act(target).then(() => '', messageOf);
    this.tab.setDefaultTimeout(2 * FIRST_TRY);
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
    this.tab.setDefaultTimeout(PATIENCE);
    await this.plan.reopen?.(this.tab);
    await this.plan.action.find?.(this.tab).first().waitFor({ state: 'attached', timeout: PATIENCE / 2 });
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

  /** A form that shows the entered values again has changed a record, which other tests may rely on. @param {Control} control */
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
      const field = /** @type {Control} */ ((input.former ?? input.find)?.(this.tab));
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

module.exports = { Try, messageOf };
