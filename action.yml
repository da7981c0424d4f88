name: Othello
description: Measure which pages and controls your Playwright tests cover, fail a build that covers too few, and plan the missing tests.
branding:
  icon: grid
  color: green

inputs:
  stage:
    description: One or more of plan, collect, analyze and report, run in the order given. `install` only puts `othello` on PATH.
    default: collect analyze report
  working-directory:
    description: The folder of the Playwright config. Other inputs' paths are relative to it.
    default: .
  workspace:
    description: The folder for evidence, plans and reports; othello-out by default.
  config:
    description: A YAML or JSON config; othello.yml by default, if there is one.
  target:
    description: One of the config's target_systems.
  lang:
    description: The language of reports, instructions and the log, en or ja.
  fresh:
    description: Remove Othello's own files from the workspace before the first plan or collect.
    default: 'false'
  url:
    description: For plan, the app's URL.
  browser:
    description: For plan, the browser to write tests for.
  sitemap:
    description: For plan, the files or URLs of sitemaps, one on each line, which name pages that no test has seen.
  crawl:
    description: For plan, follow links to find pages that no test has seen.
    default: 'false'
  send:
    description: For plan, post the instructions to the config's agent endpoint.
    default: 'false'
  mcp:
    description: For plan, also write steps for a Playwright MCP server.
    default: 'false'
  drafts:
    description: For plan, the folder in which Othello writes probes and draft tests itself.
  faults:
    description: For plan, write the fault runner in place of instructions.
    default: 'false'
  explore:
    description: For plan, write the explorer in place of instructions.
    default: 'false'
  budget:
    description: For plan with faults or explore, the most minutes that the runner may take.
  retry:
    description: For plan with faults, also try again those that got no clear verdict.
    default: 'false'
  paths:
    description: For collect, the files, folders or globs to read, one on each line; by default the last run in the working directory.
  partial:
    description: For collect, only some of the suite's tests were run, and the others keep their earlier results.
    default: 'false'
  whole:
    description: For collect, the tests that ran are all that are to be measured, though a filter or --project chose them.
    default: 'false'
  label:
    description: For collect, a name that tells this run from others of the same tests, such as a job of a matrix.
  wait:
    description: For collect, wait for an agent's result file; true, or at most this many seconds.
    default: 'false'
  fail-fast:
    description: For collect, stop at the first bad input.
    default: 'false'
  baseline:
    description: For analyze, an earlier coverage.json to compare with.
  max-iterations:
    description: For analyze, stop the loop after this many planned iterations.
  output:
    description: For report, one folder for all the report's files.
  fail-under:
    description: For report, fail if coverage is below this percentage.
  fail-on:
    description: For report, fail on any of failed, flaky, weakened, regression, new-gaps and unnoticed.
  fail-on-viewpoints:
    description: For report, fail if a viewpoint of this priority (P0 to P3) or a higher one is missing.
  build:
    description: For report, the name of the build that was tested, for the workbook.
  github-comment:
    description: For report, keep one comment on the pull request up to date. The job needs write access to pull requests.
    default: 'false'
  comment-name:
    description: Tells this comment from those of other jobs on the same pull request.
  pull-request:
    description: The pull request to comment on; by default the one that started the workflow.
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  binary:
    description: The path of an othello binary to use, from the root of the job; by default the variable OTHELLO, if it is set.
  download-url:
    description: The address of a folder that holds a release's files; by default this action's own release.
  sha256:
    description: The digest that the downloaded archive must have; by default the one in the release's SHA256SUMS.
  from-source:
    description: Build the action's own source, and download nothing but crates.
    default: 'false'

outputs:
  continue:
    description: true if the loop should go on, else false.
    value: ${{ steps.stages.outputs.continue }}
  reason:
    description: continue, complete, all_set_aside, target_reached, max_iterations, agent_idle or no_improvement.
    value: ${{ steps.stages.outputs.reason }}
  iteration:
    description: The iteration that plan opened, or else the last one analyzed.
    value: ${{ steps.stages.outputs.iteration }}
  coverage:
    description: The percentage, such as 38.6. Empty if coverage could not be measured.
    value: ${{ steps.stages.outputs.coverage }}
  gaps:
    description: How many pages and controls are not tested.
    value: ${{ steps.stages.outputs.gaps }}
  proven:
    description: How many tested pages and controls made a test fail when they were broken.
    value: ${{ steps.stages.outputs.proven }}
  unnoticed:
    description: How many tested pages and controls broke without any test failing.
    value: ${{ steps.stages.outputs.unnoticed }}
  fault-runner:
    description: The path of the script that plan wrote for faults. Run it with node.
    value: ${{ steps.stages.outputs.fault-runner }}
  explorer:
    description: The path of the script that plan wrote for explore. Run it with node.
    value: ${{ steps.stages.outputs.explorer }}
  missing-viewpoints:
    description: How many times a viewpoint applies to a page, form or field, and no test covers it.
    value: ${{ steps.stages.outputs.missing-viewpoints }}
  evidence-complete:
    description: true if no trace, shard or test result is missing, else false.
    value: ${{ steps.stages.outputs.evidence-complete }}
  instructions:
    description: The path of the agent's instructions in Markdown. Empty once the loop has finished.
    value: ${{ steps.stages.outputs.instructions }}
  instructions-json:
    description: The path of the same instructions in JSON.
    value: ${{ steps.stages.outputs.instructions-json }}
  coverage-json:
    description: The path of coverage.json, which can serve as a baseline.
    value: ${{ steps.stages.outputs.coverage-json }}
  html:
    description: The path of the HTML report.
    value: ${{ steps.stages.outputs.html }}
  junit:
    description: The path of the JUnit XML.
    value: ${{ steps.stages.outputs.junit }}
  summary:
    description: The path of the Markdown summary.
    value: ${{ steps.stages.outputs.summary }}
  results-csv:
    description: The path of test-results.csv.
    value: ${{ steps.stages.outputs.results-csv }}
  gaps-csv:
    description: The path of gaps.csv.
    value: ${{ steps.stages.outputs.gaps-csv }}
  proof-csv:
    description: The path of proof.csv.
    value: ${{ steps.stages.outputs.proof-csv }}
  viewpoints-csv:
    description: The path of viewpoints.csv.
    value: ${{ steps.stages.outputs.viewpoints-csv }}
  workbook:
    description: The path of results.xlsx.
    value: ${{ steps.stages.outputs.workbook }}
  exit-code:
    description: The exit code of the install or of the first stage that failed, or 0.
    value: ${{ steps.stages.outputs.exit-code || steps.install.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Get Othello
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_FROM_SOURCE: ${{ inputs.from-source }}

    - name: Run Othello
      id: stages
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/stages.sh"
      env:
        OTHELLO: ${{ steps.install.outputs.binary }}
        INPUT_STAGE: ${{ inputs.stage }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_LANG: ${{ inputs.lang }}
        INPUT_FRESH: ${{ inputs.fresh }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_BROWSER: ${{ inputs.browser }}
        INPUT_SITEMAP: ${{ inputs.sitemap }}
        INPUT_CRAWL: ${{ inputs.crawl }}
        INPUT_SEND: ${{ inputs.send }}
        INPUT_MCP: ${{ inputs.mcp }}
        INPUT_DRAFTS: ${{ inputs.drafts }}
        INPUT_FAULTS: ${{ inputs.faults }}
        INPUT_EXPLORE: ${{ inputs.explore }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_RETRY: ${{ inputs.retry }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_PARTIAL: ${{ inputs.partial }}
        INPUT_WHOLE: ${{ inputs.whole }}
        INPUT_LABEL: ${{ inputs.label }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_FAIL_FAST: ${{ inputs.fail-fast }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_MAX_ITERATIONS: ${{ inputs.max-iterations }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_VIEWPOINTS: ${{ inputs.fail-on-viewpoints }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_GITHUB_COMMENT: ${{ inputs.github-comment }}
        INPUT_COMMENT_NAME: ${{ inputs.comment-name }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_TOKEN: ${{ inputs.token }}
