PATH=$PATH:/opt/nccl-tests/build
declare -A sweeps

# Naming LL or LL128 in NCCL_PROTO turns off NCCL's and the network plugin's checks that it cannot
# corrupt data. So it is named only after NCCL has picked it by itself, in every group, in a sweep
# on the same GPUs. NCCL's table of bandwidths will not do: from 2.31 it lists an unsafe LL128 too.
#
# is_safe ALGORITHM/PROTOCOL NODES TASKS_PER_NODE GROUPS [NAME=VALUE...]
is_safe() {
    local algorithm=${1%/*} protocol=${1#*/} word output gpus=1 kept=()
    for word in "${@:5}"; do
        case ${word%%=*} in
        NCCL_ALGO | NCCL_PROTO | NCCL_TUNER_PLUGIN | NCCL_*NCHANNELS* | NCCL_M??_CTAS | NCCL_*SIZE) ;;
        gpus_per_thread) gpus=${word#*=} ;;
        *) kept+=("$word") ;;
        esac
    done
    local key="$algorithm $2 $3 $4 $gpus ${kept[*]}"
    if [[ ! ${sweeps[$key]+made} ]]; then
        output=$(on_ranks "$SWEEP_SECONDS" "$2" "$3" "${kept[@]}" NCCL_ALGO="$algorithm" \
            NCCL_TUNER_PLUGIN=none NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=TUNING \
            all_reduce_perf -g "$gpus" -b 1K -e 4G -f 2 -w 0 -n 1 -c 1) || {
            failed $?
            grep -m 5 -iE 'NCCL WARN|error|failure|no such' <<<"$output"
        }
        sweeps[$key]=$(sed -nE 's/.*:([0-9]+):[0-9]+ .* Bytes -> Algo (\w+) proto (\w+) .*/\1 \2 \3/p' \
            <<<"$output" | sort -u)
    fi
    # The first rank of each group logs its picks.
    (($(grep -ci " $algorithm $protocol\$" <<<"${sweeps[$key]}") >= $4))
}

# measure SECONDS NODES TASKS_PER_NODE GROUPS PAIRS_TO_CHECK [NAME=VALUE...] -- PROGRAM...
measure() {
    local seconds=$1 nodes=$2 tasks=$3 groups=$4 pairs=$5 pair settings=()
    shift 5
    while [[ $1 != -- ]]; do
        settings+=("$1")
        shift
    done
    printf '\n# collplan launch: %s on %s\n' "${settings[*]}" "$PLATFORM"
    [[ -z $launch_hosts ]] || echo "# collplan launch hosts: $launch_hosts"
    # Older versions of nccl-tests have only the mask, which splits into a power of two.
    if ((groups & (groups - 1))); then
        settings+=("NCCL_TESTS_SPLIT=MOD $groups")
    elif ((groups > 1)); then
        settings+=("$(printf 'NCCL_TESTS_SPLIT_MASK=0x%x' $((groups - 1)))")
    fi
    for pair in $pairs; do
        if ! is_safe "$pair" "$nodes" "$tasks" "$groups" "${settings[@]}"; then
            echo "# collplan launch skipped: NCCL did not pick $pair by itself, so it may not be safe here"
            return
        fi
    done
    on_ranks "$seconds" "$nodes" "$tasks" "${settings[@]}" "${@:2}" || failed $?
}
