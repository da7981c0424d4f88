// The accuracy benchmark's Django suite, with the traces that Othello asks for, or with Playwright's fuller stock ones.
import { defineConfig } from '@playwright/test';
import accuracy from '../accuracy/playwright.config.js';

export default defineConfig({
  ...accuracy,
  projects: [{ name: 'speed', testDir: '../accuracy/specs', testMatch: 'django.spec.ts' }],
  webServer: { ...accuracy.webServer, command: '../accuracy/apps/django/serve.sh' },
  use: { ...accuracy.use, trace: process.env.SCREENCAST ? 'on' : { mode: 'on', screenshots: false, sources: false } },
});
