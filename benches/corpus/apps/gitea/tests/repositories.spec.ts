import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';

async function createRepository(page: Page) {
  const name = unique('notes', '-');
  await page.goto('/repo/create');
  await page.getByLabel('Repository Name').fill(name);
  await page.getByLabel('Initialize Repository').check();
  await page.getByRole('button', { name: 'Create Repository' }).click();
  await expect(page).toHaveURL(`/manager/${name}`);
  return name;
}

test('a new repository starts with a README', async ({ page }) => {
  const name = await createRepository(page);
  await expect(page.getByRole('heading', { name, exact: true })).toBeVisible();
});

test('deleting a repository asks for its name', async ({ page }) => {
  const name = await createRepository(page);
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Delete This Repository' }).click();
  const dialog = page.locator('#delete-repo-modal');
  await dialog.getByRole('textbox').fill(name);
  await dialog.getByRole('button', { name: 'Delete Repository' }).click();
  await expect(page.getByText('The repository has been deleted.')).toBeVisible();
});

test('the history lists the first commit', async ({ page }) => {
  await page.goto('/manager/handbook');
  await page.getByRole('link', { name: '1 Commit' }).click();
  await page.getByRole('link', { name: 'Initial commit' }).click();
  await expect(page.getByText('1 changed files')).toBeVisible();
});
