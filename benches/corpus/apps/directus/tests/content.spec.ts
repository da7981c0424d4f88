import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';
import { field, headerAction } from './studio.js';

async function createProduct(page: Page, name: string) {
  await headerAction(page, 'add').click();
  await field(page, 'Name').fill(name);
  await field(page, 'Price').fill('80');
  await headerAction(page, 'check').click();
  await expect(page.getByRole('row', { name })).toBeVisible();
}

test.beforeEach(async ({ page }) => {
  // Directus remembers each user's last search.
  await page.request.delete('/presets', { data: { query: { limit: -1 } }, failOnStatusCode: true });
  await page.goto('/admin/content/products');
});

test('a product needs a name', async ({ page }) => {
  await headerAction(page, 'add').click();
  await field(page, 'Price').fill('15');
  await headerAction(page, 'check').click();
  await expect(page.getByText('Value is required').first()).toBeVisible();
});

test('a draft can be published', async ({ page }) => {
  const name = unique('Pine stool');
  await createProduct(page, name);
  await expect(page.getByRole('row', { name })).toContainText('draft');
  await page.getByRole('cell', { name }).click();
  await page.getByRole('main').locator('.v-select').click();
  await page.getByText('Published', { exact: true }).click();
  await headerAction(page, 'check').click();
  await expect(page.getByRole('row', { name })).toContainText('published');
});

test('a selected product can be deleted', async ({ page }) => {
  const name = unique('Clay vase');
  await createProduct(page, name);
  await page.getByRole('row', { name }).getByRole('checkbox').click();
  await headerAction(page, 'delete').click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByRole('row', { name })).toBeHidden();
  await expect(page.getByRole('row', { name: 'Oak shelf' })).toBeVisible();
});

test('a product takes comments', async ({ page }) => {
  const comment = unique('Check the price of batch');
  await page.getByRole('cell', { name: 'Steel lamp' }).click();
  await page.getByRole('button', { name: 'Comments' }).click();
  await page.getByRole('contentinfo').locator('[contenteditable=true]').fill(comment);
  await page.getByRole('button', { name: 'Submit' }).click();
  await expect(page.getByRole('paragraph').filter({ hasText: comment })).toBeVisible();
});

test('a search can be kept as a bookmark', async ({ page }) => {
  const name = unique('Rugs');
  await headerAction(page, 'search').click();
  await page.getByRole('searchbox').fill('rug');
  await expect(page.getByRole('row', { name: 'Oak shelf' })).toBeHidden();
  await expect(page.getByRole('row', { name: 'Wool rug' })).toBeVisible();
  await headerAction(page, 'bookmark').click();
  await page.getByRole('textbox', { name: 'Bookmark name' }).fill(name);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('heading', { name })).toBeVisible();
});
