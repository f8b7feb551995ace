#include "policy/table/rows.h"

cp_status cp_tuning_resolve_row(const cp_tuning *tuning, const cp_measurement *row, cp_pick unnamed,
                                cp_question *question, cp_error *err)
{
    const cp_row_context context = {.platform = tuning->platform,
                                    .default_profile = tuning->profile->name,
                                    .default_library = tuning->library,
                                    .unnamed = unnamed};
    cp_measurement without_library = *row;
    const cp_run_settings_text settings = cp_settings_beside_channels(row);

    without_library.library = "";
    without_library.settings = settings.text;
    return cp_row_resolve(&context, &without_library, question, err);
}
