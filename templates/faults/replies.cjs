// The replies that a page gets for its lost writes. A reply may hold any of the app's data, so the plan has none.
// A run without a fault records them, and they stay in the runner's temporary folder.
'use strict';

const { isWanted } = require('./faults.cjs');

/**
 * @typedef {import('./journal.cjs').Fault} Fault
 * @typedef {import('./journal.cjs').Reply} Reply
 * @typedef {import('@playwright/test').BrowserContext} BrowserContext
 * @typedef {import('@playwright/test').Request} Request
 * @typedef {import('@playwright/test').Response} Response
 */

/** These describe how one reply travelled, or would put another run's session into the browser. */
const UNREPEATED_HEADERS = /^(:.*|set-cookie|content-(length|encoding)|transfer-encoding|connection|keep-alive|date)$/;

/** @param {Response | import('@playwright/test').APIResponse} response @returns {Promise<Reply>} */
async function readReply(response) {
  const status = response.status();
  const all = response.headers();
  const headers = Object.fromEntries(Object.entries(all).filter(([name]) => !UNREPEATED_HEADERS.test(name)));
  const hasNoBody = status === 204 || status >= 300 || all['content-length'] === '0';
  return { status, headers, body: hasNoBody ? '' : (await response.body()).toString('latin1') };
}

/** Records the replies of one run without a fault. */
class ReplyRecorder {
  /** By the key of the lost write that needs each, and the number of its request. @type {Record<string, Reply>} */
  replies = {};
  /** The lost writes whose step has come. @type {Set<Fault>} */
  #awaited = new Set();
  /** @type {Set<BrowserContext>} */
  #contexts = new Set();
  #vocabulary;

  /** @param {import('./journal.cjs').Vocabulary} vocabulary */
  constructor(vocabulary) {
    this.#vocabulary = vocabulary;
  }

  /** Called before an action. @param {Fault[]} faults Those that would break the action. @param {BrowserContext} context */
  async expect(faults, context) {
    const lostWrites = faults.filter(({ kind }) => kind === 'lost_write');
    for (const fault of lostWrites) this.#awaited.add(fault);
    if (lostWrites.length === 0 || this.#contexts.has(context)) return;
    this.#contexts.add(context);
    context.on('response', this.#overhear);
    // The relay really sends a write, so it must come after the test's own routes, which may answer it.
    await context.route('**/*', this.#relay);
  }

  /** The names under which the reply to a request is still needed. @param {Request} request */
  #needing(request) {
    const namesOf = (/** @type {Fault} */ { key, requests }) => requests.flatMap((wanted, number) => (isWanted(wanted, request, this.#vocabulary) ? [`${key} ${number}`] : []));
    return [...this.#awaited].flatMap(namesOf).filter((name) => !this.replies[name]);
  }

  /** @param {Request} request @param {Parameters<typeof readReply>[0]} response */
  async #keep(request, response) {
    if (this.#needing(request).length === 0 || response.status() >= 400) return;
    const reply = await readReply(response);
    for (const name of this.#needing(request)) this.replies[name] = reply;
  }

  /** The browser drops a body when its page goes away, which many do as soon as a write is answered. So the runner sends the write itself. */
  #relay = async (/** @type {import('@playwright/test').Route} */ route) => {
    const request = route.request();
    // Playwright does not have the files of an upload, and a form's own redirect has no body.
    const type = request.headers()['content-type'];
    const isUpload = type && (type.startsWith('multipart/') || !request.postDataBuffer());
    try {
      if (isUpload || request.isNavigationRequest() || this.#needing(request).length === 0) return await route.fallback();
      const response = await route.fetch({ maxRedirects: 0, timeout: 0 });
      await this.#keep(request, response);
      await route.fulfill({ response });
    } catch {
      // The page has closed, or only the browser can reach the server.
      await route.fallback().catch(() => {});
    }
  };

  /** Takes the replies to what the browser sent itself. If it has dropped one, that fault will not be applied. */
  #overhear = (/** @type {Response} */ response) => this.#keep(response.request(), response).catch(() => {});

  stop() {
    for (const context of this.#contexts) context.off('response', this.#overhear).unroute('**/*', this.#relay).catch(() => {});
  }
}

module.exports = { ReplyRecorder };
