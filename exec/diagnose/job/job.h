/* Diagnoses a job from NCCL's lines alone: what they show, what each fault costs by the model, and
 * which hosts differ from the others. Nothing here is a measured time. */
#ifndef COLLPLAN_EXEC_DIAGNOSE_JOB_JOB_H
#define COLLPLAN_EXEC_DIAGNOSE_JOB_JOB_H

#include "exec/diagnose/diagnose.h"
#include "exec/diagnose/suspects.h"

#define CP_MAX_JOB_FAULTS 48
#define CP_MAX_JOB_FACTS 32
#define CP_JOB_TEXT_SIZE 800

/* What a fault costs by the model, if the rest of the job were sound. */
typedef struct {
    /* Time with it over time without: of all the logged calls, or else of a large all-reduce. It is
     * NaN if the fault has no model, and then the rest is zero. */
    double ratio;
    /* These are of the one call at which it costs the most. */
    cp_collective collective;
    uint64_t bytes;
    int ranks;
    double with_us, without_us;
    cp_basis basis;
} cp_job_cost;

typedef struct {
    const char *key; /* a cp_fault's key, or "setting", "no_tuner", "ranks_differ" or "failure" */
    char title[160];
    cp_health health; /* what it makes the job; healthy if it is only worth knowing */
    cp_job_cost cost;
    char evidence[CP_JOB_TEXT_SIZE];
    const char *advice;
} cp_job_fault;

typedef struct {
    const char *subject; /* such as "network" */
    char text[CP_JOB_TEXT_SIZE];
} cp_job_fact;

typedef struct {
    const char *file; /* the first; NULL if there is no job's log */
    size_t files, hosts, processes;
    int nodes, ranks;   /* of the largest communicator; 0 if they are not known */
    bool nodes_assumed; /* no line gives them, so they follow from the ranks and the hosts */
    bool logged_calls;  /* the costs are those of the job's own calls */

    cp_health health;
    char reason[CP_DIAGNOSIS_TEXT_SIZE];

    cp_job_fault faults[CP_MAX_JOB_FAULTS]; /* the worst first */
    size_t fault_count;
    cp_job_fact facts[CP_MAX_JOB_FACTS];
    size_t fact_count;
} cp_job_diagnosis;

/* The diagnosis borrows the log, and must start zeroed. It stays so if the log has no files. A
 * tolerance above 0 is the share of time that a fault may add, in place of the usual limits. */
cp_status cp_diagnose_job(const cp_row_context *context, double tolerance, const cp_job_log *log,
                          cp_job_diagnosis *diagnosis, cp_suspects *suspects, cp_error *err);

/* Gives the verdict, the reason and the first cause as those of a run without timings. */
void cp_job_summarise(const cp_job_diagnosis *diagnosis, cp_diagnosis *summary);

/* Fails with CP_ERR_FAILED, and says why, if the job has a fault. */
cp_status cp_job_diagnosis_check(const cp_job_diagnosis *diagnosis, cp_error *err);

#endif
