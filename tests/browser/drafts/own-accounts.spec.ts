import { expect } from '@playwright/test';
import { test } from '../support/shop.ts';
import { Loop } from './loop.ts';

const HELPERS = `import { test as base } from '@playwright/test';
export { expect } from '@playwright/test';
export const test = base.extend({
  login: async ({ context, baseURL }, use) => {
    let name;
    await use(async () => {
      name = await (await fetch(baseURL + '/users', { method: 'POST' })).text();
      await context.addCookies([{ name: 'user', value: name, url: baseURL }]);
      return { name };
    });
    await fetch(baseURL + '/users/' + name, { method: 'DELETE' });
  },
});`;

const STARTER = `import { expect, test as base } from '../helpers.js';
const test = base.extend({ heading: async ({}, use) => use('Journal') });
test('the journal opens', async ({ page, login, heading }) => {
  const user = await login();
  await page.goto(\`/users/\${user.name}/journal\`);
  await expect(page.getByRole('heading')).toHaveText(heading);
});`;

test('a draft makes an account of its own, as the tests of its project do', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/', 'journal-app.js');
  loop.configure({ allow: ['write'] });
  shop.write('helpers.js', HELPERS);
  shop.write('tests/starter.spec.ts', STARTER);
  expect(shop.measure().pages).toMatchObject([{ pattern: '/users/:slug/journal' }]);
  expect(loop.finish().tests.failed).toBe(0);
  expect(loop.square('Add').state).toBe('tested');
  shop.playwright([]);
  shop.write('bug', '');
  expect(shop.playwright(['--grep', 'valid input'], { status: 1 })).toMatch(/\d+ failed/);
});
