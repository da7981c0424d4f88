// Loses one field of a write: it goes out with the value that the field had before.
'use strict';

const { garble } = require('./faults.cjs');

/**
 * What the app is to get in place of an entry. An empty value would often be refused, and then a test fails for another reason.
 * So a field that was empty gets another value of the same shape.
 * @param {string} entered @param {string} before
 */
function valueInPlaceOf(entered, before) {
  if (before) return before;
  const date = entered.match(/^(\d{4}-\d\d-)(\d\d)(.*)$/);
  if (date) return `${date[1]}${date[2] === '28' ? '27' : '28'}${date[3]}`;
  const [, start, rest, end] = /** @type {string[]} */ (entered.match(/^(https?:\/\/|\d\d:)?([^]*?)(@\S+)?$/));
  return `${start ?? ''}${garble(rest)}${end ?? ''}`;
}

/**
 * A request's body with one value changed, or nothing if it does not have that value.
 * @param {string} body @param {{ name: string | null, entered: string, instead: string }} field
 */
function withoutField(body, { name, entered, instead }) {
  const isEntered = (/** @type {unknown} */ value) => value === entered || (typeof value === 'number' && entered !== '' && value === Number(entered));
  /** Two fields may have the same value, so the field's own name decides where the body has it. @param {(key: string) => boolean} isItsKey */
  const change = (isItsKey) => {
    let hasChanged = false;
    /** @param {string} key @param {unknown} value */
    const replace = (key, value) => {
      if (!isItsKey(key) || !isEntered(value)) return value;
      hasChanged = true;
      return typeof value === 'number' ? Number(instead) : instead;
    };
    const changed = rewrite(body, replace);
    return hasChanged ? changed : undefined;
  };
  return change((key) => key === name) ?? change(() => true);
}

/** @param {string} body @param {(key: string, value: unknown) => unknown} replace */
function rewrite(body, replace) {
  if (/^\s*[[{]/.test(body)) return JSON.stringify(JSON.parse(body, replace));
  if (body.startsWith('--')) return body.replace(/(; name="([^"]*)"\r\n\r\n)([^]*?)(?=\r\n--)/g, (_, head, key, value) => head + replace(key, value));
  if (!body.includes('=')) return String(replace('', body));
  return String(new URLSearchParams([...new URLSearchParams(body)].map(([key, value]) => [key, String(replace(key, value))])));
}

module.exports = { valueInPlaceOf, withoutField };
