// The scripts' half of tests/expected/requests.json. src/ingest/trace/message.rs has the other.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ROOT, test } from '../support/shop.ts';

type Case = { about: string; request: string; headers?: Record<string, string>; body?: unknown; form: string; operation?: string; passes?: boolean; has_password?: boolean };
type Cases = { password: string; requests: Case[]; frames: { about: string; text: string; operation: string }[] };

const cases: Cases = JSON.parse(readFileSync(join(ROOT, 'tests/expected/requests.json'), 'utf8'));

/** The lab's tests send the text of `Inbox` once, and never that of `Tidy`. */
const persisted = (operationName: string, digits: string, passes: boolean): Case => ({
  about: `the lab's persisted ${operationName} with the hash ${digits}`,
  request: 'POST /api',
  body: { operationName, extensions: { persistedQuery: { version: 1, sha256Hash: digits.repeat(32) } } },
  form: 'POST persisted_operation',
  operation: `${operationName},${digits.repeat(6)}`,
  passes,
});

test('the scripts tell requests apart as Othello does, and the guard sends only what it was told to', async ({ shop, page }) => {
  // The guard is written only beside a probe, and a page that no test opened gets one.
  shop.write('othello.yml', JSON.stringify({ coverage: { known_pages: ['/about'] }, coverage_threshold: { target_percentage: 100 } }));
  shop.othello(['collect', join(ROOT, 'fixtures/lab/recorded/requests')]);
  shop.othello(['analyze']);
  shop.othello(['plan', '--faults']);
  shop.othello(['plan', '--drafts', 'tests/drafts']);
  const require = createRequire(join(shop.folder, 'package.json'));
  const { carries, identify, operationOfFrame } = require('./othello-out/faults/identity.cjs');
  const { vocabulary } = require('./othello-out/faults/plan.json');

  // This route stands for the server, and sees only what the guard lets go.
  await page.context().route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto(`http://127.0.0.1:${shop.port}/`);
  await require('./tests/drafts/othello-guard.cjs').holdBackWrites(page);

  for (const own of [...cases.requests, persisted('Inbox', '4e', true), persisted('Inbox', '7b', false), persisted('Tidy', '7b', false)]) {
    const [method, path] = own.request.split(' ');
    const init = { method, headers: own.headers, body: typeof own.body === 'string' ? own.body : JSON.stringify(own.body) };
    const [request, passes] = await Promise.all([
      page.waitForEvent('request'),
      page.evaluate(({ path, init }) => fetch(path, init).then((reply) => reply.ok, () => false), { path, init }),
    ]);
    const identity = identify(request, vocabulary);
    const form = [identity.method, identity.declares ?? []].flat().join(' ');
    expect
      .soft({ form, operation: identity.operation, passes, hasPassword: carries(request, cases.password) }, own.about)
      .toEqual({ form: own.form, operation: own.operation ?? '', passes: own.passes ?? false, hasPassword: own.has_password ?? false });
  }
  for (const { about, text, operation } of cases.frames) expect.soft(operationOfFrame(text, vocabulary), about).toBe(operation);
});
