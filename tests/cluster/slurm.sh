#!/bin/bash
# Runs the Slurm recipe on a one-node cluster of its own, and requeues a task midway. Run it as root.

# Slurm listens on the address of the host's name, so under this name it stays on loopback.
if [ "$(hostname)" != localhost ]; then
    exec unshare --uts bash -c 'hostname localhost && exec bash "$@"' - "$0" "$@"
fi
. "$(dirname "$0")/common.sh"
need slurmctld slurm-wlm munge

wait_until() {
    for _ in $(seq 3000); do
        "$@" > /dev/null 2>&1 && return
        sleep 0.2
    done
    echo "FAILED: gave up waiting for: $*" >&2
    tail ./*.log ../*.log >&2
    exit 1
}
node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }

export SLURM_CONF=$scratch/slurm.conf
cat > "$SLURM_CONF" <<CONF
ClusterName=queens
SlurmctldHost=localhost
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/controller
SlurmdSpoolDir=$scratch/node
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
MaxArraySize=10
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost CPUs=2 Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES
CONF
# Any device files serve as GPUs, as Slurm only assigns their indices.
printf 'Name=gpu File=%s\n' /dev/null /dev/zero > gres.conf
mkdir controller node count
chmod 755 .
trap 'scancel --me || true; kill $(jobs -p); wait; rm -rf "$scratch"' EXIT

mungekey --keyfile munge.key
munged --foreground --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munged.pid" --seed-file "$scratch/munged.seed" 2> munged.log &
wait_until test -S munge.socket
slurmctld -D > slurmctld.log 2>&1 &
slurmd -D > slurmd.log 2>&1 &
wait_until node_is_idle

cd count
if sh "$root/docs/slurm.sh" 21 11 || sh "$root/docs/slurm.sh" 21 4 --output=mine; then
    echo "FAILED: too many shards, or another output file, was accepted" >&2
    exit 1
fi
# A record that an earlier run left torn must be replaced, and the user's dependency must not be the merge's.
printf '{"format":"queens sh' > shard-1.json
earlier=$(sbatch --parsable --output=/dev/null --wrap=true)
sh "$root/docs/slurm.sh" 21 4 --dependency="afterany:$earlier"
wait_until grep -q subtotals shard-0.checkpoint
scontrol requeue "$(squeue --noheader --name=queens --format=%F | head -1)_0"
wait_until queue_is_empty

grep 'resuming from' shard-0.log
expect_total "$(cat total.txt merge.log)" 314666222712

# The options must reach tasks that get no variable but the path.
mkdir ../options
cd ../options
QUEENS_OPTIONS='--scheme prefix-1' sh "$root/docs/slurm.sh" 12 2 --export=PATH
wait_until queue_is_empty
grep -q prefix-1 shard-1.json
expect_total "$(cat total.txt merge.log)" 14200

# With --wait, a failed task must not keep the merge from running. The merge gets none of the tasks' resources.
mkdir ../failure ../failure/shard-1.checkpoint
cd ../failure
if sh "$root/docs/slurm.sh" 14 2 --wait --cpus-per-task=2 --time=7 > submitted; then
    echo "FAILED: a count with a missing shard succeeded" >&2
    exit 1
fi
grep -e --array=1 merge.log
[ ! -e total.txt ]
[ "$(squeue --noheader --states=all --jobs="$(awk '{ print $NF }' submitted)" --format='%C %l')" = "1 7:00" ]

# Each task must get its own GPU. A stand-in lists two, logs the device that it is given, and counts on the CPU.
mkdir ../gpus ../gpus/bin
cd ../gpus
cat > bin/queens <<STAND_IN
#!/bin/sh
[ "\$1" = devices ] && exec printf '%s\tname\tdriver\tdiscrete\n' 0 1
echo "given \$SLURM_JOB_GPUS: \$*" >> arguments
exec $(command -v queens) \$(echo "\$*" | sed 's/--device gpu:./--device cpu/')
STAND_IN
chmod +x bin/queens
PATH=$PWD/bin:$PATH sh "$root/docs/slurm.sh" 14 2 --wait --gres=gpu:1
[ "$(grep -c 'given \([01]\): .*--device gpu:\1 ' arguments)" = 2 ]
expect_total "$(cat total.txt merge.log)" 365596
