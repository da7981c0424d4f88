# shellcheck shell=bash disable=SC2034,SC2154
PORT=4422

# Gitea does not run as root, so root hands it to nobody.
owner=$(id -un) as_owner=()
if [[ $EUID == 0 ]]; then
  owner=nobody as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
gitea=("${as_owner[@]}" env HOME="$data" USER="$owner" PATH="$home/env/bin:$PATH" gitea)

install_app() {
  conda_packages gitea=1.25.5
  # The templates and scripts are built into the binary. This copy is only for reading.
  mkdir source
  chown "$owner" source
  "${gitea[@]}" --work-path "$home/source" embedded extract --destination source 'templates/**' 'public/**' >/dev/null
}

seed_app() {
  mkdir -p custom/conf
  sed "s/@PORT@/$PORT/; s/@USER@/$owner/" "$recipe/app.ini" >custom/conf/app.ini
  chown -R "$owner" .
  "${gitea[@]}" --work-path "$data" migrate >/dev/null
  "${gitea[@]}" --work-path "$data" admin user create --admin --must-change-password=false \
    --username "$ADMIN_NAME" --email "$ADMIN_EMAIL" --password "$ADMIN_PASSWORD" >/dev/null
  while_serving add_content
}

add_content() {
  local repository=/api/v1/repos/$ADMIN_NAME/handbook title
  authorization="Basic $(printf %s "$ADMIN_NAME:$ADMIN_PASSWORD" | base64)"
  send POST /api/v1/user/repos \
    '{"name": "handbook", "description": "How the team works", "auto_init": true, "readme": "Default", "issue_labels": "Default"}'
  send POST /api/v1/user/repos '{"name": "payroll", "private": true, "auto_init": true, "readme": "Default"}'
  for title in 'Describe the release process' 'Fix the holiday table' 'Add a page on expenses'; do
    send POST "$repository/issues" "{\"title\": \"$title\"}"
  done
}

serve_app() {
  exec "${gitea[@]}" --work-path "$data" web
}
