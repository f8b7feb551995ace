#include "exec/verify/unfitted.h"

#include "hwdb/platform_match.h"
#include "model/tactic.h"
#include "policy/tactic/choose.h"

/* Returns a bit of its own for each tactics' profile that the platform lacks, and otherwise 0. */
static unsigned unfitted_bit(const cp_row_context *context, const cp_measurement *row)
{
    const cp_profile *profile = NULL;
    cp_error unused;

    if (context->profile ||
        cp_platform_profile(context->platform, row->profile, &profile, &unused) == CP_OK)
        return 0;

    const int index = cp_launch_profile_index(row->profile);
    return index < 0 ? 0 : 1U << (unsigned)index;
}

cp_measurement cp_without_unfitted_profile(const cp_row_context *context, const cp_measurement *row)
{
    cp_measurement copy = *row;

    if (unfitted_bit(context, row))
        copy.profile = "";
    return copy;
}

void cp_warn_of_unfitted_profiles(const cp_row_context *context, const cp_measurement_set *rows,
                                  const cp_warnings *warnings)
{
    cp_platform_matcher matcher = {.platform = context->platform};
    unsigned warned = 0;

    for (size_t i = 0; i < rows->count; i++) {
        const cp_measurement *row = &rows->rows[i];
        const unsigned bit = unfitted_bit(context, row);

        if (!(bit & ~warned) || !cp_platform_matches(&matcher, row->platform))
            continue;

        const cp_measurement unnamed = cp_without_unfitted_profile(context, row);
        cp_question question;
        cp_error unused;

        if (cp_row_resolve(context, &unnamed, &question, &unused) != CP_OK)
            continue;
        cp_warn(warnings,
                "%s:%zu: %s has no profile '%s' yet, so its rows are compared with '%s' for "
                "tactics and '%s' for NCCL; 'collplan calibrate' fits it",
                row->file, row->line, context->platform->name, row->profile,
                question.comm.tactics->name, question.comm.profile->name);
        warned |= bit;
    }
}
