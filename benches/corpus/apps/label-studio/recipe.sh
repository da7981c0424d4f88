# shellcheck shell=bash disable=SC2034,SC2154
PORT=4423

install_app() {
  python_packages "$recipe/requirements.txt"
}

configure() {
  export LABEL_STUDIO_BASE_DATA_DIR=$data XDG_CONFIG_HOME=$data/config
  export COLLECT_ANALYTICS=false LATEST_VERSION_CHECK=false SENTRY_DSN='' FRONTEND_SENTRY_DSN=''
  # No setting stops the server from fetching its tips. A proxy of an unknown kind fails before any connection.
  export http_proxy=off://none https_proxy=off://none no_proxy=''
}

seed_app() {
  local token
  token=$(random_key)
  (
    configure
    "$home/env/bin/label-studio" init --username "$ADMIN_EMAIL" --password "$ADMIN_PASSWORD" \
      --user-token "$token" --enable-legacy-api-token >/dev/null
  )
  authorization="Token $token" while_serving add_content
}

add_content() {
  send POST /api/projects/ "@$recipe/project.json"
  send POST /api/projects/1/import '[
    {"text": "The parcel came a day early."},
    {"text": "The lid cracked within a week."},
    {"text": "It does what the box says."},
    {"text": "Support never called back."}
  ]'
}

serve_app() {
  configure
  exec "$home/env/bin/label-studio" start --no-browser --internal-host 127.0.0.1 --port "$PORT"
}
