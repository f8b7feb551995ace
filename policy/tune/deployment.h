/* The folder of files that put a verdict to work. */
#ifndef COLLPLAN_POLICY_TUNE_DEPLOYMENT_H
#define COLLPLAN_POLICY_TUNE_DEPLOYMENT_H

#include "policy/tune/verdict.h"

#define CP_TUNED_PLATFORM_FILE "platform.yaml"
#define CP_TUNED_TABLE_FILE "tuner.table"
#define CP_TUNED_PLUGIN_FILE "libnccl-tuner-tuned.so"
#define CP_TUNED_ENVIRONMENT_FILE "env.sh"
#define CP_TUNED_REPORT_FILE "report.html"

typedef struct {
    const char *folder;     /* it is made if need be, and its other files are left alone */
    const char *next_tuner; /* as in cp_pack_request */
    const char *report;     /* the page's text */
} cp_deployment;

/* The table is for the settings in env.sh. Unless the verdict is to deploy, those are the job's
 * own, and env.sh does not load the plugin. */
cp_status cp_write_deployment(const cp_tune_verdict *verdict, const cp_deployment *deployment,
                              cp_error *err);

#endif
