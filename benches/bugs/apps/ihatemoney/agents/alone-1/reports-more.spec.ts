import { expect, test } from '../../../../support/test.js';
import { FLAT, FLAT_BILLS, TRIP, TRIP_BILLS, becomeVisitor, billNames, button, chooseFromProjectMenu, download, events, expectBalances, expectBill, expectRows, flash, follow, historyEvents, link, openProject, post, projectMenu, saveSettings, stored, upload } from './kit.js';

test.describe('reports', () => {
  test('shows the settle plan and the statistics in full', async ({ page }) => {
    await openProject(page, 'flat');
    await follow(link(page, 'Settle'));
    await expect(page.locator('.nav-item.active')).toHaveText('Settle');
    await expect(page.locator('#bill_table th')).toHaveText(['Who pays?', 'To whom?', 'How much?', 'Settled?']);
    await expectRows(page.locator('#bill_table'), [['Emma', 'Bob', '€4.20'], ['Emma', 'Frank', '€60.00'], ['Emma', 'Alice', '€119.55'], ['Dave', 'Alice', '€247.50'], ['Carol', 'Alice', '€365.30']]);
    await expectBalances(page, FLAT);
    await follow(link(page, 'Statistics'));
    await expect(page.locator('.nav-item.active')).toHaveText('Statistics');
    await expect(page.locator('#bill_table th')).toHaveText(['Who?', 'Paid', 'Expenses', 'Direct transfer', 'Received']);
    const zero = /^-?€0.00$/;
    await expect(page.locator('#bill_table td')).toHaveText([
      ['Alice', '€1,240.00', '-€307.65', zero, '-€200.00'], ['Bob', '€84.60', '-€280.40', '€200.00', zero], ['Carol', '€150.00', '-€515.30', zero, zero],
      ['Dave', '€39.00', '-€286.50', zero, zero], ['Emma', '€45.50', '-€229.25', zero, zero], ['Frank', '€90.00', '-€30.00', zero, zero],
    ].flat());
    await expectRows(page.locator('#monthly_stats'), [['April 2024', '€124.50'], ['March 2024', '€0.00'], ['February 2024', '€240.00'], ['January 2024', '€1,284.60']]);
    await expectBalances(page, FLAT);
    await openProject(page, 'club', 'statistics');
    await expectRows(page.locator('#monthly_stats'), [['April 2023', '$2,210.00'], ['March 2023', '$2,635.00'], ['February 2023', '$1,554.00'], ['January 2023', '$806.00']]);
  });

  test('keeps the same month of two years apart', async ({ page }) => {
    await openProject(page, 'trip');
    await post(page, '/trip/add', { date: '2023-01-01', what: 'Old', payer: '7', amount: '5', payed_for: '8', bill_type: 'Expense' });
    await page.goto('/trip/statistics');
    await expect(page.locator('#monthly_stats td:nth-child(2)')).toHaveText(['70.00', '840.00', ...Array(10).fill('0.00'), '5.00']);
  });

  test('settles to the cent, as reimbursements', async ({ page }) => {
    await openProject(page, 'trip');
    await post(page, '/trip/add', { date: '2024-01-03', what: 'Wax', payer: '7', amount: '0.75', payed_for: '9', bill_type: 'Expense' });
    await page.goto('/trip/settle_bills');
    await follow(page.locator('#bill_table tr', { hasText: 'Ivy' }).getByRole('button'));
    await expect(page).toHaveURL('/trip/settle_bills');
    await expectRows(page.locator('#bill_table'), [['Henry', 'Grace', '75.00']]);
    await expectBalances(page, { ...TRIP, Grace: '+75.00', Ivy: '0.00' });
    expect((await stored(page, 'trip', '/bills'))[0]).toMatchObject({ what: 'Settlement', bill_type: 'Reimbursement', amount: 245.75, payer_id: 9, owers: [{ name: 'Grace' }], date: new Date().toISOString().slice(0, 10) });
    await follow(page.getByText('Register settlement'));
    await expect(page.locator('#bill_table tbody tr')).toHaveCount(0);
    await expectBalances(page, { Grace: '0.00', Henry: '0.00', Ivy: '0.00', Jack: '0.00' });
  });

  test('the feed lists the bills, and needs its own token', async ({ page }) => {
    await openProject(page, 'flat');
    await projectMenu(page).click();
    const href = (await link(page, 'RSS Feed').getAttribute('href'))!;
    await expect(page.locator('link[rel=alternate]')).toHaveAttribute('href', href);
    await becomeVisitor(page);
    const response = await page.request.get(href);
    expect(response.headers()['content-type']).toContain('application/rss+xml');
    const xml = await response.text();
    const all = (tag: string) => [...xml.matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, 'g'))].map((match) => match[1]);
    const amounts = ['$50.00', '€45.50', '€39.00', '€200.00', '€90.00', '€150.00', '€84.60', '€1,200.00'];
    expect(all('title')).toEqual(['I Hate Money — Shared flat', ...FLAT_BILLS.map((name, index) => `${name} - ${amounts[index]}`)]);
    expect(all('dc:creator')).toEqual(['Alice', 'Emma', 'Dave', 'Bob', 'Frank', 'Carol', 'Bob', 'Alice']);
    expect(all('description')).toEqual(expect.arrayContaining(['April 25, 2024 - Alice, Dave : $25.00', 'January 18, 2024 - Bob, Alice, Carol : €21.15']));
    expect(all('link')).toContain('https://example.com/electricity.pdf');
    const headers = { 'If-None-Match': response.headers().etag };
    expect((await page.request.get(href, { headers })).status()).toBe(304);
    expect((await page.request.get('/flat/feed/wrong.xml')).status()).toBe(404);
    expect((await page.request.get(href.replace('/flat/', '/trip/'))).status()).toBe(404);
    await page.goto(href.replace('/feed/', '/join/').replace('.xml', ''));
    await expect(flash(page)).toContainText('Provided token is invalid');
    await openProject(page, 'flat');
    await post(page, '/flat/add', { date: '2024-06-03', what: 'Fresh', payer: '1', amount: '5', payed_for: '2', bill_type: 'Expense' });
    expect(await (await page.request.get(href, { headers })).text()).toContain('Fresh - €5.00');
  });
});

test.describe('history', () => {
  test('lists every event with its time and details', async ({ page }) => {
    await openProject(page, 'flat');
    expect(await events(page, 'flat')).toEqual([
      'Participant Frank deactivated', 'Bill Internet: Amount changed from 36.0 to 39.0',
      ...['Train tickets', 'Party groceries', 'Paying back', 'Paint', 'Electricity', 'Internet', 'Groceries', 'Rent'].map((name) => `Bill ${name} added`),
      ...['Frank', 'Emma', 'Dave', 'Carol', 'Alice', 'Bob'].map((name) => `Participant ${name} added`), 'Project Shared flat added',
    ]);
    await expect(page.locator('#history_table td').first()).toHaveText(/May 1, 2024, 9:17:00\sAM/);
    await expect(historyEvents(page).nth(1)).toContainText('Date: 2024-04-03. Payer: Dave. Amount: €36.00. Owers: Bob, Alice, Carol, Dave, and Emma.');
    await expect(historyEvents(page).nth(2)).toContainText('Date: 2024-04-25. Payer: Alice. Amount: $50.00. Owers: Alice and Dave.');
    await historyEvents(page).nth(6).getByText('Details of the bill').click();
    await expect(historyEvents(page).nth(6).getByRole('link')).toHaveAttribute('href', 'https://example.com/electricity.pdf');
    await expect(page.locator('#history_warnings')).toHaveCount(0);
    await expectBalances(page, FLAT);
  });

  test('is cleared only with the code, and only for this project', async ({ page }) => {
    await openProject(page, 'trip', 'history');
    for (const [code, message, count] of [['flat-code', 'Invalid private code', 8], ['trip-code', 'Deleted project history', 0]] as const) {
      await link(page, 'Clear Project History').click();
      await page.getByLabel('Private code').click();
      await page.getByLabel('Private code').fill(code);
      await follow(button(page, 'Confirm deletion'));
      await expect(flash(page)).toContainText(message);
      await expect(historyEvents(page)).toHaveCount(count);
    }
    await page.reload();
    await expect(page.getByText('Nothing to list')).toBeVisible();
    await expectBalances(page, TRIP);
    await openProject(page, 'flat', 'history');
    await expect(historyEvents(page)).toHaveCount(17);
  });

  test('records nothing while it is off', async ({ page }) => {
    await openProject(page, 'trip', 'edit');
    const box = page.locator('#project_history');
    await expect(box).toBeChecked();
    await box.uncheck();
    await saveSettings(page, 'trip-code');
    await expect(flash(page)).toContainText('changed');
    await expect(box).not.toBeChecked();
    await post(page, '/trip/members/add', { name: 'Unseen' });
    await post(page, '/trip/add', { date: '2024-01-03', what: 'Secret', payer: '7', amount: '5', payed_for: '9', bill_type: 'Expense' });
    const log = await events(page, 'trip');
    expect(log.slice(0, 2)).toEqual(['Disabled Project History', 'Bill Fondue added']);
    await expect(page.locator('#history_warnings')).toContainText('This project has history disabled');
    await follow(link(page, 'You can enable history on the settings page.'));
    await box.check();
    await saveSettings(page, 'trip-code');
    await expect(flash(page)).toContainText('changed');
    await post(page, '/trip/members/add', { name: 'Seen' });
    expect(await events(page, 'trip')).toEqual(['Participant Seen added', 'Enabled Project History', ...log]);
  });
});

test.describe('export and import', () => {
  const bill = { what: 'Taxi', bill_type: 'Expense', amount: 30.3, currency: 'XXX', date: '2024-02-03', payer_name: 'Zoe', payer_weight: 2, owers: ['Jack', 'Zoe'] };

  test('exports bills and settle plans in both formats', async ({ page }) => {
    await openProject(page, 'flat');
    await chooseFromProjectMenu(page, 'Settings');
    expect((await download(page, 'Bill items', 'CSV')).text.trim().split(/\r?\n/)).toEqual([
      'what,bill_type,amount,currency,date,payer_name,payer_weight,owers',
      'Train tickets,Expense,50.0,USD,2024-04-25,Alice,1.0,"Alice, Dave"',
      'Party groceries,Expense,45.5,EUR,2024-04-21,Emma,1.0,"Bob, Emma"',
      'Internet,Expense,39.0,EUR,2024-04-03,Dave,1.0,"Bob, Alice, Carol, Dave, Emma"',
      'Paying back,Reimbursement,200.0,EUR,2024-02-20,Bob,1.0,Alice',
      'Paint,Expense,90.0,EUR,2024-02-14,Frank,1.0,"Alice, Dave, Frank"',
      'Electricity,Expense,150.0,EUR,2024-02-02,Carol,2.0,"Bob, Alice, Carol, Dave"',
      'Groceries,Expense,84.6,EUR,2024-01-18,Bob,1.0,"Bob, Alice, Carol"',
      'Rent,Expense,1200.0,EUR,2024-01-05,Alice,1.0,"Bob, Alice, Carol, Dave, Emma"',
    ]);
    const bills = await download(page, 'Bill items', 'JSON');
    expect(bills.name).toBe('flat-bills.json');
    expect(JSON.parse(bills.text)).toHaveLength(8);
    expect(JSON.parse(bills.text)[0]).toEqual({ what: 'Train tickets', bill_type: 'Expense', amount: 50, currency: 'USD', date: '2024-04-25', payer_name: 'Alice', payer_weight: 1, owers: ['Alice', 'Dave'] });
    const plan = ['Emma,Bob,4.2,EUR', 'Emma,Frank,60.0,EUR', 'Emma,Alice,119.55,EUR', 'Dave,Alice,247.5,EUR', 'Carol,Alice,365.3,EUR'];
    const csv = await download(page, 'Settle plans', 'CSV');
    expect(csv.name).toBe('flat-transactions.csv');
    expect(csv.text.trim().split(/\r?\n/)).toEqual(['ower,receiver,amount,currency', ...plan]);
    expect(JSON.parse((await download(page, 'Settle plans', 'JSON')).text)).toEqual(plan.map((line) => line.split(',')).map(([ower, receiver, amount, currency]) => ({ ower, receiver, amount: Number(amount), currency })));
  });

  test('exports every page of bills, and quotes formulas', async ({ page }) => {
    await openProject(page, 'club', 'edit');
    await post(page, '/club/add', { date: '2024-01-03', what: '=1+1', payer: '11', amount: '5', payed_for: '12', bill_type: 'Expense' });
    const lines = (await download(page, 'Bill items', 'CSV')).text.trim().split(/\r?\n/);
    expect(lines).toHaveLength(112);
    expect(lines[1]).toMatch(/^'=1\+1,/);
  });

  test('imports JSON with new participants, and skips only true duplicates', async ({ page }) => {
    await openProject(page, 'trip', 'edit');
    const own = JSON.parse((await download(page, 'Bill items', 'JSON')).text);
    await upload(page, 'trip', 'bills.json', [...own, bill, { ...bill, what: 'Gift', bill_type: 'Reimbursement', date: '2024-02-04', amount: 5, owers: ['Yan'] }]);
    await expect(flash(page)).toContainText('Project successfully uploaded');
    await expect(billNames(page)).toHaveText(['Gift', 'Taxi', ...TRIP_BILLS]);
    await expectBill(page, ['2024-02-03', 'Zoe', 'Taxi', 'Jack, Zoe', '30.30 (10.10 each)']);
    await expectBalances(page, { ...TRIP, Jack: '-10.10', Yan: '-5.00', Zoe: '+15.10' });
    expect((await stored(page, 'trip', '/bills'))[0].bill_type).toBe('Reimbursement');
    const changes = [{ date: '2024-01-09' }, { amount: 71 }, { what: 'Raclette' }, { payer_name: 'Grace' }, { owers: ['Ivy'] }, { bill_type: 'Reimbursement' }];
    await upload(page, 'trip', 'near.json', changes.map((change) => ({ ...own[0], ...change })));
    await expect(billNames(page)).toHaveCount(11);
  });

  test('imports a Cospend CSV, and converts its currencies', async ({ page }) => {
    await openProject(page, 'flat');
    await upload(page, 'flat', 'bills.csv', [
      'what,amount,currency,date,payer_name,payer_weight,owers', 'deleteMeIfYouWant,1,,2024-06-01,Bob,1,Bob',
      'Tea,10.5,GBP,2024-06-02,Bob,1,"Dave, Emma"', 'Milk,2,,2024-06-01,Bob,1,Dave', 'categoryname,id', 'Food,1',
    ].join('\n'));
    await expect(billNames(page)).toHaveText(['Tea', 'Milk', ...FLAT_BILLS]);
    await expectBill(page, ['2024-06-02', 'Bob', 'Tea', 'Dave, Emma', '£10.50 (£5.25 each)']);
    await expectBill(page, ['2024-06-01', 'Bob', 'Milk', 'Dave', '€2.00']);
    await expectBalances(page, { ...FLAT, Bob: '+€23.00', Dave: '-€257.90', Emma: '-€192.15' });
  });

  test('refuses bad files, and strips a single currency', async ({ page }) => {
    await openProject(page, 'trip');
    for (const [name, content, message] of [
      ['bills.txt', [bill], 'Incorrect file format'],
      ['bills.csv', 'a,b\n1,2', 'Unable to parse CSV'],
      ['bills.json', [{ ...bill, date: undefined }], 'Missing attribute: date'],
      ['bills.json', [{ ...bill, currency: 'EUR' }, { ...bill, currency: 'USD' }], 'Cannot add bills in multiple currencies'],
    ] as const) {
      await upload(page, 'trip', name, content);
      await expect(flash(page)).toContainText(message);
    }
    expect(await stored(page, 'trip', '/members')).toHaveLength(4);
    await upload(page, 'trip', 'bills.json', [{ ...bill, currency: 'EUR' }]);
    await expect(billNames(page)).toHaveText(['Taxi', ...TRIP_BILLS]);
    await expectBill(page, ['2024-02-03', 'Zoe', 'Taxi', 'Jack, Zoe', '30.30 (10.10 each)']);
  });
});
