/* A packed plugin takes its table and next tuner from its own file. It obeys no variable of ours,
 * since one that differed between nodes would hang the job. */
#include <stdio.h>
#include <stdlib.h>

#include "policy/table/file.h"
#include "policy/table/packed.h"
#include "policy/tuner/module/plugin.h"

const char cp_plugin_name[] = CP_PLAIN_NAME "-packed";

/* `table pack` replaces this section with a longer one, so the compiler must not see through the
 * pointer. */
__attribute__((section("collplan_table"))) static const char blank[] = CP_PACKED_MARK "\0\0";
static const char *const volatile section = blank;

cp_status cp_plugin_load_sources(const cp_plugin_comm *comm, int nodes, int per_node,
                                 cp_plugin_sources *sources, cp_error *err)
{
    cp_packed packed = cp_packed_contents(section);

    for (cp_setting_id id = 0; id < CP_SETTING_COUNT; id++) {
        const char *value = cp_setting_at(id)->plugin ? getenv(cp_setting_at(id)->name) : NULL;

        if (value && *value)
            cp_plugin_log(comm, CP_ABI_LOG_WARN, cp_setting_at(id)->name,
                          " is ignored, because a packed plugin follows only what it carries");
    }
    (void)snprintf(sources->next, sizeof sources->next, "%s", packed.next);

    cp_status status = cp_table_parse_shape("the packed table", packed.table, nodes, per_node,
                                            &sources->table, err);
    if (status == CP_OK)
        cp_summary_add(&sources->summary, "packed table digest %s; ",
                       cp_digest_name(sources->table.digest).text);
    return status;
}
