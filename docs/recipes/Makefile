# Runs Othello on any CI system, or on your own machine. Save beside playwright.config.ts.
#
#   make coverage                   run the suite, report, and apply the gates
#   make baseline                   save that result as the baseline for later runs
#   make loop AGENT='claude -p'     let an agent write tests; it gets the instructions on stdin
#   make drafts                     let Othello write them, without AI or an API key

OTHELLO ?= othello
PLAYWRIGHT ?= npx playwright test
BASELINE ?= othello-baseline.json
FAIL_UNDER ?= 0
MAX_ITERATIONS ?= 10
DRAFTS ?= tests/drafts

# The gates that need a baseline are skipped until there is one.
ifneq ($(wildcard $(BASELINE)),)
  COMPARE = --baseline $(BASELINE)
  FAIL_ON ?= failed,weakened,regression,new-gaps
else
  FAIL_ON ?= failed
endif

.PHONY: coverage baseline loop drafts

# Failed tests and unreadable input do not stop make at once. They fail the gates after the report is written.
coverage:
	rm -rf othello-out
	-$(PLAYWRIGHT)
	-$(OTHELLO) collect
	$(OTHELLO) analyze $(COMPARE)
	$(OTHELLO) report --fail-under $(FAIL_UNDER) --fail-on $(FAIL_ON)

baseline:
	cp othello-out/results/coverage.json $(BASELINE)

loop: WRITE = $(or $(AGENT),$(error give the command of an agent, as in AGENT='claude -p')) \
  < othello-out/test-instructions/instruction_iteration-$$iteration.md
drafts: PLAN = --drafts $(DRAFTS)
drafts: WRITE = true

# plan exits with 10 once the loop has finished.
loop drafts:
	rm -rf othello-out
	set -e; iteration=1; \
	while :; do \
	  $(PLAYWRIGHT) || true; \
	  $(OTHELLO) collect; \
	  $(OTHELLO) analyze --max-iterations $(MAX_ITERATIONS); \
	  $(OTHELLO) plan --exit-code $(PLAN) || { [ $$? = 10 ] && break; exit 1; }; \
	  iteration=$$((iteration + 1)); \
	  $(WRITE); \
	done
	$(OTHELLO) report
