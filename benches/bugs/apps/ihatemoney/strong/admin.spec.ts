import { expect, test } from '../../../support/test.js';
import { ADMIN_PASSWORD, billNames, expectRows, flash, openProject, post, signIn, signInAsAdmin } from '../helpers.js';

test('the dashboard needs the password of the administrator', async ({ page }) => {
  await signIn(page, 'flat');
  expect(await post(page, '/dashboard/flat/delete')).toBe('/admin');
  await page.goto('/dashboard');
  await page.getByLabel('Admin password').fill('flat-code');
  await page.locator('main form').getByRole('button').click();
  await expect(page.getByLabel('Admin password')).toBeEmpty();
  await page.goto('/dashboard');
  await expect(page).toHaveURL(/\/admin\?/);
  await page.getByLabel('Admin password').fill(ADMIN_PASSWORD);
  await page.locator('main form').getByRole('button').click();
  await expect(page).toHaveURL('/dashboard');
  await expect(page.locator('#bill_table')).toContainText('Shared flat');
});

test('the dashboard counts, sorts and searches the projects', async ({ page }) => {
  await signInAsAdmin(page);
  await page.goto('/dashboard');
  const table = page.locator('#bill_table');
  await expectRows(table, [
    ['Fresh start', '0', '0', '', ''],
    ['Lunch club', '2', '110', '2023-04-20', '2023-01-01'],
    ['Shared flat', '6', '8', '2024-04-25', '2024-01-05'],
    ['Ski trip', '4', '3', '2024-01-02', '2023-12-28'],
  ]);
  await expect(page.getByText('Showing 1 to 4 of 4 entries')).toBeVisible();
  await table.getByText('Number of bills').click();
  await expectRows(table, [['Fresh start'], ['Ski trip'], ['Shared flat'], ['Lunch club']]);
  await page.getByRole('searchbox').fill('ski');
  await expectRows(table, [['Ski trip']]);
});

test('the administrator opens, edits and deletes projects from the dashboard', async ({ page }) => {
  await signInAsAdmin(page);
  const row = page.locator('#bill_table tr', { hasText: 'Ski trip' });
  for (const link of ['Ski trip', 'show']) {
    await page.goto('/dashboard');
    await row.getByTitle(link).click();
    await expect(billNames(page)).toHaveText(['Fondue', 'Lift passes', 'Chalet']);
  }
  await page.goto('/dashboard');
  await row.getByTitle('edit').click();
  await expect(page.getByLabel('Project name')).toHaveValue('Ski trip');
  await page.goto('/dashboard');
  await row.getByRole('button', { name: 'Delete project' }).click();
  await expect(flash(page)).toContainText('Project successfully deleted');
  await expectRows(page.locator('#bill_table'), [['Fresh start'], ['Lunch club'], ['Shared flat']]);
  await openProject(page, 'trip');
  await expect(page).toHaveURL('/create?project_id=trip');
});
