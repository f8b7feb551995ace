/* The options of rules and of the job that they test, for every command that chooses. */
#ifndef COLLPLAN_CLI_RULES_H
#define COLLPLAN_CLI_RULES_H

#include "cli/options.h"

extern const cli_option cli_rules_options[]; /* --rules */
extern const cli_option cli_job_options[];   /* --framework, --dtype, --trait */

#define CLI_POLICY_OPTIONS cli_rules_options, cli_job_options

#endif
