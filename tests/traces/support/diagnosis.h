/* Runs `collplan diagnose` on one trace of each rank. */
#ifndef COLLPLAN_TESTS_TRACES_SUPPORT_DIAGNOSIS_H
#define COLLPLAN_TESTS_TRACES_SUPPORT_DIAGNOSIS_H

#include "tests/cli/support/program.h"

static inline const char *file_of_rank(int rank)
{
    return test_format("trace_rank_%d.json", rank);
}

/* The ranks are the bits of a mask. The caller calls json_decref(). */
static inline json_t *diagnose_ranks(const char *options, unsigned ranks, int status)
{
    const char *arguments = test_format("diagnose %s --format json", options);

    for (unsigned rank = 0; rank < 32; rank++)
        if (ranks >> rank & 1U)
            arguments = test_format("%s %s", arguments, test_scratch_path(file_of_rank((int)rank)));

    const outcome o = run(arguments);
    json_t *result = json_loads(o.out, 0, NULL);
    if (!result || o.status != status)
        test_fail("exit status %d: %s%s", o.status, o.err, o.out);
    return result;
}

static inline const json_t *first_of(const json_t *result, const char *part)
{
    const json_t *row = json_array_get(json_object_get(result, part), 0);

    require(row);
    return row;
}

/* Lists the suspects as text, such as "2:straggler 5:straggler". */
static inline const char *suspects_of(const json_t *result)
{
    const json_t *suspects = json_object_get(result, "suspects");
    const char *list = "";

    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *suspect = json_array_get(suspects, i);

        list = test_format("%s%s%.0f:%s", list, i ? " " : "", number_of(suspect, "rank"),
                           text_of(suspect, "symptom"));
    }
    return list;
}

#endif
