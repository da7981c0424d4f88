// Serves an app's pages with a script that breaks one control. It shares nothing with Othello's fault runner.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * Runs in the page. A button no longer reacts. A field still takes input, which neither the app's scripts nor its server get.
 * @param {string} page A pattern for the path. @param {string} selector
 */
function breakControl(page, selector) {
  const broken = new WeakSet();
  const brokenAround = (/** @type {any} */ target) => {
    if (!new RegExp(page).test(location.pathname) || !(target instanceof Element)) return;
    // The items of a menu lie within it, and are controls of their own.
    const control = broken.has(target) ? target : target.closest(selector);
    if (control && !broken.has(control)) navigator.sendBeacon('/control-was-broken');
    if (control) broken.add(control);
    return control;
  };
  const isField = (/** @type {Element} */ control) => control.matches('input:not([type=submit]), select, textarea');
  for (const type of ['pointerdown', 'mousedown', 'mouseup', 'click', 'focusin', 'input', 'change', 'keyup']) {
    const listener = (/** @type {Event} */ event) => {
      const control = brokenAround(event.target);
      if (!control) return;
      event.stopImmediatePropagation();
      if (isField(control)) control.removeAttribute('name');
      else event.preventDefault();
    };
    addEventListener(type, listener, true);
  }
}

export class BreakingProxy {
  script = '';
  /** A test has used the control since it was broken. */
  wasReached = false;
  #server = createServer((request, response) => {
    const url = new URL(request.url ?? '', 'http://unknown.invalid');
    this.wasReached ||= url.pathname === '/control-was-broken';
    if (url.hostname !== '127.0.0.1' || url.pathname === '/control-was-broken') return void response.writeHead(204).end();
    const headers = { ...request.headers, 'accept-encoding': 'identity' };
    const onward = send(url, { method: request.method, headers }, async (reply) => {
      const isPage = reply.headers['content-type']?.includes('html') && request.headers['sec-fetch-dest'] === 'document';
      if (!isPage) return void reply.pipe(response.writeHead(reply.statusCode ?? 500, reply.headers));
      const page = String(await buffer(reply)).replace(/<head[^>]*>|<meta/i, (tag) => (/head/i.test(tag) ? tag + this.script : this.script + tag));
      const kept = Object.entries(reply.headers).filter(([name]) => !/^content-(length|security-policy)$/.test(name));
      response.writeHead(reply.statusCode ?? 500, Object.fromEntries(kept)).end(page);
    });
    request.pipe(onward).on('error', () => response.destroy());
  });

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}`;
  }

  /** @param {string} page Such as `/orders/:id`. @param {string} selector */
  break(page, selector) {
    const path = `^${page.replace(/:\w+/g, '[^/]+').replace(/\/$/, '')}/?$`;
    this.script = `<script>(${breakControl})(${JSON.stringify(path)}, ${JSON.stringify(selector)})</script>`;
    this.wasReached = false;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }
}
