/* A starting platform file from NCCL's topology XML or the output of `nvidia-smi topo -m`. */
#ifndef COLLPLAN_HWDB_IMPORT_IMPORT_H
#define COLLPLAN_HWDB_IMPORT_IMPORT_H

#include "hwdb/platform.h"

#define CP_TOPOLOGY_MAX_BYTES ((size_t)4 << 20)
#define CP_TOPOLOGY_MAX_DEPTH 32 /* of XML elements */

typedef struct {
    const char *path;       /* may be "-" */
    const char *name;       /* of the platform; NULL: the stem of output, or else of path */
    const char *output;     /* where the text will be saved, or "-" */
    cp_overrides overrides; /* other figures are worked out from these */
    const cp_profile_schema *schema;
} cp_topology_source;

/* On CP_OK the caller owns the file's text, and the platform that it loads as. The file extends
 * nothing, and the source of each figure that the topology did not give starts with "assumed". */
cp_status cp_topology_import(const cp_topology_source *source, char **text, cp_platform **platform,
                             cp_error *err);

#endif
