import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test('a project can be created', async ({ page }) => {
  const name = unique('Intranet');
  await page.goto('/projects');
  await page.getByRole('link', { name: 'New project' }).click();
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Identifier').fill(unique('intranet', '-'));
  await page.getByRole('button', { name: 'Create', exact: true }).click();
  await expect(page.getByRole('heading', { name })).toBeVisible();
});

test('a version appears on the roadmap', async ({ page }) => {
  const name = unique('Release');
  await page.goto('/projects/website/settings');
  await page.getByRole('link', { name: 'Versions' }).click();
  await page.getByRole('link', { name: 'New version' }).click();
  await page.getByLabel('Name').fill(name);
  await page.getByRole('button', { name: 'Create', exact: true }).click();
  await page.getByRole('link', { name: 'Roadmap' }).click();
  await expect(page.getByRole('heading', { name })).toBeVisible();
});

test('a wiki page can be written', async ({ page }) => {
  await page.goto(`/projects/website/wiki/${unique('Checklist', '_')}`);
  await page.locator('#content_text').fill('Check the links before each release.');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('paragraph').filter({ hasText: 'Check the links' })).toBeVisible();
});

test('search finds an issue', async ({ page }) => {
  await page.goto('/projects/website');
  await page.getByLabel('Search:').fill('certificate');
  await page.getByLabel('Search:').press('Enter');
  await expect(page.getByRole('link', { name: /Support #3.*Renew the certificate/ })).toBeVisible();
});
