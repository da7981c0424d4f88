// The try that asks for many pages with one login, to see which of them turn it away.
'use strict';

/** The time for all its addresses, in a test that has two minutes. */
const VISITS_TIME = 40_000;

/**
 * Gives nothing if only a browser can tell: the page has a password's field, or nothing but what its scripts will draw.
 * @param {import('@playwright/test').Page} tab @param {string} address
 */
async function askTheServer(tab, address) {
  const response = await tab.request.get(address, { headers: { accept: 'text/html' } });
  const html = await response.text();
  const [status, url] = [response.status(), response.url()];
  const asks = /type=["']?password/.test(html);
  const hasMoved = !url.endsWith(address);
  const isTold = !response.ok() || hasMoved || (!asks && /<(a|h1|h2)[\s>]/.test(html));
  return isTold ? { status, url, asks_for_password: asks, by_server: true } : undefined;
}

/** @param {import('./try.cjs').Try} own @param {string} address */
async function openInTheBrowser({ tab, traffic, plan }, address) {
  const response = await tab.goto(address).catch(() => null);
  // A script may still send the browser on, unless the server has already turned it away.
  if (response?.ok() && !response.request().redirectedFrom()) await traffic.settle(tab, plan.settle / 2);
  const asks = await tab.locator('[type=password]').first().isVisible().catch(() => false);
  return { status: response?.status(), url: tab.url(), asks_for_password: asks };
}

/** @param {import('./try.cjs').Try} own */
async function visit(own) {
  const { tab, traffic, plan, report } = own;
  const deadline = Date.now() + VISITS_TIME;
  if (tab.url() !== 'about:blank') await traffic.settle(tab, plan.settle);
  own.stage = 'action';
  for (const address of plan.addresses ?? []) {
    const start = Date.now();
    if (start > deadline) break;
    const seen = (plan.asksTheServer && (await askTheServer(tab, address).catch(() => undefined))) || (await openInTheBrowser(own, address));
    report.visits.push({ address, ...seen, ms: Date.now() - start });
  }
}

module.exports = { visit };
