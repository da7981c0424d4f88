// A recorded page in a frame that runs nothing, with its controls outlined by their states.

import { discs } from './dom.js';
import { data, pictures } from './picture.js';

/** @import { Picture } from './picture.js' */

/** @type {Record<string, [number, string]>} Width in pixels on the screen, then line and colour. */
export const OUTLINES = {
  untested: [2.5, 'solid #e5261a'],
  failing: [4, 'double #b013c9'],
  touched: [2.5, 'dashed #d98200'],
  tested: [2, 'dotted #0f9d58'],
};
const PROLOGUE = `<!doctype html><meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'">`;
const STILL = `*, ::before, ::after, ::backdrop { animation-duration: 0s !important; animation-delay: 0s !important;
  transition: none !important; scroll-behavior: auto !important } html { scrollbar-width: none !important }
  [data-othello-faded] { opacity: 1 !important }
  [data-othello-cover], [data-othello-cover]::backdrop { opacity: 0 !important; visibility: hidden !important }`;

/**
 * @param {ParentNode} root
 * @returns {Generator<HTMLElement>} Every element, those in shadow trees too.
 */
function* elementsOf(root) {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll('*'))) {
    yield element;
    if (element.shadowRoot) yield* elementsOf(element.shadowRoot);
  }
}

/**
 * @param {HTMLElement} element
 * @returns {Generator<HTMLElement>} The element, and those that it is drawn in.
 */
function* lineOf(element) {
  for (let at = element; at; ) {
    yield at;
    const host = /** @type {ShadowRoot} */ (at.getRootNode()).host;
    at = /** @type {HTMLElement} */ (at.assignedSlot ?? at.parentElement ?? host);
  }
}

/** @param {HTMLElement} control A styled checkbox hides its input, so its label or its box stands in. */
function faceOf(control) {
  if (!control.matches('input, select')) return control;
  const labels = /** @type {HTMLInputElement} */ (control).labels ?? [];
  const [, ...around] = lineOf(control);
  const isSeen = (/** @type {HTMLElement} */ element) => {
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) > 4 && getComputedStyle(element).opacity !== '0';
  };
  return [control, ...labels, ...around.slice(0, 2)].find(isSeen) ?? control;
}

/**
 * Puts back what markup cannot hold: the shared sheets and images, and what was on top.
 * @param {Document} page
 * @param {Picture} picture
 */
function restore(page, picture) {
  const elements = [...elementsOf(page)];
  // The test's colour scheme decides how the page looks, not the reader's.
  const asRecorded = (/** @type {string} */ css) =>
    css.replace(/prefers-color-scheme\s*:\s*(dark|light)/g, (_, scheme) => `${(scheme === 'dark') === picture.dark ? 'min' : 'max'}-width:0`);
  const still = new /** @type {typeof window} */ (page.defaultView).CSSStyleSheet();
  still.replaceSync(STILL);
  for (const tree of [page, ...elements.map((element) => element.shadowRoot)]) tree?.adoptedStyleSheets.push(still);
  for (const element of elements.filter((element) => element.hasAttribute('data-othello-part'))) {
    const part = data(`part-${picture.parts[Number(element.dataset.othelloPart)]}`);
    if (element.localName === 'style') {
      element.textContent = asRecorded(part);
      element.setAttribute('media', asRecorded(element.getAttribute('media') ?? 'all'));
    } else {
      element.setAttribute('src', part);
    }
  }
  for (const element of elements) {
    if (element.matches('dialog[data-othello-modal]')) {
      element.removeAttribute('open');
      /** @type {HTMLDialogElement} */ (element).showModal();
    } else if (element.matches('[popover][data-othello-popover]:not(dialog[open])')) {
      element.popover = 'manual';
      element.showPopover();
    }
  }
  return elements;
}

/**
 * The layers that lie over a control, such as a date picker or a dialog.
 * @param {HTMLElement} face
 */
function coversOf(face) {
  const [line, box, page] = [[...lineOf(face)], face.getBoundingClientRect(), face.ownerDocument];
  // A page that has a menu open often makes all else ignore the pointer.
  const touchable = Object.assign(page.createElement('style'), { textContent: '* { pointer-events: auto !important }' });
  page.head.append(touchable);
  const above = [[0.5, 0.5], [0.1, 0.2], [0.9, 0.2], [0.1, 0.8], [0.9, 0.8]].flatMap(([x, y]) => {
    const stack = /** @type {HTMLElement[]} */ (/** @type {Document} */ (face.getRootNode()).elementsFromPoint(box.left + x * box.width, box.top + y * box.height));
    return stack.slice(0, Math.max(0, stack.findIndex((element) => line.includes(element))));
  });
  touchable.remove();
  const isALayer = (/** @type {HTMLElement} */ element) => {
    const { width, height } = element.getBoundingClientRect();
    // An icon or a floating label inside a field is no larger than the field.
    const isLarger = width > box.width + 8 || height > box.height + 8;
    return isLarger && !line.includes(element) && /absolute|fixed|sticky/.test(getComputedStyle(element).position);
  };
  const foreign = above.map((element) => [...lineOf(element)]).filter((own) => !own.includes(face));
  const layers = foreign.flatMap((own) => own.findLast(isALayer) ?? []);
  return layers.filter((layer) => !layer.matches('label'));
}

/**
 * Of the same control in several rows, the one nearest to the words that its locator has.
 * @param {HTMLElement[]} faces
 * @param {string | undefined} words
 */
function inRow(faces, words) {
  if (!words) return;
  const says = (/** @type {HTMLElement} */ element) => `${element.ariaLabel} ${element.textContent}`.replace(/\s+/g, ' ').includes(words);
  const distances = faces.map((face) => [...lineOf(face)].findIndex(says));
  return faces[distances.indexOf(Math.min(...distances.filter((distance) => distance >= 0)))];
}

export class Frame {
  /** @type {Map<HTMLElement, string>} The square that each outlined element stands for. */
  marks = new Map();
  /** @type {HTMLElement[]} */
  altered = [];
  /** @type {HTMLElement | undefined} */
  face;
  scale = 1;

  /**
   * @param {Picture} picture
   * @param {HTMLElement} stage
   * @param {(id: string) => boolean} isOutlined
   */
  constructor(picture, stage, isOutlined) {
    this.picture = picture;
    this.spot = Object.assign(document.createElement('div'), { className: 'spot', hidden: true });
    this.element = document.createElement('iframe');
    // The same origin lets this script measure the page. Without `allow-scripts`, nothing in it can use that.
    this.element.setAttribute('sandbox', 'allow-same-origin');
    this.element.inert = true;
    this.element.title = document.body.dataset.picture ?? '';
    this.element.srcdoc = PROLOGUE + data(`picture-${pictures.indexOf(picture)}`);
    this.element.style.cssText = `width:${picture.width}px;height:${picture.height}px;opacity:0;color-scheme:${picture.dark ? 'dark' : 'light'}`;
    const loaded = new Promise((resolve) => this.element.addEventListener('load', resolve));
    this.ready = loaded.then(() => this.draw(isOutlined));
    stage.replaceChildren(this.spot, this.element);
  }

  get view() {
    return this.element.contentWindow;
  }

  /** @param {(id: string) => boolean} isOutlined */
  async draw(isOutlined) {
    const page = this.element.contentDocument;
    if (!page) return;
    // Opening a dialog in the frame takes the focus.
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const elements = restore(page, this.picture);
    this.element.blur();
    window.focus();
    focused.focus({ preventScroll: true });
    // An icon's font moves what stands beside it, and loads only once the page is laid out.
    page.documentElement.getBoundingClientRect();
    await Promise.allSettled([page.fonts.ready, ...[...page.images].map((image) => image.decode())]);
    for (const element of elements) {
      const id = this.picture.squares[Number(element.dataset?.othelloMark)];
      if (id && isOutlined(id)) this.marks.set(faceOf(element), id);
    }
    for (const [face, id] of this.marks) {
      const [width, line] = OUTLINES[discs.get(id)?.dataset.state ?? 'untested'];
      face.style.setProperty('outline', `calc(${width} * var(--othello-pixel)) ${line}`, 'important');
      face.style.setProperty('outline-offset', 'calc(-1 * var(--othello-pixel))', 'important');
    }
    this.element.style.opacity = '';
  }

  /** The frame keeps its recorded size, so that media queries hold. @param {number} scale */
  zoom(scale) {
    this.scale = scale;
    this.element.style.scale = String(scale);
    this.element.contentDocument?.documentElement?.style.setProperty('--othello-pixel', `${1 / Math.max(scale, 0.5)}px`);
    this.placeSpot();
  }

  /** Scrolls the page and its panes to a square, and rings it. `scrollIntoView` would move the report too. @param {string} id */
  select(id) {
    const faces = [...this.marks].filter(([, own]) => own === id).map(([face]) => face);
    const visible = faces.filter((own) => own.checkVisibility());
    const [face, view] = [inRow(visible, discs.get(id)?.dataset.row) ?? visible[0] ?? faces[0], this.view];
    this.face = face;
    for (const pane of face && view ? [...lineOf(face)].slice(1) : []) {
      const isPage = pane === view?.document.documentElement;
      const box = isPage ? new DOMRect(0, 0, view.innerWidth, view.innerHeight) : pane.getBoundingClientRect();
      const { top, bottom, left, right } = face.getBoundingClientRect();
      const margin = isPage ? box.height / 10 : 0;
      if (top < box.top || bottom > box.bottom - margin) pane.scrollTop += top - box.top - box.height / 3;
      if (left < box.left || right > box.right) pane.scrollLeft += left - box.left - box.width / 3;
    }
    this.uncover(face ? [face] : []);
    this.placeSpot();
  }

  /** A snapshot may be from the middle of a fade, or have something open over a control. @param {HTMLElement[]} faces */
  uncover(faces) {
    for (const element of this.altered.splice(0)) {
      delete element.dataset.othelloFaded;
      delete element.dataset.othelloCover;
    }
    const around = new Set(faces.flatMap((face) => [...lineOf(face)]));
    const faded = [...around].filter((element) => getComputedStyle(element).opacity !== '1' && !element.matches(':disabled, [aria-disabled="true"]'));
    const covers = faces.flatMap(coversOf).filter((cover) => !around.has(cover));
    for (const element of faded) element.dataset.othelloFaded = '';
    for (const element of covers) element.dataset.othelloCover = '';
    this.altered = [...faded, ...covers];
  }

  placeSpot() {
    const box = this.face?.getBoundingClientRect();
    this.spot.hidden = !box;
    if (!box) return;
    const [left, top, width, height] = [box.left, box.top, box.width, box.height].map((length) => length * this.scale);
    this.spot.style.cssText = `left:${left - 4}px;top:${top - 4}px;width:${width + 8}px;height:${height + 8}px`;
  }

  /** @param {MouseEvent} event */
  squareAt(event) {
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y] = [(event.clientX - left) / this.scale, (event.clientY - top) / this.scale];
    let hit = this.element.contentDocument?.elementFromPoint(x, y);
    for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
    return [...(hit ? lineOf(/** @type {HTMLElement} */ (hit)) : [])].map((at) => this.marks.get(at)).find(Boolean);
  }
}
