/* MoE fits as the profiles of a platform file's "moe" section. It is private to this folder. */
#ifndef COLLPLAN_MODEL_MOE_PROFILES_H
#define COLLPLAN_MODEL_MOE_PROFILES_H

#include "model/moe/fits.h"

#define CP_MOE_SECTION "moe"

/* Reads a section in either layout. A NULL section gives no fits. */
cp_status cp_moe_fits_read(const cp_yaml *section, cp_moe_fits *fits, cp_error *err);

/* Reads a section in the first layout, which has "kernels" in place of "profiles". fits must start
 * zeroed. */
cp_status cp_moe_fits_migrate(const cp_yaml *section, cp_moe_fits *fits, cp_error *err);

/* Appends a zeroed fit for the kernel that name stands for: "vllm/triton/bf16", "triton" or "any".
 * It fails if that kernel has one already. */
cp_status cp_moe_fits_add(cp_moe_fits *fits, const char *name, cp_moe_fit **fit, cp_error *err);

#endif
