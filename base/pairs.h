/* Lists such as "tp=8,pp=4", as options and cells give them. */
#ifndef COLLPLAN_BASE_PAIRS_H
#define COLLPLAN_BASE_PAIRS_H

#include "base/error.h"

typedef cp_status cp_pair_setter(void *target, const char *key, const char *value, cp_error *err);

/* Calls set with each pair in turn, and puts the key before the message if that fails. An item
 * without '=', or of more than 127 bytes, is an error that quotes the example. */
cp_status cp_parse_pairs(const char *list, const char *example, cp_pair_setter *set, void *target,
                         cp_error *err);

#endif
