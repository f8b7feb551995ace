header=

# keep_rows SETTINGS: prints the rows as one CSV file, and the first of the other lines as comments.
# The last column but one gets only the run's own settings, since the rest are part of the platform.
keep_rows() {
    local line network others=()
    while IFS= read -r line; do
        case $line in
        local,*)
            network=${line##*,} line=${line%,*}
            if [[ $line == *\" ]]; then line=${line%,\"*}; else line=${line%,*}; fi
            printf '%s,%s,"%s",%s\n' "$PLATFORM" "${line#local,}" "${1//\"/\"\"}" "$network"
            ;;
        platform,nodes,*) [[ $header ]] || printf '%s\n' "${header:=$line}" ;;
        '' | 'NCCL version '*) ;;
        *) others+=("$line") ;;
        esac
    done
    ((${#others[@]} == 0)) || printf '# %s\n' "${others[@]:0:10}"
}

# The backend forces a choice through a tuner of its own, which keeps NCCL's checks of safety.
#
# measure SECONDS NODES TASKS_PER_NODE COLLECTIVE ALGORITHM PROTOCOL CHANNELS FIRST LAST FACTOR [NAME=VALUE...]
measure() {
    local output options=() settings=${*:11}
    [[ " $settings " != *' graph=1 '* ]] || options=(--graph)
    output=$(on_ranks "$1" "$2" "$3" "${@:11}" NCCL_DEBUG=WARN \
        collplan run --backend nccl --format csv -c "$4" --algorithm "$5" --protocol "$6" \
        --channels "$7" -b "$8" -e "$9" -f "${10}" "${options[@]}")
    local status=$?
    if (($2 > MOST_NODES_OVER_TCP)) && grep -qE '^local,.*,(Socket|tcp[^,]*)$' <<<"$output"; then
        output="NCCL ran over TCP, which is not the network of $PLATFORM" status=3
    fi
    keep_rows "$settings" <<<"$output"
    ((status == 0)) || failed "$status"
}
