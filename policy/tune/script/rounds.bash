mapfile -t allocated < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
if ((${#allocated[@]} < NODES)); then
    echo "this schedule is for $NODES nodes, but the job has ${#allocated[@]}" >&2
    exit 2
fi
outputs=$(mktemp -d) || exit
trap 'rm -rf "$outputs"' EXIT

on_group() {
    # shellcheck disable=SC2034 # launch and measure read it.
    local launch_hosts=$1 failures=0
    benchmark
    finish
}

# round GROUP...: runs the benchmark on all groups at once, and prints their outputs in turn. A group
# is the places of its nodes in the job, with commas between them.
round() {
    local group place names pids=() i
    for group; do
        names=
        for place in ${group//,/ }; do
            names+=,${allocated[place]}
        done
        on_group "${names#,}" >"$outputs/${#pids[@]}" &
        pids+=($!)
    done
    for i in "${!pids[@]}"; do
        wait "${pids[i]}" || failures=$((failures + 1))
        cat "$outputs/$i"
    done
}
