import js from '@eslint/js';
import playwright from 'eslint-plugin-playwright';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['target', '**/othello-out', '**/test-results', '**/playwright-report', '**/recorded']),
  js.configs.recommended,
  typescript.configs.recommended,
  // Specs and drivers run in Node, and hand functions to the browser.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  // These run in users' projects, and Playwright's workers can preload only CommonJS.
  { files: ['**/*.cjs', 'npm/othello-coverage/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['**/{shop,booking}/tests/**/*.ts', 'benches/corpus/apps/*/tests/*.ts'], extends: [playwright.configs['flat/recommended']] },
);
