#!/usr/bin/env bash
# Joins the shards of a campaign in OUT/merged, and writes their database's page; submit.sh starts it
# once they have all ended.
#
#   merge.sbatch IGCFUZZ SHARDS OUT [DB]
#
# Exit status: 0 nothing new, 1 a bug is new or back, 2 a shard did not finish. What there is gets
# merged in any case.
#
#SBATCH --job-name=igcfuzz-merge
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=00:30:00
#SBATCH --open-mode=append
set -euo pipefail

igcfuzz=$1 shards=$2 out=$3 db=${4:-}
status=0
dirs=()
for ((shard = 1; shard <= shards; shard++)); do
  dir=$out/shard-$shard
  [[ ! -e $dir/summary.json ]] || dirs+=("$dir")
  case $(cat "$dir.status" 2>/dev/null) in
  0) ;;
  1) ((status == 2)) || status=1 ;;
  *)
    echo "shard $shard did not finish: see $out/logs/shard-$shard.log, and submit again to resume it" >&2
    status=2
    ;;
  esac
done
((${#dirs[@]})) || exit 2

# An earlier merge is never overwritten.
merged=merged-$SLURM_JOB_ID
"$igcfuzz" merge "${dirs[@]}" --out "$out/$merged"
ln -sfn "$merged" "$out/merged"
[[ ! $db ]] || "$igcfuzz" bugs report --db "$db"
exit "$status"
