// What the runner says, in English and Japanese.
'use strict';

/** @param {number} time In milliseconds. */
const minutes = (time) => Math.max(1, Math.round(time / 60_000));
/** A title, a label or a line of an error must not become a command to a CI runner. @param {string} text */
const inert = (text) => text.replace(/\p{Cc}/gu, ' ').replace(/^(\s*):(?=:)/, '$1: ').replace(/##(vso)?\[/g, '## $1[');

/**
 * @typedef {object} Messages
 * @property {(targets: number, time: number) => string} start
 * @property {(done: number, all: number, time: number, what: string, result: string) => string} progress
 * @property {(title: string) => string} control
 * @property {(test: string) => string} flaky
 * @property {(counts: Record<string, number>) => string} end
 * @property {(tests: string[], cause: string) => string} absent
 * @property {Record<import('./journal.cjs').Absence, string>} causes
 * @property {(error: string | undefined) => string} notStarted
 * @property {(signal: string) => string} killed
 * @property {(name: string) => string} noConfig
 * @property {string} passed
 * @property {string} failed
 * @property {string} notApplied
 * @property {string} nothing
 * @property {string} unhooked
 * @property {string} inVain
 * @property {string} interrupted
 * @property {(folder: string) => string} noPlaywright
 * @property {string} usage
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
  notStarted: (error) => `error: Playwright could not start the tests. ${error ? `The cause is: ${inert(error)}` : 'It gives the cause above.'}`,
  killed: (signal) => `error: Playwright was killed by the signal ${signal}. Run the same command to go on.`,
  noConfig: (name) => `error: the tests were recorded with the config ${inert(name)}, which is not here. Run this in the project's folder, or name the config with \`-- --config PATH\`.`,
  passed: 'the test passed',
  failed: 'the test failed',
  notApplied: 'the fault was not applied',
  nothing: 'No fault is left to try.',
  unhooked: 'error: the runner could not hook into this Playwright, so it gives no verdict. It needs Playwright 1.40 or later, with workers that inherit NODE_OPTIONS.',
  inVain: 'error: no test passed, with or without a fault, so there is no verdict. Their errors are above. Check that the app runs, and that `npx playwright test` passes here.',
  interrupted: 'Interrupted. Run the same command to go on.',
  noPlaywright: (folder) => `error: Playwright is not installed in ${inert(folder)}. Install the project's packages, and run this in the folder where you run \`npx playwright test\`.`,
  usage: 'Usage: node run.cjs [--shard CURRENT/TOTAL] [-- ARGUMENTS FOR PLAYWRIGHT TEST]',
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
  notStarted: (error) => `error: Playwright がテストを開始できませんでした。${error ? `原因: ${inert(error)}` : '原因は上に表示されています。'}`,
  killed: (signal) => `error: Playwright がシグナル ${signal} で強制終了されました。同じコマンドで再開できます。`,
  noConfig: (name) => `error: テストの記録に使われた設定ファイル ${inert(name)} が見つかりません。プロジェクトのフォルダーで実行するか、\`-- --config パス\` で指定してください。`,
  passed: 'テストは成功',
  failed: 'テストは失敗',
  notApplied: '故障を適用できませんでした',
  nothing: '試す故障は残っていません。',
  unhooked: 'error: この Playwright には故障を組み込めないため、判定は行いません。Playwright 1.40 以降で、ワーカーが NODE_OPTIONS を引き継ぐ必要があります。',
  inVain: 'error: 故障の有無にかかわらず成功したテストがないため、判定は行いません。エラーは上に表示されています。アプリが起動していること、ここで `npx playwright test` が成功することを確認してください。',
  interrupted: '中断しました。同じコマンドで再開できます。',
  noPlaywright: (folder) => `error: ${inert(folder)} には Playwright がインストールされていません。プロジェクトのパッケージをインストールし、\`npx playwright test\` を実行するフォルダーで実行してください。`,
  usage: '使い方: node run.cjs [--shard 番号/総数] [-- playwright test の引数]',
};

exports.inert = inert;
exports.messages = (/** @type {string} */ lang) => (lang === 'ja' ? ja : en);
