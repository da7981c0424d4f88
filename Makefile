# `make demo` and `make test` are the two to start with. docs/development.md lists the rest.
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

# The demo and the tests use the debug binary, which builds in a third of the time. Benchmarks use the release one.
export OTHELLO := $(CURDIR)/target/debug/othello
BENCHMARKS := accuracy bugs loop loop-drafts loop-faults loop-django loop-corpus proof bench bench-report bench-reporter bench-workbook corpus-judge corpus-viewpoints
$(BENCHMARKS): OTHELLO := $(CURDIR)/target/release/othello
DEMO := $(OTHELLO) --workspace target/demo

.PHONY: demo build release npm browser corpus golden coverage lint lint-rust lint-scripts action-tools $(BENCHMARKS)
.PHONY: test test-build test-rust test-browser test-slow test-ci test-install test-integrations test-action

demo: build
	$(DEMO) plan --fresh --url http://127.0.0.1:4310
	$(DEMO) collect fixtures/shop/recorded
	$(DEMO) analyze
	$(DEMO) report

build:
	cargo build --locked

release:
	cargo build --release --locked

npm:
	npm/build.sh

test: test-rust test-browser

test-rust:
	cargo test --locked

# It makes the debug binary too. `cargo build` would compile that again, without the features that tests turn on.
test-build:
	cargo test --locked --no-run

test-browser: test-build browser
	npx playwright test -c tests/browser --grep-invert @slow
	npx playwright test -c tests/browser/agreement

# Each of these runs a loop or a proof, which takes too long for every change.
test-slow: test-build browser
	npx playwright test -c tests/browser --grep @slow

# Checks that need further tools. Each installs its own under target/.
test-ci: test-install test-integrations test-action

test-install: test-build
	tests/ci/install.sh

test-integrations: test-build browser
	tests/ci/linear.sh
	tests/ci/mcp.sh
	tests/ci/old-playwright.sh
	tests/ci/npm.sh

test-action: test-build browser
	tests/ci/action.sh

action-tools:
	ROOT=$(CURDIR) bash -euo pipefail tests/ci/action/tools.sh

# Compares every output with that of an earlier commit, for a change that must alter none.
golden: build
	tests/golden/run.sh $(or $(BASE),HEAD)

lint: lint-rust lint-scripts

lint-rust:
	cargo fmt --check
	cargo clippy --all-targets --locked -- -D warnings

lint-scripts: node_modules/.package-lock.json
	npm run --silent lint
	npm run --silent typecheck
	git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
	tests/tools/lint-python.sh

coverage: browser
	tests/tools/coverage.sh

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

browser: node_modules/.package-lock.json
	fixtures/support/install-chromium.sh

accuracy: release browser
	benches/accuracy/run.sh

loop: release browser
	benches/loop/run.sh shop

loop-drafts loop-faults loop-django: loop-%: release browser
	benches/loop/run.sh $*

loop-corpus: release browser
	status=0; for app in $(or $(APPS),$(notdir $(wildcard benches/corpus/apps/*))); do benches/loop/corpus.sh "$$app" || status=1; done; exit $$status

proof: release browser
	status=0; for app in $(or $(APPS),shop gitea wagtail); do node benches/proof/run.js "$$app" || status=1; done; exit $$status

bugs: release browser
	status=0; for app in $(or $(APPS),$(notdir $(wildcard benches/bugs/apps/*))); do node benches/bugs/run.js "$$app" $(STEPS) || status=1; done; exit $$status

bench: release browser
	benches/speed/run.sh

bench-report: release browser
	node benches/report/run.js

bench-reporter: release browser
	benches/reporter/run.sh

bench-workbook: release
	python3 benches/report/workbook.py

corpus: browser
	benches/corpus/run.sh record
	benches/corpus/run.sh record --days 40

corpus-judge: release browser
	benches/corpus/judge/run.sh

corpus-viewpoints: release
	benches/viewpoints/run.sh
