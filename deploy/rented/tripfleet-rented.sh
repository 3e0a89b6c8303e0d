#!/usr/bin/env bash
# Runs a worker on a rented instance, and ends the instance when the worker is idle or cannot work.
#   tripfleet-rented vast|runpod [WORKER_OPTION...]
# The token comes in TRIPFLEET_JOIN. TRIPFLEET_IDLE is how long to idle first (default: 10m).
set -uo pipefail
provider=${1:-}
idle=${TRIPFLEET_IDLE:-10m}

# delete URL KEY: the key goes through a pipe, since anyone can read a command line.
delete() {
  printf 'Authorization: Bearer %s\n' "$2" |
    curl --fail --silent --show-error --max-time 60 --request DELETE --header @- "$1"
}

case $provider in
  vast)
    name=vast-${CONTAINER_ID:?is not set, so this is no Vast.ai instance.}
    end_instance() {
      delete "https://console.vast.ai/api/v0/instances/$CONTAINER_ID/" "${CONTAINER_API_KEY:-}" |
        grep -E '"success": *true'
    }
    ;;
  runpod)
    name=runpod-${RUNPOD_POD_ID:?is not set, so this is no RunPod pod.}
    # runpodctl is not in the image: RunPod adds it. If it fails, the bill is worth a second way.
    end_instance() {
      runpodctl remove pod "$RUNPOD_POD_ID" ||
        delete "https://rest.runpod.io/v1/pods/$RUNPOD_POD_ID" "${RUNPOD_API_KEY:-}"
    }
    ;;
  *)
    sed -n '2,4s/^# //p' "$0" >&2
    exit 2
    ;;
esac

# A signal means that the owner or the provider is stopping the instance, and may start it again.
# The shell takes a signal only while it waits, so whatever is slow runs in the background.
run() {
  "$@" &
  wait $!
}
trap 'kill %% 2>/dev/null; wait; exit 0' TERM INT

# This does not use --on-idle, which a mistyped option or token or a crash would never reach. The
# provider would then restart the container for ever, and bill for it.
if ! run tripfleet worker --name "$name" --exit-when-idle "$idle" "${@:2}"; then
  echo "The worker failed. This instance ends in $idle, which leaves time to read its log." >&2
  run sleep "$idle"
fi

until end_instance; do
  echo "This instance could not end itself and is STILL BILLED; end it in the provider's console." >&2
  run sleep 30
done
