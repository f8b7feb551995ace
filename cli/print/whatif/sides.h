/* A training step and its layouts, for people. `step` and `whatif` both print them with these,
 * which write nothing to CSV or JSON. */
#ifndef COLLPLAN_CLI_PRINT_WHATIF_SIDES_H
#define COLLPLAN_CLI_PRINT_WHATIF_SIDES_H

#include "api/step.h"

/* Says how long the step takes, or which side is the fastest and the cheapest, and how sure that
 * is. At least one side must have an answer. */
void cli_conclude_sides(cp_output *out, const cp_side *sides, size_t count);

/* Prints the sides beside each other: their steps, where the time goes, and the memory. */
void cli_print_sides(cp_output *out, const cp_side *sides, size_t count);

/* Names a side's fastest layout, its ties, and any safer ones. */
void cli_conclude_ranking(cp_output *out, const cp_side *side);
void cli_print_ranking(cp_output *out, const cp_side *side);

/* Prints the side's layout as each trainer's settings. */
void cli_print_launch(cp_output *out, const cp_side *side);

/* Returns a ratio such as "1.52x", or nothing if either time is unknown. */
cp_text cli_speedup(double before_us, double after_us);

/* Returns a range such as "1.2 ms to 3.4 ms", or nothing if it is unknown. */
cp_phrase cli_time_range(double low_us, double high_us);

/* Returns a change such as "1.52x as fast as", "as fast as" or "1.10x as slow as". */
cp_phrase cli_as_fast_as(double before_us, double after_us);

#endif
