import { defineConfig } from '@playwright/test';
import { launchOptions } from '../../fixtures/support/chromium.js';

export default defineConfig({
  testMatch: 'growth.spec.ts',
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 60_000 },
  use: { baseURL: 'http://127.0.0.1:4393', launchOptions, trace: { mode: 'on', screenshots: false, sources: false } },
});
