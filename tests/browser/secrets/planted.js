// A different secret for each place. None is a part of another, and the keys are put together here so that no scanner takes them for real.
import { createHash } from 'node:crypto';

/** @param {string} seed @param {'hex' | 'base64url' | 'base64'} encoding @param {number} length */
const random = (seed, encoding, length) => createHash('sha512').update(seed).digest(encoding).slice(0, length);
/** @param {string} seed */
const letters = (seed) => random(seed, 'base64url', 86).replace(/[-_]/g, '');
/** @param {string} seed */
const jwt = (seed) => [{ alg: 'HS256' }, { sub: seed }].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.') + `.${letters(seed).slice(0, 24)}`;

/** The tests read these from the environment. */
export const VARIABLES = {
  HOOK_SECRET: 'quince-barrel-14',
  LOGIN_TOKEN: 'sorrel-anvil-27',
  SEARCH_KEY: 'medlar&cobalt/31',
  DB_PASSWORD: 'damson-tripod-46',
  PARTNER_SECRET: 'loquat-sextant-52',
  USER_PASSWORD: 'juniper-gimlet-68',
};

/** The app or the tests have these in their code, or make them. */
export const OTHERS = {
  inEnvFile: 'tamarind-oboe-73',
  pem: `-----BEGIN ${'PRIVATE'} KEY-----\n${random('pem 1', 'base64', 64)}\n${random('pem 2', 'base64', 24)}\n-----END ${'PRIVATE'} KEY-----`,
  jwtInConsole: jwt('console'),
  jwtInException: jwt('exception'),
  keyInAlert: `ghp${'_'}${letters('alert').slice(0, 36)}`,
  keyInText: `sk${'_live_'}${letters('text').slice(0, 14)}`,
  tokenInReply: 'persimmon-85-flume',
  tokenInLink: random('link', 'hex', 40),
  tokenInResetLink: letters('reset').slice(0, 20),
  tokenInFailedRequest: letters('request').slice(0, 40),
  tokenAfterItsLabel: letters('label').slice(0, 22),
  tokenInPieces: 'yarrow-96-plinth',
  tokenInQrCode: letters('qr').slice(0, 18),
  tokenInDownload: letters('download').slice(0, 36),
  recoveryCodeInReply: 'k4vq-7hxm',
  recoveryCodeOnPage: 'w2rb-9tzc',
  passwordHash: `$2b$10$${letters('hash').slice(0, 53)}`,
  personInReply: 'Hanako Kisaragi',
  shownPassword: 'cardamom-lathe-19',
  httpPassword: 'bergamot-winch-23',
  headerKey: 'saffron-ratchet-38',
  cookie: 'chicory-bobbin-41',
  passwordOfApiCall: 'fennel-trowel-57',
  passwordInTitle: 'nutmeg-pulley-62',
  passwordOfOtherCall: 'oregano-mallet-79',
  passwordOfLaterCall: 'paprika-chisel-84',
  inputOfAgent: 'rhubarb-awl-95x',
  labelledInputOfAgent: 'sumac spindle',
  tokenOfAgent: jwt('agent'),
};

export const COMMIT = random('commit', 'hex', 40);
