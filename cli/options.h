/* Options that several commands share, each table with the function that reads it. */
#ifndef COLLPLAN_CLI_OPTIONS_H
#define COLLPLAN_CLI_OPTIONS_H

#include "api/request.h"
#include "base/output/output.h"
#include "cli/args.h"

extern const cli_option cli_platform_options[]; /* -p */
extern const cli_option cli_set_options[];      /* --set */
extern const cli_option cli_profile_options[];  /* --profile, --library */
extern const cli_option cli_settings_options[]; /* --settings */
extern const cli_option cli_shape_options[];    /* -n, -r, --groups */
extern const cli_option cli_query_options[];    /* -c, -s, --algorithm, --protocol, --channels */
extern const cli_option cli_format_options[];   /* --format */
extern const cli_option cli_report_options[];   /* --format, for a command that also has html */

/* These describe a communicator on a platform. */
#define CLI_CLUSTER_OPTIONS                                                                        \
    cli_platform_options, cli_shape_options, cli_set_options, cli_profile_options,                 \
        cli_settings_options

/* Loads the platform called name, or if that is NULL the one of -p, and applies every --set. The
 * caller frees it with cp_platform_free(). */
cp_status cli_load_platform(const cli_args *args, const char *name, cp_platform **platform,
                            cp_error *err);

/* Whether --format or its setting is this one. */
bool cli_format_is(const cli_args *args, const char *name);

/* Fails if html is asked of a command that prints results but has no report. */
cp_status cli_check_format(const cli_args *args, cp_error *err);

/* Opens standard output in the format of --format or its setting, or else in the usual one. */
cp_status cli_output_open(const cli_args *args, cp_format usual, cp_output **out, cp_error *err);

/* Closes out. Returns status if that is a failure, and otherwise whether the writing worked. */
cp_status cli_output_close(cp_output *out, cp_status status, cp_error *err);

/* Reads "15%", "15" and "0.15" as the same --tolerance, and leaves *tolerance if there is none. */
cp_status cli_read_tolerance(const cli_args *args, double *tolerance, cp_error *err);

/* Warns, once in a command, if the library is a version of NCCL that is not modelled. */
void cli_warn_of_library(const cli_args *args, const char *library);

#endif
