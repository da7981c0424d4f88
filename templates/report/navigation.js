// Links to squares, the keyboard on the board, copying and the theme.

/** @param {Event} event */
const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * @param {ParentNode | null | undefined} root
 * @param {string} selector
 */
const all = (root, selector) => /** @type {HTMLElement[]} */ ([...(root?.querySelectorAll(selector) ?? [])]);

const discs = new Map(all(document, 'a.disc').map((disc) => [disc.dataset.id, disc]));

/** @param {Element | null | undefined} row Its squares are markup in a `noscript` until they are needed. */
function unpack(row) {
  const packed = row?.querySelector('noscript');
  if (!packed) return;
  packed.outerHTML = packed.textContent ?? '';
  const own = all(row, 'a.disc');
  all(row, '.square').forEach((square, index) => (square.hidden = own[index].matches('.unmatched')));
}

/** @param {string} id */
function elementWith(id) {
  unpack(discs.get(id)?.closest('.row'));
  return document.getElementById(id);
}

/** @param {string} hash */
function elementAt(hash) {
  try {
    return elementWith(decodeURIComponent(hash.slice(1)));
  } catch {
    return null;
  }
}

/**
 * @param {Element | null} host
 * @param {HTMLElement} square
 */
function showPicture(host, square) {
  const page = /** @type {HTMLElement} */ (square.closest('.row')).dataset.page;
  host?.dispatchEvent(new CustomEvent('othello:show', { bubbles: true, detail: { id: square.id, page } }));
}

/** @param {HTMLElement} square Opens it alone in its row, and points it out on the board and in the picture. */
function select(square) {
  const row = square.closest('.row');
  const squares = all(row, '.square');
  const list = /** @type {HTMLElement} */ (square.parentElement);
  for (const other of squares) other.toggleAttribute('open', other === square);
  for (const disc of all(document, '.disc[aria-current]')) disc.ariaCurrent = null;
  const disc = all(row, '.discs a')[squares.indexOf(square)];
  disc.ariaCurrent = 'true';
  if (!square.querySelector('.tools')) {
    const tools = /** @type {HTMLTemplateElement} */ (document.getElementById('tools')).content;
    for (const code of all(square, 'pre')) code.previousElementSibling?.append(tools.cloneNode(true));
  }
  showPicture(square.closest('.split'), square);
  const isInView = square.offsetTop >= list.scrollTop && square.offsetTop + square.offsetHeight <= list.scrollTop + list.clientHeight;
  if (!isInView) list.scrollTop = square.offsetTop - 36;
  return disc;
}

/** @param {HTMLElement} square */
function selectAndLink(square) {
  history.replaceState(null, '', select(square).getAttribute('href'));
}

/** @param {HTMLElement | null} target Whatever a link leads to is shown, even if a filter hid it. */
function reveal(target) {
  if (!target) return;
  if (target.closest('.row [hidden], .row[hidden]')) document.querySelector('form')?.reset();
  if (target.matches('#test-list > *')) target.hidden = false;
  for (let around = target.closest('details'); around; around = around.parentElement?.closest('details') ?? null) {
    around.open = true;
  }
  if (!target.matches('.square')) return target.scrollIntoView();
  select(target);
  target.closest('.row')?.scrollIntoView({ block: 'nearest' });
  target.querySelector('summary')?.focus({ preventScroll: true });
}

/** @param {HTMLElement} button */
async function copy(button) {
  const code = /** @type {HTMLElement} */ (button.closest('h4')?.nextElementSibling);
  // Where the clipboard is out of reach, the text is at least selected.
  getSelection()?.selectAllChildren(code);
  await navigator.clipboard?.writeText(code.textContent ?? '').then(
    () => (button.textContent = document.body.dataset.copied ?? ''),
    () => {},
  );
}

function switchTheme() {
  const settings = document.documentElement.dataset;
  const isDark = settings.theme ? settings.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  settings.theme = isDark ? 'light' : 'dark';
}

document.addEventListener('click', (event) => {
  const target = targetOf(event);
  const link = target.closest('a');
  const linked = link && elementAt(link.hash);
  const heading = target.closest('.square > summary');
  if (link && linked?.matches('.square') && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    history.pushState(null, '', link.hash);
    reveal(linked);
  } else if (heading?.parentElement?.matches(':not([open])')) {
    event.preventDefault();
    selectAndLink(heading.parentElement);
  } else if (target.matches('.line h3')) {
    target.closest('.row')?.querySelector('.drawer')?.toggleAttribute('open');
  } else if (target.matches('.tools button')) {
    copy(target);
  } else if (target.closest('#theme')) {
    switchTheme();
  }
});

document.addEventListener(
  'toggle',
  (event) => {
    const drawer = targetOf(event);
    if (drawer.matches('.drawer[open]') && !drawer.querySelector('.viewer')) {
      unpack(drawer.closest('.row'));
      showPicture(drawer.querySelector('.split'), all(drawer, '.square[open]')[0] ?? all(drawer, '.square')[0]);
    }
  },
  true,
);

document.addEventListener('othello:pick', (event) => {
  const { id, isStep } = /** @type {CustomEvent<{id: string, isStep: boolean}>} */ (event).detail;
  const square = /** @type {HTMLElement} */ (elementWith(id));
  if (targetOf(event).closest('.row')?.contains(square) && !square.hidden) selectAndLink(square);
  else if (!isStep) location.hash = encodeURIComponent(id);
  for (const link of all(targetOf(event).parentElement, '.gaps a')) {
    link.classList.toggle('shown', elementAt(link.getAttribute('href') ?? '') === square);
  }
});

/** The board is one stop for Tab in each row. Arrows move within it, and Escape comes back from a square. */
function steerBoard() {
  for (const disc of all(document, '.discs a + a')) disc.tabIndex = -1;
  document.addEventListener('keydown', (event) => {
    const target = targetOf(event);
    const row = target.closest('.row');
    if (row && event.key === 'Escape') {
      row.querySelector('.drawer')?.removeAttribute('open');
      (all(row, '.disc[aria-current]')[0] ?? all(row, '.disc')[0]).focus();
    }
    if (!target.matches('a.disc')) return;
    const [rows, own] = [all(document, '.row:not([hidden])'), all(row, '.discs a')];
    const at = own.indexOf(target);
    const inRow = (/** @type {number} */ step) => {
      const others = all(rows[rows.indexOf(/** @type {HTMLElement} */ (row)) + step], '.discs a');
      return others[at] ?? others.at(-1);
    };
    const moves = { ArrowLeft: own[at - 1], ArrowRight: own[at + 1], ArrowUp: inRow(-1), ArrowDown: inRow(1), Home: own[0], End: own.at(-1) };
    const next = moves[/** @type {keyof moves} */ (event.key)];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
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

/** The riskiest gaps share one picture, which follows the pointer and the focus. */
function previewRiskiest() {
  const links = all(document, '#riskiest .gaps a');
  const preview = (/** @type {HTMLElement} */ link) => {
    for (const other of links) other.classList.toggle('shown', other === link);
    const square = elementAt(link.getAttribute('href') ?? '');
    if (square) showPicture(link.closest('.split'), square);
  };
  for (const link of links) {
    link.addEventListener('mouseenter', () => preview(link));
    link.addEventListener('focus', () => preview(link));
  }
  links.find((link) => {
    preview(link);
    return document.querySelector('#riskiest .viewer');
  });
}

steerBoard();
nameDiscs();
previewRiskiest();
addEventListener('hashchange', () => reveal(elementAt(location.hash)));
reveal(elementAt(location.hash));

// A link in a cell of the viewpoint matrix leads away from it.
addEventListener('click', (event) => {
  /** @type {HTMLElement | null | undefined} */ (targetOf(event).closest('a')?.closest('[popover]'))?.hidePopover();
});
