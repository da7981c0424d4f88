// The four ways to break a step.
'use strict';

/**
 * @typedef {import('./journal.cjs').Fault} Fault
 * @typedef {import('./journal.cjs').Request} Wanted
 * @typedef {import('@playwright/test').Route} Route
 * @typedef {(method: string, params: any) => Promise<any>} Send Sends a call to the browser, in place of the test's.
 */

const POINTER_ACTIONS = ['click', 'dblclick', 'tap', 'check', 'uncheck', 'dragAndDrop'];
const NAVIGATIONS = ['goto', 'reload', 'goBack', 'goForward'];
const ENTRIES = ['fill', 'type', 'press', 'selectOption', 'setInputFiles', 'setInputFilePaths', 'drop', 'dispatchEvent'];
const KEYS = ['keyboardType', 'keyboardInsertText', 'keyboardPress'];
const ACTIONS = new Set([...POINTER_ACTIONS, ...NAVIGATIONS, ...ENTRIES, ...KEYS]);

/**
 * Waits for the control as the action would, since the test may count on that, and then does nothing to it.
 * @param {Send} send @param {string} method @param {any} params
 */
async function reachNothing(send, method, params) {
  if (POINTER_ACTIONS.includes(method)) return send(method, { ...params, trial: true });
  const { selector, strict, timeout } = params;
  if (ENTRIES.includes(method)) await send('focus', selector ? { selector, strict, timeout } : {});
  return { values: [] };
}

/** @param {Wanted} wanted @param {import('@playwright/test').Request} request */
function isWanted(wanted, request) {
  const { pathname, search } = new URL(request.url());
  const hasOperation = !wanted.operation || Boolean(request.postData()?.includes(wanted.operation));
  return request.method() === wanted.method && new RegExp(wanted.url).test(pathname + search) && hasOperation;
}

/** A text of the same shape, with other letters and digits. @param {string} text */
function garble(text) {
  return text.replace(/[\p{L}\d]/gu, (letter) => (/\d/.test(letter) ? String((Number(letter) + 1) % 10) : letter === 'x' ? 'y' : 'x'));
}

/** Empties each list and garbles each text that the page showed. False if the reply has none of them. @param {any} holder @param {string[]} pointers */
function spoil(holder, pointers) {
  const spoilt = pointers.map((pointer) => {
    const names = `reply${pointer}`.split('/').map((name) => name.replaceAll('~1', '/').replaceAll('~0', '~'));
    const last = /** @type {string} */ (names.pop());
    const owner = names.reduce((outer, name) => (outer && Object.hasOwn(outer, name) ? outer[name] : undefined), holder);
    const value = owner?.[last];
    if (!value?.length) return false;
    owner[last] = Array.isArray(value) ? [] : garble(String(value));
    return true;
  });
  return spoilt.includes(true);
}

/**
 * The recorded reply, with what the test has typed this time in place of what it typed then.
 * @param {Wanted} wanted @param {[string, string][]} typed
 */
function recordedReply({ status, body, location }, typed) {
  const changed = typed.filter(([then, now]) => then.length > 2 && then !== now);
  const renew = (/** @type {string} */ text, /** @type {(text: string) => string} */ encode) =>
    changed.reduce((text, [then, now]) => text.split(encode(then)).join(encode(now)), text);
  if (location) return { status, headers: { location: renew(location, encodeURIComponent) } };
  return { status, contentType: body ? 'application/json' : undefined, body: renew(body, (text) => JSON.stringify(text).slice(1, -1)) };
}

/**
 * The answer that a broken request gets, or nothing if the fault does not fit its reply.
 * @param {Route} route @param {Fault} fault @param {[string, string][]} typed
 * @returns {Promise<Parameters<Route['fulfill']>[0]>}
 */
async function brokenAnswer(route, fault, typed) {
  const wanted = /** @type {Wanted} */ (fault.request);
  if (fault.kind === 'lost_write') return recordedReply(wanted, typed);
  if (fault.kind === 'failed_request') return { status: 500, contentType: 'text/plain', body: 'Internal Server Error' };
  const response = await route.fetch();
  const holder = { reply: await response.json() };
  return spoil(holder, wanted.pointers) ? { response, json: holder.reply } : undefined;
}

module.exports = { ACTIONS, reachNothing, isWanted, brokenAnswer };
