import type { Page } from '@playwright/test';
import { expect as baseExpect, test } from '../../../support/test.js';
import { FLAGS, LIST, WIDE, button, choose, dialog, download, field, flagNames, flagSwitch, heading, menuItem, open, reload, row, rows, save, search, signIn, strategiesIn } from '../helpers.js';

// The list is slow to redraw after each change of filter or order.
const expect = baseExpect.configure({ timeout: 15_000 });

// The favourite comes first, and then the newest.
const SEEDED = [
  { name: 'dark-mode', type: 'release', text: 'Dark colours for the shop', day: 2, by: 'Editor', on: ['development'], tags: ['team:design', 'simple:web'] },
  { name: 'legacy-export', type: 'release', text: 'The old spreadsheet export', day: 8, by: 'Editor', on: [], tags: [] },
  { name: 'search-cache', type: 'operational', text: 'Keeps search results for a minute', day: 7, by: 'Manager', on: ['production'], tags: [] },
  { name: 'stop-payments', type: 'kill-switch', text: 'Stops all card payments', day: 6, by: 'Manager', on: [], tags: ['team:payments'] },
  { name: 'premium-reports', type: 'permission', text: 'Reports for paying customers', day: 5, by: 'Manager', on: ['development', 'production'], tags: [] },
  { name: 'express-pay', type: 'release', text: 'Pay with one click', day: 4, by: 'Manager', on: ['development'], tags: ['team:payments'] },
  { name: 'button-colour', type: 'experiment', text: 'Blue or green buy button', day: 3, by: 'Editor', on: ['development'], tags: ['team:design'] },
  { name: 'new-checkout', type: 'release', text: 'Checkout on a single page', day: 1, by: 'Manager', on: ['development', 'production'], tags: ['team:payments', 'simple:web'] },
];
const NAMES = SEEDED.map(({ name }) => name);

async function select(page: Page, ...flags: string[]) {
  for (const flag of flags) {
    await row(page, flag).getByRole('checkbox').check();
  }
  await expect(page.getByTestId('BATCH_SELECTED_COUNT')).toHaveText(String(flags.length));
  return page.getByTestId('BATCH_ACTIONS_BAR');
}

async function filter(page: Page, by: string, value: string) {
  await button(page, 'Add filter').click();
  await menuItem(page, by).click();
  await page.getByRole('checkbox', { name: value, exact: true }).click();
  await page.keyboard.press('Escape');
}

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('the project shows every flag as it was seeded', async ({ page }) => {
  await open(page, LIST);
  await expect(flagNames(page)).toHaveText(NAMES);
  await expect(heading(page, 'Feature flags (8)')).toBeVisible();
  for (const { name, type, text, day, by, on, tags } of SEEDED) {
    await expect(row(page, name)).toHaveAccessibleName(new RegExp(`add ${type} flag.*${text}.*03/0${day}/2025.*created by ${by}`));
    for (const tag of tags) {
      await expect(row(page, name)).toContainText(tag);
    }
    for (const environment of ['development', 'production']) {
      await expect(flagSwitch(page, name, environment)).toBeChecked({ checked: on.includes(environment) });
    }
  }
});

test('the lifecycle tabs count and list their flags', async ({ page }) => {
  await open(page, LIST);
  const stages = {
    'Develop 2': ['dark-mode', 'button-colour'],
    'Rollout production 2': ['premium-reports', 'new-checkout'],
    'Cleanup 1': ['search-cache'],
    'Archived 2': ['old-signup', 'summer-banner'],
    'Active flags 8': NAMES,
  };
  for (const [stage, flags] of Object.entries(stages)) {
    await button(page, stage).click();
    await expect(rows(page)).toHaveText(flags.map((flag) => new RegExp(flag)));
  }
});

test('flags sort by name and date, with or without the favourites on top', async ({ page }) => {
  await open(page, LIST);
  await button(row(page, 'stop-payments'), 'Add to favorites').click();
  await expect(flagNames(page).first()).toHaveText('stop-payments');
  await button(row(page, 'dark-mode'), 'Remove from favorites').click();
  await expect(flagNames(page).nth(1)).toHaveText('legacy-export');
  await button(page, 'Unpin favorite features from the top').click();
  const newestFirst = SEEDED.toSorted((a, b) => b.day - a.day).map(({ name }) => name);
  await expect(flagNames(page)).toHaveText(newestFirst);
  await button(page, 'Name').click();
  await expect(flagNames(page)).toHaveText(NAMES.toSorted());
  await button(page, 'Name').click();
  await expect(flagNames(page)).toHaveText(NAMES.toSorted().reverse());
  await button(page, 'Select columns').click();
  await menuItem(page, 'Created').click();
  await expect(row(page, 'dark-mode')).not.toContainText('03/02/2025');
});

test('the filters of the project narrow the list', async ({ page }) => {
  await open(page, LIST);
  await filter(page, 'Tags', 'team:payments');
  await expect(flagNames(page)).toHaveText(['stop-payments', 'express-pay', 'new-checkout']);
  await filter(page, 'Flag type', 'Release');
  await expect(flagNames(page)).toHaveText(['express-pay', 'new-checkout']);
  await button(page, 'delete').first().click();
  await expect(button(page, 'delete')).toHaveCount(1);
  await button(page, 'delete').click();
  await expect(flagNames(page)).toHaveText(NAMES);
  await row(page, 'dark-mode').getByRole('button', { name: 'created by Editor' }).click();
  await expect(flagNames(page)).toHaveText(['dark-mode', 'legacy-export', 'button-colour']);
  await filter(page, 'State', 'Stale');
  await expect(flagNames(page)).toHaveText(['legacy-export']);
  await expect(heading(page, 'Feature flags (1)')).toBeVisible();
});

test('the overview and the command menu find flags', async ({ page }) => {
  await open(page, '/search');
  await expect(flagNames(page)).toHaveText(NAMES);
  await expect(row(page, 'search-cache')).toContainText(/03\/07\/2025.*Cleanup.*default/i);
  await search(page).fill('pay');
  await expect(flagNames(page)).toHaveText(['stop-payments', 'premium-reports', 'express-pay']);
  await search(page).fill('SPREADSHEET');
  await expect(flagNames(page)).toHaveText(['legacy-export']);
  await page.getByPlaceholder('Command menu').fill('button');
  await page.getByRole('banner').getByRole('link', { name: 'button-colour' }).click();
  await expect(page).toHaveURL(`${FLAGS}/button-colour`);
});

test('a switch changes one environment, and production asks first', async ({ page }) => {
  await open(page, LIST);
  await save(flagSwitch(page, 'button-colour', 'development'));
  await flagSwitch(page, 'premium-reports', 'production').click();
  await button(dialog(page), 'Cancel').click();
  await flagSwitch(page, 'dark-mode', 'production').click();
  await save(button(dialog(page), 'Enable Environment'));
  await reload(page);
  await expect(flagSwitch(page, 'button-colour', 'development')).not.toBeChecked();
  await expect(flagSwitch(page, 'premium-reports', 'production')).toBeChecked();
  await expect(flagSwitch(page, 'dark-mode', 'production')).toBeChecked();
  await expect(flagSwitch(page, 'dark-mode', 'development')).toBeChecked();
});

test('several flags are switched at once', async ({ page }) => {
  await open(page, LIST);
  const bar = await select(page, 'dark-mode', 'button-colour');
  await button(bar, 'Disable').click();
  await save(button(page, 'Disable flags'));
  await button(bar, 'Enable').click();
  await choose(dialog(page).getByRole('combobox'), 'production');
  await save(button(page, 'Enable flags'));
  await reload(page);
  for (const flag of ['dark-mode', 'button-colour']) {
    await expect(flagSwitch(page, flag, 'development')).not.toBeChecked();
    await expect(flagSwitch(page, flag, 'production')).toBeChecked();
  }
  await expect(flagSwitch(page, 'express-pay', 'production')).not.toBeChecked();
});

test('several flags are tagged and marked as stale at once', async ({ page }) => {
  await open(page, LIST);
  const bar = await select(page, 'search-cache', 'premium-reports');
  await button(bar, 'More bulk actions').click();
  await save(menuItem(page, 'Mark as stale'));
  await button(bar, 'Tags').click();
  await page.getByRole('combobox', { name: 'Select values' }).click();
  await page.getByRole('option', { name: 'web' }).click();
  await dialog(page).getByRole('heading').click();
  await save(button(page, 'Save tags'));
  await open(page, `${LIST}&state=IS:stale`);
  await expect(flagNames(page)).toHaveText(['legacy-export', 'search-cache', 'premium-reports']);
  await expect(row(page, 'simple:web')).toHaveText([/search-cache/, /premium-reports/]);
});

test('several flags are archived at once', async ({ page }) => {
  await open(page, LIST);
  await button(await select(page, 'legacy-export', 'stop-payments'), 'Archive').click();
  await save(button(page, 'Archive flags'));
  await reload(page);
  await expect(heading(page, 'Feature flags (6)')).toBeVisible();
  await button(page, 'Archived 4').click();
  await expect(rows(page)).toHaveText([/old-signup/, /summer-banner/, /legacy-export/, /stop-payments/]);
});

test('archived flags are revived or deleted for good', async ({ page }) => {
  await open(page, `${LIST}&lifecycle=IS:archived`);
  await button(row(page, 'summer-banner'), 'Feature flag actions').click();
  await menuItem(page, 'Revive feature flag').click();
  await save(button(dialog(page), 'Revive feature flag'));
  await expect(rows(page)).toHaveText([/old-signup/]);
  await button(row(page, 'old-signup'), 'Feature flag actions').click();
  await menuItem(page, 'Delete feature flag').click();
  await field(page, 'Deletion confirmation').fill('yes');
  await expect(button(dialog(page), 'Delete feature flag')).toBeDisabled();
  await field(page, 'Deletion confirmation').fill('I want to delete');
  await save(button(dialog(page), 'Delete feature flag'));
  await reload(page);
  await button(page, 'Active flags 9').click();
  await expect(flagNames(page)).toHaveText(NAMES.toSpliced(1, 0, 'summer-banner'));
  await expect(button(page, /^Archived/)).toHaveText(/^Archived\s*0?$/);
});

test('an export holds the chosen flags and environment', async ({ page }) => {
  type Named = { name: string; featureName: string; enabled: boolean; parameters: { rollout: string } };
  const names = (list: Named[]) => list.map(({ name }) => name).sort();
  await open(page, LIST);
  await button(page, 'Export all project flags').click();
  const all = JSON.parse(await download(button(page, 'Export selection')));
  expect(names(all.features)).toEqual(NAMES.toSorted());
  expect(all.featureTags).toHaveLength(7);
  expect(all.dependencies).toMatchObject([{ feature: 'express-pay', dependencies: [{ feature: 'new-checkout' }] }]);

  await button(await select(page, 'dark-mode', 'new-checkout'), 'Export').click();
  await choose(dialog(page).getByRole('combobox'), 'production');
  const some = JSON.parse(await download(button(page, 'Export selection')));
  expect(names(some.features)).toEqual(['dark-mode', 'new-checkout']);
  expect(some.featureStrategies.map((strategy: Named) => strategy.parameters.rollout).sort()).toEqual(['100', '25', '50']);
  expect(names(some.featureEnvironments.filter(({ enabled }: Named) => enabled))).toEqual(['new-checkout']);
  expect(names(some.segments)).toEqual(['beta-testers']);
});

test('an import needs valid JSON, and goes to the chosen environment', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'Import').click();
  await page.getByRole('tab', { name: 'Code editor' }).click();
  await page.getByLabel('Exported feature flags').fill('{ broken');
  await expect(button(page, 'Validate')).toBeDisabled();
  await page.getByLabel('Exported feature flags').fill(
    JSON.stringify({
      features: [{ name: 'wish-list', type: 'experiment', description: 'Brought from staging' }],
      featureStrategies: [{ name: 'flexibleRollout', featureName: 'wish-list', parameters: { rollout: '15', stickiness: 'default', groupId: 'wish' } }],
      featureEnvironments: [{ name: 'wish-list', featureName: 'wish-list', enabled: true }],
      featureTags: [{ featureName: 'wish-list', tagType: 'team', tagValue: 'growth' }],
      tagTypes: [],
    }),
  );
  await choose(page.getByRole('combobox', { name: 'Environment' }), 'production');
  await button(page, 'Validate').click();
  await button(page, 'Import configuration').click();
  await expect(page.getByText('Import completed')).toBeVisible();
  await open(page, `${FLAGS}/wish-list`);
  await expect(page.locator('main')).toContainText(/Brought from staging.*Experiment flag.*team:growth/);
  await expect(flagSwitch(page, 'wish-list', 'production')).toBeChecked();
  await expect(await strategiesIn(page, 'production')).toHaveText([/15%/]);
});

test('the dashboard, the project card and the status agree with the flags', async ({ page }) => {
  await open(page, '/personal');
  await expect(heading(page, 'Welcome Manager')).toBeVisible();
  // Five flags have outlived their type's lifetime and one is stale, which makes six of eight.
  await expect(button(page, /^Default .* 8 flags 0 members 75% technical debt/)).toBeVisible();
  await expect(page.getByRole('region', { name: 'My feature flags' }).getByRole('listitem')).toContainText([
    'search-cache',
    'stop-payments',
    'premium-reports',
    'express-pay',
    'dark-mode',
    'new-checkout',
  ]);
  await page.getByRole('link', { name: 'Projects', exact: true }).click();
  await expect(page.getByRole('link', { name: /^Default/ })).toContainText(/8 flags.*1 in cleanup/);
  await heading(page, 'Default').click();
  await button(page, 'Project status').click();
  await expect(page.getByText('Your current technical debt rating is 75%.')).toBeVisible();
  await expect(page.getByText('3 API key(s)')).toBeVisible();
  await expect(page.getByRole('article').filter({ hasText: 'unhealthy' })).toContainText(/6\s*unhealthy\s*flags/);
  await page.getByRole('link', { name: 'View unhealthy flags' }).click();
  await expect(flagNames(page)).toHaveText(['dark-mode', 'legacy-export', 'search-cache', 'express-pay', 'button-colour', 'new-checkout']);
});
