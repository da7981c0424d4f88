// How the fault runner starts Playwright, and what it says when it cannot.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { Shop, test } from '../support/shop.ts';
import { Project, RUNNER } from './project.ts';

const FINISHES = `test('finishes', async ({ page }) => {
  await page.goto('/panel');
  await page.getByRole('button', { name: 'Finish' }).click();
  expect(await page.getByRole('heading').textContent()).toMatchSnapshot('heading.txt');
});`;
const SNAPSHOT = 'tests/heading.txt';

/** A project whose one test checks a snapshot. The config is to update it, in the way that its Playwright has for that. */
function snapshotProject(shop: Shop) {
  const project = new Project(shop, ['dead_control']);
  project.spec('panel.spec.ts', FINISHES);
  shop.write(SNAPSHOT, 'Finished');
  const settings = `updateSnapshots: '${process.env.OLD_PLAYWRIGHT ? 'all' : 'changed'}', snapshotPathTemplate: '{testDir}/{arg}{ext}', workers: 1`;
  shop.write('playwright.config.ts', shop.read('playwright.config.ts').replace('workers: 1', settings));
  return project;
}

test('the runner starts with the recorded config in another checkout, and updates no snapshot', ({ shop }) => {
  snapshotProject(shop);
  const config = shop.read('playwright.config.ts');
  const command = config.match(/node server\.m?js/)![0];
  shop.write('node_modules/.bin/serve-the-app', `#!/bin/sh\nexec ${command}\n`);
  chmodSync(join(shop.folder, 'node_modules/.bin/serve-the-app'), 0o755);
  shop.write('e2e.config.ts', config.replace(command, 'serve-the-app'));
  shop.write('playwright.config.ts', "throw new Error('This config is for other tests');");
  const path = `${join(shop.folder, 'node_modules/.bin')}:${process.env.PATH}`;
  shop.playwright(['--config', 'e2e.config.ts'], { env: { PATH: path } });
  shop.othello(['collect']);
  shop.othello(['analyze']);
  shop.othello(['plan', '--faults']);

  // The first checkout stays, and must not be taken for this one.
  const elsewhere = new Shop(`${shop.folder}, 2nd (copy)`, shop.port);
  cpSync(shop.folder, elsewhere.folder, { recursive: true, verbatimSymlinks: true });
  shop.write('e2e.config.ts', "throw new Error('This is the first checkout');");
  const { status, stdout, stderr } = elsewhere.run(process.execPath, [RUNNER], {});
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toContain('2 noticed, 0 unnoticed, 0 unclear, 0 not tried');
  expect(elsewhere.read(SNAPSHOT)).toBe('Finished');
});

test('a runner that cannot try its tests names the true cause', ({ shop }) => {
  const project = snapshotProject(shop);
  project.measure();
  shop.othello(['plan', '--faults']);
  const [config, spec] = [shop.read('playwright.config.ts'), shop.read('tests/panel.spec.ts')];
  shop.write('tests/data.setup.ts', "import { test } from '@playwright/test';\ntest('seeds', () => { throw new Error('No database'); });");
  const cases: [string, string, RegExp][] = [
    ['playwright.config.ts', `throw new Error('No .env file');\n${config}`, /No \.env file[^]*could not start the tests/],
    ['playwright.config.ts', config.replace(/node server\.m?js/, 'exit 3'), /could not start the tests\. The cause is: .*webServer/],
    ['playwright.config.ts', config.replace("name: 'guest',", "name: 'guest', dependencies: ['setup'],"), /No database[^]*A setup test that they depend on failed/],
    ['tests/panel.spec.ts', `${spec}\n}`, /could not start the tests\. The cause is: SyntaxError/],
    ['tests/panel.spec.ts', spec.replace('finishes', 'ends'), /such as panel\.spec\.ts › finishes\. Playwright does not find them/],
    ['tests/panel.spec.ts', `\n${spec}`, /their files have changed/],
  ];
  for (const [file, content, cause] of cases) {
    const original = shop.read(file);
    shop.write(file, content);
    const log = project.run([], { status: 1 });
    expect(log).toMatch(cause);
    expect(log.match(/^(error|warning): /gm), log).toHaveLength(1);
    shop.write(file, original);
  }
  renameSync(join(shop.folder, 'playwright.config.ts'), join(shop.folder, 'renamed.config.ts'));
  expect(project.run([], { status: 2 })).toContain('recorded with the config playwright.config.ts, which is not here');
  rmSync(join(shop.folder, 'tests/data.setup.ts'));
  expect(project.run(['--', '-c', 'renamed.config.ts'])).toContain('2 noticed');
});

test('nothing goes on running after the runner is killed', async ({ shop }) => {
  const project = snapshotProject(shop);
  const waitsForever = "if (process.env.LATER) { (await import('node:fs')).writeFileSync('began', ''); await new Promise(() => {}); }";
  shop.write('tests/panel.spec.ts', shop.read('tests/panel.spec.ts').replace("await page.goto('/panel');", `$& ${waitsForever}`));
  project.measure();
  shop.othello(['plan', '--faults']);
  const temporary = join(shop.folder, 'temporary');
  mkdirSync(temporary);

  // A CI runner kills the whole process group, and `kill -9` or a lack of memory only the runner.
  for (const sign of [-1, 1]) {
    rmSync(join(shop.folder, 'began'), { force: true });
    const env = { ...shop.environment(), LATER: '1', TMPDIR: temporary };
    const runner = spawn(process.execPath, [RUNNER, '--', '--timeout=0'], { cwd: shop.folder, env, detached: true });
    runner.stdout.resume();
    await expect.poll(() => existsSync(join(shop.folder, 'began')), { timeout: 120_000 }).toBe(true);
    process.kill(sign * runner.pid!, 'SIGKILL');
    // The output closes when the last process that holds it has ended.
    await once(runner, 'close');
    await expect(fetch(`http://127.0.0.1:${shop.port}/`)).rejects.toThrow();
    expect(readdirSync(temporary).filter((name) => name.startsWith('othello-'))).toEqual([]);
  }
});
