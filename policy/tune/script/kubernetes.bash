# A worker's shell has none of the launcher's variables, unless they are passed on.
passed=()
for name in PATH "${!LD_LIBRARY_PATH@}" "${!NCCL_@}" "${!OFI_NCCL_@}" "${!FI_@}"; do
    passed+=(-x "$name")
done

# launch SECONDS NODES TASKS_PER_NODE COMMAND...: runs the command on the first workers.
launch() {
    timeout --kill-after=30 "$1" mpirun --allow-run-as-root -np $(($2 * $3)) \
        --map-by "ppr:$3:node" --bind-to none "${passed[@]}" "${@:4}"
}

# The workers' names may take a while to resolve.
for _ in {1..10}; do
    timeout 60 mpirun --allow-run-as-root --map-by ppr:1:node true &>/dev/null && break
    sleep 5
done
