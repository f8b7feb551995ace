/* Makes a table from a file of NVIDIA's example tuner. */
#include <stdlib.h>

#include "base/file.h"
#include "base/phrase.h"
#include "policy/table/import/conf.h"
#include "policy/table/provenance.h"

cp_status cp_table_import(const cp_conf_request *request, cp_table *table, cp_error *err)
{
    const char *file = cp_file_name(request->path);
    cp_table made = {0};
    cp_conf conf = {0};
    cp_status status = cp_conf_read(request, &conf, err);

    if (status == CP_OK)
        status = cp_table_note_maker(&made, err);
    if (status == CP_OK)
        status = cp_table_note(&made, "imported_from", cp_base_name(file), err);
    if (status == CP_OK)
        status = cp_table_note(&made, "baseline", "nccl", err);
    if (status == CP_OK && (status = cp_conf_to_table(&conf, &made, err)) != CP_OK)
        cp_error_locate(err, "%s", file);
    free(conf.rules);
    if (status != CP_OK) {
        cp_table_free(&made);
        return status;
    }
    if (conf.open_channels > 0)
        cp_warn(&request->warnings,
                "%s with channels -1 will use NCCL's channel count; the example tuner runs such "
                "rules on one channel",
                cp_counted((int)conf.open_channels, "rule").text);
    *table = made;
    return CP_OK;
}
