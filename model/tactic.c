#include "model/tactic.h"

#include <stdio.h>
#include <string.h>

extern const cp_algorithm cp_nccl_symmetric, cp_oneshot, cp_oneshot_pull, cp_twoshot,
    cp_twoshot_symm_mem, cp_multimem, cp_mnnvl;

static const cp_algorithm *const algorithms[CP_TACTIC_COUNT] = {
    [CP_TACTIC_NCCL_SYMMETRIC] = &cp_nccl_symmetric,
    [CP_TACTIC_ONESHOT] = &cp_oneshot,
    [CP_TACTIC_ONESHOT_PULL] = &cp_oneshot_pull,
    [CP_TACTIC_TWOSHOT] = &cp_twoshot,
    [CP_TACTIC_TWOSHOT_SYMM_MEM] = &cp_twoshot_symm_mem,
    [CP_TACTIC_MULTIMEM] = &cp_multimem,
    [CP_TACTIC_MNNVL] = &cp_mnnvl,
};

const char *const cp_frameworks[] = {"trtllm", "vllm", "sglang", NULL};

const char *cp_tactic_name(cp_tactic tactic)
{
    return algorithms[tactic] ? algorithms[tactic]->name : "nccl";
}

const cp_algorithm *cp_tactic_algorithm(cp_tactic tactic)
{
    return algorithms[tactic];
}

/* `run --symmetric` writes the short name. */
static const char *in_full(const char *text)
{
    return cp_name_equal(text, "symmetric") ? cp_nccl_symmetric.name : text;
}

cp_status cp_parse_tactic(const char *text, cp_tactic *tactic, cp_error *err)
{
    const char *names[CP_TACTIC_COUNT];
    size_t index = 0;

    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++)
        names[t] = cp_tactic_name(t);
    if (cp_parse_name(in_full(text), "tactic", names, CP_TACTIC_COUNT, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    *tactic = (cp_tactic)index;
    return CP_OK;
}

const cp_algorithm *cp_tactic_named(const char *text)
{
    for (cp_tactic t = 0; t < CP_TACTIC_COUNT; t++)
        if (algorithms[t] && cp_name_equal(in_full(text), algorithms[t]->name))
            return algorithms[t];
    return NULL;
}

const char *cp_framework_of(const char *library)
{
    char name[16];

    if (!library || !*library)
        return NULL;
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(library, "0123456789"), library);
    for (const char *const *framework = cp_frameworks; *framework; framework++)
        if (cp_name_equal(name, *framework))
            return *framework;
    return NULL;
}

bool cp_is_tactic_profile(const cp_profile *profile)
{
    for (cp_tactic t = 0; profile->coverage_count && t < CP_TACTIC_COUNT; t++)
        if (algorithms[t] && strcmp(profile->coverage[0].algorithm, algorithms[t]->name) == 0)
            return true;
    return false;
}

static const cp_profile *find_profile(const cp_platform *platform, const char *name)
{
    for (size_t i = 0; name && i < platform->profile_count; i++)
        if (strcmp(platform->profiles[i].name, name) == 0)
            return &platform->profiles[i];
    return NULL;
}

const cp_profile *cp_tactic_profile(const cp_platform *platform, const char *framework)
{
    const cp_profile *profile = find_profile(platform, framework);
    cp_error unused; /* the datasheet is always found */

    if (!profile)
        profile = find_profile(platform, CP_TACTIC_PROFILE);
    if (!profile)
        (void)cp_platform_profile(platform, "datasheet", &profile, &unused);
    return profile;
}

void cp_comm_use(cp_comm *comm, const cp_algorithm *algorithm, const cp_profile *profile)
{
    if (algorithm && algorithm->tactic)
        comm->tactics = profile;
    else
        comm->profile = profile;
}
