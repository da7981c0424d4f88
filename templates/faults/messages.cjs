// What the runner says, in English and Japanese.
'use strict';

/** @param {number} time In milliseconds. */
const minutes = (time) => Math.max(1, Math.round(time / 60_000));
/** A title or a label must not become a command to a CI runner. @param {string} text */
const inert = (text) => text.replace(/\p{Cc}/gu, ' ').replace(/##(vso)?\[/g, '## $1[');

/**
 * @typedef {object} Messages
 * @property {(targets: number, time: number) => string} start
 * @property {(done: number, all: number, time: number, what: string, result: string) => string} progress
 * @property {(title: string) => string} control
 * @property {(counts: Record<string, number>) => string} end
 * @property {(tests: number) => string} absent
 * @property {string} passed
 * @property {string} failed
 * @property {string} notApplied
 * @property {string} nothing
 * @property {string} unhooked
 * @property {string} inVain
 * @property {string} interrupted
 * @property {string} noPlaywright
 * @property {string} usage
 */

/** @type {Messages} */
const en = {
  start: (targets, time) => `Faults to try: ${targets}, in about ${minutes(time)} min. The tests act on the app, so use data that you can throw away.`,
  progress: (done, all, time, what, result) => `[${done}/${all}, about ${minutes(time)} min left] ${inert(what)}: ${result}`,
  control: (title) => `"${title}" without a fault`,
  end: ({ noticed, unnoticed, unclear, left }) => `Faults: ${noticed} noticed, ${unnoticed} unnoticed, ${unclear} unclear, ${left} not tried. Next: othello collect`,
  absent: (tests) => `warning: tests that did not run, or are no longer where they were recorded: ${tests}. If their files have changed, run the suite, collect, analyze and plan again.`,
  passed: 'the test passed',
  failed: 'the test failed',
  notApplied: 'the fault was not applied',
  nothing: 'No fault is left to try.',
  unhooked: 'error: the runner could not hook into this Playwright, so it gives no verdict. It needs Playwright 1.40 or later, with workers that inherit NODE_OPTIONS.',
  inVain: 'error: no test passed, with or without a fault, so there is no verdict. Check that the app runs, and that `npx playwright test` passes here.',
  interrupted: 'Interrupted. Run the same command to go on.',
  noPlaywright: 'error: Playwright is not installed here. Run this in the folder where you run `npx playwright test`.',
  usage: 'Usage: node run.cjs [--shard CURRENT/TOTAL] [-- ARGUMENTS FOR PLAYWRIGHT TEST]',
};

/** @type {Messages} */
const ja = {
  start: (targets, time) => `${targets} 件の故障を試します（約 ${minutes(time)} 分）。テストはアプリを操作するため、捨ててもよいデータを使ってください。`,
  progress: (done, all, time, what, result) => `[${done}/${all}、残り約 ${minutes(time)} 分] ${inert(what)}: ${result}`,
  control: (title) => `故障なしの「${title}」`,
  end: ({ noticed, unnoticed, unclear, left }) => `故障: 検出 ${noticed}、見逃し ${unnoticed}、判定不能 ${unclear}、未試行 ${left}。次: othello collect`,
  absent: (tests) => `warning: ${tests} 件のテストは実行されなかったか、記録時の位置にありません。ファイルを変更した場合は、テストの実行、collect、analyze、plan をやり直してください。`,
  passed: 'テストは成功',
  failed: 'テストは失敗',
  notApplied: '故障を適用できませんでした',
  nothing: '試す故障は残っていません。',
  unhooked: 'error: この Playwright には故障を組み込めないため、判定は行いません。Playwright 1.40 以降で、ワーカーが NODE_OPTIONS を引き継ぐ必要があります。',
  inVain: 'error: 故障の有無にかかわらず成功したテストがないため、判定は行いません。アプリが起動していること、ここで `npx playwright test` が成功することを確認してください。',
  interrupted: '中断しました。同じコマンドで再開できます。',
  noPlaywright: 'error: ここには Playwright がインストールされていません。`npx playwright test` を実行するフォルダーで実行してください。',
  usage: '使い方: node run.cjs [--shard 番号/総数] [-- playwright test の引数]',
};

exports.messages = (/** @type {string} */ lang) => (lang === 'ja' ? ja : en);
