// The runner, its reporter and Playwright's workers share what they learn through files of JSON lines.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {{ method: string, place: string, nth: number }} Call The nth action, or the nth assertion, that a test takes at a `file:line`.
 *
 * @typedef {object} Request
 * @property {string} method
 * @property {string} url A pattern.
 * @property {string} operation
 * @property {number} status As the trace has it.
 * @property {boolean} is_page
 * @property {string[]} pointers What the page showed of the reply.
 *
 * @typedef {{ css: string, is_a_figure: boolean }} Readout
 *
 * @typedef {object} Fault
 * @property {string} key
 * @property {'dead_control' | 'lost_write' | 'lost_field' | 'failed_request' | 'wrong_data'} kind
 * @property {Call[]} calls
 * @property {Request[]} requests
 * @property {boolean} lasts They stay broken to the end of the test.
 * @property {Readout | null} readout What gets wrong data after the call.
 * @property {string | null} field The `name` of the field that the call fills.
 * @property {Call[]} excused The assertions that the real bug would pass, and the fault would not.
 * @property {string | null} next Where the test fails at once, if the fault can be taken back then.
 * @property {boolean} is_silent The trace says that the test will pass.
 * @property {string[]} expected Where the trace says that the test will fail.
 * @property {string[]} possible Where it may fail.
 *
 * @typedef {object} Test
 * @property {string} id
 * @property {import('../hook/project.cjs').Config | null} config
 * @property {string | null} project
 * @property {string} file
 * @property {number | null} line
 * @property {string[]} titles
 * @property {boolean} is_first No test comes before it in its file.
 * @property {boolean} is_a_draft
 * @property {Record<string, number>} waits How long each place took, and the whole `test`.
 * @property {Fault[]} faults
 *
 * @typedef {{ label: string, faults: string[], ms: number }} Target One way to break one square. Its likeliest fault is first.
 * @typedef {import('../hook/identity.cjs').Vocabulary} Vocabulary
 * @typedef {{ id: string, lang: string, budget_ms: number | null, vocabulary: Vocabulary, secret_names: string, tests: Test[], targets: Target[] }} Plan
 *
 * @typedef {object} Run
 * @property {string} test
 * @property {string} [fault]
 * @property {boolean} applied
 * @property {boolean} [is_void] The fault changed the run, but not in the way that it stands for.
 * @property {boolean} passed
 * @property {boolean} in_order The tests before it in its file ran first.
 * @property {string[]} failed_at
 * @property {Record<string, number>} cuts The limit at each place where the runner stopped waiting.
 * @property {Record<string, number>} waits The places that were slower than in the trace.
 *
 * @typedef {{ key: string, outcome: string, failed_at?: string, at: number }} Verdict
 * @typedef {'moved' | 'missing' | 'skipped' | 'setup' | 'not_run'} Absence Why a test cannot be tried. messages.cjs explains each.
 *
 * @typedef {object} Start How one start of Playwright went.
 * @property {boolean} hasTests Playwright got as far as a list of tests to run.
 * @property {boolean} hasFailedSetup A test of a setup project failed.
 * @property {string} [error] The first error outside any test.
 *
 * @typedef {{ status: number, headers: Record<string, string>, body: string }} Reply Each character of its body is one byte.
 *
 * @typedef {object} Recording What a run without a fault typed and was answered. It is a note, and so never gets into the workspace.
 * @property {string} test
 * @property {boolean} isWhole The run had no fault to apply and passed, so it has every reply that can be had.
 * @property {string[]} typed
 * @property {Record<string, Reply>} replies By the key of the lost write that needs each, and the number of its request.
 *
 * @typedef {object} Note
 * @property {string[]} [support]
 * @property {string[]} [serial]
 * @property {Record<string, Absence>} [absent]
 * @property {Start} [start]
 * @property {Recording} [recording]
 * @property {string[]} [split] These faults shared a run that gave them no verdict.
 * @property {string[]} [rehearsed] These have had their turn in a rehearsal.
 * @property {boolean} [unhooked]
 *
 * @typedef {{ plan?: string, run?: Run, verdict?: Verdict, note?: Note }} Line
 *
 * @typedef {object} Settings What the runner tells the processes that it starts.
 * @property {string} temporary A folder.
 * @property {[number, number]} shard
 * @property {number | null} deadline
 * @property {string[]} [tests] The ids of those that this start of Playwright is for.
 */

class Journal {
  /** @type {Map<string, number>} */
  #offsets = new Map();

  /** @param {Settings} settings @param {string} plan Its id. */
  constructor({ temporary, shard }, plan) {
    this.plan = plan;
    this.results = path.join(__dirname, `results-${shard.join('-of-')}.jsonl`);
    // Notes hold only for one call of the runner.
    this.notes = path.join(temporary, 'notes.jsonl');
  }

  /** @param {Line} line */
  add(line) {
    // The first line break ends a line that a killed run may have left open.
    fs.appendFileSync(line.note ? this.notes : this.results, `\n${JSON.stringify({ othello_faults: 1, plan: this.plan, ...line })}\n`);
  }

  /** Notes that these tests cannot be tried. @param {Test[]} tests @param {Absence} cause */
  addAbsent(tests, cause) {
    this.add({ note: { absent: Object.fromEntries(tests.map((test) => [test.id, cause])) } });
  }

  /** Drops what this plan's runs have shown. */
  forget() {
    const lines = fs.readFileSync(this.results, 'utf8').split('\n');
    fs.writeFileSync(this.results, lines.filter((line) => parseIfWhole(line)[0]?.plan !== this.plan).join('\n'));
  }

  /** The lines that have come since the last call. */
  news() {
    const results = fs.readdirSync(__dirname).filter((name) => /^results-.*\.jsonl$/.test(name));
    return [...results.map((name) => path.join(__dirname, name)), this.notes].flatMap((file) => this.#read(file));
  }

  /** @param {string} file @returns {Line[]} */
  #read(file) {
    const offset = this.#offsets.get(file) ?? 0;
    const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= offset) return [];
    const [bytes, handle] = [Buffer.alloc(size - offset), fs.openSync(file, 'r')];
    fs.readSync(handle, bytes, 0, bytes.length, offset);
    fs.closeSync(handle);
    const end = bytes.lastIndexOf('\n') + 1;
    this.#offsets.set(file, offset + end);
    return bytes.toString('utf8', 0, end).split('\n').flatMap(parseIfWhole);
  }
}

/** @param {string} line */
function parseIfWhole(line) {
  try {
    return line ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}

/** @returns {Plan} */
const readPlan = () => JSON.parse(fs.readFileSync(path.join(__dirname, 'plan.json'), 'utf8'));

module.exports = { Journal, readPlan };
