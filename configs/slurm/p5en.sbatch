#!/bin/bash
# Checks collplan's three backends on p5en nodes: sbatch --nodes=4 p5en.sbatch
#
# Each check writes its report to the folder p5en-NODES. One that fails does not stop the rest, and
# the job ends with a summary. If the time runs out, submit again: NCCL's sweeps go on from there.
#
# It expects collplan on the PATH of every node, built against the libfabric of AWS's EFA installer
# and the PMIx that Slurm uses. Set AWS_PREFIX if that installer's files are not in /opt/amazon.
# It has run under Slurm with test doubles of CUDA and NCCL, but not on a GPU, EFA or a p5en.
#SBATCH --job-name=collplan
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=01:00:00
set -euo pipefail

folder=p5en-$SLURM_JOB_NUM_NODES
on_all=(srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none collplan)

# Each distribution has its own name for the folder of libraries.
plugin="not under ${AWS_PREFIX:=/opt/amazon}"
for libraries in "$AWS_PREFIX"/{efa,ofi-nccl}/{lib,lib64,"lib/$(uname -m)-linux-gnu"}; do
    [[ -d $libraries ]] || continue
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    if [[ -e $libraries/libnccl-net.so ]]; then
        plugin=$libraries/libnccl-net.so
    elif [[ -e $libraries/libnccl-net-ofi.so ]]; then
        plugin=$libraries/libnccl-net-ofi.so
        export NCCL_NET_PLUGIN=${NCCL_NET_PLUGIN:-ofi}
    fi
done

# check NAME COMMAND...: keeps the command's report and its verdict.
check() {
    local report=$folder/$1.txt verdict=pass cause
    if ! "${@:2}" >"$report" 2>&1; then
        cause=$(grep -v 'warning: ' "$report" | grep -m 1 '^collplan' || tail -n 1 "$report")
        verdict="FAIL  $cause"
    fi
    printf '%-24s %s\n' "$1" "$verdict" >"$folder/$1.verdict"
}

# Every algorithm and protocol that NCCL allows, at its own channel count.
verify_nccl() {
    "${on_all[@]}" run --backend nccl -p p5en -c "$1" --algorithm all --channels 0 -b 1K -e 1G -f 4 \
        --format csv -o "$folder/nccl-$1.csv" --resume >/dev/null &&
        collplan verify -p p5en "$folder/nccl-$1.csv"
}

mkdir -p "$folder"
rm -f "$folder"/*.verdict

# Our kernels, on all nodes at once. Each node's ranks are threads of one process.
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
    check "cuda-$node" srun --mpi=none --cpu-bind=none -N 1 -n 1 --ntasks-per-node=1 -w "$node" \
        collplan verify --backend cuda -p p5en -d bf16 --graph -b 4K -e 64M &
done
wait

# Our transport over EFA from GPU memory, against a probe of these nodes.
check fabric "${on_all[@]}" verify --backend fabric --provider efa --memory cuda -b 64K -e 256M

# Only these check the predictions for NCCL. They fail if NCCL's network is not EFA.
for collective in allreduce allgather reducescatter alltoall sendrecv; do
    check "nccl-$collective" verify_nccl "$collective"
done

echo "Summary; the reports are in $folder. AWS's plugin for NCCL: $plugin"
cat "$folder"/*.verdict
awk '$2 != "pass" { exit 1 }' "$folder"/*.verdict
