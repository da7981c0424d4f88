// What the explorer says, in English and Japanese.
'use strict';

const { inert, minutes } = require('../hook/runner.cjs');

/**
 * @typedef {{ pages: number, controls: number, heldBack: number }} Counts
 *
 * @typedef {object} Messages
 * @property {(walks: number, time: number) => string} start
 * @property {(number: number, all: number, test: string) => string} walk
 * @property {(number: number, all: number) => string} signedOutWalk
 * @property {(counts: Counts, time: number) => string} progress
 * @property {(counts: Counts, isCutShort: boolean) => string} end
 * @property {(test: string, error: string) => string} failed
 * @property {(test: string) => string} missing
 * @property {(cause: string) => string} noJudge
 * @property {string} nothing
 * @property {string} unhooked
 * @property {string} inVain
 */

/** @type {Messages} */
const en = {
  start: (walks, time) => `Exploring for at most ${minutes(time)} min. Walks: ${walks}. Each runs one of your tests, and then holds back every request that writes.`,
  walk: (number, all, test) => `[${number}/${all}] From ${inert(test)}`,
  signedOutWalk: (number, all) => `[${number}/${all}] Signed out`,
  progress: ({ pages, controls }, time) => `  Pages opened: ${pages}. Controls operated: ${controls}. At most ${minutes(time)} min left`,
  end: ({ pages, controls, heldBack }, isCutShort) =>
    `Pages opened: ${pages}. Controls operated: ${controls}. Writes held back: ${heldBack}.${isCutShort ? ' The time is up; run the same command to go on.' : ''} Next: othello collect`,
  failed: (test, error) => `warning: the walk from ${inert(test)} stopped: ${inert(error)}`,
  missing: (test) => `warning: Playwright does not find ${inert(test)}, so no walk starts there. If it was renamed or removed, run the suite, collect, analyze and plan again.`,
  noJudge: (cause) => `error: the explorer cannot ask Othello what is safe: ${inert(cause)}. Run this in the folder where you ran \`othello plan\`, with othello on the PATH or named by OTHELLO_BINARY.`,
  nothing: 'This exploration has finished. Run `othello plan --explore` for a new one.',
  unhooked: 'error: the explorer could not hook into this Playwright. It needs Playwright 1.43 or later, with workers that inherit NODE_OPTIONS.',
  inVain: 'error: no test got as far as a page of the app, so nothing was explored. Check that the app runs, and that `npx playwright test` passes here.',
};

/** @type {Messages} */
const ja = {
  start: (walks, time) => `最長 ${minutes(time)} 分間、${walks} 回に分けて探索します。毎回テストを 1 件実行し、その後の書き込みリクエストはすべて止めます。`,
  walk: (number, all, test) => `[${number}/${all}] ${inert(test)} の続きから`,
  signedOutWalk: (number, all) => `[${number}/${all}] ログインなし`,
  progress: ({ pages, controls }, time) => `  開いたページ ${pages}、操作したコントロール ${controls}、残り最長 ${minutes(time)} 分`,
  end: ({ pages, controls, heldBack }, isCutShort) =>
    `開いたページ ${pages}、操作したコントロール ${controls}、止めた書き込み ${heldBack}。${isCutShort ? '時間切れです。同じコマンドで続きを探索できます。' : ''}次: othello collect`,
  failed: (test, error) => `warning: ${inert(test)} からの探索が止まりました: ${inert(error)}`,
  missing: (test) => `warning: Playwright が ${inert(test)} を見つけられないため、そこからは探索しません。名前の変更や削除をした場合は、テストの実行、collect、analyze、plan をやり直してください。`,
  noJudge: (cause) => `error: 安全な操作を Othello に問い合わせできません（${inert(cause)}）。\`othello plan\` を実行したフォルダーで、othello を PATH に入れるか OTHELLO_BINARY に指定して実行してください。`,
  nothing: 'この探索は完了しています。新しく探索するには `othello plan --explore` を実行してください。',
  unhooked: 'error: この Playwright には探索を組み込めません。Playwright 1.43 以降で、ワーカーが NODE_OPTIONS を引き継ぐ必要があります。',
  inVain: 'error: アプリのページまで進んだテストがないため、何も探索していません。アプリが起動していること、ここで `npx playwright test` が成功することを確認してください。',
};

/** @param {import('./plan.cjs').Test} test */
exports.nameOf = (test) => [test.file, ...test.titles].join(' › ');
exports.messages = (/** @type {string} */ lang) => (lang === 'ja' ? ja : en);
