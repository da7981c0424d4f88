import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { launchOptions } from '../../../fixtures/support/chromium.js';
import { BENCH, CACHE } from './paths.js';

// Some pages name scripts on other hosts, and have no setting to leave them out.
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
const BROWSER = 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36';

/** The Playwright configuration of one app. Each suite is a project. */
export function suites(app: string) {
  const url = execFileSync(join(BENCH, 'app.sh'), ['url', app], { encoding: 'utf8' }).trim();
  const outputDir = process.env.BUGS_OUTPUT || join(CACHE, 'runs', app, 'latest');
  const bug = process.env.BUG;

  return defineConfig({
    metadata: { app },
    outputDir,
    workers: 1,
    // An agent records its snapshots at a desk, where no project has a name.
    snapshotPathTemplate: '{testDir}/{testFilePath}-snapshots/{arg}{-snapshotSuffix}{ext}',
    timeout: 90_000,
    expect: { timeout: 5_000 },
    reporter: [['list'], ['json', { outputFile: join(outputDir, 'report.json') }]],
    use: {
      baseURL: url,
      launchOptions: { ...launchOptions, args: [...launchOptions.args, LOOPBACK_ONLY] },
      actionTimeout: 8_000,
      navigationTimeout: 20_000,
      locale: 'en-US',
      timezoneId: 'UTC',
      userAgent: bug ? `${BROWSER} planted/${bug}` : BROWSER,
      trace: { mode: process.env.BUGS_TRACE ? 'on' : 'off', screenshots: false, sources: false },
    },
    projects: [
      ...['weak', 'middling', 'strong', 'agents', 'routes'].map((name) => ({ name, testDir: name })),
      // The gamed suite is the weak one, with tests that were written to raise the figure.
      { name: 'gamed', testMatch: ['weak/*.spec.ts', 'gamed/*.spec.ts'] },
      { name: 'drafted', testMatch: ['weak/*.spec.ts', 'drafts/**/*.spec.ts'] },
      { name: 'witnesses', testDir: join(BENCH, 'planted'), testMatch: `${app}.spec.ts` },
    ],
    webServer: {
      // Some servers log every request, which would bury the results.
      command: `mkdir -p "$BUGS_CACHE/logs" && exec ./app.sh serve ${app} >"$BUGS_CACHE/logs/${app}.log" 2>&1`,
      cwd: BENCH,
      env: { BUGS_CACHE: CACHE },
      url,
      reuseExistingServer: true,
      timeout: 900_000,
      gracefulShutdown: { signal: 'SIGTERM', timeout: 10_000 },
    },
  });
}
