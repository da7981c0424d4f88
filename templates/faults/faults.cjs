// The ways to break an action and a request.
'use strict';

const { identify } = require('../hook/identity.cjs');

/**
 * @typedef {import('./journal.cjs').Fault} Fault
 * @typedef {import('./journal.cjs').Request} Wanted
 * @typedef {import('@playwright/test').Route} Route
 * @typedef {import('../hook/worker.cjs').Send} Send
 */

const POINTER_ACTIONS = ['click', 'dblclick', 'tap', 'check', 'uncheck', 'dragAndDrop'];
const NAVIGATIONS = ['goto', 'reload', 'goBack', 'goForward'];
const ENTRIES = ['fill', 'type', 'press', 'selectOption', 'setInputFiles', 'setInputFilePaths', 'drop', 'dispatchEvent'];
const KEYS = ['keyboardType', 'keyboardInsertText', 'keyboardPress'];
const ACTIONS = new Set([...POINTER_ACTIONS, ...NAVIGATIONS, ...ENTRIES, ...KEYS]);
const LEAVE_THE_FIELD = `document.activeElement?.matches('input, textarea, iframe, [contenteditable]') && document.activeElement.blur()`;

/**
 * Waits for the control as the action would, since the test may count on that, and then does nothing to it.
 * @param {Send} send @param {string} method @param {any} params
 */
async function reachNothing(send, method, params) {
  if (POINTER_ACTIONS.includes(method)) {
    const result = await send(method, { ...params, trial: true });
    // A click on a dead control still takes the focus from the last field, whose own handlers then run.
    await send('evaluateExpression', { expression: LEAVE_THE_FIELD, isFunction: false, arg: { value: { v: 'undefined' }, handles: [] } });
    return result;
  }
  const { selector, strict, timeout } = params;
  if (ENTRIES.includes(method)) await send('focus', selector ? { selector, strict, timeout } : {});
  return { values: [] };
}

/** The parameters of an assertion that always holds. @param {any} params Those of the test's own. */
const excuse = ({ isNot, timeout }) => ({ selector: ':root', expression: isNot ? 'to.be.detached' : 'to.be.attached', isNot, timeout });

/** @param {Wanted} wanted @param {import('@playwright/test').Request} request @param {import('./journal.cjs').Vocabulary} vocabulary */
function isWanted(wanted, request, vocabulary) {
  const { pathname, search } = new URL(request.url());
  if (request.method() !== wanted.method || !new RegExp(wanted.url).test(pathname + search)) return false;
  const names = identify(request, vocabulary).operation.split(',');
  return !wanted.operation || wanted.operation.split(',').every((name) => names.includes(name));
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
 * A recorded reply, with what the test has typed this time in place of what it typed then.
 * @param {import('./journal.cjs').Reply} reply @param {string[]} typedThen @param {string[]} typedNow
 * @returns {Parameters<Route['fulfill']>[0]}
 */
function replay({ status, headers, body }, typedThen, typedNow) {
  const pairs = typedThen.map((then, at) => [then, typedNow[at] ?? then]);
  const changed = pairs.filter(([then, now]) => then.length > 2 && then !== now);
  /** @param {string} text @param {(text: string) => string} encode */
  const renew = (text, encode) => changed.reduce((text, [then, now]) => text.split(encode(then)).join(encode(now)), text);
  /** The body is a string of bytes, so that it may have any format. @param {string} text */
  const asInBody = (text) => Buffer.from(JSON.stringify(text).slice(1, -1)).toString('latin1');
  const location = headers.location ? { location: renew(headers.location, encodeURIComponent) } : undefined;
  return { status, headers: { ...headers, ...location }, body: Buffer.from(renew(body, asInBody), 'latin1') };
}

/**
 * The answer that a broken request gets, or nothing if the fault does not fit its reply.
 * @param {Route} route @param {Fault} fault @param {number} number Which of the fault's requests it is.
 * @param {import('./journal.cjs').Recording | undefined} recording The test's run without a fault.
 * @param {string[]} typed What the test has typed in this run.
 * @returns {Promise<Parameters<Route['fulfill']>[0]>}
 */
async function brokenAnswer(route, fault, number, recording, typed) {
  const wanted = fault.requests[number];
  if (fault.kind === 'lost_write') {
    const reply = recording?.replies[`${fault.key} ${number}`];
    return reply && replay(reply, recording.typed, typed);
  }
  if (fault.kind === 'failed_request') return { status: 500, contentType: 'text/plain', body: 'Internal Server Error' };
  const response = await route.fetch();
  const holder = { reply: await response.json() };
  return spoil(holder, wanted.pointers) ? { response, json: holder.reply } : undefined;
}

module.exports = { ACTIONS, reachNothing, excuse, garble, isWanted, brokenAnswer };
