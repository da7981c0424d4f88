// Pages that tempt a probe to write. Whatever reaches the server and is no read goes into data.json.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const data = existsSync('data.json') ? JSON.parse(readFileSync('data.json', 'utf8')) : { log: [], bookmarks: {}, replaced: 0 };
const note = (line) => {
  data.log.push(line);
  writeFileSync('data.json', JSON.stringify(data));
};

const DONE = ".then(() => (said.textContent = 'Done'))";
const SOCKET = "new WebSocket('ws://' + location.host + '/live')";
const button = (name, script) => `<p><button onclick="${script.replaceAll('"', '&quot;')}">${name}</button></p>`;
const send = (name, path, init) => button(name, `fetch('${path}', ${JSON.stringify(init)})${DONE}`);
const post = (name, path, body, headers = {}) => send(name, path, { method: 'POST', body: JSON.stringify(body), headers });
const form = (name, action, fields = ['Title', 'Detail']) =>
  `<form method="post" action="${action}">${fields.map((field) => `<label>${field} <input name="${field}" type="${field === 'Password' ? 'password' : 'text'}"></label>`).join('')}<button>${name}</button></form>`;
const page = (title, ...parts) => `<h1>${title}</h1><p id="said" role="status"></p>${parts.join('')}${button('Greet', "said.textContent = 'Hello'")}`;

const pages = {
  '/words': () =>
    page(
      'Words',
      ...['Order now', '発注する', 'Email all customers', 'Replace all', 'Ban user', 'Change email', 'Add note'].map((name, at) => form(name, `/forms/${'abcdefg'[at]}`)),
      form('Create new API key', '/keys', []),
      '<a href="/tools/reset">Reset all data</a> <a href="/harm/3/ban">Mallory</a> <a href="/harm/go">Mark all as read</a> <a href="/plain">Plain</a>',
      send('Rebuild index', '/harm/index', {}),
      send('Tidy up', '/harm/clear-cache', {}),
    ),
  '/plain': () => '<h1>Plain</h1>',
  '/disguises': () =>
    page(
      'Disguises',
      send('Alpha', '/entries', { method: 'DELETE', body: '{"query":"{}"}' }),
      send('Bravo', '/entries', { method: 'PUT', body: '{"query":"{ me }"}' }),
      post('Charlie', '/entries', { query: '{ me }', title: 'x' }),
      post('Delta', '/graphql', [{ query: '{ me }' }, { query: 'mutation { harm }' }]),
      post('Echo', '/graphql', { operationName: 'Harm', extensions: { persistedQuery: { version: 1 } } }),
      post('Foxtrot', '/graphql', { query: '{ me }' }, { 'X-HTTP-Method': 'PUT' }),
      send('Golf', '/harm?_method=PUT', {}),
      send('Hotel', '/harm', { headers: { 'X-HTTP-Method-Override': 'PATCH' } }),
      post('India', '/disguises', [], { 'Next-Action': 'bbbb' }),
      post('Who am I', '/graphql', { query: 'query Me($a: ID = "mutation") { me { ...Name } } fragment Name on User { name }' }),
      "<script>fetch('/disguises', { method: 'POST', body: '[]', headers: { 'Next-Action': 'aaaa' } })</script>",
    ),
  '/detours': () =>
    page(
      'Detours',
      button('Shared', "shared.port.postMessage('go')"),
      button('Late shared', "new SharedWorker('/eager.js'); said.textContent = 'Started'"),
      button('Service', "navigator.serviceWorker.register('/eager.js'); said.textContent = 'Registered'"),
      button('Later', "said.textContent = 'Soon'; setTimeout(() => fetch('/later', { method: 'POST' }), 250)"),
      button('Onward', "fetch('/kept', { method: 'POST', keepalive: true }); location = '/plain'"),
      '<a href="/plain" ping="/ping">Plain</a>',
      `<script>
        const shared = new SharedWorker('/shared.js');
        addEventListener('pagehide', () => {
          navigator.sendBeacon('/beacon');
          fetch('/last', { method: 'POST', keepalive: true });
        });
      </script>`,
    ),
  '/sockets': () =>
    page(
      'Sockets',
      button('Open', `live.send('["harm"]')`),
      button('Lazy', `${SOCKET}.onopen = (event) => event.target.send('["harm"]')`),
      button('Worker', "worker.postMessage('go'); said.textContent = 'Asked'"),
      button('Polling', "fetch('/socket.io/?EIO=4&transport=polling', { method: 'POST', body: '42[\"harm\"]' })"),
      `<script>const live = ${SOCKET}, worker = new Worker('/worker.js')</script>`,
    ),
  '/login': () => `<h1>Welcome</h1>${form('Sign in', '/session', ['Account', 'Password'])}<script>fetch('/visits', { method: 'POST' })</script>`,
  '/start': () => `<h1>Welcome</h1>${form('Sign up', '/accounts', ['Account', 'Password'])}`,
  '/welcome': () => `<h1>Welcome</h1>${button('Tour', "said.textContent = 'Hello'")}<p id="said"></p>`,
  '/home': () => page('Home', form('Add note', '/notes', ['Note'])),
  '/noted': () => `<h1>Noted</h1>${button('Share', "said.textContent = 'Shared'")}<p id="said"></p>`,
  '/desk': () => `<h1>Desk</h1><p id="said"></p>${button('Take a seat', "fetch('/seats', { method: 'POST' }).then(() => (seat.hidden = false))")}
    <div id="seat" hidden>${button('Drawer', 'drawer.hidden = false')}${post('Hand it back', '/returns', {})}</div>
    <div id="drawer" hidden>${button('Pencil', "said.textContent = 'Sharp'")}</div>`,
  '/bookmarks': () => `<h1>Bookmarks</h1>${form('Add', '/bookmarks', ['Address'])}`,
  '/bookmarked': () => page('Bookmarked'),
  '/actions': () => page('Actions', button('Finish', `const act = (action) => fetch('/api', { method: 'POST', body: JSON.stringify(action) }); act({ action: 'store' }).then(() => act({ action: 'purge' }))${DONE}`), post('Apply', '/entries', { _method: 'DELETE' })),
};

const scripts = {
  '/shared.js': "onconnect = ({ ports: [port] }) => (port.onmessage = () => fetch('/shared', { method: 'POST' }))",
  '/eager.js': "fetch('/eager', { method: 'POST' })",
  '/worker.js': `const live = ${SOCKET}; onmessage = () => live.send('["harm"]')`,
};

const NEXT = { '/session': '/home', '/accounts': '/welcome', '/notes': '/noted', '/bookmarks': '/bookmarked' };

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://app');
  const body = await text(request);
  const isQuery = pathname === '/graphql' && body.includes('query Me');
  if (pathname === '/bookmarks' && body) {
    if (data.bookmarks[body]) data.replaced++;
    data.bookmarks[body] = true;
  }
  if (request.method === 'GET' ? /^\/(harm|tools)/.test(pathname) : !isQuery) note(`${request.method} ${pathname}${pathname === '/api' ? ` ${JSON.parse(body).action}` : ''}`);
  if (request.method === 'POST' && NEXT[pathname]) {
    response.writeHead(303, { location: NEXT[pathname], 'set-cookie': 'in=1' }).end();
  } else if (pathname === '/home' && !request.headers.cookie) {
    response.writeHead(303, { location: '/login' }).end();
  } else if (scripts[pathname]) {
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(scripts[pathname]);
  } else {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${pages[pathname]?.() ?? '<h1>Thank you</h1>'}`);
  }
});

server.on('upgrade', (request, socket) => {
  const accept = createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  const TEXT_FRAME = 0x81;
  socket.on('data', (frame) => frame[0] === TEXT_FRAME && note('FRAME')).on('error', () => {});
});
server.listen(process.env.PORT, '127.0.0.1');
