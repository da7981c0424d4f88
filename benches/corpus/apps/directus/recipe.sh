# shellcheck shell=bash disable=SC2034,SC2154
PORT=4421

install_app() {
  # Directus needs a newer Node.js than the tests do.
  conda_packages nodejs=22.22.3
  echo '{"private": true}' >package.json
  # The date pins the dependencies. Native modules build against ./env, and far sooner when not optimized.
  PATH=$home/env/bin:$PATH npm_config_nodedir=$home/env CPATH=$home/env/include LIBRARY_PATH=$home/env/lib \
    CFLAGS=-O0 CXXFLAGS=-O0 \
    npm install --no-audit --no-fund --loglevel error --before 2026-05-01 --save-exact directus@11.17.4
}

# The package's own command asks npm for updates first. The API's command does the rest of its work.
directus=("$home/env/bin/node" "$home/node_modules/@directus/api/dist/cli/run.js")

seed_app() {
  local token
  token=$(random_key)
  mkdir uploads extensions
  cat >.env <<EOF
HOST=127.0.0.1
PORT=$PORT
PUBLIC_URL=$url
SECRET=string:$(random_key)
DB_CLIENT=sqlite3
DB_FILENAME=./directus.sqlite3
# Each page load replaces the login, and all the tests start from the same saved one.
SESSION_REFRESH_GRACE_PERIOD=1d
LOG_LEVEL=warn
TELEMETRY=false
PROJECT_OWNER_ENABLED=false
PRESSURE_LIMITER_ENABLED=false
EMAIL_VERIFY_SETUP=false
EMAIL_SENDMAIL_PATH=/bin/true
EOF
  ADMIN_TOKEN=string:$token "${directus[@]}" bootstrap
  authorization="Bearer $token" while_serving add_content
}

add_content() {
  send POST /collections "@$recipe/products.json"
  send POST /items/products '[
    {"name": "Oak shelf", "price": 120, "status": "published"},
    {"name": "Steel lamp", "price": 45, "status": "published"},
    {"name": "Wool rug", "price": 210, "status": "draft"}
  ]'
}

serve_app() {
  exec "${directus[@]}" start
}
