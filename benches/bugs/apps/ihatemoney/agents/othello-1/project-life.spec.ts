import type { Page } from '@playwright/test';
import { expect, test } from '../../../../support/test.js';
import { addMember, ADMIN_PASSWORD, becomeVisitor, billNames, chooseFromProjectMenu, deleteProject, download, expectBalances, expectBill, expectRows, flash, formErrors, historyEvents, linkIn, openProject, post, projectMenu, saveSettings, sentMail, signIn, signInAsAdmin, signInWithForm, submitBill, typeInvitees } from '../../helpers.js';
import { basic, expectLocked, FLAT_BALANCES, FLAT_ROWS, go, stored, table, TRIP_BALANCES, TRIP_ROWS } from './kit.js';

const send = (page: Page) => page.getByRole('button', { name: 'submit' }).click();
const href = async (page: Page, selector: string) => new URL((await page.locator(selector).getAttribute('href'))!, page.url()).pathname;
const inviteLink = async (page: Page, project: string) => (await openProject(page, project, 'invite'), href(page, 'a[href*="/join/"]'));
const feedLink = (page: Page) => href(page, 'a[href*="/feed/"]');
const BILL = { date: '2024-03-01', what: 'Intruder', payer: '1', amount: '10', payed_for: '1', bill_type: 'Expense' };

test.describe('access', () => {
  for (const who of ['a visitor', 'another project']) {
    test(`keeps out ${who}`, async ({ page }) => {
      if (who !== 'a visitor') await signIn(page, 'trip');
      await page.request.get('/demo');
      const before = [await stored(page, 'flat'), await stored(page, 'flat', '/bills')];
      for (const path of ['', 'add', 'edit', 'edit/1', 'history', 'statistics', 'settle_bills', 'invite', 'members/add', 'members/1/edit', 'export/bills.json', 'export/bills.csv', 'export/transactions.json', 'export/transactions.csv']) {
        expect((await page.request.get(`/flat/${path}`)).url(), path).toContain('/authenticate?project_id=flat');
      }
      for (const path of ['add', 'edit', 'edit/1', 'delete/1', 'delete', 'erase_history', 'import', 'invite', 'settle', 'members/add', 'members/1/edit', 'members/1/delete', 'members/6/reactivate']) {
        expect(await post(page, `/flat/${path}`, { ...BILL, name: 'X', password: 'flat-code' }), path).toBe('/authenticate');
      }
      expect(await post(page, '/dashboard/trip/delete')).toMatch(/^\/(admin|authenticate)$/);
      await page.goto('/dashboard');
      await expect(page).toHaveURL(/\/admin\?/);
      await stored(page, 'trip');
      expect([await stored(page, 'flat'), await stored(page, 'flat', '/bills')]).toEqual(before);
    });
  }

  test('keeps the records of another project out of reach', async ({ page }) => {
    await openProject(page, 'trip');
    const before = [await stored(page, 'flat'), await stored(page, 'flat', '/bills')];
    for (const path of ['edit/1', 'members/1/edit', 'edit/999', 'export/other.csv', 'export/bills.xml']) expect((await page.request.get(`/trip/${path}`)).status(), path).toBe(404);
    for (const path of ['edit/1', 'delete/2', 'members/1/edit', 'members/2/delete']) await post(page, `/trip/${path}`, { ...BILL, payer: '7', payed_for: '7', name: 'X', weight: '3' });
    await post(page, '/trip/settle', { amount: '5', sender_id: '1', receiver_id: '7' });
    expect([await stored(page, 'flat'), await stored(page, 'flat', '/bills')]).toEqual(before);
    await page.goto('/trip/?payer=1');
    await expect(billNames(page)).toHaveCount(0);
    await expectBalances(page, TRIP_BALANCES);
  });

  test('ignores changes without the form token', async ({ page }) => {
    await signIn(page, 'flat');
    const before = await stored(page, 'flat');
    for (const path of ['delete/1', 'members/1/delete', 'members/6/reactivate', 'members/add', 'delete']) await post(page, `/flat/${path}`, { csrf_token: '', name: 'X', password: 'flat-code' });
    expect(await stored(page, 'flat')).toEqual(before);
  });

  test('signs in only with the right code, switches projects and signs out of all', async ({ page }) => {
    await expectLocked(page, 'flat');
    await expect(page.getByLabel('Project identifier')).toHaveValue('flat');
    for (const code of ['trip-code', 'FLAT-CODE']) {
      await page.getByLabel('Private code').fill(code);
      await send(page);
      await expect(formErrors(page)).toContainText('not the right one');
      await expectLocked(page, 'flat');
    }
    await post(page, '/authenticate', { id: 'flat', password: '' });
    await expectLocked(page, 'flat');
    await page.getByLabel('Private code').fill('flat-code');
    await send(page);
    await expect(page).toHaveURL('/flat/');
    await signInWithForm(page, 'TRIP', 'trip-code');
    await expect(page).toHaveURL('/trip/');
    await expect(page.locator('.dropdown-item', { hasText: 'switch to' })).toHaveText(['switch to Shared flat']);
    await chooseFromProjectMenu(page, 'switch to Shared flat');
    await expect(billNames(page)).toHaveCount(8);
    await page.goto('/TRIP/');
    await expect(billNames(page)).toHaveCount(3);
    await chooseFromProjectMenu(page, 'Logout');
    await expect(page).toHaveURL('/');
    await expectLocked(page, 'flat');
    await expectLocked(page, 'trip');
  });

  test('lets the administrator in, and out', async ({ page }) => {
    await page.goto('/dashboard');
    await page.getByLabel('Admin password').fill('flat-code');
    await send(page);
    await page.waitForLoadState();
    await page.goto('/dashboard');
    await page.getByLabel('Admin password').fill(ADMIN_PASSWORD);
    await send(page);
    await expect(page).toHaveURL('/dashboard');
    await expectRows(table(page), [['Fresh start', '0', '0', '', ''], ['Lunch club', '2', '110', '2023-04-20', '2023-01-01'], ['Shared flat', '6', '8', '2024-04-25', '2024-01-05'], ['Ski trip', '4', '3', '2024-01-02', '2023-12-28']]);
    await page.getByRole('columnheader', { name: 'Number of bills' }).or(table(page).locator('th').nth(2)).first().click();
    await expectRows(table(page), [['Fresh start'], ['Ski trip'], ['Shared flat'], ['Lunch club']]);
    await page.getByRole('searchbox').fill('Ski');
    await expectRows(table(page), [['Ski trip']]);
    for (const [link, url] of [['a.edit', '/trip/edit'], ['a.show', '/trip/'], ['td:first-child a', '/trip/']]) {
      await page.goto('/dashboard');
      await page.locator('tr', { hasText: 'Ski trip' }).locator(link).click();
      await expect(page).toHaveURL(url);
    }
    await chooseFromProjectMenu(page, 'Logout');
    await expect(page).toHaveURL('/');
    await expectLocked(page, 'trip');
    await page.goto('/dashboard');
    await expect(page).toHaveURL(/\/admin\?/);
  });

  test('lets the administrator delete a project', async ({ page }) => {
    await signInAsAdmin(page);
    await page.goto('/dashboard');
    await page.locator('tr', { hasText: 'Ski trip' }).getByRole('button').click();
    await expect(flash(page)).toContainText('Project successfully deleted');
    await page.reload();
    await expectRows(table(page), [['Fresh start'], ['Lunch club'], ['Shared flat']]);
  });

  test('opens only its own project with an invitation link', async ({ page }) => {
    const link = await inviteLink(page, 'flat');
    await expect(page.locator('svg.qrcode')).toBeVisible();
    const feedToken = /feed\/(.*)\.xml/.exec(await feedLink(page))![1];
    await becomeVisitor(page);
    for (const [project, bad] of [['trip', link.replace('/flat/', '/trip/')], ['flat', '/flat/join/wrong'], ['flat', `/flat/join/${feedToken}`]]) {
      await page.goto(bad);
      await expect(flash(page)).toContainText('Provided token is invalid');
      await expectLocked(page, project);
    }
    await page.goto(`/reset-password?token=${link.split('/').pop()}`);
    await expect(page.getByText('Invalid token')).toBeVisible();
    await page.goto(link);
    await expect(billNames(page)).toHaveCount(8);
    for (const path of ['edit', 'delete', 'erase_history']) await post(page, `/flat/${path}`, { name: 'X', contact_email: 'x@example.com', default_currency: 'EUR' });
    await page.goto('/flat/history');
    await expect(historyEvents(page)).toHaveCount(17);
    await expect(projectMenu(page)).toHaveText('Shared flat');
    await expectLocked(page, 'trip');
  });

  test('mails the invitation to the listed people', async ({ page }) => {
    await openProject(page, 'flat', 'invite');
    const count = sentMail().length;
    expect(await post(page, '/flat/invite', { emails: '' })).toBe('/flat/invite');
    await typeInvitees(page, ['one@example.com', 'nonsense']);
    await page.getByRole('button', { name: 'Send the invitations' }).click();
    await expect(formErrors(page)).toContainText('nonsense is not valid');
    expect(sentMail()).toHaveLength(count);
    await page.goto('/flat/invite');
    await typeInvitees(page, ['one@example.com', 'two@example.com', 'three@example.com']);
    await page.locator('.tag-remove').nth(1).click();
    await page.getByRole('button', { name: 'Send the invitations' }).click();
    await expect(page).toHaveURL('/flat/');
    const mail = sentMail().at(-1)!;
    expect([...mail.to].sort()).toEqual(['one@example.com', 'three@example.com']);
    expect(mail.subject).toBe('You have been invited to share your expenses for Shared flat');
    expect(mail.body).toContain('flat@example.com');
    await becomeVisitor(page);
    await page.goto(linkIn(mail.body));
    await expect(billNames(page)).toHaveCount(8);
  });

  test('resets the code by mail', async ({ page }) => {
    await page.goto('/');
    await go(page, "can't remember your password?");
    await page.getByLabel('Project identifier').fill('nowhere');
    await send(page);
    await expect(formErrors(page)).toContainText('This project does not exists');
    await page.getByLabel('Project identifier').fill('trip');
    await send(page);
    await expect(page.getByText('A link to reset your password has been sent')).toBeVisible();
    const mail = sentMail().at(-1)!;
    expect(mail.to).toEqual(['trip@example.com']);
    for (const [path, message] of [['/reset-password', 'No token provided'], [linkIn(mail.body).slice(0, -4), 'Invalid token']]) {
      await page.goto(path);
      await expect(page.getByText(message)).toBeVisible();
    }
    await page.goto(linkIn(mail.body));
    const reset = async (again: string) => {
      await page.locator('#password').fill('New code');
      await page.locator('#password_confirmation').fill(again);
      await send(page);
    };
    await reset('other');
    await expect(formErrors(page)).toContainText('Password mismatch');
    await stored(page, 'trip');
    await reset('New code');
    await expect(flash(page)).toContainText('Password successfully reset');
    await signInWithForm(page, 'trip');
    await expect(formErrors(page)).toContainText('not the right one');
    await signInWithForm(page, 'trip', 'New code');
    await expect(page).toHaveURL('/trip/');
    await stored(page, 'flat');
  });
});

test.describe('projects', () => {
  const create = async (page: Page, fields: Record<string, string>) => {
    for (const [id, value] of Object.entries({ id: 'fresh', name: 'New one', password: 'Secret 1', contact_email: 'new@example.com', ...fields })) await page.locator(`#${id}`).fill(value);
    await send(page);
  };

  test('stores a new project, and mails its owner', async ({ page }) => {
    await openProject(page, 'trip');
    await chooseFromProjectMenu(page, 'Start a new project');
    await create(page, { id: 'My  Été trip!' });
    await expect(page).toHaveURL('/my-ete-trip/');
    await expect(flash(page)).toContainText('A reminder email has just been sent');
    expect(await stored(page, 'my-ete-trip', '', 'Secret 1')).toEqual({ id: 'my-ete-trip', name: 'New one', contact_email: 'new@example.com', logging_preference: 1, members: [], default_currency: 'XXX' });
    expect(sentMail().at(-1)).toMatchObject({ to: ['new@example.com'], subject: expect.stringContaining('New one'), body: expect.stringContaining('/my-ete-trip/invite') });
    await chooseFromProjectMenu(page, 'History');
    await expect(historyEvents(page)).toHaveText(['Project New one added']);
  });

  test('refuses bad projects', async ({ page }) => {
    for (const [bad, message] of [[{ id: 'flat' }, 'already exists'], [{ id: 'FLAT!' }, 'already exists'], [{ id: 'dashboard' }, 'already exists'], [{ contact_email: 'nope' }, 'Invalid email'], [{ contact_email: 'a@b' }, 'Invalid email'], [{ name: ' ' }, 'Project name'], [{ password: ' ' }, 'Private code']] as const) {
      await page.goto('/create');
      await create(page, bad);
      await expect(formErrors(page).filter({ hasText: message })).toBeVisible();
    }
    await expectLocked(page, 'flat');
    await page.goto('/fresh/');
    await expect(page).toHaveURL('/create?project_id=fresh');
    await signInWithForm(page, 'fresh');
    await go(page, 'create it');
    await expect(page.getByLabel('Project name')).toHaveValue('fresh');
  });

  test('saves settings without touching the rest', async ({ page }) => {
    await openProject(page, 'flat', 'edit');
    await expect(page.getByLabel('Email')).toHaveValue('flat@example.com');
    await expect(page.getByLabel('Default Currency')).toHaveValue('EUR');
    await page.getByLabel('Project name').fill('Our home');
    await page.getByLabel('Email').fill('home@example.com');
    await saveSettings(page, 'flat-code');
    await expect(projectMenu(page)).toHaveText('Our home');
    await expect(page.getByLabel('Email')).toHaveValue('home@example.com');
    expect(await stored(page, 'flat')).toMatchObject({ name: 'Our home', contact_email: 'home@example.com', logging_preference: 1, default_currency: 'EUR' });
    await page.goto('/flat/history');
    await expect(historyEvents(page)).toHaveCount(19);
    await expect(historyEvents(page)).toContainText(['Project renamed to Our home', 'Project contact email changed to home@example.com']);
    await expectBalances(page, FLAT_BALANCES);
  });

  test('refuses bad settings', async ({ page }) => {
    await signIn(page, 'flat');
    const before = await stored(page, 'flat');
    for (const [id, value, code, message] of [['name', 'X', 'trip-code', 'Invalid private code'], ['password', 'mine', 'mine', 'Invalid private code'], ['name', ' ', 'flat-code', 'required'], ['contact_email', 'nope', 'flat-code', 'Invalid email'], ['default_currency', 'XXX', 'flat-code', 'multiple currencies'], ['default_currency', 'USD', 'flat-code', 'Cannot change project currency']]) {
      await page.goto('/flat/edit');
      const field = page.locator(`#edit-project [name=${id}]`);
      await (id === 'default_currency' ? field.selectOption(value) : field.fill(value));
      await saveSettings(page, code);
      await expect(page.locator('#edit-project p.alert-danger')).toContainText(message);
    }
    expect(await stored(page, 'flat')).toEqual(before);
  });

  test('sets the currency of a project without bills', async ({ page }) => {
    await openProject(page, 'empty', 'edit');
    await page.getByLabel('Default Currency').selectOption('GBP');
    await saveSettings(page, 'empty-code');
    await expect(flash(page)).toContainText('changed');
    await expect(page.getByLabel('Default Currency')).toHaveValue('GBP');
    await go(page, 'Bills');
    await addMember(page, 'Zoe');
    await expectBalances(page, { Zoe: '£0.00' });
    await page.goto('/empty/add');
    await submitBill(page, { date: '2024-01-01', what: 'Tea', payer: 'Zoe', amount: '3' });
    await expectBill(page, ['2024-01-01', 'Zoe', 'Tea', 'Everyone', '£3.00']);
  });

  test('changes the code, which ends old links', async ({ page }) => {
    const link = await inviteLink(page, 'trip');
    const feed = await feedLink(page);
    await page.goto('/trip/edit');
    await page.locator('#edit-project [name=password]').fill('Other code');
    await saveSettings(page, 'trip-code');
    await expect(flash(page)).toContainText('changed');
    await page.goto('/trip/history');
    await expect(historyEvents(page).first()).toHaveText('Project private code changed');
    await becomeVisitor(page);
    expect((await page.request.get(feed)).status()).toBe(404);
    await page.goto(link);
    await expect(flash(page)).toContainText('Provided token is invalid');
    await signInWithForm(page, 'trip');
    await expect(formErrors(page)).toContainText('not the right one');
    await signInWithForm(page, 'trip', 'Other code');
    await expect(page).toHaveURL('/trip/');
  });

  test('turns the history off and on', async ({ page }) => {
    await signIn(page, 'trip');
    for (const on of [false, true]) {
      await page.goto('/trip/edit');
      await page.locator('#project_history').setChecked(on);
      await saveSettings(page, 'trip-code');
      await expect(flash(page)).toContainText('changed');
      await expect(page.locator('#project_history')).toBeChecked({ checked: on });
      await post(page, '/trip/members/add', { name: on ? 'Seen' : 'Unseen' });
      if (!on) await post(page, '/trip/add', { ...BILL, payer: '7', payed_for: '7' });
      await page.goto('/trip/history');
      await expect(historyEvents(page).first()).toHaveText(on ? 'Participant Seen added' : 'Disabled Project History');
      await expect(page.getByText('This project has history disabled')).toHaveCount(on ? 0 : 1);
    }
    await expect(historyEvents(page).nth(1)).toHaveText('Enabled Project History');
    await expect(historyEvents(page)).toHaveCount(11);
  });

  test('clears only its own history, with the code', async ({ page }) => {
    await openProject(page, 'trip', 'history');
    for (const [code, message, count] of [['flat-code', 'Invalid private code', 8], ['trip-code', 'Deleted project history', 0]] as const) {
      await page.waitForLoadState();
      await page.getByRole('link', { name: 'Clear Project History' }).click();
      await page.getByLabel('Private code').fill(code);
      await page.getByRole('button', { name: 'Confirm deletion' }).click();
      await expect(flash(page)).toContainText(message);
      await page.reload();
      await expect(historyEvents(page)).toHaveCount(count);
    }
    await go(page, 'Bills');
    await expectRows(table(page), TRIP_ROWS);
    await openProject(page, 'flat', 'history');
    await expect(historyEvents(page)).toHaveCount(17);
  });

  test('deletes a project, with the code', async ({ page }) => {
    await openProject(page, 'trip', 'edit');
    await deleteProject(page, 'flat-code');
    await expect(flash(page)).toContainText('Invalid private code');
    await page.reload();
    await deleteProject(page, 'trip-code');
    await expect(flash(page)).toContainText('Project successfully deleted');
    await page.goto('/trip/');
    await expect(page).toHaveURL('/create?project_id=trip');
    await create(page, { id: 'trip' });
    await expect(page.getByRole('heading', { name: 'No bills' })).toBeVisible();
    await expect(page.locator('td.balance-name')).toHaveCount(0);
    await page.goto('/trip/history');
    await expect(historyEvents(page).filter({ hasText: /Ski trip|Chalet/ })).toHaveCount(0);
    expect(await stored(page, 'flat', '/bills')).toHaveLength(8);
  });

  test('opens the demo and the mobile page', async ({ page }) => {
    for (let visit = 0; visit < 2; visit++) {
      await page.goto('/');
      await go(page, 'Try out the demo');
      await expect(billNames(page)).toHaveText(['AMAP', 'Beer !', 'Food shopping']);
      await expectBalances(page, { Alice: '-73.33', Amina: '-43.33', Georg: '+116.67' });
    }
    await page.locator('footer [href="/mobile"]').click();
    await expect(page.getByRole('heading', { name: 'Download Mobile Application' })).toBeVisible();
    await expect(page.locator('a .get-it-from')).toHaveCount(3);
    await expect(page.locator('footer [href="/dashboard"]')).toHaveCount(1);
    await page.locator('.navbar-brand').click();
    await expect(page).toHaveURL('/');
  });

  test('changes the language', async ({ page }) => {
    await openProject(page, 'flat', 'statistics');
    await page.locator('#langMenuButton').click();
    await go(page, 'Français');
    await expect(page).toHaveURL('/flat/statistics');
    await go(page, 'Factures');
    await expect(page.locator('td.balance-value').first()).toHaveText(/\+732,35\s€/);
    await page.goto('/lang/xx');
    await expect(flash(page)).toContainText('xx');
    await expect(page.locator('#langMenuButton')).toContainText('Français');
  });
});

test.describe('import and export', () => {
  const HEADER = 'what,bill_type,amount,currency,date,payer_name,payer_weight,owers';
  const LINES = [
    'Train tickets,Expense,50.0,USD,2024-04-25,Alice,1.0,"Alice, Dave"', 'Party groceries,Expense,45.5,EUR,2024-04-21,Emma,1.0,"Bob, Emma"',
    'Internet,Expense,39.0,EUR,2024-04-03,Dave,1.0,"Bob, Alice, Carol, Dave, Emma"', 'Paying back,Reimbursement,200.0,EUR,2024-02-20,Bob,1.0,Alice',
    'Paint,Expense,90.0,EUR,2024-02-14,Frank,1.0,"Alice, Dave, Frank"', 'Electricity,Expense,150.0,EUR,2024-02-02,Carol,2.0,"Bob, Alice, Carol, Dave"',
    'Groceries,Expense,84.6,EUR,2024-01-18,Bob,1.0,"Bob, Alice, Carol"', 'Rent,Expense,1200.0,EUR,2024-01-05,Alice,1.0,"Bob, Alice, Carol, Dave, Emma"',
  ];
  const ITEM = { what: 'Taxi', bill_type: 'Expense', amount: 30.6, currency: 'XXX', date: '2024-03-04', payer_name: 'Zoe', payer_weight: 2, owers: ['Zoe', 'Yan'] };
  async function upload(page: Page, project: string, name: string, text: string) {
    await page.goto(`/${project}/edit`);
    await page.locator('[type=file]').setInputFiles({ name, mimeType: name.endsWith('csv') ? 'text/csv' : 'application/json', buffer: Buffer.from(text) });
    await expect(page.locator('.custom-file-label')).toHaveText(name);
    await page.getByRole('button', { name: 'Import project' }).click();
  }

  test('exports all four files', async ({ page }) => {
    await openProject(page, 'flat', 'edit');
    expect((await download(page, 'Bill items', 'CSV')).text.trim().split(/\r?\n/)).toEqual([HEADER, ...LINES]);
    const bills = await download(page, 'Bill items', 'JSON');
    expect(bills.name).toBe('flat-bills.json');
    expect(JSON.parse(bills.text)).toEqual(LINES.map((line) => {
      const [what, bill_type, amount, currency, date, payer_name, weight, ...owers] = line.replaceAll('"', '').split(/, ?/);
      return { what, bill_type, amount: +amount, currency, date, payer_name, payer_weight: +weight, owers };
    }));
    const plan = ['Emma,Bob,4.2,EUR', 'Emma,Frank,60.0,EUR', 'Emma,Alice,119.55,EUR', 'Dave,Alice,247.5,EUR', 'Carol,Alice,365.3,EUR'];
    const csv = await download(page, 'Settle plans', 'CSV');
    expect(csv.name).toBe('flat-transactions.csv');
    expect(csv.text.trim().split(/\r?\n/)).toEqual(['ower,receiver,amount,currency', ...plan]);
    expect(JSON.parse((await download(page, 'Settle plans', 'JSON')).text)).toEqual(plan.map((line) => line.split(',')).map(([ower, receiver, amount, currency]) => ({ ower, receiver, amount: +amount, currency })));
  });

  test('exports long and empty lists, and escapes formulas', async ({ page }) => {
    await signIn(page, 'club');
    expect(await (await page.request.get('/club/export/bills.json')).json()).toHaveLength(110);
    await post(page, '/club/add', { ...BILL, what: '=1+1', payer: '11', payed_for: '12' });
    expect(await (await page.request.get('/club/export/bills.csv')).text()).toContain("'=1+1");
    await signIn(page, 'empty');
    await expect(await page.request.get('/empty/export/bills.csv')).toBeOK();
  });

  test('imports JSON, and skips only true duplicates', async ({ page }) => {
    await signIn(page, 'trip');
    const old = await (await page.request.get('/trip/export/bills.json')).json();
    await upload(page, 'trip', 'a.json', JSON.stringify([...old, { ...ITEM, currency: 'EUR', bill_type: undefined }]));
    await expect(flash(page)).toContainText('Project successfully uploaded');
    await expectRows(table(page), [['2024-03-04', 'Zoe', 'Taxi', 'Zoe, Yan', '30.60 (10.20 each)'], ...TRIP_ROWS]);
    await expectBalances(page, { ...TRIP_BALANCES, Yan: '-10.20', Zoe: '+10.20' });
    const changes = [{ what: 'Other' }, { amount: 71 }, { date: '2024-01-03' }, { payer_name: 'Grace' }, { owers: ['Ivy'] }, { bill_type: 'Reimbursement' }];
    await upload(page, 'trip', 'b.json', JSON.stringify(changes.map((change) => ({ ...old[0], ...change }))));
    await expect(billNames(page)).toHaveCount(10);
  });

  test('imports CSV with currencies, weights and types', async ({ page }) => {
    await signIn(page, 'empty');
    await post(page, '/empty/edit', { name: 'E', contact_email: 'e@example.com', default_currency: 'EUR', current_password: 'empty-code', project_history: 'y' });
    await upload(page, 'empty', 'a.csv', [HEADER, ...LINES, 'deleteMeIfYouWant,Expense,1,EUR,2024-01-01,Bob,1.0,Bob'].join('\n'));
    await expectRows(table(page), FLAT_ROWS.map((row) => row.slice(0, 3)));
    await expect(table(page).locator('td:nth-child(5)')).toHaveText(FLAT_ROWS.map((row) => row[4]));
    await expectBalances(page, FLAT_BALANCES);
    await upload(page, 'empty', 'b.json', JSON.stringify([ITEM]));
    await expectBill(page, ['2024-03-04', 'Zoe', 'Taxi', 'Zoe, Yan', '€30.60 (€10.20 each)']);
  });

  test('refuses bad files', async ({ page }) => {
    await signIn(page, 'trip');
    for (const [name, text, message] of [
      ['a.txt', '[]', 'Incorrect file format'], ['a.csv', 'a,b\n1,2', 'Unable to parse CSV'], ['a.json', '{nope', 'Expecting'],
      ...['amount', 'date', 'what', 'owers', 'payer_name', 'payer_weight'].map((key) => ['a.json', JSON.stringify([ITEM, { ...ITEM, [key]: undefined }]), `Missing attribute: ${key}`]),
      ['a.json', JSON.stringify([{ ...ITEM, currency: 'EUR' }, { ...ITEM, currency: 'USD' }]), 'multiple currencies'],
    ]) {
      await upload(page, 'trip', name, text);
      await expect(flash(page)).toContainText(message);
    }
    await page.goto('/trip/');
    await expectRows(table(page), TRIP_ROWS);
    await expectBalances(page, TRIP_BALANCES);
  });

  test('serves the feed only with its token', async ({ page }) => {
    const token = (await inviteLink(page, 'flat')).split('/').pop();
    const feed = await feedLink(page);
    await becomeVisitor(page);
    const response = await page.request.get(feed);
    const xml = await response.text();
    const all = (tag: string) => [...xml.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, 'g'))].map((match) => match[1]);
    expect(all('title')).toEqual(['I Hate Money — Shared flat', ...FLAT_ROWS.map((row) => `${row[2]} - ${row[4].split(' ')[0]}`)]);
    expect(all('dc:creator')).toEqual(FLAT_ROWS.map((row) => row[1]));
    expect(all('description')).toEqual(expect.arrayContaining(['April 25, 2024 - Alice, Dave : $25.00', 'January 18, 2024 - Bob, Alice, Carol : €21.15']));
    expect(all('link')).toContain('https://example.com/electricity.pdf');
    for (const bad of [feed.replace('/flat/', '/trip/'), '/flat/feed/wrong.xml', `/flat/feed/${token}.xml`]) expect((await page.request.get(bad)).status()).toBe(404);
    await expectLocked(page, 'flat');
    const headers = { 'If-None-Match': response.headers().etag };
    expect((await page.request.get(feed, { headers })).status()).toBe(304);
    await page.request.post('/api/projects/flat/bills', { headers: basic('flat'), form: { ...BILL, what: 'News' } });
    expect(await (await page.request.get(feed, { headers })).text()).toContain('News - €10.00');
  });
});

test.describe('API', () => {
  test('needs the right credentials', async ({ page, request }) => {
    const bearer = async (project: string) => ({ Authorization: `Bearer ${(await stored(page, project, '/token')).token}` });
    for (const headers of [{}, basic('flat', 'wrong'), basic('trip'), await bearer('trip')]) {
      for (const route of ['GET ', 'GET /bills', 'GET /bills/1', 'GET /members', 'GET /members/1', 'GET /statistics', 'GET /token', 'POST /bills', 'POST /members', 'PUT ', 'PUT /bills/1', 'PUT /members/1', 'DELETE /bills/1', 'DELETE /members/1', 'DELETE ']) {
        const [method, path] = route.split(' ');
        expect((await request.fetch(`/api/projects/flat${path}`, { method, headers })).status(), route).toBe(401);
      }
    }
    await expect(await request.get('/api/projects/flat', { headers: await bearer('flat') })).toBeOK();
    for (const path of ['bills/1', 'members/1']) {
      for (const method of ['GET', 'DELETE']) expect((await request.fetch(`/api/projects/trip/${path}`, { method, headers: basic('trip') })).status()).toBe(404);
    }
  });

  test('manages a project, its members and its bills', async ({ request }) => {
    const call = async (method: string, path: string, status: number, data?: object) => {
      const response = await request.fetch(`/api/projects${path}`, { method, data, headers: basic('new') });
      expect(response.status(), `${method} ${path}`).toBe(status);
      return response.json();
    };
    const project = { id: 'new', name: 'New', password: 'new-code', contact_email: 'new@example.com' };
    await call('POST', '', 201, project);
    await call('POST', '', 400, project);
    const a = await call('POST', '/new/members', 201, { name: 'Ann', weight: 3 });
    const b = await call('POST', '/new/members', 201, { name: 'Ben' });
    await call('POST', '/new/members', 400, { name: 'Ben' });
    const bill = { date: '2024-01-01', what: 'Tea', payer: a, payed_for: [a, b], amount: '10', bill_type: 'Expense' };
    const id = await call('POST', '/new/bills', 201, bill);
    await call('POST', '/new/bills', 400, { ...bill, payer: 1 });
    await call('PUT', `/new/bills/${id}`, 200, { ...bill, what: 'Cake', amount: '20', payer: b });
    expect(await call('GET', `/new/bills/${id}`, 200)).toMatchObject({ what: 'Cake', amount: 20, payer_id: b, date: '2024-01-01' });
    expect(await call('GET', '/new/statistics', 200)).toMatchObject([{ paid: 0, spent: -15, balance: -15 }, { paid: 20, spent: -5, balance: 15 }]);
    await call('PUT', `/new/members/${b}`, 200, { name: 'Benny', weight: 2, activated: 'false' });
    expect((await call('GET', '/new', 200)).members[1]).toEqual({ id: b, name: 'Benny', weight: 2, activated: false, balance: 12 });
    await call('DELETE', `/new/bills/${id}`, 200);
    await call('GET', `/new/bills/${id}`, 404);
    await call('DELETE', `/new/members/${a}`, 200);
    await call('GET', `/new/members/${a}`, 404);
    await call('PUT', '/new', 400, { ...project, current_password: 'wrong' });
    await call('PUT', '/new', 200, { ...project, name: 'Newer', current_password: 'new-code' });
    expect((await call('GET', '/new', 200)).name).toBe('Newer');
    await call('DELETE', '/new', 200);
    await call('GET', '/new', 401);
  });
});
