// The package's reporter, with a clock around all that it does.
'use strict';

const { appendFileSync } = require('node:fs');

const loading = performance.now();
const Reporter = require('../../npm/othello-coverage/reporter.js');
let earlierMs = performance.now() - loading;

module.exports = class extends Reporter {
  onTestBegin() {
    const began = performance.now();
    super.onTestBegin();
    earlierMs += performance.now() - began;
  }

  /** @param {import('@playwright/test/reporter').FullResult} result */
  async onEnd(result) {
    const began = performance.now();
    const outcome = await super.onEnd(result);
    appendFileSync('reporter.ms', `${Math.round(earlierMs + performance.now() - began)}\n`);
    return outcome;
  }
};
