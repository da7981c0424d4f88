import { expect, test } from '../../../support/test.js';
import { WIDE, addConstraintValues, button, choose, confirm, dialog, field, heading, menuItem, open, reload, row, rows, save, search, signIn } from '../helpers.js';

test.use(WIDE);
test.beforeEach(({ page }) => signIn(page));

test('segments show their usage, and only an unused one can be deleted', async ({ page }) => {
  await open(page, '/projects');
  await button(page, 'Configure').click();
  await page.getByRole('link', { name: 'Segments' }).click();
  await button(page, 'Name').click();
  await expect(rows(page)).toHaveText([
    /asian-market.*Customers in Asia.*0 projects.*0 feature flags.*Global.*manager@/,
    /beta-testers.*Signed up for previews.*1 project.*1 feature flag/,
    /paying-customers.*On a paid plan.*1 project.*1 feature flag/,
  ]);
  await button(row(page, 'beta-testers'), 'Remove segment').click();
  await expect(dialog(page)).toContainText(/can't delete.*new-checkout/);
  await button(page, 'OK').click();
  await button(row(page, 'asian-market'), 'Remove segment').click();
  await field(page, 'Segment name').fill('asian');
  await expect(button(dialog(page), 'Save')).toBeDisabled();
  await field(page, 'Segment name').fill('asian-market');
  await save(button(dialog(page), 'Save'));
  await expect(heading(page, 'Segments (2)')).toBeVisible();
  await search(page).fill('paying');
  await expect(rows(page)).toHaveText([/paying-customers/]);
});

test('a new segment needs a free name, and keeps all its fields', async ({ page }) => {
  await open(page, '/segments');
  await button(page, 'New segment').click();
  await expect(button(page, 'Next')).toBeDisabled();
  await field(page, 'Segment name').fill('beta-testers');
  await expect(page.getByText('Segment name already exists')).toBeVisible();
  await expect(button(page, 'Next')).toBeDisabled();
  await field(page, 'Segment name').fill('staff');
  await field(page, 'Description (optional)').fill('Our own people');
  await choose(page.getByRole('combobox', { name: 'Project' }), 'Default');
  await button(page, 'Next').click();
  await choose(page.getByRole('combobox', { name: 'Select a context' }), 'userId');
  await choose(page.getByRole('combobox', { name: 'Operator' }), 'is not one of');
  await addConstraintValues(page, '71,72');
  await save(button(page, 'Create segment'));
  await open(page, '/segments');
  await expect(row(page, 'staff')).toContainText(/Our own people.*default/);
  await button(row(page, 'staff'), 'Edit segment').click();
  await button(page, 'Next').click();
  await expect(page.locator('main article').first()).toContainText(/userId.*is not one of.*71.*72/);
});

test('an edited segment keeps its changes', async ({ page }) => {
  await open(page, '/segments/edit/1');
  await expect(page.getByRole('alert').filter({ hasText: 'Usage' })).toContainText('new-checkout');
  await expect(field(page, 'Segment name')).toHaveValue('beta-testers');
  await field(page, 'Segment name').fill('early-birds');
  await field(page, 'Description (optional)').fill('First in line');
  await button(page, 'Next').click();
  await button(page, '102').press('Delete');
  await addConstraintValues(page, '104');
  await save(button(page, 'Save'));
  await open(page, '/segments/edit/1');
  await expect(field(page, 'Segment name')).toHaveValue('early-birds');
  await expect(field(page, 'Description (optional)')).toHaveValue('First in line');
  await button(page, 'Next').click();
  await expect(button(page, /^10\d$/)).toHaveText(['101', '103', '104']);
});

test('context fields show their usage, and only an unused one can be deleted', async ({ page }) => {
  await open(page, '/context');
  await expect(heading(page, 'Context fields (8)')).toBeVisible();
  await expect(rows(page)).toContainText(['appName', 'currentTime', 'device', 'environment', 'plan', 'region', 'sessionId', 'userId']);
  await expect(row(page, 'region')).toContainText(/1 project.*1 feature flag/);
  await expect(row(page, 'device')).toContainText(/0 projects.*0 feature flags/);
  await expect(button(row(page, 'region'), 'Delete context field')).toBeDisabled();
  await button(row(page, 'device'), 'Delete context field').click();
  await confirm(page);
  await expect(heading(page, 'Context fields (7)')).toBeVisible();
  await expect(row(page, 'device')).toBeHidden();
  await search(page).fill('regi');
  await expect(rows(page)).toHaveText([/region/]);
  await button(page, 'Clone context field').click();
  await expect(field(page, 'Context name')).toHaveValue('region_clone');
  await expect(page.locator('form li')).toHaveText([/europe/, /americas/, /asia/]);
});

test('a new context field needs a free name, and keeps all its fields', async ({ page }) => {
  await open(page, '/context');
  await button(page, 'New context field').click();
  await field(page, 'Context name').fill('region');
  await page.keyboard.press('Tab');
  await expect(page.getByText('already exist')).toBeVisible();
  await field(page, 'Context name').fill('browser');
  await page.getByLabel('Context description').fill('The make of browser');
  for (const [value, description] of [['firefox', 'From Mozilla'], ['safari', 'From Apple']]) {
    await field(page, 'Legal value').fill(value);
    await field(page, 'Value description').fill(description);
    await button(page, 'Add').click();
  }
  await page.getByRole('switch').check();
  await save(button(page, 'Create context'));
  await open(page, '/context/edit/browser');
  await expect(page.getByLabel('Context description')).toHaveValue('The make of browser');
  await expect(page.locator('form li')).toHaveText([/firefox.*From Mozilla/, /safari.*From Apple/]);
  await expect(page.getByRole('switch')).toBeChecked();
});

test('an edited context field keeps its changes, and refuses a value twice', async ({ page }) => {
  await open(page, '/context');
  await button(row(page, 'region'), 'Edit context field').click();
  await expect(page.getByLabel('Context description')).toHaveValue('Where the customer lives');
  await page.getByLabel('Context description').fill('Sales region');
  await field(page, 'Legal value').fill('asia');
  await expect(button(page, 'Add')).toBeDisabled();
  await field(page, 'Legal value').fill('oceania');
  await button(page, 'Add').click();
  await button(page.locator('form li', { hasText: 'americas' }), 'Remove').click();
  await page.getByRole('switch').check();
  await save(button(page, 'Save'));
  await open(page, '/context/edit/region');
  await expect(page.getByLabel('Context description')).toHaveValue('Sales region');
  await expect(page.locator('form li').filter({ has: button(page, 'Remove') })).toHaveText([/asia/, /europe.*EU and EEA/, /oceania/]);
  await expect(page.getByRole('switch')).toBeChecked();
});

test('a new tag type needs a good name, and keeps its description and colour', async ({ page }) => {
  await open(page, '/tag-types');
  await button(page, 'New tag type').click();
  for (const [name, message] of Object.entries({ team: 'already exists', 'two words': 'URL friendly' })) {
    await field(page, 'Tag name').fill(name);
    await page.keyboard.press('Tab');
    await expect(page.getByText(message)).toBeVisible();
  }
  await field(page, 'Tag name').fill('risk');
  await field(page, 'Tag description').fill('How much can go wrong');
  await button(page, 'Select Red color').click();
  const command = page.locator('aside pre');
  await expect(command).not.toContainText('#FFFFFF');
  const colour = (await command.textContent())!.match(/#[0-9a-f]{6}/i)![0];
  await save(button(page, 'Create type'));
  await open(page, '/tag-types/edit/risk');
  await expect(field(page, 'Tag description')).toHaveValue('How much can go wrong');
  await expect(command).toContainText(colour);
});

test('tag types are edited and deleted', async ({ page }) => {
  await open(page, '/tag-types');
  await button(row(page, 'quarter'), 'Delete tag type').click();
  await confirm(page);
  await button(row(page, 'team'), 'Edit tag type').click();
  await expect(field(page, 'Tag description')).toHaveValue('The team that owns the flag');
  await field(page, 'Tag description').fill('Who to call');
  // Unleash refuses to save a tag type that has no colour.
  await button(page, 'Select Blue color').click();
  await save(button(page, 'Save'));
  await open(page, '/tag-types');
  await expect(heading(page, 'Tag types (2)')).toBeVisible();
  await expect(rows(page)).toHaveText([/simple/, /team.*Who to call/]);
});

test('a new strategy type needs a name, and keeps its parameters', async ({ page }) => {
  await open(page, '/strategies');
  await button(page, 'New custom strategy').click();
  await field(page, 'Strategy name*').press('Tab');
  await expect(page.getByText('Name can not be empty.')).toBeVisible();
  await field(page, 'Strategy name*').fill('byBasket');
  await field(page, 'Strategy description').fill('On for large baskets');
  await button(page, 'Add parameter').click();
  await field(page, 'Parameter name 1*').fill('minimum');
  await choose(page.getByRole('combobox', { name: 'Type*' }), /^number/);
  await field(page, 'Parameter name 1 description').fill('The smallest total');
  await page.getByRole('checkbox', { name: 'Required' }).check();
  await save(button(page, 'Create strategy'));
  await open(page, '/strategies/byBasket');
  await expect(page.locator('main')).toContainText(/On for large baskets.*minimum \(number\).*The smallest total/);
  await expect(page.getByRole('img', { name: 'Required parameter' })).toBeVisible();
});

test('a strategy type is edited, deprecated and deleted', async ({ page }) => {
  await open(page, '/strategies');
  await button(row(page, 'byTenant'), 'Edit strategy').click();
  await expect(field(page, 'Parameter name 1*')).toHaveValue('tenants');
  await field(page, 'Strategy description').fill('For chosen tenants');
  await save(button(page, 'Save'));
  await open(page, '/strategies');
  await expect(row(page, 'byTenant')).toContainText('For chosen tenants');
  await row(page, 'byTenant').getByRole('switch').click();
  await confirm(page);
  await expect(row(page, 'byTenant').getByRole('switch')).not.toBeChecked();
  await button(row(page, 'byTenant'), 'Delete strategy').click();
  await confirm(page);
  await expect(rows(page)).toHaveText([/Gradual rollout/, /Standard/, /Hosts/, /IPs/]);
});

test('the lifetime of a flag type is changed or lifted', async ({ page }) => {
  await open(page, '/feature-toggle-type');
  await button(page, 'Edit Release feature flag type').click();
  await expect(page.getByRole('spinbutton')).toHaveValue('40');
  await page.getByRole('spinbutton').fill('55');
  await save(button(page, 'Save feature flag type'));
  await button(page, 'Edit Operational feature flag type').click();
  await page.getByRole('checkbox', { name: "doesn't expire" }).check();
  await save(button(page, 'Save feature flag type'));
  await open(page, '/feature-toggle-type');
  await expect(row(page, 'Release')).toContainText('55 days');
  await expect(row(page, 'Operational')).toContainText("doesn't expire");
  await expect(row(page, 'Experiment').getByRole('cell', { name: '40 days', exact: true })).toBeVisible();
});

test('a new webhook needs an event, and keeps all its fields', async ({ page, baseURL }) => {
  const fields = { 'Content-Type': 'text/plain', 'Body template': 'Changed: {{event.type}}', Description: 'Tells the audit log' };
  const choices = { 'Events*': 'feature-revived', Projects: 'Default', Environments: 'production' };
  await open(page, '/integrations');
  await page.locator('a[href="/integrations/create/webhook"]').click();
  await field(page, 'Webhook URL*').fill(`${baseURL}/hooks/audit`);
  for (const [label, value] of Object.entries(fields)) {
    await field(page, label).fill(value);
  }
  await button(page, 'Create').click();
  await expect(page.getByText(/at least one event|events.*required/i).first()).toBeVisible();
  for (const [label, option] of Object.entries(choices)) {
    await page.getByRole('combobox', { name: label }).fill(option);
    await page.getByRole('option', { name: option }).click();
    await page.keyboard.press('Escape');
  }
  await save(button(page, 'Create'));
  await open(page, '/integrations');
  await page.getByText('Tells the audit log').click();
  for (const [label, value] of Object.entries(fields)) {
    await expect(field(page, label)).toHaveValue(value);
  }
  for (const option of Object.values(choices)) {
    await expect(button(page, option)).toBeVisible();
  }
  await expect(field(page, 'Webhook URL*')).toHaveValue('*****');
});

test('a webhook is edited, enabled and deleted', async ({ page }) => {
  await open(page, '/integrations/edit/1');
  await expect(field(page, 'Description')).toHaveValue('Tells the release log');
  await field(page, 'Description').fill('Tells the changelog');
  await save(button(page, 'Update'));
  const card = page.locator('a[href="/integrations/edit/1"]');
  await button(card, 'More actions').click();
  await menuItem(page, 'Enable').click();
  await confirm(page);
  await reload(page);
  await expect(card).toContainText(/Enabled.*Tells the changelog/);
  await button(card, 'More actions').click();
  await menuItem(page, 'Delete').click();
  await confirm(page);
  await expect(card).toBeHidden();
});

test('applications show their environments and instances, and can be deleted', async ({ page }) => {
  await open(page, '/applications');
  await expect(heading(page, 'Applications (2)')).toBeVisible();
  await expect(rows(page)).toHaveText([/billing-service.*default.*\(production\)/, /web-shop.*default.*\(development, production\)/]);
  await search(page).fill('web');
  await expect(rows(page)).toHaveText([/web-shop/]);
  await page.getByRole('link', { name: 'web-shop' }).click();
  await expect(row(page, 'Instances:')).toHaveText([/\D1$/, /\D1$/]);
  await page.getByRole('tab', { name: 'Last seen instances' }).click();
  await expect(rows(page)).toHaveText([/web-shop-development-1/]);
  await button(page, 'production').click();
  await expect(rows(page)).toHaveText([/web-shop-production-1/]);
  await button(page, 'Delete application').click();
  await confirm(page);
  await open(page, '/projects/default/applications');
  await expect(rows(page)).toHaveText([/billing-service.*1 environment.*1 instance/]);
});

test('unknown flags are listed, and one can be created', async ({ page }) => {
  await open(page, '/search');
  await page.getByRole('link', { name: 'Unknown flags' }).click();
  await expect(heading(page, 'Unknown flags (2)')).toBeVisible();
  await expect(row(page, 'removed-flag')).toBeVisible();
  await button(row(page, 'misspelt-flag'), 'Create flag').click();
  await expect(field(page, 'feature flag name')).toHaveValue('misspelt-flag');
  await save(button(page, 'Create feature flag'));
  await open(page, '/unknown-flags');
  await expect(rows(page)).toHaveText([/removed-flag/]);
});
