// One witness for each planted bug of Unleash: it passes on the healthy app, and fails with that bug on.
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect as baseExpect, test } from '../support/test.js';

const PASSWORD = 'Bugs-demo-2468';
const PROJECT = '/projects/default';
const FLAGS = `${PROJECT}/features`;

// The project's page is slow to draw on a busy machine.
const expect = baseExpect.configure({ timeout: 15_000 });
test.use({ actionTimeout: 25_000 });

async function visit(page: Page, path: string) {
  await page.goto(path);
  await expect(page.getByRole('main', { includeHidden: true }).first()).toContainText(/\w/);
}

async function signIn(page: Page, user: string) {
  await expect(await page.request.post('/auth/simple/login', { data: { username: `${user}@example.com`, password: PASSWORD } })).toBeOK();
}

async function open(page: Page, path: string, user = 'manager') {
  await signIn(page, user);
  await visit(page, path);
}

async function openProject(page: Page, query = '', user = 'manager') {
  await signIn(page, user);
  await page.goto(PROJECT + query);
  await page.getByText('stop-payments').waitFor({ timeout: 50_000 });
}

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const row = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text });

async function save(page: Page, name: string, message: RegExp) {
  await button(page, name).click();
  await expect(page.getByText(message).first()).toBeVisible();
}

async function showDevelopment(page: Page) {
  await page.getByRole('heading', { name: 'development', exact: true }).click();
}

async function editStrategy(page: Page) {
  await showDevelopment(page);
  await page.getByTestId(/^STRATEGY_EDIT/).first().click();
}

async function changePassword(page: Page, from: string, to: string) {
  await open(page, '/profile/change-password');
  await field(page, 'Old password').fill(from);
  await field(page, 'Password').fill(to);
  await field(page, 'Confirm password').fill(to);
  await button(page, 'Save').click();
}

test('unhealthy-flags-link', async ({ page }) => {
  await openProject(page, '?project-status');
  await page.getByRole('link', { name: 'View unhealthy flags' }).click();
  await expect(page.getByRole('heading', { name: 'Feature flags (6)' })).toBeVisible();
});

test('clone-context-button', async ({ page }) => {
  await open(page, '/context');
  await row(page, 'region').getByRole('button', { name: 'Clone context field' }).click();
  await expect(page).toHaveURL('/context/clone/region');
});

test('flag-log-tab', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await page.getByRole('tab', { name: 'Event log' }).click();
  await expect(page).toHaveURL(/\/logs/);
});

test('add-parameter-button', async ({ page }) => {
  await open(page, '/strategies/create');
  await field(page, 'Strategy name*').fill('byPlan');
  await button(page, 'Add parameter').click();
  await expect(field(page, 'Parameter name 1*')).toBeVisible();
});

test('unknown-flag-button', async ({ page }) => {
  await open(page, '/unknown-flags');
  await row(page, 'misspelt-flag').getByRole('button', { name: 'Create flag' }).click();
  await expect(field(page, 'feature flag name')).toHaveValue('misspelt-flag');
});

test('instances-tab', async ({ page }) => {
  await open(page, '/applications/web-shop');
  await page.getByRole('tab', { name: 'Last seen instances' }).click();
  await expect(page).toHaveURL(/\/instances/);
});

test('bulk-stale-item', async ({ page }) => {
  await openProject(page);
  await row(page, 'stop-payments').getByRole('checkbox').check();
  await page.getByTestId('MORE_BATCH_ACTIONS').click();
  await page.getByRole('menuitem', { name: 'Mark as stale' }).click();
  await expect(page.getByText(/marked as stale/i).first()).toBeVisible();
});

test('disable-strategy-item', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode`);
  await showDevelopment(page);
  await page.getByTestId('STRATEGY_REMOVE_MENU_BTN').first().click();
  await page.getByRole('menuitem', { name: 'Disable' }).click();
  await expect(page.getByRole('dialog')).toContainText(/disable/i);
});

test('impression-data-lost', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/edit`);
  await expect(field(page, 'Description')).toHaveValue(/Dark/);
  await page.getByRole('switch', { name: 'Enable impression data' }).check();
  await save(page, 'Save', /updated/i);
  await visit(page, `${FLAGS}/dark-mode/settings`);
  await expect(page.getByText('Impression Data:')).toContainText('enabled');
});

test('strategy-stickiness-lost', async ({ page }) => {
  const stickiness = page.getByRole('combobox', { name: 'Stickiness' });
  await open(page, `${FLAGS}/dark-mode`);
  await editStrategy(page);
  await stickiness.click();
  const form = page.url();
  await page.getByRole('option', { name: 'plan' }).click();
  await save(page, 'Save strategy', /Strategy updated/);
  await visit(page, form);
  await expect(stickiness).toHaveText('plan');
});

test('new-flag-tags-lost', async ({ page }) => {
  await openProject(page, '?create=true');
  await field(page, 'feature flag name').fill('gift-cards');
  await button(page, 'Tags').click();
  await page.getByRole('listitem').or(page.getByRole('button')).filter({ hasText: 'team:design' }).last().click();
  await page.keyboard.press('Escape');
  await button(page, 'Create feature flag').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await visit(page, `${FLAGS}/gift-cards`);
  await expect(button(page, 'team:design')).toBeVisible();
});

test('segment-description-lost', async ({ page }) => {
  await open(page, '/segments/edit/3');
  await expect(field(page, 'Description (optional)')).toHaveValue(/Asia/);
  await field(page, 'Description (optional)').fill('Japan and Korea');
  await button(page, 'Next').click();
  await save(page, 'Save', /Segment updated/);
  await visit(page, '/segments');
  await expect(row(page, 'asian-market')).toContainText('Japan and Korea');
});

test('context-stickiness-lost', async ({ page }) => {
  await open(page, '/context/create');
  await field(page, 'Context name').fill('tenant');
  await page.getByRole('switch').check();
  await save(page, 'Create context', /created/i);
  await visit(page, '/context/edit/tenant');
  await expect(page.getByRole('switch')).toBeChecked();
});

test('tag-colour-lost', async ({ page }) => {
  await open(page, '/tag-types/edit/team');
  await expect(field(page, 'Tag description')).toHaveValue(/owns/);
  await button(page, 'Select Red color').click();
  await save(page, 'Save', /updated/i);
  await visit(page, '/tag-types/edit/team');
  await expect(button(page, 'Select Red color')).toHaveCSS('border-top-width', '2px');
});

test('user-role-lost', async ({ page }) => {
  await open(page, '/admin/users/5/edit');
  await expect(field(page, 'Full name')).toHaveValue('Bob');
  await page.getByRole('combobox', { name: 'Role' }).click();
  await page.getByRole('option', { name: /^Editor/ }).click();
  await save(page, 'Save', /updated/i);
  await visit(page, '/admin/users');
  await expect(row(page, 'bob@example.com')).toContainText('Editor');
});

test('integration-events-lost', async ({ page }) => {
  await open(page, '/integrations/edit/1');
  await expect(button(page, 'feature-created')).toBeVisible();
  await page.getByRole('combobox', { name: 'Events' }).fill('feature-revived');
  await page.getByRole('option', { name: 'feature-revived' }).click();
  // The field shrinks when it loses the focus, which moves the button.
  await page.getByRole('combobox', { name: 'Events' }).blur();
  await save(page, 'Update', /Integration updated/);
  await visit(page, '/integrations/edit/1');
  await expect(button(page, 'feature-created')).toBeVisible();
  await page.getByRole('combobox', { name: 'Events' }).focus();
  await expect(button(page, 'feature-revived')).toBeVisible();
});

test('segment-usage-archived', async ({ page }) => {
  await signIn(page, 'manager');
  await expect(await page.request.delete(`/api/admin${FLAGS}/premium-reports`)).toBeOK();
  await visit(page, '/segments');
  await expect(row(page, 'paying-customers')).toContainText('0 feature flags');
});

test('exposure-percentage', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout/metrics`);
  await expect(page.getByRole('article').filter({ hasText: 'Exposure %' })).toContainText('25%');
});

test('export-all-enabled', async ({ page }) => {
  await openProject(page);
  await button(page, 'Export all project flags').click();
  const download = page.waitForEvent('download');
  await button(page, 'Export selection').click();
  const { featureEnvironments } = JSON.parse(await readFile(await (await download).path(), 'utf8'));
  expect(featureEnvironments).toContainEqual(expect.objectContaining({ name: 'stop-payments', enabled: false }));
});

test('statistics-flag-count', async ({ page }) => {
  await open(page, '/admin/instance');
  await expect(row(page, 'Feature flags').getByRole('cell')).toHaveText('8');
});

test('technical-debt-inverted', async ({ page }) => {
  await openProject(page, '?project-status');
  await expect(page.getByText('Your current technical debt rating')).toContainText('75%');
});

test('applications-order', async ({ page }) => {
  await open(page, '/applications');
  await expect(page.getByRole('row')).toHaveText([/Name/, /billing-service/, /web-shop/]);
});

test('playground-segments', async ({ page }) => {
  await open(page, `/playground?environments=production&projects=default&context=${encodeURIComponent('{"userId":"999"}')}`);
  await expect(page.getByRole('heading', { name: 'Results' })).toBeVisible();
  await row(page, 'new-checkout').getByRole('button').last().click();
  await expect(page.getByRole('row').last()).toContainText(/False$/);
});

test('search-skips-description', async ({ page }) => {
  await open(page, '/search?query=spreadsheet');
  await expect(page.getByRole('row')).toHaveText([/Name/, /legacy-export/]);
});

test('flag-name-unsafe', async ({ page }) => {
  await openProject(page, '?create=true');
  await field(page, 'feature flag name').fill('pay&go');
  await field(page, 'Description (optional)').click();
  await expect(page.getByText('must be URL friendly')).toBeVisible();
});

test('segment-name-taken', async ({ page }) => {
  await open(page, '/segments/create');
  await field(page, 'Segment name').fill('beta-testers');
  await expect(page.getByText('Segment name already exists')).toBeVisible();
});

test('short-tag-type-refused', async ({ page }) => {
  await open(page, '/tag-types/create');
  await field(page, 'Tag name').fill('qa');
  await save(page, 'Create type', /Tag type created/);
});

test('old-password-unchecked', async ({ page }) => {
  await changePassword(page, 'Not-the-one-1357', 'Another-demo-9753');
  await expect(field(page, 'Old password')).toHaveAttribute('aria-invalid', 'true');
});

test('shortest-password-refused', async ({ page }) => {
  await changePassword(page, PASSWORD, 'Short-1357');
  await expect(page.getByText(/Password changed/i).first()).toBeVisible();
});

test('link-not-an-address', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode`);
  await button(page, 'Add link').click();
  await field(page, 'Link').fill('not an address');
  await save(page, 'Save', /Invalid URL/);
});

test('variant-name-taken', async ({ page }) => {
  await open(page, `${FLAGS}/button-colour`);
  await editStrategy(page);
  await page.getByRole('tab', { name: 'Variants' }).click();
  await button(page, 'Add variant').click();
  await page.getByRole('textbox', { name: 'Variant name' }).nth(2).fill('blue');
  await save(page, 'Save strategy', /duplicate value/);
});

test('legal-value-twice', async ({ page }) => {
  await open(page, '/context/edit/region');
  await expect(field(page, 'Context name')).toHaveValue('region');
  await field(page, 'Legal value').fill('asia');
  await expect(page.getByText('Duplicate value')).toBeVisible();
});

test('event-log-open', async ({ page }) => {
  await open(page, '/history', 'viewer');
  await expect(page.getByText('to access this section')).toBeVisible();
});

test('cors-open', async ({ page }) => {
  await open(page, '/admin/cors', 'editor');
  await expect(page.getByText('to access this section')).toBeVisible();
});

test('viewer-reads-tokens', async ({ page }) => {
  await open(page, `${PROJECT}/settings/api-access`, 'viewer');
  await expect(page.getByText('permissions to read API tokens')).toBeVisible();
});

test('viewer-toggles-flag', async ({ page }) => {
  await openProject(page, '', 'viewer');
  await expect(row(page, 'dark-mode').getByRole('switch', { name: 'production' })).toBeDisabled();
});

test('viewer-deletes-tag-type', async ({ page }) => {
  await open(page, '/tag-types', 'viewer');
  await expect(row(page, 'quarter').getByRole('button', { name: 'Delete tag type' })).toBeDisabled();
});

test('editor-cannot-add-parent', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode`, 'editor');
  await expect(page.getByRole('button').filter({ hasText: 'Add parent flag' })).toBeEnabled();
});

test('editor-cannot-create-flag', async ({ page }) => {
  await openProject(page, '?create=true', 'editor');
  await field(page, 'feature flag name').fill('gift-cards');
  await save(page, 'Create feature flag', /Flag created/i);
});

test('personal-tokens-shared', async ({ page }) => {
  await signIn(page, 'alice');
  await expect(await page.request.post('/api/admin/user/tokens', { data: { description: 'Laptop', expiresAt: '2099-01-01T00:00:00Z' } })).toBeOK();
  await visit(page, '/profile/personal-api-tokens');
  await expect(page.getByRole('row')).toHaveText([/Description/, /Laptop/]);
});
