// Tells a request that only reads from one that may write.
'use strict';

/**
 * @typedef {import('@playwright/test').Request} Request
 *
 * @typedef {object} Write
 * @property {string} method The method that the server will act on.
 * @property {string} operation What tells it from other writes to the same URL, such as a GraphQL mutation's name.
 */

/** The methods that HTTP defines as safe. */
const READING_METHODS = ['GET', 'HEAD', 'OPTIONS', 'QUERY', 'SEARCH'];
const METHOD_HEADERS = ['x-http-method-override', 'x-http-method', 'x-method-override'];
const OPERATION_HEADERS = ['next-action', 'soapaction', 'x-amz-target'];
const OPERATION_FIELD = /^_*(action|intent|op|operation|operationName|cmd|command|method|do)$/i;
const GRAPHQL_FIELDS = ['query', 'variables', 'operationName', 'extensions'];
/** A name that a programmer chose. It has no digit, so it is neither an id nor a token. */
const PLAIN_NAME = /^[A-Za-z_.:/-]{1,60}$/;

/** @param {Request} request */
const bodyOf = (request) => request.postDataBuffer()?.toString() ?? '';

/** @param {string} text @returns {any} */
function jsonOf(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The names and values of a request's query and body. Of JSON, only the top level counts.
 * @param {Request} request
 * @returns {[string, unknown][]}
 */
function fieldsOf(request) {
  const query = [...new URL(request.url()).searchParams];
  const body = bodyOf(request);
  const json = jsonOf(body);
  if (json !== undefined) return [...query, ...[json].flat().flatMap((message) => Object.entries(message ?? {}))];
  if (request.headers()['content-type']?.startsWith('multipart/')) {
    const parts = body.matchAll(/; name="([^"]*)"\r\n\r\n([^]*?)\r\n--/g);
    return [...query, ...Array.from(parts, ([, name, value]) => /** @type {[string, string]} */ ([name, value]))];
  }
  return [...query, ...new URLSearchParams(body)];
}

/**
 * The kind and the first field of each definition in a GraphQL document. It is empty for any other text.
 * @param {unknown} document
 */
function definitionsOf(document) {
  if (typeof document !== 'string') return [];
  let rest = document.replace(/"""[^]*?"""|"(?:[^"\\]|\\.)*"|#.*/g, ' ').replace(/\([^()]*\)/g, ' ');
  const definitions = [];
  while (rest.trim() !== '') {
    const start = rest.match(/^\s*(?:(query|mutation|subscription|fragment)\b[^{}]*)?\{\s*(?:\.\.\.\s*)?(?:\w+\s*:\s*)?([A-Za-z_]\w*)/);
    if (!start) return [];
    definitions.push({ kind: start[1] ?? 'query', field: start[2] });
    let end = start[0].length;
    for (let depth = 1; depth > 0; end++) {
      if (end === rest.length) return [];
      if (rest[end] === '{') depth++;
      if (rest[end] === '}') depth--;
    }
    rest = rest.slice(end);
  }
  return definitions;
}

/**
 * Whether a body is a GraphQL request, or a batch of them, that has nothing but queries.
 * A persisted operation comes without its text, so nothing shows that it only reads.
 * @param {string} body
 */
function hasOnlyQueries(body) {
  const isQuery = (/** @type {any} */ message) => {
    const kinds = definitionsOf(message?.query).map(({ kind }) => kind);
    if (!kinds.includes('query') || kinds.some((kind) => kind !== 'query' && kind !== 'fragment')) return false;
    return Object.keys(message).every((name) => GRAPHQL_FIELDS.includes(name));
  };
  const messages = [jsonOf(body)].flat();
  return messages.length > 0 && messages.every(isQuery);
}

/**
 * What a request may write. It is `undefined` only if the request shows that it reads.
 * @param {Request} request
 * @returns {Write | undefined}
 */
function writeOf(request) {
  const headers = request.headers();
  const fields = fieldsOf(request);
  const valuesOf = (/** @type {string} */ wanted) => fields.filter(([name]) => name === wanted).map(([, value]) => value);
  const overrides = [...METHOD_HEADERS.map((name) => headers[name]), ...valuesOf('_method')].filter(Boolean);
  const methods = [...overrides, request.method()].map((method) => String(method).toUpperCase());
  const method = methods.find((own) => !READING_METHODS.includes(own));
  const mutations = valuesOf('query').flatMap(definitionsOf).filter(({ kind }) => kind === 'mutation');
  if (method === undefined && mutations.length === 0) return undefined;
  if (methods.every((own) => own === 'POST') && hasOnlyQueries(bodyOf(request))) return undefined;

  const named = fields.filter(([name]) => name !== '_method' && OPERATION_FIELD.test(name)).map(([, value]) => value);
  // Some frameworks name the action by a parameter without a value, as in `?/delete`.
  const bare = [...new URL(request.url()).searchParams].filter(([, value]) => value === '').map(([name]) => name);
  const names = [...mutations.map(({ field }) => field), ...[...named, ...bare].filter((name) => typeof name === 'string' && PLAIN_NAME.test(name))];
  const operation = [...new Set(names), ...OPERATION_HEADERS.flatMap((name) => headers[name] ?? [])].join(',');
  return { method: method ?? request.method(), operation };
}

/**
 * Whether a request sends this text as one whole value, at any depth.
 * @param {Request} request @param {string} text
 */
function carries(request, text) {
  const holdsIt = (/** @type {unknown} */ value) => {
    if (typeof value === 'string') return value === text || value.includes(JSON.stringify(text));
    return typeof value === 'object' && value !== null && Object.values(value).some(holdsIt);
  };
  const basic = Buffer.from(request.headers().authorization?.replace(/^Basic /, '') ?? '', 'base64').toString();
  return basic.endsWith(`:${text}`) || holdsIt(jsonOf(bodyOf(request))) || fieldsOf(request).some(([, value]) => holdsIt(value));
}

/**
 * Whether it is OAuth's request for the token of a login that exists.
 * @param {Request} request
 */
function asksForToken(request) {
  return fieldsOf(request).some(([name, value]) => name === 'grant_type' && (value === 'authorization_code' || value === 'refresh_token'));
}

/**
 * Socket.IO sends its frames as POSTs until it has a WebSocket.
 * @param {Request} request
 */
function isSocketPoll(request) {
  const { searchParams } = new URL(request.url());
  return searchParams.has('EIO') && searchParams.get('transport') === 'polling';
}

module.exports = { asksForToken, carries, isSocketPoll, writeOf };
