/* What the writers of the frameworks' settings share. It is private to the export files. */
#ifndef COLLPLAN_POLICY_TACTIC_EXPORT_WRITER_H
#define COLLPLAN_POLICY_TACTIC_EXPORT_WRITER_H

#include "policy/tactic/export.h"

/* How each tactic fares at one size. */
typedef struct {
    double us[CP_TACTIC_COUNT]; /* infinite unless the tactic can run and the rules allow it */
    bool runs[CP_TACTIC_COUNT]; /* whether it can run, whatever the rules say */
    cp_tactic usual;            /* the framework's own default */
    bool window;                /* the output may go in a symmetric-memory window */
    bool restricted;            /* the rules exclude a tactic that could run */
} cp_tactic_times;

cp_status cp_tactic_times_at(const cp_tactic_query *query, cp_tactic_times *times, cp_error *err);

/* These return the fastest of a set of tactics, and its time. The set has a bit for each tactic,
 * and must not be empty. */
cp_tactic cp_fastest_tactic(const cp_tactic_times *times, unsigned tactics);
double cp_fastest_time(const cp_tactic_times *times, unsigned tactics);

/* Writes a line that says what the settings rest on. comment is what starts a comment there. */
void cp_write_export_origin(FILE *stream, const cp_tactic_query *query, const char *comment);

cp_status cp_export_trtllm(const cp_framework_export *request, FILE *stream, cp_error *err);
cp_status cp_export_trtllm_table(const cp_framework_export *request, FILE *stream, cp_error *err);
cp_status cp_export_vllm(const cp_framework_export *request, FILE *stream, cp_error *err);
cp_status cp_export_sglang(const cp_framework_export *request, FILE *stream, cp_error *err);

#endif
