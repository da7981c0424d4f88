// An app that shows secrets in every place that it can.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { COMMIT, OTHERS as secret, VARIABLES } from './planted.js';

const QR_CODE = `data:image/svg+xml;base64,${btoa(`<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><desc>${secret.tokenInQrCode}</desc></svg>`)}`;
const CODES = [secret.recoveryCodeOnPage, 'a1cd-2efg', 'h3jk-4lmn', 'p5qr-6stu'];
/** @param {string} name */
const more = (name) => `<button aria-expanded="false" onclick="this.ariaExpanded = true; this.nextSibling.hidden = false">${name}</button><p hidden>Done</p>`;

const PAGES = {
  '/': () => '<h1>Home</h1>',
  '/magic/:token': () => `<h1>Welcome</h1>${more('Tour')}`,
  '/search': () => `<h1>Results</h1>${more('Filters')}`,
  '/hooks': () => `<h1>Hooks</h1>
    <label>Webhook URL <input id="hook"></label><label>Certificate <textarea></textarea></label><label>Partner <input></label>
    <button onclick="next.hidden = false; next.firstChild.textContent = 'Sends to ' + hook.value">Preview</button>
    <div id="next" hidden><p role="status"></p>${more('Advanced')}</div>`,
  '/tokens': () => `<h1>Tokens</h1><button id="make">Create token</button><p id="made"></p><script>
    make.onclick = () => fetch('/api/tokens', { method: 'POST' }).then((reply) => reply.json()).then(({ token }) => {
      made.innerHTML = '<button onclick="this.after(\\' Copied ' + token + '\\')">Copy ' + token + '</button>';
    });</script>`,
  '/account': () => `<h1>Account</h1>
    <a href="/feeds/${secret.tokenInLink}/all">All entries</a> <a href="/reset/${secret.tokenInResetLink}">Choose again</a>
    <a href="/files/${secret.tokenInDownload}/export.csv">Export</a> <a href="/commit/${COMMIT}">Latest change</a>
    <p title="${secret.inEnvFile}">Billing uses ${secret.keyInText}, maps use ${secret.inEnvFile}</p>
    <dl><dt>API token</dt><dd>${secret.tokenAfterItsLabel}</dd></dl>
    <h2>Recovery codes</h2><ul>${CODES.map((code) => `<li>${code}</li>`).join('')}</ul><img alt="QR code" src="${QR_CODE}">
    <p>Signed in with ${secret.httpPassword}, ${secret.headerKey}, ${secret.cookie} and ${secret.passwordOfApiCall}</p>
    <p>Session <b>${secret.tokenInPieces.slice(0, 7)}</b><i>${secret.tokenInPieces.slice(7)}</i></p>
    <button onclick="alert('Use ${secret.keyInAlert}')">Explain</button><script>
    console.error('Refused ${secret.jwtInConsole}');
    fetch('/api/session');
    fetch('/api/missing/${secret.tokenInFailedRequest}');
    throw new Error('Expired ${secret.jwtInException}');</script>`,
  '/feeds/:token/all': () => '<h1>Entries</h1>',
  '/reset/:token': () => '<h1>Choose again</h1>',
  '/commit/:token': () => '<h1>Change</h1>',
  '/login': () => `<h1>Sign in</h1><label>Phrase <input id="phrase" type="password"></label>
    <button onclick="phrase.type = 'text'">Show it</button>`,
  '/hints': () => `<h1>Hints</h1><button>Forget ${secret.passwordOfOtherCall}</button>`,
  '/notes': () => `<h1>Notes</h1><button>Drop ${secret.passwordOfLaterCall}</button>`,
};

const REPLIES = {
  '/api/tokens': { token: secret.tokenInReply, recovery_codes: [secret.recoveryCodeInReply], user: { name: secret.personInReply, digest: secret.passwordHash } },
  '/api/session': { session: { refreshToken: secret.tokenInPieces } },
  '/api/users': {},
};

createServer(async (request, response) => {
  await text(request);
  const { pathname, searchParams } = new URL(request.url, 'http://app');
  const answer = (status, type, content, headers = {}) => response.writeHead(status, { 'content-type': type, ...headers }).end(content);
  const [, section, token] = pathname.split('/');
  // A draft that had lost one of these secrets would fail.
  const expected = { magic: VARIABLES.LOGIN_TOKEN, feeds: secret.tokenInLink, reset: secret.tokenInResetLink, commit: COMMIT }[section];
  const page = PAGES[expected && token === expected ? pathname.replace(token, ':token') : pathname];
  if (pathname === '/account' && !request.headers.authorization) {
    answer(401, 'text/plain', '', { 'www-authenticate': 'Basic realm="account"' });
  } else if (pathname in REPLIES) {
    answer(200, 'application/json', JSON.stringify(REPLIES[pathname]));
  } else if (page && (section !== 'search' || searchParams.get('k') === VARIABLES.SEARCH_KEY)) {
    answer(200, 'text/html', `<!doctype html>${page()}`, { 'set-cookie': `sid=${secret.cookie}; HttpOnly` });
  } else {
    answer(404, 'text/html', '<!doctype html>');
  }
}).listen(process.env.PORT, '127.0.0.1');
