import { expect, test } from '../../../support/test.js';
import { addMember, clickMemberButton, deactivateMember, flash, memberRow, openProject } from '../helpers.js';

test.beforeEach(({ page }) => openProject(page, 'trip'));

test('adds a participant', async ({ page }) => {
  await addMember(page, 'Zoe');
  await expect(flash(page)).toContainText('Zoe has been added');
  await expect(memberRow(page, 'Zoe')).toBeVisible();
});

test('rejects a participant who is already there', async ({ page }) => {
  await addMember(page, 'Grace');
  await expect(page.getByText('This project already have this participant')).toBeVisible();
});

test('renames a participant', async ({ page }) => {
  await clickMemberButton(page, 'Henry', 'edit');
  await page.getByLabel('Name').fill('Harry');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(flash(page)).toContainText("Participant 'Harry' has been modified");
});

test('removes a participant', async ({ page }) => {
  await deactivateMember(page, 'Jack');
  await expect(flash(page)).toContainText("Participant 'Jack' has been removed");
});
