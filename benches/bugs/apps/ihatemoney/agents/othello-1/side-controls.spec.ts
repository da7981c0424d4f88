import { expect, test } from '../../../../support/test.js';
import { addMember, billDialog, billNames, billRow, chooseFromProjectMenu, deactivateMember, expectBill, expectRows, fillBill, flash, historyEvents, memberRow, openProject, post, projectMenu, saveSettings, signIn, signInAsAdmin, submitBill } from '../../helpers.js';
import { basic, checkedOwers, expectLocked, go, stored, table } from './kit.js';

test('uses the shortcuts of the full-page bill form', async ({ page }) => {
  await openProject(page, 'trip', 'add');
  await fillBill(page, { date: '2024-02-29', what: 'Tea', payer: 'Jack', amount: '8', owers: [] });
  await expect(checkedOwers(page)).toHaveCount(0);
  await page.getByRole('link', { name: 'Everyone' }).click();
  await page.getByRole('button', { name: 'Submit and add a new one' }).click();
  await (await billDialog(page)).locator('.close').click();
  await expectBill(page, ['2024-02-29', 'Jack', 'Tea', 'Everyone', '8.00 (2.00 each)']);
});

test('follows the links of a disabled history', async ({ page }) => {
  await openProject(page, 'trip', 'edit');
  await page.locator('#project_history').uncheck();
  await saveSettings(page, 'trip-code');
  await expect(flash(page)).toContainText('changed');
  await page.goto('/trip/history');
  await page.getByRole('link', { name: 'You can clear the project history' }).click();
  await page.getByLabel('Private code').fill('trip-code');
  await page.getByRole('button', { name: 'Confirm deletion' }).click();
  await expect(page.getByRole('heading', { name: 'Nothing to list' })).toBeVisible();
  await expect(page.locator('a.btn-outline-danger')).toHaveClass(/disabled/);
  await go(page, 'You can enable history on the settings page.');
  await expect(page).toHaveURL('/trip/edit');
});

test('closes the dialog without clearing the history', async ({ page }) => {
  await openProject(page, 'trip', 'history');
  await page.getByRole('link', { name: 'Clear Project History' }).click();
  await page.getByLabel('Private code').fill('trip-code');
  // The dialog ignores clicks until it has slid in.
  await expect(async () => {
    await page.locator('#confirm-erase').getByRole('button', { name: 'Close' }).click({ timeout: 1000 });
    await expect(page.locator('#confirm-erase')).toBeHidden({ timeout: 1500 });
  }).toPass({ timeout: 8000 });
  await page.reload();
  await expect(historyEvents(page)).toHaveCount(8);
});

test('opens the feed from the menu', async ({ page }) => {
  await openProject(page, 'trip');
  const answer = page.context().waitForEvent('response', (response) => response.url().includes('/trip/feed/'));
  await projectMenu(page).click();
  await page.getByRole('link', { name: 'RSS Feed' }).click();
  expect((await answer).status()).toBe(200);
  expect((await answer).headers()['content-type']).toContain('application/rss+xml');
});

test('follows the links of the invitation and sign-in pages', async ({ page }) => {
  await expectLocked(page, 'flat');
  await go(page, "Can't remember the password?");
  await expect(page).toHaveURL('/password-reminder');
  await page.goto('/authenticate');
  await page.getByLabel('Project identifier').fill('trip');
  await page.getByLabel('Private code').fill('trip-code');
  await page.getByRole('button', { name: 'submit' }).click();
  await expect(page).toHaveURL('/trip/');
  for (const [link, url] of [['trip', '/trip/'], ['Use a mobile device with a compatible app.', '/mobile']]) {
    await page.goto('/trip/invite');
    await go(page, link);
    await expect(page).toHaveURL(url);
  }
  await page.goto('/authenticate?project_id=trip');
  await expect(page).toHaveURL('/trip/');
});

test('dismisses a message, and asks before removing someone', async ({ page }) => {
  await openProject(page, 'trip');
  await addMember(page, '<i>Zoe</i>');
  await expect(flash(page)).toContainText('<i>Zoe</i> has been added');
  await page.waitForLoadState();
  await flash(page).getByRole('button').click();
  await expect(flash(page)).toHaveCount(0);
  await expect(memberRow(page, '<i>Zoe</i>')).toBeVisible();
  await memberRow(page, 'Jack').hover();
  await memberRow(page, 'Jack').getByRole('button', { name: 'deactivate' }).click();
  await expect(page.getByRole('button', { name: 'you sure?' })).toBeVisible();
  expect(await stored(page, 'trip', '/members')).toHaveLength(5);
});

test('keeps showing a deactivated participant who owes money', async ({ page }) => {
  await openProject(page, 'flat');
  await deactivateMember(page, 'Carol');
  await expect(flash(page)).toContainText('deactivated');
  await expect(billRow(page, 'Rent')).toContainText('Everyone');
  await go(page, 'Statistics');
  await expect(table(page).locator('tr', { hasText: 'Carol' })).toContainText('-€515.30');
  await go(page, 'Settle');
  await expect(table(page).locator('tr', { hasText: 'Carol' })).toContainText('€365.30');
});

test('splits a reimbursement by weight, and reorders an edited bill', async ({ page }) => {
  await openProject(page, 'flat', 'edit/6');
  await submitBill(page, { date: '2023-12-31', amount: '30*3', owers: ['Carol', 'Dave'] });
  await expect(billNames(page).last()).toHaveText('Paying back');
  await expect(memberRow(page, 'Carol')).toContainText('-€425.30');
  await expect(memberRow(page, 'Dave')).toContainText('-€277.50');
  await signInAsAdmin(page);
  await page.goto('/dashboard');
  await expect(page.locator('tr', { hasText: 'Shared flat' }).locator('td').nth(4)).toHaveText('2023-12-31');
});

test('refuses incomplete settlements, and rounds the exported plan', async ({ page }) => {
  await signIn(page, 'trip');
  for (const bad of [{ amount: '' }, { sender_id: '' }, { receiver_id: '' }, { csrf_token: '' }]) {
    expect(await post(page, '/trip/settle', { amount: '5', sender_id: '8', receiver_id: '7', ...bad })).toBe('/trip/settle_bills');
  }
  expect(await stored(page, 'trip', '/bills')).toHaveLength(3);
  await page.goto('/demo');
  const plan = await (await page.request.get('/demo/export/transactions.json')).json();
  expect(plan.map((row: { amount: number }) => row.amount)).toEqual([43.33, 73.33]);
});

test('accepts a weight below one', async ({ page }) => {
  await openProject(page, 'trip', 'members/10/edit');
  await expect(page.getByLabel('Weight')).toHaveAttribute('min', '0.1');
  await page.getByLabel('Weight').fill('0.2');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(memberRow(page, 'Jack')).toContainText('(x0.2)');
});

test('asks the administrator for the code of a project too', async ({ page }) => {
  await signInAsAdmin(page);
  await page.goto('/trip/');
  await chooseFromProjectMenu(page, 'Settings');
  await page.getByLabel('Project name').fill('Mine');
  await saveSettings(page, 'wrong');
  await expect(page.getByText('Invalid private code').first()).toBeVisible();
  await post(page, '/trip/delete', { password: 'wrong' });
  expect((await stored(page, 'trip')).name).toBe('Ski trip');
});

test('pages through the dashboard', async ({ page, request }) => {
  for (let i = 1; i <= 7; i++) await request.post('/api/projects', { data: { id: `z${i}`, name: `Z${i}`, password: 'x', contact_email: 'z@example.com' } });
  await signInAsAdmin(page);
  await page.goto('/dashboard');
  await expect(table(page).locator('tbody tr')).toHaveCount(10);
  await page.getByText('Next', { exact: true }).click();
  await expectRows(table(page), [['Z7']]);
  await page.getByRole('combobox').selectOption('25');
  await expect(table(page).locator('tbody tr')).toHaveCount(11);
});

test('opens the menu on a small screen', async ({ page }) => {
  await page.setViewportSize({ width: 420, height: 800 });
  await openProject(page, 'trip');
  await page.getByRole('button', { name: 'Toggle navigation' }).click();
  await go(page, 'Statistics');
  await expect(table(page).getByRole('cell', { name: 'Grace' })).toBeVisible();
});

test('lists the currencies in the API', async ({ request }) => {
  expect(await (await request.get('/api/currencies', { headers: basic('flat') })).json()).toEqual(expect.arrayContaining(['XXX', 'EUR', 'USD', 'GBP']));
});
