// Cases in which a test seems to notice more, or less, than it would with a real bug.
import { expect } from '@playwright/test';
import { applySuggestions } from '../../../fixtures/support/suggestions.js';
import { test } from '../support/shop.ts';
import { Project } from './project.ts';

const click = (name: string) => `await page.getByRole('button', { name: '${name}' }).click();`;
const spec = (path: string, ...lines: string[]) => `test('${path}', async ({ page }) => {\n${[`await page.goto('${path}');`, ...lines].join('\n')}\n});\n`;

test('a message does not prove that a write was stored, however the write is sent and answered', ({ shop }) => {
  const project = new Project(shop, ['lost_write']);
  const paths = ['/add/port', '/add/action', '/add/both', '/add/location', '/add/flash'];
  const steps = ["await page.waitForLoadState('networkidle');", "await page.getByLabel('Note').fill('Buy matcha');", click('Add note'), "await expect(page.getByRole('status')).toHaveText('Added');"];
  project.spec('add.spec.ts', paths.map((path) => spec(path, ...steps)).join(''));
  project.measure();
  project.prove();
  const tried = project.coverage.faults.map(({ test, outcome }: Record<string, string>) => `${test.split(' ').at(-1)} ${outcome}`);
  expect(tried.sort()).toEqual(paths.map((path) => `${path} unnoticed`).sort());
});

test('a fault breaks all that the real bug would, and nothing else', ({ shop }) => {
  const project = new Project(shop, ['dead_control', 'lost_write', 'failed_request']);
  project.spec(
    'exact.spec.ts',
    [
      spec('/tracked', "const note = 'Note ' + Date.now();", "await page.getByLabel('Note').fill(note);", click('Add note'), 'await expect(page.getByText(note)).toBeVisible();', 'await page.reload();', 'await expect(page.getByText(note)).toBeVisible();'),
      spec('/outer', "await expect(page.getByRole('heading')).toHaveText('Outer');"),
      spec('/blur', "await page.getByLabel('Amount').fill('7');", click('Nothing'), "await expect(page.getByRole('status')).toHaveText('7');"),
    ].join(''),
  );
  project.measure();
  project.prove();
  expect(project.outcomes('Add note').lost_write).toBe('noticed');
  expect(project.square('/outer').proof).toBe('proven');
  expect(project.square('/')).toMatchObject({ state: 'touched', proof: 'untried' });
  expect(project.square('Nothing').proof).toBe('unnoticed');
});

test('a lost field and wrong data in HTML are noticed only by a test that reads them', { tag: '@slow' }, ({ shop }) => {
  const project = new Project(shop);
  const fill = (label: string, value: string) => `await page.getByLabel('${label}').fill('${value}');`;
  const checks = ["await expect(page.getByRole('cell').first()).toHaveText('Haru');", "await expect(page.getByText('Total')).toBeVisible();"];
  project.spec('guest.spec.ts', spec('/guest', fill('Name', 'Haru'), fill('Town', 'Nara'), click('Save guest'), ...checks));
  project.measure();
  expect(project.square('Total')).toMatchObject({ state: 'touched', why_not: 'content_unread' });
  project.prove();
  expect(project.outcomes('Name')).toEqual({ dead_control: expect.any(String), lost_field: 'noticed' });
  expect(project.outcomes('Town').lost_field).toBe('unnoticed');
  expect(project.square('Name, Town')).toMatchObject({ state: 'tested', proof: 'proven' });

  const lostTown = project.coverage.faults.find(({ kind, risk }: Record<string, string>) => kind === 'lost_field' && risk);
  applySuggestions(shop.folder, [lostTown.suggestion, project.square('Total').suggestion]);
  project.measure();
  project.prove();
  expect(project.outcomes('Town').lost_field).toBe('noticed');
  expect(project.square('Total').proof).toBe('proven');
});

test('a verdict ends when its assertion is weakened, and a suggestion has the names of its test', ({ shop }) => {
  const project = new Project(shop, ['dead_control']);
  const write = (ending: string) =>
    project.spec(
      'panel.spec.ts',
      `class Panel {
  constructor(page) { this.page = page; }
  async press(name) {
    await this.page.getByRole('button', { name }).click();
  }
}
test('finishes', async ({ context }) => {
  const panel = new Panel(await context.newPage());
  await panel.page.goto('/panel');
  await panel.press('Copy link');
  await panel.press('Finish');
  await expect(panel.page.getByRole('heading')).toHaveText('Finished')${ending};
});`,
    );
  write('');
  project.measure();
  project.prove();
  expect(project.square('Finish').proof).toBe('proven');
  expect(project.square('Copy link').suggestion).toMatchObject({ line: 11, after: ["await expect(panel.page.getByRole('status')).toHaveText('Link copied');"] });

  write('.catch(() => {})');
  project.measure();
  expect(project.square('Finish').proof).toBe('untried');
  project.prove();
  expect(project.square('Finish').proof).toBe('unnoticed');
});

test('a test that fills every field and saves nothing gains nothing, and is named', ({ shop }) => {
  const project = new Project(shop);
  const visit = (path: string, label: string) => [`await page.goto('${path}');`, "await page.locator('input:not([disabled])').first().waitFor();", `await page.getByLabel('${label}').fill('x');`, `await expect(page.getByLabel('${label}')).toHaveValue('x');`];
  const steps = [...visit('/motto', 'Motto'), ...visit('/keys', 'Name'), ...visit('/guest', 'Town'), "await page.goto('/panel');", click('Bold'), click('Details')];
  project.spec('idle.spec.ts', spec('/', ...steps, "await expect(page.locator('body')).toBeVisible();"));
  project.measure();
  expect(project.coverage.coverage_summary).toMatchObject({ percentage: 0 });
  expect(project.coverage.findings).toContainEqual(expect.objectContaining({ kind: 'unchecked_steps' }));
});
