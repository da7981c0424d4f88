import { expect, test } from '../../../support/test.js';
import { FLAGS, LIST, WIDE, button, choose, dialog, download, environment, field, flagNames, heading, menuItem, open, reload, row, rows, save, search, signIn, strategiesIn } from '../helpers.js';

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('a new flag keeps all its fields', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  await field(page, 'feature flag name').fill('gift-cards');
  // A click would leave the switch's tooltip over the buttons.
  await dialog(page).getByRole('switch').press('Space');
  await field(page, 'Description (optional)').fill('Sell gift cards');
  await button(dialog(page), 'Tags').click();
  await page.getByRole('checkbox', { name: 'team:design' }).click();
  await page.keyboard.press('Escape');
  await button(dialog(page), 'Release').click();
  await page.getByRole('listitem').filter({ hasText: 'Kill switch' }).click();
  await button(page, 'Create feature flag').click();
  await expect(page).toHaveURL(`${FLAGS}/gift-cards`);
  await reload(page);
  await expect(page.locator('main')).toContainText(/Created by:\s*Manager.*team:design/);
  await page.getByRole('tab', { name: 'Settings' }).click();
  await expect(page.locator('main p strong')).toHaveText(['gift-cards', 'Sell gift cards', 'kill-switch', 'enabled']);
});

test('a flag needs a name that is free and fits in an address', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  const refusals = { 'dark-mode': /already exists/, 'two words': /URL friendly/, 'summer-banner': /archived.*already exists/i, 'a/b': /URL friendly/ };
  for (const [name, message] of Object.entries(refusals)) {
    await field(page, 'feature flag name').fill(name);
    await page.keyboard.press('Tab');
    await expect(dialog(page).getByText(message)).toBeVisible();
  }
  await button(page, 'Cancel').click();
  await expect(heading(page, 'Feature flags (8)')).toBeVisible();
});

test('an edited flag keeps its changes', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/settings`);
  await button(page, 'Edit').click();
  await expect(field(page, 'Description')).toHaveValue('Dark colours for the shop');
  await expect(field(page, 'Name')).toBeDisabled();
  await field(page, 'Description').fill('Night theme');
  await choose(page.getByRole('combobox', { name: 'Flag type' }), /^Operational/);
  await page.getByRole('switch', { name: 'Enable impression data' }).check();
  await save(button(page, 'Save'));
  await open(page, `${FLAGS}/dark-mode/settings`);
  await expect(page.locator('main p strong')).toHaveText(['dark-mode', 'Night theme', 'operational', 'enabled']);
});

test('a flag shows its details, usage and strategies', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await expect(page.locator('main')).toContainText(/Checkout on a single page.*Release flag.*03\/01\/2025.*Created by:\s*Manager.*Children:\s*1 feature/);
  await expect(page.getByRole('link', { name: 'Design notes' })).toHaveAttribute('href', 'https://docs.example.com/checkout');
  await expect(environment(page, 'development')).toContainText(/1 strategy added.*evaluated 150 times and enabled 120 times.*80%/);
  await expect(environment(page, 'production')).toContainText(/2 strategies added.*evaluated 1,000 times and enabled 250 times.*25%/);
  await expect(await strategiesIn(page, 'production')).toHaveText([/Beta testers first.*beta-testers.*100%/, /Quarter of Europe.*region.*is one of.*europe.*25%/]);
  await button(page, 'Hide/show environments').click();
  await page.getByRole('checkbox', { name: 'development' }).click();
  await expect(environment(page, 'development')).toBeHidden();
});

test('the metrics add up by environment and application', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout/metrics`);
  const figures = page.getByRole('region', { name: 'Feature metrics summary' }).locator('h3 + p');
  await expect(figures).toHaveText(['250', '25%', '1,000']);
  await expect(row(page, '1000')).toContainText(/production\s*1000\s*250/);
  await button(page, 'billing-service').click();
  await expect(figures).toHaveText(['200', '25%', '800']);
  await button(page, 'development').click();
  await expect(figures).toHaveText(['120', '80%', '150']);
});

test('a clone has the configuration of its original', async ({ page }) => {
  await open(page, `${FLAGS}/button-colour`);
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Clone').click();
  await field(page, 'Name').fill('dark-mode');
  await page.keyboard.press('Tab');
  await expect(page.getByText('already exists')).toBeVisible();
  await field(page, 'Name').fill('link-colour');
  await page.keyboard.press('Tab');
  await expect(page.getByText('already exists')).toBeHidden();
  await button(page, 'Create from copy').click();
  await expect(page).toHaveURL(`${FLAGS}/link-colour`);
  await expect(page.locator('main')).toContainText(/Blue or green buy button.*Experiment flag/);
  const strategies = await strategiesIn(page, 'development');
  await expect(strategies).toHaveText([/100%.*50%\s*blue.*50%\s*green/]);
  await strategies.getByRole('link', { name: 'Edit strategy' }).click();
  await expect(field(page, 'groupId')).toHaveValue('link-colour');
});

test('tags are added and removed', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await button(page, 'simple:web').getByLabel('Remove tag').click();
  await save(button(dialog(page), 'Remove tag'));
  await button(page, 'Add tag').click();
  await choose(page.getByRole('combobox', { name: 'Tag type' }), /^quarter/);
  await page.getByRole('combobox', { name: 'Select values' }).fill('autumn');
  await save(page.getByRole('option', { name: 'Create new value' }));
  await dialog(page).getByRole('heading').click();
  await save(button(page, 'Save tags'));
  await reload(page);
  await expect(button(page, 'quarter:autumn')).toBeVisible();
  await expect(button(page, 'team:payments')).toBeVisible();
  await expect(button(page, 'simple:web')).toBeHidden();
});

test('links are added, edited and deleted', async ({ page, baseURL }) => {
  await open(page, `${FLAGS}/dark-mode`);
  await button(page, 'Add link').click();
  await expect(button(dialog(page), 'Save')).toBeDisabled();
  await field(page, 'Link').fill(`${baseURL}/notes`);
  await field(page, 'Title (optional)').fill('Notes');
  await save(button(dialog(page), 'Save'));
  await expect(page.getByRole('link', { name: /^Notes/ })).toHaveAttribute('href', `${baseURL}/notes`);
  await button(page, 'Dependency actions').click();
  await menuItem(page, 'Edit').click();
  await field(page, 'Link').fill(`${baseURL}/palette`);
  await field(page, 'Title (optional)').fill('Palette');
  await save(button(dialog(page), 'Save'));
  await reload(page);
  await expect(page.getByRole('link', { name: /^Palette/ })).toHaveAttribute('href', `${baseURL}/palette`);
  await button(page, 'Dependency actions').click();
  await save(menuItem(page, 'Delete'));
  await expect(heading(page, 'Add links')).toBeVisible();
});

test('a dependency is added with its status, and removed', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  await button(page, 'Add parent flag').click();
  await dialog(page).getByRole('combobox').click();
  // Neither the flag itself nor another flag's child can be the parent.
  await expect(page.getByRole('option')).toHaveText([/none/, 'button-colour', 'dark-mode', 'legacy-export', 'new-checkout', 'premium-reports', 'search-cache']);
  await page.getByRole('option', { name: 'dark-mode' }).click();
  await expect(dialog(page).getByRole('combobox')).toHaveCount(2);
  await choose(dialog(page).getByRole('combobox').last(), 'disabled');
  await save(button(dialog(page), 'Add'));
  await reload(page);
  await expect(page.locator('main')).toContainText(/Dependency:\s*dark-mode.*Dependency value:\s*disabled/);
  await button(page, 'Dependency actions').click();
  await save(menuItem(page, 'Delete'));
  await expect(button(page, 'Add parent flag')).toBeVisible();
});

test('a parent cannot be archived, but its child can', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Archive feature flag').click();
  await expect(dialog(page)).toContainText(/can't archive.*express-pay/);
  await open(page, `${FLAGS}/express-pay`);
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Archive feature flag').click();
  await save(button(page, 'Archive flag'));
  await expect(page).not.toHaveURL(/express-pay/);
  await open(page, LIST);
  await expect(flagNames(page)).toHaveCount(7);
  await button(page, 'Archived 3').click();
  await expect(rows(page)).toHaveText([/old-signup/, /summer-banner/, /express-pay/]);
});

test('a flag is made a favourite, stale and completed', async ({ page }) => {
  await open(page, `${FLAGS}/premium-reports`);
  await button(page, 'Feature flag actions').click();
  await save(menuItem(page, 'Add to favorites'));
  await button(page, 'Feature flag actions').click();
  await menuItem(page, 'Toggle stale state').click();
  await save(button(page, 'Flip to stale'));
  await expect(page.getByText('Stale', { exact: true })).toBeVisible();
  await page.getByText('Lifecycle:').locator('..').locator('svg').first().hover();
  await button(page.getByRole('tooltip'), 'Mark completed').click();
  await page.getByRole('radio', { name: 'keep the feature' }).check();
  await save(button(dialog(page), 'Mark completed'));
  await open(page, `${LIST}&state=IS:stale`);
  await expect(flagNames(page)).toHaveText(['premium-reports', 'legacy-export']);
  await expect(button(page, 'Cleanup 2')).toBeVisible();
});

test('the event log tells who did what, and can be searched and exported', async ({ page }) => {
  await open(page, `${FLAGS}/legacy-export/logs`);
  await expect(heading(page, 'Event log (2)')).toBeVisible();
  const events = page.locator('main dl');
  await expect(events).toHaveText([/feature-stale-on.*manager@example.com/, /feature-created.*editor@example.com/]);
  await page.getByRole('switch', { name: 'Full events' }).check();
  await expect(page.locator('main')).toContainText('"type": "feature-stale-on"');
  await page.getByRole('switch', { name: 'Full events' }).uncheck();

  await open(page, '/history');
  await search(page).fill('feature-archived');
  await expect(events.filter({ hasText: 'feature-archived' })).toHaveCount(2);
  await search(page).fill('Banner of the summer sale');
  await expect(events).toHaveText([/feature-created.*summer-banner/]);
  await button(page, 'Export').click();
  const exported = JSON.parse(await download(menuItem(page, 'Export as JSON')));
  expect(exported).toMatchObject([{ type: 'feature-created', featureName: 'summer-banner', createdBy: 'manager@example.com' }]);
  await button(page, 'Export').click();
  expect(await download(menuItem(page, 'Export as CSV'))).toMatch(/feature-created.*summer-banner/);
});
