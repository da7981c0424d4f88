import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from '../support/shop.ts';

const APP = `import { createServer } from 'node:http';
const PAGES = {
  '/': \`<h1>Join</h1><form method="post" action="/join-step-2">
    <label>Phone <input name="phone" type="tel" maxlength="11"></label><label>Mail <input name="mail" type="email"></label>
    <label>Note <input name="note"></label><label>Password <input name="pass" autocomplete="new-password"></label>
    <button>Create account</button></form><a href="/help/dashboard">Help</a>\`,
  '/join-step-2': '<h1>Joined</h1><p role="status">Nothing was incorrect.</p><a href="/account/settings">Account</a><button>Delete account</button>',
  '/account/settings': '<h1>Account</h1><button>Save changes</button><a href="/account/settings?tab=admin">Admin</a>',
};
createServer((request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(PAGES[request.url] ?? '')).listen(process.env.PORT, '127.0.0.1');`;

const SPEC = `import { expect, test } from '@playwright/test';
test('joins', async ({ page }) => {
  await page.goto('/');
  await page.getByLabel('Phone').fill('01234567891');
  await page.getByLabel('Mail').fill('tester01@example.com');
  await page.getByLabel('Note').fill('Call 090-87654321');
  await page.getByLabel('Password').fill(JSON.parse(process.env.LIST)[test.info().repeatEachIndex]);
  await page.getByRole('button').click();
  await expect(page.getByRole('status')).toHaveText('Nothing was incorrect.');
  await page.getByRole('link').click();
  await expect(page.getByRole('heading')).toHaveText('Account');
});`;

/** coverage.json without what differs between any two runs. A route may read a variable in place of a typed text that holds the password. */
function conclusionsOf(coverage: object) {
  const isIncidental = (name: string) => /^(analysis_date|started_at|duration_seconds|value|value_env|variables)$/.test(name);
  return JSON.parse(JSON.stringify(coverage, (name, value) => (isIncidental(name) ? undefined : value)));
}

test('a password that is also a text of the app changes no conclusion', ({ shop }) => {
  const address = `http://127.0.0.1:${shop.port}`;
  const awkward = [address, '/account/settings', 'join-step-2', 'dashboard', 'Delete account', 'incorrect', 'admin', '123456789', '87654321', 'tester01'];
  const passwords = ['tangerine-kayak-42', ...awkward];
  rmSync(join(shop.folder, 'tests'), { recursive: true });
  shop.write('server.js', APP);
  shop.write('tests/join.spec.ts', SPEC);
  shop.playwright([`--repeat-each=${passwords.length}`, '--workers=1'], { env: { LIST: JSON.stringify(passwords) } });

  const folders = readdirSync(join(shop.folder, 'test-results')).filter((name) => name.startsWith('join'));
  const [expected, ...others] = passwords.map((_, repeat) => {
    const folder = folders.find((name) => Number(name.match(/repeat(\d+)$/)?.[1] ?? 0) === repeat);
    shop.othello(['collect', '--fresh', `test-results/${folder}`]);
    return conclusionsOf(shop.othello(['analyze']));
  });
  expect(expected.pages.map(({ pattern }: { pattern: string }) => pattern)).toEqual(['/', '/account/settings', '/help/dashboard', '/join-step-2']);
  others.forEach((conclusions, at) => expect.soft(conclusions, awkward[at]).toEqual(expected));
});
