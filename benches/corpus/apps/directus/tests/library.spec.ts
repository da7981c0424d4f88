import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';
import { headerAction } from './studio.js';

test('a file can be uploaded into a new folder', async ({ page }) => {
  const folder = unique('Manuals');
  await page.goto('/admin/files');
  await headerAction(page, 'create_new_folder').click();
  await page.getByRole('textbox', { name: 'Folder Name' }).fill(folder);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByRole('heading', { name: folder })).toBeVisible();
  await page.getByRole('link', { name: 'Add File' }).click();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'assembly.txt', mimeType: 'text/plain', buffer: Buffer.from('Start with the legs.') });
  await expect(page.getByRole('main').getByText('Assembly', { exact: true })).toBeVisible();
});

test('a dashboard can be created', async ({ page }) => {
  const name = unique('Sales');
  await page.goto('/admin/content/products');
  await page.getByRole('link', { name: 'insights', exact: true }).click();
  await page.getByRole('main').getByRole('button', { name: 'Create Dashboard' }).click();
  // The empty page opens two copies of the dialog, one above the other.
  await page.getByRole('textbox', { name: 'Dashboard Name' }).last().fill(name);
  await page.getByRole('button', { name: 'Save', exact: true }).last().click();
  await expect(page.getByRole('heading', { name })).toBeVisible();
});
