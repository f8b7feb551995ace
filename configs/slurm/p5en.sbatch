#!/bin/bash
# Checks collplan's predictions on p5en nodes: sbatch --nodes=4 p5en.sbatch
#
# It expects collplan on the PATH of every node, built against the libfabric of AWS's EFA installer
# and the PMIx that Slurm uses. It has not yet been run on Slurm, EFA or a p5en.
#SBATCH --job-name=collplan
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=01:00:00
set -euo pipefail

export LD_LIBRARY_PATH=/opt/amazon/efa/lib:/opt/amazon/ofi-nccl/lib:${LD_LIBRARY_PATH:-}
launch=(srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none collplan)
name=p5en-$SLURM_JOB_NUM_NODES

# Our own transport over EFA, against a probe of these nodes. A miss does not stop the rest.
status=0
"${launch[@]}" verify --backend fabric --provider efa -b 64K -e 256M >"$name-fabric.txt" || status=1

# Every choice that NCCL has. If the time runs out, submit again and it goes on from there.
"${launch[@]}" run --backend nccl -p p5en -c allreduce --algorithm all -b 1K -e 4G -f 4 \
    --format csv -o "$name-nccl.csv" --resume >/dev/null
collplan verify -p p5en "$name-nccl.csv" || status=1
exit "$status"
