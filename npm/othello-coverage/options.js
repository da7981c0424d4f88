// The reporter's options. Each is the binary's flag of that name: `failUnder` is `--fail-under`, and can also be set as OTHELLO_FAIL_UNDER.
'use strict';

const GATES = ['failUnder', 'failOn', 'failOnViewpoints'];
const NAMES = ['workspace', 'config', 'lang', 'baseline', 'build', 'whole', ...GATES];

/** What Playwright itself passes to every reporter. */
const PLAYWRIGHTS_OWN = /^(_.*|configDir|onlyFailures)$/;

/** @param {string} name @param {string} separator */
const inWords = (name, separator) => name.replace(/[A-Z]/g, `${separator}$&`).toLowerCase();

/** How many letters must be added, removed or changed to make one word of another. @param {string} one @param {string} other */
function distance(one, other) {
  let row = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (const letter of one) {
    const next = [row[0] + 1];
    for (let at = 1; at <= other.length; at++) {
      next.push(Math.min(row[at] + 1, next[at - 1] + 1, row[at - 1] + (letter === other[at - 1] ? 0 : 1)));
    }
    row = next;
  }
  return row[other.length];
}

/** The option that a wrong name was probably meant to be. @param {string} wrong */
function nearest(wrong) {
  const letters = wrong.toLowerCase().replace(/[^a-z]|^othello/g, '');
  const distances = NAMES.map((name) => distance(letters, name.toLowerCase()));
  const least = Math.min(...distances);
  return least <= 2 ? NAMES[distances.indexOf(least)] : undefined;
}

class Options {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** Throws if an option is unknown, since a misspelt gate would let every run pass. @param {Record<string, unknown>} given */
  constructor(given) {
    for (const name of NAMES) {
      const value = given[name] ?? process.env[`OTHELLO_${inWords(name, '_').toUpperCase()}`];
      if (value !== undefined && String(value) !== '') this.#values.set(name, String(value));
    }
    const unknown = Object.keys(given).find((name) => !NAMES.includes(name) && !PLAYWRIGHTS_OWN.test(name));
    if (unknown !== undefined) throw new Error(this.#describeUnknown(unknown));
  }

  get lang() {
    return this.#values.get('lang');
  }

  get hasGate() {
    return GATES.some((name) => this.#values.has(name));
  }

  /** Whether the user has said that the tests that run are all that are to be measured. */
  get isWhole() {
    return /^(true|1)$/i.test(this.#values.get('whole') ?? '');
  }

  get flags() {
    const valued = [...this.#values].filter(([name]) => name !== 'whole');
    return [...valued.map(([name, value]) => `--${inWords(name, '-')}=${value}`), ...(this.isWhole ? ['--whole'] : [])];
  }

  /** @param {string} name */
  #describeUnknown(name) {
    const [right, all] = [nearest(name), NAMES.join(', ')];
    if (this.lang === 'ja') {
      return `Othello のレポーターに ${name} というオプションはありません。${right ? `${right} と書いてください` : `使えるのは ${all} です`}。`;
    }
    return `Othello's reporter has no option "${name}". ${right ? `Write "${right}"` : `Its options are ${all}`}.`;
  }
}

exports.Options = Options;
