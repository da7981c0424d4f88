// A click may change a stored preference, such as the theme, which the next page must not inherit.
'use strict';

/**
 * Runs in the page. It gives the storage the entries that it had, and returns them.
 * @param {Record<string, string>[]} [earlier] Without these, it takes what its first call in this document found.
 */
function keepStorage(earlier) {
  const [scope, key] = [/** @type {any} */ (globalThis), Symbol.for('othello.storage')];
  const storages = [localStorage, sessionStorage];
  /** @type {Record<string, string>[]} */
  const all = earlier ?? (scope[key] ??= storages.map((storage) => ({ ...storage })));
  for (const [at, storage] of storages.entries()) {
    const kept = all[at];
    // A token that the app has renewed stays, since the old one may no longer work.
    const isAToken = (/** @type {string} */ name) => /[\w-]{40}/.test(storage.getItem(name) ?? '');
    for (const name of Object.keys({ ...storage, ...kept }).filter((name) => !isAToken(name) && storage.getItem(name) !== kept[name])) {
      if (name in kept) storage.setItem(name, kept[name]);
      else storage.removeItem(name);
    }
  }
  return all;
}

module.exports = { keepStorage };
