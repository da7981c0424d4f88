#!/usr/bin/env bash
# Installs, serves and records the apps of the corpus. README.md describes the commands.
set -euo pipefail
shopt -s inherit_errexit

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
CORPUS_CACHE=$(realpath -m "${CORPUS_CACHE:-$root/target/corpus}")
export CORPUS_CACHE

# shellcheck source=benches/corpus/support/packages.sh
source "$here/support/packages.sh"
# shellcheck source=benches/corpus/support/app.sh
source "$here/support/app.sh"

known=("$here"/apps/*)
known=("${known[@]##*/}")

refuse() {
  cat >&2 <<EOF
$1
Usage: run.sh install [APP...]
       run.sh serve [--keep] [--days N] APP
       run.sh record [--label NAME] [--days N] [APP...]
       run.sh url [APP...]
Apps: ${known[*]}
EOF
  exit 2
}

record() {
  local folder=$CORPUS_CACHE/recordings/$app/$label
  [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] || npm ci --prefix "$root" >&2
  rm -rf "$folder"
  move_clock "$days"
  CORPUS_OUTPUT=$folder exec "$root/node_modules/.bin/playwright" test --config "$recipe"
}

action=${1:-}
[[ $action =~ ^(install|serve|record|url)$ ]] || refuse "Unknown command: $action"
shift

apps=() keep=false days=0 label=''
while (($#)); do
  case "$action $1" in
    'serve --keep') keep=true ;;
    'serve --days' | 'record --days')
      [[ ${2:-} =~ ^(0|[1-9][0-9]*)$ ]] || refuse '--days takes a whole number.'
      days=$2
      shift
      ;;
    'record --label')
      [[ ${2:-} =~ ^[[:alnum:]][[:alnum:]_-]*$ ]] || refuse '--label takes letters, digits, hyphens and underscores.'
      label=$2
      shift
      ;;
    *)
      [[ " ${known[*]} " == *" $1 "* ]] || refuse "Unknown argument: $1"
      apps+=("$1")
      ;;
  esac
  shift
done
label=${label:-day-$days}

if [[ $action == serve ]]; then
  ((${#apps[@]} == 1)) || refuse 'Name one app to serve.'
  load "${apps[0]}"
  prepare >&2
  require_free_port
  if ! $keep || [[ ! -d $data ]]; then
    reset_data
  fi
  move_clock "$days"
  echo "Starting $app at $url"
  start
fi

((${#apps[@]})) || apps=("${known[@]}")
for name in "${apps[@]}"; do
  # A subshell keeps one app's settings from the next.
  (
    load "$name"
    case $action in
      url) echo "$url" ;;
      install) prepare ;;
      record)
        prepare
        record
        ;;
    esac
  )
done
