# shellcheck shell=bash disable=SC2034,SC2154
PORT=4424

# Debian's package is unpacked, since installing it would set up an instance for the whole machine.
install_app() {
  local libraries link
  debian_packages ruby ruby-sqlite3 puma
  apt-get download -qq redmine=5.0.4-5+deb12u1
  mapfile -t libraries < <(dpkg-deb --field redmine_*.deb Depends | grep -oE '(ruby|libjs)-[a-z0-9.-]+')
  debian_packages "${libraries[@]}"
  dpkg-deb --fsys-tarfile redmine_*.deb | tar --extract --strip-components 3 ./usr/share/redmine
  cd redmine || exit

  # The package's links lead to where it would have been installed.
  for link in public/javascripts/*; do
    [[ ! -L $link ]] || ln -sfn "$(realpath -m "/usr/share/redmine/public/javascripts/$(readlink "$link")")" "$link"
  done
  rm Gemfile.lock instances config/database.yml
  mkdir instances
  ln -s "$data" instances/default

  printf "gem '%s'\n" puma sqlite3 >Gemfile.local
  bundle install --local --quiet
}

seed_app() {
  mkdir -p config files log tmp public/plugin_assets
  echo "production: {adapter: sqlite3, database: '$data/redmine.sqlite3', timeout: 20000}" >config/database.yml
  echo 'production: {email_delivery: {delivery_method: test}}' >config/configuration.yml
  random_key >config/secret_key.txt
  cd "$home/redmine" || exit
  export RAILS_ENV=production REDMINE_LANG=en SCHEMA=$data/tmp/schema.rb
  ruby bin/rake db:migrate >/dev/null
  # In the same process, the models would keep the columns of an early migration.
  ruby bin/rake redmine:load_default_data
  ruby bin/rails runner "$recipe/seed.rb"
}

serve_app() {
  cd "$home/redmine" || exit
  RAILS_SERVE_STATIC_FILES=1 exec puma --environment production --bind "tcp://127.0.0.1:$PORT"
}
