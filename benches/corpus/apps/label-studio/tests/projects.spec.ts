import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';

async function createProject(page: Page, name: string) {
  await page.getByRole('button', { name: 'Create new project' }).click();
  await expect(page.getByRole('textbox', { name: 'Project Name' })).toHaveValue(/New Project/);
  await page.getByRole('textbox', { name: 'Project Name' }).fill(name);
  await page.getByRole('textbox', { name: 'Description' }).fill('Messages from the help desk.');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page).toHaveURL(/\/projects\/\d+\/data/);
}

test.beforeEach(async ({ page }) => {
  await page.goto('/projects');
});

test('a project can be renamed', async ({ page }) => {
  const name = unique('Complaints');
  await createProject(page, unique('Tickets'));
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('textbox', { name: 'Project Name' }).fill(name);
  await page.getByRole('button', { name: 'Save general settings' }).click();
  await expect(page.getByText('Saved!')).toBeVisible();
  await page.getByRole('link', { name: 'Projects', exact: true }).click();
  await expect(page.getByRole('link', { name })).toContainText('Messages from the help desk.');
});

test('deleting a project asks for a confirmation', async ({ page }) => {
  const name = unique('Trial');
  await createProject(page, name);
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Danger Zone' }).click();
  await page.getByRole('button', { name: 'Delete Project' }).click();
  await page.getByRole('textbox', { name: 'To proceed' }).fill('delete');
  await page.getByRole('button', { name: 'Delete Project' }).last().click();
  await expect(page.getByRole('link', { name: 'Customer reviews' })).toBeVisible();
  await expect(page.getByRole('link', { name })).toBeHidden();
});

test('a template sets up the labeling interface', async ({ page }) => {
  await createProject(page, unique('Names'));
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Labeling Interface' }).click();
  await page.getByRole('button', { name: 'Browse Templates' }).click();
  await page.getByText('Natural Language Processing').click();
  await page.getByRole('heading', { name: 'Named Entity Recognition', exact: true }).click();
  await expect(page.getByText('ORG', { exact: true }).first()).toBeVisible();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Saved!')).toBeVisible();
});
