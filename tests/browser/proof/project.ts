import { copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { launchOptions } from '../../../fixtures/support/chromium.js';
import type { Shop } from '../support/shop.ts';

export const RUNNER = 'othello-out/faults/run.cjs';

/** The shop's project, with app.js as its app and none of its tests. */
export class Project {
  coverage = { pages: [], controls: [], faults: [] } as Record<string, any>; // eslint-disable-line @typescript-eslint/no-explicit-any

  constructor(
    readonly shop: Shop,
    faults?: string[],
  ) {
    rmSync(join(shop.folder, 'tests'), { recursive: true });
    copyFileSync(join(import.meta.dirname, 'app.js'), join(shop.folder, 'server.js'));
    shop.write('othello.yml', JSON.stringify({ proof: { faults } }));
    if (process.env.OLD_PLAYWRIGHT) this.useOldPlaywright(process.env.OLD_PLAYWRIGHT);
  }

  /** It becomes a CommonJS project too. */
  private useOldPlaywright(installed: string) {
    const { folder } = this.shop;
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(join(installed, 'node_modules/@playwright'), join(folder, 'node_modules/@playwright'));
    renameSync(join(folder, 'server.js'), join(folder, 'server.mjs'));
    this.shop.write('package.json', '{ "type": "commonjs" }');
    // Today's Chromium has no old headless mode.
    const options = { ...launchOptions, ignoreDefaultArgs: ['--headless'], args: [...launchOptions.args, '--headless=new'] };
    const config = this.shop.read('playwright.config.ts').replace(/import \{ launchOptions.*/, `const launchOptions = ${JSON.stringify(options)};`);
    this.shop.write('playwright.config.ts', config.replace('import.meta.dirname', '__dirname').replace('server.js', 'server.mjs'));
  }

  spec(name: string, body: string) {
    this.shop.write(`tests/${name}`, `import { expect, test } from '@playwright/test';\n${body}\n`);
  }

  measure() {
    this.coverage = this.shop.measure();
  }

  /** Returns what the runner printed. */
  run(args: string[] = [], { status = 0, env = {} } = {}) {
    const result = this.shop.run(process.execPath, [RUNNER, ...args], env);
    expect(result.status, result.stdout + result.stderr).toBe(status);
    return result.stdout + result.stderr;
  }

  analyze() {
    this.shop.othello(['collect']);
    this.coverage = this.shop.othello(['analyze']);
  }

  prove(env = {}) {
    this.shop.othello(['plan', '--faults']);
    const log = this.run([], { env });
    this.analyze();
    return log;
  }

  square(name: string) {
    return [...this.coverage.pages, ...this.coverage.controls, ...this.coverage.readouts].find((square) => (square.label ?? square.pattern) === name);
  }

  /** The outcome of each kind of fault on a square, in the last test that it was tried on. */
  outcomes(name: string) {
    const own = this.coverage.faults.filter(({ square }: { square: string }) => square === this.square(name).id);
    return Object.fromEntries(own.map(({ kind, outcome }: Record<string, string>) => [kind, outcome]));
  }

  suggestions() {
    return this.coverage.faults.flatMap(({ suggestion }: { suggestion?: object }) => suggestion ?? []);
  }
}
