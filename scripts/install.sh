# Finds or installs the programs that Vitae and its tests run. Sourced by ./dev.

# shared/servers/src/programs.rs looks in the same places, in the same order.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/vitae/tools

locate() {
  local found
  for found in "$tools"/*/bin/"$1" "$(command -v "$1")" \
    $(printf '%s\n' /usr/lib/postgresql/*/bin/"$1" | sort -t/ -k5 -rn); do
    [[ -x $found ]] && echo "$found" && return
  done
  return 1
}

# has PROGRAM [MAJOR]: it is installed, in at least that version.
has() {
  local program version
  program=$(locate "$1") || return 1
  [[ $# == 2 ]] || return 0
  version=$("$program" --version 2>/dev/null) || return 1
  [[ $version =~ [0-9]+ ]] && ((BASH_REMATCH[0] >= $2))
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# install_package PROGRAM CONDA APT BREW: the package's name at each source, or - where it has none.
# conda-forge comes first, because it needs no root and changes nothing outside the tools folder.
install_package() {
  local program=$1 conda=$2 apt=$3 brew=$4 prefix=$tools/$1
  mkdir -p "$tools"
  if [[ $conda != - ]] && has micromamba; then
    say "Installing $conda from conda-forge into $prefix"
    rm -rf "$prefix"
    micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$conda" >&2
  elif [[ $apt != - ]] && has apt-get && { ((EUID == 0)) || has sudo; }; then
    say "Installing $apt with apt"
    # One unreachable source fails the update, yet may not be the one that has the package.
    as_root apt-get update -q >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "$apt" >&2
  elif [[ $brew != - ]] && has brew; then
    say "Installing $brew with Homebrew"
    brew install "$brew" >&2
    ln -sfn "$(brew --prefix "$brew")" "$prefix"
  elif [[ $conda != - ]]; then
    fail "$program is missing. Install it, or install micromamba and this script will do the rest."
  else
    fail "$program is missing, and installing it takes root. Install it and run this again."
  fi
}

# need PROGRAM CONDA APT BREW [MAJOR]
need() {
  has "$1" "${@:5}" && return
  install_package "${@:1:4}"
  has "$1" "${@:5}" || fail "Vitae needs $1${5:+ $5 or later}, and what was installed does not provide it."
}

need_node() {
  has node && has npm && node -e '
    const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 20 || (major === 20 && minor >= 19) ? 0 : 1);' ||
    fail "Node.js 20.19 or later, with npm, is missing. Get it from https://nodejs.org."
}

need_rust() {
  command -v "${CARGO:-cargo}" >/dev/null || fail "Rust is missing. Get it from https://rustup.rs."
}

need_toolchain() {
  local program
  need_rust
  need_node
  for program in cc c++ make; do
    has "$program" || fail "$program is missing: the build needs a C and C++ compiler and make." \
      "Run \`apt install build-essential\`, or \`xcode-select --install\` on macOS."
  done
  need_openssl
}

# Kafka's C client links to it, for TLS and SCRAM.
need_openssl() {
  need pkg-config - pkg-config pkgconf
  pkg-config --exists openssl || install_package libssl - libssl-dev openssl@3
}

# need_component SUBCOMMAND COMPONENT
need_component() {
  need_rust
  run_cargo "$1" --version >/dev/null 2>&1 && return
  has rustup || fail "$2 is missing. Install it from where your Rust came."
  rustup component add "$2"
}

# need_npm_packages [FOLDER]
need_npm_packages() {
  need_node
  local folder=$root/${1:-frontend}
  local installed=$folder/node_modules/.package-lock.json
  [[ -f $installed && ! $folder/package-lock.json -nt $installed ]] && return
  say "Installing the npm packages of ${1:-frontend}"
  (cd "$folder" && npm ci --no-audit --no-fund)
}

need_postgres() { need postgres postgresql=18 postgresql postgresql@18 15; }

need_redis() {
  if has redis-server || ! has valkey-server; then need redis-server redis-server redis-server redis 7; fi
}

# The jars that deploy/NAME/pom.xml lists.
need_jars() {
  local libs=$tools/$1/libs pom=$root/deploy/$1/pom.xml
  if cmp -s "$pom" "$libs/pom.xml"; then return; fi
  need mvn maven maven maven
  say "Fetching $1 from its Maven artifact into $libs"
  rm -rf "$libs.new"
  PATH=$(dirname "$(locate java)"):$PATH "$(locate mvn)" --batch-mode --no-transfer-progress --file "$pom" \
    "-Dmaven.repo.local=$tools/kafka/maven" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
    -DincludeScope=runtime -Dsilent=true "-DoutputDirectory=$libs.new" >&2
  cp "$pom" "$libs.new"
  rm -rf "$libs"
  mv "$libs.new" "$libs"
}

need_kafka() {
  need java openjdk default-jre-headless openjdk 17
  has kafka-server-start.sh || has kafka-server-start || need_jars kafka
}

need_zookeeper() {
  need java openjdk default-jre-headless openjdk 17
  need_jars zookeeper
}

# Version 1, which Debian 12 has, cannot read the file. conda-forge's build reports no number.
need_compose() {
  has docker-compose && [[ $("$(locate docker-compose)" version --short) != 1.* ]] && return
  install_package docker-compose docker-compose - docker-compose
}

# conda-forge's Prometheus has no promtool, and installing Debian's would start a server.
need_promtool() {
  has promtool && return
  has apt-get || { need promtool - - prometheus; return; }
  local folder=$tools/promtool
  say "Unpacking promtool from Debian's package into $folder"
  rm -rf "$folder"
  mkdir -p "$folder/bin"
  as_root apt-get update -q >&2 || true
  (cd "$folder" && { apt-get download promtool || apt-get download prometheus; } && dpkg -x ./*.deb package) >&2
  ln -s ../package/usr/bin/promtool "$folder/bin"
}

need_k6() { need k6 k6 - k6; }

need_chromium() { [[ -n ${CHROMIUM:-} ]] || has chromium-browser || need chromium - chromium -; }

# The tests call pdftotext and its siblings by name.
need_poppler() {
  need pdftotext poppler poppler-utils poppler
  PATH=$PATH:$(dirname "$(locate pdftotext)")
}

# need_venv NAME REQUIREMENTS [MINOR]: Python packages, in $tools/NAME/venv, on at least Python 3.MINOR.
need_venv() {
  local venv=$tools/$1/venv wanted=$2 python
  cmp -s "$wanted" "$venv/requirements.txt" && [[ -x $venv/bin/python ]] && return
  # Debian's Python cannot make a virtual environment without a second package.
  python=$(locate python3) && "$python" -c "import ensurepip, sys; assert sys.version_info.minor >= ${3:-0}" 2>/dev/null ||
    install_package python3 python=3.13 python3-venv python
  say "Installing $1 into $venv"
  "$(locate python3)" -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --disable-pip-version-check --requirement "$wanted" >&2
  cp "$wanted" "$venv"
}

# Other people's clients of the providers, which a test points at the sandbox.
need_provider_clients() { need_venv provider-clients "$root/services/vitae/tests/clients/requirements.txt"; }

need_test_programs() {
  need_toolchain
  need_postgres
  need_redis
  need_kafka
  need_zookeeper
  need_poppler
  need_compose
  need moto_server moto - moto
  need_provider_clients
  need ps procps-ng procps -
  need curl curl curl curl
  need jq jq jq jq
}
