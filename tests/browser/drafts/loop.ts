import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Shop } from '../support/shop.ts';

export type Square = { label?: string; pattern?: string; state: string; route?: { name?: string }[]; no_draft?: { kind: string; message: string; config?: string } };

/** The shop's project, with one of the apps beside this file and one test that opens a page. */
export class Loop {
  constructor(
    readonly shop: Shop,
    page: string,
    app = 'app.js',
  ) {
    rmSync(join(shop.folder, 'tests'), { recursive: true });
    copyFileSync(join(import.meta.dirname, app), join(shop.folder, 'server.js'));
    this.configure();
    shop.write(
      'tests/starter.spec.ts',
      `import { expect, test } from '@playwright/test';
test('opens', async ({ page }) => {
  await page.goto('${page}');
  await expect(page.getByRole('heading')).toBeVisible();
});`,
    );
  }

  configure(drafts = {}, others = {}) {
    const config = { coverage_threshold: { target_percentage: 100 }, drafts: { settle_ms: 80, ...drafts }, ...others };
    this.shop.write('othello.yml', JSON.stringify(config));
  }

  /** For a test of what drafts do on data that can be thrown away. */
  static writing(shop: Shop, page: string) {
    const loop = new Loop(shop, page);
    loop.configure({ allow: ['write'] });
    return loop;
  }

  /** Plans one iteration, and runs only what it asks for. False if the loop has finished. */
  step() {
    const plan = this.shop.othello(['plan', '--drafts', 'tests/drafts']);
    if (plan.decision) return false;
    const filters = plan.drafts_to_run ?? [];
    this.shop.playwright(filters, { status: null });
    this.shop.othello(['collect', ...(filters.length > 0 ? ['--partial'] : [])]);
    this.shop.othello(['analyze']);
    return true;
  }

  finish() {
    while (this.step());
    return this.coverage();
  }

  coverage() {
    return JSON.parse(this.shop.read('othello-out/results/coverage.json'));
  }

  square(label: string): Square {
    const { pages, controls } = this.coverage();
    return [...pages, ...controls].find((square: Square) => (square.label ?? square.pattern) === label);
  }

  data() {
    return JSON.parse(this.shop.read('data.json'));
  }

  files() {
    return readdirSync(join(this.shop.folder, 'tests/drafts')).filter((file) => !file.startsWith('othello-guard.')).sort();
  }

  /** The text of each draft's test, or of each step of one that has several. */
  drafts() {
    const tests = this.files().flatMap((file) => this.shop.read(`tests/drafts/${file}`).split('\n  test(').slice(1));
    return tests.flatMap((test) => (test.includes('test.step(') ? test.split('await test.step(').slice(1) : test));
  }
}
