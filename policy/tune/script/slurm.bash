#SBATCH --exclusive
#SBATCH --job-name=collplan-tune
#SBATCH --output=collplan-tune-%j.log
#SBATCH --error=collplan-tune-%j.err
#
# Submit this with sbatch, and give its .log file to `collplan tune --measurements`. Arguments after
# the file's name go to srun, as --container-image might.
srun_options=("$@")

# launch SECONDS NODES TASKS_PER_NODE COMMAND...: runs the command on the job's first nodes.
launch() {
    timeout --kill-after=30 "$1" srun --mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit \
        --nodes="$2" --ntasks-per-node="$3" --ntasks=$(($2 * $3)) --relative=0 \
        --distribution=block --cpu-bind=none --export=ALL "${srun_options[@]}" "${@:4}"
}
