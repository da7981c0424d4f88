import type { Page } from '@playwright/test';
import { expect as baseExpect, test } from '../../../../support/test.js';
import { FLAGS, LIST, PROJECT, WIDE, button, choose, dialog, download, environment, field, flagNames, flagSwitch, heading, menuItem, open, row, rows, save, search, signIn, strategiesIn } from '../../helpers.js';
import { F, env, flag, get, names, ok, tags } from './api.js';

// The app is slow to draw on a busy machine.
const expect = baseExpect.configure({ timeout: 12_000 });
test.use({ ...WIDE, actionTimeout: 14_000 });
test.beforeEach(({ page }) => signIn(page));
const main = (page: Page) => page.getByRole('main');
const combo = (page: Page, name: string) => page.getByRole('combobox', { name });
const accept = async (page: Page) => { await save(dialog(page).getByTestId('DIALOGUE_CONFIRM_ID')); await expect(dialog(page)).toBeHidden(); };

test('the list sorts, counts and filters by stage', async ({ page }) => {
  await open(page, LIST);
  await expect(flagNames(page)).toHaveText('dark-mode legacy-export search-cache stop-payments premium-reports express-pay button-colour new-checkout'.split(' '));
  await expect(heading(page, 'Feature flags (8)')).toBeVisible();
  await expect(row(page, 'express-pay')).toContainText(/child.*team:payments.*03\/04\/2025/);
  await button(page, 'Unpin favorite features from the top').click();
  await expect(flagNames(page).first()).toHaveText('legacy-export');
  await button(page, 'Name').click();
  await expect(flagNames(page)).toHaveText('button-colour dark-mode express-pay legacy-export new-checkout premium-reports search-cache stop-payments'.split(' '));
  for (const [stage, expected] of [['Develop 2', ['button-colour', 'dark-mode']], ['Rollout production 2', ['new-checkout', 'premium-reports']], ['Cleanup 1', ['search-cache']]] as const) {
    await button(page, stage).click();
    await expect(flagNames(page)).toHaveText([...expected]);
  }
  await button(page, 'Project status').click();
  for (const text of [/rating is 75%/, /(?<!\d)6\s*unhealthy/, /(?<!\d)3\s*API key/]) await expect(page.locator('body')).toContainText(text);
});

test('the list filters by author, type and text', async ({ page }) => {
  await open(page, LIST);
  await row(page, 'dark-mode').getByRole('button', { name: 'Show only flags created by' }).click();
  await expect(flagNames(page)).toHaveText(['dark-mode', 'legacy-export', 'button-colour']);
  await button(row(page, 'dark-mode'), 'add release flag to filter').click();
  await expect(flagNames(page)).toHaveText(['dark-mode', 'legacy-export']);
  await search(page).fill('spreadsheet');
  await expect(flagNames(page)).toHaveText(['legacy-export']);
});

test('a row stores favourite, switch and stale state', async ({ page }) => {
  await open(page, LIST);
  await save(button(row(page, 'dark-mode'), 'Remove from favorites'));
  await expect(flagNames(page).first()).toHaveText('legacy-export');
  await row(page, 'search-cache').hover();
  await save(button(row(page, 'search-cache'), 'Add to favorites'));
  await expect(flagNames(page).first()).toHaveText('search-cache');
  await flagSwitch(page, 'dark-mode', 'production').click();
  await accept(page);
  await button(row(page, 'legacy-export'), 'Feature flag actions').click();
  await menuItem(page, 'Un-mark as stale').click();
  await accept(page);
  expect((await flag(page, 'legacy-export')).stale).toBe(false);
  expect((await env(page, 'dark-mode', 'production')).enabled).toBe(true);
});

test('bulk actions change the selected flags only', async ({ page }) => {
  await open(page, LIST);
  const picked = ['dark-mode', 'button-colour'];
  for (const name of picked) await row(page, name).getByRole('checkbox').check();
  for (const [action, enabled] of [['Disable', false], ['Enable', true]] as const) {
    await button(page, action).click();
    await accept(page);
    for (const name of picked) expect((await env(page, name, 'development')).enabled).toBe(enabled);
    await expect(flagSwitch(page, 'dark-mode', 'development')).toBeChecked({ checked: enabled });
  }
  await button(page, 'More bulk actions').click();
  await save(menuItem(page, 'Mark as stale'));
  for (const name of picked) expect((await flag(page, name)).stale).toBe(true);
  expect((await flag(page, 'express-pay')).stale).toBe(false);
  await page.keyboard.press('Escape');
  await button(page, 'Archive').click();
  await accept(page);
  await expect(flagNames(page)).toHaveCount(6);
});

test('revive one archived flag and delete another', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'Archived 2').click();
  await button(row(page, 'old-signup'), 'Feature flag actions').click();
  await page.getByRole('menuitem', { name: 'Revive' }).click();
  await accept(page);
  expect((await flag(page, 'old-signup')).archived).toBe(false);
  await button(row(page, 'summer-banner'), 'Feature flag actions').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await dialog(page).getByRole('textbox').fill('I want to delete');
  await accept(page);
  expect((await get(page, 'search/features?archived=IS:true')).total).toBe(0);
  await ok(page, 'POST', F, { name: 'summer-banner' });
});

test('export an environment and import it into the other', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'Export all project flags').click();
  await choose(dialog(page).getByRole('combobox'), 'production');
  const text = await download(button(page, 'Export selection'));
  expect(names(JSON.parse(text).features)).toEqual(expect.arrayContaining(['new-checkout', 'dark-mode', 'legacy-export']));
  expect(JSON.parse(text)).toMatchObject({ dependencies: [{ feature: 'express-pay' }] });
  expect(JSON.parse(text).featureTags).toHaveLength(7);
  const data = await ok(page, 'POST', 'features-batch/export', { environment: 'production', features: ['new-checkout', 'dark-mode'] });
  expect(JSON.parse(text).featureStrategies.map((s) => s.title)).toContain('Quarter of Europe');
  await button(page, 'Import').click();
  await page.locator('input[type=file]').setInputFiles({ name: 'flags.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(data)) });
  await button(page, 'Validate').click();
  await save(button(page, 'Import configuration'));
  expect((await env(page, 'new-checkout', 'development')).strategies).toMatchObject([{ title: 'Beta testers first', segments: [1] }, { constraints: [{ values: ['europe'] }] }]);
  expect(await env(page, 'dark-mode', 'development')).toMatchObject({ enabled: false, strategies: [{ parameters: { rollout: '50' } }] });
});

test('a new flag keeps its type and impression data', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  await page.getByLabel('feature flag name').fill('gift-cards');
  await button(page, 'Release').click();
  await page.getByText('Experiment', { exact: true }).click();
  await page.getByRole('switch', { name: 'Impression data' }).click();
  await page.getByLabel('Description (optional)').click();
  await save(button(page, 'Create feature flag'));
  expect(await flag(page, 'gift-cards')).toMatchObject({ type: 'experiment', impressionData: true });
});

test('editing a flag stores each field', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/edit`);
  await expect(page.getByLabel('Description')).toHaveValue(/Dark colours/);
  await choose(combo(page, 'Flag type'), /^Operational/);
  const impression = page.getByRole('switch', { name: 'Enable impression data' });
  const impressionData = !(await impression.isChecked());
  await impression.click();
  await save(button(page, 'Save'));
  expect(await flag(page, 'dark-mode')).toMatchObject({ type: 'operational', impressionData, description: 'Dark colours for the shop' });
});

test('a flag shows its details and metrics', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  for (const text of [/Release flag/i, /Created:\s*03\/01\/2025/, /Created by:\s*Manager/, /Children:\s*1 feature/, /2 strategies added/]) await expect(main(page)).toContainText(text);
  await expect(await strategiesIn(page, 'production')).toContainText([/beta-testers.*100%/, /region.*is one of.*europe.*25%/]);
  await expect(environment(page, 'production').getByRole('figure')).toContainText(/1,000 times.*250 times.*25%/);
  await page.getByRole('tab', { name: 'Metrics' }).click();
  const figures = page.getByRole('region', { name: 'Feature metrics summary' }).getByRole('article');
  await expect(figures).toContainText([/Exposure250Total/, /%25%/, /Requests1,000Total/]);
  await button(page, 'development').click();
  await expect(figures).toContainText([/Exposure120Total/, /%80%/, /Requests150Total/]);
  await choose(combo(page, 'Period'), 'Last 24 hours');
  await expect(figures.first()).toContainText('24 hours');
});

test('add, edit and delete a link', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode`);
  await button(page, 'Add link').click();
  await field(page, 'Link').fill('https://docs.example.com/a');
  await field(page, 'Title (optional)').fill('Spec');
  await accept(page);
  await expect(page.getByRole('link', { name: /^Spec/ })).toHaveAttribute('href', 'https://docs.example.com/a');
  await button(page, 'Dependency actions').first().click();
  await menuItem(page, 'Edit').click();
  await field(page, 'Link').fill('https://docs.example.com/b');
  await field(page, 'Title (optional)').fill('Plan');
  await accept(page);
  expect((await flag(page, 'dark-mode')).links).toMatchObject([{ url: 'https://docs.example.com/b', title: 'Plan' }]);
  await open(page, `${FLAGS}/dark-mode`);
  await button(page, 'Dependency actions').first().click();
  await save(menuItem(page, 'Delete'));
  expect((await flag(page, 'dark-mode')).links).toEqual([]);
  expect((await flag(page, 'new-checkout')).links).toHaveLength(1);
});

test('add and remove a parent', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  await button(page, 'Add parent flag').click();
  await dialog(page).getByRole('combobox').click();
  await expect(page.getByRole('option')).toHaveText([/none/, 'button-colour', 'dark-mode', 'legacy-export', 'new-checkout', 'premium-reports', 'search-cache']);
  await page.getByRole('option', { name: 'dark-mode' }).click();
  await choose(dialog(page).getByRole('combobox').nth(1), 'disabled');
  await accept(page);
  expect((await flag(page, 'stop-payments')).dependencies).toMatchObject([{ feature: 'dark-mode', enabled: false }]);
  await button(page, 'Dependency actions').click();
  await save(menuItem(page, 'Delete'));
  expect((await flag(page, 'stop-payments')).dependencies).toEqual([]);
});

test('the flag page stores switch, tags, favourite, stale state and archiving', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode`);
  await page.getByRole('switch', { name: 'production' }).click();
  await accept(page);
  await button(page, 'simple:web').locator('.MuiChip-deleteIcon').click();
  await accept(page);
  expect(await tags(page, 'dark-mode')).toEqual(['team:design']);
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Toggle stale state').click();
  await accept(page);
  await button(page, 'Feature flag actions').click();
  await save(menuItem(page, 'Remove from favorites'));
  expect(await flag(page, 'dark-mode')).toMatchObject({ stale: true, favorite: false, environments: [{ enabled: true }, { enabled: true }] });
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Archive feature flag').click();
  await accept(page);
  expect(names((await get(page, 'search/features?archived=IS:true')).features)).toContain('dark-mode');
});

test('editing a strategy stores each field', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await (await strategiesIn(page, 'production')).getByRole('link', { name: 'Edit strategy' }).last().click();
  await expect(field(page, 'Strategy title')).toHaveValue('Quarter of Europe');
  await field(page, 'Strategy title').fill('Wider');
  await page.getByRole('spinbutton').fill('60');
  await choose(combo(page, 'Stickiness'), /^plan/i);
  await field(page, 'groupId').fill('group');
  await page.getByRole('checkbox', { name: 'Active' }).click();
  await page.getByRole('tab', { name: 'Targeting' }).click();
  await page.getByRole('checkbox', { name: 'asia' }).click();
  await button(page, 'The constraint operator is inclusive.').click();
  await combo(page, 'Select segments').click();
  await page.getByRole('option', { name: 'paying-customers' }).click();
  await page.getByRole('tab', { name: 'Variants' }).click();
  for (const name of ['one', 'two']) {
    await button(page, 'Add variant').click();
    await page.getByTestId('VARIANT_NAME_INPUT').last().locator('input').fill(name);
  }
  await button(page, 'Save strategy').click();
  await save(button(page.getByRole('dialog', { name: 'Changing production' }), 'Save strategy'));
  expect((await env(page, 'new-checkout', 'production')).strategies).toMatchObject([{ title: 'Beta testers first', segments: [1] }, {
    title: 'Wider', disabled: true, segments: [2], parameters: { rollout: '60', stickiness: 'plan', groupId: 'group' },
    constraints: [{ values: ['europe', 'asia'], inverted: true }], variants: [{ name: 'one', weight: 500 }, { name: 'two', weight: 500 }],
  }]);
});

test('copy, disable and remove a strategy', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  const first = (await strategiesIn(page, 'production')).first();
  await button(first, 'Copy to environment').click();
  await save(page.getByRole('menuitem', { name: 'development' }));
  expect((await env(page, 'new-checkout', 'development')).strategies[1]).toMatchObject({ title: 'Beta testers first', segments: [1] });
  await button(first, 'More actions').click();
  await menuItem(page, 'Disable strategy').click();
  await accept(page);
  expect((await env(page, 'new-checkout', 'production')).strategies).toMatchObject([{ disabled: true, segments: [1] }, { disabled: false }]);
  await open(page, `${FLAGS}/new-checkout`);
  await button((await strategiesIn(page, 'production')).last(), 'More actions').click();
  await menuItem(page, 'Remove strategy').click();
  await accept(page);
  expect(await env(page, 'new-checkout', 'production')).toMatchObject({ enabled: false, strategies: [{ title: 'Beta testers first' }] });
});

test('a new strategy is stored as entered', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  await button(environment(page, 'production'), 'Add strategy').click();
  await button(dialog(page), 'Configure').nth(1).click();
  await field(page, 'Strategy title').fill('Some');
  await page.getByRole('spinbutton').fill('30');
  await button(page, 'Save strategy').click();
  await save(button(page.getByRole('dialog', { name: 'Changing production' }), 'Save strategy'));
  expect(await env(page, 'stop-payments', 'production')).toMatchObject({ enabled: false, strategies: [{ title: 'Some', parameters: { rollout: '30', groupId: 'stop-payments' } }] });
  await save(button(environment(page, 'development'), 'Apply'));
  expect((await env(page, 'stop-payments', 'development')).strategies).toMatchObject([{ parameters: { rollout: '100' } }]);
});

test('edit the default strategy', async ({ page }) => {
  await open(page, `${PROJECT}/settings/default-strategy`);
  await page.getByRole('link', { name: 'Edit default strategy for "production"' }).click();
  await page.getByRole('spinbutton').fill('40');
  await save(button(page, 'Save strategy'));
  await expect(main(page).getByRole('article')).toContainText(['100%', '40%']);
});

test('the event log searches and exports', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/logs`);
  await expect(heading(page, 'Event log (8)')).toBeVisible();
  await search(page).fill('flexibleRollout');
  await expect(heading(page, /^Event log \(2\b/)).toBeVisible();
  await expect(main(page)).toContainText(/feature-strategy-add.*editor@example.com/);
  await button(page, 'Export').click();
  expect(await download(menuItem(page, 'Export as CSV'))).toContain('feature-strategy-add');
});

test('the playground uses the chosen context', async ({ page }) => {
  await open(page, '/playground');
  await expect(button(page, 'development')).toBeVisible();
  await choose(combo(page, 'Context field'), 'userId');
  await field(page, 'Value').fill('101,102');
  await button(page, 'Add').click();
  await button(page, 'Try configuration').click();
  await expect(heading(page, 'Results (8)')).toBeVisible();
  await expect(row(page, 'dark-mode').getByRole('cell').last()).toHaveText('2');
  await search(page).fill('dark');
  await expect(rows(page)).toHaveCount(1);
});

test('a viewer gets disabled controls', async ({ page }) => {
  await signIn(page, 'viewer');
  await open(page, LIST);
  await expect(flagSwitch(page, 'dark-mode', 'development')).toBeDisabled();
  await expect(button(page, 'Import (Access denied)')).toBeDisabled();
  await expect(button(page, 'Access denied').first()).toBeDisabled();
});
