#!/usr/bin/env bash
# A tour of the API with grpcurl: health, reflection, a job from start to end, and the fleet.
#   grpcurl.sh CREDENTIALS     (the folder that `tripfleet credentials --out` wrote)
set -euo pipefail
credentials=${1:?Name the folder that tripfleet credentials wrote.}
address=$(<"$credentials/address")
TOKEN=$(<"$credentials/token")
export TOKEN

# shellcheck disable=SC2016  # grpcurl expands the variable, which keeps it off the command line.
call() {
  grpcurl -cacert "$credentials/ca.pem" -authority tripfleet \
    -expand-headers -H 'authorization: Bearer ${TOKEN}' "$@"
}
service=tripfleet.v1.ClientService

call "$address" grpc.health.v1.Health/Check
call "$address" list "$service"

submitted=$(call -d '{"patterns": [{"text": "^Tok"}], "options": {"count": 2}}' \
  "$address" "$service/SubmitJob")
job=$(sed -n 's/^ *"id": "\(.*\)",$/\1/p' <<<"$submitted")

call -d "{\"job_id\": \"$job\"}" "$address" "$service/WatchJob"
call -d "{\"job_id\": \"$job\", \"after_seq\": 1}" "$address" "$service/ListHits"
call "$address" "$service/ListWorkers"
