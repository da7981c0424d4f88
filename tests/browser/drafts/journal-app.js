// Journals of users that tests make and remove for themselves. With the file `bug`, it loses the mood of each entry.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const journals = new Map();

function journal(entries) {
  const rows = entries.map(({ title, mood }) => `<tr><td>${title}</td><td>${mood}</td></tr>`);
  return `<!doctype html><h1>Journal</h1><table><tr><th>Title</th><th>Mood</th></tr>${rows.join('')}</table>
    <form method="post"><label>Title <input name="title" required></label><label>Mood <input name="mood"></label><button>Add</button></form>`;
}

createServer(async (request, response) => {
  const [user, form] = [request.url.split('/')[2], new URLSearchParams(await text(request))];
  if (request.url === '/users') {
    const name = `writer${randomUUID().replace(/[^a-f]/g, '')}`;
    journals.set(name, []);
    return response.end(name);
  }
  if (request.method === 'DELETE') return response.end(String(journals.delete(user)));
  if (!journals.has(user) || request.headers.cookie !== `user=${user}`) return response.writeHead(user ? 404 : 200).end();
  if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(journal(journals.get(user)));
  journals.get(user).push({ title: form.get('title'), mood: existsSync('bug') ? '' : form.get('mood') });
  return response.writeHead(303, { location: request.url }).end();
}).listen(process.env.PORT, '127.0.0.1');
