// The app's own config, with shorter waits: each draft that fails costs a whole one.
import { defineConfig } from '@playwright/test';
import own from './own.config.js';

export default defineConfig({ ...own, expect: { timeout: 10_000 }, use: { ...own.use, actionTimeout: 15_000 } });
