import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { CACHE } from '../../support/paths.js';
import { expect } from '../../support/test.js';

export const ADMIN_PASSWORD = 'corpus-demo-2468';

/** Sends a form without drawing it, and returns the path that the app answers from. */
export async function post(page: Page, path: string, fields: Record<string, string> = {}) {
  // A late image would bring back an older session cookie.
  await page.waitForLoadState();
  const home = await (await page.request.get('/')).text();
  const token = /name="csrf_token"[^>]*value="([^"]+)"/.exec(home)?.[1] ?? '';
  const response = await page.request.post(path, { form: { csrf_token: token, ...fields } });
  return new URL(response.url()).pathname;
}

export async function signIn(page: Page, project: string) {
  await post(page, '/authenticate', { id: project, password: `${project}-code` });
}

export async function signInAsAdmin(page: Page) {
  await post(page, '/admin', { admin_password: ADMIN_PASSWORD });
}

/** Signs in to a project and opens one of its pages. */
export async function openProject(page: Page, project: string, path = '') {
  await signIn(page, project);
  await page.goto(`/${project}/${path}`);
}

export async function signInWithForm(page: Page, project: string, code = `${project}-code`) {
  await page.goto('/');
  // The two forms of the home page share the code's id, so its label is ambiguous.
  const form = page.locator('#authentication-form');
  await form.getByLabel('Project identifier').fill(project);
  await form.locator('[name=password]').fill(code);
  await form.getByRole('button', { name: 'Log in' }).click();
}

/** Leaves the page first, because every response that it still awaits sets the cookie again. */
export async function becomeVisitor(page: Page) {
  await page.goto('about:blank');
  await page.context().clearCookies();
}

export const flash = (page: Page) => page.locator('.flash');
export const formErrors = (page: Page) => page.locator('p.alert-danger');
export const projectMenu = (page: Page) => page.locator('#navbarProjectsLinks');
export const billNames = (page: Page) => page.locator('#bill_table tbody td:nth-child(3)');
export const memberRow = (page: Page, name: string) => page.locator('.balance tr', { hasText: name });
export const historyEvents = (page: Page) => page.locator('.history_text');

export function billRow(page: Page, what: string) {
  return page.locator('#bill_table tbody tr').filter({ has: page.getByRole('cell', { name: what, exact: true }) });
}

export async function chooseFromProjectMenu(page: Page, item: string) {
  await page.waitForLoadState();
  await projectMenu(page).click();
  await page.locator('.projects-item .dropdown-item', { hasText: item }).click();
  await page.waitForLoadState();
}

/** The dialog moves the focus once it has slid in, which would misplace text typed earlier. */
export async function billDialog(page: Page) {
  const dialog = page.locator('#bill-form');
  await expect(dialog.getByLabel('What?')).toBeFocused();
  return dialog;
}

export async function openBillDialog(page: Page) {
  await page.waitForLoadState();
  await page.getByRole('link', { name: 'Add a new bill' }).click();
  return billDialog(page);
}

interface Bill {
  date?: string;
  what?: string;
  payer?: string;
  amount?: string;
  owers?: string[];
  currency?: string;
  type?: string;
  link?: string;
}

/** Fills the given fields of a bill's form, and leaves the others as they are. */
export async function fillBill(form: Page | Locator, bill: Bill) {
  if (bill.date !== undefined) await form.getByLabel('When?').fill(bill.date);
  if (bill.what !== undefined) await form.getByLabel('What?').fill(bill.what);
  if (bill.payer) await form.getByLabel('Who paid?').selectOption({ label: bill.payer });
  if (bill.amount !== undefined) await form.getByLabel('How much?').fill(bill.amount);
  if (bill.owers) {
    await form.getByRole('link', { name: 'No one' }).click();
    for (const name of bill.owers) {
      await form.getByRole('checkbox', { name }).check();
    }
  }
  if (bill.currency || bill.type || bill.link !== undefined) await form.getByText('More options').click();
  if (bill.currency) await form.getByLabel('Currency').selectOption(bill.currency);
  if (bill.type) await form.getByLabel('Bill Type').selectOption(bill.type);
  if (bill.link !== undefined) await form.getByLabel('External link').fill(bill.link);
}

export async function submitBill(form: Page | Locator, bill: Bill) {
  await fillBill(form, bill);
  await form.getByRole('button', { name: 'Submit', exact: true }).click();
}

export async function deleteBill(page: Page, what: string) {
  await page.waitForLoadState();
  await billRow(page, what).getByTitle('delete').click();
  await billRow(page, what).getByText('Are you sure?').click();
}

export async function addMember(page: Page, name: string) {
  await page.getByPlaceholder('Add participant').fill(name);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
}

/** A participant's buttons show only under the pointer. */
export async function clickMemberButton(page: Page, member: string, name: string) {
  await page.waitForLoadState();
  await memberRow(page, member).hover();
  await memberRow(page, member).getByRole('button', { name, exact: true }).click();
}

export async function deactivateMember(page: Page, member: string) {
  await clickMemberButton(page, member, 'deactivate');
  await clickMemberButton(page, member, 'you sure?');
}

export async function saveSettings(page: Page, code: string) {
  await page.getByLabel('Current private code').fill(code);
  await page.getByRole('button', { name: 'Save changes' }).click();
}

export async function deleteProject(page: Page, code: string) {
  await page.waitForLoadState();
  const form = page.locator('#delete-project');
  await form.locator('[name=password]').fill(code);
  await form.getByRole('button', { name: 'Delete project' }).click();
  await form.getByRole('button', { name: 'Are you sure?' }).click();
}

export async function typeInvitees(page: Page, addresses: string[]) {
  for (const address of addresses) {
    await page.locator('#emails_tag').fill(address);
    await page.locator('#emails_tag').press(',');
  }
}

/** Checks the date, payer, name, owers and amount of a bill. */
export async function expectBill(page: Page, cells: string[]) {
  await expect(billRow(page, cells[2]).locator('td:not(.bill-actions)')).toHaveText(cells);
}

/** Checks every row of the sidebar, in order. */
export async function expectBalances(page: Page, balances: Record<string, string>) {
  await expect(page.locator('td.balance-name')).toContainText(Object.keys(balances));
  await expect(page.locator('td.balance-value')).toHaveText(Object.values(balances));
}

/** Checks every row of a table, in as many columns as the expected rows have. */
export async function expectRows(table: Locator, rows: string[][]) {
  await expect(table.locator(`tbody td:nth-child(-n+${rows[0].length})`)).toHaveText(rows.flat());
}

export async function download(page: Page, section: 'Bill items' | 'Settle plans', format: 'JSON' | 'CSV') {
  const started = page.waitForEvent('download');
  await page.locator('.list-group-item', { hasText: section }).getByRole('link', { name: format }).click();
  const file = await started;
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

export function sentMail(): { to: string[]; subject: string; body: string }[] {
  const lines = readFileSync(join(CACHE, 'data', 'ihatemoney', 'outbox.jsonl'), 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** The path of the first link in a mail, without the full stop that ends its sentence. */
export function linkIn(body: string) {
  const { pathname, search } = new URL(/http:\S+[^.\s]/.exec(body)?.[0] ?? '');
  return pathname + search;
}
