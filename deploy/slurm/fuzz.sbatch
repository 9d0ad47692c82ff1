#!/usr/bin/env bash
# One shard of a campaign; submit.sh starts it.
#
#   fuzz.sbatch IGCFUZZ SHARDS OUT FLAG...
#
#SBATCH --job-name=igcfuzz
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=10:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

igcfuzz=$1 shards=$2 dir=$3/shard-$SLURM_ARRAY_TASK_ID
shift 3
rm -f "$dir.status"

"$igcfuzz" fuzz --out "$dir" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "$SLURM_CPUS_PER_TASK" --resume "$@" &
pid=$!
# The warning before the time limit reaches only this script. Slurm's own SIGTERM reaches igcfuzz
# too, and a second one would end it before it has written its reports.
trap 'kill -TERM "$pid"' USR1
trap : TERM
while wait "$pid"; status=$?; kill -0 "$pid" 2>/dev/null; do :; done

echo "$status" >"$dir.status"
# A new finding is for the merge job to report.
((status <= 1)) || exit "$status"
