import { expect, test } from '@playwright/test';
import { unique } from '../../../support/unique.js';

test('projects ask for a sign-in', async ({ page }) => {
  await page.goto('/projects/');
  await expect(page.getByRole('heading', { name: 'Log in' })).toBeVisible();
});

test('wrong details are refused', async ({ page }) => {
  await page.goto('/user/login/');
  await page.locator('#email').fill('nobody@example.com');
  await page.locator('#password').fill('not-the-password');
  await page.getByRole('button', { name: 'Log In' }).click();
  await expect(page.getByText(/email and password you entered don.t match/)).toBeVisible();
});

test('a short password is refused at sign-up', async ({ page }) => {
  await page.goto('/user/login/');
  await page.getByRole('link', { name: 'Sign up' }).click();
  await expect(page.getByRole('heading', { name: 'Sign Up' })).toBeVisible();
  await page.locator('#email').fill(`${unique('annotator', '-')}@example.com`);
  await page.locator('#password').fill('short');
  await page.getByRole('combobox').selectOption({ index: 1 });
  await page.getByRole('button', { name: 'Create Account' }).click();
  await expect(page.getByText(/Please enter a password 8.128 characters/)).toBeVisible();
});
