/* Choosing an inference framework's all-reduce tactic, as its AUTO mode would: from what can run,
 * the rules, measured entries and the model. */
#ifndef COLLPLAN_POLICY_TACTIC_CHOOSE_H
#define COLLPLAN_POLICY_TACTIC_CHOOSE_H

#include "base/units.h"
#include "policy/tactic/framework.h"

/* What follows the sum: a residual add and RMS norm, and perhaps quantisation. */
typedef enum {
    CP_FUSION_NONE,
    CP_FUSION_RMSNORM,
    CP_FUSION_RMSNORM_FP8,
    CP_FUSION_RMSNORM_NVFP4,
    CP_FUSION_COUNT
} cp_fusion;

const char *cp_fusion_name(cp_fusion fusion);

/* Text that is NULL or "" means no fusion, and a launch from a CUDA graph. */
cp_status cp_parse_fusion(const char *text, cp_fusion *fusion, cp_error *err);
cp_status cp_parse_launch(const char *text, bool *graph, cp_error *err);

/* Names the profile for a framework, which may be NULL, and a launch, such as "vllm-eager". */
cp_text cp_launch_profile_name(const char *framework, bool graph);

/* Numbers such names from 0, over all frameworks and launches. Any other name gives -1. */
int cp_launch_profile_index(const char *name);

/* Returns the profile of that name, or else the nearest that the platform has. *paced is false for
 * an eager launch whose cost on the host is not known. */
const cp_profile *cp_launch_profile(const cp_platform *platform, const char *framework, bool graph,
                                    bool *paced);

typedef struct cp_tactic_cache cp_tactic_cache;

typedef struct {
    const cp_comm *comm;
    const cp_framework *framework;
    cp_policy policy; /* the traits graph and fused are added to its job */
    int sm;           /* as the framework would find it; 0: it cannot */

    uint64_t bytes;
    int tokens, hidden; /* 0: unknown */
    cp_fusion fusion;
    bool graph;
    uint64_t workspace; /* in place of the framework's; or 0 */

    bool forced; /* to run tactic, whatever the rules and the cache say */
    cp_tactic tactic;
    const cp_tactic_cache *cache; /* or NULL */
    bool fall_back;               /* on a miss, to the rules' fallback if there is one */
} cp_tactic_query;

/* Returns the size of one element of the query's data type, which must be set. */
uint64_t cp_tactic_element_bytes(const cp_tactic_query *query);

/* Returns a copy of the query for a message of so many tokens. */
cp_tactic_query cp_tactic_at_tokens(const cp_tactic_query *query, int tokens);

/* Names the query's library: "vllm-0.24.0", or NCCL's version if there is no framework. */
cp_text cp_tactic_library(const cp_tactic_query *query);

/* How one tactic fares. Times include the norm, if there is one. */
typedef struct {
    const char *obstacle;   /* why it cannot run, or NULL; if so the rest is not set */
    const cp_rule *against; /* the rule that keeps it out of AUTO, or NULL */
    cp_prediction prediction;
    double cached_us; /* a measured time, scaled to this size; or 0 */
} cp_tactic_option;

typedef enum {
    CP_BY_MODEL,
    CP_BY_CACHE,
    CP_BY_FALLBACK,
    CP_BY_PIN,
    CP_BY_USER
} cp_tactic_basis;

typedef struct {
    cp_tactic_option options[CP_TACTIC_COUNT];
    cp_tactic chosen;
    cp_tactic_basis by;
    cp_tactic usual; /* the framework's own default */
    bool window;     /* a symmetric-memory window is requested for the output */
    cp_ruling ruling;
} cp_tactic_choice;

/* Fails if rules conflict, or if a pin or a forced tactic cannot run. The options and the
 * framework's default are filled in even then. */
cp_status cp_tactic_choose(const cp_tactic_query *query, cp_tactic_choice *choice, cp_error *err);

/* Returns the best estimate of an option's time, which is a measured one if the cache has it. */
double cp_tactic_time(const cp_tactic_option *option);

#endif
