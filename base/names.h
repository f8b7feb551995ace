/* Names of collectives and protocols, and matching of names in general.
 *
 * Names print in lower case. They are read in any case, with or without '_', '-' and spaces, so
 * "all_reduce", "AllReduce" and "allreduce" are one name. */
#ifndef COLLPLAN_BASE_NAMES_H
#define COLLPLAN_BASE_NAMES_H

#include <stdbool.h>

#include "base/error.h"

typedef enum {
    CP_ALLREDUCE,
    CP_ALLGATHER,
    CP_REDUCESCATTER,
    CP_BROADCAST,
    CP_REDUCE,
    CP_ALLTOALL,
    CP_SENDRECV,
    CP_COLLECTIVE_COUNT
} cp_collective;

/* The protocols are numbered as NCCL numbers them. */
typedef enum {
    CP_LL,
    CP_LL128,
    CP_SIMPLE,
    CP_PROTOCOL_COUNT
} cp_protocol;

const char *cp_collective_name(cp_collective collective);
const char *cp_protocol_name(cp_protocol protocol);
cp_status cp_parse_collective(const char *text, cp_collective *collective, cp_error *err);
cp_status cp_parse_protocol(const char *text, cp_protocol *protocol, cp_error *err);

bool cp_name_equal(const char *a, const char *b);

/* Whether text is the label, or the label as pandas and spreadsheets save a whole number: "2025.0"
 * for "2025". */
bool cp_label_equal(const char *label, const char *text);

/* Returns the length of text, less the ".0" if it is a whole number that ends in one. */
size_t cp_label_length(const char *text);

/* Returns the name of which text is most likely a misspelling, or NULL if count is 0. */
const char *cp_name_nearest(const char *text, const char *const *names, size_t count);

/* Whether text is one typing error from name, or its first four letters or more. */
bool cp_name_resembles(const char *text, const char *name);

/* Finds text among names. what is their kind, such as "collective"; the error names it, the
 * nearest name and, if they are few, all of them. */
cp_status cp_parse_name(const char *text, const char *what, const char *const *names, size_t count,
                        size_t *index, cp_error *err);

#endif
