# shellcheck shell=bash disable=SC2034,SC2154
PORT=${BUGS_PORT:-4433}

install_app() {
  local catalogue
  conda_packages python=3.13.16 pip gettext-tools=0.25.1
  env/bin/pip install --quiet --disable-pip-version-check --root-user-action ignore --no-deps \
    --requirement "$recipe/requirements.txt"
  mv env/lib/python3.13/site-packages/pretalx .
  for catalogue in pretalx/locale/*/LC_MESSAGES/*.po; do
    env/bin/msgfmt --output-file "${catalogue%.po}.mo" "$catalogue"
  done
  sed -i 's|<head>|&<script src="/static/planted.js"></script>|' \
    pretalx/common/templates/common/{base,error}.html pretalx/orga/templates/orga/{base,auth/base}.html
  # The app drops mail to example.com, which then shows as "Sending" for ever.
  sed -i 's|^DEBUG_DOMAINS = .*|DEBUG_DOMAINS = []|' pretalx/common/mail.py
  (cd pretalx/frontend/schedule-editor && npm ci --silent --no-audit --no-fund --ignore-scripts)
}

configure() {
  export PYTHONPATH=$home:$recipe/site:$here/switch PYTHONPYCACHEPREFIX=$home/bytecode
  export DJANGO_SETTINGS_MODULE=bench_settings PRETALX_CONFIG_FILE=/dev/null PRETALX_NO_INITIAL_LOG=1
  export PRETALX_DATA_DIR=$data PRETALX_FILESYSTEM_STATIC=$data/static PRETALX_SITE_URL=$url PRETALX_DEBUG=False
  mkdir -p "$data/static" "$data/mail"
}

seed_app() {
  configure
  "$home/env/bin/python" -m django migrate --verbosity 0 --skip-checks
  "$home/env/bin/python" -c 'import django; django.setup(); import seed'
}

# The static files are gathered at each start, so that they follow every edit of their sources.
serve_app() {
  configure
  cp -r "$home/pretalx/static/." static
  cp "$here/switch/browser.js" static/planted.js
  (cd "$home/pretalx/frontend/schedule-editor" &&
    OUT_DIR=$data/static BASE_URL=/static/ node_modules/.bin/vite build --logLevel error)
  exec "$home/env/bin/python" "$recipe/site/serve.py" "$PORT"
}

# SQLite's backup takes the database's locks, which a plain copy would not. The app has no cache without Redis.
reset_app() {
  "$home/env/bin/python" -I -S -c '
import sqlite3, sys
sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2], timeout=30))
' "$seeded/db.sqlite3" "$data/db.sqlite3"
  find "$data/media" "$data/mail" -mindepth 1 -delete
  cp -a "$seeded/media/." "$data/media"
}
