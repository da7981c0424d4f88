import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, test as base } from '@playwright/test';

export const ROOT = join(import.meta.dirname, '../../..');
export const OTHELLO = process.env.OTHELLO ?? join(ROOT, 'target/debug/othello');
const PLAYWRIGHT = join(process.env.OLD_PLAYWRIGHT ?? ROOT, 'node_modules/@playwright/test/cli.js');

export function freePort(): Promise<number> {
  return new Promise((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => resolve(port));
    });
  });
}

/** A user's project: a copy of the shop, in which Playwright and Othello run as they would in CI. */
export class Shop {
  constructor(
    readonly folder: string,
    readonly port: number,
  ) {}

  environment() {
    // The outer runner's and the CI's own variables would steer the inner ones.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(PW_?|TEST_|GITHUB_|FORCE_COLOR|CI$)/.test(name));
    return { ...Object.fromEntries(inherited), SHOP_PORT: String(this.port), BOOKING_PORT: String(this.port) };
  }

  run(command: string, args: string[], env: Record<string, string>) {
    const { status, stdout, stderr } = spawnSync(command, args, {
      cwd: this.folder,
      env: { ...this.environment(), ...env },
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    return { status, stdout, stderr };
  }

  /** A `status` of `null` takes failing tests too. */
  playwright(args: string[] = [], { status = 0 as number | null, env = {} } = {}) {
    const result = this.run(process.execPath, [PLAYWRIGHT, 'test', ...args], env);
    expect(status === null ? [0, 1] : [status], result.stdout + result.stderr).toContain(result.status);
    return result.stdout;
  }

  /** Runs a stage, and returns its JSON document. */
  othello(args: string[], { status = 0, env = {} } = {}) {
    const result = this.run(OTHELLO, ['--json', ...args], env);
    expect(result.status, result.stderr).toBe(status);
    return JSON.parse(result.stdout);
  }

  /** Runs the suite, collects it, and returns coverage.json. */
  measure(options: { status?: number; env?: Record<string, string> } = {}) {
    this.playwright([], options);
    this.othello(['collect']);
    return this.othello(['analyze']);
  }

  read(path: string) {
    return readFileSync(join(this.folder, path), 'utf8');
  }

  write(path: string, content: string) {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), content);
  }
}

export const test = base.extend<{ shop: Shop }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  shop: async ({}, use, testInfo) => {
    const filter = (path: string) => !/[\\/](recorded|test-results|othello-out|playwright)$/.test(path);
    for (const folder of ['shop', 'booking', 'support']) {
      cpSync(join(ROOT, 'fixtures', folder), testInfo.outputPath(folder), { recursive: true, filter });
    }
    await use(new Shop(testInfo.outputPath('shop'), await freePort()));
  },
});
