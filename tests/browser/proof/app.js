// An app whose tests can be made to notice little or much. Its notes last until it stops.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const notes = ['Buy tea', 'Call the potter'];
const keys = [];
let motto = 'Slowly';

const PAGES = {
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
  if (request.url === '/api/notes' && request.method === 'POST') {
    notes.push(body);
    answer(201, 'application/json', JSON.stringify({ text: body }));
  } else if (request.url === '/api/notes') {
    answer(200, 'application/json', JSON.stringify({ notes: notes.map((text) => ({ text })) }));
  } else if (request.url === '/api/keys') {
    keys.push(body);
    answer(201, 'application/json', JSON.stringify({ next: '/keys', token: 'k7Qz2Lw9Xc4Vb8Nm1Rt6Yp3H', owner: 'Aiko Umeda' }));
  } else if (request.method === 'POST') {
    motto = new URLSearchParams(body).get('motto').replace(/</g, '');
    response.writeHead(303, { location: '/motto' }).end();
  } else {
    answer(request.url in PAGES ? 200 : 404, 'text/html', `<!doctype html>${PAGES[request.url]?.(request) ?? ''}`);
  }
}).listen(process.env.PORT, '127.0.0.1');
