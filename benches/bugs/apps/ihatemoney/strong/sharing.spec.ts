import { expect, test } from '../../../support/test.js';
import { becomeVisitor, billNames, flash, formErrors, linkIn, openProject, projectMenu, sentMail, typeInvitees } from '../helpers.js';
import { FLAT_BILLS } from './seeded.js';

test('the invitation link opens its own project only', async ({ page }) => {
  await openProject(page, 'flat');
  await page.getByRole('link', { name: 'Invite people' }).click();
  await expect(page.locator('svg.qrcode')).toBeVisible();
  await expect(page.getByRole('link', { name: 'flat', exact: true })).toHaveAttribute('href', '/flat/');
  const link = page.getByRole('link', { name: '/join/' });
  const invitation = await link.innerText();
  await expect(link).toHaveAttribute('href', invitation);

  await becomeVisitor(page);
  for (const wrong of [invitation.replace('/flat/', '/trip/'), '/flat/join/mistyped']) {
    await page.goto(wrong);
    await expect(flash(page)).toContainText('Provided token is invalid');
  }
  await page.goto(invitation);
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
  await page.goto('/trip/');
  await expect(page).toHaveURL(/authenticate/);
});

test('invitations reach every listed address, with a link that works', async ({ page }) => {
  await openProject(page, 'flat', 'invite');
  await typeInvitees(page, ['una@example.com', 'typo@example.com', 'vic@example.org']);
  await page.locator('.tag', { hasText: 'typo@' }).getByRole('button').click();
  await page.getByRole('button', { name: 'Send the invitations' }).click();
  await expect(flash(page)).toContainText('Your invitations have been sent');
  expect(sentMail()).toMatchObject([{ to: ['una@example.com', 'vic@example.org'], subject: expect.stringContaining('Shared flat') }]);
  await becomeVisitor(page);
  await page.goto(linkIn(sentMail()[0].body));
  await expect(billNames(page)).toHaveText(FLAT_BILLS);
});

test('one bad address stops all invitations', async ({ page }) => {
  await openProject(page, 'flat', 'invite');
  await typeInvitees(page, ['una@example.com', 'vic.example.org']);
  await page.getByRole('button', { name: 'Send the invitations' }).click();
  await expect(formErrors(page)).toContainText(/vic\.example\.org.* is not valid/);
  expect(sentMail()).toEqual([]);
});

test('the feed lists the bills to whoever has its address', async ({ page, request }) => {
  await openProject(page, 'flat');
  await projectMenu(page).click();
  const address = (await page.getByRole('link', { name: 'RSS Feed' }).getAttribute('href')) ?? '';
  const feed = await (await request.get(address)).text();
  expect([...feed.matchAll(/<item>\s*<title>(.*?) - /g)].map((match) => match[1])).toEqual(FLAT_BILLS);
  expect(feed).toContain('<title>Train tickets - $50.00</title>');
  expect(feed).toContain('January 18, 2024 - Bob, Alice, Carol : €21.15');
  for (const wrong of [address.replace('/flat/', '/trip/'), '/flat/feed/mistyped.xml']) {
    expect((await request.get(wrong)).status(), wrong).toBe(404);
  }
});
