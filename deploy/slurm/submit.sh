#!/usr/bin/env bash
# Submits a campaign as a Slurm array job with one task for each shard, and a job that merges them.
#
#   submit.sh DEVICE SHARDS OUT [FLAG...]
#
# The flags go to `igcfuzz fuzz`. OUT must be on a file system that all nodes share; submitting it
# again resumes it. The merge job's ID is printed last.
#
#   IGCFUZZ_DB    the database that the shards share; give every night the same (default: OUT/db)
#   IGCFUZZ       the program (default: that of the release archive that holds this script, or igcfuzz on PATH)
#   TOOLCHAIN     an exported toolchain, to install as current before anything is submitted
#   SEED          the campaign's seed (default: picked at random, and kept in OUT/seed)
#   FUZZ_SBATCH   more sbatch options for the shards, such as "--partition=gpu --gres=gpu:1"
#   MERGE_SBATCH  the same for the merge job
set -euo pipefail

fail() {
  echo "submit.sh: $1" >&2
  exit 2
}

(($# >= 3)) || fail "usage: submit.sh DEVICE SHARDS OUT [FLAG...]"
device=$1 shards=$2 out=$(realpath -m -- "$3")
shift 3
db=${IGCFUZZ_DB:-$out/db}
previous=
for flag; do # the merge job must know of a --db among the flags
  [[ $previous != --db ]] || db=$flag
  [[ $flag != --db=* ]] || db=${flag#--db=}
  previous=$flag
done
[[ $db ]] || fail "--db needs a directory"
db=$(realpath -m -- "$db")
here=$(dirname "$(realpath "$0")")

# On a node whose GPU is missing, auto would emulate all night.
[[ $device == opencl* || $device == level-zero* || $device == emu:* ]] || fail "name the device, such as opencl, level-zero or emu:bmg, not '$device'"
[[ $shards =~ ^[1-9][0-9]*$ ]] || fail "SHARDS must be a number above zero, not '$shards'"
[[ ${SEED:-0} =~ ^[0-9]+$ ]] || fail "SEED must be a number, not '$SEED'"
[[ $out != *[%\\]* ]] || fail "Slurm cannot write its logs to a path that holds % or \\: $out"
[[ ${IGCFUZZ:-} || ! -f $here/../../igcfuzz ]] || IGCFUZZ=$here/../../igcfuzz
igcfuzz=$(command -v "${IGCFUZZ:-igcfuzz}") || fail "cannot find ${IGCFUZZ:-igcfuzz}: put it on PATH, or set IGCFUZZ"
igcfuzz=$(realpath "$igcfuzz")
# Here and once, since compute nodes often have no network.
"$igcfuzz" toolchain install current ${TOOLCHAIN:+--from "$TOOLCHAIN"} || exit 2

mkdir -p "$out/logs"
[[ -s $out/seed ]] || echo "${SEED:-$((RANDOM << 15 | RANDOM))}" >"$out/seed"
seed=$(<"$out/seed")
[[ ${SEED:-$seed} == "$seed" ]] || fail "$out holds a campaign with seed $seed: choose another OUT"

read -ra fuzz_options <<<"${FUZZ_SBATCH:-}"
read -ra merge_options <<<"${MERGE_SBATCH:-}"
array=$(sbatch --parsable --array="1-$shards" --output="$out/logs/shard-%a.log" "${fuzz_options[@]}" \
  "$here/fuzz.sbatch" "$igcfuzz" "$shards" "$out" --device "$device" --seed "$seed" --db "$db" "$@")
array=${array%%;*} # a cluster's name may follow
echo "seed $seed: $shards shards on $device are job $array; the result will be $out/merged and $db/index.html" >&2
sbatch --parsable --dependency="afterany:$array" --output="$out/logs/merge.log" "${merge_options[@]}" \
  "$here/merge.sbatch" "$igcfuzz" "$shards" "$out" "$db"
