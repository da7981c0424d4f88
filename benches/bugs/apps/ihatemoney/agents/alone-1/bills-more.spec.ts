import { expect, test } from '../../../../support/test.js';
import { FLAT, FLAT_BILLS, TRIP, TRIP_BILLS, addMember, billDialog, billNames, billRow, button, clickMemberButton, deactivateMember, deleteBill, editMember, events, expectBalances, expectBill, expectRows, fillBill, flash, follow, formErrors, link, memberRow, openBillDialog, openProject, post, stored, submitBill, ticked } from './kit.js';

test.describe('bills', () => {
  test('shows every cell, tooltip, link and balance', async ({ page }) => {
    await openProject(page, 'flat');
    await expect(page).toHaveTitle(/Shared flat/);
    await expect(page.locator('#bill_table th')).toHaveText(['When?', 'Who paid?', 'For what?', 'For whom?', 'How much?', 'Actions']);
    await expectRows(page.locator('#bill_table'), [
      ['2024-04-25', 'Alice', 'Train tickets', 'Alice, Dave', '$50.00 ($25.00 each)'],
      ['2024-04-21', 'Emma', 'Party groceries', 'Bob, Emma', '€45.50 (€22.75 each)'],
      ['2024-04-03', 'Dave', 'Internet', 'Everyone', '€39.00 (€6.50 each)'],
      ['2024-02-20', 'Bob', 'Paying back', 'Alice', '€200.00'],
      ['2024-02-14', 'Frank', 'Paint', 'Alice, Dave, Frank', '€90.00 (€30.00 each)'],
      ['2024-02-02', 'Carol', 'Electricity', 'Everyone but Emma', '€150.00 (€30.00 each)'],
      ['2024-01-18', 'Bob', 'Groceries', 'Bob, Alice, Carol', '€84.60 (€21.15 each)'],
      ['2024-01-05', 'Alice', 'Rent', 'Everyone', '€1,200.00 (€200.00 each)'],
    ]);
    await expectBalances(page, FLAT);
    await expect(page.locator('td.balance-name')).toHaveText(['Alice (x1)', 'Bob (x1)', 'Carol (x2)', 'Dave (x1)', 'Emma (x1)', 'Frank (x1)']);
    await expect(memberRow(page, 'Carol').getByText('(x2)')).toBeVisible();
    await expect(page.locator('td.positive')).toHaveText([FLAT.Alice, FLAT.Bob, FLAT.Frank]);
    await expect(page.locator('td.negative')).toHaveText([FLAT.Carol, FLAT.Dave, FLAT.Emma]);
    await expect(page.locator('.inactive-member')).toHaveText([/Frank/]);
    await expect(page.locator('#bill_table a.show')).toHaveAttribute('href', 'https://example.com/electricity.pdf');
    await expect(billRow(page, 'Electricity').getByTitle('show')).toHaveAttribute('target', '_blank');
    await expect(page.locator('.pagination')).toHaveCount(0);
    await billRow(page, 'Train tickets').getByText('$50.00').hover();
    await expect(page.getByRole('tooltip').last()).toHaveText('€40.00 (€20.00 each)');
    await billRow(page, 'Paint').getByText('2024-02-14').hover();
    await expect(page.getByRole('tooltip').last()).toHaveText('Added on May 1, 2024');
  });

  test('the dialog offers the active participants, and selects all or none', async ({ page }) => {
    await openProject(page, 'flat');
    const active = ['Alice', 'Bob', 'Carol', 'Dave', 'Emma'];
    const dialog = await openBillDialog(page);
    await expect(dialog.getByLabel('When?')).toHaveValue(new Date().toISOString().slice(0, 10));
    await expect(dialog.getByLabel('Who paid?')).toHaveValue('');
    expect((await dialog.locator('[name=payer] option').allTextContents()).sort()).toEqual(['', ...active]);
    await expect(dialog.getByLabel('Currency')).toHaveValue('EUR');
    await expect(dialog.getByLabel('Bill Type')).toHaveValue('Expense');
    await expect(dialog.getByRole('checkbox')).toHaveCount(5);
    await expect(ticked(dialog)).toHaveText(active);
    await link(dialog, 'No one').click();
    await expect(ticked(dialog)).toHaveCount(0);
    await dialog.getByLabel('Bob', { exact: true }).check();
    await link(dialog, 'Everyone').click();
    await expect(ticked(dialog)).toHaveText(active);
    await dialog.locator('.close').click();
    await expect(dialog).toBeHidden();
  });

  test('stores every field of a new bill, and shares it by weight', async ({ page }) => {
    await openProject(page, 'flat');
    const what = 'Café & <b>cake</b> for the big birthday party of "Carol", with all of her friends';
    await submitBill(await openBillDialog(page), { date: '2024-03-09', what, payer: 'Dave', amount: '30.75', owers: ['Carol', 'Emma'], link: 'https://example.com/R.pdf?a=1&b=2' });
    await expectBill(page, ['2024-03-09', 'Dave', what, 'Carol, Emma', '€30.75 (€10.25 each)']);
    await expect(billNames(page)).toHaveText([...FLAT_BILLS.slice(0, 3), what, ...FLAT_BILLS.slice(3)]);
    await expect(billRow(page, what).getByTitle('show')).toHaveAttribute('href', 'https://example.com/R.pdf?a=1&b=2');
    await expectBalances(page, { ...FLAT, Carol: '-€385.80', Dave: '-€216.75', Emma: '-€194.00' });
    await expect(page).toHaveURL('/flat/');
    expect((await events(page, 'flat'))[0]).toBe(`Bill ${what} added`);
    await page.goto('/flat/statistics');
    await expect(page.locator('#monthly_stats tr', { hasText: 'March 2024' })).toContainText('€30.75');
  });

  test('a reimbursement is shared by weight and is no expense', async ({ page }) => {
    await openProject(page, 'flat');
    await submitBill(await openBillDialog(page), { date: '2024-04-10', what: 'Refund', payer: 'Dave', amount: '30', owers: ['Carol', 'Emma'], type: 'Reimbursement' });
    await expectBalances(page, { ...FLAT, Carol: '-€385.30', Dave: '-€217.50', Emma: '-€193.75' });
    await follow(link(page, 'Statistics'));
    await expect(page.locator('#bill_table tr', { hasText: 'Dave' }).locator('td')).toHaveText(['Dave', '€39.00', '-€286.50', '€30.00', /€0.00/]);
    await expect(page.locator('#bill_table tr', { hasText: 'Carol' }).locator('td').last()).toHaveText('-€20.00');
    await expect(page.locator('#monthly_stats tr', { hasText: 'April' })).toContainText('€124.50');
  });

  test('works out amounts, and lists the later of one day first', async ({ page }) => {
    await openProject(page, 'trip');
    const cases = [['12,50', '12.50'], ['(18+36.2)/2', '27.10'], ['10 - 2*3', '4.00'], ['7/2', '3.50'], ['-15', '-15.00'], ['1,5+2,25', '3.75'], ['0.01', '0.01'], ['999999', '999,999.00']];
    for (const [index, [amount, shown]] of cases.entries()) {
      await page.goto('/trip/add');
      await submitBill(page, { date: '2024-06-01', what: `Sum ${index}`, payer: 'Ivy', amount, owers: ['Jack'] });
      await expectBill(page, ['2024-06-01', 'Ivy', `Sum ${index}`, 'Jack', shown]);
    }
    await expect(billNames(page)).toHaveText([...cases.map((_, index) => `Sum ${index}`).reverse(), ...TRIP_BILLS]);
    await expectBalances(page, { ...TRIP, Ivy: '+999,789.86', Jack: '-1,000,034.86' });
  });

  for (const [name, bill, error] of [
    ['letters as amount', { amount: 'abc' }, 'How much?'],
    ['a power', { amount: '2**3' }, 'How much?'],
    ['a division by zero', { amount: '1/0' }, 'How much?'],
    ['a huge amount', { amount: '99999999999999999999999' }, 'Result is too high'],
    ['a blank name', { what: '   ' }, 'What?: This field is required'],
    ['nobody to owe it', { owers: [] }, 'For whom?: This field is required'],
    ['a link that is none', { link: 'http://nowhere' }, 'External link: Invalid URL'],
    ['another currency', { currency: 'GBP' }, 'Failed to convert from GBP currency to EUR'],
  ] as [string, object, string][]) {
    test(`refuses a bill with ${name}`, async ({ page }) => {
      await openProject(page, 'flat', 'add');
      await submitBill(page, { date: '2024-03-03', what: 'Bad', payer: 'Bob', amount: '10', ...bill });
      await expect(formErrors(page).filter({ hasText: error }).first()).toBeVisible();
      await expect(page.getByLabel('When?')).toHaveValue('2024-03-03');
      await expect(page.getByLabel('Who paid?')).toHaveValue('1');
      expect(await stored(page, 'flat', '/bills')).toHaveLength(8);
    });
  }

  test('adds one bill after another, and remembers payer and owers per project', async ({ page }) => {
    await openProject(page, 'flat');
    const dialog = await openBillDialog(page);
    await fillBill(dialog, { what: 'First', payer: 'Dave', amount: '10', owers: ['Bob', 'Emma'] });
    await follow(button(dialog, 'Submit and add a new one'));
    await billDialog(page);
    await expect(dialog.getByLabel('What?')).toHaveValue('');
    await expect(dialog.getByLabel('Who paid?')).toHaveValue('4');
    await expect(ticked(dialog)).toHaveText(['Bob', 'Emma']);
    await fillBill(dialog, { what: 'Second', amount: '20', payer: 'Carol', owers: ['Alice'] });
    await follow(button(dialog, 'Submit'));
    await expect(billNames(page)).toHaveText(['Second', 'First', ...FLAT_BILLS]);
    await expect(page).toHaveURL('/flat/');
    await openProject(page, 'trip', 'add');
    await expect(page.getByLabel('Who paid?')).toHaveValue('');
    await expect(ticked(page)).toHaveText(Object.keys(TRIP));
    await expect(page.getByLabel('Currency')).toHaveCount(0);
    await fillBill(page, { what: 'Third', amount: '20', payer: 'Ivy' });
    await follow(button(page, 'Submit'));
    await page.goto('/flat/add');
    await expect(page.getByLabel('Who paid?')).toHaveValue('3');
    await expect(ticked(page)).toHaveText(['Alice']);
    await page.goto('/flat/edit/2');
    await expect(page.getByLabel('Who paid?')).toHaveValue('1');
    await expect(ticked(page)).toHaveText(['Alice', 'Bob', 'Carol']);
  });

  test('the edit form holds the bill, and saving it as it is changes nothing', async ({ page }) => {
    await openProject(page, 'flat');
    const before = await stored(page, 'flat', '/bills');
    await follow(billRow(page, 'Electricity').getByTitle('edit'));
    for (const [label, value] of Object.entries({ 'When?': '2024-02-02', 'What?': 'Electricity', 'Who paid?': '3', 'How much?': '150.0', Currency: 'EUR', 'Bill Type': 'Expense', 'External link': 'https://example.com/electricity.pdf' })) {
      await expect(page.getByLabel(label)).toHaveValue(value);
    }
    await expect(ticked(page)).toHaveText(['Alice', 'Bob', 'Carol', 'Dave']);
    await follow(button(page, 'Submit'));
    await follow(billRow(page, 'Groceries').getByTitle('edit'));
    await follow(button(page, 'Submit'));
    await follow(billRow(page, 'Train tickets').getByTitle('edit'));
    await expect(page.getByLabel('Currency')).toHaveValue('USD');
    await expect(page.getByLabel('How much?')).toHaveValue('50.0');
    await fillBill(page, { what: 'Dropped' });
    await follow(link(page, 'Cancel'));
    await expect(page).toHaveURL('/flat/');
    expect(await stored(page, 'flat', '/bills')).toEqual(before);
  });

  test('stores and logs every edited field', async ({ page }) => {
    await openProject(page, 'flat', 'edit/2');
    await submitBill(page, { date: '2024-04-30', what: 'Market', payer: 'Emma', amount: '60', owers: ['Carol', 'Dave'], link: 'https://example.com/m' });
    await expectBill(page, ['2024-04-30', 'Emma', 'Market', 'Carol, Dave', '€60.00 (€20.00 each)']);
    await expect(billNames(page)).toHaveCount(8);
    await expect(billRow(page, 'Market').getByTitle('show')).toHaveAttribute('href', 'https://example.com/m');
    await expectBalances(page, { ...FLAT, Alice: '+€753.50', Bob: '-€59.25', Carol: '-€363.00', Dave: '-€267.50', Emma: '-€123.75' });
    const log = await events(page, 'flat');
    expect(log[0]).toBe('Bill Groceries renamed to Market');
    expect(log.slice(1, -17).sort()).toEqual([
      'Bill Groceries: Amount changed from 84.6 to 60.0',
      'Bill Groceries: Date changed from 2024-01-18 to 2024-04-30',
      'Bill Groceries: External link changed to https://example.com/m',
      'Bill Groceries: Payer changed from Bob to Emma',
      'Bill Groceries: added Dave to owers list',
      expect.stringMatching(/^Bill Groceries: removed (Bob and Alice|Alice and Bob) from owers list$/),
    ]);
  });

  test('edits the type and the currency, and clears a link', async ({ page }) => {
    await openProject(page, 'flat', 'edit/4');
    await submitBill(page, { type: 'Reimbursement', link: '' });
    await expect(flash(page)).toContainText('modified');
    await expect(page.locator('#bill_table a.show')).toHaveCount(0);
    await follow(billRow(page, 'Train tickets').getByTitle('edit'));
    await submitBill(page, { currency: 'EUR' });
    await expectBalances(page, { ...FLAT, Alice: '+€737.35', Dave: '-€252.50' });
    const bills = await stored(page, 'flat', '/bills');
    expect(bills[0]).toMatchObject({ original_currency: 'EUR', converted_amount: 50 });
    expect(bills[5]).toMatchObject({ bill_type: 'Reimbursement', external_link: '' });
    expect((await events(page, 'flat')).slice(0, 2).sort()).toEqual(['Bill Train tickets: Amount in EUR changed from 40.0 to 50.0', 'Bill Train tickets: Currency changed from USD to EUR']);
  });

  test('a refused edit keeps what was typed and stores nothing', async ({ page }) => {
    await openProject(page, 'flat', 'edit/1');
    await submitBill(page, { what: 'Typed', owers: [] });
    await expect(formErrors(page)).toContainText('For whom?');
    await expect(page.getByLabel('What?')).toHaveValue('Typed');
    await page.goto('/flat/');
    await expect(billNames(page)).toHaveText(FLAT_BILLS);
    await expectBalances(page, FLAT);
  });

  test('deletes only after confirmation, and only that bill', async ({ page }) => {
    await openProject(page, 'trip');
    await billRow(page, 'Chalet').getByTitle('delete').click();
    await expect(page.getByText('Are you sure?')).toBeVisible();
    await page.getByPlaceholder('Add participant').click();
    await expect(page.getByText('Are you sure?')).toHaveCount(0);
    await billRow(page, 'Chalet').getByTitle('delete').click();
    await expect(page.getByText('Are you sure?')).toBeVisible();
    await page.reload();
    await expect(billNames(page)).toHaveText(TRIP_BILLS);
    await deleteBill(page, 'Lift passes');
    await expect(billNames(page)).toHaveText(['Fondue', 'Chalet']);
    await expectBalances(page, { ...TRIP, Grace: '+400.00', Henry: '-235.00', Ivy: '-165.00' });
    await page.waitForLoadState();
    await flash(page).getByRole('button').click();
    await expect(flash(page)).toHaveCount(0);
    expect((await events(page, 'trip'))[0]).toBe('Bill Lift passes removed');
    await expect(page.locator('.history_text').first()).toContainText('Amount: 240.00');
  });

  test('an empty project leads to its first participant and its first bill', async ({ page }) => {
    await openProject(page, 'empty', 'statistics');
    await expect(page.locator('#monthly_stats')).toBeVisible();
    await expect(page.locator('tbody tr')).toHaveCount(0);
    await follow(link(page, 'Settle'));
    await expect(page.locator('#bill_table tr')).toHaveCount(1);
    await follow(link(page, 'Bills'));
    await expect(page.locator('#new-bill a')).toHaveClass(/disabled/);
    await follow(link(page, 'Add the first participant'));
    await addMember(page, 'Alice');
    await expectBalances(page, { Alice: '0.00' });
    await page.waitForLoadState();
    await expect(page.locator('#new-bill a')).not.toHaveClass(/disabled/);
    await link(page, 'Add your first bill').click();
    await submitBill(await billDialog(page), { date: '2024-01-31', what: 'Tea', payer: 'Alice', amount: '3' });
    await expectBill(page, ['2024-01-31', 'Alice', 'Tea', 'Everyone', '3.00']);
    await follow(link(page, 'Statistics'));
    await expectRows(page.locator('#monthly_stats'), [['January 2024', '3.00']]);
  });
});

test.describe('filters and pages', () => {
  for (const [filters, names] of [
    [{ search: 'ROCER' }, ['Party groceries', 'Groceries']],
    [{ payer: '1' }, ['Paying back', 'Groceries']],
    [{ date_from: '2024-04-03' }, FLAT_BILLS.slice(0, 3)],
    [{ date_to: '2024-02-02' }, FLAT_BILLS.slice(5)],
    [{ amount_min: '150' }, ['Paying back', 'Electricity', 'Rent']],
    [{ amount_max: '45.5' }, ['Party groceries', 'Internet']],
    [{ search: 'r', payer: '2', date_from: '2024-01-01', date_to: '2024-04-24', amount_min: '10', amount_max: '2000' }, ['Rent']],
    [{ search: 'Chalet' }, []],
  ] as [Record<string, string>, string[]][]) {
    test(`filters by ${JSON.stringify(filters)}`, async ({ page }) => {
      await openProject(page, 'flat');
      const panel = page.locator('#filterCollapse');
      await button(page, 'Toggle filters').click();
      for (const [name, value] of Object.entries(filters)) {
        const field = panel.locator(`[name=${name}]`);
        await (name === 'payer' ? field.selectOption(value) : field.fill(value));
      }
      await follow(button(page, 'Filter'));
      await expect(billNames(page)).toHaveText(names);
      await expectBalances(page, FLAT);
      await expect(button(page, 'Toggle filters')).toHaveText('Hide filters');
      for (const [name, value] of Object.entries(filters)) await expect(panel.locator(`[name=${name}]`)).toHaveValue(value);
      await follow(link(page, 'Clear filters'));
      await expect(billNames(page)).toHaveText(FLAT_BILLS);
    });
  }

  test('toggles the filters, trims the search and reads decimal commas', async ({ page }) => {
    await openProject(page, 'flat');
    const toggle = button(page, 'Toggle filters');
    await expect(page.locator('#filterCollapse')).toBeHidden();
    await expect(toggle).toHaveText('Show filters');
    await toggle.click();
    await expect(toggle).toHaveText('Hide filters');
    await expect(page.locator('#filterCollapse')).toHaveClass(/show/);
    await expect(page.locator('#filterCollapse option')).toHaveText(['Any payer', 'Bob', 'Alice', 'Carol', 'Dave', 'Emma']);
    await toggle.click();
    await expect(toggle).toHaveText('Show filters');
    await expect(page.locator('#filterCollapse')).toBeHidden();
    await page.goto('/flat/?amount_min=45,5&amount_max=84,6');
    await expect(billNames(page)).toHaveText(['Train tickets', 'Party groceries', 'Groceries']);
    await page.goto('/flat/?search=+rent+');
    await expectRows(page.locator('#bill_table'), [['2024-01-05', 'Alice', 'Rent', 'Everyone', '€1,200.00 (€200.00 each)']]);
  });

  const lunches = (from: number, to: number) => Array.from({ length: from - to + 1 }, (_, index) => `Lunch ${from - index}`);

  test('pages through the bills', async ({ page }) => {
    await openProject(page, 'club');
    for (const name of ['Older bills »', '« Newer bills', '2', '1']) {
      await follow(link(page, name));
      const second = /Older|2/.test(name);
      await expect(billNames(page)).toHaveText(second ? lunches(10, 1) : lunches(110, 11));
      await expect(page.locator('.page-item.active')).toHaveText(second ? '2' : '1');
      await expect(page.locator('.page-item.disabled')).toContainText(second ? 'Older' : 'Newer');
      await expectBalances(page, { Kim: '+$3,252.50', Leo: '-$3,252.50' });
    }
  });

  test('keeps the filters from page to page', async ({ page }) => {
    const filters = { search: 'Lunch', date_from: '2023-01-03', date_to: '2023-04-19', amount_min: '14', amount_max: '118' };
    await openProject(page, 'club', `?${new URLSearchParams(filters)}`);
    for (const name of ['Older bills »', '« Newer bills', '2']) {
      await follow(link(page, name));
      await expect(billNames(page)).toHaveText(/Newer/.test(name) ? lunches(108, 9) : lunches(8, 4));
      expect(Object.fromEntries(new URL(page.url()).searchParams)).toMatchObject(filters);
    }
    await page.goto('/club/?payer=11');
    await follow(link(page, 'Older bills »'));
    await expect(page.locator('#filterCollapse [name=payer]')).toHaveValue('11');
    await expect(page.locator('#bill_table tbody')).not.toContainText('Leo');
  });
});

test.describe('participants', () => {
  test('trims a new name, and refuses a blank or padded duplicate', async ({ page }) => {
    await openProject(page, 'trip');
    await addMember(page, '   ');
    await expect(formErrors(page)).toContainText('This field is required');
    await addMember(page, ' Grace ');
    await expect(formErrors(page)).toContainText('already have this participant');
    await addMember(page, '  Alice van Dijk ');
    await expectBalances(page, { 'Alice van Dijk': '0.00', ...TRIP });
    await expect(page.locator('td.positive, td.negative')).toHaveCount(3);
    expect((await stored(page, 'trip', '/members'))[4]).toMatchObject({ name: 'Alice van Dijk', weight: 1, activated: true });
    expect((await events(page, 'trip'))[0]).toBe('Participant Alice van Dijk added');
  });

  test('stores a name and a weight, and shares the bills anew', async ({ page }) => {
    await openProject(page, 'trip');
    await editMember(page, 'Henry', 'Harry', '3');
    await expectBalances(page, { Grace: '+432.00', Harry: '-316.50', Ivy: '-115.50', Jack: '0.00' });
    await expectBill(page, ['2024-01-02', 'Ivy', 'Fondue', 'Harry, Ivy', '70.00 (17.50 each)']);
    await expect(memberRow(page, 'Harry').getByText('(x3)')).toBeVisible();
    expect((await events(page, 'trip')).slice(0, 2)).toEqual(['Participant Henry renamed to Harry', 'Participant Henry: weight changed from 1.0 to 3.0']);
  });

  test('takes a small weight, and refuses one that is not positive', async ({ page }) => {
    await openProject(page, 'trip');
    for (const weight of ['0', '-1', '0.05']) {
      await post(page, '/trip/members/10/edit', { name: 'Jack', weight });
      expect((await stored(page, 'trip', '/members/10')).weight).toBe(1);
    }
    await post(page, '/trip/members/10/edit', { name: 'Jack', weight: '1,25' });
    await page.reload();
    await expect(memberRow(page, 'Jack')).toContainText('(x1.25)');
    await editMember(page, 'Jack', 'Jack', '0.2');
    await expect(memberRow(page, 'Jack')).toContainText('(x0.2)');
  });

  test('the edit form holds the participant, and can be cancelled', async ({ page }) => {
    await openProject(page, 'flat');
    await clickMemberButton(page, 'Carol', 'edit');
    await expect(page.getByLabel('Name')).toHaveValue('Carol');
    await expect(page.getByLabel('Weight')).toHaveValue(/^2(\.0+)?$/);
    await page.getByLabel('Name').fill('Other');
    await follow(link(page, 'Cancel'));
    await expectBalances(page, FLAT);
  });

  test('removes one without bills for good, after confirmation', async ({ page }) => {
    await openProject(page, 'trip');
    await clickMemberButton(page, 'Jack', 'deactivate');
    expect(await stored(page, 'trip', '/members')).toHaveLength(4);
    await clickMemberButton(page, 'Jack', 'you sure?');
    await expectBalances(page, { Grace: TRIP.Grace, Henry: TRIP.Henry, Ivy: TRIP.Ivy });
    expect(await stored(page, 'trip', '/members')).toHaveLength(3);
    expect((await events(page, 'trip'))[0]).toBe('Participant Jack removed');
  });

  for (const [role, payer, ower, balances] of [['paid', 'Jack', 'Grace', { Grace: '+310.00', Jack: '+10.00' }], ['owes', 'Grace', 'Jack', { Grace: '+330.00', Jack: '-10.00' }]] as const) {
    test(`only deactivates one who ${role}`, async ({ page }) => {
      await openProject(page, 'trip', 'add');
      await fillBill(page, { what: 'Wax', payer, amount: '10', owers: [ower] });
      await follow(button(page, 'Submit'));
      await deactivateMember(page, 'Jack');
      await expect(flash(page)).toContainText("Participant 'Jack' has been deactivated");
      await expectBalances(page, { ...TRIP, ...balances });
      await expect(page.locator('.inactive-member')).toContainText('Jack');
      await expect(page.locator('#bill-form')).not.toContainText('Jack');
      await expect(billRow(page, 'Chalet')).toContainText('Everyone');
      expect((await events(page, 'trip'))[0]).toBe('Participant Jack deactivated');
      await page.goto('/trip/statistics');
      await expect(page.locator('#bill_table')).toContainText('Jack');
    });
  }

  test('reactivates a participant', async ({ page }) => {
    await openProject(page, 'flat');
    await clickMemberButton(page, 'Frank', 'reactivate');
    await expect(flash(page)).toContainText('Frank is part of this project again');
    await expect(page.locator('.inactive-member')).toHaveCount(0);
    await expect(billRow(page, 'Rent')).toContainText('Everyone but Frank');
    await expect(billRow(page, 'Electricity')).toContainText('Bob, Alice, Carol, Dave');
    await expect(ticked(page)).toHaveText(Object.keys(FLAT));
    await expectBalances(page, FLAT);
    expect((await events(page, 'flat'))[0]).toBe('Participant Frank reactivated');
  });

  test('hides a deactivated participant at zero, whose name is free again', async ({ page }) => {
    await openProject(page, 'trip');
    await deactivateMember(page, 'Henry');
    await expect(flash(page)).toContainText('deactivated');
    await follow(link(page, 'Settle'));
    await follow(page.locator('#bill_table tr', { hasText: 'Henry' }).getByRole('button'));
    await expectBalances(page, { Grace: '+245.00', Ivy: '-245.00', Jack: '0.00' });
    await follow(link(page, 'Statistics'));
    await expectRows(page.locator('#bill_table'), [['Grace'], ['Ivy'], ['Jack']]);
    await follow(link(page, 'Bills'));
    await addMember(page, 'Henry');
    await expect(flash(page)).toContainText('Henry has been added');
  });
});
