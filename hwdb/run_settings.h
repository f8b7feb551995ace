/* The software settings of a run: NCCL's variables, and nccl-tests' ways of running. As text they
 * are KEY=VALUE with spaces between, such as "NCCL_BUFFSIZE=1048576 graph=1". */
#ifndef COLLPLAN_HWDB_RUN_SETTINGS_H
#define COLLPLAN_HWDB_RUN_SETTINGS_H

#include <stdbool.h>

#include "base/names.h"
#include "base/phrase.h"

typedef enum {
    CP_REGISTER_NONE,
    CP_REGISTER_LOCAL,
    CP_REGISTER_SYMMETRIC
} cp_registration;

/* What a run asked for. Zero means not set. What NCCL makes of it is in cp_nccl_setup. */
typedef struct {
    bool given;          /* text was parsed that has a setting, of any kind */
    int gpus_per_thread; /* nccl-tests' -g; never 1, which is the usual way */
    bool graph;          /* -G: the calls are replayed from a CUDA graph */
    bool nvls_off;
    bool fused;                   /* an all-reduce's time includes a residual add and RMSNorm */
    int hidden;                   /* the elements of one token there */
    cp_registration registration; /* -R */

    int buffer_size, p2p_net_chunk, p2p_nvl_chunk, nvls_chunk, nvls_tree_chunk; /* in bytes */
    int min_channels, max_channels, min_ctas, max_ctas;
    int min_p2p_channels, max_p2p_channels, net_peer_channels, nvls_channels;

    /* What NCCL_ALGO and NCCL_PROTO leave out, with a bit for each of NCCL's numbers. */
    unsigned char algorithms_off[CP_COLLECTIVE_COUNT], protocols_off[CP_COLLECTIVE_COUNT];

    char unmodelled[120]; /* the other keys that may bear on time, as "A, B", cut to fit */
    bool lacks_transport; /* one of those other keys turns off a network or a link */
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

/* Does the same, and adds those of defaults whose keys text lacks. Either may be NULL, or be the
 * text of *merged. */
cp_status cp_run_settings_merge(const char *defaults, const char *text,
                                cp_run_settings_text *merged, cp_error *err);

/* Copies the next KEY=VALUE of canonical text and moves *text past it, or returns false. */
bool cp_next_setting(const char **text, cp_run_settings_text *next);

/* Removes from canonical text each KEY=VALUE that matches a pattern of fnmatch(). */
void cp_run_settings_drop(cp_run_settings_text *settings, const char *pattern);

/* Whether a KEY=VALUE is known not to bear on time, as NCCL_DEBUG=INFO does not. */
bool cp_run_setting_is_harmless(const char *text);

/* Returns a positive number that stands for the modelled settings that bear on a candidate's time.
 * Profiles store it, so it must not change between releases. */
int cp_run_settings_digest(const cp_run_settings *settings);

/* Says which settings are not modelled, and is otherwise empty. */
cp_phrase cp_run_settings_note(const cp_run_settings *settings);

/* Returns our name for one of NCCL's numbers of algorithms or else of protocols, or NULL. */
const char *cp_nccl_choice_name(bool algorithm, int number);

/* Does the same in the spelling that NCCL_ALGO and NCCL_PROTO take. The number must have a name. */
const char *cp_nccl_choice_spelling(bool algorithm, int number);

/* Returns the only algorithm or protocol that one of the masks above leaves, or NULL. */
const char *cp_only_choice_left(bool algorithm, unsigned off);

#endif
