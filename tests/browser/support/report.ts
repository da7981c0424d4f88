import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, type Locator, type Page } from '@playwright/test';
import axe from 'axe-core';
import { ROOT, test as base, type Shop } from './shop.js';

/** Every test fails if the report requests anything, logs anything, throws or opens a dialog. */
export const test = base.extend<{ quiet: void }>({
  quiet: [
    async ({ page, context }, use) => {
      await context.grantPermissions(['clipboard-read', 'clipboard-write']);
      const noise: string[] = [];
      page.on('request', (request) => /^data:|^file:.*\/index\.html/.test(request.url()) || noise.push(request.url()));
      page.on('console', (message) => noise.push(message.text()));
      page.on('pageerror', (error) => noise.push(error.message));
      page.on('popup', (popup) => noise.push(popup.url()));
      page.on('dialog', (dialog) => {
        noise.push(dialog.message());
        return dialog.dismiss();
      });
      await use();
      expect(noise).toEqual([]);
    },
    { auto: true },
  ],
});

/** Collects and analyzes one of the recordings under fixtures/. */
export function measure(shop: Shop, recording: string, analyzeArgs: string[] = []) {
  shop.othello(['collect', join(ROOT, 'fixtures', recording)]);
  shop.othello(['analyze', ...analyzeArgs]);
}

export async function openReport(page: Page, shop: Shop, args: string[] = []) {
  const { files } = shop.othello(['report', ...args]);
  await page.goto(pathToFileURL(join(shop.folder, files.html)).href);
}

export const copied = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

export const row = (page: Page, title: string) =>
  page.locator('.row').filter({ has: page.getByRole('heading', { name: title, exact: true }) });

export async function seriousViolations(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** The selection's ring is around `element`, and both are in the part of the picture that is on view. */
export async function expectSpotOn(host: Locator, element: Locator) {
  await expect(async () => {
    const [spot, box, view] = await Promise.all([host.locator('.spot'), element, host.locator('.window')].map((part) => part.boundingBox()));
    const middle = (rect: typeof box) => [rect!.x + rect!.width / 2, rect!.y + rect!.height / 2];
    const [[x, y], [spotX, spotY]] = [middle(box), middle(spot)];
    expect(Math.hypot(x - spotX, y - spotY)).toBeLessThan(2);
    expect(y).toBeGreaterThan(view!.y);
    expect(y).toBeLessThan(view!.y + view!.height);
  }).toPass({ timeout: 10_000 });
}
