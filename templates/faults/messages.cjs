// What the runner says, in English and Japanese.
'use strict';

const { inert, minutes } = require('../hook/runner.cjs');

/**
 * @typedef {object} Messages
 * @property {(targets: number, time: number) => string} start
 * @property {(done: number, all: number, time: number, what: string, result: string) => string} progress
 * @property {(title: string) => string} control
 * @property {(test: string) => string} flaky
 * @property {(counts: Record<string, number>) => string} end
 * @property {(tests: string[], cause: string) => string} absent
 * @property {Record<import('./journal.cjs').Absence, string>} causes
 * @property {string} passed
 * @property {string} failed
 * @property {string} notApplied
 * @property {string} nothing
 * @property {string} unhooked
 * @property {string} inVain
 */

/** @type {Messages} */
const en = {
  start: (targets, time) => `Faults to try: ${targets}, in about ${minutes(time)} min. The tests act on the app, so use data that you can throw away.`,
  progress: (done, all, time, what, result) => `[${done}/${all}, about ${minutes(time)} min left] ${inert(what)}: ${result}`,
  control: (title) => `"${title}" without a fault`,
  flaky: (test) => `warning: ${inert(test)} both passed and failed under the same conditions, so it proves nothing.`,
  end: ({ noticed, unnoticed, unclear, left }) => `Faults: ${noticed} noticed, ${unnoticed} unnoticed, ${unclear} unclear, ${left} not tried. Next: othello collect`,
  absent: (tests, cause) => `warning: no fault was tried on ${tests.length} of the tests, such as ${inert(tests[0])}. ${cause}`,
  causes: {
    moved: 'They are on other lines than when they were recorded, so their files have changed. Run the suite, collect, analyze and plan again.',
    missing: 'Playwright does not find them. If they were renamed or removed, run the suite, collect, analyze and plan again. Otherwise the config, a variable or an argument after `--` leaves them out.',
    skipped: 'They are skipped in this run. Set the same environment variables as when they were recorded.',
    setup: 'A setup test that they depend on failed, with the error above.',
    not_run: 'Playwright found them, but did not run them. Check that `npx playwright test` passes here.',
  },
  passed: 'the test passed',
  failed: 'the test failed',
  notApplied: 'the fault was not applied',
  nothing: 'No fault is left to try.',
  unhooked: 'error: the runner could not hook into this Playwright, so it gives no verdict. It needs Playwright 1.40 or later, with workers that inherit NODE_OPTIONS.',
  inVain: 'error: no test passed, with or without a fault, so there is no verdict. Their errors are above. Check that the app runs, and that `npx playwright test` passes here.',
};

/** @type {Messages} */
const ja = {
  start: (targets, time) => `${targets} 件の故障を試します（約 ${minutes(time)} 分）。テストはアプリを操作するため、捨ててもよいデータを使ってください。`,
  progress: (done, all, time, what, result) => `[${done}/${all}、残り約 ${minutes(time)} 分] ${inert(what)}: ${result}`,
  control: (title) => `故障なしの「${title}」`,
  flaky: (test) => `warning: ${inert(test)} は同じ条件で成功も失敗もしたため、実証には使えません。`,
  end: ({ noticed, unnoticed, unclear, left }) => `故障: 検出 ${noticed}、見逃し ${unnoticed}、判定不能 ${unclear}、未試行 ${left}。次: othello collect`,
  absent: (tests, cause) => `warning: ${tests.length} 件のテストには故障を試せませんでした（例: ${inert(tests[0])}）。${cause}`,
  causes: {
    moved: '記録時とは行が異なるため、ファイルが変更されています。テストの実行、collect、analyze、plan をやり直してください。',
    missing: 'Playwright がそのテストを見つけられません。名前の変更や削除をした場合は、テストの実行、collect、analyze、plan をやり直してください。そうでなければ、設定、環境変数、`--` の後の引数で除外されていないか確認してください。',
    skipped: 'この実行ではスキップされています。記録時と同じ環境変数を設定してください。',
    setup: '依存するセットアップのテストが失敗しました。エラーは上に表示されています。',
    not_run: 'Playwright はそのテストを見つけましたが、実行しませんでした。ここで `npx playwright test` が成功することを確認してください。',
  },
  passed: 'テストは成功',
  failed: 'テストは失敗',
  notApplied: '故障を適用できませんでした',
  nothing: '試す故障は残っていません。',
  unhooked: 'error: この Playwright には故障を組み込めないため、判定は行いません。Playwright 1.40 以降で、ワーカーが NODE_OPTIONS を引き継ぐ必要があります。',
  inVain: 'error: 故障の有無にかかわらず成功したテストがないため、判定は行いません。エラーは上に表示されています。アプリが起動していること、ここで `npx playwright test` が成功することを確認してください。',
};

exports.messages = (/** @type {string} */ lang) => (lang === 'ja' ? ja : en);
