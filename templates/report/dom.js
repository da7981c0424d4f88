// Ways to find the report's own elements.

/**
 * @param {ParentNode | null | undefined} root
 * @param {string} selector
 */
export const all = (root, selector) => /** @type {HTMLElement[]} */ ([...(root?.querySelectorAll(selector) ?? [])]);

/**
 * @param {ParentNode} root
 * @param {string} selector For an element that is known to be there.
 */
export const one = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * @param {string} template Its id.
 * @param {string} selector
 */
export function fromTemplate(template, selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById(template));
  return /** @type {HTMLElement} */ (one(content, selector).cloneNode(true));
}

/** The board's disc for each page and control, by its id. */
export const discs = new Map(all(document, 'a.disc').map((disc) => [disc.dataset.id, disc]));

/** @param {string | null} id */
export const isGap = (id) => Boolean(id && discs.get(id)?.hasAttribute('data-risk'));
