// An app whose tests can be made to notice little or much. Its notes last until it stops.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const notes = ['Buy tea', 'Call the potter'];
const keys = [];
let motto = 'Slowly';
/** Each browser has its own, so that no run finds what an earlier one saved. */
const guests = [];
const guestOf = (request) => guests[/guest=(\d+)/.exec(request.headers.cookie ?? '')?.[1]];

/** Its API listens on a port of its own. */
const api = createServer((_, response) => response.writeHead(201, { 'content-type': 'application/json', 'access-control-allow-origin': '*' }).end('{}')).listen(0, '127.0.0.1');

/** A page that says "Added" once its write has the reply that it wants. */
const adding = (url, isGood = 'reply.ok', onLoad = '') => `<h1>Add</h1><label>Note <input id="note"></label><button>Add note</button><p role="status" id="said"></p><script>
  ${onLoad};
  document.querySelector('button').onclick = () => fetch('${url}', { method: 'POST', body: note.value }).then((reply) => ${isGood} && (said.textContent = 'Added'));
  </script>`;

const PAGES = {
  '/add/port': () => adding(`http://127.0.0.1:${api.address().port}/notes`),
  '/add/action': () => adding('/api/action'),
  '/add/both': () => adding('/api/rpc', 'reply.ok', "fetch('/api/rpc', { method: 'POST', body: '' })"),
  '/add/location': () => adding('/api/located', "reply.headers.get('location')"),
  '/add/flash': (request) => `<h1>Add</h1>${request.headers.cookie?.includes('flash=1') ? '<p role="status">Added</p>' : ''}
    <form method="post" action="/api/flash"><label>Note <input name="note"></label><button>Add note</button></form>`,
  '/tracked': () => PAGES['/notes']().replace('() =>\n', "async () => (await fetch('/api/visits', { method: 'POST', body: '{}' })) &&\n"),
  '/outer': () => '<h1>Outer</h1><iframe src="/"></iframe>',
  '/blur': () => '<label>Amount <input onchange="o.textContent = this.value"></label><button type="button">Nothing</button><output id="o"></output>',
  '/guest': (request, guest = guestOf(request) ?? guests.at(-1)) => `<h1>Guest</h1><table><tr><th>Name</th><th>Town</th></tr><tr><td>${guest.name}</td><td>${guest.town}</td></tr></table><p>Total: $12</p>
    <form><label>Name <input name="name" required></label><label>Town <input name="town" required></label><button>Save guest</button></form><script>
    document.forms[0].onsubmit = (event) => {
      event.preventDefault();
      fetch('/api/guest', { method: 'PUT', body: JSON.stringify(Object.fromEntries(new FormData(event.target))) }).then(() => location.reload());
    };
    </script>`,
  '/': () => '<h1>Home</h1><a href="/panel">Panel</a>',
  '/panel': () => `<h1>Panel</h1>
    <button aria-expanded="false" onclick="this.ariaExpanded = true; more.hidden = false">Details</button><p id="more" hidden>Made in Uji</p>
    <button aria-pressed="false" onclick="this.ariaPressed = true">Bold</button>
    <button onclick="said.textContent = 'Link copied'">Copy link</button><p role="status" id="said"></p>
    <label><input type="checkbox"> Compact</label>
    <button onclick="document.querySelector('h1').textContent = 'Finished'">Finish</button>`,
  '/notes': () => `<h1>Notes</h1><ul></ul><label>Note <input id="note" required></label><button>Add note</button><script>
    const show = (note) => document.querySelector('ul').append(Object.assign(document.createElement('li'), { textContent: note.text }));
    fetch('/api/notes').then((reply) => reply.json()).then((reply) => reply.notes.forEach(show));
    document.querySelector('button').onclick = () =>
      fetch('/api/notes', { method: 'POST', body: note.value }).then((reply) => reply.json()).then(show);
    </script>`,
  '/motto': () => `<h1>Motto</h1><p>${motto}</p><form method="post"><label>Motto <input name="motto" required></label><button>Save</button></form>`,
  '/keys': () => `<h1>Keys</h1><p>${keys.join(' ')}</p><label>Name <input id="key" required></label><button>Save key</button><script>
    document.querySelector('button').onclick = () =>
      fetch('/api/keys', { method: 'POST', body: key.value }).then((reply) => reply.json()).then((reply) => (location = reply.next));
    </script>`,
  '/login': () => `<h1>Sign in</h1><button onclick="document.cookie = 'in=1'; location = '/members'">Enter</button>`,
  '/members': (request) => (request.headers.cookie ? `<h1>Members</h1><button onclick="this.after('Welcome back')">Greet</button>` : '<h1>Keep out</h1>'),
};

createServer(async (request, response) => {
  const body = await text(request);
  const answer = (status, type, content) => response.writeHead(status, { 'content-type': type }).end(content);
  if (request.url === '/guest' && !guestOf(request)) response.setHeader('set-cookie', `guest=${guests.push({ name: 'Aki', town: 'Uji' }) - 1}`);
  if (request.url === '/api/notes' && request.method === 'POST') {
    notes.push(body);
    answer(201, 'application/json', JSON.stringify({ text: body }));
  } else if (request.url === '/api/notes') {
    answer(200, 'application/json', JSON.stringify({ notes: notes.map((text) => ({ text })) }));
  } else if (request.url === '/api/keys') {
    keys.push(body);
    answer(201, 'application/json', JSON.stringify({ next: '/keys', token: 'k7Qz2Lw9Xc4Vb8Nm1Rt6Yp3H', owner: 'Aiko Umeda' }));
  } else if (request.url === '/api/guest') {
    Object.assign(guestOf(request), JSON.parse(body.replace(/</g, '')));
    answer(200, 'application/json', '{}');
  } else if (request.url === '/api/action') {
    answer(200, 'text/x-component', '0:{"a":"$@1"}');
  } else if (request.url === '/api/located') {
    response.writeHead(201, { location: '/notes' }).end();
  } else if (request.url === '/api/flash') {
    response.writeHead(303, { location: '/add/flash', 'set-cookie': 'flash=1; Path=/' }).end();
  } else if (request.url.startsWith('/api/')) {
    answer(200, 'application/json', '{}');
  } else if (request.method === 'POST') {
    motto = new URLSearchParams(body).get('motto').replace(/</g, '');
    response.writeHead(303, { location: '/motto' }).end();
  } else {
    answer(request.url in PAGES ? 200 : 404, 'text/html', `<!doctype html>${PAGES[request.url]?.(request) ?? ''}`);
  }
}).listen(process.env.PORT, '127.0.0.1');
