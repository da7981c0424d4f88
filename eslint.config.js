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
  // The suites that agents wrote against the clock are results, and stay as they were measured.
  { files: ['benches/bugs/apps/*/agents/**'], rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-unused-vars': 'off' } },
  { files: ['**/{shop,booking}/tests/**/*.ts', 'benches/corpus/apps/*/tests/*.ts'], extends: [playwright.configs['flat/recommended']] },
);
