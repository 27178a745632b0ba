# Waits for standard input to close, then stops the servers recorded below $1 and removes it.
read -r _

# Signals each live server with $1, or else with its own stop signal. Fails if there was none.
# A server holds the lock on its record while it lives. Where flock(1) is missing, the pid decides.
signal() {
  find "$folder" -path '*/run/*.pid' | {
    none=1
    while read -r record; do
      read -r pid stop <"$record" && ! flock -n "$record" true && kill "-${1:-$stop}" "-$pid" && none=0
    done
    exit $none
  }
}

folder=$1
signal
tries=100
while signal CONT && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
signal KILL
rm -rf "$folder"
