#!/usr/bin/env bash
# One worker on one GPU. It gives its allocation back after 10 minutes without work.
#   sbatch --array=1-8 deploy/slurm/worker.sh JOIN_FILE [WORKER_OPTION...]
#SBATCH --job-name=tripfleet
#SBATCH --gres=gpu:1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

# As a job step the worker gets Slurm's SIGTERM itself, and hands its work back.
exec srun tripfleet worker --join-file "${1:?Name a join file that the nodes can read.}" \
  --name "slurm-$SLURM_JOB_ID" --exit-when-idle "${TRIPFLEET_IDLE:-10m}" "${@:2}"
