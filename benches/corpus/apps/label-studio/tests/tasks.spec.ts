import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';

async function importTask(page: Page, text: string) {
  await page.getByRole('button', { name: 'import button' }).click();
  await page.locator('input[type=file]').setInputFiles({
    name: 'reviews.json',
    mimeType: 'application/json',
    buffer: Buffer.from(JSON.stringify([{ text }])),
  });
  await expect(page.getByText(/reviews\.json/)).toBeVisible();
  await page.getByRole('button', { name: 'Finish import' }).click();
  await expect(page.getByText(text)).toBeVisible();
}

test.beforeEach(async ({ page }) => {
  await page.goto('/projects/1/data');
});

test('an imported task can be labeled', async ({ page }) => {
  const text = unique('Very happy with order');
  await importTask(page, text);
  await page.getByText(text).click();
  await page.getByRole('checkbox', { name: 'Positive' }).check();
  await page.getByRole('button', { name: 'Submit current annotation' }).click();
  await expect(page.getByText('Annotation saved successfully', { exact: true })).toBeVisible();
});

test('a selected task can be deleted', async ({ page }) => {
  const text = unique('Sent twice, order');
  await importTask(page, text);
  await page.getByRole('checkbox', { name: 'Select Task' }).last().click();
  await page.getByRole('button', { name: 'Tasks Actions' }).click();
  await page.getByText('Delete Tasks').click();
  await page.getByRole('button', { name: 'Delete Tasks' }).click();
  await expect(page.getByText(text)).toBeHidden();
  await expect(page.getByText('The parcel came a day early.')).toBeVisible();
});

test('the labeling queue moves on after each answer', async ({ page }) => {
  await page.getByRole('button', { name: 'Label All Tasks' }).click();
  await page.getByRole('checkbox', { name: 'Positive' }).check();
  await expect(page.getByText('The parcel came a day early.')).toBeVisible();
  await page.getByRole('button', { name: 'Submit current annotation' }).click();
  await expect(page.getByText('The lid cracked within a week.')).toBeVisible();
});

test('annotations can be exported', async ({ page }) => {
  await page.getByRole('button', { name: 'export button' }).click();
  await page.getByText('CSV', { exact: true }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export data' }).click();
  expect((await download).suggestedFilename()).toMatch(/^project-1-.*\.csv$/);
});
