# ./dev chaos. Sourced by ./dev.

# A debug build: no other has crash points.
chaos() {
  need_toolchain
  need_postgres
  need_redis
  need_kafka
  need moto_server moto - moto
  need ps procps-ng procps -
  need faketime - faketime -
  build
  # Each crash point would leave a core dump.
  ulimit -c 0
  cd "$root"
  AWS_EC2_METADATA_DISABLED=true "$(built vitae-chaos)" "$@"
}
