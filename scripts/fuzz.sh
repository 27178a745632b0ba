# Runs Schemathesis and the libFuzzer targets in fuzz/. Sourced by ./dev.

fuzz() {
  case ${1:-} in
    api | parsers) "fuzz_$1" "${@:2}" ;;
    *) fail "say what to fuzz: api or parsers." ;;
  esac
}

# fuzz_api [EXAMPLES_EACH]
fuzz_api() {
  need_venv schemathesis "$root/fuzz/api/requirements.txt"
  export AWS_EC2_METADATA_DISABLED=true
  start_sandbox
  mkdir -p "$root/fuzz/runs"
  cd "$root/fuzz/runs"
  NO_PROXY='*' PYTHONDONTWRITEBYTECODE=1 SCHEMATHESIS_HOOKS=$root/fuzz/api/hooks.py \
    "$tools/schemathesis/venv/bin/schemathesis" run "$BASE_URL/openapi.json" --max-examples "${1:-50}" \
    --continue-on-failure --suppress-health-check all --max-redirects 0 \
    --checks not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance
}

# What `cargo fuzz build --sanitizer none` passes, so neither it nor a nightly Rust is needed.
coverage_flags=(
  --cfg fuzzing -Cpasses=sancov-module
  -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares}
)

# fuzz_parsers [SECONDS_EACH] [TARGET...]: a target is a folder of fuzz/seeds. Each runs even if one
# before it failed. The corpus, the logs and failing inputs stay in fuzz/runs.
fuzz_parsers() {
  local seconds=${1:-60} targets=("${@:2}") runs=$root/fuzz/runs
  local host build=${CARGO_TARGET_DIR:-$root/fuzz/target} target result failed=0
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "'$seconds' is not a number of seconds."
  ((${#targets[@]})) || targets=($(ls "$root/fuzz/seeds"))
  for target in "${targets[@]}"; do
    [[ -d $root/fuzz/seeds/$target ]] || fail "there is no target '$target'. The targets:" $(ls "$root/fuzz/seeds")
  done
  need_toolchain
  host=$(run_cargo -vV | sed -n 's/^host: //p')
  say "Building the fuzz targets; the first time takes several minutes"
  # Naming the host keeps the flags off build scripts, which have no libFuzzer to link to.
  RUSTFLAGS=${coverage_flags[*]} CARGO_PROFILE_DEV_OPT_LEVEL=1 \
    run_cargo build --locked --manifest-path fuzz/Cargo.toml --target "$host" --target-dir "$build"
  mkdir -p "$runs"
  fuzz_words >"$runs/words"
  for target in "${targets[@]}"; do
    mkdir -p "$runs/$target"
    if FUZZ_TARGET=$target "$build/$host/debug/vitae-fuzz" -max_total_time="$seconds" -max_len=4096 \
      -timeout=20 -rss_limit_mb=1024 -dict="$runs/words" -print_final_stats=1 \
      -artifact_prefix="$runs/$target-" "$runs/$target" "$root/fuzz/seeds/$target" 2>"$runs/$target.log"; then
      result=passed
    else
      result=FAILED failed=1
      grep -a -A2 -E 'panicked at|ERROR|Test unit written' "$runs/$target.log" >&2 || true
      say "To repeat it: FUZZ_TARGET=$target $build/$host/debug/vitae-fuzz INPUT"
    fi
    printf '%-15s %s %9s inputs\n' "$target" "$result" \
      "$(sed -n 's/^stat::number_of_executed_units: *//p' "$runs/$target.log")"
  done
  return $failed
}

# A libFuzzer dictionary: the words in the parsers' string literals, which mutation would not guess,
# and characters that change length with their case or their normal form.
fuzz_words() {
  find "$root"/services/resume/{import,reader,document,checks}/src -name "*.rs" -exec cat {} + | node -e '
    const literals = fs.readFileSync(0, "utf8").match(/"[^"\n]+"/g).join(" ");
    const words = [...literals.split(/[ "|]/), ..."İẞﬁ㍿²א\u0301\u00a0\u00ad\u2028\u3000", "\\u0000", "NaN", "1e39"];
    for (const word of new Set(words)) {
      const hex = Buffer.from(word).toString("hex");
      if (hex && hex.length <= 48) console.log(`"${hex.replace(/../g, "\\x$&")}"`);
    }'
}

# Without libFuzzer itself, whose C++ would be compiled only to be thrown away.
lint_fuzz_targets() {
  need_toolchain
  need_component fmt rustfmt
  need_component clippy clippy
  run_cargo fmt --manifest-path fuzz/Cargo.toml --package vitae-fuzz --package sqlx --check
  run_cargo clippy --locked --manifest-path fuzz/Cargo.toml --no-default-features \
    --target-dir "${CARGO_TARGET_DIR:-$root/target}" -- -D warnings
}
