import { expect, test } from '../../../support/test.js';
import { FLAGS, LIST, WIDE, button, dialog, environment, flagNames, flagSwitch, menuItem, open, reload, row, save, search, signIn, strategiesIn, toast } from '../helpers.js';

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('the project lists its flags', async ({ page }) => {
  await open(page, LIST);
  await expect(flagNames(page)).toHaveCount(8);
  await expect(row(page, 'dark-mode')).toContainText('Dark colours for the shop');
});

test('flags can be searched', async ({ page }) => {
  await open(page, '/search');
  await search(page).fill('dark');
  await expect(flagNames(page)).toHaveText(['dark-mode']);
});

test('create a flag', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  await page.getByLabel('feature flag name').fill('gift-cards');
  await page.getByLabel('Description (optional)').fill('Sell gift cards');
  await button(page, 'Create feature flag').click();
  await expect(page).toHaveURL(`${FLAGS}/gift-cards`);
  await expect(page.getByText('Sell gift cards')).toBeVisible();
});

test('a flag cannot take a name that is in use', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'New feature flag').click();
  await page.getByLabel('feature flag name').fill('dark-mode');
  await page.keyboard.press('Tab');
  await expect(page.getByText('A flag with that name already exists')).toBeVisible();
});

test('edit the description of a flag', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/settings`);
  await button(page, 'Edit').click();
  await expect(page.getByLabel('Description')).toHaveValue(/Dark colours/);
  await page.getByLabel('Description').fill('Night theme');
  await save(button(page, 'Save'));
  await open(page, `${FLAGS}/dark-mode`);
  await expect(page.getByText('Night theme')).toBeVisible();
});

test('switch a flag off', async ({ page }) => {
  await open(page, LIST);
  await save(flagSwitch(page, 'dark-mode', 'development'));
  await reload(page);
  await expect(flagSwitch(page, 'dark-mode', 'development')).not.toBeChecked();
});

test('add a gradual rollout', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  await button(environment(page, 'development'), 'Add strategy').click();
  await button(dialog(page), 'Configure').nth(1).click();
  await page.getByRole('spinbutton').fill('30');
  await button(page, 'Save strategy').click();
  await expect(toast(page)).toContainText('Strategy created');
});

test('a flag shows its strategies', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await expect(await strategiesIn(page, 'production')).toContainText(['Beta testers first', 'Quarter of Europe']);
});

test('tag a flag', async ({ page }) => {
  await open(page, `${FLAGS}/search-cache`);
  await button(page, 'Add tag').click();
  await page.getByRole('combobox', { name: 'Select values' }).click();
  await page.getByRole('option', { name: 'web' }).click();
  await dialog(page).getByRole('heading').click();
  await button(page, 'Save tags').click();
  await expect(button(page, 'simple:web')).toBeVisible();
});

test('clone a flag', async ({ page }) => {
  await open(page, `${FLAGS}/dark-mode/copy`);
  await page.getByRole('textbox', { name: 'Name' }).fill('darker-mode');
  await button(page, 'Create from copy').click();
  await expect(page).toHaveURL(`${FLAGS}/darker-mode`);
});

test('archive a flag', async ({ page }) => {
  await open(page, LIST);
  await button(row(page, 'legacy-export'), 'Feature flag actions').click();
  await menuItem(page, 'Archive').click();
  await button(page, 'Archive flag').click();
  await expect(flagNames(page)).toHaveCount(7);
  await expect(row(page, 'legacy-export')).toBeHidden();
});

test('the playground gives results', async ({ page }) => {
  await open(page, '/playground');
  await expect(button(page, 'development')).toBeVisible();
  await button(page, 'Try configuration').click();
  await expect(row(page, 'new-checkout')).toBeVisible();
});
