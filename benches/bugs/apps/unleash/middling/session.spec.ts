import { expect, test } from '../../../support/test.js';
import { fillSignInForm, menuItem, open, signIn } from '../helpers.js';

test('sign in and out', async ({ page }) => {
  await open(page, '/login');
  await fillSignInForm(page, 'editor');
  await page.getByTestId('HEADER_USER_AVATAR').click();
  await expect(page.getByRole('menu')).toContainText('editor@example.com');
  await menuItem(page, 'Log out').click();
  await page.waitForURL('/signed-out');
});

test('a wrong password is refused', async ({ page }) => {
  await open(page, '/login');
  await fillSignInForm(page, 'editor', 'wrong');
  await expect(page.getByRole('alert')).toContainText('Invalid password');
});

test('a viewer cannot manage users', async ({ page }) => {
  await signIn(page, 'viewer');
  await open(page, '/admin/users');
  await expect(page.getByText('permission to access this section')).toBeVisible();
});
