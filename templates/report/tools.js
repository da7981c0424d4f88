// Copying, the theme, the names of discs, long lists of tests, and links to the editor.

import { all, one, targetOf } from './dom.js';

const THEME_KEY = 'othello-theme';
const COPIED_MS = 1500;

/** @param {HTMLElement} button */
async function copy(button) {
  const { link } = button.dataset;
  const source = link ? undefined : all(button.closest('.snippet'), 'pre, ul')[0];
  const lines = source?.matches('ul') ? [...source.children] : [source];
  const text = link ? new URL(link, location.href).href : lines.map((line) => line?.textContent).join('\n');
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Where the clipboard is out of reach, the text is selected, or the link is in the address bar.
    source?.closest('details')?.setAttribute('open', '');
    return source ? getSelection()?.selectAllChildren(source) : location.assign(text);
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = document.body.dataset.copied ?? '';
  setTimeout(() => (button.textContent = label), COPIED_MS);
}

/** @param {(storage: Storage) => void} use A browser may deny storage to a file or to a CI server's sandbox. */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // The theme then lasts until the page is left.
  }
}

function switchTheme() {
  const settings = document.documentElement.dataset;
  const isDark = settings.theme ? settings.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = (settings.theme = isDark ? 'light' : 'dark');
  withStorage((storage) => storage.setItem(THEME_KEY, theme));
}

/** @param {HTMLElement} square Its first tests are markup, and the others are places in the report's list. */
function listAllTests(square) {
  const tests = all(document, '#test-list > li');
  const items = (square.dataset.tests ?? '').split(' ').map((number) => {
    const [item, link, test] = [document.createElement('li'), document.createElement('a'), tests[Number(number)]];
    Object.assign(link, { href: `#${test.id}`, textContent: one(test, '.title').textContent });
    item.append(link, ' ', one(test, 'small').cloneNode(true));
    return item;
  });
  one(square, '.tests .rest').replaceWith(...items);
  one(items[0], 'a').focus();
}

function nameDiscs() {
  const tip = Object.assign(document.createElement('div'), { id: 'tip', hidden: true, ariaHidden: 'true' });
  document.body.append(tip);
  const follow = (/** @type {Event} */ event) => {
    const disc = targetOf(event);
    tip.hidden = !disc.matches('a.disc');
    if (tip.hidden) return;
    const { left, top } = disc.getBoundingClientRect();
    tip.textContent = disc.ariaLabel;
    tip.style.left = '0';
    tip.style.left = `${Math.max(4, Math.min(left, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${top - tip.offsetHeight - 4}px`;
  };
  document.addEventListener('mouseover', follow);
  document.addEventListener('focusin', follow);
  document.addEventListener('scroll', () => (tip.hidden = true));
}

/** The report holds no absolute path. One that is opened from a disk can work it out. */
function linkToEditor() {
  for (const spec of /** @type {HTMLAnchorElement[]} */ (all(document, 'a[data-editor]'))) {
    const href = `vscode://file${spec.pathname}:${spec.dataset.line}`;
    if (spec.protocol === 'file:') spec.after(Object.assign(document.createElement('a'), { href, textContent: spec.dataset.editor }));
  }
}

export function addTools() {
  withStorage((storage) => {
    const theme = storage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  });
  nameDiscs();
  linkToEditor();
  document.addEventListener('click', (event) => {
    const target = targetOf(event);
    if (target.matches('.copy')) copy(target);
    else if (target.matches('.all-tests')) listAllTests(/** @type {HTMLElement} */ (target.closest('.square')));
    else if (target.closest('#theme')) switchTheme();
  });
}
