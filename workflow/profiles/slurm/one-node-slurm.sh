#!/bin/sh
# Starts a one-node Slurm cluster, runs the given command against it, and takes it all down again:
#
#   sudo sh workflow/profiles/slurm/one-node-slurm.sh make ARGS="--profile workflow/profiles/slurm"
#
# It needs root, and Debian's slurm-wlm, slurmdbd, munge, mariadb-server and iproute2. The cluster
# lives in namespaces of its own. So it has no network but loopback, the machine's own Slurm
# configuration is untouched, and no daemon outlives the command.
set -eu

if [ "${1:-}" != --inside ]; then
    [ $# -gt 0 ] || { echo "usage: $0 COMMAND [ARGUMENT...]" >&2; exit 2; }
    [ "$(id -u)" = 0 ] || { echo "$0 must be run as root" >&2; exit 2; }
    for program in slurmctld slurmd slurmdbd munged mariadbd ip unshare; do
        command -v $program >/dev/null || { echo "$program is not installed" >&2; exit 2; }
    done
    exec unshare --net --mount --uts --pid --kill-child --mount-proc sh "$0" --inside "$@"
fi
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, the resolver reports no IPv4 at all
# Jobs look for the configuration in its usual place, whatever SLURM_CONF says.
for folder in /etc/slurm /etc/munge /run; do mount -t tmpfs -o mode=755 tmpfs $folder; done
state=/run/cluster
mkdir $state $state/controller $state/node /run/munge /run/mysqld

cat >/etc/slurm/slurm.conf <<END
ClusterName=loopback
SlurmctldHost=localhost
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=localhost
NodeName=localhost CPUs=$(getconf _NPROCESSORS_ONLN) RealMemory=$(awk '/MemTotal/ {print int($2 / 1100)}' /proc/meminfo)
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE
END
echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf  # version 2 would need systemd
cat >/etc/slurm/slurmdbd.conf <<END
DbdHost=localhost
SlurmUser=root
LogFile=$state/slurmdbd.log
StorageType=accounting_storage/mysql
StorageUser=root
END
chmod 600 /etc/slurm/slurmdbd.conf

wait_for() {
    for _ in $(seq 60); do
        sh -c "$1" >/dev/null 2>&1 && return
        sleep 1
    done
    echo "The cluster did not start: $1" >&2
    tail $state/*.log >&2
    exit 1
}

mungekey --create
munged --force --log-file $state/munged.log --seed-file $state/seed
database="--no-defaults --user=root --datadir=$state/database --innodb-log-file-size=8M"
mariadb-install-db $database >$state/mariadb.log 2>&1
mariadbd $database --skip-networking --socket=/run/mysqld/mysqld.sock >>$state/mariadb.log 2>&1 &
wait_for "mariadb-admin ping"
slurmdbd
wait_for "sacctmgr show cluster"
slurmctld
slurmd
wait_for "sinfo --noheader --format %T | grep idle"

"$@"
