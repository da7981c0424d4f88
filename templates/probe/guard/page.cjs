// Runs in every page and worker, and closes the ways out that Playwright's routing does not see.
'use strict';

/**
 * @typedef {object} Mode
 * @property {boolean} isOn
 * @property {boolean} [mayWrite] Messages to sockets and workers are reported, and not held back.
 * @property {boolean} [signsIn] The message that carries a typed password may go.
 * @property {string} [upkeep] A pattern for Socket.IO's handshake and heartbeat, which are no messages of the app's.
 * @property {string} [reporter] The name of the function that is told of each message.
 *
 * @typedef {object} PageMessage What a page sent, or tried to send, by another way than a request.
 * @property {string} method `SOCKET` or `WORKER`.
 * @property {string} url
 * @property {string} text It is empty if the message has a password, or is not text.
 * @property {boolean} sent
 * @property {boolean} signs_in
 */

/**
 * A second call only changes the mode. It returns whether a service worker has the page, which nothing here can undo.
 * @param {Mode} mode
 */
function guardPage(mode) {
  const scope = /** @type {any} */ (globalThis);
  const KEY = Symbol.for('othello.guard');
  const hasServiceWorker = Boolean(scope.isSecureContext && scope.origin !== 'null' && scope.navigator.serviceWorker?.controller);
  if (scope[KEY]) {
    Object.assign(scope[KEY], mode);
    return hasServiceWorker;
  }
  // A worker cannot see whether its page has been operated, so it assumes so.
  const state = { ...mode, isOperated: !scope.document, isLeaving: false, password: '' };
  scope[KEY] = state;

  const holdsBack = () => state.isOn && !state.mayWrite;
  const isLeaving = () => state.isLeaving || scope.document?.visibilityState === 'hidden' || scope.event?.type === 'beforeunload';
  const never = () => new Promise(() => {});

  /** The frames of one tab can ask each other to send, so they share whether they have been operated. */
  function stateOfTab() {
    try {
      return scope.top?.[KEY] ?? state;
    } catch {
      return state;
    }
  }

  /** @param {any} owner @param {string} name @param {(call: (...args: any[]) => any, args: any[], self: any) => any} instead */
  function wrap(owner, name, instead) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply: (target, self, args) => (state.isOn ? instead((...own) => target.apply(self, own), args, self) : target.apply(self, args)),
      construct: (target, args, kind) => (state.isOn ? instead((...own) => Reflect.construct(target, own, kind), args, undefined) : Reflect.construct(target, args, kind)),
    });
  }

  /**
   * Nothing shows whether a message reads or writes. Those that a page sends by itself go, since it cannot load without them.
   * From the first operation on, only the sign-in goes.
   * @param {string} method @param {unknown} url @param {unknown} data
   */
  function maySend(method, url, data) {
    const text = typeof data === 'string' ? data : '';
    const signsIn = state.password !== '' && text.includes(JSON.stringify(state.password));
    if (signsIn) {
      state.password = '';
      stateOfTab().isOperated = state.isOperated = false;
    }
    if (isLeaving()) return !holdsBack();
    const sent = !holdsBack() || !(state.isOperated || stateOfTab().isOperated);
    const report = state.reporter && scope.document && scope[state.reporter];
    if (report) report({ method, url: new URL(String(url), scope.document.baseURI).href, text: signsIn ? '' : text, sent, signs_in: signsIn });
    return sent;
  }

  /** @param {unknown} url @param {unknown} data */
  function maySendFrame(url, data) {
    const isUpkeep = /[?&]EIO=/.test(String(url)) && new RegExp(state.upkeep ?? '^$', 'u').test(String(data));
    return isUpkeep || maySend('SOCKET', url, data);
  }

  /** A request of a page that is being left is sent after Playwright has stopped routing. @param {unknown} method @param {unknown} url @param {unknown} body */
  function mayRequest(method, url, body) {
    if (/^(GET|HEAD)$/i.test(String(method))) return true;
    if (isLeaving()) return false;
    return !/[?&]EIO=/.test(String(url)) || maySendFrame(url, body);
  }

  for (const type of ['pointermove', 'pointerdown', 'keydown', 'click', 'input', 'change']) {
    const note = (/** @type {Event} */ event) => {
      const field = /** @type {any} */ (event.composedPath()[0]);
      if (state.signsIn && type === 'input' && field.type === 'password') state.password = field.value;
      stateOfTab().isOperated = state.isOperated = true;
      if (state.isOn && type === 'click') field.closest?.('a[ping]')?.removeAttribute('ping');
    };
    scope.addEventListener(type, note, true);
  }
  scope.addEventListener('pagehide', () => (state.isLeaving = true), true);
  scope.addEventListener('pageshow', () => (state.isLeaving = false), true);

  // Requests: none may outlive its page, so that all of them are routed.
  const failures = new WeakSet();
  wrap(scope, 'fetch', (fetch, [input, init]) => {
    const method = init?.method ?? input?.method ?? 'GET';
    if (/^(GET|HEAD)$/i.test(method)) return fetch(input, init);
    if (!mayRequest(method, input?.url ?? input, init?.body)) return never();
    return fetch(input, { ...init, keepalive: false }).catch((/** @type {any} */ error) => {
      if (holdsBack() && error instanceof TypeError) failures.add(error);
      throw error;
    });
  });
  // A write that was held back is no fault of the app's.
  scope.addEventListener('unhandledrejection', (/** @type {any} */ event) => failures.has(event.reason) && event.preventDefault());
  wrap(scope, 'fetchLater', () => ({ activated: false }));
  wrap(scope.Navigator?.prototype, 'sendBeacon', (_, [url, body]) => {
    if (new URL(url, scope.location.href).origin === scope.origin) scope.fetch(url, { method: 'POST', body }).catch(() => {});
    return true;
  });
  const opened = new WeakMap();
  wrap(scope.XMLHttpRequest?.prototype, 'open', (open, args, request) => {
    opened.set(request, args);
    return open(...args);
  });
  wrap(scope.XMLHttpRequest?.prototype, 'send', (send, [body], request) => {
    const [method, url] = opened.get(request) ?? ['POST', ''];
    if (mayRequest(method, url, body)) send(body);
  });

  // Sockets.
  wrap(scope.WebSocket?.prototype, 'send', (send, [data], socket) => void (maySendFrame(socket.url, data) && send(data)));
  wrap(scope.RTCDataChannel?.prototype, 'send', (send, [data]) => void (maySend('SOCKET', '', data) && send(data)));
  if (holdsBack()) {
    delete scope.WebTransport;
    delete scope.WebSocketStream;
  }

  // Workers. Playwright routes no request of a shared worker, and a new worker could send before this script reaches it.
  const Channel = scope.MessageChannel;
  const idleWorker = () => Object.assign(new EventTarget(), { port: new Channel().port1, postMessage() {}, terminate() {} });
  wrap(scope, 'SharedWorker', (start, args) => (holdsBack() ? idleWorker() : start(...args)));
  wrap(scope, 'Worker', (start, args) => {
    const isLate = scope.document && holdsBack() && state.isOperated;
    return isLate && !maySend('WORKER', '', '') ? idleWorker() : start(...args);
  });
  wrap(scope.ServiceWorkerContainer?.prototype, 'register', never);
  if (scope.document) {
    const ownPorts = new WeakSet();
    wrap(scope, 'MessageChannel', (open) => {
      const channel = open();
      ownPorts.add(channel.port1).add(channel.port2);
      return channel;
    });
    // Any other port may lead to a shared worker. A scheduler that only wakes itself sends no data.
    wrap(scope.MessagePort.prototype, 'postMessage', (post, args, port) => {
      const isWakeUp = args[0] === null || args[0] === undefined || args[0] === 0;
      if (ownPorts.has(port) || isWakeUp || !state.isOperated || maySend('WORKER', '', args[0])) post(...args);
    });
  }
  return hasServiceWorker;
}

module.exports = { guardPage };
