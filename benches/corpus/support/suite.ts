import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { defineConfig } from '@playwright/test';
import { launchOptions } from '../../../fixtures/support/chromium.js';

const CORPUS = resolve(import.meta.dirname, '..');
const CACHE = resolve(process.env.CORPUS_CACHE || join(CORPUS, '../../target/corpus'));
const GUEST_SPECS = 'guest.spec.ts';
// Some pages name scripts on other hosts, and have no setting to leave them out.
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

export function savedLogin(app: string): string {
  return join(CACHE, 'logins', `${app}.json`);
}

/** The Playwright configuration of one app. */
export function suite(app: string) {
  const url = execFileSync(join(CORPUS, 'run.sh'), ['url', app], { encoding: 'utf8' }).trim();
  const outputDir = process.env.CORPUS_OUTPUT || join(CACHE, 'recordings', app, 'latest');

  return defineConfig({
    testDir: 'tests',
    outputDir,
    workers: 1,
    timeout: 180_000,
    expect: { timeout: 30_000 },
    reporter: [['list'], ['json', { outputFile: join(outputDir, 'report.json') }]],
    use: {
      baseURL: url,
      launchOptions: { ...launchOptions, args: [...launchOptions.args, LOOPBACK_ONLY] },
      actionTimeout: 30_000,
      locale: 'en-US',
      timezoneId: 'UTC',
      trace: { mode: 'on', screenshots: false, sources: false },
    },
    projects: [
      { name: 'setup', testMatch: '*.setup.ts' },
      { name: 'guest', testMatch: GUEST_SPECS },
      { name: 'signed-in', testIgnore: GUEST_SPECS, dependencies: ['setup'], use: { storageState: savedLogin(app) } },
    ],
    webServer: {
      // Some servers log every request, which would bury the results.
      command: `mkdir -p "$CORPUS_CACHE/logs" && exec ./run.sh serve ${app} >"$CORPUS_CACHE/logs/${app}.log" 2>&1`,
      cwd: CORPUS,
      env: { CORPUS_CACHE: CACHE },
      url,
      reuseExistingServer: Boolean(process.env.CORPUS_REUSE),
      timeout: 600_000,
      gracefulShutdown: { signal: 'SIGTERM', timeout: 10_000 },
    },
  });
}
