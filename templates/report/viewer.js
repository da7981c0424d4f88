// The picture beside an open row of the board, which scrolls, zooms, and leads to its controls.

import { all, discs, fromTemplate, isGap, one } from './dom.js';
import { Frame, OUTLINES } from './frame.js';
import { pictureOf, pictures } from './picture.js';

/** @import { Picture } from './picture.js' */

const MAX_HEIGHT = 480;

class Viewer {
  /** @type {Frame | undefined} */
  frame;
  selected = '';

  /**
   * @param {HTMLElement} host
   * @param {(id: string) => void} onPick
   */
  constructor(host, onPick) {
    this.root = fromTemplate('viewer', '.viewer');
    this.window = one(this.root, '.window');
    this.zoom = one(this.root, '.zoom');
    host.append(this.root);
    host.classList.add('pictured');
    for (const sample of all(this.root, '[data-state]')) sample.style.outline = OUTLINES[sample.dataset.state ?? ''].join('px ');
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.root);
    this.window.addEventListener('scroll', () => {
      this.frame?.view?.scrollTo(this.frame.view.scrollX, this.window.scrollTop / this.frame.scale);
      this.frame?.placeSpot();
    });
    this.window.addEventListener('mousemove', (event) => {
      const id = this.frame?.squareAt(event);
      this.window.style.cursor = id ? 'pointer' : '';
      this.window.title = (id && discs.get(id)?.ariaLabel) ?? '';
    });
    this.window.addEventListener('click', (event) => {
      const id = this.frame?.squareAt(event);
      if (id) onPick(id);
    });
    this.zoom.addEventListener('click', () => {
      this.zoom.ariaPressed = String(this.zoom.ariaPressed !== 'true');
      this.reveal();
    });
  }

  /**
   * @param {string} id
   * @param {Picture} picture
   */
  show(id, picture) {
    this.selected = id;
    if (picture !== this.frame?.picture) this.load(picture);
    one(this.root, '.absent').hidden = id === picture.page || picture.squares.includes(id);
    this.reveal();
  }

  /** @param {Picture} picture */
  load(picture) {
    one(this.root, '.address').textContent = picture.page.replace(/^page:/, '');
    this.listViews(picture);
    // A link stands for its page, and matters here only while that page is a gap.
    this.frame = new Frame(picture, one(this.root, '.stage'), (id) => isGap(id) || !id.startsWith('page:'));
    this.frame.ready.then(() => this.reveal());
    this.window.scrollTo(0, 0);
  }

  /** @param {Picture} current */
  listViews(current) {
    const views = pictures.filter((picture) => picture.page === current.page);
    const buttons = views.map((view) => {
      const alike = views.filter((other) => other.label === view.label);
      const button = document.createElement('button');
      button.textContent = alike.length > 1 ? `${view.label} (${alike.indexOf(view) + 1}/${alike.length})` : view.label;
      button.ariaPressed = String(view === current);
      button.addEventListener('click', () => {
        this.show(this.selected, view);
        one(this.root, '.views [aria-pressed="true"]').focus();
      });
      return button;
    });
    one(this.root, '.views').replaceChildren(...(views.length > 1 ? buttons : []));
  }

  /** The window around the frame scrolls for it. */
  fit() {
    const { frame } = this;
    if (!frame || !this.window.clientWidth) return;
    const { width, height } = frame.picture;
    const scale = this.zoom.ariaPressed === 'true' ? 1 : Math.min(1, this.window.clientWidth / width, MAX_HEIGHT / height);
    const size = (/** @type {number} */ length) => `width:${Math.floor(width * scale)}px;height:${Math.floor(length * scale)}px`;
    one(this.root, '.stage').style.cssText = size(height);
    one(this.root, '.extent').style.cssText = size(Math.max(height, frame.view?.document.documentElement?.scrollHeight ?? 0));
    this.window.style.maxHeight = `${Math.floor(height * scale)}px`;
    frame.zoom(scale);
  }

  reveal() {
    const { frame } = this;
    this.fit();
    frame?.select(this.selected);
    if (!frame?.face || !frame.view) return;
    const across = frame.face.getBoundingClientRect().left * frame.scale - this.window.clientWidth / 3;
    this.window.scrollTo(across, frame.view.scrollY * frame.scale);
  }
}

/** @type {WeakMap<HTMLElement, Viewer>} */
const viewers = new WeakMap();

/**
 * @param {HTMLElement} row
 * @param {string} id
 * @param {(id: string) => void} onPick Takes a click on an outline.
 */
export function showPicture(row, id, onPick) {
  const current = viewers.get(row)?.frame?.picture;
  const picture = pictureOf(id, row.dataset.page, current) ?? current;
  if (!picture) return;
  const viewer = viewers.get(row) ?? new Viewer(one(row, '.split'), onPick);
  viewers.set(row, viewer);
  viewer.show(id, picture);
}
