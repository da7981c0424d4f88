import { expect } from '../../../../support/test.js';
import { PASSWORD, addAddress, download, follow, logIn, pick, row, rows, signIn, signOut, submit } from '../../helpers.js';
import { as, go, refuse, save, send, set } from './forms.js';
import { lists, read, same, shows } from './recorded.js';

const ME = '/devconf/me/';
const S = `${ME}submissions/`;

as('rita', 'scores, rescores and abstains', async (p) => {
  await save(p, 'submissions/ALERT9/reviews/', { score_1: '2', score_5: '15', question_4: 'Slow down', text: 'Fine' });
  await go(p, 'submissions/TYPES7/reviews/');
  await row(p, 'A fresh angle').getByText('Edit').click();
  await save(p, null, { score_1: '1', text: 'Changed my mind' }, 'Save and next');
  await expect(p).toHaveURL(/INDEX3/);
  await save(p, null, {}, 'Abstain');
  await shows(p, 'submissions/ALERT9/reviews/', 'reviews/');
  await signIn(p, 'manager');
  await lists(p, 'reviews/');
});
as('rita', 'reviews in bulk and deletes a review', async (p) => {
  await go(p, 'reviews/bulk/');
  await set(p, { 'ALERT9-score_1': '3', 'ALERT9-score_5': '14', 'ALERT9-text': 'In bulk' });
  await Promise.all([p.waitForResponse((r) => r.request().method() === 'POST'), row(p, 'Alerts').locator('.bulk-review-save').click()]);
  await go(p, 'submissions/TYPES7/reviews/');
  await follow(p.locator('main a[href*="reviews/"][href*=delete]').first());
  await save(p, null);
  await shows(p, 'reviews/bulk/', 'reviews/');
});
as('alice', 'edits a proposal', async (p) => {
  await refuse(p, `${S}TYPES7/`, { abstract: '' });
  await save(p, `${S}TYPES7/`, { abstract: 'Short', description: 'Long', notes: 'Note', submission_type: 'Workshop', track: 'Data', do_not_record: true, question_1: '1', question_2: '7' });
  await shows(p, `${S}TYPES7/`);
  await signIn(p, 'manager');
  await shows(p, 'submissions/TYPES7/history/', 'cfp/questions/1/');
});
as('alice', 'withdraws and discards', async (p) => {
  await save(p, `${S}TYPES7/withdraw`, {}, 'Withdraw');
  await save(p, `${S}DRAFT5/discard`);
  await shows(p, S, `${S}TYPES7/`);
});
as('alice', 'submits her draft', async (p) => {
  await go(p, `${S}DRAFT5/`);
  await set(p, { abstract: 'Done', question_1: '1' });
  await follow(p.locator('button[value=dedraft]'));
  await shows(p, S);
});
as('alice', 'invites a co-speaker and retracts', async (p) => {
  await save(p, `${S}TYPES7/invite`, { speaker: 'grace@example.com' }, 'Send');
  await shows(p, `${S}TYPES7/`);
  await refuse(p, `${S}TYPES7/invite`, { speaker: 'grace@example.com' }, 'Send');
  await go(p, `${S}TYPES7/`);
  await follow(p.locator('form[action*=retract] button, a[href*=retract]').first());
  await shows(p, `${S}TYPES7/`);
});
as('alice', 'changes her profile', async (p) => {
  await refuse(p, ME, { biography: '' });
  await save(p, ME, { name: 'Ali', biography: 'Compilers' });
  await save(p, ME, { question_3: 'Fish' });
  await shows(p, ME, '/devconf/speaker/ALICE/');
});
as('alice', 'changes her login', async (p) => {
  const password = 'new-Harbour-97531';
  await refuse(p, ME, { old_password: 'wrong', password, password_repeat: password });
  await refuse(p, ME, { old_password: PASSWORD, password, password_repeat: `${password}x` });
  await refuse(p, ME, { old_password: PASSWORD, email: 'BRUNO@example.com' });
  await save(p, ME, { old_password: PASSWORD, email: 'ali@example.com', password, password_repeat: password });
  await signOut(p);
  await go(p, '/devconf/login/');
  await logIn(p, 'ali', password);
  await shows(p, S);
});
as('farid', 'deletes his account', async (p) => {
  await go(p, ME);
  await submit(p, 'Delete my account');
  await save(p, null, { really: true }, 'Delete my account');
  await go(p, '/devconf/login/');
  await logIn(p, 'farid');
  await expect(p.getByText('No user account matches')).toBeVisible();
});
as('elena', 'confirms and signs out', async (p) => {
  await save(p, `${S}STREAM/confirm`, {}, 'Confirm');
  await shows(p, S);
  await Promise.all([p.waitForEvent('load'), p.locator('form[action*=logout] button').first().dispatchEvent('click')]);
  await go(p, S);
  await expect(p).toHaveURL(/login/);
});
as('carla', 'submits with an access code', async (p) => {
  await go(p, '/devconf/submit/?access_code=EXPIRED');
  same('expired', (await p.locator('.alert, [name=submission_type] option').allTextContents()).join('|').replace(/\s+/g, ' '));
  await refuse(p, '/devconf/submit/?access_code=KEYNOTE', { title: '' }, 'Continue');
  await send(p, { title: 'Big ideas', track: 'Data', abstract: 'Big', description: 'Bigger', notes: 'Hush', do_not_record: true }, 'Continue');
  await send(p, { question_1: '3', question_3: 'Rice' }, 'Continue');
  await send(p, { biography: 'Keynoter' }, 'Submit proposal');
  const link = await row(p, 'Big ideas').getByRole('link').first().getAttribute('href');
  same('proposal', (await read(p, link!)).replaceAll(link!, 'LINK/'));
  await shows(p, ME);
  await signIn(p, 'manager');
  await lists(p, 'cfp/access-codes/', 'cfp/types/');
});
as('carla', 'saves a draft that organisers cannot see', async (p) => {
  await go(p, '/devconf/submit/');
  await set(p, { title: 'Half an idea', track: 'Web', abstract: 'Half' });
  await follow(p.locator('button[value=draft]:visible').first());
  await go(p, S);
  await expect(row(p, 'Half an idea')).toBeVisible();
  await signIn(p, 'manager');
  await go(p, 'submissions/');
  await expect(rows(p)).toHaveCount(12);
});
as('', 'registers while submitting', async (p) => {
  const password = 'new-Harbour-97531';
  await go(p, '/devconf/submit/');
  await send(p, { title: 'First talk', track: 'Web', abstract: 'Hello' }, 'Continue');
  await send(p, { question_1: '1' }, 'Continue');
  const account = { register_name: 'Nina', register_email: 'nina@example.com', register_password: password, register_password_repeat: password };
  await refuse(p, null, { ...account, register_email: 'Alice@example.com' }, 'Continue');
  await refuse(p, null, { ...account, register_password_repeat: 'other-Harbour-1' }, 'Continue');
  await send(p, account, 'Continue');
  await send(p, { biography: 'New here' }, 'Submit proposal');
  await expect(row(p, 'First talk')).toContainText('submitted');
  await go(p, `${ME}mails/`);
  await expect(p.locator('main')).toContainText('Your proposal: First talk');
});
as('', 'leaves feedback that organisers read', async (p) => {
  await go(p, '/pastconf/talk/LOGS24/feedback/');
  await send(p, { review: 'Loved the demo.' }, 'Send');
  await signIn(p, 'manager');
  await shows(p, '/orga/event/pastconf/submissions/LOGS24/feedback/');
});
as('rita', 'changes her account', async (p) => {
  await save(p, '/orga/me', { locale: 'English' });
  await p.locator('#id_name').first().fill('Rita R');
  await follow(p.locator('form', { has: p.locator('[name=locale]') }).getByRole('button', { name: 'Save' }));
  await signIn(p, 'manager');
  await lists(p, 'submissions/TYPES7/reviews/');
});
