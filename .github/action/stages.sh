#!/usr/bin/env bash
# Runs the stages in order. Each input becomes one argument, and none is ever read as shell code.
set -euo pipefail

# shellcheck source=.github/action/common.sh
source "$(dirname "${BASH_SOURCE[0]//\\//}")/common.sh"

# Only the stage that comments gets the token.
token=$(input token)
unset INPUT_TOKEN

# The items of an input that lists them with commas, spaces or line breaks.
items() {
  input "$1" | tr -s ',[:space:]' ' ' | sed 's/^ //; s/ $//'
}

# The items of an input that has one on each line.
lines() {
  { input "$1" && echo; } | sed 's/^[[:space:]]*//; s/[[:space:]]*$//; /^$/d'
}

add_values() {
  local name
  for name; do
    [[ -z $(input "$name") ]] || args+=("--$name=$(input "$name")")
  done
}

add_switches() {
  local name
  for name; do
    if is_on "$name"; then args+=("--$name"); fi
  done
}

# A line that matches no file is passed as it is, for collect to name.
add_paths() {
  local line IFS=$'\n'
  args+=(--)
  while read -r line; do
    if [[ -e $line ]]; then
      args+=("$line")
    else
      # shellcheck disable=SC2206 # Globs are wanted, and IFS keeps the line whole.
      args+=($line)
    fi
  done < <(lines paths)
}

# Sets args for one stage.
prepare() {
  local line
  args=("$1")
  add_values workspace config target lang
  if [[ $is_fresh && ($1 == plan || $1 == collect) ]]; then
    args+=(--fresh)
    is_fresh=
  fi
  case $1 in
    plan)
      args+=(--exit-code)
      add_values url browser drafts budget
      while read -r line; do args+=("--sitemap=$line"); done < <(lines sitemap)
      add_switches crawl send mcp faults explore retry
      ;;
    collect)
      add_switches partial whole fail-fast
      add_values label
      if [[ $(input wait) =~ ^[0-9]+$ ]]; then add_values wait; else add_switches wait; fi
      add_paths
      ;;
    analyze) add_values baseline max-iterations ;;
    report)
      add_values output build fail-under fail-on-viewpoints
      [[ -z $(items fail-on) ]] || args+=("--fail-on=$(items fail-on | tr ' ' ,)")
      if is_on github-comment; then
        args+=(--github-comment)
        add_values comment-name pull-request
      fi
      ;;
  esac
}

run() {
  if [[ $1 == report ]] && is_on github-comment; then
    GITHUB_TOKEN=$token "$OTHELLO" "${args[@]}"
  else
    "$OTHELLO" "${args[@]}"
  fi
}

is_fresh=
read -ra stages <<<"$(items stage | tr '[:upper:]' '[:lower:]')"
[[ ${#stages[@]} -gt 0 ]] || fail 2 "the input stage is empty; give plan, collect, analyze, report or install"
for stage in "${stages[@]}"; do
  [[ $stage =~ ^(plan|collect|analyze|report|install)$ ]] ||
    fail 2 "'$stage' is not a stage; give plan, collect, analyze, report or install"
  # A bad input stops the step before any stage has changed the workspace.
  prepare "$stage"
done
if [[ -n $(items fail-under)$(items fail-on)$(items fail-on-viewpoints) && " ${stages[*]} " != *' report '* ]]; then
  fail 2 "only report applies fail-under, fail-on and fail-on-viewpoints, so add it to stage"
fi
if is_on fresh; then is_fresh=yes; fi

first_failure=0
for stage in "${stages[@]}"; do
  [[ $stage != install ]] || continue
  prepare "$stage"
  code=0
  run "$stage" || code=$?
  # The output `continue` tells that the loop has finished.
  [[ $stage-$code != plan-10 ]] || code=0
  [[ $first_failure != 0 ]] || first_failure=$code
  case $stage-$code in
    # Bad evidence still gets its report, and a failed gate its plan.
    *-0 | collect-3 | collect-4 | report-1 | report-4) ;;
    *) break ;;
  esac
done
echo "exit-code=$first_failure" >>"$GITHUB_OUTPUT"
exit "$first_failure"
