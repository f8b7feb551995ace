/* Each key that describes hardware has one row here, which serves files, overrides and listings.
 * This header is private to hwdb/. */
#ifndef COLLPLAN_HWDB_LOADER_KEYS_H
#define COLLPLAN_HWDB_LOADER_KEYS_H

#include "hwdb/platform.h"

#define CP_KEY_COUNT 57
#define CP_VALUE_SIZE 256

typedef enum {
    CP_KEY_TEXT,
    CP_KEY_BOOL,
    CP_KEY_INT,
    CP_KEY_INDEX, /* a cp_index */
    CP_KEY_ENUM,
    CP_KEY_NUMBER,
    CP_KEY_RATE,
    CP_KEY_TIME,
    CP_KEY_SIZE,
    CP_KEY_FLOPS,
    CP_KEY_RANKS /* a list of ranks per node, as a bit mask */
} cp_key_type;

typedef struct {
    const char *name; /* "section.member" */
    const char *section, *member;
    size_t offset, size; /* in cp_hardware */
    cp_key_type type;
    double min, max;
    const char *const *choices; /* an enum's names in its order, then NULL */
    const char *help;

    /* The default, as it would be written, or a function of the required keys that gives it. A key
     * that has neither is required. One whose default is "none" may be set to that, meaning 0. */
    const char *fallback;
    const char *(*derive)(const cp_hardware *hardware);
    const char *why; /* the reason for the default */
    bool assumed;    /* the default is a guess */
    bool cosmetic;   /* no candidate's time depends on it */
} cp_key;

/* Whether a change of the key makes another machine. Those of the section `nccl` are software. */
bool cp_key_is_hardware(const cp_key *key);

extern const cp_key cp_keys[];

/* Finds a key by its dotted name, or says which is nearest. */
cp_status cp_key_find(const char *name, size_t *index, cp_error *err);

/* Returns the default's text, or NULL if the key is required. */
const char *cp_key_default(const cp_key *key, const cp_hardware *hardware);

/* Checks text and stores its value in hardware. */
cp_status cp_key_parse(const cp_key *key, const char *text, cp_hardware *hardware, cp_error *err);

/* Writes in CP_VALUE_SIZE bytes how to show a value that was parsed from text: names and lists in
 * one spelling, figures in the unit that they came in. */
void cp_key_show(const cp_key *key, const char *text, const cp_hardware *hardware, char *shown);

bool cp_key_equal(const cp_key *key, const cp_hardware *a, const cp_hardware *b);

/* Tells whether every figure that a collective can depend on is the same. */
bool cp_hardware_equal(const cp_hardware *a, const cp_hardware *b);

/* Returns hardware without the switch tiers that were added to home, where a profile was fitted.
 * They leave the profile in force, as only some jobs reach them, and the model knows which. */
cp_hardware cp_hardware_as_fitted(const cp_hardware *hardware, const cp_hardware *home);

/* Works out how hardware differs from that of a profile's home. It clears none of the flags. */
void cp_find_departure(const cp_hardware *home, const cp_hardware *hardware,
                       cp_departure *departure);

/* Refuses figures that contradict each other. *blamed is then the name of the key to change. */
cp_status cp_hardware_check(const cp_hardware *hardware, const char **blamed, cp_error *err);

#endif
