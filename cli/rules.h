/* Rules on the command line, the same way for every command that chooses. */
#ifndef COLLPLAN_CLI_RULES_H
#define COLLPLAN_CLI_RULES_H

#include "cli/options.h"
#include "cli/print/rules.h"

extern const cli_option cli_rules_options[]; /* --rules */
extern const cli_option cli_job_options[];   /* --framework, --dtype, --trait */

#define CLI_POLICY_OPTIONS cli_rules_options, cli_job_options

typedef cp_loaded_policy cli_policy;
#define cli_policy_load(args, policy, err) cp_read_policy(&(args)->options, policy, err)
#define cli_policy_free cp_loaded_policy_free

#endif
