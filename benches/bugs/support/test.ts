import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { BENCH, switchFolder } from './paths.js';

export { expect } from '@playwright/test';

/** Playwright's `test`. Each test starts on the seeded data, with the bug that `BUG` names. */
export const test = base.extend<{ seededData: void }>({
  seededData: [
    // Playwright reads a fixture's needs from this pattern, so it must be there even when empty.
    // eslint-disable-next-line no-empty-pattern
    async ({}, use, { config }) => {
      const { app } = config.metadata;
      writeFileSync(join(switchFolder(app), 'active'), process.env.BUG ?? '');
      execFileSync(join(BENCH, 'app.sh'), ['reset', app]);
      await use();
    },
    { auto: true },
  ],
});
