import { expect as baseExpect, test } from '../../../../support/test.js';
import { FLAGS, LIST, WIDE, addConstraintValues, button, choose, dialog, flagNames, open, row, save, signIn } from '../../helpers.js';
import { F, env, flag, get, ok, tags } from './api.js';

// The app is slow to draw on a busy machine.
const expect = baseExpect.configure({ timeout: 12_000 });
test.use({ ...WIDE, actionTimeout: 14_000 });
test.beforeEach(({ page }) => signIn(page));

test('more: the filter menu narrows the list by tag', async ({ page }) => {
  await open(page, LIST);
  await button(page, 'Add filter').click();
  await page.getByRole('menuitem', { name: 'Tags' }).click();
  await page.locator('.MuiPopover-root').getByText('team:design').click();
  await expect(flagNames(page)).toHaveText(['dark-mode', 'button-colour']);
});

test('more: tags are added to all selected flags', async ({ page }) => {
  await open(page, LIST);
  for (const name of ['search-cache', 'button-colour']) await row(page, name).getByRole('checkbox').check();
  await button(page, 'Tags').click();
  await page.getByRole('combobox', { name: 'Select values' }).click();
  await page.getByRole('option', { name: 'web' }).click();
  await dialog(page).getByRole('heading').click();
  await save(button(page, 'Save tags'));
  expect(await tags(page, 'search-cache')).toEqual(['simple:web']);
  expect(await tags(page, 'button-colour')).toEqual(['simple:web', 'team:design']);
});

test('more: a clone can keep its group', async ({ page }) => {
  await open(page, `${FLAGS}/button-colour/copy`);
  await page.getByRole('textbox', { name: 'Name' }).fill('copy');
  await page.getByRole('switch', { name: 'Replace groupId' }).click();
  await save(button(page, 'Create from copy'));
  expect((await env(page, 'copy', 'development')).strategies).toMatchObject([{ parameters: { groupId: 'button-colour' }, variants: [{ name: 'blue', payload: { value: '#0000ff' } }, { name: 'green' }] }]);
});

test('more: a new segment keeps its description and constraint', async ({ page }) => {
  await open(page, '/segments/create');
  await page.getByLabel('Segment name').fill('staff');
  await page.getByLabel('Description (optional)').fill('Our people');
  await button(page, 'Next').click();
  await choose(page.getByRole('combobox', { name: 'Select a context' }), 'userId');
  await addConstraintValues(page, '7,8');
  await save(button(page, 'Create segment'));
  expect((await get(page, 'segments')).segments.find((s) => s.name === 'staff')).toMatchObject({ description: 'Our people', constraints: [{ contextName: 'userId', operator: 'IN', values: ['7', '8'] }] });
});

test('more: a flag can be completed and reopened', async ({ page }) => {
  await ok(page, 'POST', `${F}/new-checkout/lifecycle/complete`, { status: 'kept' });
  expect((await flag(page, 'new-checkout')).lifecycle.stage).toBe('completed');
  await ok(page, 'POST', `${F}/new-checkout/lifecycle/uncomplete`);
  expect((await flag(page, 'new-checkout')).lifecycle.stage).toBe('live');
  expect((await flag(page, 'search-cache')).lifecycle.stage).toBe('completed');
});
