// Hooks into one of Playwright's workers. It follows the messages that the worker sends to Playwright's main process,
// and the calls that it sends to the browser. Neither is a public API, so it leaves a mark that shows that it worked.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { VARIABLE, readSettings } = require('./launch.cjs');
const { requirePlaywright } = require('./playwright.cjs');

/**
 * @typedef {(method: string, params: any) => Promise<any>} Send Sends a call to the browser, in place of the test's.
 *
 * @typedef {object} Listener What a runner does in a worker.
 * @property {(info: import('@playwright/test').TestInfo) => void} beginTest
 * @property {(step: any) => void} beginStep
 * @property {(step: any) => void} endStep
 * @property {() => void} endTest
 * @property {(send: Send, method: string, params: any, page: import('@playwright/test').Page | undefined) => Promise<any>} call
 *   Gets each call to the browser, with the page that it is for, and passes it on or answers it.
 */

const markIn = (/** @type {string} */ temporary) => path.join(temporary, 'hooked');

/** Whether the hook has seen a test begin in some worker. @param {string} temporary The runner's temporary folder. */
const hasHooked = (temporary) => fs.existsSync(markIn(temporary));

/** @param {typeof import('@playwright/test')} playwright @param {Listener} listener */
function interceptCalls(playwright, listener) {
  const connection = Object.getPrototypeOf(/** @type {any} */ (playwright.chromium)._connection);
  const original = connection.sendMessageToServer;
  /** @param {any} object @param {string} method @param {any} params @param {any[]} rest */
  connection.sendMessageToServer = function (object, method, params, ...rest) {
    const owner = [object, object._parent].find((owner) => ['Frame', 'Page'].includes(owner?._type));
    const page = owner?._type === 'Frame' ? owner.page() : owner;
    return listener.call((method, params) => original.call(this, object, method, params, ...rest), method, params, page);
  };
}

/**
 * Does nothing in any process but a worker, since what a test starts inherits the script that calls this.
 * @param {() => Listener} makeListener Called when the worker's first test begins.
 */
function hookWorker(makeListener) {
  const sendToParent = process.send?.bind(process);
  if (!sendToParent || !process.env[VARIABLE] || !/playwright/.test(process.argv[1] ?? '')) return;
  /** @type {Listener | undefined} */
  let listener;
  const beginTest = () => {
    const settings = readSettings();
    const playwright = requirePlaywright(settings.playwright);
    if (!listener) {
      listener = makeListener();
      interceptCalls(playwright, listener);
      fs.writeFileSync(markIn(settings.temporary), '');
    }
    const info = playwright.test.info();
    // A snapshot that is updated always matches, and would keep what the runner did to the page. launch.cjs sees to this from Playwright 1.50.
    info.config.updateSnapshots = 'none';
    listener.beginTest(info);
  };
  process.send = (/** @type {any} */ message, /** @type {any[]} */ ...rest) => {
    const { method, params } = message?.params ?? {};
    if (method === 'testBegin') beginTest();
    if (method === 'stepBegin') listener?.beginStep(params);
    if (method === 'stepEnd') listener?.endStep(params);
    if (method === 'testEnd') listener?.endTest();
    return sendToParent(message, ...rest);
  };
}

module.exports = { hasHooked, hookWorker };
