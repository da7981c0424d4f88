import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { launchOptions } from '../../fixtures/support/chromium.js';

export default defineConfig({
  outputDir: '../../target/browser-tests',
  // These are held against whole paths, and the checkout may itself be in a folder named ci.
  testIgnore: ['tests/browser/agreement/**', 'tests/browser/ci/**'],
  globalSetup: join(import.meta.dirname, 'support/temporary-folder.ts'),
  workers: 2,
  timeout: 300_000,
  reporter: 'list',
  use: { launchOptions },
});
