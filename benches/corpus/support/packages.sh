# shellcheck shell=bash
# Installs from each registry. All but debian_packages install into the current folder.

# conda_packages SPEC...: into ./env.
conda_packages() {
  micromamba create --quiet --yes --prefix "$PWD/env" --override-channels --channel conda-forge "$@"
}

# python_packages REQUIREMENTS: into ./env. The file pins every package.
python_packages() {
  python3 -m venv env
  env/bin/pip install --quiet --disable-pip-version-check --no-deps --requirement "$1"
}

# debian_packages NAME...: onto the machine, for interpreters and libraries that cannot live elsewhere.
debian_packages() {
  local as_root=()
  if [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]]; then
    return
  fi
  [[ $EUID == 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=600 "$@" >/dev/null
}
