# Arguments after the file's name go to srun, as --container-image might.
srun_options=("$@")

# launch SECONDS NODES TASKS_PER_NODE COMMAND...: runs the command on launch_hosts, or else on the
# job's first nodes.
launch() {
    local placement=--relative=0
    [[ -z $launch_hosts ]] || placement=--nodelist=$launch_hosts
    timeout --kill-after=30 "$1" srun --mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit \
        --nodes="$2" --ntasks-per-node="$3" --ntasks=$(($2 * $3)) "$placement" \
        --distribution=block --cpu-bind=none --export=ALL "${srun_options[@]}" "${@:4}"
}
