# shellcheck shell=bash disable=SC2034,SC2154
# The life of one app. Its apps/APP/recipe.sh sets PORT and defines three functions:
#   install_app   fills $home, the current folder
#   seed_app      fills $data, the current folder
#   serve_app     replaces the shell with the server, so that a signal reaches the server itself

load() {
  app=$1
  recipe=$here/apps/$app
  home=$CORPUS_CACHE/apps/$app
  seeded=$CORPUS_CACHE/seeded/$app
  data=$CORPUS_CACHE/data/$app
  # The same account is in account.ts.
  export ADMIN_NAME=manager ADMIN_EMAIL=manager@example.com ADMIN_PASSWORD=corpus-demo-2468
  # shellcheck source=/dev/null
  source "$recipe/recipe.sh"
  url=http://127.0.0.1:$PORT
}

# Installs and seeds, unless the cache holds the result of the same recipe.
prepare() {
  local version
  version=$({
    echo "$home"
    declare -f install_app
    find "$recipe" -name requirements.txt -exec cat {} +
  } | cksum)
  rebuild "$home" "$version" install_afresh
  version=$({
    echo "$version"
    find "$recipe" -type f ! -name '*.ts' ! -path '*/agents/*' -print0 | sort -z | xargs -0 cat
  } | cksum)
  rebuild "$seeded" "$version" seed_afresh
}

# rebuild FOLDER VERSION COMMAND: the stamp comes last, so that an interrupted build is done again.
rebuild() {
  local stamp=$1.stamp
  if [[ -d $1 && -f $stamp && $(<"$stamp") == "$2" ]]; then
    return
  fi
  require_free_port
  rm -rf "$1" "$stamp"
  ("$3")
  echo "$2" >"$stamp"
}

install_afresh() {
  echo "Installing $app"
  mkdir -p "$home"
  cd "$home" || exit
  install_app
}

# Seeds in the folder that is served later, since some apps store absolute paths.
seed_afresh() {
  echo "Seeding $app"
  rm -rf "$data"
  mkdir -p "$data" "$(dirname "$seeded")"
  cd "$data" || exit
  seed_app
  mv "$data" "$seeded"
}

reset_data() {
  rm -rf "$data"
  mkdir -p "$(dirname "$data")"
  cp -a "$seeded" "$data"
}

start() {
  cd "$data" || exit
  serve_app
}

is_listening() {
  (: <"/dev/tcp/127.0.0.1/$PORT") 2>/dev/null
}

require_free_port() {
  if is_listening; then
    echo "Port $PORT is in use. Stop $app, or whatever else listens there." >&2
    exit 2
  fi
}

# while_serving COMMAND: for seed data that goes in through the app's API.
while_serving() (
  start >"$home/seed.log" 2>&1 &
  server=$!
  trap 'kill "$server" 2>/dev/null; wait "$server" || true' EXIT
  until is_listening; do
    if ! kill -0 "$server" 2>/dev/null || ((SECONDS > ${deadline:=$((SECONDS + 600))})); then
      echo "$app did not start. See $home/seed.log." >&2
      exit 1
    fi
    sleep 1
  done
  "$@"
)

# send METHOD PATH JSON: signs in with the header in $authorization.
send() {
  local answer
  if ! answer=$(curl --silent --show-error --fail-with-body --noproxy '*' --request "$1" "$url$2" \
    --header "Authorization: $authorization" --header 'Content-Type: application/json' --data "$3"); then
    echo "$1 $2: $answer" >&2
    exit 1
  fi
}

# move_clock DAYS: for every program that this shell starts from now on.
move_clock() {
  (($1)) || return 0
  local library=$CORPUS_CACHE/clocks/day-$1.so
  if [[ ! $library -nt $here/support/clock.c ]]; then
    mkdir -p "$CORPUS_CACHE/clocks"
    cc -shared -fPIC -O2 -Wall -Wextra -DDAYS="$1" -o "$library" "$here/support/clock.c"
  fi
  export LD_PRELOAD=$library
}

random_key() {
  od -An -N20 -tx1 /dev/urandom | tr -d ' \n'
}
