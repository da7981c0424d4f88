import type { Page } from '@playwright/test';
import { expect as baseExpect, test } from '../../../../support/test.js';
import { FLAGS, LIST, PASSWORD, PROJECT, WIDE, addConstraintValues, button, canSignIn, choose, confirm, dialog, download, environment, field, flagNames, flagSwitch, heading, menuItem, open, row, rows, save, search, signIn, strategiesIn } from '../../helpers.js';

const expect = baseExpect.configure({ timeout: 10_000 });
test.use({ ...WIDE, actionTimeout: 12_000 });
test.beforeEach(({ page }) => signIn(page));

const api = async (page: Page, path: string) => (await page.request.get(`/api/admin/${path}`)).json();
const flag = (page: Page, name: string) => api(page, `projects/default/features/${name}`);
const strategies = async (page: Page, name: string, env = 1) => (await flag(page, name)).environments[env].strategies;
const main = (page: Page) => page.locator('main').first();
const last = (page: Page) => dialog(page).getByRole('button').filter({ hasText: /\w/, hasNotText: /Cancel|No, take|Close/ }).last();
const option = (page: Page, name: string | RegExp) => page.getByRole('option', { name });
const tick = async (page: Page, ...names: string[]) => { for (const name of names) await row(page, name).getByRole('checkbox').check(); };
const names = (page: Page, ...expected: string[]) => expect.poll(async () => (await flagNames(page).allTextContents()).sort()).toEqual(expected.sort());

/** The list redraws its rows as data arrives, which closes an open menu. */
const rowAction = (page: Page, name: string, action: RegExp) => expect(async () => {
  const item = page.getByRole('menuitem', { name: action });
  if (await dialog(page).isVisible()) return;
  if (!(await item.isVisible())) await button(row(page, name), 'Feature flag actions').click({ timeout: 4_000 });
  await item.click({ timeout: 4_000 });
}).toPass({ timeout: 25_000 });

test('list: sorting, lifecycle tabs, search and favourites', async ({ page }) => {
  await open(page, LIST);
  await expect(heading(page, 'Feature flags (8)')).toBeVisible();
  await expect(row(page, 'legacy-export')).toContainText('03/08/2025');
  await expect(flagSwitch(page, 'search-cache', 'production')).toBeChecked();
  await expect(flagSwitch(page, 'search-cache', 'development')).not.toBeChecked();
  await button(page, 'Name').click();
  await expect(flagNames(page)).toHaveText(['dark-mode', 'button-colour', 'express-pay', 'legacy-export', 'new-checkout', 'premium-reports', 'search-cache', 'stop-payments']);
  await save(button(row(page, 'stop-payments'), 'Add to favorites'));
  await expect(flagNames(page).nth(1)).toHaveText('stop-payments');
  await button(page, 'Unpin favorite features from the top').click();
  await expect(flagNames(page).first()).toHaveText('button-colour');
  await save(button(row(page, 'dark-mode'), 'Remove from favorites'));
  expect((await flag(page, 'dark-mode')).favorite).toBe(false);
  await button(page, 'Develop 2').click();
  await names(page, 'dark-mode', 'button-colour');
  await button(page, /^Cleanup/).click();
  await names(page, 'search-cache');
  await button(page, /^Rollout production/).click();
  await names(page, 'new-checkout', 'premium-reports');
  await search(page).fill('premium');
  await names(page, 'premium-reports');
});

test('list: filters', async ({ page }) => {
  await open(page, LIST);
  await button(row(page, 'dark-mode'), 'add release flag to filter').click();
  await names(page, 'dark-mode', 'express-pay', 'legacy-export', 'new-checkout');
  await button(row(page, 'dark-mode'), /Show only flags created by/).click();
  await names(page, 'dark-mode', 'legacy-export');
  await button(page, 'Add filter').click();
  await menuItem(page, 'State').click();
  await page.locator('.MuiPopover-paper').getByText('Stale', { exact: true }).click();
  await names(page, 'legacy-export');
});

test('list: production asks first, and a row can be marked stale', async ({ page }) => {
  await open(page, LIST);
  await flagSwitch(page, 'dark-mode', 'production').click();
  await button(dialog(page), 'Cancel').click();
  await expect(flagSwitch(page, 'dark-mode', 'production')).not.toBeChecked();
  expect((await flag(page, 'dark-mode')).environments[1].enabled).toBe(false);
  await flagSwitch(page, 'dark-mode', 'production').click();
  await save(button(page, 'Enable Environment'));
  expect((await flag(page, 'dark-mode')).environments[1].enabled).toBe(true);
  await rowAction(page, 'dark-mode', /Mark as stale/);
  await save(last(page));
  expect((await flag(page, 'dark-mode')).stale).toBe(true);
});

test('list: bulk export, stale, disable and archive', async ({ page }) => {
  await open(page, LIST);
  await tick(page, 'dark-mode', 'button-colour');
  await expect(page.getByText('2 selected')).toBeVisible();
  await button(page, 'Export').click();
  await choose(dialog(page).getByRole('combobox'), 'production');
  const file = JSON.parse(await download(button(page, 'Export selection')));
  expect(file.features.map((item: any) => item.name).sort()).toEqual(['button-colour', 'dark-mode']);
  expect(file.featureStrategies).toHaveLength(1);
  await button(page, 'Disable').click();
  await save(last(page));
  await button(page, 'More bulk actions').click();
  await save(menuItem(page, 'Mark as stale'));
  for (const name of ['dark-mode', 'button-colour']) expect(await flag(page, name)).toMatchObject({ stale: true, environments: [{ enabled: false }, { enabled: false }] });
  await page.keyboard.press('Escape');
  await button(page, 'Archive').click();
  await save(last(page));
  await expect(flagNames(page)).toHaveCount(6);
});

test('list: bulk enable', async ({ page }) => {
  await open(page, LIST);
  await tick(page, 'dark-mode', 'stop-payments');
  await button(page, 'Enable').click();
  await choose(dialog(page).getByRole('combobox'), 'production');
  await save(last(page));
  for (const name of ['dark-mode', 'stop-payments']) expect((await flag(page, name)).environments[1].enabled).toBe(true);
});

test('archive: revive and delete', async ({ page }) => {
  await open(page, `${LIST}&lifecycle=IS:archived`);
  await rowAction(page, 'old-signup', /Revive/);
  await save(last(page));
  await expect(rows(page)).toHaveCount(1);
  expect((await flag(page, 'old-signup')).archived).toBe(false);
  await expect(page.locator('[role=dialog]')).toHaveCount(0);
  await rowAction(page, 'summer-banner', /Delete/);
  await expect(last(page)).toBeDisabled();
  await dialog(page).getByRole('textbox').fill('I want to delete');
  await save(last(page));
  expect((await api(page, 'search/features?archived=IS:true')).total).toBe(0);
});

test('a new flag keeps its type, tags and impression data', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  await page.getByLabel('feature flag name').fill('a b');
  await page.keyboard.press('Tab');
  await expect(page.getByText(/URL friendly/)).toBeVisible();
  await page.getByLabel('feature flag name').fill('gifts');
  await button(page, 'Release').click();
  await page.locator('.MuiPopover-paper').getByText('Experiment', { exact: true }).click();
  await button(page, 'Tags').click();
  await page.locator('.MuiPopover-paper').getByText('team:design').click();
  await page.keyboard.press('Escape');
  await page.getByRole('switch', { name: /Impression data/ }).click();
  await page.getByLabel('feature flag name').click();
  await button(page, 'Create feature flag').click();
  await expect(page).toHaveURL(`${FLAGS}/gifts`);
  expect(await flag(page, 'gifts')).toMatchObject({ type: 'experiment', impressionData: true });
  expect((await api(page, 'features/gifts/tags')).tags).toMatchObject([{ value: 'design' }]);
});

test('project status', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'Project status').click();
  for (const text of ['technical debt rating is 75%', /\D6\s*unhealthy/, /\D3\s*API key/, /\D0\s*project segment/]) await expect(page.locator('body')).toContainText(text);
});

test('flag: details, strategies and metrics', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  for (const text of [/Release flag/, /Created:\s*03\/01\/2025/, /Created by:\s*Manager/, /Children:\s*1 feature/, /2 strategies added/]) await expect(main(page)).toContainText(text);
  await expect(page.getByRole('figure', { name: /1,000 times and enabled 250 times/ })).toBeVisible();
  await expect(await strategiesIn(page, 'production')).toContainText([/beta-testers.*100%/, /region.*is one of.*europe.*25%/]);
  await page.getByRole('tab', { name: 'Metrics' }).click();
  const figures = page.getByRole('region', { name: 'Feature metrics summary' }).getByRole('article');
  await expect(figures).toContainText([/Exposure250Total/, /%25%/, /Requests1,000Total/]);
  await button(page, 'development').click();
  await expect(figures).toContainText([/Exposure120Total/, /%80%/, /Requests150Total/]);
  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect(main(page)).toContainText(/Type:\s*release.*Impression Data:\s*disabled/);
});

test('flag: type and impression data are stored', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/edit`);
  await expect(page.getByLabel('Description')).toHaveValue(/Dark colours/);
  await choose(page.getByRole('combobox', { name: 'Flag type' }), /^Kill switch/);
  await page.getByRole('switch', { name: 'Enable impression data' }).click();
  await save(button(page, 'Save'));
  expect(await flag(page, 'dark-mode')).toMatchObject({ type: 'kill-switch', impressionData: true, description: 'Dark colours for the shop' });
});

test('flag: switch, favourite, stale, dependency and archive', async ({ page }) => {
  await open(page, `${FLAGS}/express-pay`);
  await save(environment(page, 'development').getByRole('switch'));
  await button(page, 'Feature flag actions').click();
  await save(menuItem(page, 'Add to favorites'));
  await page.keyboard.press('Escape');
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Toggle stale state').click();
  await save(last(page));
  await button(page, 'Dependency actions').click();
  await save(menuItem(page, 'Delete'));
  expect(await flag(page, 'express-pay')).toMatchObject({ favorite: true, stale: true, dependencies: [], environments: [{ enabled: false }, {}] });
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Archive feature flag').click();
  await save(button(page, 'Archive flag'));
  expect((await api(page, 'search/features?archived=IS:true')).total).toBe(3);
});

test('flag: add a parent', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode`);
  await button(page, /Add parent/).click();
  await choose(dialog(page).getByRole('combobox').first(), 'stop-payments');
  await choose(dialog(page).getByRole('combobox').nth(1), 'disabled');
  await save(button(dialog(page), 'Add'));
  expect((await flag(page, 'dark-mode')).dependencies).toMatchObject([{ feature: 'stop-payments', enabled: false }]);
});

test('flag: links and removing a tag', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await button(page, 'Dependency actions').click();
  await menuItem(page, 'Edit').click();
  await field(page, 'Title (optional)').fill('Notes');
  await save(button(dialog(page), 'Save'));
  await open(page, `${FLAGS}/new-checkout`);
  await expect(page.getByRole('link', { name: /^Notes/ })).toHaveAttribute('href', 'https://docs.example.com/checkout');
  await button(page, 'Dependency actions').click();
  await save(menuItem(page, 'Delete'));
  await open(page, `${FLAGS}/new-checkout`);
  await button(page, 'Add link').click();
  await field(page, 'Link').fill('https://example.com/x');
  await field(page, 'Title (optional)').fill('Ticket');
  await save(button(dialog(page), 'Save'));
  expect((await flag(page, 'new-checkout')).links).toMatchObject([{ url: 'https://example.com/x', title: 'Ticket' }]);
  await button(page, 'simple:web').locator('.MuiChip-deleteIcon').click();
  await save(last(page));
  expect((await api(page, 'features/new-checkout/tags')).tags).toMatchObject([{ value: 'payments' }]);
});

test('flag: a clone can keep its group id', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout/copy`);
  await field(page, 'Name').fill('copy');
  await page.getByRole('switch', { name: 'Replace groupId' }).click();
  await save(button(page, 'Create from copy'));
  expect((await strategies(page, 'copy'))[0].parameters.groupId).toBe('new-checkout');
});

test('flag: event log', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/logs`);
  await expect(heading(page, 'Event log (8)')).toBeVisible();
  await search(page).fill('flexibleRollout');
  await expect(main(page)).not.toContainText('feature-favorited');
  await expect(main(page)).toContainText(/feature-strategy-add\s*Changed by:\s*editor@example.com/);
});

test('strategy: copy, disable, enable and remove', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  const card = (await strategiesIn(page, 'production')).filter({ hasText: 'Quarter of Europe' });
  await button(card, 'Copy to environment').click();
  await save(page.getByRole('menuitem', { name: /development/ }));
  expect((await strategies(page, 'new-checkout', 0))[1]).toMatchObject({ title: 'Quarter of Europe', parameters: { rollout: '25' }, constraints: [{ values: ['europe'] }] });
  for (const [action, disabled] of [['Disable', true], ['Enable', false]] as const) {
    await button(card, 'More actions').click();
    await menuItem(page, `${action} strategy`).click();
    await save(last(page));
    expect((await strategies(page, 'new-checkout'))[1].disabled).toBe(disabled);
    await page.keyboard.press('Escape');
  }
  await button(card, 'More actions').click();
  await menuItem(page, 'Remove strategy').click();
  await save(last(page));
  expect(await strategies(page, 'new-checkout')).toMatchObject([{ title: 'Beta testers first' }]);
});

async function editStrategy(page: Page, index: number) {
  const { id } = (await strategies(page, 'new-checkout'))[index];
  await page.goto(`${FLAGS}/new-checkout/strategies/edit?environmentId=production&strategyId=${id}`);
  await expect(field(page, 'Strategy title')).toHaveValue(/\w/, { timeout: 20_000 });
}
async function saveStrategy(page: Page) {
  await button(page, 'Save strategy').click();
  await save(last(page));
}

test('strategy: general settings are stored', async ({ page }) => {
  await editStrategy(page, 0);
  await field(page, 'Strategy title').fill('Some');
  await page.getByRole('spinbutton').fill('45');
  await choose(page.getByRole('combobox', { name: 'Stickiness' }), /^plan/i);
  await field(page, 'groupId').fill('group');
  await page.getByRole('checkbox', { name: 'Active' }).click();
  await saveStrategy(page);
  expect((await strategies(page, 'new-checkout'))[0]).toMatchObject({ title: 'Some', disabled: true, segments: [1], parameters: { rollout: '45', stickiness: 'plan', groupId: 'group' } });
});

test('strategy: targeting and variants are stored', async ({ page }) => {
  await editStrategy(page, 1);
  await page.getByRole('tab', { name: /Targeting/ }).click();
  await page.getByRole('combobox', { name: /segment/i }).click();
  await option(page, /asian-market/).click();
  await button(page, 'Add constraint').click();
  await addConstraintValues(page, 'a, b');
  await page.getByRole('tab', { name: /Variants/ }).click();
  for (const name of ['red', 'blue']) {
    await button(page, 'Add variant').click();
    await page.getByRole('textbox', { name: /Variant name/ }).last().fill(name);
  }
  await saveStrategy(page);
  const stored = (await strategies(page, 'new-checkout'))[1];
  expect(stored).toMatchObject({ segments: [3], constraints: [{ values: ['europe'] }, { values: ['a', 'b'] }] });
  expect(stored.variants.map((item: any) => `${item.name} ${item.weight}`).sort()).toEqual(['blue 500', 'red 500']);
});

test('segments: usage, search and removal', async ({ page }) => {
  await open(page, '/segments');
  await expect(row(page, 'beta-testers')).toContainText(/1 project\s*1 feature flag/);
  await button(row(page, 'beta-testers'), 'Remove segment').click();
  await expect(dialog(page)).toContainText('new-checkout');
  await button(dialog(page), 'OK').click();
  await button(row(page, 'asian-market'), 'Remove segment').click();
  await expect(last(page)).toBeDisabled();
  await dialog(page).getByRole('textbox').fill('asian-market');
  await save(last(page));
  await expect(rows(page)).toHaveCount(2);
  await search(page).fill('paying');
  await expect(rows(page)).toContainText(['paying-customers']);
  await expect(rows(page)).toHaveCount(1);
});

test('segments: edit', async ({ page }) => {
  await open(page, '/segments');
  await button(row(page, 'beta-testers'), 'Edit segment').click();
  await expect(field(page, 'Segment name')).toHaveValue('beta-testers');
  await field(page, 'Segment name').fill('beta');
  await field(page, 'Description (optional)').fill('New');
  await button(page, 'Next').click();
  await addConstraintValues(page, '104');
  await save(button(page, /^Save/));
  expect(await api(page, 'segments/1')).toMatchObject({ name: 'beta', description: 'New', constraints: [{ values: ['101', '102', '103', '104'] }] });
});

test('context: delete and edit', async ({ page }) => {
  await open(page, '/context');
  await expect(row(page, 'Where the customer')).toContainText(/1 project\s*1 feature flag/);
  await expect(button(row(page, 'Where the customer'), 'Delete context field')).toBeDisabled();
  await button(row(page, 'device'), 'Delete context field').click();
  await save(last(page));
  await expect(rows(page)).toHaveCount(7);
  await button(row(page, 'Where the customer'), 'Edit context field').click();
  await expect(field(page, 'Context name')).toHaveValue('region');
  await field(page, 'Context description (optional)').fill('Home');
  await button(page, 'Remove').nth(1).click();
  await field(page, 'Legal value').fill('africa');
  await field(page, 'Value description').fill('All of it');
  await button(page, 'Add').click();
  await page.locator('form').getByRole('switch').click();
  await save(button(page, 'Save'));
  const stored = await api(page, 'context/region');
  expect(stored).toMatchObject({ description: 'Home', stickiness: true });
  expect(stored.legalValues.map((item: any) => `${item.value} ${item.description ?? ''}`).sort()).toEqual(['africa All of it', 'asia ', 'europe EU and EEA']);
});

test('tag types: create and edit', async ({ page }) => {
  await open(page, '/tag-types');
  await button(page, 'New tag type').click();
  await page.getByLabel('Tag name').fill('team');
  await page.keyboard.press('Tab');
  await expect(page.getByText(/already exists/)).toBeVisible();
  await page.getByLabel('Tag name').fill('area');
  await page.getByLabel('Tag description').fill('Part of the shop');
  await save(button(page, /^Create/));
  await open(page, '/tag-types/edit/area');
  await expect(page.getByLabel('Tag description')).toHaveValue('Part of the shop');
  const before = (await api(page, 'tag-types/area')).tagType;
  await page.getByLabel('Tag description').fill('New');
  await button(page, 'Select Blue color').click();
  await save(button(page, 'Save'));
  const { tagType } = await api(page, 'tag-types/area');
  expect(tagType.description).toBe('New');
  expect(tagType.color).not.toBe(before.color);
});

test('custom strategies: deprecate, delete and create', async ({ page }) => {
  await open(page, '/strategies');
  await row(page, 'byTenant').getByRole('switch').click();
  await save(last(page));
  expect((await api(page, 'strategies/byTenant')).deprecated).toBe(true);
  await button(row(page, 'byTenant'), 'Delete strategy').click();
  await save(last(page));
  await expect(row(page, 'byTenant')).toBeHidden();
  await button(page, 'New custom strategy').click();
  await field(page, 'Strategy name*').fill('byCity');
  await field(page, 'Strategy description').fill('Cities');
  await button(page, 'Add parameter').click();
  await page.getByRole('textbox', { name: 'Parameter name 1*' }).fill('city');
  await page.getByLabel('Required').click();
  await save(button(page, 'Create strategy'));
  expect(await api(page, 'strategies/byCity')).toMatchObject({ description: 'Cities', parameters: [{ name: 'city', required: true }] });
});

test('flag types: lifetime', async ({ page }) => {
  await open(page, '/feature-toggle-type');
  await button(page, 'Edit Release feature flag type').click();
  await page.getByRole('spinbutton').fill('12');
  await save(button(page, /^Save/));
  await expect(row(page, 'Roll out new')).toContainText('12 days');
});

test('webhook: edit', async ({ page, baseURL }) => {
  await open(page, '/integrations/edit/1');
  await expect(field(page, 'Description')).toHaveValue('Tells the release log');
  await field(page, 'Webhook URL*').fill(`${baseURL}/health`);
  await field(page, 'Description').fill('New');
  await page.getByRole('switch', { name: 'Disabled' }).click();
  await page.getByRole('combobox', { name: 'Events*' }).fill('feature-revived');
  await option(page, 'feature-revived').click();
  await field(page, 'Description').click();
  await save(button(page, /^(Save|Update)/));
  expect(await api(page, 'addons/1')).toMatchObject({ description: 'New', enabled: true, events: ['feature-created', 'feature-archived', 'feature-revived'] });
});

test('users: search, remove and edit', async ({ page }) => {
  await open(page, '/admin/users');
  await button(row(page, 'alice@'), 'User actions').click();
  await menuItem(page, 'Remove user').click();
  await save(last(page));
  await expect(heading(page, 'Users (4)')).toBeVisible();
  await expect(row(page, 'alice@')).toBeHidden();
  await search(page).fill('bob');
  await expect(rows(page)).toHaveCount(1);
  await button(row(page, 'bob@'), 'User actions').click();
  await menuItem(page, 'Edit user').click();
  await expect(field(page, 'Full name')).toHaveValue('Bob');
  await field(page, 'Full name').fill('Robert');
  await choose(page.getByRole('combobox', { name: 'Role' }), /^Editor/);
  await save(button(page, 'Save'));
  expect(await api(page, 'user-admin/5')).toMatchObject({ name: 'Robert', rootRole: 2 });
});

test('users: set a password, and add a viewer', async ({ page }) => {
  await open(page, '/admin/users');
  await button(row(page, 'bob@'), 'User actions').click();
  await menuItem(page, 'Change password').click();
  await field(page, 'New password').fill('Other-pass-1357');
  await field(page, 'Confirm password').fill('Other-pass-1357');
  await save(button(page, 'Save'));
  await button(page, 'Add new user').click();
  await page.getByLabel('Full name').fill('Carol');
  await page.getByLabel('Email').fill('carol@example.com');
  await choose(page.getByRole('combobox', { name: 'Role' }), /^Viewer/);
  await save(button(page, 'Create user'));
  expect((await api(page, 'user-admin')).users).toContainEqual(expect.objectContaining({ name: 'Carol', rootRole: 3 }));
  expect(await canSignIn(page, 'bob', 'Other-pass-1357')).toBe(true);
});

test('API tokens: delete and create', async ({ page }) => {
  await open(page, '/admin/api');
  await button(row(page, 'shop-browser'), 'Delete token').click();
  await save(last(page));
  await expect(row(page, 'shop-browser')).toBeHidden();
  await button(page, 'New API token').click();
  await page.getByLabel('Token name').fill('mobile');
  await page.getByRole('radio', { name: /^Frontend/ }).click();
  await choose(page.getByRole('combobox', { name: 'Environment' }), 'production');
  await save(button(page, 'Create token'));
  await button(dialog(page), 'Close').click();
  await expect(row(page, 'mobile')).toContainText(/frontend.*production/i);
  expect((await api(page, 'api-tokens')).tokens.map((item: any) => item.tokenName).sort()).toEqual(['mobile', 'shop-development', 'shop-production']);
});

test('personal tokens: create and delete', async ({ page }) => {
  await open(page, '/profile/personal-api-tokens');
  await button(page, 'New token').click();
  await field(page, 'Description').fill('Deploy script');
  await expect(button(page, 'Create token')).toBeDisabled();
  await field(page, 'Description').fill('Nightly');
  await choose(page.getByRole('combobox', { name: 'Token will expire in' }), '7 days');
  await save(button(page, 'Create token'));
  await button(dialog(page), 'Close').click();
  await row(page, 'Deploy script').getByRole('button').click();
  await save(last(page));
  const { pats } = await api(page, 'user/tokens');
  expect(pats).toMatchObject([{ description: 'Nightly' }]);
  expect(Math.round((Date.parse(pats[0].expiresAt) - Date.now()) / 864e5)).toBe(7);
});

test('profile: change password', async ({ page }) => {
  await open(page, '/profile/change-password');
  await field(page, 'Old password').fill(PASSWORD);
  await field(page, 'Password').fill('Other-pass-1357');
  await field(page, 'Confirm password').fill('Other-pass-135');
  await expect(button(page, 'Save')).toBeDisabled();
  await field(page, 'Confirm password').fill('Other-pass-1357');
  await save(button(page, 'Save'));
  expect(await canSignIn(page, 'manager', 'Other-pass-1357')).toBe(true);
});

test('invite link: expiry', async ({ page }) => {
  await open(page, '/admin/invite-link');
  await save(button(page, 'Create invite link'));
  const { tokens } = await api(page, 'invite-link/tokens');
  expect(Math.round((Date.parse(tokens[0].expiresAt) - Date.now()) / 36e5)).toBe(48);
});

test('applications: search and delete', async ({ page }) => {
  await open(page, '/applications');
  await search(page).fill('web');
  await expect(rows(page)).toHaveText([/web-shop.*development, production/]);
  await page.getByRole('link', { name: 'web-shop' }).click();
  await button(page, 'Delete application').click();
  await save(last(page));
  expect((await api(page, 'metrics/applications')).applications).toMatchObject([{ appName: 'billing-service' }]);
});

test('playground: the chosen environment and context are sent', async ({ page }) => {
  await open(page, '/playground');
  await expect(button(page, 'development')).toBeVisible();
  await choose(page.getByRole('combobox', { name: 'Context field' }), 'userId');
  await field(page, 'Value').fill('101');
  await button(page, 'Add').click();
  await page.getByRole('combobox', { name: 'Environments' }).click();
  await option(page, 'production').click();
  await page.keyboard.press('Escape');
  const sent = page.waitForRequest('**/playground/advanced');
  await button(page, 'Try configuration').click();
  expect((await sent).postDataJSON()).toMatchObject({ environments: ['development', 'production'], context: { userId: '101' } });
  await expect(rows(page)).toHaveCount(8);
});

test('a viewer gets disabled controls', async ({ page }) => {
  await signIn(page, 'viewer');
  await open(page, LIST);
  await expect(button(page, 'New feature flag')).toBeDisabled();
  await expect(flagSwitch(page, 'dark-mode', 'development')).toBeDisabled();
  await button(row(page, 'dark-mode'), 'Feature flag actions').click();
  for (const name of ['Clone', 'Archive', 'Mark as stale']) await expect(menuItem(page, name)).toBeDisabled();
  await open(page, `${FLAGS}/stop-payments`);
  await expect(button(environment(page, 'development'), 'Add strategy')).toBeDisabled();
  for (const [path, name] of [['/segments', 'New segment'], ['/context', 'New context field']]) {
    await open(page, path);
    await expect(page.getByRole('button', { name })).toBeDisabled();
  }
});
