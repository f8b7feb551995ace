/* The errors that end a job, and a start that never finished. */
#include <stdlib.h>
#include <string.h>

#include "exec/diagnose/job/steps.h"

#define MOST_FAILURES 3 /* kinds that are listed; later ones mostly follow from the first */

/* Returns the kind of failure whose first line is the next after a statement, or the first of all
 * if that is NULL. */
static cp_job_span next_failure(const cp_job_roster *roster, const cp_job_statement *after)
{
    cp_job_span rest = cp_job_find(roster, CP_TOPIC_FAILURE, NULL, NULL), kind, next = {0};
    const cp_job_statement *best = NULL;

    while (cp_job_next_value(&rest, &kind)) {
        const cp_job_statement *said = cp_job_earliest(kind)->said;

        if ((!after || said > after) && (!best || said < best)) {
            best = said;
            next = kind;
        }
    }
    return next;
}

/* Most errors spread to every rank, and one that is about a connection may be the peer's fault. So
 * a host is a suspect only if its own hardware reported the error, or if no other host had any. */
static cp_status blame(const cp_job_inquiry *q, cp_error *err)
{
    const cp_job_span all = cp_job_find(&q->roster, CP_TOPIC_FAILURE, NULL, NULL);
    const cp_job_span local = cp_job_find(&q->roster, CP_TOPIC_FAILURE, CP_FAILURE_LOCAL, NULL);
    const cp_job_entry *sole = NULL;
    bool *blamed = calloc(q->roster.hosts + 1, sizeof *blamed);
    bool several = q->roster.hosts < 2;
    cp_status status = CP_OK;

    if (!blamed)
        return cp_out_of_memory(err);
    for (const cp_job_entry *at = all.first; at < all.end; at++) {
        several |= at->by->host_number && sole && sole->by->host_number != at->by->host_number;
        sole = at->by->host_number && (!sole || at->said < sole->said) ? at : sole;
    }

    const bool alone = !cp_job_any(local) && sole && !several;
    const cp_job_span culprits = alone ? (cp_job_span){sole, sole + 1} : local;
    for (const cp_job_entry *at = culprits.first; at < culprits.end && status == CP_OK; at++) {
        char evidence[CP_JOB_TEXT_SIZE] = "";

        if (!at->by->host_number || blamed[at->by->host_number])
            continue;
        blamed[at->by->host_number] = true;
        cp_job_append(
            evidence, "%s: '%s' (%s).",
            alone ? "No other host logged an error of NCCL's, though a peer may be the cause"
                  : "Its own hardware reported an error",
            at->said->text, cp_job_place(at->said).text);
        status = cp_suspects_add(q->suspects,
                                 &(cp_suspect){.host = at->by->host,
                                               .rank = CP_NO_RANK,
                                               .symptom = "failed",
                                               .evidence = evidence},
                                 err);
    }
    free(blamed);
    return status;
}

/* Says which ranks of the largest communicator never logged its start. */
static cp_status name_absent_ranks(const cp_job_roster *roster, char *evidence, cp_error *err)
{
    const cp_job_span shapes = cp_job_find(roster, CP_TOPIC_SHAPE, NULL, NULL);
    int ranks = 0, arrived = 0, first_absent = 0;

    for (const cp_job_entry *at = shapes.first; at < shapes.end; at++)
        ranks = at->said->ranks > ranks ? at->said->ranks : ranks;
    if (ranks > CP_MAX_WRITERS)
        return CP_OK;

    bool *seen = calloc((size_t)ranks + 1, sizeof *seen);
    if (!seen)
        return cp_out_of_memory(err);
    for (const cp_job_entry *at = shapes.first; at < shapes.end; at++) {
        if (at->said->ranks == ranks) {
            arrived += !seen[at->said->rank];
            seen[at->said->rank] = true;
        }
    }
    while (seen[first_absent])
        first_absent++;
    if (arrived < ranks)
        cp_job_append(
            evidence,
            " These logs have that line from %d of %d ranks; the first without it is rank "
            "%d.",
            arrived, ranks, first_absent);
    free(seen);
    return CP_OK;
}

static cp_status check_start(const cp_job_inquiry *q, cp_error *err)
{
    const cp_job_roster *roster = &q->roster;
    const cp_job_span all = cp_job_find(roster, CP_TOPIC_PROGRESS, NULL, NULL);
    const cp_job_span started = cp_job_find(roster, CP_TOPIC_PROGRESS, "", CP_PROGRESS_STARTED);

    if (!cp_job_any(started) || started.end - started.first < all.end - all.first ||
        roster->log->kept.call_count > 0 ||
        cp_job_any(cp_job_find(roster, CP_TOPIC_GPUDIRECT, NULL, NULL)))
        return CP_OK;

    cp_job_fault *fault = cp_job_add_fault(
        q->diagnosis, "failure", CP_WRONG,
        "a start that never finished: the job stopped there, or the log does",
        "Check that every rank was launched, and that NCCL_SOCKET_IFNAME names an interface that "
        "all hosts can reach.");
    cp_job_append(fault->evidence, "%s has 'Init START', and no process has 'Init COMPLETE'.",
                  cp_job_place(cp_job_earliest(started)->said).text);
    return name_absent_ranks(roster, fault->evidence, err);
}

cp_status cp_job_find_failures(const cp_job_inquiry *q, cp_error *err)
{
    const cp_job_statement *last = NULL;

    for (int i = 0; i < MOST_FAILURES; i++) {
        const cp_job_span kind = next_failure(&q->roster, last);

        if (!cp_job_any(kind))
            break;

        const cp_job_entry *first = cp_job_earliest(kind);
        cp_job_cite(&q->roster, first, cp_job_count_hosts(kind),
                    cp_job_add_fault(q->diagnosis, "failure", CP_WRONG,
                                     last ? "another error" : "an error that ends a job",
                                     last ? "" : "Errors spread, so look for the earliest one."));
        last = first->said;
    }
    return last ? blame(q, err) : check_start(q, err);
}
