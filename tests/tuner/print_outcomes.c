/* print_outcomes PLUGIN LIBRARY PLATFORM NODES PER_NODE COLLECTIVE BYTES...
 *
 * Prints what our host takes that version of NCCL to run with a plugin, a line for each size. */
#include <stdio.h>
#include <stdlib.h>

#include "policy/table/tuning.h"
#include "policy/table/words.h"
#include "policy/tuner/host/host.h"

#define FIRST_SIZE 7

static cp_status print_all(const cp_plugin *plugin, const cp_tuning *tuning, char **argv,
                           cp_error *err)
{
    cp_collective collective = CP_ALLREDUCE;
    cp_tuner_comm assumed;
    void *context = NULL;
    int nodes = 0;
    int per_node = 0;

    if (cp_parse_int(argv[4], 1, CP_MAX_NODES, &nodes, err) != CP_OK ||
        cp_parse_int(argv[5], 1, CP_MAX_PER_NODE, &per_node, err) != CP_OK ||
        cp_parse_tuned_collective(argv[6], &collective, err) != CP_OK ||
        cp_tuner_comm_init(tuning, nodes, per_node, &assumed, err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_plugin_init(plugin, nodes * per_node, (cp_abi_domains){nodes, per_node, per_node}, NULL,
                       &context) != CP_ABI_SUCCESS)
        return cp_fail(err, CP_ERR_FAILED, "init failed");
    for (char **size = argv + FIRST_SIZE; *size; size++) {
        const cp_plugin_call offered =
            cp_plugin_call_for(&assumed.comm, collective, strtoull(*size, NULL, 10));
        cp_plugin_call call = offered;

        (void)cp_plugin_ask(plugin, context, &call);
        (void)puts(cp_pick_name(cp_plugin_outcome(&assumed.comm, &offered, &call)).text);
    }
    (void)cp_plugin_finish(plugin, context);
    return CP_OK;
}

int main(int argc, char **argv)
{
    cp_platform *platform = NULL;
    cp_error err = {"too few arguments"};
    cp_plugin plugin;
    cp_tuning tuning;
    bool done = argc > FIRST_SIZE &&
                cp_platform_load(argv[3], NULL, 0, cp_model_schema(), &platform, &err) == CP_OK &&
                cp_tuning_init(platform, NULL, argv[2], &tuning, &err) == CP_OK &&
                cp_plugin_open(argv[1], 0, &plugin, &err) == CP_OK &&
                print_all(&plugin, &tuning, argv, &err) == CP_OK;

    if (!done)
        (void)fprintf(stderr, "%s\n", err.message);
    cp_platform_free(platform);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
