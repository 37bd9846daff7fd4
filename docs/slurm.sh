#!/bin/sh
# Counts N in M shards as a Slurm job array, and merges them in a job that depends on it.
# Run it in an empty directory that all nodes share. The total lands in total.txt.
set -eu
n=${1:?usage: slurm.sh N M [sbatch options]}
shards=${2:?usage: slurm.sh N M [sbatch options]}
shift 2

# --wait applies to the merge. On the array, a failed task would keep the merge from being submitted.
wait=${SBATCH_WAIT+--wait}
unset SBATCH_WAIT
for option; do
    shift
    case $option in
        -Q | --quiet | --test-only | -o* | --output* | -e* | --error* | --open-mode* | -D* | --chdir* | --wrap*)
            echo "slurm.sh: $option can't be given, as the merge needs the job id and the output files." >&2
            exit 2
            ;;
        -W | --wait) wait=--wait ;;
        *) set -- "$@" "$option" ;;
    esac
done
max_shards=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
if [ "$shards" -gt "${max_shards:-$shards}" ]; then
    echo "slurm.sh: this cluster's MaxArraySize is $max_shards, so use at most $max_shards shards." >&2
    echo "Fewer shards lose nothing: give each more cores with --cpus-per-task, or rerun those that time out." >&2
    exit 2
fi

# The last of two options wins, so what the merge relies on comes after the user's.
# Each checkpoint is named, so that a requeued task finds it on any node.
# The options go as an argument, as --export=NONE would keep a variable from the tasks.
submitted=$(sbatch --job-name=queens --array="0-$((shards - 1))" --requeue "$@" \
    --parsable --chdir="$PWD" --open-mode=append --output=shard-%a.log --error=shard-%a.log \
    /dev/stdin "$n" "$shards" "${QUEENS_OPTIONS:-}" <<'TASK'
#!/bin/sh
set -eu
shard=shard-$SLURM_ARRAY_TASK_ID
# Vulkan lists every GPU of the node, unless Slurm hides those of other jobs. Then all that it lists are the task's.
device=
if [ -n "${SLURM_JOB_GPUS:-}" ]; then
    allocated_count=$(echo "$SLURM_JOB_GPUS" | awk -F, '{ print NF }')
    visible_count=$(queens devices | awk -F '\t' '$4 != "software"' | wc -l)
    if [ "$visible_count" -le "$allocated_count" ]; then device=gpu; else device=gpu:$SLURM_JOB_GPUS; fi
fi
case ${3:-} in *--device*) device= ;; esac
# The shell must outlive a SIGTERM, or Slurm would kill queens before its last save.
trap : TERM
queens count "$1" --shard "$SLURM_ARRAY_TASK_ID/$2" --threads "$SLURM_CPUS_ON_NODE" ${device:+--device "$device"} ${3:-} \
    --checkpoint "$shard.checkpoint" > "$shard.partial"
mv "$shard.partial" "$shard.json"
TASK
)
array=${submitted%;*}
case $submitted in *";"*) export SBATCH_CLUSTERS="${submitted#*;}" SLURM_CLUSTERS="${submitted#*;}" ;; esac

# The merge gets the tasks' partition, account, QOS and time limit, and none of their resources.
set --
for field in partition:%P account:%a qos:%q time:%l; do
    value=$(squeue --noheader --states=all --jobs="$array" --format="${field#*:}" | head -n 1)
    case $value in "" | "(null)" | NOT_SET | UNLIMITED) ;; *) set -- "$@" "--${field%:*}=$value" ;; esac
done

# It runs after failed tasks too, and then lists the missing shards in merge.log.
sbatch --job-name=queens-merge "$@" ${QUEENS_MERGE_OPTIONS:-} $wait --dependency="afterany:$array" --chdir="$PWD" \
    --open-mode=truncate --output=merge.log --error=merge.log \
    --wrap='queens merge shard-*.json > total.partial && mv total.partial total.txt'
