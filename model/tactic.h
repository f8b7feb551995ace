/* All-reduce tactics: the kernels that inference frameworks run in NCCL's place.
 *
 * Each is an algorithm that runs only when it is forced, so plans and tables never hold one. Their
 * parameters live in profiles of their own: "tactics" for no framework in particular, and one named
 * after each framework. */
#ifndef COLLPLAN_MODEL_TACTIC_H
#define COLLPLAN_MODEL_TACTIC_H

#include "model/algorithm.h"

#define CP_TACTIC_PROFILE "tactics"

/* Of two tactics that tie, the one that is listed first wins. */
typedef enum {
    CP_TACTIC_NCCL, /* stock NCCL's pick, which has no algorithm of its own */
    CP_TACTIC_NCCL_SYMMETRIC,
    CP_TACTIC_ONESHOT,
    CP_TACTIC_ONESHOT_PULL,
    CP_TACTIC_TWOSHOT,
    CP_TACTIC_TWOSHOT_SYMM_MEM,
    CP_TACTIC_MULTIMEM,
    CP_TACTIC_MNNVL,
    CP_TACTIC_COUNT
} cp_tactic;

const char *cp_tactic_name(cp_tactic tactic);
const cp_algorithm *cp_tactic_algorithm(cp_tactic tactic); /* NULL for CP_TACTIC_NCCL */
cp_status cp_parse_tactic(const char *text, cp_tactic *tactic, cp_error *err);

/* Returns the algorithm of the tactic that text names, or NULL. */
const cp_algorithm *cp_tactic_named(const char *text);

/* The frameworks' names are "trtllm", "vllm" and "sglang". The list ends in NULL. */
extern const char *const cp_frameworks[];

/* Returns the framework's name for a library such as "vllm-0.24.0", or NULL if it is no
 * framework. */
const char *cp_framework_of(const char *library);

/* Returns whether a profile was fitted to tactics. */
bool cp_is_tactic_profile(const cp_profile *profile);

/* Returns the profile that the tactics read: the framework's own if the platform has one, or else
 * the one named "tactics", or else the datasheet's. framework may be NULL. */
const cp_profile *cp_tactic_profile(const cp_platform *platform, const char *framework);

/* Makes a profile the source of the parameters that an algorithm reads. A NULL algorithm stands for
 * any that is not a tactic. */
void cp_comm_use(cp_comm *comm, const cp_algorithm *algorithm, const cp_profile *profile);

/* These name two terms of a tactic's cost: copying a message into symmetric memory and out again,
 * and the wait that cp_tactic_host_wait() gives. */
extern const char cp_staging_name[], cp_host_wait_name[];

/* Adds a residual add and RMSNorm, either inside the all-reduce's kernel or as one of its own. */
void cp_add_norm(const cp_comm *comm, bool fused, double bytes, cp_cost *cost);

/* Returns how much longer than device_us a call takes because the host cannot launch calls that
 * fast. */
double cp_tactic_host_wait(const cp_comm *comm, double device_us);

#endif
