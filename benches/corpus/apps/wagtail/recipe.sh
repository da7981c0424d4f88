# shellcheck shell=bash disable=SC2034,SC2154
PORT=4425

install_app() {
  python_packages "$recipe/requirements.txt"
}

manage() {
  "$home/env/bin/python" manage.py "$@"
}

# Wagtail's own starter site, with the page types of a small newsroom.
seed_app() {
  "$home/env/bin/wagtail" start newsroom . >/dev/null
  cp "$recipe/site/settings.py" newsroom/settings/local.py
  cp "$recipe/site/models.py" home/models.py
  cp "$recipe/site/article_page.html" home/templates/home/
  manage makemigrations home --verbosity 0
  manage migrate --verbosity 0
  PORT=$PORT manage shell --verbosity 0 <"$recipe/site/seed.py"
}

serve_app() {
  exec "$home/env/bin/python" manage.py runserver --noreload --insecure "127.0.0.1:$PORT"
}
