/* Every reader of users' input, behind one call. The seeds of a target are in corpus/NAME. */
#ifndef COLLPLAN_TESTS_FUZZ_SUPPORT_TARGETS_H
#define COLLPLAN_TESTS_FUZZ_SUPPORT_TARGETS_H

#include "base/error.h"

typedef struct {
    cp_status status;
    cp_error err;
    double sum; /* of figures that were read, to tell two readings apart */
} fuzz_reading;

typedef struct {
    const char *name;
    const char *file; /* what the input is called, as some readers go by the extension */
    cp_status (*read)(const char *path, fuzz_reading *reading);
    const char *command; /* if there is no read: collplan's arguments, which the path follows */
} fuzz_target;

/* In order, then NULL. */
const fuzz_target *fuzz_target_at(size_t index);

/* Aborts if the reader refuses without saying why, or accepts a figure that makes no sense. */
fuzz_reading fuzz_read(const fuzz_target *target, const char *path);

#endif
