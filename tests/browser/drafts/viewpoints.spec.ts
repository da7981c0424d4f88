import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { Shop, test } from '../support/shop.ts';

const SHEET = 'No,テスト観点,優先度\n1,最大文字数,P1\n2,最小値,P1\n3,記号,P1\n4,直接アクセス,P1\n';

test('drafts cover the missing viewpoints of a form that is tested already', { tag: '@slow' }, ({ shop }) => {
  const site = new Shop(join(shop.folder, '../booking'), shop.port);
  for (const name of readdirSync(join(site.folder, 'tests'))) if (name.includes('.spec.')) rmSync(join(site.folder, 'tests', name));
  site.write(
    'tests/reserve.spec.ts',
    `import { expect, test } from '@playwright/test';
test('予約する', async ({ page }) => {
  await page.goto('/reserve');
  const values = { 利用日: '2030-06-14', 人数: '4', 氏名: '試験 太郎', メールアドレス: 'taro@example.com' };
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label).fill(value);
  await page.getByRole('button', { name: '確認画面へ' }).click();
  await expect(page.getByText('試験 太郎')).toBeVisible();
});`,
  );
  site.write('sheet.csv', SHEET);
  const others = ['/', '/login', '/rooms', '/profile', '/reservations', '/reserve/confirm'].map((url) => ({ url, reason: 'Not this test.' }));
  const drafts = { settle_ms: 80, allow: ['write'], values: [{ label: '利用日', value: '2030-06-14' }] };
  const config = { viewpoints: { file: 'sheet.csv', target: 'P3' }, coverage: { ignore: [...others, { name: '*連絡', reason: 'Slow.' }] }, drafts };
  site.write('othello.yml', JSON.stringify(config));
  site.measure();
  for (let plan; !(plan = site.othello(['plan', '--drafts', 'tests/drafts'])).decision; ) {
    site.playwright(plan.drafts_to_run ?? [], { status: null });
    site.othello(['collect', '--partial']);
    site.othello(['analyze']);
  }

  const coverage = JSON.parse(site.read('othello-out/results/coverage.json'));
  expect(coverage.tests.failed).toBe(0);
  const targets = coverage.viewpoints.flatMap((row: { targets: { rule: string; name: string; state: string }[] }) => row.targets);
  const missing = targets.filter((target: { state: string }) => target.state === 'missing');
  expect(missing).toMatchObject([{ rule: 'min_value', name: '利用日' }]);
  const written = readdirSync(join(site.folder, 'tests/drafts')).map((file) => site.read(`tests/drafts/${file}`)).join('\n').split('\n  test(');
  expect(written.find((draft) => draft.includes('21 characters in "氏名" is refused'))).toContain('氏名が長すぎます');
  expect(written.find((draft) => draft.includes('with 0 in "人数" is refused'))).toContain('人数は1〜9名');
  expect(written.find((draft) => draft.includes('200 characters in "備考"'))).toContain("'x'.repeat(193)");
});
