import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { connect } from '../../../../fixtures/lab/mcp/client.js';
import { launchOptions } from '../../../../fixtures/support/chromium.js';
import { ROOT, type Shop, test } from '../../support/shop.js';

const SERVER = join(ROOT, 'target/tools/fast-mcp/node_modules/@tontoko/fast-playwright-mcp/cli.js');

interface Instruction {
  id: string;
  target: string;
  mcp: object;
  access?: { project: string };
}

/** Runs the suite, and plans every gap. */
function planAll(shop: Shop, env: Record<string, string> = {}, config = '') {
  shop.write('othello.yml', `plan: {pages: 999, controls: 999, viewpoints: 0}\ncoverage_threshold: {target_percentage: 100}\n${config}`);
  shop.playwright([], { env });
  shop.othello(['collect'], { env });
  const coverage = shop.othello(['analyze']);
  const instructions: Instruction[] = shop.othello(['plan', '--mcp']).test_instructions;
  return { coverage, instructions };
}

/** Runs each batch in a new browser, and returns what the server showed at its end. */
async function replay(shop: Shop, batches: string[], options: string[] = []) {
  const app = spawn(process.execPath, ['server.js'], { cwd: shop.folder, env: { PORT: String(shop.port) } });
  try {
    await once(app.stdout, 'data');
    shop.write('mcp.json', JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }));
    const paths = ['--config', join(shop.folder, 'mcp.json'), '--output-dir', join(shop.folder, 'mcp-output')];
    const mcp = await connect([SERVER, ...paths, '--headless', '--isolated', '--no-sandbox', '--save-trace', ...options]);
    const endings = new Map<string, string>();
    try {
      for (const batch of new Set(batches)) {
        const reply = await mcp.call('browser_batch_execute', JSON.parse(batch));
        endings.set(batch, reply.slice(reply.indexOf('### Final State')));
        await mcp.call('browser_close');
      }
    } finally {
      await mcp.close();
    }
    return endings;
  } finally {
    app.kill();
    await once(app, 'exit');
  }
}

/** What the server's snapshot has if it shows a square. */
function signOf(square: { pattern?: string; role: string; names: string[] }) {
  if (square.pattern) return new RegExp(`Page URL:\\W* http://[\\d.:]+${square.pattern.replace(':id', '\\d+')}(\\?|\\s)`);
  const names = square.names.map((name) => name.replace(/[^\p{L}\p{N} ]/gu, '\\$&'));
  return new RegExp(`${square.role} "(${names.join('|')})"`);
}

test.beforeAll(() => {
  const outward = Object.values(networkInterfaces()).flat().filter((address) => !address?.internal);
  if (outward.length > 0) throw new Error('Run this through tests/ci/mcp.sh, which keeps the server on loopback');
});

test("each of the shop's batches ends at its target, and the server's traces can be collected", async ({ shop }) => {
  const { coverage, instructions } = planAll(shop);
  // The snapshot has no name for a readout, so its page stands for it.
  const readouts = coverage.readouts.map(({ id, pages }: { id: string; pages: string[] }) => ({ id, pattern: pages[0] }));
  const squares = [...coverage.pages, ...coverage.controls, ...readouts];
  const logins = [
    { options: [], own: instructions.filter(({ access }) => access?.project !== 'signed-in') },
    {
      options: ['--storage-state', join(shop.folder, 'playwright/.auth/user.json')],
      own: instructions.filter(({ access }) => access?.project === 'signed-in'),
    },
  ];
  for (const { options, own } of logins) {
    expect(own.length).toBeGreaterThan(3);
    const endings = await replay(shop, own.map(({ mcp }) => JSON.stringify(mcp)), options);
    for (const { id, mcp } of own) {
      expect.soft(endings.get(JSON.stringify(mcp)), id).toMatch(signOf(squares.find((square) => square.id === id)));
    }
  }

  shop.othello(['collect', '--workspace', 'replayed', 'mcp-output']);
  const replayed = shop.othello(['analyze', '--workspace', 'replayed']);
  const operated = replayed.controls.filter(({ state }: { state: string }) => state !== 'untested');
  expect(operated.map(({ name }: { name: string }) => name)).toEqual(expect.arrayContaining(['Size guide', 'Delete account']));
});

test('a batch passes a password, a dialog, a select, a key and a frame', async ({ shop }) => {
  const password = 'walnut-ferry-63';
  const html = JSON.stringify(readFileSync(join(import.meta.dirname, 'vault.html'), 'utf8'));
  shop.write(
    'server.js',
    `import { createServer } from 'node:http';
    createServer((_, response) => response.setHeader('content-type', 'text/html').end(${html}))
      .listen(process.env.PORT, '127.0.0.1', () => console.log('ready'));`,
  );
  rmSync(join(shop.folder, 'tests'), { recursive: true });
  shop.write(
    'tests/vault.spec.ts',
    `import { expect, test } from '@playwright/test';
    test('opens', async ({ page }) => {
      await page.goto('/');
      await page.getByLabel('Password').fill(process.env.VAULT_PASSWORD);
      await page.keyboard.press('Enter');
      page.once('dialog', (dialog) => dialog.accept());
      await page.getByText('Wipe').click();
      await page.getByLabel('Level').selectOption('High');
      await page.getByText('Dial').press('ArrowUp');
      await page.frameLocator('#inner').getByText('Knock twice').dblclick();
      await expect(page.getByText('Take the prize')).toBeVisible();
    });`,
  );
  // A batch leads to the first gap of its feature.
  const config = 'coverage: {ignore: [{name: Dial, reason: It is on the way to the prize.}]}';
  const { instructions } = planAll(shop, { VAULT_PASSWORD: password }, config);
  const planned = JSON.stringify(instructions.find(({ target }) => target.includes('Take the prize'))?.mcp);
  expect(planned).toContain('"text":"${VAULT_PASSWORD}","submit":true');

  const batch = planned.replace('${VAULT_PASSWORD}', password);
  // With only the second selector of each pair, the compiled locators have to find the elements.
  const byLocator = JSON.stringify(JSON.parse(batch, (key, value) => (key === 'selectors' ? value.slice(-1) : value)));
  const endings = await replay(shop, [batch, byLocator]);
  expect([...endings.values()]).toEqual(Array(2).fill(expect.stringContaining('button "Take the prize"')));
});
