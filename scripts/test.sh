# The steps of ./dev test, the quick ones first. Sourced by ./dev.

all_steps=(fmt web compose alerts clippy rust lift cluster chaos e2e k6)

step_fmt() {
  need_component fmt rustfmt
  run_cargo fmt --all --check
  need_venv ruff "$root/scripts/ruff-requirements.txt"
  "$tools/ruff/venv/bin/ruff" check --no-cache "$root/fuzz/api" "$root/benchmarks/peers" "$root/services/vitae/tests/clients"
}

step_web() {
  need_npm_packages
  cd "$root/frontend"
  npm run lint
  npm run typecheck
  cd "$root"
  frontend/node_modules/.bin/eslint --max-warnings 0 --config frontend/eslint.scripts.js k6 benchmarks/peers
}

step_compose() {
  need_compose
  POSTGRES_PASSWORD=check REDIS_PASSWORD=check VITAE_CLUSTER_SECRET=check \
    "$(locate docker-compose)" --file "$root/docker-compose.yml" --profile sandbox --profile monitoring config --quiet
}

step_alerts() {
  need_promtool
  cd "$root/deploy/monitoring"
  "$(locate promtool)" check config --syntax-only prometheus.yml
  "$(locate promtool)" test rules alerts.test.yml
}

step_clippy() {
  need_toolchain
  need_component clippy clippy
  run_cargo clippy --locked --workspace --all-targets -- -D warnings
  lint_fuzz_targets
}

# Every crate's tests, and the whole-system tests in one process.
step_rust() {
  need_test_programs
  VITAE_TEST_SHAPE=single run_cargo test --locked --workspace --no-fail-fast
}

# A pattern crate, as a git dependency of a new project. It sees what is committed.
step_lift() {
  need_toolchain
  need_postgres
  project=$(mktemp -d)
  trap 'rm -rf "$project"' EXIT
  mkdir "$project/src"
  cp "$root/shared/idempotency/examples/booking.rs" "$project/src/main.rs"
  cp "$root/Cargo.lock" "$project"
  local source="git = \"file://$root\", rev = \"$(git -C "$root" rev-parse HEAD)\""
  cat >"$project/Cargo.toml" <<MANIFEST
[package]
name = "booking"
edition = "2024"

[dependencies]
anyhow = "1"
sqlx = "0.9"
tokio = "1"
vitae-idempotency = { $source }
testkit = { package = "vitae-testkit", $source }

[profile.dev]
debug = false
MANIFEST
  cd "$project"
  SQLX_OFFLINE=true CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/lift "${CARGO:-cargo}" run
}

step_cluster() {
  need_test_programs
  VITAE_TEST_SHAPE=cluster run_cargo test --locked --workspace --test system
}

step_chaos() { chaos --seed 1 --purchases 400 --faults 20; }

step_e2e() {
  need_npm_packages
  need_chromium
  need_poppler
  # The console's tests break data, which must stay broken until their operator repairs it.
  start_sandbox --audit-repairs off
  cd "$root/frontend"
  npm run e2e
}

step_k6() {
  need_k6
  start_sandbox
  K6_NO_USAGE_REPORT=true "$(locate k6)" run --quiet "$root/k6/smoke.js"
}

# Runs the product on new data until the step ends, with any further flags given.
# Exports BASE_URL, VITAE_BINARY and VITAE_DATA_DIR.
start_sandbox() {
  need_toolchain
  need_postgres
  need_redis
  build
  local vitae
  vitae=$(built vitae)
  sandbox=$(mktemp -d)
  # The developer's own settings could point it at real data.
  unset "${!VITAE_@}"
  VITAE_RATE_LIMITS=off "$vitae" up --sandbox --port 0 --data-dir "$sandbox/data" "$@" >"$sandbox/log" 2>&1 &
  sandbox_pid=$!
  trap stop_sandbox EXIT
  until [[ -f $sandbox/data/run.json ]]; do
    kill -0 "$sandbox_pid" 2>/dev/null || fail "vitae up ended before it was ready."
    sleep 0.2
  done
  BASE_URL=$(json_field url <"$sandbox/data/run.json")
  export BASE_URL VITAE_BINARY=$vitae VITAE_DATA_DIR=$sandbox/data
}

stop_sandbox() {
  local status=$?
  kill "$sandbox_pid" 2>/dev/null || true
  wait "$sandbox_pid" || true
  if ((status != 0)); then
    say "The end of Vitae's log"
    tail -n 40 "$sandbox/log" >&2
  fi
  rm -rf "$sandbox"
}

# Runs each step even if one before it failed, so that one run shows all that is wrong.
run_steps() {
  local step began result report=() failed=0
  (($#)) || set -- "${all_steps[@]}"
  for step in "$@"; do
    declare -F "step_$step" >/dev/null || fail "there is no step '$step'. The steps: ${all_steps[*]}"
  done
  export AWS_EC2_METADATA_DISABLED=true
  trap 'exit 130' INT
  for step in "$@"; do
    say "Step $step"
    began=$SECONDS
    # Inside `if` or `||`, Bash would ignore a failure in the middle of the step.
    set +e
    (
      set -e
      "step_$step"
    )
    case $? in
      0) result=passed ;;
      *) result=FAILED failed=1 ;;
    esac
    set -e
    report+=("$(printf '%-8s %s %5d s' "$step" "$result" $((SECONDS - began)))")
    say "${report[${#report[@]} - 1]}"
  done
  printf '\n'
  printf '%s\n' "${report[@]}"
  return $failed
}
