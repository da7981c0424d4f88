import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test('a category can be added', async ({ page }) => {
  const name = unique('Sport');
  await page.goto('/admin/');
  await page.getByRole('link', { name: 'Snippets' }).click();
  await page.getByRole('link', { name: 'Categories' }).click();
  await page.getByRole('link', { name: 'Add category' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText(`Category '${name}' created.`)).toBeVisible();
});

test('a document can be uploaded', async ({ page }) => {
  const name = unique('minutes', '-');
  await page.goto('/admin/documents/');
  await page.getByRole('link', { name: 'Add a document' }).click();
  await page.waitForLoadState();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: `${name}.txt`, mimeType: 'text/plain', buffer: Buffer.from('Nothing to report.') });
  await expect(page.getByText('Upload successful.')).toBeVisible();
  await page.getByRole('link', { name: 'Documents' }).first().click();
  await expect(page.getByRole('row', { name })).toBeVisible();
});
