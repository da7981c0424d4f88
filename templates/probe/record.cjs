// Finds the record that a probe has just made, to open it again or to remove it. Othello reads the steps from the trace.
'use strict';

/**
 * @typedef {object} RecordWords Patterns for the labels of controls.
 * @property {string} edit
 * @property {string} [remove] Absent unless the config allows deleting.
 * @property {string} [confirm]
 */

class OwnRecord {
  /** @param {import('@playwright/test').Page} page @param {string} unique A part of its name. @param {RecordWords} words @param {() => Promise<void>} settle */
  constructor(page, unique, words, settle) {
    this.page = page;
    this.unique = unique;
    this.words = words;
    this.settle = settle;
    this.landing = page.url();
  }

  /** The field that holds its name, on the form that shows it again. */
  async open() {
    const { page, unique, words } = this;
    if (await this.#field()) {
      await page.reload();
      await this.settle();
      return this.#field();
    }
    if (await this.#click(await this.#row(), words.edit)) return this.#field();
    const link = page.getByRole('link', { name: unique }).first();
    if (await link.isVisible()) await this.#take(link);
    const isOnItsPage = await page.getByRole('heading', { name: unique }).first().isVisible();
    if (!(await this.#field()) && isOnItsPage) await this.#click(page, words.edit);
    return this.#field();
  }

  /** Only a control in its own row is sure to be about it, and about no other record. */
  async remove() {
    const { page, words } = this;
    if (!words.remove) return false;
    await page.goto(this.landing);
    await this.settle();
    if (!(await this.#click(await this.#row(), words.remove))) return false;
    const question = `${words.remove}|${words.confirm}`;
    const dialog = page.getByRole('dialog').or(page.getByRole('alertdialog')).last();
    const isAPageOfItsOwn = page.url() !== this.landing && (await page.getByText(this.unique).first().isVisible());
    const asker = (await dialog.isVisible()) ? dialog : isAPageOfItsOwn ? page : await this.#row();
    await this.#click(asker, question, ['button']);
    return page.url() === this.landing && !(await this.#row());
  }

  async #field() {
    const fields = this.page.locator('input:visible, textarea:visible');
    const values = await fields.evaluateAll((/** @type {HTMLInputElement[]} */ all) => all.map((own) => (own.type === 'search' ? '' : own.value)));
    const at = values.findIndex((value) => value.includes(this.unique));
    return at < 0 ? undefined : fields.nth(at);
  }

  async #row() {
    for (const role of /** @type {const} */ (['row', 'listitem'])) {
      const rows = this.page.getByRole(role).filter({ hasText: this.unique });
      if ((await rows.count()) === 1) return rows;
    }
  }

  /**
   * Clicks the one control that has such a label. Of several, none is sure to be the right one.
   * @param {import('@playwright/test').Locator | import('@playwright/test').Page | undefined} scope @param {string} label @param {('link' | 'button')[]} roles
   */
  async #click(scope, label, roles = ['link', 'button']) {
    for (const role of roles) {
      const control = scope?.getByRole(role, { name: new RegExp(label, 'i') });
      if (control && (await control.count()) === 1) return this.#take(control).then(() => true);
    }
    return false;
  }

  /** @param {import('@playwright/test').Locator} control */
  async #take(control) {
    await control.click();
    await this.settle();
  }
}

module.exports = { OwnRecord };
