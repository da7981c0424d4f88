// A list of expenses behind a login, whose data each test resets. The file `bug` names one way in which it is broken.
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const SEED = [
  { name: 'Tea', cost: 4, note: 'green' },
  { name: 'Rice', cost: 12, note: 'brown' },
  { name: 'Soap', cost: 3, note: '' },
];
let items = structuredClone(SEED);

const has = (bug) => existsSync('bug') && readFileSync('bug', 'utf8') === bug;

const fields = ({ name = '', cost = '', note = '' }) => `<label>Name <input name="name" required value="${name}"></label>
  <label>Cost <input name="cost" type="number" required value="${cost}"></label><label>Note <input name="note" value="${note}"></label>`;

function list(word, complaint = '') {
  const shown = items.filter(({ name }) => has('dead filter') || name.includes(word));
  const row = (item) => `<tr><td>${item.name}</td><td>$${item.cost}</td><td><a href="/items/${items.indexOf(item) + 1}/edit">Edit</a></td>
    <td><form method="post" action="/items/${items.indexOf(item) + 1}/delete"><button>Delete</button></form></td></tr>`;
  const total = items.slice(has('wrong total') ? 1 : 0).reduce((sum, { cost }) => sum + cost, 0);
  return `<h1>Expenses</h1><p role="alert" class="error">${complaint}</p><p>Total: $${total}</p>
    <form><label>Keyword <input name="q" value="${word}"></label><button>Search</button></form>
    <table><tr><th>Name</th><th>Cost</th><th></th><th></th></tr>${shown.map(row).join('')}</table>
    <form method="post" action="/items">${fields({})}<button>Add</button></form>
    <p><button onclick="fetch('/reminders', { method: 'POST' }).then(() => (said.textContent = 'Saved'))">Save reminder</button></p><p id="said" role="status"></p>`;
}

/** A status and a page, or a place to go to. */
function answer(method, url, form, user) {
  const [, id, action] = /^\/items\/(\d+)\/(edit|delete)$/.exec(url.pathname) ?? [];
  const item = { name: form.get('name'), cost: Number(form.get('cost')), note: has('lost note') ? '' : form.get('note') };
  if (url.pathname === '/login') return [200, '<h1>Sign in</h1><label>Password <input type="password"></label>'];
  if (url.pathname === '/audit') return user === 'root' || has('open audit') ? [200, '<h1>Audit</h1>'] : [403, '<h1>No</h1>'];
  if (!user) return '/login';
  if (method === 'GET' && action) return [200, `<h1>Edit</h1><form method="post">${fields(items[id - 1] ?? {})}<button>Save</button></form>`];
  if (method === 'GET') return [200, list(url.searchParams.get('q') ?? '')];
  if (action) items.splice(id - 1, 1, ...(action === 'edit' ? [item] : []));
  if (url.pathname !== '/items') return action ? '/' : [200, ''];
  if (items.some(({ name }) => name === item.name) && !has('twins')) return [422, list('', 'That name is taken')];
  items.push(item);
  return '/';
}

createServer(async (request, response) => {
  const [url, form] = [new URL(request.url, 'http://app'), new URLSearchParams(await text(request))];
  if (url.pathname === '/reset') items = structuredClone(SEED);
  if (['/reset', '/session'].includes(url.pathname)) return response.writeHead(200, form.has('user') ? { 'set-cookie': `user=${form.get('user')}` } : {}).end();
  const found = answer(request.method, url, form, request.headers.cookie?.slice('user='.length));
  if (typeof found === 'string') response.writeHead(303, { location: found }).end();
  else response.writeHead(found[0], { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${found[1]}`);
}).listen(process.env.PORT, '127.0.0.1');
