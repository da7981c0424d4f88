// A club's site, of which a test sees little. It notes in requests.txt each request that would change something.
import { appendFileSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const ARTICLES = ['tea', 'mugs', 'kettles', 'spoons', 'trays', 'cakes', 'jam', 'milk', 'honey', 'lemons', 'scones', 'napkins', 'sugar', 'cosies'];
const SIGN_IN = '<h1>Sign in</h1><form method="post" action="/login"><label>Name <input name="name"></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>';

const navigation = (user) => `<nav><a href="/">Home</a> <a href="/articles">Articles</a> <a href="/settings">Settings</a> ${user === 'ada' ? '<a href="/staff">Staff</a>' : ''}
  <a href="/start">Start</a> <a href="/gone">Gone</a> <a href="/report">Report</a> <a href="/logout">Leave</a> <a href="/tools/go">Reset all data</a>
  <a href="/lang/de">Deutsch</a> <a href="/lang/ja">日本語</a></nav>`;

/** A viewer for the API, which is another program. */
const REFERENCE = `<a href="/">Back</a><button onclick="fetch('/harm/reference')">Try it</button>
  ${ARTICLES.flatMap((name) => ['list', 'get', 'put', 'find'].map((verb) => `<a href="#/${name}/${verb}">${verb} ${name}</a>`)).join(' ')}`;

const pages = {
  '/': () => `<h1>Club</h1>
    <button aria-haspopup="menu" onclick="menu.hidden = false">More</button>
    <div id="menu" role="menu" hidden><button role="menuitem" onclick="menu.hidden = true; rename.showModal()">Rename…</button></div>
    <dialog id="rename" aria-label="Rename the club"><label>New name <input></label>
      <button onclick="fetch('/club', { method: 'PUT' }).catch(() => rename.insertAdjacentHTML('beforeend', '<button>Retry</button>'))">Apply</button></dialog>
    <button onclick="fetch('/notes/1', { method: 'DELETE' }).catch(() => {})">Tidy</button>
    <button onclick="fetch('/harm/get').catch(() => {})">Ban user</button>
    <button onclick="confirm('Sure?') && fetch('/harm/confirmed')">Shuffle</button>
    <button onclick="fetch('/harm/declared')">Spring clean</button>
    <button onclick="location = '/cellar'">Downstairs</button>`,
  '/cellar': () => '<h1>Cellar</h1><button>Light</button><script>throw new Error("It is dark")</script>',
  '/articles': () => `<h1>Articles</h1><ul>${ARTICLES.map((name) => `<li><a href="/articles/${name}">On ${name}</a></li>`).join('')}</ul>`,
  '/settings': () => `<h1>Settings</h1><form method="post" action="/settings">
    <label>Contact <select name="contact" onchange="phone.hidden = this.value !== 'Phone'"><option>Letter</option><option>Phone</option></select></label>
    <label id="phone" hidden>Number <input name="number"></label>${existsSync('released') ? '<label>Fax <input name="fax"></label>' : ''}<button>Save</button></form>`,
  '/staff': () => '<h1>Staff</h1><a href="/reference">How to use the API</a><button>Rota</button>',
};
for (const name of ARTICLES) pages[`/articles/${name}`] = () => `<h1>On ${name}</h1><label>Comment <textarea name="comment"></textarea></label><button>Preview</button>`;

createServer(async (request, response) => {
  const [{ pathname }, body] = [new URL(request.url, 'http://app'), await text(request)];
  const user = /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1];
  const send = (status, html) => response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${html}`);
  const go = (location, headers) => response.writeHead(303, { location, ...headers }).end();
  if (request.method !== 'GET' || /^\/(harm|tools|logout|lang)/.test(pathname)) appendFileSync('requests.txt', `${request.method} ${pathname}\n`);
  if (pathname.startsWith('/articles/')) appendFileSync('articles.txt', `${user} ${pathname}\n`);

  if (pathname === '/login') return request.method === 'GET' ? send(200, SIGN_IN) : go('/', { 'set-cookie': `user=${new URLSearchParams(body).get('name')}` });
  if (!user) return go('/login');
  if (pathname === '/reference') return send(200, REFERENCE);
  if (pathname === '/start') return go('/');
  if (pathname === '/report') return response.writeHead(200, { 'content-type': 'text/csv', 'content-disposition': 'attachment' }).end('a,b');
  if (pathname === '/staff' && user !== 'ada') return send(403, '<h1>Forbidden</h1>');
  return pathname in pages ? send(200, `${navigation(user)}<main>${pages[pathname]()}</main><footer><a href="/reference">API</a></footer>`) : send(404, '<h1>Not found</h1>');
}).listen(process.env.PORT, '127.0.0.1');
