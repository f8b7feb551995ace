failures=0
# shellcheck disable=SC2034 # The other parts of the script read it.
launch_hosts=

# as_rank [NAME=VALUE...] PROGRAM...: starts one rank, without the tuning that its environment has.
# A tuner stays only if it is AWS's, which is part of the default.
as_rank() {
    local name tuner=${NCCL_TUNER_PLUGIN:-}
    for name in "${!NCCL_@}"; do
        case ${name#NCCL_} in
        ALGO | PROTO | NVLS_ENABLE | BUFFSIZE | *CHUNKSIZE | *NCHANNELS* | *NRINGS | M??_CTAS | \
            SYM_KERNEL | CTA_POLICY | TESTS_* | DEBUG*) unset "$name" ;;
        esac
    done
    [[ ${tuner##*/} =~ (^|-)ofi($|[-.]) ]] || unset NCCL_TUNER_PLUGIN
    export NCCL_DEBUG=WARN NCCL_DEBUG_SUBSYS=INIT,ENV
    ((${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID} > 0)) || NCCL_DEBUG=INFO
    exec env "$@"
}

# on_ranks SECONDS NODES TASKS_PER_NODE [NAME=VALUE...] PROGRAM...
on_ranks() {
    launch "${RUN_SECONDS:-$1}" "$2" "$3" \
        bash -c "$(declare -f as_rank); as_rank \"\$@\"" rank "${@:4}" </dev/null 2>&1
}

# failed STATUS
failed() {
    local reason="exit status $1"
    (($1 != 124)) || reason='it ran out of time'
    printf '\n# collplan launch failed: %s\n' "$reason"
    failures=$((failures + 1))
}

finish() {
    ((failures == 0))
}
