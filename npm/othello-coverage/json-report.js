// A run in the form of Playwright's JSON report, with the fields that `othello collect` reads.
'use strict';

/** @import { FullConfig, FullResult, Suite, TestCase, TestError } from '@playwright/test/reporter' */

/** @param {TestError | undefined} error */
const errorOf = (error) => error && { message: error.message, value: error.value };

/**
 * The settings of a `use` that decide what a page shows. Others may hold secrets, and stay here.
 * @param {Record<string, any>} use
 */
function emulationOf(use = {}) {
  const colorScheme = use.colorScheme !== undefined ? use.colorScheme : use.contextOptions?.colorScheme;
  const hasTouch = use.hasTouch ?? use.contextOptions?.hasTouch;
  // A fixture may stand in the place of a value.
  return {
    ...((typeof colorScheme === 'string' || colorScheme === null) && { colorScheme }),
    ...(typeof hasTouch === 'boolean' && { hasTouch }),
  };
}

/**
 * What `test.use` sets for a suite's tests. Playwright has no public word for it.
 * @param {Suite & { _use?: { fixtures: object }[] } | undefined} suite
 * @returns {object}
 */
function ownEmulationOf(suite) {
  if (!suite) return {};
  return Object.assign(ownEmulationOf(suite.parent), ...(suite._use ?? []).map(({ fixtures }) => emulationOf(fixtures)));
}

/**
 * The `httpCredentials` of a suite and of all within it. Traces no longer have them, and `collect` must know a password to mask it.
 * @param {Suite & { _use?: { fixtures: object }[] }} suite
 * @returns {{ password: string }[]}
 */
function loginsOf(suite) {
  /** @type {(Record<string, any> | undefined)[]} */
  const uses = [suite.project()?.use, ...(suite._use ?? []).map(({ fixtures }) => fixtures)];
  const logins = uses.flatMap((use) => use?.httpCredentials ?? use?.contextOptions?.httpCredentials ?? []);
  const all = [...logins, ...suite.suites.flatMap(loginsOf)].map((login) => login?.password);
  return [...new Set(all)].filter((password) => typeof password === 'string').map((password) => ({ password }));
}

/** @param {TestCase} test */
const specOf = (test) => ({
  title: test.title,
  line: test.location.line,
  // Before Playwright 1.42, tags are only in titles.
  tags: (test.tags ?? test.titlePath().join(' ').match(/@\S+/g) ?? []).map((tag) => tag.slice(1)),
  tests: [{
    projectName: test.parent.project()?.name,
    use: ownEmulationOf(test.parent),
    expectedStatus: test.expectedStatus,
    annotations: test.annotations,
    results: test.results.map((result) => ({
      status: result.status,
      duration: result.duration,
      startTime: result.startTime,
      error: errorOf(result.error),
      errors: result.errors.map(errorOf),
      annotations: result.annotations,
      attachments: result.attachments.map(({ name, path }) => ({ name, path })),
    })),
  }],
});

/** @param {Suite} suite @returns {object} */
const suiteOf = (suite) => ({ title: suite.title, specs: suite.tests.map(specOf), suites: suite.suites.map(suiteOf) });

/** @param {FullConfig} config @param {Suite} root @param {FullResult} result @param {TestError[]} errors */
exports.jsonReport = (config, root, result, errors) => {
  const projects = root.suites.flatMap((suite) => suite.project() ?? []).map(({ name, dependencies, repeatEach, outputDir, use }) => ({
    name,
    dependencies,
    repeatEach,
    outputDir,
    // A state that is given inline holds cookies.
    use: { storageState: typeof use?.storageState === 'string' ? use.storageState : undefined, ...emulationOf(use) },
  }));
  const { configFile, rootDir, shard, tags, metadata, argv } = config;
  const others = config.projects.filter(({ name }) => projects.every((project) => project.name !== name)).map(({ name }) => ({ name }));
  return {
    config: { logins: loginsOf(root), configFile, rootDir, shard, tags, metadata, argv, projects: [...projects, ...others], filteredProjects: projects },
    suites: root.suites.flatMap((project) => project.suites.map(suiteOf)),
    errors: errors.map(errorOf),
    stats: { startTime: result.startTime, duration: result.duration },
  };
};
