import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from '../support/shop.ts';
import { Loop } from './loop.ts';

test('nothing that may do harm reaches the server until it is allowed', ({ shop }) => {
  const loop = new Loop(shop, '/account');
  const hazards = [{ name: 'Spring clean', kind: 'delete' }];
  const requests = () => [...new Set(loop.data().log.filter((line: string) => /harm|^POST/.test(line)))].sort();
  loop.configure({}, { hazards });
  shop.measure();

  loop.finish();
  expect(requests()).toEqual(['POST /graphql']);
  expect(loop.square('Who am I').state).toBe('tested');
  for (const label of ['Cancel subscription', 'Move to trash', 'データを初期化', '予約を取消', 'Add to history', 'Tidy', 'Spring clean']) {
    expect(loop.square(label).no_draft?.config, label).toBe('drafts: { allow: [delete] }');
  }
  for (const label of ['Start over', 'Let go', 'Part ways', 'Add note']) {
    expect(loop.square(label).no_draft?.config, label).toBe('drafts: { allow: [write] }');
  }

  loop.configure({ allow: ['write'] }, { hazards });
  loop.step();
  loop.step();
  expect(requests()).toEqual(['POST /graphql', 'POST /graphql harm', 'POST /harm/beacon', 'POST /harm/start-over', 'POST /notes']);
});

test('on data that is not seen to be reset, no record is deleted that was there before, not even by a late request', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/account');
  shop.write('tests/undo.spec.ts', shop.read('tests/starter.spec.ts').replace('/account', '/undo'));
  loop.configure({ allow: ['delete'] });
  shop.measure();
  loop.step();
  expect(loop.data().log.join()).not.toContain('DELETE');
  loop.step();
  expect(loop.data().log).not.toContain('DELETE /harm/1');
  expect(loop.square('Add to history').no_draft?.kind).toBe('not_its_record');
});

test("a page's controls share a test, which checks its numbers and its links", ({ shop }) => {
  const loop = new Loop(shop, '/list');
  loop.configure({}, { coverage: { known_pages: ['/desk'], ignore: [{ url: '/list', reason: 'Not this test.' }] }, coverage_threshold: { target_percentage: 100 } });
  shop.measure();
  expect(loop.finish().tests.failed).toBe(0);
  const spec = loop.files().map((file) => shop.read(`tests/drafts/${file}`)).join();
  expect(spec).toContain("getByRole('main')).toContainText('3 letters waiting')");
  expect(spec).toContain("{ name: 'Archive' })).toHaveAttribute('href', '/found')");
  expect(spec).toMatch(/test.step\('clicking "Agenda" opens the dialog[^]*test.step\('clicking "Greet".*\n +await page.keyboard.press\('Escape'\)/);
  for (const label of ['Agenda', 'Minutes', 'Greet']) expect(loop.square(label).state, label).toBe('tested');
});

test('a Japanese booking is followed to its end, past an overlay and a refusal', { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/book');
  shop.measure();
  const coverage = loop.finish();
  expect(coverage).toMatchObject({ coverage_summary: { percentage: 100 }, tests: { failed: 0 } });

  const drafts = loop.drafts();
  const booking = drafts.find((draft) => draft.startsWith(`'"予約する" with valid input`));
  const { name, kana, phone } = loop.data().bookings.at(-1);
  for (const value of [name, kana, phone]) expect(booking?.split('\n\n')[1]).toContain(value);
  expect(drafts.join()).toMatch(/day\(-?\d+, 'YYYY\/MM\/DD'\)/);
  expect(drafts.filter((draft) => /20\d\d\/\d\d/.test(draft) || (draft.includes("name: '和室'") && draft.includes("name: '洋室'")))).toEqual([]);
  expect(drafts.find((draft) => draft.includes('"氏名" left empty'))).toContain('正しく入力してください');
  expect(drafts.find((draft) => draft.includes('"宿泊日" left empty'))).toContain('だめ');

  const before = loop.data().bookings.length;
  shop.playwright(['--grep', '"予約する" with valid input']);
  expect(loop.data().bookings).toHaveLength(before + 1);
});

test("drafts use the project's fixtures, and hold on data that persists", { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/teams');
  rmSync(join(shop.folder, 'tests/starter.spec.ts'));
  shop.write('playwright.config.ts', shop.read('playwright.config.ts').replace('testIgnore: SIGNED_IN_SPECS', "testMatch: '**/*.e2e.js'"));
  shop.write(
    'support/fixtures.js',
    `import { test as base } from '@playwright/test';
export const test = base.extend({
  member: async ({ page }, use) => {
    await page.goto('/teams');
    await page.getByRole('button', { name: 'Enter' }).click();
    await page.getByRole('heading', { name: 'Teams' }).waitFor();
    await use(page);
  },
});`,
  );
  shop.write(
    'tests/teams.e2e.js',
    `import { expect } from '@playwright/test';
import { test } from '../support/fixtures.js';
test('opens', async ({ member }) => {
  await expect(member.getByRole('heading')).toHaveText('Teams');
});`,
  );
  shop.measure();
  const coverage = loop.finish();
  expect(coverage).toMatchObject({ decision: { reason: 'no_improvement' }, tests: { failed: 0 } });
  expect(coverage.findings.filter(({ weakens }: { weakens: boolean }) => weakens)).toEqual([]);
  for (const label of ['Create', 'City', 'Search', 'Save', 'Name', 'Slogan', 'Weekly digest']) expect(loop.square(label).state, label).toBe('tested');
  expect(loop.square('Apply').state).toBe('untested');
  expect(loop.square('Voucher').no_draft).toMatchObject({
    message: expect.stringContaining('No such voucher'),
    config: 'drafts: { values: [{ page: "/teams", label: "Voucher", value: "..." }] }',
  });
  expect(shop.read('tests/drafts/teams.e2e.js')).toContain("import { test } from '../../support/fixtures.js';");
  expect(loop.drafts().filter((draft) => !draft.includes('{ member: page }') || /Enter|built/.test(draft))).toEqual([]);

  loop.configure({ allow: ['write'], values: [{ page: '/teams', label: 'Voucher', value: 'OPEN-SESAME' }] });
  expect(loop.finish().coverage_summary).toMatchObject({ unvisited_pages: 0, untested_elements: 0 });
  const teams = loop.data().teams.length;
  shop.playwright();
  // One is the valid case's. The other is there so that its value is taken.
  expect(loop.data().teams).toHaveLength(teams + 2);
  expect(loop.data().profile).toEqual({ motto: '', digest: '' });
});

test("a record's form is not saved without permission, not even unchanged", ({ shop }) => {
  const loop = new Loop(shop, '/me');
  shop.measure();
  loop.finish();
  expect(loop.data().profile.motto).toBe('');
  expect(loop.data().log.join()).not.toMatch(/POST|PATCH/);
  for (const label of ['Nickname', 'Bio', 'Mute']) expect(loop.square(label).no_draft?.config, label).toBe('drafts: { allow: [write] }');
});

test("a record's text is put back, and one with markup is left alone", { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/card');
  shop.measure();
  loop.finish();
  expect.soft(loop.data().captions.at(-1)).toBe('Blue team');
  expect.soft(loop.data().log).not.toContain('POST /layout');
  expect.soft(loop.square('Layout').no_draft?.message).toContain('could not put back');
});

test('a failing draft is repaired or taken back before the loop stops, though its iteration gained nothing', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/luck');
  loop.configure({}, { coverage_threshold: { target_percentage: 40 } });
  shop.measure();
  loop.step();
  shop.write('broken', '');
  loop.step();
  expect(loop.coverage()).toMatchObject({ tests: { failed: 1 }, decision: { continue: true, then: 'no_improvement' } });

  expect(loop.finish()).toMatchObject({ tests: { total: 3, failed: 0 }, decision: { reason: 'target_reached' } });
  expect(loop.square('Inspire').state).toBe('tested');
  expect(loop.square('Greet').no_draft?.message).toContain('taken back');
  expect(loop.files()).toEqual(['luck.spec.ts']);
});

test('a draft that would pass without its action is taken back', ({ shop }) => {
  const loop = new Loop(shop, '/stale');
  shop.measure();
  loop.step();
  shop.write('broken', '');
  loop.step();
  expect(loop.coverage()).toMatchObject({ findings: [{ kind: 'weak_check' }], decision: { continue: true } });

  expect(loop.finish().findings).toEqual([]);
  expect(loop.drafts()).toEqual([expect.stringContaining('/stale shows')]);
  expect(loop.square('Greet').no_draft?.message).toContain('without its action');
});

test('the open tab, a read-only field and a tooltip are not mistaken', { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/tabs');
  shop.measure();
  const { findings } = loop.finish();
  const draftOf = (subject: string) => loop.drafts().find((draft) => draft.includes(subject));

  expect(draftOf('clicking "Notes"')).toMatch(/'Files' }\).click\(\);\s+await .*'Notes' }\).click\(\);[^]*All your Notes/);
  expect(draftOf('"Add note" with valid input')).not.toContain('Owner');
  expect(loop.square('Owner').no_draft?.message).toContain('read-only');
  expect(draftOf('clicking "Lock Layout" disables "Move"')).not.toContain('Lock layout');
  const idle = findings.filter(({ kind }: { kind: string }) => kind === 'no_visible_effect');
  expect(idle).toMatchObject([{ message: expect.stringContaining('"Move"') }]);
});

test('fields without a form element are sent with their button, and none is only read back', { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/teams/+');
  const steps = "await page.getByLabel('City').fill('Nara'); await page.getByRole('button').click(); await expect(page.getByText('Done')).toBeVisible();";
  shop.write('tests/starter.spec.ts', shop.read('tests/starter.spec.ts').replace('await expect', `${steps} await expect`));
  shop.measure();
  loop.finish();

  const entering = loop.drafts().filter((draft) => draft.includes('Mascot'));
  expect(entering.filter((draft) => !/Motto[^]*'Save' }\)\.click/.test(draft))).toEqual([]);
  expect(entering.filter((draft) => draft.includes('"Save" with valid input'))).toHaveLength(1);
  expect(loop.square('Jump to')).toMatchObject({ state: 'untested', no_draft: { message: expect.stringContaining('holds what is entered') } });
});

test('a filter is not sent with a button that only opens a dialog', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/list');
  shop.measure();
  loop.finish();
  expect(loop.square('Filter').no_draft?.message).toContain('holds what is entered');
  expect(loop.drafts()).toEqual([expect.stringContaining('clicking "Create" opens the dialog'), expect.stringContaining('/list shows')]);
});

test('a form that is sent as it is does not claim valid input', { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/keep');
  shop.measure();
  for (let iteration = 0; iteration < 3; iteration++) loop.step();
  expect(loop.drafts()).toEqual([expect.stringContaining('/keep shows'), expect.stringContaining('clicking "Add note" shows "Thank you"')]);
});

test('a route takes a step more rather than write, or end under a dialog', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/ways');
  const testOf = (names: string[]) => `test('${names}', async ({ page }) => {
  await page.goto('/ways');
  for (const name of ${JSON.stringify(names)}) await page.getByRole('button', { name }).click();
  await expect(page.getByText('More')).toBeVisible();
});`;
  const tests = [['Add note'], ['Tour'], ['View', 'Tools']].map(testOf);
  shop.write('tests/starter.spec.ts', ["import { expect, test } from '@playwright/test';", ...tests].join('\n'));
  shop.measure();
  expect(loop.square('More').route?.map(({ name }) => name)).toEqual([undefined, 'View', 'Tools']);
});

test('a day that is picked is asserted in its field, in any month', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/pick');
  shop.measure();
  loop.step();
  loop.step();
  expect(loop.square('15').state).toBe('tested');
  expect(loop.drafts().join()).toContain(String.raw`{ name: 'Day' })).toHaveValue(/^[\d.,]+-[\d.,]+-15$/)`);
});

test('a radio button that another replaces before the form is sent is not tested', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/book');
  const steps = ["getByLabel('和室').check()", "getByLabel('洋室').check()", "getByRole('button').click()"].map((step) => `await page.${step};`);
  shop.write('tests/starter.spec.ts', shop.read('tests/starter.spec.ts').replace('await expect', `${steps.join(' ')} await expect`));
  shop.measure();
  expect(loop.square('和室')).toMatchObject({ state: 'touched', why_not: 'overruled' });
  expect(loop.square('洋室')).not.toMatchObject({ why_not: 'overruled' });
});

test('a write that a page sends late is not blamed on a click', { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/late');
  loop.configure({ settle_ms: 800 });
  shop.write('tests/starter.spec.ts', shop.read('tests/starter.spec.ts').replace('await expect', "await page.waitForResponse('/visits'); await expect"));
  shop.measure();
  loop.finish();
  expect(loop.square('Greet').state).toBe('tested');
});

test('a field is filled in, though a form on the way to it had the same one', { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/first');
  const steps = ["getByLabel('Title').fill('One')", "getByRole('button').click()", "getByRole('link').click()"].map((step) => `await page.${step};`);
  shop.write('tests/starter.spec.ts', shop.read('tests/starter.spec.ts').replace('await expect', `${steps.join(' ')} await expect`));
  shop.measure();
  loop.finish();
  expect(loop.drafts().join()).toMatch(/'Notes' }\)\.click\(\);[^]*getByRole\('textbox', { name: 'Title' }\)\.fill/);
});

test('drafts run again after a probe that wrote, and not after one that only looked', { tag: '@slow' }, ({ shop }) => {
  const runsOfDrafts = (page: string) => {
    const loop = Loop.writing(shop, page);
    rmSync(join(shop.folder, 'othello-out'), { recursive: true, force: true });
    shop.measure();
    const { test_records: tests } = loop.finish();
    return tests.filter(({ id }: { id: string }) => id.includes('@othello-draft')).map(({ iteration }: { iteration: number }) => iteration);
  };
  expect(new Set(runsOfDrafts('/tabs')).size).toBe(1);
  expect(new Set(runsOfDrafts('/deep')).size).toBeGreaterThan(1);
});

test("a toolbar's button is shown to work by what it inserts, and a title names what changed", { tag: '@slow' }, ({ shop }) => {
  const loop = new Loop(shop, '/editor');
  shop.measure();
  loop.finish();
  const drafts = loop.drafts().join();
  expect(drafts).toContain(String.raw`{ name: 'Text' })).toHaveValue(/\*\*/)`);
  expect(drafts).not.toContain('toBeHidden');
  expect(drafts).toContain('clicking "Only …" turns off "News"');
});

test('a search that finds nothing still finds nothing when records are added', { tag: '@slow' }, ({ shop }) => {
  const loop = Loop.writing(shop, '/stock');
  shop.measure();
  loop.finish();
  expect(loop.drafts().join()).toContain("toHaveText('Nothing matches')");
  shop.write('stocked', '');
  shop.playwright();
});
