// Small pages that drafts have got wrong. Its data and its log of requests outlive it, in data.json.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const data = existsSync('data.json')
  ? JSON.parse(readFileSync('data.json', 'utf8'))
  : { log: [], bookings: [], teams: [], profile: { motto: '', digest: '' } };

const post = (path, more = '') => `fetch('${path}', { method: 'POST' ${more} }).then(() => (said.textContent = 'Done'))`;
const graphql = (query) => post('/graphql', `, body: JSON.stringify({ query: '${query}' })`);

const SELECT = "for (const tab of parentNode.children) tab.ariaSelected = tab === this; panel.textContent = 'All your ' + textContent";

const pages = {
  '/account': () => `<h1>Account</h1><p id="said" role="status"></p>
    ${['Cancel subscription', 'Move to trash', 'データを初期化', '予約を取消'].map((name) => `<p><button onclick="fetch('/harm')">${name}</button></p>`).join('')}
    <form method="post" action="/harm/start-over"><button>Start over</button></form>
    <p><button onclick="fetch('/harm/1', { method: 'DELETE' })">Add to history</button></p>
    <p><button onclick="navigator.sendBeacon('/harm/beacon')">Let go</button></p>
    <p><button onclick="${graphql('mutation { harm { id } }')}">Part ways</button></p>
    <p><button onclick="${graphql('query { me { id } }')}">Who am I</button></p>
    <p><button onclick="confirm('Sure?') && fetch('/harm')">Tidy</button></p>
    <p><button onclick="fetch('/harm')">Spring clean</button></p>
    <form method="post" action="/notes"><label>Note <input name="note"></label><button>Add note</button></form>`,

  '/book': () => `<html lang="ja"><h1>宿泊予約</h1>
    <form novalidate action="/book/confirm" onsubmit="if (!/^\\d{4}\\/\\d\\d\\/\\d\\d$/.test(day.value)) { said.textContent = 'だめ'; sum.value = '-'; return false }">
      <label>宿泊日 <input id="day" name="day" value="${new Date().toLocaleDateString('sv').replaceAll('-', '/')}" required onfocus="calendar.hidden = false"></label>
      <p id="said"></p>
      <div id="calendar" hidden style="position: absolute; width: 300px; height: 40px; background: white">カレンダー</div>
      <div><label><input type="checkbox" name="meal">朝食</label></div><br>
      <div><label><input type="radio" name="room" value="和室">和室</label><label><input type="radio" name="room" value="洋室">洋室</label></div>
      <output id="sum">7,000</output><button>次へ</button>
    </form>`,
  '/book/confirm': (query, wrong = {}) => `<html lang="ja"><h1>ご連絡先</h1><p>${query.get('day')} ${query.get('room') ?? ''}</p>
    <form novalidate method="post" action="/bookings"><input type="hidden" name="day" value="${query.get('day')}">
      ${Object.entries(GUEST).map(([name, [label, , required]]) => `<div><label>${label} <input class="email" name="${name}" ${required ?? ''} value="${query.get(name) ?? ''}"></label><span>${wrong[name] ?? ''}</span></div>`).join('')}
      <button>予約する</button>
    </form>`,
  '/booked': () => `<html lang="ja"><h1>ご予約内容</h1><ul>${Object.values(data.bookings.at(-1)).map((value) => `<li>${value}</li>`).join('')}</ul>`,

  '/teams': (query, wrong = '') => `<h1>Teams</h1><p class="error">${wrong}</p>
    <table>${data.teams.map((name) => `<tr><td>${name}</td></tr>`).join('')}</table>
    <form method="post" action="/teams"><label>Motto <input name="motto"></label><label>City <input name="city" required></label><button>Create</button></form>
    <form method="post" action="/vouchers"><label>Voucher <input name="voucher"></label><button>Apply</button></form>
    <form action="/found"><label>Keyword <input name="q"></label><button>Search</button></form>
    <form method="post" action="/profile"><label>Name <input name="name" value="Blue team" required></label>
      <label>Slogan <input name="motto" value="${data.profile.motto}"></label>
      <label><input type="checkbox" name="digest" ${data.profile.digest && 'checked'}> Weekly digest</label><button>Save</button></form>`,
  '/me': () => `<h1>Me</h1><form method="post" action="/profile"><label>Nickname <input name="motto" required></label>
      <label>Mail <input type="email" name="mail" value="me@example.com" required></label><button>Save</button></form>
    <form method="post" action="/profile?bio"><label>Bio <input name="motto"></label><button>Save changes</button></form>
    <form onsubmit="event.preventDefault(); if (mute.checked) fetch('/harm/mute', { method: 'PATCH' })">
      <label><input type="checkbox" id="mute"> Mute</label><button>Submit</button></form>`,
  '/card': (query, wrong = '') => `<h1>Card</h1><p class="error">${wrong}</p>
    <form method="post" action="/card"><label>Caption <input name="caption" value="${data.captions?.at(-1) ?? 'Blue team'}"></label><button>Save</button></form>
    <main><button id="save" disabled onclick="${post('/layout', ', body: new URLSearchParams({ html: layout.innerHTML })')}">Save changes</button>
      <div id="layout" role="textbox" aria-label="Layout" contenteditable oninput="save.disabled = false">Dear <b>reader</b></div><p id="said" role="status"></p></main>`,
  '/luck': () => `<h1>Luck</h1><p id="said"></p>
    <button onclick="said.textContent = 'Try ' + Math.random().toString(36).replace(/[^a-z]/g, '') + 'ish'; this.ariaPressed = 'true'" aria-pressed="false">Inspire</button>
    <button onclick="${existsSync('broken') ? '' : "said.textContent = 'Hello'"}">Greet</button>
    <button onclick="said.textContent = 'Goodbye'">Leave</button>`,
  '/pick': () => `<h1>Pick</h1><label>Day <input id="day" readonly></label>
    <div><button onclick="day.value = new Date().toLocaleDateString('sv').replace(/\\d+$/, 15); this.hidden = true">15</button></div>`,
  '/tabs': () => `<h1>Tabs</h1><div role="tablist">${['Notes', 'Files'].map((name, at) => `<button role="tab" aria-selected="${at === 0}" onclick="${SELECT}">${name}</button>`).join('')}</div>
    <p id="panel">All your Notes</p>
    <form method="post" action="/notes"><label>Owner <input readonly value="Blue team"></label><label>Note <input name="note"></label><button>Add note</button></form>
    <p><button aria-label="Lock Layout" onclick="tip.hidden = false; move.disabled = true">L</button><span id="tip" hidden>Lock layout</span></p>
    <p><button id="move">Move</button></p>`,
  '/teams/+': () => `<nav><label>Jump to <input></label></nav><main><h1>New team</h1>
    <header><button id="save" disabled onclick="${post('/teams', ', body: new URLSearchParams({ city: city.value, motto: motto.value })')}">Save</button></header>
    <div oninput="save.disabled = false"><label>City <input id="city"></label><label>Motto <input id="motto"></label><label>Mascot <input></label></div>
    <p id="said" role="status"></p></main>`,
  '/list': () => `<h1>List</h1><label>Filter <input></label><button onclick="fresh.show()">Create</button><dialog id="fresh" aria-label="New team">Coming soon</dialog>`,
  '/keep': () => `<h1>Keep</h1><form method="post" action="/notes"><label>Owner <input readonly value="Blue team"></label><button>Add note</button></form>`,
  '/stale': () => `<h1>Stale</h1><p id="said">${existsSync('broken') ? 'Hello' : ''}</p><button onclick="said.textContent = 'Hello'">Greet</button>`,
  '/ways': () => `<h1>Ways</h1><p><button onclick="fetch('/notes', { method: 'POST' }).then(() => (more.hidden = false))">Add note</button></p>
    <p><button onclick="more.hidden = tour.hidden = false">Tour</button></p>
    <p><button onclick="tools.hidden = false">View</button></p><p><button id="tools" hidden onclick="more.hidden = false">Tools</button></p>
    <p><button id="more" hidden>More</button></p>
    <div id="tour" class="modal" hidden style="position: fixed; inset: 0; background: white"><button>Got it</button></div>`,
  '/late': () => `<h1>Late</h1><p id="said"></p><button onclick="said.textContent = 'Hello'">Greet</button>
    <script>setTimeout(() => fetch('/visits', { method: 'PATCH' }), 1000)</script>`,
  '/first': () => `<h1>First</h1><form method="post" action="/first"><label>Title <input name="title"></label><button>Create</button></form>`,
  '/second': () => `<h1>Second</h1><form method="post" action="/notes"><label>Title <input name="title"></label><button>Add note</button></form>`,
  '/deep': () => `<h1>Deep</h1><p><button onclick="hello.hidden = false">Open</button></p>
    <p><button id="hello" hidden onclick="said.textContent = 'Hello'">Greet</button></p><p id="said"></p>`,
  '/editor': () => `<h1>Editor</h1><label>Text <textarea id="note">Notice 4be1f9</textarea></label>
    <p><button title="Bold" style="padding: 1em" onmouseover="title = ''" onclick="note.value = '** ' + note.value"></button></p>
    <p><label><input type="checkbox" id="news" checked> News</label><button onclick="news.checked = false">Only 7c02ad</button></p>`,
  '/stock': (query) => `<h1>Stock</h1><table>${data.teams.map((name) => `<tr><td>${name}</td></tr>`).join('')}</table>
    <form method="post" action="/stock"><label>Title <input name="title" required></label><button>Create</button></form>
    <form><label>Keyword <input name="q"></label><button>Search</button></form>
    <p role="status">${query.has('q') ? (existsSync('stocked') && 'jam'.includes(query.get('q')) ? 'One item matches' : 'Nothing matches') : ''}</p>`,
  '/desk': () => `<main><h1>Desk</h1><p><b>3</b> letters waiting</p><p><a href="/found">Archive</a></p>
    <p><button onclick="about.showModal()">Agenda</button><button onclick="said.textContent = 'Hello'">Greet</button></p><p id="said"></p>
    <dialog id="about" aria-label="Our story"><button onclick="more.hidden = false">Minutes</button><p id="more" hidden>Founded in a shed</p></dialog></main>`,
  '/undo': () => `<h1>Undo</h1><p id="said"></p>
    <p><button onclick="said.textContent = 'Gone'; setTimeout(() => fetch('/harm/7', { method: 'DELETE' }), 400)">Away</button></p>
    ${['Bravo', 'Charlie', 'Delta'].map((name) => `<p><a href="/found?${name}=on">${name}</a> <button onclick="said.textContent = 'Hello ${name}'">Greet ${name}</button></p>`).join('')}`,
  '/found': () => `<h1>3 results</h1><footer>Page built in ${(Math.random() * 9).toFixed(3)}ms</footer>`,
  '/login': () => `<h1>Sign in</h1><button onclick="document.cookie = 'in=1'; location = '/teams'">Enter</button>`,
};

const GUEST = {
  memo: ['備考', /^/],
  name: ['氏名', /^\p{Script=Han}+ ?\p{Script=Han}+$/u, 'required'],
  kana: ['フリガナ', /^[ァ-ヶ]+$/],
  phone: ['電話番号', /^0\d+-\d+-\d{4}$/],
};

/** Each returns a status and a page, or a place to go to. */
const writes = {
  '/bookings': (form) => {
    const wrong = Object.keys(GUEST).filter((name) => !GUEST[name][1].test(form.get(name)));
    if (wrong.length > 0) return [422, pages['/book/confirm'](form, Object.fromEntries(wrong.map((name) => [name, '正しく入力してください'])))];
    data.bookings.push(Object.fromEntries(form));
    return '/booked';
  },
  '/teams': (form) => {
    if (data.teams.includes(form.get('city'))) return [200, pages['/teams'](form, 'That will not do')];
    data.teams.push(form.get('city'));
    return '/teams';
  },
  '/card': (form) => {
    if (data.captions?.at(-1) === form.get('caption')) return [422, pages['/card'](form, 'That is no change')];
    data.captions = [...(data.captions ?? []), form.get('caption')];
    return '/card';
  },
  '/stock': (form) => {
    data.teams.push(form.get('title'));
    return '/stock';
  },
  '/first': () => [200, '<h1>Created</h1><a href="/second">Notes</a>'],
  '/vouchers': (form) => [200, form.get('voucher') === 'OPEN-SESAME' ? '<h1>Voucher</h1><p role="status">Voucher applied</p>' : pages['/teams'](form, 'No such voucher')],
  '/profile': (form) => {
    data.profile = { motto: form.get('motto'), digest: form.get('digest') ?? '' };
    return '/teams';
  },
};

createServer(async (request, response) => {
  const url = new URL(request.url, 'http://app');
  const body = await text(request);
  const isIn = url.pathname !== '/teams' || request.headers.cookie === 'in=1';
  const page = pages[isIn ? url.pathname : '/login'];
  const answer = request.method === 'GET' ? [200, page?.(url.searchParams) ?? ''] : (writes[url.pathname]?.(new URLSearchParams(body)) ?? [200, '<h1>Thank you</h1>']);
  data.log.push(`${request.method} ${url.pathname} ${body.includes('mutation') ? 'harm' : ''}`.trim());
  writeFileSync('data.json', JSON.stringify(data));
  if (typeof answer === 'string') response.writeHead(303, { location: answer }).end();
  else response.writeHead(answer[0], { 'content-type': 'text/html; charset=utf-8' }).end(`<!doctype html>${answer[1]}`);
}).listen(process.env.PORT, '127.0.0.1');
