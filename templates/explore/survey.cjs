// Runs in the page, and tells the explorer what there is to follow and to operate. Othello's own list comes from the trace.
'use strict';

/**
 * @typedef {{ url: string, label: string, selectors: string[], list: string, isInFooter: boolean }} Link `list` is the same for the links of one list of data.
 *
 * @typedef {object} Control
 * @property {string} signature It is the same after a reload.
 * @property {string} mark It is the same on a page for another record too.
 * @property {string} slot Its place in the markup, which its neighbours and the other rows share.
 * @property {string} css
 * @property {string} label
 * @property {string[]} selectors Those of the config that match it.
 * @property {'opener' | 'item' | 'button' | 'sorter' | 'choice' | 'submit' | 'none'} use An item is a tab, or an entry of a menu. A sorter is in a table's head.
 * @property {number[]} options For a `select`, the indexes of those to try.
 * @property {boolean} isCovered
 *
 * @typedef {{ url: string, links: Link[], controls: Control[], language: string, asksForPassword: boolean, isLoading: boolean }} Survey
 */

/** @param {string[]} configured The config's selectors. @returns {Survey} */
function survey(configured) {
  const OPENER = 'summary, [aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [data-toggle], [data-bs-toggle], [popovertarget]';
  const ITEM = '[role=tab], [role^=menuitem], [role=treeitem]';
  const CHOICE = 'select, [type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch], [role=option], [role=combobox]';
  const BUTTON = 'button, a, [role=button], [role=link], input[type=button], input[type=submit], [onclick], [hx-get], [phx-click]';
  const OPERABLE = `${OPENER}, ${ITEM}, ${CHOICE}, ${BUTTON}, input:not([type=hidden]), textarea`;
  const NAVIGATION = 'nav, [role=navigation], [role=menu], [role=menubar], [role=tablist]';
  const MOST_OPTIONS = 12;

  /** @param {Document | ShadowRoot} root @returns {HTMLElement[]} */
  const elementsIn = (root) => [...root.querySelectorAll('*')].flatMap((element) => [/** @type {HTMLElement} */ (element), ...(element.shadowRoot ? elementsIn(element.shadowRoot) : [])]);
  /** @param {Element} element @returns {Element[]} */
  const lineage = (element) => {
    const parent = element.parentElement ?? /** @type {ShadowRoot} */ (element.parentNode)?.host;
    return parent ? [...lineage(parent), element] : [element];
  };
  const slotOf = (/** @type {Element} */ element) => lineage(element).map(({ localName }) => localName).join('>');
  const stepTo = (/** @type {Element} */ element) => `${CSS.escape(element.localName)}:nth-child(${[...(element.parentNode?.children ?? [])].indexOf(element) + 1})`;
  const selectorsOf = (/** @type {Element} */ element) => configured.filter((selector) => element.closest(selector));

  /** @param {any} element */
  function labelOf(element) {
    const isField = element.matches('select, textarea, input:not([type=button], [type=submit])');
    const own = isField ? element.labels?.[0]?.textContent : element.textContent.trim() || element.value;
    const icon = element.querySelector('[aria-label], [alt], [data-testid], [class*=icon], i');
    const named = ['aria-label', 'alt', 'data-testid', 'class'].map((name) => icon?.getAttribute(name));
    const texts = [element.getAttribute('aria-label'), own, element.title, element.name, element.dataset?.testid, ...named];
    return String(texts.find(Boolean) ?? '').replace(/\s+/g, ' ').trim().slice(0, 100);
  }

  /** @param {Element} element */
  function isShown(element) {
    const { width, height, right } = element.getBoundingClientRect();
    return width > 1 && height > 1 && right + scrollX > 0 && element.checkVisibility({ checkVisibilityCSS: true }) && !element.closest('[inert]');
  }

  /** React and Vue keep an element's own handler on it, so a plain `div` can be known for a control. @param {any} element */
  function hasAHandler(element) {
    const keys = Reflect.ownKeys(element).filter((key) => /^__reactProps|_vei/.test(String(key)));
    const handles = keys.some((key) => element[key]?.onClick);
    return handles && getComputedStyle(element).cursor === 'pointer' && !element.closest(OPERABLE) && !element.querySelector(OPERABLE);
  }

  /** Any other link does what a script makes of it, which only a click shows. @param {Element} element */
  function isAPlainLink(element) {
    const href = element.getAttribute('href');
    const isScripted = element.getAttributeNames().some((name) => /^on|-(method|confirm|remote|toggle)$|^hx-/.test(name));
    return element.matches('a') && Boolean(href) && !/^(#(?![/!])|javascript:)/i.test(href ?? '') && !isScripted;
  }

  /** @param {any} element @returns {Control['use']} */
  function useOf(element) {
    if (element.matches(':disabled, [aria-disabled=true], [role=tab][aria-selected=true], [type=radio]:checked, [type=file], [type=reset]')) return 'none';
    if (element.matches(CHOICE)) return 'choice';
    if (element.matches(ITEM)) return 'item';
    if (element.matches(OPENER)) return 'opener';
    if (element.closest('thead, [role=columnheader]')) return 'sorter';
    // The markup of a form that posts already says what it would send.
    if (element.type === 'submit' && element.form) return element.form.getAttribute('method')?.toLowerCase() === 'post' && element.getAttribute('type') ? 'none' : 'submit';
    return element.matches('textarea, input:not([type=button], [type=submit])') ? 'none' : 'button';
  }

  // A click waits for its control to stand still.
  for (const animation of document.getAnimations()) {
    if (animation.playbackRate !== 0 && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
  const corner = document.elementFromPoint(2, 2);
  const fillsTheWindow = (/** @type {Element} */ element) => getComputedStyle(element).position === 'fixed' && element.clientWidth * element.clientHeight > 0.8 * innerWidth * innerHeight;
  const overlay = document.querySelector('dialog:modal') ?? (corner && lineage(corner).find(fillsTheWindow));

  /** @param {Element} element */
  function isCovered(element) {
    if (!overlay) return false;
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    return !lineage(element).includes(overlay) && !element.contains(hit);
  }

  /** @type {Link[]} */
  const links = [];
  /** @type {Map<string, Control>} */
  const controls = new Map();
  for (const element of elementsIn(document)) {
    if (isAPlainLink(element)) {
      const href = element.getAttribute('href') ?? '';
      // A link to a translation leads to the same page, and may change the session's language.
      const isATranslation = (element.getAttribute('hreflang') ?? document.documentElement.lang) !== document.documentElement.lang;
      if (isATranslation || element.hasAttribute('download') || !URL.canParse(href, document.baseURI)) continue;
      const list = element.closest(NAVIGATION) ? '' : slotOf(element);
      links.push({ url: new URL(href, document.baseURI).href, label: labelOf(element), selectors: selectorsOf(element), list, isInFooter: Boolean(element.closest('footer, [role=contentinfo]')) });
    } else if (element.matches(OPERABLE) || hasAHandler(element)) {
      // A styled box hides its input, and is operated through its label.
      const face = [element, ...(element.matches('[type=checkbox], [type=radio]') ? (/** @type {HTMLInputElement} */ (element).labels ?? []) : [])].find(isShown);
      if (!face) continue;
      const [slot, label, use] = [slotOf(element), labelOf(element), useOf(element)];
      const name = label.replace(/\d+/g, '0');
      const options = element instanceof HTMLSelectElement && element.length <= MOST_OPTIONS ? [...element.options] : [];
      const signature = `${slot} ${name}`;
      if (controls.has(signature)) continue;
      controls.set(signature, {
        signature,
        mark: element.closest('tbody, [role=row]') ? slot : `${element.localName} ${element.getAttribute('name')?.replace(/\d+/g, '0') ?? name}`,
        slot,
        css: lineage(face).slice(1).map(stepTo).join(' > '),
        label,
        selectors: selectorsOf(element),
        use: element.matches('select') && options.length < 2 ? 'none' : use,
        options: options.filter((option) => !option.selected && !option.disabled).map(({ index }) => index),
        isCovered: isCovered(face),
      });
    }
  }
  const asksForPassword = [...document.querySelectorAll('input[type=password]')].some(isShown);
  const isLoading = [...document.querySelectorAll('[aria-busy=true], [class*=skeleton i]')].some(isShown);
  return { url: location.href, isLoading, links, controls: [...controls.values()], language: document.documentElement.lang, asksForPassword };
}

module.exports = { survey };
