import type { Page } from '@playwright/test';
import { expect, test } from '../../../../support/test.js';
import { ADMIN_PASSWORD, FLAT_BILLS, TRIP_BILLS, basic, becomeVisitor, billNames, button, chooseFromProjectMenu, deleteProject, events, expectBalances, expectLocked, expectRows, flash, follow, formErrors, link, linkIn, openProject, post, projectMenu, saveSettings, sentMail, signIn, signInAsAdmin, signInWithForm, stored, typeInvitees } from './kit.js';

const invitation = async (page: Page) => (await page.locator('a[href*="/join/"]').getAttribute('href'))!;
const status = async (page: Page, project: string, code?: string) => (await page.request.get(`/api/projects/${project}`, { headers: basic(project, code) })).status();

test.describe('access', () => {
  for (const who of ['a visitor', 'another project']) {
    test(`keeps ${who} out of every page and action`, async ({ page }) => {
      if (who !== 'a visitor') await signIn(page, 'trip');
      const before = await stored(page, 'flat');
      for (const path of ['', 'edit', 'add', 'edit/1', 'invite', 'history', 'statistics', 'settle_bills', 'members/add', 'members/1/edit', 'export/bills.json', 'export/transactions.csv']) {
        expect((await page.request.get(`/flat/${path}`)).url(), path).toContain('/authenticate?project_id=flat');
      }
      for (const path of ['delete/1', 'members/add', 'members/1/delete', 'members/6/reactivate', 'delete', 'erase_history', 'import', 'settle']) {
        expect(await post(page, `/flat/${path}`, { name: 'Zoe', password: 'flat-code' }), path).toBe('/authenticate');
      }
      expect(await post(page, '/dashboard/flat/delete')).toMatch(/^\/(authenticate|admin)$/);
      expect(await stored(page, 'flat')).toEqual(before);
      await page.goto('/dashboard');
      await expect(page).toHaveURL(/\/admin\?goto=/);
    });
  }

  test("a project cannot touch another's bills or participants, nor use the dashboard", async ({ page }) => {
    await openProject(page, 'trip');
    await expect(page.locator('.projects-item')).not.toContainText('switch to');
    const before = await stored(page, 'flat');
    expect((await page.request.get('/trip/edit/1')).status()).toBe(404);
    expect((await page.request.get('/trip/members/1/edit')).status()).toBe(404);
    await post(page, '/trip/delete/1');
    await post(page, '/trip/members/1/delete');
    await post(page, '/trip/members/1/edit', { name: 'Other', weight: '1' });
    await post(page, '/trip/settle', { amount: '5', sender_id: '1', receiver_id: '7' });
    for (const ids of [{ payer: '1', payed_for: '7' }, { payer: '7', payed_for: '1' }]) {
      expect(await post(page, '/trip/add', { date: '2024-01-01', what: 'Other', amount: '5', bill_type: 'Expense', ...ids })).toBe('/trip/add');
    }
    expect(await post(page, '/dashboard/trip/delete')).toBe('/admin');
    expect(await stored(page, 'flat')).toEqual(before);
    expect(await stored(page, 'trip', '/bills')).toHaveLength(3);
  });

  test('refuses forms without their token', async ({ page }) => {
    await signIn(page, 'flat');
    const before = await stored(page, 'flat');
    for (const path of ['delete/1', 'members/1/delete', 'members/6/reactivate', 'members/add']) await post(page, `/flat/${path}`, { csrf_token: '', name: 'Zoe' });
    expect(await stored(page, 'flat')).toEqual(before);
  });

  test('a wrong code opens nothing, and the identifier may be in capitals', async ({ page }) => {
    for (const code of ['trip-code', 'FLAT-CODE']) {
      await signInWithForm(page, 'flat', code);
      await expect(formErrors(page)).toContainText('not the right one');
      await expectLocked(page, 'flat');
    }
    await expect(page.getByLabel('Project identifier')).toHaveValue('flat');
    await page.getByLabel('Project identifier').fill('FLAT');
    await page.getByLabel('Private code').fill('flat-code');
    await follow(page.locator('main button[type=submit]'));
    await expect(page).toHaveURL('/flat/');
    await page.goto('/Flat/');
    await expect(billNames(page)).toHaveText(FLAT_BILLS);
  });

  test('switches between projects, and logs out of everything', async ({ page }) => {
    await signIn(page, 'flat');
    await openProject(page, 'trip');
    await expect(page.locator('.dropdown-item', { hasText: 'switch to' })).toHaveText(['switch to Shared flat']);
    await chooseFromProjectMenu(page, 'switch to Shared flat');
    await expect(billNames(page)).toHaveText(FLAT_BILLS);
    await chooseFromProjectMenu(page, 'Start a new project');
    await expect(page).toHaveURL('/create');
    await signInAsAdmin(page);
    await page.goto('/flat/', { waitUntil: 'networkidle' });
    await projectMenu(page).click();
    await follow(button(page, 'Logout'));
    await expectLocked(page, 'flat');
    await expectLocked(page, 'trip');
    await page.goto('/dashboard');
    await expect(page).toHaveURL(/\/admin/);
  });

  test('mails an invitation that opens this project only', async ({ page }) => {
    await openProject(page, 'flat', 'invite');
    await expect(page.locator('svg.qrcode')).toBeVisible();
    const shown = await invitation(page);
    await typeInvitees(page, ['a@example.com', 'b@example.com']);
    await follow(button(page, 'Send the invitations'));
    const mail = sentMail().at(-1)!;
    expect([...mail.to].sort()).toEqual(['a@example.com', 'b@example.com']);
    expect(mail.subject).toContain('Shared flat');
    expect(mail.body).toContain('flat@example.com');
    expect(linkIn(mail.body)).toBe(new URL(shown).pathname);
    await becomeVisitor(page);
    for (const wrong of [shown.replace('/flat/', '/trip/'), '/flat/join/wrong']) {
      await page.goto(wrong);
      await expect(flash(page)).toContainText('Provided token is invalid');
    }
    await expectLocked(page, 'flat');
    await page.goto(shown);
    await expect(billNames(page)).toHaveText(FLAT_BILLS);
    await expectLocked(page, 'trip');
  });

  test('sends no invitation if one address is wrong', async ({ page }) => {
    await openProject(page, 'flat', 'invite');
    await typeInvitees(page, ['a@example.com', 'nobody']);
    await follow(button(page, 'Send the invitations'));
    await expect(formErrors(page)).toContainText(/nobody.*is not valid/);
  });

  test('resets a forgotten code by mail', async ({ page }) => {
    await page.goto('/');
    await follow(link(page, "can't remember your password?"));
    const submit = page.locator('main button[type=submit]');
    await page.getByLabel('Project identifier').fill('nowhere');
    await follow(submit);
    await expect(formErrors(page)).toContainText('This project does not exists');
    await page.getByLabel('Project identifier').fill('trip');
    await follow(submit);
    await expect(page.getByText('A link to reset your password has been sent')).toBeVisible();
    const mail = sentMail().at(-1)!;
    expect(mail.to).toEqual(['trip@example.com']);
    for (const [path, error] of [['/reset-password', 'No token provided'], ['/reset-password?token=wrong', 'Invalid token']]) {
      await page.goto(path);
      await expect(page.locator('.alert-danger')).toHaveText(error);
    }
    await page.goto(linkIn(mail.body));
    for (const confirmation of ['other', 'New-code']) {
      expect(await status(page, 'trip')).toBe(200);
      await page.getByLabel('Password', { exact: true }).fill('New-code');
      await page.getByLabel('Password confirmation').fill(confirmation);
      await follow(submit);
      await expect(page.locator('.alert')).toContainText(confirmation === 'other' ? 'Password mismatch' : 'Password successfully reset');
    }
    expect(await status(page, 'trip')).toBe(401);
    await signInWithForm(page, 'trip', 'New-code');
    await expect(billNames(page)).toHaveText(TRIP_BILLS);
  });
});

test.describe('administration', () => {
  test('needs the password, and lists, searches and opens the projects', async ({ page }) => {
    for (const password of ['wrong', ADMIN_PASSWORD]) {
      await page.goto('/dashboard');
      await expect(page).toHaveURL(/\/admin/);
      await page.getByLabel('Admin password').fill(password);
      await follow(page.locator('main button[type=submit]'));
    }
    await expect(page).toHaveURL('/dashboard');
    const table = page.locator('#bill_table');
    await expectRows(table, [['Fresh start', '0', '0', '', ''], ['Lunch club', '2', '110', '2023-04-20', '2023-01-01'], ['Shared flat', '6', '8', '2024-04-25', '2024-01-05'], ['Ski trip', '4', '3', '2024-01-02', '2023-12-28']]);
    await table.getByText('Number of bills').click();
    await expectRows(table, [['Fresh start'], ['Ski trip'], ['Shared flat'], ['Lunch club']]);
    await page.getByRole('searchbox').fill('Ski');
    await expectRows(table, [['Ski trip']]);
    await expect(table.locator('a.edit')).toHaveAttribute('href', '/trip/edit');
    await expect(table.locator('a.show')).toHaveAttribute('href', '/trip/');
    await follow(link(page, 'Ski trip'));
    await expect(billNames(page)).toHaveText(TRIP_BILLS);
  });

  test('deletes a project from the dashboard', async ({ page }) => {
    await signInAsAdmin(page);
    await page.goto('/dashboard');
    await follow(page.locator('tr', { hasText: 'Ski trip' }).getByRole('button'));
    await expect(flash(page)).toContainText('Project successfully deleted');
    await expectRows(page.locator('#bill_table'), [['Fresh start'], ['Lunch club'], ['Shared flat']]);
  });
});

test.describe('projects', () => {
  test('offers to create an unknown project, checks it and stores it', async ({ page }) => {
    await page.goto('/unknown/');
    await expect(page).toHaveURL('/create?project_id=unknown');
    await signInWithForm(page, 'picnic');
    await follow(link(page, 'create it'));
    await expect(page.getByLabel('Project name')).toHaveValue('picnic');
    for (const [id, email, error] of [['flat', 'p@example.com', 'already exists'], ['FLAT!', 'p@example.com', 'already exists'], ['dashboard', 'p@example.com', 'already exists'], ['picnic', 'nobody', 'Invalid email'], ['Été  Picnic!', 'p@example.com', '']]) {
      await page.getByLabel('Project identifier').fill(id);
      await page.getByLabel('Private code').fill('ete-picnic-code');
      await page.getByLabel('Email').fill(email);
      await follow(page.locator('main button[type=submit]'));
      if (error) await expect(formErrors(page).filter({ hasText: error })).toBeVisible();
    }
    await expect(page).toHaveURL('/ete-picnic/');
    await expect(flash(page)).toContainText('A reminder email has just been sent');
    expect(await stored(page, 'ete-picnic')).toEqual({ id: 'ete-picnic', name: 'picnic', contact_email: 'p@example.com', logging_preference: 1, members: [], default_currency: 'XXX' });
    expect(sentMail().at(-1)!.to).toEqual(['p@example.com']);
    expect(linkIn(sentMail().at(-1)!.body)).toBe('/ete-picnic/');
    expect(await events(page, 'ete-picnic')).toEqual(['Project picnic added']);
    expect(await post(page, '/create', { name: 'No code', password: '', contact_email: 'p@example.com' })).toBe('/create');
  });

  test('stores and logs the name and email, and keeps the rest', async ({ page }) => {
    await openProject(page, 'flat', 'edit');
    const before = await stored(page, 'flat');
    await expect(page.getByLabel('Email')).toHaveValue('flat@example.com');
    await expect(page.getByLabel('Default Currency')).toHaveValue('EUR');
    await page.getByLabel('Project name').fill('Loft');
    await page.getByLabel('Email').fill('loft@example.com');
    await saveSettings(page, 'flat-code');
    await expect(projectMenu(page)).toHaveText('Loft');
    expect(await stored(page, 'flat')).toEqual({ ...before, name: 'Loft', contact_email: 'loft@example.com' });
    expect((await events(page, 'flat')).slice(0, -17)).toEqual(['Project renamed to Loft', 'Project contact email changed to loft@example.com']);
  });

  test('refuses settings with a wrong code, email, name or currency', async ({ page }) => {
    await openProject(page, 'flat');
    const before = await stored(page, 'flat');
    for (const [label, value, code, error] of [
      ['Project name', 'Loft', 'trip-code', 'Invalid private code'], ['New private code', 'mine', 'mine', 'Invalid private code'],
      ['Email', 'nobody', 'flat-code', 'Invalid email'], ['Project name', ' ', 'flat-code', 'This field is required'],
      ['Default Currency', 'USD', 'flat-code', 'Cannot change project currency'], ['Default Currency', 'XXX', 'flat-code', 'bills in multiple currencies'],
    ]) {
      await page.goto('/flat/edit');
      await (label === 'Default Currency' ? page.getByLabel(label).selectOption(value) : page.getByLabel(label).fill(value));
      await saveSettings(page, code);
      await expect(page.locator('#edit-project p.alert-danger')).toContainText(error);
      await page.waitForLoadState();
    }
    expect(await stored(page, 'flat')).toEqual(before);
  });

  test('a new code ends the old one, its invitation and its feed', async ({ page }) => {
    await openProject(page, 'trip', 'invite');
    const old = await invitation(page);
    const feed = (await page.locator('a[href*="/feed/"]').getAttribute('href'))!;
    await page.goto('/trip/edit');
    await page.getByLabel('New private code').fill('New-code');
    await saveSettings(page, 'trip-code');
    await expect(flash(page)).toContainText('changed');
    expect((await events(page, 'trip'))[0]).toBe('Project private code changed');
    await becomeVisitor(page);
    expect((await page.request.get(feed)).status()).toBe(404);
    await page.goto(old);
    await signIn(page, 'trip');
    await expectLocked(page, 'trip');
    await signInWithForm(page, 'trip', 'New-code');
    await expect(billNames(page)).toHaveText(TRIP_BILLS);
  });

  test('sets and unsets the currency of a project without bills', async ({ page }) => {
    await openProject(page, 'empty');
    await post(page, '/empty/members/add', { name: 'Zoe' });
    for (const [currency, zero] of [['GBP', '£0.00'], ['XXX', '0.00']]) {
      await page.goto('/empty/edit');
      await page.getByLabel('Default Currency').selectOption(currency);
      await saveSettings(page, 'empty-code');
      await expect(flash(page)).toContainText('changed');
      await expect(page.getByLabel('Default Currency')).toHaveValue(currency);
      await follow(link(page, 'Bills'));
      await expectBalances(page, { Zoe: zero });
    }
  });

  test('deletes a project only with its code, and leaves nothing behind', async ({ page }) => {
    await openProject(page, 'trip', 'edit');
    await deleteProject(page, 'flat-code');
    await expect(flash(page)).toContainText('Invalid private code');
    expect(await status(page, 'trip')).toBe(200);
    await deleteProject(page, 'trip-code');
    await expect(flash(page)).toContainText('Project successfully deleted');
    expect(await status(page, 'trip')).toBe(401);
    expect(await stored(page, 'flat', '/bills')).toHaveLength(8);
    await post(page, '/create', { id: 'trip', name: 'Again', password: 'trip-code', contact_email: 'p@example.com' });
    expect((await stored(page, 'trip')).members).toEqual([]);
    expect((await events(page, 'trip')).join()).not.toMatch(/Chalet|Grace/);
  });

  test('opens the demo without a code', async ({ page }) => {
    await page.goto('/');
    await follow(link(page, 'Try out the demo'));
    await expect(page).toHaveURL('/demo/');
    await expectBalances(page, { Alice: '-73.33', Amina: '-43.33', Georg: '+116.67' });
    await page.goto('/demo');
    await expect(billNames(page)).toHaveText(['AMAP', 'Beer !', 'Food shopping']);
    await expectLocked(page, 'flat');
  });

  test('changes the language, and keeps it', async ({ page }) => {
    await openProject(page, 'flat', 'statistics');
    await page.waitForLoadState('networkidle');
    await page.locator('#langMenuButton').click();
    await follow(link(page, 'Français'));
    await expect(page).toHaveURL('/flat/statistics');
    await expect(page.locator('#monthly_stats')).toContainText('avril 2024');
    await page.goto('/flat/');
    await expect(page.locator('#langMenuButton')).toContainText('Français');
    await expect(page.locator('td.balance-value').first()).toHaveText(/\+732,35\s€/);
    await page.goto('/lang/zz');
    await expect(flash(page)).toContainText('zz');
    await expect(page.locator('#langMenuButton')).toContainText('Français');
  });

  test('navigates on a small screen, and by the footer', async ({ page }) => {
    await openProject(page, 'trip');
    await expect(page.locator('footer a[href="/dashboard"]')).toHaveCount(1);
    await page.setViewportSize({ width: 400, height: 800 });
    await expect(link(page, 'Settle')).toBeHidden();
    await button(page, 'Toggle navigation').click();
    await follow(link(page, 'Settle'));
    await expect(page).toHaveURL('/trip/settle_bills');
    await follow(page.locator('.navbar-brand'));
    await expect(page).toHaveURL('/');
    await follow(page.locator('footer a[href="/mobile"]'));
    await expect(page).toHaveTitle(/Account manager/);
  });
});

test.describe('API', () => {
  const headers = basic('trip');

  test('needs the code or the token of the project', async ({ page, request }) => {
    const { token } = await stored(page, 'trip', '/token');
    const bearer = { Authorization: `Bearer ${token}` };
    expect((await request.get('/api/projects/trip', { headers: bearer })).status()).toBe(200);
    for (const path of ['', '/token', '/members', '/members/1', '/bills', '/bills/1', '/statistics']) {
      for (const wrong of [{}, headers, bearer, basic('flat', 'wrong')]) expect((await request.get(`/api/projects/flat${path}`, { headers: wrong })).status(), path).toBe(401);
    }
    for (const path of ['members/1', 'bills/1']) {
      for (const method of ['GET', 'DELETE']) expect((await request.fetch(`/api/projects/trip/${path}`, { method, headers })).status()).toBe(404);
    }
  });

  test('adds, changes and deletes participants and bills', async ({ page, request }) => {
    const send = (method: string, path: string, form?: Record<string, string | number>) => request.fetch(`/api/projects/trip${path}`, { method, headers, form });
    const member = await (await send('POST', '/members', { name: 'Zoe', weight: 2 })).json();
    expect(await stored(page, 'trip', `/members/${member}`)).toMatchObject({ name: 'Zoe', weight: 2, activated: true });
    expect((await send('POST', '/members', { name: 'Zoe' })).status()).toBe(400);
    const fields = { date: '2024-03-01', what: 'Bus', payer: member, payed_for: 10, amount: '12', bill_type: 'Expense' };
    expect((await send('POST', '/bills', { ...fields, what: '' })).status()).toBe(400);
    const bill = await (await send('POST', '/bills', fields)).json();
    await send('PUT', `/bills/${bill}`, { ...fields, amount: '15' });
    expect(await stored(page, 'trip', `/bills/${bill}`)).toMatchObject({ what: 'Bus', date: '2024-03-01', amount: 15, payer_id: member, owers: [{ name: 'Jack' }] });
    expect((await stored(page, 'trip', '/statistics'))[3]).toMatchObject({ member: { name: 'Jack' }, spent: -15, balance: -15 });
    await send('PUT', `/members/${member}`, { name: 'Zed', weight: 3, activated: 'false' });
    expect((await stored(page, 'trip')).members[4]).toMatchObject({ name: 'Zed', weight: 3, activated: false, balance: 15 });
    await send('DELETE', `/bills/${bill}`);
    await send('DELETE', `/members/${member}`);
    expect(await stored(page, 'trip', '/bills')).toHaveLength(3);
    expect(await stored(page, 'trip', '/members')).toHaveLength(4);
  });

  test('creates, changes and deletes a project', async ({ page, request }) => {
    const form = { id: 'new', name: 'New', password: 'new-code', contact_email: 'n@example.com', default_currency: 'GBP' };
    expect((await request.post('/api/projects', { form })).status()).toBe(201);
    expect((await request.post('/api/projects', { form })).status()).toBe(400);
    await request.put('/api/projects/new', { headers: basic('new'), form: { ...form, name: 'Newer', current_password: 'new-code' } });
    expect(await stored(page, 'new')).toMatchObject({ name: 'Newer', default_currency: 'GBP' });
    await request.delete('/api/projects/new', { headers: basic('new') });
    expect(await status(page, 'new')).toBe(401);
  });
});
