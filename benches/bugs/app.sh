#!/usr/bin/env bash
# Installs, serves and resets an app with planted bugs. README.md describes the commands.
set -euo pipefail
shopt -s inherit_errexit

here=$(cd "$(dirname "$0")" && pwd)
BUGS_CACHE=$(realpath -m "${BUGS_CACHE:-$here/../../target/bugs}")
export BUGS_CACHE CORPUS_CACHE=$BUGS_CACHE

# The recipes have the form of the corpus's, and one more function: reset_app puts the seeded data back while the app runs.
# shellcheck source=benches/corpus/support/packages.sh
source "$here/../corpus/support/packages.sh"
# shellcheck source=benches/corpus/support/app.sh
source "$here/../corpus/support/app.sh"

if [[ ! ${1:-} =~ ^(install|serve|reset|url)$ || ! -f $here/apps/${2:-}/recipe.sh ]]; then
  echo "Usage: app.sh install|serve|reset|url APP" >&2
  exit 2
fi
load "$2"
export PLANTED_SWITCH=$BUGS_CACHE/switches/$app

case $1 in
  url) echo "$url" ;;
  install) prepare ;;
  reset) reset_app ;;
  serve)
    prepare >&2
    require_free_port
    node "$here/support/plant.js" "$app"
    reset_data
    start
    ;;
esac
