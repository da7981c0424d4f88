import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ROOT, test } from './support/shop.ts';

type Square = { id: string; state: string };
type Control = Square & { role: string; name: string; names: string[]; pages: string[]; shared?: boolean };
type Expected = { page: string; role: string; name: string; state: string };

const expected = JSON.parse(readFileSync(join(ROOT, 'tests/expected/shop.json'), 'utf8'));

const HELP_SPEC = `import { expect, test } from '@playwright/test';

test('the help page opens', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Help and contact' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Help and contact');
});
`;

/** A repeated control has several names. It is listed under the one that the expected board uses. */
function listed(control: Control) {
  const page = control.shared ? 'shared' : control.pages.join();
  const known = expected.controls.find((other: Expected) => other.page === page && control.names.includes(other.name));
  return `${page} ${control.role} "${known?.name ?? control.name}" ${control.state}`;
}

test('a real run gives the gaps of the source, and a spec for one of them closes it', ({ shop }) => {
  shop.othello(['plan', '--url', `http://127.0.0.1:${shop.port}`]);
  const first = shop.measure();
  expect(first.pages).toMatchObject(expected.pages.toSorted((a: { pattern: string }, b: { pattern: string }) => (a.pattern < b.pattern ? -1 : 1)));
  expect(first.controls.map(listed).sort()).toEqual(
    expected.controls.map(({ page, role, name, state }: Expected) => `${page} ${role} "${name}" ${state}`).sort(),
  );

  const planned = () => shop.othello(['plan']).test_instructions.map(({ id }: Square) => id);
  expect(planned()).toContain('page:/help');
  shop.write('tests/help.spec.ts', HELP_SPEC);
  const second = shop.measure();
  expect(second.pages.find(({ id }: Square) => id === 'page:/help').state).toBe('tested');
  expect(second).toMatchObject({
    flipped: ['page:/help'],
    decision: { continue: true },
    trend: [
      { iteration: 1, credited: 27, tests: { total: 10 } },
      { iteration: 2, credited: 28, tests: { total: 11 } },
    ],
  });
  expect(planned()).not.toContain('page:/help');

  shop.othello(['report']);
  expect(shop.read('othello-out/reports/summary.md')).toMatch(/\| 1 \| 38\.6% \(27\/70\).*\n\| 2 \| .* \(28\//);
});
