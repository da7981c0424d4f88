import type { Page } from '@playwright/test';
import { expect as baseExpect, test } from '../../../../support/test.js';
import { PASSWORD, PROJECT, WIDE, addConstraintValues, button, canSignIn, choose, dialog, field, heading, menuItem, open, row, rows, save, search, signIn } from '../../helpers.js';
import { get, names, ok } from './api.js';

// The app is slow to draw on a busy machine.
const expect = baseExpect.configure({ timeout: 12_000 });
test.use({ ...WIDE, actionTimeout: 14_000 });
test.beforeEach(({ page }) => signIn(page));
const main = (page: Page) => page.getByRole('main');
const combo = (page: Page, name: string) => page.getByRole('combobox', { name });
const accept = async (page: Page) => { await save(dialog(page).getByTestId('DIALOGUE_CONFIRM_ID')); await expect(dialog(page)).toBeHidden(); };
const NEW_PASSWORD = 'Another-good-1357';

test('segments show their use, and can be removed and edited', async ({ page }) => {
  await open(page, '/segments');
  await expect(row(page, 'beta-testers')).toContainText(/1 project\s*1 feature flag.*manager@example.com/);
  await expect(row(page, 'asian-market')).toContainText(/0 projects\s*0 feature flags/);
  await button(row(page, 'asian-market'), 'Remove segment').click();
  await dialog(page).getByRole('textbox').fill('asian-market');
  await accept(page);
  await expect(heading(page, 'Segments (2)')).toBeVisible();
  await button(row(page, 'beta-testers'), 'Edit segment').click();
  await expect(main(page)).toContainText('new-checkout (Gradual rollout)');
  await field(page, 'Segment name').fill('testers');
  await field(page, 'Description (optional)').fill('Early birds');
  await button(page, 'Next').click();
  await addConstraintValues(page, '104');
  await save(page.getByRole('button', { name: /^Save/ }));
  expect(await get(page, 'segments/1')).toMatchObject({ name: 'testers', description: 'Early birds', constraints: [{ contextName: 'userId', values: ['101', '102', '103', '104'] }] });
});

test('context fields can be deleted and edited', async ({ page }) => {
  await open(page, '/context');
  await expect(row(page, 'subscription plan')).toContainText(/1 project\s*1 feature flag/);
  await expect(button(row(page, 'region'), 'Delete context field')).toBeDisabled();
  await button(row(page, 'device'), 'Delete context field').click();
  await accept(page);
  await expect(heading(page, 'Context fields (7)')).toBeVisible();
  await expect(row(page, 'device')).toBeHidden();
  await button(row(page, 'region'), 'Edit context field').click();
  await expect(page.getByLabel('Context description')).toHaveValue('Where the customer lives');
  await page.getByLabel('Context description').fill('Continent');
  await field(page, 'Legal value').fill('africa');
  await field(page, 'Value description').fill('All of it');
  await button(page, 'Add').click();
  await page.getByRole('listitem').filter({ hasText: 'americas' }).getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('switch').click();
  await save(button(page, 'Save'));
  const region = await get(page, 'context/region');
  expect(region).toMatchObject({ description: 'Continent', stickiness: true });
  expect(region.legalValues.map((v) => `${v.value}:${v.description ?? ''}`).sort()).toEqual(['africa:All of it', 'asia:', 'europe:EU and EEA']);
  const made = { name: 'size', stickiness: true, legalValues: [{ value: 's' }] };
  await ok(page, 'POST', 'context', made);
  expect(await get(page, 'context/size')).toMatchObject(made);
});

test('tag types keep description and colour', async ({ page }) => {
  await open(page, '/tag-types/create');
  await field(page, 'Tag name').fill('area');
  await field(page, 'Tag description').fill('Part of the shop');
  await button(page, 'Select Green color').click();
  await save(button(page, 'Create type'));
  const { tagType } = await get(page, 'tag-types/area');
  expect(tagType.description).toBe('Part of the shop');
  expect(tagType.color).toMatch(/^#(?!FFFFFF)/i);
  await button(row(page, 'area'), 'Edit tag type').click();
  await expect(field(page, 'Tag description')).toHaveValue('Part of the shop');
  await field(page, 'Tag description').fill('Changed');
  await button(page, 'Select Red color').click();
  await save(button(page, 'Save'));
  const changed = (await get(page, 'tag-types/area')).tagType;
  expect(changed.description).toBe('Changed');
  expect(changed.color).toMatch(/^#(?!FFFFFF)/i);
  expect(changed.color).not.toBe(tagType.color);
});

test('custom strategies can be created, edited, deprecated and deleted', async ({ page }) => {
  await open(page, '/strategies/create');
  await field(page, 'Strategy name*').fill('byShop');
  await field(page, 'Strategy description').fill('Some shops');
  await button(page, 'Add parameter').click();
  await field(page, 'Parameter name 1*').fill('shops');
  await page.getByRole('checkbox').check();
  await save(button(page, 'Create strategy'));
  expect(await get(page, 'strategies/byShop')).toMatchObject({ description: 'Some shops', parameters: [{ name: 'shops', required: true }] });
  await open(page, '/strategies');
  await row(page, 'byShop').getByRole('switch').click();
  await accept(page);
  expect((await get(page, 'strategies/byShop')).deprecated).toBe(true);
  await button(row(page, 'byShop'), 'Delete strategy').click();
  await accept(page);
  await expect(row(page, 'byShop')).toBeHidden();
  await button(row(page, 'byTenant'), 'Edit strategy').click();
  await expect(field(page, 'Strategy description')).toHaveValue('On for the listed tenants');
  await field(page, 'Strategy description').fill('Changed');
  await save(button(page, 'Save'));
  expect((await get(page, 'strategies/byTenant')).description).toBe('Changed');
});

test('the lifetime of a flag type is stored', async ({ page }) => {
  await open(page, '/feature-toggle-type');
  await button(page, 'Edit Operational feature flag type').click();
  await page.getByRole('spinbutton').fill('12');
  await save(button(page, 'Save feature flag type'));
  await expect(row(page, 'Operational')).toContainText('12 days');
  await button(page, 'Edit Release feature flag type').click();
  await page.getByRole('checkbox', { name: "doesn't expire" }).check();
  await save(button(page, 'Save feature flag type'));
  await expect(row(page, 'Roll out new')).toContainText("doesn't expire");
});

for (const path of ['/admin/api', `${PROJECT}/settings/api-access`]) {
  test(`tokens can be deleted and created on ${path}`, async ({ page }) => {
    await open(page, path);
    await expect(row(page, 'shop-browser')).toContainText(/frontend.*production/i);
    await button(row(page, 'shop-development'), 'Delete token').click();
    await accept(page);
    await expect(row(page, 'shop-')).toHaveCount(2);
    await button(page, 'New API token').click();
    await field(page, 'Token name').fill('kiosk');
    await page.getByRole('radio', { name: /^Frontend SDK/ }).check();
    await choose(combo(page, 'Environment'), 'production');
    await save(button(page, 'Create token'));
    const { tokens } = await get(page, 'api-tokens');
    expect(tokens.map((t) => t.tokenName).sort()).toEqual(['kiosk', 'shop-browser', 'shop-production']);
    expect(tokens.find((t) => t.tokenName === 'kiosk')).toMatchObject({ type: 'frontend', environment: 'production', projects: [path === '/admin/api' ? '*' : 'default'] });
  });
}

test('personal tokens can be deleted and created', async ({ page }) => {
  await open(page, '/profile/personal-api-tokens');
  await row(page, 'Deploy script').getByRole('button').click();
  await accept(page);
  await button(page, 'New token').click();
  await page.getByRole('textbox', { name: 'Description' }).fill('Laptop');
  await choose(combo(page, 'Token will expire in'), '7 days');
  await save(button(page, 'Create token'));
  const { pats } = await get(page, 'user/tokens');
  expect(pats).toMatchObject([{ description: 'Laptop' }]);
  expect(Math.round((Date.parse(pats[0].expiresAt) - Date.now()) / 864e5)).toBe(7);
});

test('change your own password', async ({ page }) => {
  await signIn(page, 'alice');
  await open(page, '/profile/change-password');
  await page.getByLabel('Old password').fill(PASSWORD);
  await page.getByLabel('Password', { exact: true }).fill(NEW_PASSWORD);
  await page.getByLabel('Confirm password').fill(NEW_PASSWORD);
  await save(button(page, 'Save'));
  expect(await canSignIn(page, 'alice', PASSWORD)).toBe(false);
  expect(await canSignIn(page, 'alice', NEW_PASSWORD)).toBe(true);
});

test('users can be searched, edited and removed', async ({ page }) => {
  await open(page, '/admin/users');
  await expect(rows(page)).toContainText([/bob@example.com.*Viewer.*02\/06\/2025/, /Alice.*Editor/, /Viewer/, /Editor/, /Manager.*Admin/]);
  await button(row(page, 'alice@'), 'User actions').click();
  await menuItem(page, 'Remove user').click();
  await accept(page);
  await expect(heading(page, 'Users (4)')).toBeVisible();
  await search(page).fill('bob');
  await expect(rows(page)).toHaveCount(1);
  await button(row(page, 'bob@'), 'User actions').click();
  await menuItem(page, 'Edit user').click();
  await expect(field(page, 'Full name')).toHaveValue('Bob');
  await field(page, 'Full name').fill('Robert');
  await field(page, 'Email').fill('robert@example.com');
  await choose(combo(page, 'Role'), /^Editor/);
  await save(button(page, 'Save'));
  expect(await get(page, 'user-admin/5')).toMatchObject({ name: 'Robert', email: 'robert@example.com', rootRole: 2 });
  expect(await canSignIn(page, 'alice', PASSWORD)).toBe(false);
});

test('an admin sets a password and adds a user with a role', async ({ page }) => {
  await open(page, '/admin/users');
  await button(row(page, 'bob@'), 'User actions').click();
  await menuItem(page, 'Change password').click();
  for (const n of [0, 1]) await dialog(page).locator('input[type=password]').nth(n).fill(NEW_PASSWORD);
  await accept(page);
  await button(page, 'Add new user').click();
  await page.getByLabel('Full name').fill('Carol');
  await field(page, 'Email').fill('carol@example.com');
  await choose(combo(page, 'Role'), /^Editor/);
  await save(button(page, 'Create user'));
  expect((await get(page, 'user-admin')).users.find((u) => u.name === 'Carol')).toMatchObject({ email: 'carol@example.com', rootRole: 2 });
  expect(await canSignIn(page, 'bob', NEW_PASSWORD)).toBe(true);
});

test('an invite link is stored', async ({ page }) => {
  await open(page, '/admin/invite-link');
  await choose(combo(page, 'Link will expire in'), /week/i);
  await save(button(main(page), 'Create invite link'));
  const { tokens } = await get(page, 'invite-link/tokens');
  expect(tokens).toMatchObject([{ enabled: true, role: { name: 'Viewer' } }]);
  expect(Math.round((Date.parse(tokens[0].expiresAt) - Date.now()) / 864e5)).toBe(7);
});

test('CORS origins are stored', async ({ page }) => {
  await open(page, '/admin/cors');
  const origins = page.getByRole('textbox', { name: 'Which origins' });
  await origins.fill('https://a.example.com\nhttps://b.example.com');
  await save(button(page, 'Save'));
  await open(page, '/admin/cors');
  await expect(origins).toHaveValue(/a.example.com\s+https:\/\/b.example.com/);
});

test('maintenance mode can be switched on and off', async ({ page }) => {
  await open(page, '/admin/maintenance');
  for (const enabled of [true, false]) {
    await save(main(page).getByRole('switch'));
    await expect(main(page).getByRole('switch')).toBeChecked({ checked: enabled });
    expect(await get(page, 'maintenance')).toEqual({ enabled });
  }
});

test('a webhook can be edited and deleted', async ({ page, baseURL }) => {
  await open(page, '/integrations/edit/1');
  await expect(field(page, 'Description')).toHaveValue('Tells the release log');
  await field(page, 'Description').fill('Changed');
  await field(page, 'Webhook URL*').fill(`${baseURL}/health`);
  await field(page, 'Content-Type').fill('text/plain');
  await page.getByRole('switch', { name: 'Disabled' }).click();
  await save(button(page, 'Update'));
  expect(await get(page, 'addons/1')).toMatchObject({ description: 'Changed', enabled: true, parameters: { url: '*****', contentType: 'text/plain' }, events: ['feature-created', 'feature-archived'] });
  await open(page, '/integrations/edit/1');
  await button(page, 'Delete integration').click();
  await accept(page);
  expect((await get(page, 'addons')).addons).toEqual([]);
});

test('applications are listed and can be deleted', async ({ page }) => {
  await open(page, `${PROJECT}/applications`);
  await expect(row(page, 'web-shop')).toContainText(/2 environments\s*2 instances/);
  await expect(row(page, 'billing-service')).toContainText(/1 environment\s*1 instance/);
  await open(page, '/applications');
  await expect(rows(page)).toContainText(['billing-service', 'web-shop']);
  await search(page).fill('web');
  await expect(rows(page)).toHaveText([/web-shop/]);
  await page.getByRole('link', { name: 'web-shop' }).click();
  await button(page, 'Delete application').click();
  await accept(page);
  expect((await get(page, 'metrics/applications')).applications.map((a) => a.appName)).toEqual(['billing-service']);
});

test('the instance and project figures are right', async ({ page }) => {
  await open(page, '/admin');
  await button(page, 'View all instance statistics').click();
  for (const figure of ['Users 5', 'Feature flags 8', 'Projects 1', 'Environments 2', 'Context fields 8', 'Strategies 5', 'Frontend API tokens 1', 'API tokens total 3', 'Segments 3'])
    await expect(page.getByRole('row', { name: figure, exact: true })).toBeVisible();
  await open(page, '/projects');
  await expect(main(page)).toContainText(/8 flags.*1 in cleanup/);
});

test('the dashboard lists my flags', async ({ page }) => {
  await signIn(page, 'editor');
  await page.goto('/personal');
  await expect(page.getByRole('button', { name: /8 flags 0 members 75% technical debt/ })).toBeVisible({ timeout: 20_000 });
  await expect(page.getByRole('button', { name: /^legacy-export projects/ })).toBeVisible();
  expect(names((await get(page, 'personal-dashboard')).flags).sort()).toEqual(['button-colour', 'dark-mode', 'legacy-export']);
});
