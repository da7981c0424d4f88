import { expect, test } from '../../../../support/test.js';
import { addMember, billDialog, billNames, billRow, clickMemberButton, deactivateMember, deleteBill, expectBalances, expectBill, expectRows, fillBill, flash, formErrors, historyEvents, memberRow, openBillDialog, openProject, post, submitBill } from '../../helpers.js';
import { checkedOwers, FLAT_BALANCES, FLAT_ROWS, go, stored, table, today, TRIP_BALANCES, TRIP_ROWS } from './kit.js';

test.describe('bill list', () => {
  test('shows every row, balance, weight, link and tooltip', async ({ page }) => {
    await openProject(page, 'flat');
    await expectRows(table(page), FLAT_ROWS);
    await expectBalances(page, FLAT_BALANCES);
    await expect(page).toHaveTitle(/Shared flat/);
    await expect(page.locator('td.balance-name')).toHaveText(['Alice (x1)', 'Bob (x1)', 'Carol (x2)', 'Dave (x1)', 'Emma (x1)', 'Frank (x1)']);
    await expect(memberRow(page, 'Carol').getByText('(x2)')).toBeVisible();
    await expect(page.locator('.balance .positive')).toHaveText(['+€732.35', '+€4.20', '+€60.00']);
    await expect(page.locator('.balance .negative')).toHaveText(['-€365.30', '-€247.50', '-€183.75']);
    await expect(page.locator('.inactive-member')).toContainText(['Frank']);
    await expect(table(page).locator('a.show')).toHaveCount(1);
    await expect(billRow(page, 'Electricity').locator('a.show')).toHaveAttribute('href', 'https://example.com/electricity.pdf');
    await expect(page.locator('.pagination')).toHaveCount(0);
    await page.getByText('$50.00 ($25.00 each)').hover();
    await expect(page.getByRole('tooltip')).toHaveText('€40.00 (€20.00 each)');
    await page.getByText('2024-01-05').hover();
    await expect(page.getByRole('tooltip').last()).toHaveText('Added on May 1, 2024');
    await openProject(page, 'trip');
    await expectRows(table(page), TRIP_ROWS);
    await expectBalances(page, TRIP_BALANCES);
  });

  const filters: [Record<string, string>, string[]][] = [
    [{ search: 'GROCER' }, ['Party groceries', 'Groceries']],
    [{ search: ' net ' }, ['Internet']],
    [{ payer: '1' }, ['Paying back', 'Groceries']],
    [{ date_from: '2024-04-03' }, ['Train tickets', 'Party groceries', 'Internet']],
    [{ date_to: '2024-02-02' }, ['Electricity', 'Groceries', 'Rent']],
    [{ amount_min: '150' }, ['Paying back', 'Electricity', 'Rent']],
    [{ amount_max: '45,5' }, ['Party groceries', 'Internet']],
    [{ amount_min: '45,5', amount_max: '84.6' }, ['Train tickets', 'Party groceries', 'Groceries']],
    [{ search: 'i', payer: '1', date_from: '2024-01-10', date_to: '2024-03-01', amount_min: '50', amount_max: '100' }, ['Groceries']],
    [{ search: 'Chalet' }, []],
  ];
  for (const [fields, names] of filters) {
    test(`filters by ${JSON.stringify(fields)}`, async ({ page }) => {
      await openProject(page, 'flat');
      await page.getByRole('button', { name: 'Toggle filters' }).click();
      const form = page.locator('#filterCollapse.show');
      for (const [name, value] of Object.entries(fields)) {
        const field = form.locator(`[name=${name}]`);
        await (name === 'payer' ? field.selectOption(value) : field.fill(value));
      }
      await form.getByRole('button', { name: 'Filter', exact: true }).click();
      await page.waitForURL(/search=/);
      await expect(billNames(page)).toHaveText(names);
      if (names.length) await expectRows(table(page), FLAT_ROWS.filter((row) => names.includes(row[2])));
      await expectBalances(page, FLAT_BALANCES);
      for (const [name, value] of Object.entries(fields)) await expect(form.locator(`[name=${name}]`)).toHaveValue(value.trim().replace(',', '.'));
      await go(page, 'Clear filters');
      await expect(billNames(page)).toHaveCount(8);
    });
  }

  test('shows and hides the filters', async ({ page }) => {
    await openProject(page, 'flat');
    const toggle = page.locator('#toggle-filters');
    await expect(page.locator('#search')).toBeHidden();
    await toggle.click();
    await expect(toggle).toHaveText('Hide filters');
    await expect(page.locator('#filterCollapse.show option')).toHaveText(['Any payer', 'Bob', 'Alice', 'Carol', 'Dave', 'Emma']);
    await toggle.click();
    await expect(toggle).toHaveText('Show filters');
    await expect(page.locator('#search')).toBeHidden();
  });

  const lunches = (from: number, to: number) => Array.from({ length: from - to + 1 }, (_, i) => `Lunch ${from - i}`);
  test('pages through the bills', async ({ page }) => {
    await openProject(page, 'club');
    await expect(billNames(page)).toHaveText(lunches(110, 11));
    await expectBalances(page, { Kim: '+$3,252.50', Leo: '-$3,252.50' });
    await expect(page.locator('.page-item.disabled')).toContainText(['Newer bills']);
    for (const [link, names, current] of [['Older bills »', lunches(10, 1), '2'], ['« Newer bills', lunches(110, 11), '1'], ['2', lunches(10, 1), '2']] as const) {
      await go(page, link);
      await expect(billNames(page)).toHaveText(names);
      await expect(page.locator('.page-item.active')).toHaveText(current);
    }
    await expect(page.locator('.page-item.disabled')).toContainText(['Older bills']);
    await expectBalances(page, { Kim: '+$3,252.50', Leo: '-$3,252.50' });
  });

  test('keeps the filters between pages', async ({ page }) => {
    const query = { search: 'Lunch', payer: '11', date_from: '2023-01-02', date_to: '2023-04-20', amount_min: '13', amount_max: '120' };
    await openProject(page, 'club', `?${new URLSearchParams(query)}`);
    for (const link of ['Older bills »', '« Newer bills', '2']) {
      await go(page, link);
      expect(Object.fromEntries(new URL(page.url()).searchParams)).toMatchObject(query);
    }
    await page.goto('/club/?amount_min=15');
    await go(page, 'Older bills »');
    await expect(billNames(page)).toHaveText(lunches(10, 5));
  });

  test('guides through an empty project', async ({ page }) => {
    await openProject(page, 'empty');
    await expect(page.locator('#new-bill a')).toHaveClass(/disabled/);
    await go(page, 'Add the first participant');
    await addMember(page, 'Zoe');
    await go(page, 'Add your first bill');
    await submitBill(await billDialog(page), { what: 'First', payer: 'Zoe', amount: '5' });
    await expectRows(table(page), [[today(), 'Zoe', 'First', 'Everyone', '5.00']]);
  });
});

test.describe('bill form', () => {
  test('has the right defaults and shortcuts', async ({ page }) => {
    await openProject(page, 'flat');
    const dialog = await openBillDialog(page);
    const all = ['Alice', 'Bob', 'Carol', 'Dave', 'Emma'];
    await expect(dialog.getByLabel('When?')).toHaveValue(today());
    await expect(dialog.locator('#payer option')).toHaveText(['', 'Bob', 'Alice', 'Carol', 'Dave', 'Emma']);
    await expect(dialog.locator('#original_currency')).toHaveValue('EUR');
    await expect(dialog.locator('#bill_type')).toHaveValue('Expense');
    await expect(checkedOwers(page)).toHaveText(all);
    await dialog.getByRole('link', { name: 'No one' }).click();
    await expect(checkedOwers(page)).toHaveCount(0);
    await dialog.getByRole('link', { name: 'Everyone' }).click();
    await expect(checkedOwers(page)).toHaveText(all);
    await dialog.locator('.close').click();
    await expect(dialog).toBeHidden();
  });

  test('stores every field of a new bill, and splits it by weight', async ({ page }) => {
    await openProject(page, 'flat');
    await submitBill(await openBillDialog(page), { date: '2024-03-10', what: 'Café <b>& co</b>', payer: 'Dave', amount: '30,75', owers: ['Carol', 'Emma'], link: 'https://example.com/a?b=C' });
    await expectRows(table(page), [...FLAT_ROWS.slice(0, 3), ['2024-03-10', 'Dave', 'Café <b>& co</b>', 'Carol, Emma', '€30.75 (€10.25 each)'], ...FLAT_ROWS.slice(3)]);
    await expectBalances(page, { ...FLAT_BALANCES, Carol: '-€385.80', Dave: '-€216.75', Emma: '-€194.00' });
    await expect(page.locator('#bill-form')).toBeHidden();
    await expect(billRow(page, 'Café <b>& co</b>').locator('a.show')).toHaveAttribute('href', 'https://example.com/a?b=C');
    await page.goto('/flat/history');
    await expect(historyEvents(page).first()).toContainText('Bill Café <b>& co</b> added Details of the bill Date: 2024-03-10. Payer: Dave. Amount: €30.75.');
    await page.goto('/flat/statistics');
    await expect(page.locator('#monthly_stats tr', { hasText: 'March' })).toContainText('€30.75');
  });

  test('adds a reimbursement, which is no expense', async ({ page }) => {
    await openProject(page, 'trip', 'add');
    await expect(page.getByLabel('Currency')).toHaveCount(0);
    await submitBill(page, { date: '2024-01-03', what: 'Refund', payer: 'Ivy', amount: '100', owers: ['Grace', 'Jack'], type: 'Reimbursement' });
    await expectBalances(page, { Grace: '+270.00', Henry: '-75.00', Ivy: '-145.00', Jack: '-50.00' });
    await go(page, 'Statistics');
    await expectRows(table(page), [['Grace', '600.00', '-280.00', '0.00', '-50.00'], ['Henry', '240.00', '-315.00', '0.00', '-0.00'], ['Ivy', '70.00', '-315.00', '100.00', '-0.00'], ['Jack', '0.00', '-0.00', '0.00', '-50.00']]);
    await expectRows(page.locator('#monthly_stats'), [['January 2024', '70.00'], ['December 2023', '840.00']]);
  });

  test('adds another bill, and remembers payer and owers for each project', async ({ page }) => {
    await openProject(page, 'trip');
    const dialog = await openBillDialog(page);
    await fillBill(dialog, { what: 'One', payer: 'Ivy', amount: '10', owers: ['Henry', 'Jack'] });
    await dialog.getByRole('button', { name: 'Submit and add a new one' }).click();
    await expect(billRow(page, 'One')).toHaveCount(1);
    await billDialog(page);
    await expect(dialog.getByLabel('What?')).toHaveValue('');
    await expect(dialog.locator('#payer')).toHaveValue('9');
    await expect(checkedOwers(page)).toHaveText(['Henry', 'Jack']);
    await submitBill(dialog, { what: 'Two', amount: '20' });
    await expectRows(table(page), [[today(), 'Ivy', 'Two', 'Henry, Jack', '20.00 (10.00 each)'], [today(), 'Ivy', 'One', 'Henry, Jack', '10.00 (5.00 each)'], ...TRIP_ROWS]);
    await page.goto('/trip/edit/9');
    await expect(page.locator('#payer')).toHaveValue('7');
    await expect(checkedOwers(page)).toHaveText(['Grace', 'Henry', 'Ivy']);
    await openProject(page, 'flat', 'add');
    await expect(checkedOwers(page)).toHaveCount(5);
  });

  test('works out amounts', async ({ page }) => {
    await openProject(page, 'trip');
    for (const [amount, shown] of [['(18+36.2)/4', '13.55'], ['10 - 2*1,5', '7.00'], ['-12', '-12.00'], ['0', '0.00'], ['1234567.89', '1,234,567.89']]) {
      await page.goto('/trip/add');
      await submitBill(page, { what: `Sum ${amount}`, payer: 'Jack', amount, owers: ['Ivy'] });
      await expectBill(page, [today(), 'Jack', `Sum ${amount}`, 'Ivy', shown]);
    }
  });

  for (const path of ['add', 'edit/1']) {
    test(`refuses bad bills on ${path}`, async ({ page }) => {
      await openProject(page, 'flat');
      const good = { date: '2024-03-01', what: 'Bad', payer: 'Bob', amount: '10' };
      for (const [bad, message] of [
        [{ amount: 'abc' }, 'How much?'], [{ amount: '2**3' }, 'How much?'], [{ amount: '1/0' }, 'How much?'], [{ amount: '1e3' }, 'How much?'],
        [{ amount: '9'.repeat(25) }, 'Result is too high'], [{ what: '  ' }, 'What?'], [{ owers: [] }, 'For whom?'],
        [{ link: 'javascript:void(0)' }, 'Invalid URL'], [{ currency: 'GBP' }, 'Failed to convert from GBP currency to EUR'],
      ] as [object, string][]) {
        await page.goto(`/flat/${path}`);
        await submitBill(page, { ...good, ...bad });
        await expect(formErrors(page).first()).toContainText(message);
        await expect(page.getByLabel('When?')).toHaveValue('2024-03-01');
      }
      const fields = { date: '2024-03-01', what: 'Bad', payer: '1', amount: '10', payed_for: '1', bill_type: 'Expense', original_currency: 'EUR' };
      for (const bad of [{ date: '' }, { date: '2024-02-30' }, { what: '' }, { payer: '' }, { payer: '6' }, { payer: '7' }, { payed_for: '6' }, { payed_for: '7' }, { csrf_token: '' }]) {
        expect(await post(page, `/flat/${path}`, { ...fields, ...bad }), JSON.stringify(bad)).toBe(`/flat/${path}`);
      }
      await page.goto('/flat/');
      await expectRows(table(page), FLAT_ROWS);
    });
  }

  test('edits every field of a bill, and logs each', async ({ page }) => {
    await openProject(page, 'flat');
    const expectForm = async (values: Record<string, string>, owers: string[]) => {
      for (const [id, value] of Object.entries(values)) await expect(page.locator(`#${id}`)).toHaveValue(value);
      await expect(checkedOwers(page)).toHaveText(owers);
    };
    await billRow(page, 'Electricity').getByTitle('edit').click();
    await expectForm({ date: '2024-02-02', what: 'Electricity', payer: '3', amount: '150.0', original_currency: 'EUR', external_link: 'https://example.com/electricity.pdf' }, ['Alice', 'Bob', 'Carol', 'Dave']);
    await submitBill(page, { date: '2024-03-05', what: 'Gas', payer: 'Dave', amount: '90.6', owers: ['Carol', 'Emma'], type: 'Reimbursement', link: 'https://example.com/gas.pdf' });
    await expectBill(page, ['2024-03-05', 'Dave', 'Gas', 'Carol, Emma', '€90.60 (€30.20 each)']);
    await expect(billNames(page)).toHaveCount(8);
    await expectBalances(page, { Alice: '+€762.35', Bob: '+€34.20', Carol: '-€515.70', Dave: '-€126.90', Emma: '-€213.95', Frank: '+€60.00' });
    await billRow(page, 'Gas').getByTitle('edit').click();
    await expectForm({ date: '2024-03-05', what: 'Gas', payer: '4', amount: '90.6', external_link: 'https://example.com/gas.pdf' }, ['Carol', 'Emma']);
    expect(await stored(page, 'flat', '/bills/4')).toMatchObject({ bill_type: 'Reimbursement', converted_amount: 90.6, creation_date: '2024-05-01' });
    await page.goto('/flat/history');
    for (const text of ['Bill Electricity renamed to Gas', 'Payer changed from Carol to Dave', 'Amount changed from 150.0 to 90.6', 'Date changed from 2024-02-02 to 2024-03-05', 'added Emma to owers list', 'External link changed to https://example.com/gas.pdf', /removed (Alice|Bob|Dave), \w+, and \w+ from owers list/]) {
      await expect(historyEvents(page).filter({ hasText: text })).toHaveCount(1);
    }
  });

  test('keeps the type of an edited reimbursement', async ({ page }) => {
    await openProject(page, 'flat', 'edit/6');
    await expect(page.locator('#bill_type')).toHaveValue('Reimbursement');
    await submitBill(page, { what: 'Paid back' });
    await expect(billRow(page, 'Paid back')).toBeVisible();
    expect(await stored(page, 'flat', '/bills/6')).toMatchObject({ bill_type: 'Reimbursement' });
  });

  test('cancels an edit, removes a link and changes a currency', async ({ page }) => {
    await openProject(page, 'flat', 'edit/1');
    await fillBill(page, { what: 'Nope' });
    await go(page, 'Cancel');
    await expectRows(table(page), FLAT_ROWS);
    await page.goto('/flat/edit/4');
    await submitBill(page, { link: '' });
    await expect(flash(page)).toContainText('modified');
    await expect(table(page).locator('a.show')).toHaveCount(0);
    await page.goto('/flat/edit/8');
    await expect(page.locator('#original_currency')).toHaveValue('USD');
    await expect(page.locator('#amount')).toHaveValue('50.0');
    await submitBill(page, { currency: 'EUR' });
    await expectBill(page, ['2024-04-25', 'Alice', 'Train tickets', 'Alice, Dave', '€50.00 (€25.00 each)']);
    await expectBalances(page, { ...FLAT_BALANCES, Alice: '+€737.35', Dave: '-€252.50' });
  });

  test('deletes one bill, after a confirmation', async ({ page }) => {
    await openProject(page, 'trip');
    await billRow(page, 'Chalet').getByTitle('delete').click();
    await expect(page.getByText('Are you sure?')).toHaveCount(1);
    await page.reload();
    await deleteBill(page, 'Lift passes');
    await expect(flash(page)).toContainText('deleted');
    await page.reload();
    await expectRows(table(page), [TRIP_ROWS[0], TRIP_ROWS[2]]);
    await expectBalances(page, { Grace: '+400.00', Henry: '-235.00', Ivy: '-165.00', Jack: '0.00' });
    await page.goto('/trip/history');
    await expect(historyEvents(page).first()).toContainText('Bill Lift passes removed Details of the bill Date: 2023-12-29. Payer: Henry. Amount: 240.00.');
  });
});

test.describe('participants', () => {
  test('adds trimmed names, and refuses blank or taken ones', async ({ page }) => {
    await openProject(page, 'trip');
    await addMember(page, '   ');
    await expect(formErrors(page)).toContainText('required');
    await addMember(page, ' Grace ');
    await expect(formErrors(page)).toContainText('already have this participant');
    await addMember(page, '  Alice ');
    await expectBalances(page, { Alice: '0.00', ...TRIP_BALANCES });
    const members = await stored(page, 'trip', '/members');
    expect(members[4]).toMatchObject({ name: 'Alice', weight: 1, activated: true });
    await page.goto('/trip/history');
    await expect(historyEvents(page).first()).toHaveText('Participant Alice added');
    await openProject(page, 'flat');
    await addMember(page, 'Frank');
    await expect(flash(page)).toContainText('Frank has been added');
  });

  test('changes name and weight', async ({ page }) => {
    await openProject(page, 'trip');
    await clickMemberButton(page, 'Henry', 'edit');
    await expect(page.getByLabel('Name')).toHaveValue('Henry');
    await page.getByLabel('Name').fill('Harry');
    await page.getByLabel('Weight').fill('1.5');
    await page.getByRole('button', { name: 'Save' }).click();
    await expectBalances(page, { Grace: '+360.00', Harry: '-162.00', Ivy: '-198.00', Jack: '0.00' });
    await expect(memberRow(page, 'Harry')).toContainText('(x1.5)');
    await expectBill(page, ['2024-01-02', 'Ivy', 'Fondue', 'Harry, Ivy', '70.00 (28.00 each)']);
    await clickMemberButton(page, 'Harry', 'edit');
    await expect(page.getByLabel('Weight')).toHaveValue(/^1\.50?$/);
    await page.getByLabel('Name').fill('Nope');
    await go(page, 'Cancel');
    await expect(memberRow(page, 'Harry')).toBeVisible();
    await page.goto('/trip/history');
    await expect(historyEvents(page).nth(0)).toHaveText('Participant Henry renamed to Harry');
    await expect(historyEvents(page).nth(1)).toHaveText('Participant Henry: weight changed from 1.0 to 1.5');
  });

  test('limits weights, and keeps a deactivated participant so', async ({ page }) => {
    await openProject(page, 'flat');
    const before = await stored(page, 'flat', '/members');
    for (const bad of [{ weight: '0' }, { weight: '-1' }, { weight: '0.09' }, { weight: 'x' }, { name: ' ' }]) {
      expect(await post(page, '/flat/members/3/edit', { name: 'Carol', weight: '2', ...bad })).toBe('/flat/members/3/edit');
    }
    expect(await stored(page, 'flat', '/members')).toEqual(before);
    await post(page, '/flat/members/6/edit', { name: 'Frank', weight: '0,11' });
    expect(await stored(page, 'flat', '/members/6')).toMatchObject({ weight: 0.11, activated: false });
  });

  test('removes someone without bills, and only deactivates others', async ({ page }) => {
    await openProject(page, 'trip');
    await deactivateMember(page, 'Jack');
    await expect(memberRow(page, 'Jack')).toHaveCount(0);
    await deactivateMember(page, 'Ivy');
    await expect(flash(page)).toContainText("'Ivy' has been deactivated");
    await expectBalances(page, { Grace: '+320.00', Henry: '-75.00', Ivy: '-245.00' });
    await expect(page.locator('#payed_for label')).toHaveText(['Grace', 'Henry']);
    await expect(billNames(page)).toHaveCount(3);
    expect(await stored(page, 'trip', '/members')).toMatchObject([{ activated: true }, { activated: true }, { activated: false }]);
    await page.goto('/trip/history');
    await expect(historyEvents(page).nth(0)).toHaveText('Participant Ivy deactivated');
    await expect(historyEvents(page).nth(1)).toHaveText('Participant Jack removed');
  });

  for (const [role, payer, payed_for, balance] of [['payer', '10', '7', '+10.00'], ['ower', '7', '10', '-10.00']]) {
    test(`keeps someone who is only ${role}`, async ({ page }) => {
      await openProject(page, 'trip');
      await post(page, '/trip/add', { date: '2024-01-03', what: 'Tea', amount: '10', payer, payed_for, bill_type: 'Expense' });
      await page.reload();
      await deactivateMember(page, 'Jack');
      await expect(flash(page)).toContainText("'Jack' has been deactivated");
      await expect(memberRow(page, 'Jack').locator('.balance-value')).toHaveText(balance);
    });
  }

  test('reactivates a participant', async ({ page }) => {
    await openProject(page, 'flat');
    await clickMemberButton(page, 'Frank', 'reactivate');
    await expect(flash(page)).toContainText('Frank is part of this project again');
    await page.reload();
    await expect(page.locator('.inactive-member')).toHaveCount(0);
    await expect(checkedOwers(page)).toHaveCount(6);
    await expect(billRow(page, 'Rent')).toContainText('Everyone but Frank');
    await expect(billRow(page, 'Electricity')).toContainText('Bob, Alice, Carol, Dave');
    await page.goto('/flat/history');
    await expect(historyEvents(page).first()).toHaveText('Participant Frank reactivated');
  });

  test('hides a deactivated participant who is settled', async ({ page }) => {
    await openProject(page, 'flat');
    await deleteBill(page, 'Paint');
    await expect(page.locator('td.balance-name')).toHaveCount(5);
    await go(page, 'Statistics');
    await expectRows(table(page), [['Alice'], ['Bob'], ['Carol'], ['Dave'], ['Emma']]);
  });
});

test.describe('reports', () => {
  test('shows the settle plan', async ({ page }) => {
    await openProject(page, 'flat');
    await go(page, 'Settle');
    await expectRows(table(page), [['Emma', 'Bob', '€4.20'], ['Emma', 'Frank', '€60.00'], ['Emma', 'Alice', '€119.55'], ['Dave', 'Alice', '€247.50'], ['Carol', 'Alice', '€365.30']]);
    await expectBalances(page, FLAT_BALANCES);
    await expect(page.locator('.nav-item.active')).toHaveText('Settle');
  });

  test('settles all debts, to the cent', async ({ page }) => {
    await openProject(page, 'trip');
    await post(page, '/trip/add', { date: '2024-01-03', what: 'Tea', amount: '0.25', payer: '7', payed_for: '9', bill_type: 'Expense' });
    await go(page, 'Settle');
    await page.getByText('Register settlement').last().click();
    await expectRows(table(page), [['Henry', 'Grace', '75.00']]);
    await expectBalances(page, { Grace: '+75.00', Henry: '-75.00', Ivy: '0.00', Jack: '0.00' });
    await page.getByText('Register settlement').click();
    await expectBalances(page, { Grace: '0.00', Henry: '0.00', Ivy: '0.00', Jack: '0.00' });
    await expect(page.getByText('Register settlement')).toHaveCount(0);
    await go(page, 'Bills');
    await expect(billNames(page)).toHaveCount(6);
    expect((await stored(page, 'trip', '/bills')).slice(0, 2)).toMatchObject([
      { what: 'Settlement', date: today(), amount: 75, payer_id: 8, owers: [{ id: 7 }], bill_type: 'Reimbursement' },
      { what: 'Settlement', date: today(), amount: 245.25, payer_id: 9, owers: [{ id: 7 }], bill_type: 'Reimbursement' },
    ]);
  });

  test('shows every statistic', async ({ page }) => {
    await openProject(page, 'flat', 'statistics');
    await expect(table(page).locator('th')).toHaveText(['Who?', 'Paid', 'Expenses', 'Direct transfer', 'Received']);
    await expectRows(table(page), [
      ['Alice', '€1,240.00', '-€307.65', '€0.00', '-€200.00'], ['Bob', '€84.60', '-€280.40', '€200.00', '-€0.00'], ['Carol', '€150.00', '-€515.30', '€0.00', '-€0.00'],
      ['Dave', '€39.00', '-€286.50', '€0.00', '-€0.00'], ['Emma', '€45.50', '-€229.25', '€0.00', '-€0.00'], ['Frank', '€90.00', '-€30.00', '€0.00', '-€0.00'],
    ]);
    await expectRows(page.locator('#monthly_stats'), [['April 2024', '€124.50'], ['March 2024', '€0.00'], ['February 2024', '€240.00'], ['January 2024', '€1,284.60']]);
    await expectBalances(page, FLAT_BALANCES);
    await openProject(page, 'club', 'statistics');
    await expectRows(page.locator('#monthly_stats'), [['April 2023', '$2,210.00'], ['March 2023', '$2,635.00'], ['February 2023', '$1,554.00'], ['January 2023', '$806.00']]);
    await openProject(page, 'empty', 'statistics');
    await expect(page.getByRole('heading', { name: 'Expenses by month' })).toBeVisible();
    await expect(page.locator('#monthly_stats td')).toHaveCount(0);
  });

  test('keeps the same month of two years apart', async ({ page }) => {
    await openProject(page, 'trip');
    await post(page, '/trip/add', { date: '2024-12-01', what: 'Tea', amount: '5', payer: '7', payed_for: '9', bill_type: 'Expense' });
    await go(page, 'Statistics');
    await expect(page.locator('#monthly_stats td:nth-child(2)')).toHaveText(['5.00', ...Array(10).fill('0.00'), '70.00', '840.00']);
  });

  test('shows the whole history', async ({ page }) => {
    await openProject(page, 'flat', 'history');
    await expect(historyEvents(page)).toContainText([
      'Participant Frank deactivated', 'Bill Internet: Amount changed from 36.0 to 39.0',
      'Bill Train tickets added Details of the bill Date: 2024-04-25. Payer: Alice. Amount: $50.00. Owers: Alice and Dave.',
      ...['Party groceries', 'Paying back', 'Paint', 'Electricity', 'Internet', 'Groceries', 'Rent'].map((name) => `Bill ${name} added`),
      ...['Frank', 'Emma', 'Dave', 'Carol', 'Alice', 'Bob'].map((name) => `Participant ${name} added`), 'Project Shared flat added',
    ]);
    await expect(historyEvents(page)).toHaveCount(17);
    await expect(page.locator('#history_table td').first()).toHaveText(/May 1, 2024, 9:17:00\sAM/);
    await expect(historyEvents(page).nth(6).locator('a')).toHaveAttribute('href', 'https://example.com/electricity.pdf');
    await page.getByText('Details of the bill (before the change)').click();
    await expect(page.locator('details[open]')).toContainText('Date: 2024-04-03. Payer: Dave. Amount: €36.00. Owers: Bob, Alice, Carol, Dave, and Emma.');
    await expect(page.locator('#history_warnings')).toHaveCount(0);
    await expectBalances(page, FLAT_BALANCES);
  });
});
