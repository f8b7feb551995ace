/* Platforms described in words and in rows. */
#ifndef COLLPLAN_API_PLATFORMS_H
#define COLLPLAN_API_PLATFORMS_H

#include "api/options.h"
#include "base/output/output.h"

/* These describe a platform in a few words, such as "8 x H200 SXM" and "16 x 200 Gb/s efa". */
cp_phrase cp_describe_accelerators(const cp_platform *platform);
cp_phrase cp_describe_network(const cp_platform *platform);

/* These list names, such as "2025, 2026". With mark_default, the default has a star: "2025,
 * 2026*". */
cp_phrase cp_list_profiles(const cp_platform *platform, bool mark_default);
cp_phrase cp_list_aliases(const cp_platform *platform);

/* Returns the value of one of the platform's keys as text, or "". */
const char *cp_figure_value(const cp_platform *platform, const char *key);

/* Makes a cell for a truth. In a table only a yes is written, so that it stands out. */
cp_cell cp_cell_yes(const cp_output *out, bool value);

/* Writes the list "figures", with a row for each of the platform's keys. */
void cp_write_figures(cp_output *out, const cp_platform *platform);

/* Writes a row for each built-in platform. */
cp_status cp_write_platforms(const cp_options *options, cp_output *out, cp_error *err);

#endif
