# shellcheck shell=bash disable=SC2034,SC2154
PORT=${BUGS_PORT:-4432}

# PostgreSQL does not run as root, so root hands it to nobody.
owner=$(id -un) as_owner=()
if [[ $EUID == 0 ]]; then
  owner=nobody as_owner=(--reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi

install_app() {
  local package=node_modules/unleash-server
  conda_packages nodejs=22.22.3 postgresql=18.6
  echo '{"private": true}' >package.json
  # The date pins the dependencies.
  PATH=$home/env/bin:$PATH npm install --no-audit --no-fund --ignore-scripts --loglevel error \
    --before 2026-09-10 --save-exact unleash-server@8.2.0
  # There is no setting for the cost of a password's hash, for Gravatar or for Google's fonts.
  sed -i 's/saltRounds = 10/saltRounds = 4/' $package/dist/lib/services/user-service.js
  sed -i "s/return .*identHash.*/return '';/" $package/dist/lib/util/generateImageUrl.js
  sed -i -z 's/<link[^>]*fonts\.g[^>]*>//g' $package/frontend/build/index.html
  sed -i -e '/<title>/{a <script>' -e "r $here/switch/browser.js" -e 'a </script>' -e '}' $package/frontend/build/index.html
}

seed_app() {
  mkdir postgres
  chown "$owner" postgres
  setpriv "${as_owner[@]}" "$home/env/bin/initdb" --pgdata postgres --username unleash --auth trust \
    --encoding UTF8 --locale C --no-sync >/dev/null
  (serve_app --seed)
}

# The server starts PostgreSQL with the command after "--". The kernel stops that when the server ends, however it ends.
serve_app() {
  chown -R "$owner" postgres
  exec env NODE_ENV=production SEND_TELEMETRY=false TZ=UTC APP_HOME="$home" PORT="$PORT" \
    "$home/env/bin/node" --require "$here/switch/planted.cjs" "$recipe/server.js" "$@" -- \
    setpriv "${as_owner[@]}" --pdeathsig QUIT "$home/env/bin/postgres" -D postgres
}

reset_app() {
  curl --silent --show-error --fail-with-body --noproxy '*' --request POST "$url/bench/reset"
}
