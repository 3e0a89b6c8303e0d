# One worker on a spot GPU, as a managed job: SkyPilot replaces a preempted machine, and removes the
# machine when the worker exits. docs/deploy.md has the command.
name: tripfleet-worker

resources:
  accelerators: L4:1
  use_spot: true
  disk_size: 100
  # The same for `sky launch`, which would otherwise keep the machine.
  autostop:
    idle_minutes: 1
    down: true

envs:
  EXECUTABLE: dist/tripfleet
  IDLE: 10m
  PRICE_PER_HOUR: ""

secrets:
  TRIPFLEET_JOIN: null

file_mounts:
  ~/tripfleet: ${EXECUTABLE}

run: |
  chmod +x ~/tripfleet
  ~/tripfleet worker --exit-when-idle "$IDLE" ${PRICE_PER_HOUR:+--price-per-hour "$PRICE_PER_HOUR"}
