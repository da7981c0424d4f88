// Secrets in what the runner reads and prints. src/evidence/mask/marks.rs describes the marks that stand for them.
'use strict';

const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const MASK = '***';
const MARK = /\*\*\*(?:(\w+)\*\*\*)?/g;
/** Keys in PEM blocks, passwords in URLs, and long words of letters and digits, such as tokens. */
const SECRET_SHAPE = /-----BEGIN[^]*?(?:-----END[^-]*-----|$)|(?<=:\/\/)[^\s/@]+(?=@)|(?=[\w+=-]*\d)(?=[\w+=-]*[A-Za-z])[\w+=-]{20,}/g;
/** A shorter text could be any word. */
const MIN_LENGTH = 6;

/** Whether a text is the secret that a mark's label stands for, as far as that can be told. @param {string | undefined} label @param {string} text */
function fitsLabel(label, text) {
  if (!label) return true;
  if (/^\d+$/.test(label)) return createHash('sha256').update(text).digest().readUInt32BE() % 10_000 === Number(label);
  return (process.env[label] ?? text) === text;
}

/** Whether a test's title is one that the plan has, perhaps with secrets masked. @param {string} planned @param {string} actual */
function isSameTitle(planned, actual) {
  if (planned === actual || !planned.includes(MASK)) return planned === actual;
  const labels = [...planned.matchAll(MARK)].map((mark) => mark[1]);
  const plainParts = planned.split(MARK).filter((_, at) => at % 2 === 0);
  const source = plainParts.map((part) => part.replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`)).join('(.+)');
  const secrets = new RegExp(`^${source}$`, 'su').exec(actual)?.slice(1);
  return Boolean(secrets?.every((secret, at) => fitsLabel(labels[at], secret)));
}

/**
 * Masks an error of a test. The runner does not know which fields take secrets, so it masks all that was typed.
 * @param {string} text @param {string[]} typed
 * @param {string} secretNames A pattern for the names of the variables that may hold a secret.
 */
function maskError(text, typed, secretNames) {
  const isSecret = (/** @type {string} */ name, /** @type {string} */ value) => new RegExp(secretNames, 'i').test(name) && !(path.isAbsolute(value) && fs.existsSync(value));
  const ofVariables = Object.entries(process.env).flatMap(([name, value]) => (value && isSecret(name, value) ? [value] : []));
  const secrets = [...ofVariables, ...typed].filter((secret) => secret.length >= MIN_LENGTH).sort((a, b) => b.length - a.length);
  const masked = secrets.reduce((text, secret) => text.replaceAll(secret, MASK), text);
  return masked.replace(/\b(fill|type)\(".*"\)/g, `$1("${MASK}")`).replace(SECRET_SHAPE, MASK);
}

module.exports = { isSameTitle, maskError };
