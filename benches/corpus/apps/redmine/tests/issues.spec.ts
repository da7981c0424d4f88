import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';

async function createIssue(page: Page, subject: string) {
  await page.getByRole('link', { name: 'New issue' }).click();
  await page.getByLabel('Subject').fill(subject);
  await page.getByLabel('Priority').selectOption('High');
  await page.getByRole('button', { name: 'Create', exact: true }).click();
  await expect(page.getByText(/Issue #\d+ created\./)).toBeVisible();
}

test.beforeEach(async ({ page }) => {
  await page.goto('/projects/website/issues');
});

test('an issue needs a subject', async ({ page }) => {
  await page.getByRole('link', { name: 'New issue' }).click();
  await page.getByRole('button', { name: 'Create', exact: true }).click();
  await expect(page.getByText('Subject cannot be blank')).toBeVisible();
});

test('an update is kept in the history', async ({ page }) => {
  await createIssue(page, unique('Footer overlaps'));
  await page.getByRole('link', { name: 'Edit' }).first().click();
  await page.getByLabel('% Done').selectOption('50 %');
  await page.getByRole('group', { name: 'Notes' }).getByRole('textbox').fill('Fixed on phones.');
  await page.getByRole('button', { name: 'Submit' }).click();
  await expect(page.getByText('% Done changed from 0 to 50')).toBeVisible();
  await expect(page.getByText('Fixed on phones.')).toBeVisible();
});

test('an issue can be deleted from its context menu', async ({ page }) => {
  const subject = unique('Duplicate report');
  await createIssue(page, subject);
  await page.getByRole('link', { name: 'Issues', exact: true }).click();
  await page.getByRole('row', { name: subject }).getByRole('link', { name: 'Actions' }).click();
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('link', { name: 'Delete' }).click();
  await expect(page.getByText('Successful deletion.')).toBeVisible();
  await expect(page.getByRole('link', { name: subject })).toBeHidden();
});

test('the list is filtered by tracker', async ({ page }) => {
  await page.getByLabel('Add filter').selectOption('Tracker');
  await page.locator('#values_tracker_id_1').selectOption('Feature');
  await page.getByRole('link', { name: 'Apply' }).click();
  await expect(page.getByRole('link', { name: 'Renew the certificate' })).toBeHidden();
  await expect(page.getByRole('link', { name: 'Add a page on opening hours' })).toBeVisible();
});

test('time is logged on an issue', async ({ page }) => {
  await createIssue(page, unique('Slow gallery'));
  await page.getByRole('link', { name: 'Log time' }).first().click();
  await page.getByLabel('Hours').fill('1.5');
  await page.getByLabel('Activity').selectOption('Development');
  await page.getByRole('button', { name: 'Create', exact: true }).click();
  await expect(page.getByRole('link', { name: /1[.:][35]0 h/ })).toBeVisible();
});
