#!/usr/bin/python3
"""Submits a job and follows it over gRPC.

Usage: client.py CREDENTIALS PATTERN...
CREDENTIALS is the folder that `tripfleet credentials --out` wrote. README.md, beside this file,
says how to generate the stubs.
"""

import sys
import uuid
from pathlib import Path

import grpc
from tripfleet.v1 import client_service_pb2 as api
from tripfleet.v1 import client_service_pb2_grpc, job_pb2, pattern_pb2


def connect(folder: Path) -> grpc.Channel:
    credentials = grpc.composite_channel_credentials(
        grpc.ssl_channel_credentials((folder / "ca.pem").read_bytes()),
        grpc.access_token_call_credentials((folder / "token").read_text().strip()),
    )
    # The certificate names "tripfleet", whatever address the coordinator has.
    options = [("grpc.ssl_target_name_override", "tripfleet")]
    return grpc.secure_channel((folder / "address").read_text().strip(), credentials, options)


def search(channel: grpc.Channel, words: list[str]) -> bool:
    """Prints hits as they come, and returns whether every pattern has one."""
    client = client_service_pb2_grpc.ClientServiceStub(channel)
    request = api.SubmitJobRequest(
        request_id=str(uuid.uuid4()), patterns=[pattern_pb2.Pattern(text=word) for word in words]
    )
    job = client.SubmitJob(iter([request]), timeout=60).job
    for update in client.WatchJob(api.WatchJobRequest(job_id=job.id)):
        for hit in update.hits:
            print(f"{hit.tripcode} #{hit.key}", flush=True)
        if update.HasField("job"):
            job = update.job
            print(f"Job {job.id}: {job.keys_tried} keys tried", file=sys.stderr)
    return bool(job.end_reason == job_pb2.END_REASON_FOUND)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        with connect(Path(sys.argv[1])) as channel:
            sys.exit(0 if search(channel, sys.argv[2:]) else 1)
    except grpc.RpcError as error:
        sys.exit(error.details())
    except OSError as error:
        sys.exit(f"{error}; write the folder with `tripfleet credentials --out`.")
