// Works out what tells one request from another. It decides nothing about a request: Othello prints its decisions as data.
// src/ingest/trace/message.rs does the same for a trace, and tests/expected/requests.json holds the two to the same answers.
'use strict';

/**
 * @typedef {import('@playwright/test').Request} Request
 * @typedef {[name: string, value: unknown]} Field
 *
 * @typedef {object} Vocabulary The names by which a request says what it is. It comes from src/judge/request/vocabulary.rs.
 * @property {string[]} safeMethods
 * @property {string[]} methodHeaders
 * @property {string[]} operationHeaders
 * @property {string[]} graphqlFields
 * @property {string[]} documentFields
 * @property {string[]} tokenGrants
 * @property {string} operationField A pattern.
 * @property {string} frameField A pattern.
 * @property {string} socketUpkeep A pattern.
 *
 * @typedef {object} Identity
 * @property {string} method The method that the server will act on.
 * @property {'graphql_query' | 'graphql_mutation' | 'persisted_operation' | 'token_request' | undefined} declares
 * @property {string} operation What tells it from other requests to the same URL, as names with commas between them.
 */

/** A name that a programmer chose. It has no digit, so it is neither an id nor a token. */
const PLAIN_NAME = /^[A-Za-z_.:/-]{1,60}$/;
/** So much of a hash tells operations apart, and is too short to be masked as a secret. */
const HASH_LENGTH = 12;

/** @param {Request} request */
const bodyOf = (request) => request.postDataBuffer()?.toString() ?? '';
/** @param {unknown} value @returns {value is string} */
const isPlainName = (value) => typeof value === 'string' && PLAIN_NAME.test(value);
/** @param {unknown} value @returns {Field[]} */
const entriesOf = (value) => (typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : []);
/** @param {Field[]} fields @param {string} wanted */
const valuesOf = (fields, wanted) => fields.filter(([name]) => name === wanted).map(([, value]) => value);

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
 * @returns {Field[]}
 */
function fieldsOf(request) {
  const query = [...new URL(request.url()).searchParams];
  const body = bodyOf(request);
  const json = jsonOf(body);
  if (json !== undefined) return [...query, ...[json].flat().flatMap(entriesOf)];
  if (request.headers()['content-type']?.startsWith('multipart/')) {
    const parts = body.matchAll(/; name="([^"]*)"\r\n\r\n([^]*?)\r\n--/g);
    return [...query, ...Array.from(parts, ([, name, value]) => /** @type {Field} */ ([name, value]))];
  }
  return [...query, ...new URLSearchParams(body)];
}

/**
 * The keyword and the first field of each definition in a GraphQL document. It is empty for any other text.
 * @param {unknown} document
 */
function definitionsOf(document) {
  if (typeof document !== 'string') return [];
  let rest = document.replace(/"""[^]*?"""|"(?:[^"\\]|\\.)*"|#[^\r\n]*/g, ' ').replace(/\([^()]*\)/g, ' ');
  const definitions = [];
  while (rest.trim() !== '') {
    const start = rest.match(/^\s*(?:(query|mutation|subscription|fragment)\b[^{}]*)?\{\s*(?:\.\.\.\s*)?(?:\w+\s*:\s*)?([A-Za-z_]\w*)/);
    if (!start) return [];
    definitions.push({ keyword: start[1] ?? 'query', field: start[2] });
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
 * The GraphQL requests in a body, or in the query of a GET. It is empty if there is anything else beside them.
 * @param {Request} request @param {Vocabulary} vocabulary
 * @returns {Record<string, any>[]}
 */
function graphqlCallsOf(request, { graphqlFields, documentFields }) {
  const inQuery = [...new URL(request.url()).searchParams].map(([name, value]) => [name, name === 'extensions' ? jsonOf(value) : value]);
  const calls = request.method() === 'GET' ? [Object.fromEntries(inQuery)] : [jsonOf(bodyOf(request))].flat();
  const isACall = (/** @type {unknown} */ call) => {
    const names = entriesOf(call).map(([name]) => name);
    return names.some((name) => graphqlFields.includes(name)) && names.every((name) => graphqlFields.includes(name) || documentFields.includes(name));
  };
  return calls.every(isACall) ? calls : [];
}

/**
 * The end of the id under which the server keeps a call's document.
 * @param {Record<string, any>} call @param {Vocabulary} vocabulary
 */
function documentOf(call, { documentFields }) {
  const ids = [call.extensions?.persistedQuery?.sha256Hash, ...documentFields.map((name) => call[name])];
  return ids.find((id) => typeof id === 'string' && /^[\w:.-]+$/.test(id))?.slice(-HASH_LENGTH);
}

/**
 * @param {Field[]} fields @param {Record<string, any>[]} calls @param {Vocabulary} vocabulary
 * @returns {Identity['declares']}
 */
function declarationOf(fields, calls, vocabulary) {
  const hasOnlyQueries = (/** @type {Record<string, any>} */ call) => {
    const keywords = definitionsOf(call.query).map(({ keyword }) => keyword);
    const namesNoOtherDocument = vocabulary.documentFields.every((name) => !(name in call));
    return namesNoOtherDocument && keywords.includes('query') && keywords.every((keyword) => keyword === 'query' || keyword === 'fragment');
  };
  const isPersisted = (/** @type {Record<string, any>} */ call) => !('query' in call) && documentOf(call, vocabulary) !== undefined;
  if (valuesOf(fields, 'query').flatMap(definitionsOf).some(({ keyword }) => keyword === 'mutation')) return 'graphql_mutation';
  if (calls.length > 0 && calls.every(hasOnlyQueries)) return 'graphql_query';
  if (calls.length > 0 && calls.every(isPersisted)) return 'persisted_operation';
  if (valuesOf(fields, 'grant_type').some((grant) => typeof grant === 'string' && vocabulary.tokenGrants.includes(grant))) return 'token_request';
}

/**
 * The first field of each GraphQL mutation, or else of each query, and then the values of the fields that name an operation.
 * @param {Field[]} fields @param {string} pattern For the names of such fields.
 */
function namesIn(fields, pattern) {
  const definitions = valuesOf(fields, 'query').flatMap(definitionsOf);
  const leading = definitions.some(({ keyword }) => keyword === 'mutation') ? 'mutation' : 'query';
  const namesAnOperation = new RegExp(pattern, 'i');
  const named = fields.filter(([name]) => name !== '_method' && namesAnOperation.test(name)).map(([, value]) => value);
  return [...definitions.filter(({ keyword }) => keyword === leading).map(({ field }) => field), ...named.filter(isPlainName)];
}

/**
 * @param {Request} request @param {Vocabulary} vocabulary
 * @returns {Identity}
 */
function identify(request, vocabulary) {
  const headers = request.headers();
  const fields = fieldsOf(request);
  const overrides = [...vocabulary.methodHeaders.map((name) => headers[name]), ...valuesOf(fields, '_method')].filter(Boolean);
  const methods = [...overrides, request.method()].map((method) => String(method).toUpperCase());
  const unsafe = methods.filter((method) => !vocabulary.safeMethods.includes(method));
  const method = unsafe.find((own) => own !== 'POST') ?? unsafe[0] ?? request.method();
  const calls = graphqlCallsOf(request, vocabulary);
  const declares = declarationOf(fields, calls, vocabulary);
  if (unsafe.length === 0 && !declares) return { method, declares, operation: '' };

  // Some frameworks name the action by a parameter without a value, as in `?/delete`.
  const bare = [...new URL(request.url()).searchParams].filter(([name, value]) => value === '' && isPlainName(name)).map(([name]) => name);
  const inHeaders = vocabulary.operationHeaders.flatMap((name) => headers[name] ?? []).map((value) => (/^[0-9a-f]+$/.test(value) ? value.slice(-HASH_LENGTH) : value));
  const documents = calls.flatMap((call) => documentOf(call, vocabulary) ?? []);
  const names = [...namesIn(fields, vocabulary.operationField), ...bare, ...inHeaders, ...documents];
  return { method, declares, operation: [...new Set(names)].join(',') };
}

/**
 * The operation that a message to a socket or a worker names.
 * @param {string} text @param {Vocabulary} vocabulary
 */
function operationOfFrame(text, vocabulary) {
  // Socket.IO puts a type, a namespace and a number before the JSON, and SignalR puts a separator after it.
  const json = jsonOf(text.split('\x1e')[0].replace(/^\d+(\/[^,]*,\d*)?/, ''));
  if (Array.isArray(json)) return json.find(isPlainName) ?? '';
  const inPayload = entriesOf(json?.payload).filter(([name]) => name === 'query');
  return [...new Set(namesIn([...entriesOf(json), ...inPayload], vocabulary.frameField))].join(',');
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
 * Socket.IO sends its frames as POSTs until it has a WebSocket.
 * @param {Request} request
 */
function isSocketPoll(request) {
  const { searchParams } = new URL(request.url());
  return searchParams.has('EIO') && searchParams.get('transport') === 'polling';
}

module.exports = { carries, identify, isSocketPoll, operationOfFrame };
