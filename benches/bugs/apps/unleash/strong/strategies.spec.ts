import type { Page } from '@playwright/test';
import { expect, test } from '../../../support/test.js';
import { FLAGS, PROJECT, WIDE, addConstraintValues, button, choose, dialog, environment, field, flagSwitch, heading, menuItem, open, reload, row, rows, save, signIn, strategiesIn } from '../helpers.js';

const NEW_ROLLOUT = `${FLAGS}/stop-payments/strategies/create?environmentId=development&strategyName=flexibleRollout`;
const tab = (page: Page, name: string) => page.getByRole('tab', { name });

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('a new rollout keeps its general settings', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  await button(environment(page, 'development'), 'Add strategy').click();
  await button(dialog(page), 'Configure').nth(1).click();
  await expect(field(page, 'groupId')).toHaveValue('stop-payments');
  await field(page, 'Strategy title').fill('Slow start');
  await page.getByRole('spinbutton').fill('37');
  await choose(page.getByRole('combobox', { name: 'Stickiness' }), /^plan/);
  await field(page, 'groupId').fill('cards');
  await page.getByRole('checkbox', { name: 'Active' }).uncheck();
  await save(button(page, 'Save strategy'));
  await open(page, `${FLAGS}/stop-payments`);
  await expect(environment(page, 'production')).toContainText('0 strategies');
  await (await strategiesIn(page, 'development')).getByRole('link', { name: 'Edit strategy' }).click();
  await expect(field(page, 'Strategy title')).toHaveValue('Slow start');
  await expect(page.getByRole('spinbutton')).toHaveValue('37');
  await expect(page.getByRole('combobox', { name: 'Stickiness' })).toContainText('plan');
  await expect(field(page, 'groupId')).toHaveValue('cards');
  await expect(page.getByRole('checkbox', { name: /active/i })).not.toBeChecked();
});

test('a new rollout keeps its segment and constraint', async ({ page }) => {
  await open(page, NEW_ROLLOUT);
  await tab(page, 'Targeting').click();
  await choose(page.getByRole('combobox', { name: 'Select segments' }), 'asian-market');
  await button(page, 'Add constraint').click();
  await expect(button(page, 'Save strategy')).toBeDisabled();
  await choose(page.getByRole('combobox', { name: 'Context Field' }), 'device');
  await choose(page.getByRole('combobox', { name: 'Operator' }), 'is a string that starts with');
  await button(page, 'The constraint operator is inclusive.').click();
  await addConstraintValues(page, 'phone,tablet');
  await save(button(page, 'Save strategy'));
  await open(page, `${FLAGS}/stop-payments`);
  await expect(await strategiesIn(page, 'development')).toHaveText([/asian-market.*device.*not.*start.*phone.*tablet/]);
});

test('variants need distinct names, and keep their weights and payloads', async ({ page }) => {
  await open(page, NEW_ROLLOUT);
  await tab(page, 'Variants').click();
  await button(page, 'Add variant').click();
  await button(page, 'Add variant').click();
  const [first, second] = [page.getByTestId('VARIANT').first(), page.getByTestId('VARIANT').last()];
  await field(first, 'Variant name').fill('small');
  await field(second, 'Variant name').fill('small');
  await expect(second).toContainText('already exists');
  await field(second, 'Variant name').fill('large');
  await first.getByRole('switch').check();
  await first.getByRole('spinbutton').fill('30');
  await first.getByRole('textbox').last().fill('ten pixels');
  await choose(second.getByRole('combobox'), 'number');
  await second.getByRole('textbox').last().fill('24');
  await save(button(page, 'Save strategy'));
  await open(page, `${FLAGS}/stop-payments`);
  const strategies = await strategiesIn(page, 'development');
  await expect(strategies).toContainText(/30%\s*small/);
  await expect(strategies).toContainText(/70%\s*large/);
  await strategies.getByRole('link', { name: 'Edit strategy' }).click();
  await tab(page, 'Variants').click();
  const named = (name: string) => page.getByTestId('VARIANT').filter({ has: page.locator(`input[value="${name}"]`) });
  await expect(named('small').getByRole('textbox').last()).toHaveValue('ten pixels');
  await expect(named('large').getByRole('textbox').last()).toHaveValue('24');
  await expect(named('large').getByRole('combobox')).toHaveText('number');
});

test('editing a strategy changes that strategy alone', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  await (await strategiesIn(page, 'production')).last().getByRole('link', { name: 'Edit strategy' }).click();
  await expect(field(page, 'Strategy title')).toHaveValue('Quarter of Europe');
  await field(page, 'Strategy title').fill('Most of Eurasia');
  await page.getByRole('spinbutton').fill('80');
  await tab(page, 'Targeting').click();
  await page.getByRole('checkbox', { name: 'asia' }).check();
  await button(page, 'Save strategy').click();
  await save(button(dialog(page), 'Save strategy'));
  await open(page, `${FLAGS}/new-checkout`);
  await expect(await strategiesIn(page, 'production')).toHaveText([/Beta testers first.*beta-testers.*100%/, /Most of Eurasia.*region.*europe.*asia.*80%/]);
});

test('strategies are copied, disabled and removed', async ({ page }) => {
  await open(page, `${FLAGS}/new-checkout`);
  const strategies = await strategiesIn(page, 'production');
  await button(strategies.first(), 'Copy to environment').click();
  await save(menuItem(page, 'Copy to development'));
  await button(strategies.first(), 'More actions').click();
  await menuItem(page, 'Remove strategy').click();
  await save(button(dialog(page), 'Remove strategy'));
  await expect(strategies).toHaveCount(1);
  await button(strategies, 'More actions').click();
  await menuItem(page, 'Disable strategy').click();
  await save(button(dialog(page), 'Disable strategy'));
  await reload(page);
  await expect(await strategiesIn(page, 'production')).toHaveText([/Quarter of Europe.*disabled/i]);
  await expect(await strategiesIn(page, 'development')).toHaveText([/100%/, /Beta testers first.*beta-testers/]);
  await expect(flagSwitch(page, 'new-checkout', 'production')).not.toBeChecked();
});

test('a custom strategy needs and keeps its parameter', async ({ page }) => {
  await open(page, `${FLAGS}/stop-payments`);
  await button(environment(page, 'development'), 'Add strategy').click();
  await button(page, 'Custom strategies').click();
  await button(dialog(page), 'Configure').click();
  await button(page, 'Save strategy').click();
  await expect(page.getByText(/required/i)).toBeVisible();
  await field(page, 'Add items').fill('acme,globex');
  await button(page, 'Add').click();
  await save(button(page, 'Save strategy'));
  await open(page, `${FLAGS}/stop-payments`);
  await expect(await strategiesIn(page, 'development')).toHaveText([/byTenant.*acme.*globex/]);
});

test('the default strategy is given to a flag that is switched on without one', async ({ page }) => {
  await open(page, `${PROJECT}/settings/default-strategy`);
  await page.getByRole('link', { name: 'Edit default strategy for "development"' }).click();
  await field(page, 'Strategy title').fill('Careful default');
  await page.getByRole('spinbutton').fill('12');
  await save(button(page, 'Save strategy'));
  await expect(page.getByRole('article')).toHaveText([/Careful default.*12%/, /100%/]);
  await open(page, `${FLAGS}/legacy-export`);
  await save(flagSwitch(page, 'legacy-export', 'development'));
  await expect(await strategiesIn(page, 'development')).toHaveText([/Careful default.*12%/]);
});

test('the playground evaluates flags for an environment and a context', async ({ page }) => {
  const enabledIn = (column: number) => rows(page).filter({ has: page.locator(`td:nth-child(${column}) [color=success]`) }).locator('a[href*="/features/"]');
  await open(page, '/playground');
  await expect(button(page, 'development')).toBeVisible();
  await button(page, 'Try configuration').click();
  await expect(heading(page, 'Results (8)')).toBeVisible();
  await expect(enabledIn(3)).toHaveText(['button-colour', 'dark-mode', 'express-pay', 'new-checkout']);
  await choose(page.getByRole('combobox', { name: 'Context field' }), 'plan');
  await field(page, 'Value').fill('pro');
  await button(page, 'Add').click();
  await button(page, 'Try configuration').click();
  await expect(enabledIn(3)).toHaveText(['button-colour', 'dark-mode', 'express-pay', 'new-checkout', 'premium-reports']);

  // Production lets in the beta testers, of whom 102 is one.
  await page.getByRole('combobox', { name: 'Environments' }).click();
  await page.getByRole('option', { name: 'production' }).click();
  await page.keyboard.press('Escape');
  await choose(page.getByRole('combobox', { name: 'Context field' }), 'userId');
  await field(page, 'Value').fill('102');
  await button(page, 'Add').click();
  await button(page, 'Try configuration').click();
  await expect(page.getByRole('columnheader', { name: 'Production' })).toBeVisible();
  await expect(enabledIn(4)).toHaveText(['new-checkout', 'premium-reports', 'search-cache']);
});

test('hiding an environment needs its name, and takes it off the flags', async ({ page }) => {
  await open(page, `${PROJECT}/settings/environments`);
  await expect(rows(page)).toHaveText([/development.*1 token/, /production.*2 tokens/]);
  await row(page, 'production').getByRole('switch').click();
  await expect(dialog(page)).toContainText('3 toggles');
  const hide = button(page, 'Hide environment and disable feature flags');
  await field(page, 'Environment name').fill('development');
  await expect(hide).toBeDisabled();
  await field(page, 'Environment name').fill('production');
  await save(hide);
  await open(page, `${FLAGS}/new-checkout`);
  await expect(environment(page, 'development')).toBeVisible();
  await expect(environment(page, 'production')).toBeHidden();
});
