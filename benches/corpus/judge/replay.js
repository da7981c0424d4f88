// Follows the route of every gap in a browser, and says whether the gap is there.
// Usage: node replay.js APP [--keep]
// The app starts afresh after each route that changes its data. --keep saves that time, for a rough figure.
import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { chromium, expect } from '@playwright/test';
import { launchOptions } from '../../../fixtures/support/chromium.js';
import { App } from './app.js';
import { judged, readJson } from './board.js';

/** @import { Browser, Locator, Page } from '@playwright/test' */
/**
 * @typedef {{ action: string, url?: string, locator?: string, to?: string, value?: string, value_env?: string,
 *   tab?: number, opens_tab?: number, accepts_dialog?: boolean, wait_for?: { locator: string, has_value?: boolean } }} Step
 * @typedef {{ id: string, pattern?: string, label?: string, locator: string, route?: Step[],
 *   access?: { page: string, tab?: number, storage_state: string | null } }} Gap
 */

const UNIQUE = 'unique0';
// That of the account in support/account.ts.
const PASSWORD = 'corpus-demo-2468';
const PATIENCE = 8000;
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

/** @type {(page: Page, code?: string) => Locator} */
const locate = (page, code) => new Function('page', `return page.${code}`)(page);

/** @param {Page} page @param {Step} step */
function perform(page, step) {
  const value = (step.value_env ? PASSWORD : step.value) ?? '';
  const element = () => locate(page, step.locator);
  /** @type {Record<string, () => Promise<unknown>>} */
  const actions = {
    goto: () => page.goto(step.url ?? '', { timeout: 4 * PATIENCE }),
    reload: () => page.reload(),
    go_back: () => page.goBack(),
    click: () => element().click(),
    dblclick: () => element().dblclick(),
    right_click: () => element().click({ button: 'right' }),
    fill: () => element().fill(value),
    type: () => (step.locator ? element().pressSequentially(value) : page.keyboard.type(value)),
    press: () => (step.locator ? element().press(value) : page.keyboard.press(value)),
    check: () => element().check(),
    uncheck: () => element().uncheck(),
    select: () => element().selectOption(value),
    upload: () => element().setInputFiles({ name: value, mimeType: 'application/octet-stream', buffer: Buffer.from('sample') }),
    drag: () => element().dragTo(locate(page, step.to)),
    hover: () => element().hover(),
    focus: () => element().focus(),
  };
  if (!(step.action in actions)) throw new Error(`${step.action} cannot be replayed`);
  return actions[step.action]();
}

/** @param {string} pattern @param {URL} url */
function fits(pattern, url) {
  const [path, query] = pattern.split('?');
  const source = path.replace(/[.+*()[\]]/g, '\\$&').replace(/:(id|slug)/g, '[^/]+');
  const actual = decodeURIComponent(url.pathname).replace(/(.)\/$/, '$1');
  const parameters = [...new URLSearchParams(query)];
  return new RegExp(`^${source}$`).test(actual) && parameters.every(([name, value]) => url.searchParams.get(name) === value);
}

/** @param {Page} page @param {string} pattern @param {Map<string, number>} statuses */
async function judgePage(page, pattern, statuses) {
  await page.waitForURL((url) => fits(pattern, url), { timeout: PATIENCE / 4 }).catch(() => {});
  await page.waitForLoadState();
  const url = new URL(page.url());
  if (!fits(pattern, url)) return `ends at ${url.pathname}${url.search}`;
  const status = statuses.get(url.href) ?? 200;
  return status < 400 ? '' : `HTTP ${status}`;
}

/** @param {Page} page @param {string} code @param {number} deadline */
async function judgeControl(page, code, deadline) {
  const locator = locate(page, code);
  const timeout = Math.max(deadline - Date.now(), 300);
  await locator.first().waitFor({ timeout }).catch(() => {});
  const count = await locator.count();
  if (count !== 1) return `${count} elements`;
  return (await locator.isVisible()) ? '' : 'not visible';
}

/**
 * Returns the fault of each gap, empty if it is there, and whether the route changed data.
 * @param {Browser} browser @param {App} app @param {Gap[]} gaps that share a route
 */
async function replay(browser, app, gaps) {
  // As in the code that Othello prints, a name that must be new gets a new ending.
  gaps = JSON.parse(JSON.stringify(gaps).replaceAll(UNIQUE, String(Date.now()).slice(-7)));
  const { route = [], access } = gaps[0];
  const storageState = access?.storage_state ?? undefined;
  const context = await browser.newContext({ baseURL: app.url, storageState, locale: 'en-US', timezoneId: 'UTC' });
  context.setDefaultTimeout(PATIENCE);
  /** @type {Map<string, number>} */
  const statuses = new Map();
  context.on('response', (response) => statuses.set(response.url(), response.status()));
  let [mayWrite, wrote] = [false, false];
  context.on('request', (request) => (wrote ||= mayWrite && request.method() !== 'GET'));
  const tabs = [await context.newPage()];
  const faults = [];
  try {
    for (const [index, step] of route.entries()) {
      const page = (tabs[step.tab ?? 0] ??= await context.newPage());
      // Single-page apps send requests of their own as they load, and as a link is followed.
      mayWrite = step.action !== 'goto' && !(gaps[0].pattern && index === route.length - 1);
      const awaited = step.wait_for && locate(page, step.wait_for.locator);
      if (awaited) await (step.wait_for?.has_value ? expect(awaited).not.toHaveValue('') : awaited.waitFor());
      if (step.accepts_dialog) page.once('dialog', (dialog) => dialog.accept());
      const popup = step.opens_tab ? page.waitForEvent('popup') : undefined;
      const [opened] = await Promise.all([popup, perform(page, step)]);
      if (opened) tabs.push(opened);
      await page.waitForLoadState().catch(() => {});
    }
    const [page, deadline] = [tabs[access?.tab ?? 0], Date.now() + PATIENCE / 2];
    for (const gap of gaps) {
      faults.push(await (gap.pattern ? judgePage(page, gap.pattern, statuses) : judgeControl(page, gap.locator, deadline)));
    }
  } catch (error) {
    const cause = stripVTControlCharacters(String(error)).split('\n').slice(0, 3).join(' ');
    faults.push(...gaps.slice(faults.length).map(() => `the route failed: ${cause}`));
  }
  await context.close();
  return { faults, wrote };
}

const [name, keep] = process.argv.slice(2);
const coverage = readJson(judged(name, 'day-0/results/coverage.json'));
/** @type {Map<string, Gap[]>} */
const byRoute = new Map();
for (const gap of [...coverage.pages, ...coverage.controls].filter((square) => square.risk)) {
  const key = JSON.stringify([gap.route, gap.access?.storage_state]);
  byRoute.set(key, [...(byRoute.get(key) ?? []), gap]);
}
const groups = [...byRoute.values()].sort((a, b) => (a[0].route?.length ?? 0) - (b[0].route?.length ?? 0));

const app = new App(name);
const browser = await chromium.launch({ ...launchOptions, args: [...launchOptions.args, LOOPBACK_ONLY] });
const verdicts = [];
try {
  let isFresh = false;
  for (const gaps of groups) {
    if (!isFresh) await app.restart();
    const { faults, wrote } = await replay(browser, app, gaps);
    isFresh = !wrote || keep === '--keep';
    verdicts.push(...gaps.map(({ id, label, locator, access }, at) => ({ id, page: access?.page, label, locator, fault: faults[at] })));
  }
} finally {
  await browser.close();
  await app.stop();
}
writeFileSync(judged(name, 'verdicts.json'), JSON.stringify(verdicts, null, 1));
const failed = verdicts.filter(({ fault }) => fault);
for (const { id, page, locator, fault } of failed) console.log(`${id} on ${page}: ${locator}: ${fault}`);
console.log(`${name}: ${verdicts.length - failed.length} of ${verdicts.length} gaps are where their routes end`);
