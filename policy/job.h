/* What is known of a job beyond its collective: its framework, its data type and its needs. */
#ifndef COLLPLAN_POLICY_JOB_H
#define COLLPLAN_POLICY_JOB_H

#include <stdbool.h>

#include "base/dtype.h"

#define CP_JOB_DTYPES CP_DTYPES_BETWEEN(CP_FP64, CP_INT4)

typedef enum {
    CP_TRAIT_REFIT,           /* weights are reloaded into a live engine */
    CP_TRAIT_BATCH_INVARIANT, /* a request's result must not depend on its batch */
    CP_TRAIT_GRAPH,           /* calls are replayed from a CUDA graph */
    CP_TRAIT_FUSED,           /* a norm is fused into the all-reduce */
    CP_TRAIT_COUNT
} cp_trait;

/* All zeros says that nothing is known. The names are those of cp_job_frameworks and
 * cp_dtype_names.
 */
typedef struct {
    const char *framework; /* or NULL */
    int framework_version; /* major * 10000 + minor * 100 + patch; 0: unknown */
    const char *dtype;     /* or NULL */
    unsigned traits;       /* bit per cp_trait */
    int sm;                /* the compute capability found at run time; 0: the platform's */
} cp_job;

/* Both lists end in NULL. The frameworks are those of cp_frameworks, and those that only train. */
extern const char *const cp_job_traits[];
#define CP_JOB_FRAMEWORK_COUNT 4
extern const char *const cp_job_frameworks[CP_JOB_FRAMEWORK_COUNT + 1];

/* Each of these leaves the job as it is if text is NULL or "". A framework is "vllm" or
 * "vllm-0.20.1", and traits go between commas. */
cp_status cp_job_set_framework(cp_job *job, const char *text, cp_error *err);
cp_status cp_job_set_any_framework(cp_job *job, const char *text, cp_error *err); /* or a trainer */
cp_status cp_job_set_dtype(cp_job *job, const char *text, cp_error *err);
cp_status cp_job_add_traits(cp_job *job, const char *text, cp_error *err);

/* Gives the first and last versions that "1", "0.20" or "1.3.0rc10" stands for. What follows the
 * numbers is ignored. */
cp_status cp_parse_version_span(const char *text, int *first, int *last, cp_error *err);

/* Does what cp_parse_name() does, for a list that ends in NULL. */
cp_status cp_parse_listed(const char *text, const char *what, const char *const *names,
                          size_t *index, cp_error *err);

#endif
