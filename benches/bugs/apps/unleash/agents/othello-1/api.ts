import type { Page } from '@playwright/test';
import { expect } from '../../../../support/test.js';

export const P = 'projects/default';
export const F = `${P}/features`;
export type Call = [method: string, path: string, data?: unknown];

export const send = (page: Page, ...[method, path, data]: Call) =>
  page.request.fetch(path.startsWith('/') ? path : `/api/admin/${path}`, { method, data, headers: { 'content-type': 'application/json' } });

/** Sends a request that must succeed, and returns its body. */
export async function ok(page: Page, ...call: Call) {
  const response = await send(page, ...call);
  const text = await response.text();
  expect(response.status(), `${call[0]} ${call[1]}: ${text.slice(0, 200)}`).toBeLessThan(300);
  return /^[[{]/.test(text) ? JSON.parse(text) : text;
}
export async function answers(page: Page, status: number, ...call: Call) {
  expect.soft((await send(page, ...call)).status(), JSON.stringify(call).slice(0, 200)).toBe(status);
}
export const get = (page: Page, path: string) => ok(page, 'GET', path);
export const flag = (page: Page, name: string) => get(page, `${F}/${name}`);
export const env = async (page: Page, name: string, environment: string) => (await flag(page, name)).environments.find((e) => e.name === environment);
export const tags = async (page: Page, name: string) => (await get(page, `features/${name}/tags`)).tags.map((t) => `${t.type}:${t.value}`).sort();
export const names = (list: { name: string }[]) => list.map((item) => item.name);
export const rollout = (percent = '50', more = {}) => ({ name: 'flexibleRollout', parameters: { rollout: percent, stickiness: 'default', groupId: 'g' }, ...more });
