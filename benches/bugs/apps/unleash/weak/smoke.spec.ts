import { expect, test } from '../../../support/test.js';
import { FLAGS, LIST, fillSignInForm, open, signIn, toast } from '../helpers.js';

test('a user can sign in', async ({ page }) => {
  await open(page, '/login');
  await fillSignInForm(page, 'manager');
  await expect(page).not.toHaveURL(/login/);
});

test.describe('signed in', () => {
  test.beforeEach(({ page }) => signIn(page));

  test('the dashboard opens', async ({ page }) => {
    await open(page, '/personal');
    await expect(page.getByRole('heading', { name: 'Welcome' })).toBeVisible();
  });

  test('the project opens', async ({ page }) => {
    await open(page, '/projects');
    await page.getByRole('heading', { name: 'Default' }).click();
    await expect(page.getByRole('heading', { name: 'Feature flags' })).toBeVisible();
  });

  test('a flag opens', async ({ page }) => {
    await open(page, `${FLAGS}/new-checkout`);
    await expect(page.getByRole('heading', { name: 'new-checkout' })).toBeVisible();
  });

  test('a flag can be created', async ({ page }) => {
    await open(page, LIST);
    await page.getByRole('button', { name: 'New feature flag' }).click();
    await page.getByLabel('feature flag name').fill('my-flag');
    await page.getByRole('button', { name: 'Create feature flag' }).click();
    await expect(toast(page)).toContainText('Flag created');
  });

  test('the segments open', async ({ page }) => {
    await open(page, '/segments');
    await expect(page.getByRole('heading', { name: 'Segments' })).toBeVisible();
  });

  test('a tag type can be created', async ({ page }) => {
    await open(page, '/tag-types/create');
    await page.getByLabel('Tag name').fill('test');
    await page.getByRole('button', { name: 'Create type' }).click();
    await expect(page).toHaveURL(/\/tag-types$/);
  });

  test('the users open', async ({ page }) => {
    await open(page, '/admin/users');
    await expect(page.locator('h1', { hasText: 'Users' })).toBeVisible();
  });
});
