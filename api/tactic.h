/* An inference framework's all-reduce at several token counts, and the rows that answer it. */
#ifndef COLLPLAN_API_TACTIC_H
#define COLLPLAN_API_TACTIC_H

#include "api/predict.h"
#include "policy/tactic/cache.h"

#define CP_DEFAULT_HIDDEN 4096
#define CP_MAX_TOKEN_COUNTS 256

/* Sets the job's data type, which must be one for activations, and reads `hidden`, `workspace`,
 * `fusion`, `launch`, `tactic` and `on-miss`. The query's policy must be set. */
cp_status cp_read_tactic_query(const cp_options *options, cp_tactic_query *query, cp_error *err);

/* Makes a communicator of so many ranks and gives it to the query, with the tactics' profile for
 * the query's framework and launch. It reads `library` and `unknown-capability`. profile may be
 * NULL, and nodes may be 0 for the fewest. *paced is as for cp_launch_profile(). */
cp_status cp_read_tactic_comm(const cp_options *options, const cp_platform *platform,
                              const char *profile, int nodes, int ranks, cp_comm *comm,
                              cp_tactic_query *query, bool *paced, cp_error *err);

/* A query with all that it borrows. It points into itself, so it must not be copied. */
typedef struct {
    cp_tactic_query query; /* complete but for its size */
    int tokens[CP_MAX_TOKEN_COUNTS];
    size_t token_count;
    bool usual_tokens; /* the request gave none */

    cp_lease lease;
    cp_comm comm;
    cp_framework *framework;
    cp_tactic_cache cache;
} cp_tactic_study;

/* The study borrows the policy's rules. Whatever the outcome, the caller calls
 * cp_tactic_study_free(). */
cp_status cp_tactic_study_open(cp_context *context, const cp_options *options,
                               const cp_policy *policy, cp_tactic_study *study, cp_error *err);
void cp_tactic_study_free(cp_tactic_study *study);

/* What held at any of the token counts. */
typedef struct {
    cp_ruling rules; /* that had a say */
    size_t windows;  /* counts at which a symmetric-memory window is requested */
} cp_tactic_summary;

/* Writes a row for each token count to the list called key. A count without a choice keeps its row,
 * with the reason in its note, and then the call fails. */
cp_status cp_write_tactics(cp_output *out, const char *key, const cp_tactic_study *study,
                           cp_tactic_summary *summary, cp_error *err);

/* Fills in the columns of a question and of its answer, for an all-reduce by one tactic. option is
 * NULL if there is no answer. The cells borrow algorithm, library and note. */
void cp_tactic_cells(const cp_tactic_query *query, const char *algorithm, cp_tactic tactic,
                     const cp_tactic_option *option, const char *library, const char *note,
                     cp_cell cells[CP_QUESTION_COLUMNS + CP_ANSWER_COLUMNS]);

#endif
