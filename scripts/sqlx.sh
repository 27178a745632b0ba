# Regenerates .sqlx, the record of each checked query. Sourced by ./dev.

regenerate_sqlx() {
  need_toolchain
  need_postgres
  run_cargo build --workspace --example with_database
  local with_database
  with_database=$(built examples/with_database)
  queries=$(mktemp -d)
  trap 'rm -rf "$queries"' EXIT
  cd "$root"

  say "Checking every query against a throw-away database"
  # A query is recorded when its macro runs, so its file must not count as already compiled.
  grep -rlE --include='*.rs' 'query[a-z_]*!' services shared | xargs touch
  SQLX_OFFLINE=false SQLX_OFFLINE_DIR=$queries \
    "$with_database" shared/*/migrations/*.sql migrations/*/*.sql -- \
    "${CARGO:-cargo}" check --workspace --all-targets --keep-going

  # Only now, so that a query that does not compile leaves the old record whole.
  local recorded=("$queries"/query-*.json)
  [[ -f ${recorded[0]} ]] || fail "no query was recorded, so .sqlx is unchanged."
  rm -f .sqlx/query-*.json
  mv "${recorded[@]}" .sqlx/
  say "Recorded ${#recorded[@]} queries in .sqlx"
}
