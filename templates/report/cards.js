// The pictures on the cards of "What to test next". Each is cut to its form, and drawn only while it is near the screen.

import { all, discs, one } from './dom.js';
import { Frame } from './frame.js';
import { pictureOf } from './picture.js';

const MIN_SCALE = 0.55;
const MAX_SCALE = 0.7;
const MARGIN = 50;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {HTMLElement[]} faces */
function boxAround(faces) {
  const boxes = faces.map((face) => face.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  return new DOMRect(left, top, Math.max(...boxes.map((box) => box.right)) - left, Math.max(...boxes.map((box) => box.bottom)) - top);
}

/**
 * Where a window begins on one axis: around the whole form if that fits, and in any case around its lead.
 * @param {number} size The window's.
 * @param {[number, number]} form Its start and its end, as are the others.
 * @param {[number, number]} lead
 */
function startOf(size, form, lead) {
  const margin = clamp((size - (lead[1] - lead[0])) / 2, 10, MARGIN);
  return Math.min(Math.max((form[0] + form[1] - size) / 2, lead[1] + margin - size), lead[0] - margin);
}

/**
 * @param {Frame} frame
 * @param {HTMLElement} shot
 * @param {string} lead
 */
function crop(frame, shot, lead) {
  const [{ width, height }, { clientWidth, clientHeight }] = [frame.picture, shot];
  frame.select(lead);
  const { face, view } = frame;
  if (!face || !view) return frame.zoom(Math.min(1, clientWidth / width));
  const faces = [face, ...[...frame.marks.keys()].filter((own) => own.checkVisibility())];
  const size = boxAround(faces);
  const scale = clamp(Math.min(clientWidth / (size.width + 2 * MARGIN), clientHeight / (size.height + 2 * MARGIN)), MIN_SCALE, MAX_SCALE);
  // A card with many steps is taller than the recorded window, and nothing shows below that.
  const [across, down] = [Math.min(clientWidth / scale, width), Math.min(clientHeight / scale, height)];
  const corner = () => {
    const [form, own] = [boxAround(faces), boxAround([face])];
    return [startOf(across, [form.left, form.right], [own.left, own.right]), startOf(down, [form.top, form.bottom], [own.top, own.bottom])];
  };
  const wanted = corner()[1];
  view.scrollBy(0, wanted - clamp(wanted, 0, height - down));
  frame.uncover(faces);
  const [left, top] = corner();
  one(shot, '.stage').style.translate = `${-clamp(left, 0, width - across) * scale}px ${-clamp(top, 0, height - down) * scale}px`;
  frame.zoom(scale);
}

export function drawCards() {
  /** @type {Map<Element, (isNear: boolean) => void>} */
  const painters = new Map();
  const nearness = new IntersectionObserver((entries) => entries.forEach((entry) => painters.get(entry.target)?.(entry.isIntersecting)), { rootMargin: '600px' });
  for (const card of all(document, '.next')) {
    /** @type {string[]} */
    const ids = JSON.parse(card.dataset.ids ?? '[]');
    const page = /** @type {HTMLElement | undefined} */ (discs.get(ids[0])?.closest('.row'))?.dataset.page;
    const picture = pictureOf(ids[0], page);
    if (!picture || !(picture.squares.includes(ids[0]) || picture.page === ids[0])) continue;
    const shot = Object.assign(document.createElement('a'), { className: 'shot', tabIndex: -1, ariaHidden: 'true' });
    const stage = Object.assign(document.createElement('div'), { className: 'stage' });
    shot.setAttribute('href', one(card, 'h3 a').getAttribute('href') ?? '');
    shot.append(stage);
    one(card, 'header').after(shot);
    /** @type {Frame | undefined} */
    let frame;
    const fit = () => frame?.ready.then(() => frame && crop(frame, shot, ids[0]));
    new ResizeObserver(fit).observe(shot);
    painters.set(card, (isNear) => {
      stage.replaceChildren();
      frame = isNear ? new Frame(picture, stage, (id) => ids.includes(id)) : undefined;
      fit();
    });
    nearness.observe(card);
  }
}
