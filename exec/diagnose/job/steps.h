/* The steps of diagnosing a job. Private to this folder. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_JOB_STEPS_H
#define COLLPLAN_EXEC_DIAGNOSE_JOB_STEPS_H

#include "exec/diagnose/job/job.h"
#include "exec/diagnose/job/roster.h"

typedef struct {
    const cp_row_context *context;
    double tolerance;
    cp_job_roster roster;
    cp_job_diagnosis *diagnosis;
    cp_suspects *suspects;
} cp_job_inquiry;

/* Appends a fault that has no cost yet. If there is no room, it takes the place of the last. */
cp_job_fault *cp_job_add_fault(cp_job_diagnosis *diagnosis, const char *key, cp_health health,
                               const char *title, const char *advice);

/* Appends a fact, unless there is no room. */
void cp_job_add_fact(cp_job_diagnosis *diagnosis, const char *subject, const char *format, ...)
    CP_PRINTF(3, 4);

/* Appends to text that has CP_JOB_TEXT_SIZE bytes of room, and cuts it to fit. */
void cp_job_append(char *text, const char *format, ...) CP_PRINTF(2, 3);

/* Gives a fault the evidence that an entry is the first such line, and on how many hosts. */
void cp_job_cite(const cp_job_roster *roster, const cp_job_entry *entry, size_t hosts,
                 cp_job_fault *fault);

/* Each of these adds faults, facts or suspects. The first also sets the job's shape. */
cp_status cp_job_find_costly_faults(const cp_job_inquiry *q, cp_error *err);
cp_status cp_job_find_differences(const cp_job_inquiry *q, cp_error *err);
cp_status cp_job_find_failures(const cp_job_inquiry *q, cp_error *err);
void cp_job_describe(const cp_job_inquiry *q);

#endif
