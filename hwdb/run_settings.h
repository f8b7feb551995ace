/* The software settings of a run: NCCL's variables, and nccl-tests' ways of running. As text they
 * are KEY=VALUE with spaces between, such as "NCCL_BUFFSIZE=1048576 graph=1". */
#ifndef COLLPLAN_HWDB_RUN_SETTINGS_H
#define COLLPLAN_HWDB_RUN_SETTINGS_H

#include <stdbool.h>

#include "base/error.h"

typedef enum {
    CP_REGISTER_NONE,
    CP_REGISTER_LOCAL,
    CP_REGISTER_SYMMETRIC
} cp_registration;

/* What a run asked for. Zero means not set. What NCCL makes of it is in cp_nccl_setup. */
typedef struct {
    int gpus_per_thread; /* nccl-tests' -g; never 1, which is the usual way */
    bool graph;          /* -G: the calls are replayed from a CUDA graph */
    bool nvls_off;
    cp_registration registration; /* -R */

    int buffer_size, p2p_net_chunk, p2p_nvl_chunk, nvls_chunk, nvls_tree_chunk; /* in bytes */
    int min_channels, max_channels, min_ctas, max_ctas;
    int min_p2p_channels, max_p2p_channels, net_peer_channels, nvls_channels;
} cp_run_settings;

typedef struct {
    char text[2048];
} cp_run_settings_text;

/* Sets the members that text names, and leaves the others. text may be NULL. A key that is not
 * known is no error; a bad value is, and so are two values for one key. */
cp_status cp_run_settings_parse(const char *text, cp_run_settings *settings, cp_error *err);

/* Writes settings in the one form in which equal ones are equal text: in a fixed order, with plain
 * numbers, and without those such as graph=0 that say nothing. Unknown keys are kept. */
cp_status cp_run_settings_format(const char *text, cp_run_settings_text *canonical, cp_error *err);

#endif
