/* Progress on standard error. On a terminal each line replaces the one before. Elsewhere only an
 * occasional one is printed. */
#ifndef COLLPLAN_CLI_PRINT_PROGRESS_H
#define COLLPLAN_CLI_PRINT_PROGRESS_H

#include "base/progress.h"

/* This is for a computation that reports often. It shows nothing of short work. */
extern const cp_progress cli_progress;

/* This is for steps that report once, as they begin. A terminal shows each at once. */
extern const cp_progress cli_step_progress;

#endif
