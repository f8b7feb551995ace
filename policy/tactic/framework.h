/* An inference framework: the all-reduce tactics that it has, and which one it runs when left
 * alone. Each is a file in configs/frameworks. */
#ifndef COLLPLAN_POLICY_TACTIC_FRAMEWORK_H
#define COLLPLAN_POLICY_TACTIC_FRAMEWORK_H

#include "model/tactic.h"
#include "policy/rules.h"

typedef struct cp_framework cp_framework;

/* name is one of cp_frameworks, or NULL for none in particular. On CP_OK the caller owns
 * *framework. */
cp_status cp_framework_load(const char *name, cp_framework **framework, cp_error *err);
void cp_framework_free(cp_framework *framework);

/* Whether it can have the kernel before an all-reduce write straight into an NCCL window. */
bool cp_framework_has_window(const cp_framework *framework);

/* These are the terms on which a framework runs a tactic. */
typedef struct {
    const char *obstacle; /* why it does not, or NULL; lives as long as the framework */
    uint64_t workspace;   /* the largest message; 0: no limit */
    bool fuses;           /* a norm can be part of its kernel */
    bool splits_tokens;   /* each rank sums whole tokens, so it needs one for each rank */
} cp_offer;

cp_offer cp_framework_offer(const cp_framework *framework, cp_tactic tactic, const cp_job *job,
                            const cp_situation *situation);

/* Says for people whose default it gives, such as "that of vLLM 0.24". */
const char *cp_framework_default_is(const cp_framework *framework);

/* Returns what it runs when left alone, given a bit for each tactic that can run. */
cp_tactic cp_framework_default(const cp_framework *framework, unsigned eligible, const cp_job *job,
                               const cp_situation *situation);

#endif
