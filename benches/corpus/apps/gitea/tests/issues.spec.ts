import { expect, test, type Page } from '@playwright/test';
import { unique } from '../../../support/unique.js';

async function openIssue(page: Page, title: string) {
  await page.getByRole('link', { name: 'New Issue' }).click();
  await page.getByPlaceholder('Title').fill(title);
  await page.getByPlaceholder('Leave a comment').fill('The page is **out of date**.');
  await page.getByRole('button', { name: 'Create Issue' }).click();
  await expect(page.getByRole('heading', { name: title })).toBeVisible();
}

test.beforeEach(async ({ page }) => {
  await page.goto('/manager/handbook/issues');
});

test('an issue takes comments', async ({ page }) => {
  const comment = unique('Seen in build');
  await openIssue(page, unique('Update the travel page'));
  await page.getByRole('textbox', { name: 'Leave a comment' }).fill(comment);
  await page.getByRole('button', { name: 'Comment', exact: true }).click();
  await expect(page.getByRole('paragraph').filter({ hasText: comment })).toBeVisible();
});

test('an issue can be closed', async ({ page }) => {
  await openIssue(page, unique('Remove the fax number'));
  await page.getByRole('button', { name: 'Close Issue' }).click();
  await expect(page.getByRole('button', { name: 'Reopen' })).toBeVisible();
});

test('search narrows the list', async ({ page }) => {
  await page.getByRole('searchbox').fill('holiday');
  await page.getByRole('searchbox').press('Enter');
  await expect(page.getByRole('link', { name: 'Add a page on expenses' })).toBeHidden();
  await expect(page.getByRole('link', { name: 'Fix the holiday table' })).toBeVisible();
});

test('a label can be added', async ({ page }) => {
  const name = unique('area', '-');
  await page.getByRole('link', { name: 'Labels' }).click();
  await page.getByRole('button', { name: 'New Label' }).click();
  await page.getByPlaceholder('Label name').fill(name);
  await page.getByPlaceholder('#c320f6').fill('#1d76db');
  await page.getByPlaceholder('Description').fill('Pages on travel.');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: name })).toBeVisible();
});

test('a milestone can be added', async ({ page }) => {
  const title = unique('Edition');
  await page.getByRole('link', { name: 'Milestones' }).last().click();
  await page.getByRole('link', { name: 'New Milestone' }).click();
  await page.getByPlaceholder('Title').fill(title);
  await page.getByRole('button', { name: 'Create Milestone' }).click();
  await expect(page.getByRole('link', { name: title })).toBeVisible();
});
