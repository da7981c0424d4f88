// What the walks of one exploration have learnt, so that each goes on from the others, and an interrupted run from the last.
// Addresses may hold tokens, so this is kept in a private temporary file, and not in the workspace.
'use strict';

const { createHash } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const v8 = require('node:v8');

/**
 * @typedef {object} Visit
 * @property {string} url
 * @property {string} place What Othello takes the address for, without its ids.
 * @property {string} login
 * @property {boolean} hasOpened The browser stayed at that place.
 * @property {boolean} isDull It showed no control that an earlier page had not.
 */

class Memory {
  /** @type {Visit[]} */
  visits = [];
  /** The marks of all the controls that were seen. @type {Set<string>} */
  marks = new Set();
  /** The beginnings of places that end in a name from a list of links. @type {Set<string>} */
  listed = new Set();
  /** The addresses of the links that were not to be followed. @type {Set<string>} */
  avoided = new Set();
  /** What came of each control that was operated, by its job's key. @type {Map<string, import('./frontier.cjs').Result>} */
  results = new Map();
  /** The patterns that the app's router has. @type {Set<string>} */
  routes = new Set();
  /** What is left of each walk that has begun, by its number. @type {Map<number, import('./frontier.cjs').Job[]>} */
  jobs = new Map();
  /** @type {Set<number>} */
  finished = new Set();
  heldBack = 0;
  #file = '';

  /** @param {import('./plan.cjs').Plan} plan @param {[number, number]} shard @returns {Memory} */
  static read(plan, shard) {
    const name = createHash('sha256').update(`${__dirname} ${shard} ${os.homedir()}`).digest('hex').slice(0, 16);
    const memory = Object.assign(new Memory(), { plan: plan.id });
    memory.#file = path.join(os.tmpdir(), `othello-exploration-${name}`);
    const stored = fs.existsSync(memory.#file) ? v8.deserialize(fs.readFileSync(memory.#file)) : {};
    return stored.plan === plan.id ? Object.assign(memory, stored) : memory;
  }

  save() {
    const next = `${this.#file}.${process.pid}`;
    fs.writeFileSync(next, v8.serialize({ ...this }), { mode: 0o600, flag: 'wx' });
    fs.renameSync(next, this.#file);
  }

  /** Once all walks have finished, that is all there is to know. */
  forgetAddresses() {
    Object.assign(this, new Memory(), { finished: this.finished }).save();
  }

  counts() {
    const places = new Set(this.visits.filter(({ hasOpened }) => hasOpened).map(({ place }) => place));
    return { pages: places.size, controls: this.results.size, heldBack: this.heldBack };
  }
}

module.exports = { Memory };
