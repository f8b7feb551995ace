#include "policy/table/rows.h"

cp_status cp_tuning_resolve_row(const cp_tuning *tuning, const cp_measurement *row, cp_pick unnamed,
                                cp_question *question, cp_error *err)
{
    const cp_row_context context = {.platform = tuning->platform,
                                    .default_profile = tuning->profile->name,
                                    .default_library = tuning->library,
                                    .unnamed = unnamed};
    cp_measurement plain = *row;
    cp_question unlimited;

    plain.library = "";
    if (cp_row_resolve(&context, &plain, question, err) != CP_OK)
        return CP_ERR_INPUT;
    if (row->channels <= 0 || cp_comm_runs_as_with(&question->comm, &tuning->settings))
        return CP_OK;

    /* Settings that only lower the count to the row's channels stand for a tuner that does so. */
    const cp_run_settings_text settings = cp_settings_beside_channels(row);

    plain.settings = settings.text;
    if (cp_row_resolve(&context, &plain, &unlimited, err) == CP_OK &&
        unlimited.comm.nccl.channels >= question->comm.nccl.channels)
        *question = unlimited;
    return CP_OK;
}
