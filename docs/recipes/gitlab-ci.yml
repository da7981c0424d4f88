# Measures coverage on each merge request, in three shards, and compares it with the default branch.
# Save as .gitlab-ci.yml, and replace OWNER with the owner of your copy of Othello.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

variables:
  OTHELLO_REPOSITORY: https://github.com/OWNER/othello
  OTHELLO_VERSION: v0.1.0

stages: [build, test, report]

othello:
  stage: build
  image: rust:1-bookworm
  cache:
    key: othello-$OTHELLO_VERSION
    paths: [.othello/]
  script:
    - test -x .othello/bin/othello || cargo install --locked --root .othello --git "$OTHELLO_REPOSITORY" --tag "$OTHELLO_VERSION" othello
  artifacts:
    paths: [.othello/bin/]
    expire_in: 1 day

shard:
  stage: test
  image: node:22-bookworm
  parallel: 3
  script:
    - npm ci
    - npx playwright install --with-deps chromium
    # Failed tests fail the pipeline later, through `--fail-on failed`, so that you still get a report.
    - npx playwright test --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" || true
    - .othello/bin/othello collect --workspace "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards/]
    expire_in: 1 day

coverage:
  stage: report
  image: node:22-bookworm
  # If a shard uploaded nothing, the report names it and every gate fails.
  when: always
  script:
    - export PATH="$PWD/.othello/bin:$PATH"
    - collected=0; othello collect shards || collected=$?
    # The gates that need a baseline are skipped until the default branch has had a successful pipeline.
    # If your GitLab subscription gives job tokens no access to artifacts, send a PRIVATE-TOKEN header instead.
    - |
      if [ -n "$CI_MERGE_REQUEST_IID" ] && curl --fail --silent --show-error --location --output baseline.json \
        "$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/raw/othello-out/results/coverage.json?job=coverage&job_token=$CI_JOB_TOKEN"
      then
        othello analyze --baseline baseline.json
        othello report --fail-on failed,weakened,regression,new-gaps
      else
        echo "There is no baseline, so nothing is compared."
        othello analyze
        othello report --fail-on failed
      fi
    - exit "$collected"
  coverage: '/Coverage: \d+\.\d%/'
  artifacts:
    when: always
    paths: [othello-out/]
    reports:
      junit: othello-out/reports/junit.xml
