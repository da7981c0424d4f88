import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';

async function startArticle(page: Page, title: string) {
  await page.getByRole('link', { name: 'Add child page' }).first().click();
  await page.getByRole('textbox', { name: 'Title' }).fill(title);
  await page.getByRole('textbox', { name: 'Summary' }).fill('More to follow.');
  // The slug follows the title after a pause, and a page cannot be saved without one.
  await expect(page.locator('#id_slug')).not.toHaveValue('');
}

async function publish(page: Page) {
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('button', { name: 'Publish', exact: true }).click();
  await expect(page.getByRole('link', { name: 'View live' }).first()).toBeVisible();
}

test.beforeEach(async ({ page }) => {
  await page.goto('/admin/pages/3/');
});

test('an article is saved as a draft', async ({ page }) => {
  const title = unique('Bridge repairs');
  await startArticle(page, title);
  await page.getByRole('button', { name: 'Save draft' }).click();
  await expect(page).toHaveURL(/\/edit\/$/);
  await page.goto('/admin/pages/3/');
  await expect(page.getByRole('row', { name: title })).toContainText('draft');
});

test('a published article shows its heading block', async ({ page }) => {
  const title = unique('School opens');
  await startArticle(page, title);
  await page.getByRole('button', { name: 'Insert a block' }).click();
  await page.getByRole('option', { name: 'Heading' }).click();
  await page.getByRole('region', { name: 'Body' }).getByRole('textbox').fill('First day');
  await publish(page);
  await page.goto(`/${title.toLowerCase().replaceAll(' ', '-')}/`);
  await expect(page.getByRole('heading', { name: title })).toBeVisible();
  await expect(page.getByText('First day')).toBeVisible();
});

test('an article can be deleted', async ({ page }) => {
  const title = unique('Road closed');
  await startArticle(page, title);
  await publish(page);
  await page.getByRole('button', { name: `More options for '${title}'` }).click();
  await page.getByRole('link', { name: /^Delete/ }).click();
  await page.getByRole('button', { name: 'Yes, delete it' }).click();
  await expect(page.getByText(`Page '${title}' deleted.`)).toBeVisible();
});

test('search narrows the list of pages', async ({ page }) => {
  await page.getByRole('main').getByPlaceholder('Search').fill('library');
  await expect(page.getByRole('row', { name: 'Harbour reopens' })).toBeHidden();
  await expect(page.getByRole('row', { name: 'Library extends its hours' })).toBeVisible();
});

test('the history records publication', async ({ page }) => {
  await page.getByRole('link', { name: 'Market moves indoors', exact: true }).click();
  await page.getByRole('link', { name: 'History', exact: true }).click();
  await expect(page.getByRole('row', { name: 'Published' })).toContainText('manager');
});
