#include "cli/vars.h"

#include "cli/options.h"

void cli_vars_warn(void)
{
    cp_error warning;

    for (size_t cursor = 0; cp_settings_next_unknown(NULL, &cursor, &warning);)
        cli_warn("%s", warning.message);
}
