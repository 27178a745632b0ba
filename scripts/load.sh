# ./dev load, bench and compare. Sourced by ./dev.

load() {
  need_k6
  [[ $* != *--cluster* ]] || need_kafka
  run_benchmark load "$@"
}

bench() {
  need_kafka
  need wrk wrk wrk wrk
  need_chromium
  need_npm_packages benchmarks/peers
  need_venv rendercv "$root/benchmarks/peers/requirements.txt" 12
  CHROMIUM=${CHROMIUM:-$(locate chromium || locate chromium-browser)} \
    RENDERCV_PYTHON=$tools/rendercv/venv/bin/python run_benchmark bench "$@"
}

compare() {
  need_zookeeper
  # /tmp may be in memory, where a commit costs nothing.
  mkdir -p "$root/benchmarks/runs"
  TMPDIR=$root/benchmarks/runs run_benchmark compare "$@"
}

run_benchmark() {
  need_toolchain
  need_postgres
  need_redis
  say "Building for release; the first time takes up to 40 minutes on two cores"
  run_cargo build --locked --release --package vitae --package vitae-bench
  # Each request under way holds a socket.
  ulimit -n "$(ulimit -Hn)" 2>/dev/null || ulimit -n 10240
  cd "$root"
  AWS_EC2_METADATA_DISABLED=true exec "$(built vitae-bench release)" "$@"
}
