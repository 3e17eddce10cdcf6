#!/usr/bin/env bash
# Runs a suite as a Slurm array job, merges its shards in a dependent job, and exits as that does.
#   slurm.sh SHARDS [FLAG..]    such as: slurm.sh 8 --suite nightly
# Run it beside Config.toml, in a folder that the nodes share, with `orchestrator` on PATH.
# Slurm's own settings come from its variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.

set -euo pipefail

if [[ ! ${1:-} =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: slurm.sh SHARDS [FLAG..]" >&2
  exit 2
fi
count=$1
shift

# A new folder each time, so that an earlier run's report never stands in for a missing one.
mkdir -p report
ORCHESTRATOR_SHARDS=$(mktemp -d report/shards.XXXXXX)
export ORCHESTRATOR_SHARDS
trap 'echo "error: a job could not be submitted" >&2; exit 2' ERR

# /dev/stdin is the job's script, and what follows it are the script's arguments.
array=$(sbatch --parsable --job-name=shard --array="1-$count" \
  --output="$ORCHESTRATOR_SHARDS/%a.log" /dev/stdin "$@" <<'JOB'
#!/bin/sh
exec orchestrator "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --report-dir "$ORCHESTRATOR_SHARDS/$SLURM_ARRAY_TASK_ID"
JOB
)

# `afterany`, since a shard with a failed case exits 1, and the merge notices one that died.
status=0
sbatch --quiet --wait --job-name=merge --dependency="afterany:${array%%;*}" \
  --output="$ORCHESTRATOR_SHARDS/merge.log" <<'JOB' || status=$?
#!/bin/sh
exec orchestrator merge --report "$ORCHESTRATOR_SHARDS"/*/report.json
JOB

trap - ERR
cat "$ORCHESTRATOR_SHARDS/merge.log" || status=2
exit "$status"
