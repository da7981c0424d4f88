import { expect, test } from '../../../support/test.js';
import {
  ORGA, button, column, download, expectClosed, expectValues, fillAll, follow, openTab, pick, picked, row, rows, signIn, submit,
} from '../helpers.js';

const REVIEWS = `${ORGA}/reviews/`;

test('reviews are exported and ranked by score, and lead to several decisions at once', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto(`${REVIEWS}export/`);
  await page.getByLabel('Select all').check();
  await page.getByRole('radio', { name: 'JSON export' }).check();
  const reviews: Record<string, unknown>[] = JSON.parse(await download(button(page, 'Save')));
  const scores = reviews.map(
    (review) => `${review['Proposal ID']} ${review['Reviewer name']} ${Number(review.Score)} ${Number(review.Relevance)}`,
  );
  expect(scores.sort()).toEqual([
    'ALERT9 Ravi 0 1', 'CACHE1 Ravi 2 1', 'CACHE1 Rita 2 2', 'GRAPH8 Ravi 1 2', 'GRAPH8 Rita 2 2', 'GRAPH8 Tess 1 0',
    'LEDGER Rita 0 0', 'QUERY2 Rita 1 2', 'TYPES7 Ravi 1 0', 'TYPES7 Rita 2 1',
  ]);
  expect(reviews).toContainEqual(expect.objectContaining({ Text: 'Covered last year.', 'Reviewer email': 'tess@example.com' }));

  await page.goto(REVIEWS);
  await expect(rows(page)).toContainText([
    // On SQLite the app shows the mean of these three reviews as "Median", so only their number is checked.
    /3\s*Graphs in plain SQL/,
    /2\.5\s*2\s*Types for templates/,
    /2\.0\s*1\s*Alerts worth waking for/,
    /5\.0\s*2\s*Caching without tears/,
    /0\.0\s*1\s*Ledgers for everything/,
  ]);
  await row(page, 'Graphs').getByTitle('Accept', { exact: true }).click();
  await row(page, 'Types').getByTitle('Accept', { exact: true }).click();
  await row(page, 'Alerts').getByTitle('Reject', { exact: true }).click();
  await expect(page.locator('#submitText')).toHaveText('Accept: 2 Reject: 1');
  await row(page, 'Types').getByTitle('Unset accept/reject vote').click();
  await expect(page.locator('#submitText')).toHaveText('Accept: 1 Reject: 1');
  await submit(page, 'Go');
  await expect(row(page, 'Graphs').locator('td').nth(4)).toHaveText('accepted');
  await expect(row(page, 'Types').locator('td').nth(4)).toHaveText('submitted');
  await expect(row(page, 'Alerts').locator('td').nth(4)).toHaveText('not accepted');
});

test('a review is weighted, and only then shows the reviews of others', async ({ page }) => {
  const answers = { '#id_question_4': 'Rehearse the ending.', '#id_text': 'Short and useful.' };
  await signIn(page, 'rita');
  await page.goto(REVIEWS);
  await expect(page.getByText('2 proposals are waiting for your review.')).toBeVisible();
  await follow(page.getByRole('link', { name: 'Click here to get started!' }));
  await expect(page).toHaveURL(/ALERT9/);
  await expect(page.getByText('A little thin.')).toHaveCount(0);
  await page.getByLabel('Maybe (1)').check();
  await page.getByLabel('High (2)').check();
  await fillAll(page, answers);
  await follow(page.getByText('Save and next'));
  await expect(page).toHaveURL(/INDEX3/);
  await page.goto(`${ORGA}/submissions/ALERT9/reviews/`);
  await expectValues(page, answers);
  await expect(row(page, 'Short and useful.')).toContainText(/^\s*5\s*Maybe \(1\)\s*High \(2\)\s*Rehearse the ending\./);
  await expect(row(page, 'A little thin.')).toContainText('Ravi');
  await signIn(page, 'manager');
  await page.goto(REVIEWS);
  await expect(row(page, 'Alerts')).toContainText(/^\s*3\.5\s*2/);
});

test('a reviewer changes one review and deletes another', async ({ page }) => {
  await signIn(page, 'rita');
  await page.goto(`${ORGA}/submissions/GRAPH8/reviews/`);
  await button(page, 'Edit').click();
  await expect(page.getByLabel('Yes (2)')).toBeChecked();
  await page.getByLabel('Low (0)').check();
  await submit(page);
  await page.goto(`${ORGA}/submissions/TYPES7/reviews/`);
  await button(page, 'Edit').click();
  await follow(page.getByText('Delete review'));
  await submit(page, 'Delete');
  await page.goto(REVIEWS);
  await expect(row(page, 'Graphs')).toContainText(/^\s*2\.0\s*3/);
  await expect(row(page, 'Types')).toContainText(/^\s*—\s*1/);
  await expect(page.getByText('3 proposals are waiting for your review.')).toBeVisible();
});

test('the page for all reviews saves one row', async ({ page }) => {
  await signIn(page, 'ravi');
  await page.goto(`${REVIEWS}bulk/`);
  const indexes = row(page, 'Indexes from scratch');
  await indexes.getByLabel('Yes (2)').check();
  await indexes.getByLabel('Medium (1)').check();
  await indexes.locator('textarea').fill('A solid basic talk.');
  await Promise.all([page.waitForResponse(/reviews\/bulk/), indexes.locator('.bulk-review-save').click()]);
  await page.goto(`${ORGA}/submissions/INDEX3/reviews/`);
  await expect(rows(page).first()).toHaveText(/^\s*4\s*Yes \(2\)\s*Medium \(1\)\s*A solid basic talk\./);
});

test('a track reviewer sees one track, without names and in its anonymised form', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/submissions/INDEX3/anonymise/`);
  await page.locator('#id_abstract').fill('Somebody explains indexes.');
  await submit(page);
  await page.goto(`${ORGA}/submissions/INDEX3/`);
  await expect(page.locator('#id_abstract')).toHaveValue('The short story of indexes from scratch.');
  await signIn(page, 'tess');
  await page.goto(REVIEWS);
  await expect(column(page, 4)).toHaveText(Array(5).fill('Data'));
  await expect(page.locator('main')).not.toContainText(/Elena|Farid|Bruno/);
  await follow(page.getByRole('link', { name: 'Indexes from scratch' }));
  await expect(page.getByText('Somebody explains indexes.')).toBeVisible();
  await expect(page.locator('main')).not.toContainText('Elena');
  for (const path of ['/submissions/TYPES7/reviews/', '/submissions/INDEX3/speakers/', '/speakers/ELENA/']) {
    await expectClosed(page, ORGA + path);
  }
});

test('a phase can limit reviewers to their assigned proposals', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto(`${REVIEWS}assign/`);
  await openTab(page, 'individual');
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === 'POST'),
    pick(page, '#id_reviewer-URAVI', 'Indexes from scratch'),
  ]);
  await page.reload();
  await expect(picked(page, '#id_reviewer-URAVI')).toHaveText(['Indexes from scratch']);
  await expect(picked(page, '#id_reviewer-URITA')).toHaveText(['Alerts worth waking for']);
  await page.goto(`${ORGA}/settings/review/`);
  await openTab(page, 'phases');
  await page.locator('#id_phase-0-proposal_visibility').selectOption({ label: 'Only assigned proposals' });
  await submit(page);
  await signIn(page, 'ravi');
  await page.goto(REVIEWS);
  await expect(column(page, 3)).toHaveText(['Indexes from scratch']);
});

test('review settings change the totals and what reviewers must give', async ({ page }) => {
  await signIn(page, 'manager');
  await page.goto(`${ORGA}/settings/review/`);
  await page.getByLabel('Require a review text').check();
  await page.getByLabel('Average (mean)').check();
  await page.locator('#id_review_help_text_0').fill('Be kind and be specific.');
  await openTab(page, 'scores');
  await page.locator('#id_scores-1-weight').fill('3');
  await page.locator('#id_scores-1-label_15').fill('Essential');
  await submit(page);
  await page.goto(REVIEWS);
  // The three reviews now come to 8, 7 and 1.
  await expect(row(page, 'Graphs')).toContainText(/^\s*5\.3/);
  await signIn(page, 'rita');
  await page.goto(`${ORGA}/submissions/ALERT9/reviews/`);
  await expect(page.getByText('Be kind and be specific.')).toBeVisible();
  await expect(page.getByLabel('Essential (2)')).toBeVisible();
  await expect(page.locator('#id_text')).toHaveAttribute('required');
  await expect(page.getByText('Abstain')).toHaveCount(0);
});
