# Messages, and the one way that Cargo is called. Sourced by ./dev.

# Queries are checked against .sqlx, so a build needs no database.
export SQLX_OFFLINE=true

# Cargo runs in the checkout, wherever ./dev was called from.
if [[ -n ${CARGO_TARGET_DIR:-} && $CARGO_TARGET_DIR != /* ]]; then
  export CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
fi

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

run_cargo() { (cd "$root" && "${CARGO:-cargo}" "$@"); }

# Cargo merges features across the selected packages, and adds those of dev-dependencies once an
# example or a test is among the targets. So every build selects the workspace and such a target,
# and `up` and `test` compile the dependencies once between them.
build() {
  say "Building; the first time takes several minutes"
  run_cargo build --locked --workspace --bins --examples
}

# built FILE [PROFILE]: the path of a file that a build made.
built() {
  local metadata
  metadata=$(run_cargo metadata --format-version 1 --no-deps)
  echo "$(json_field target_directory <<<"$metadata")/${2:-debug}/$1"
}

json_field() { node -p 'JSON.parse(fs.readFileSync(0))[process.argv[1]]' "$1"; }
