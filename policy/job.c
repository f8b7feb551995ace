#include "policy/job.h"

#include <stdio.h>
#include <string.h>

#include "model/tactic.h"

#define DIGITS "0123456789"

const char *const cp_job_frameworks[] = {"trtllm", "vllm", "sglang", "megatron", NULL};
const char *const cp_job_traits[] = {"refit", "batch_invariant", "graph", "fused", NULL};

cp_status cp_parse_listed(const char *text, const char *what, const char *const *names,
                          size_t *index, cp_error *err)
{
    size_t count = 0;

    while (names[count])
        count++;
    if ((names == cp_frameworks || names == cp_job_frameworks) &&
        cp_name_equal(text, "tensorrt-llm"))
        text = "trtllm";
    return cp_parse_name(text, what, names, count, index, err);
}

cp_status cp_parse_version_span(const char *text, int *first, int *last, cp_error *err)
{
    const char *c = text + (*text == 'v');
    int version = 0, unit = 10000;

    for (;; unit /= 100, c++) {
        size_t digits = strspn(c, DIGITS);

        if (digits < 1 || digits > 2)
            return cp_fail(err, CP_ERR_INPUT, "expected a version such as 2.27 or 0.20.1, got '%s'",
                           text);
        version += unit * (digits == 1 ? c[0] - '0' : 10 * (c[0] - '0') + c[1] - '0');
        c += digits;
        if (unit == 1 || *c != '.')
            break;
    }
    if (c[strspn(c, DIGITS ".+abcdefghijklmnopqrstuvwxyz")] || (*c && unit != 1))
        return cp_fail(err, CP_ERR_INPUT, "expected the version to end before '%s', in '%s'", c,
                       text);
    *first = version;
    *last = version + unit - 1;
    return CP_OK;
}

static cp_status set_framework(cp_job *job, const char *text, const char *const *names,
                               cp_error *err)
{
    char name[64];
    size_t index = 0;
    int first = 0, last = 0;

    if (!text || !*text)
        return CP_OK;

    size_t length = strcspn(text, DIGITS);
    (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (cp_parse_listed(name, "framework", names, &index, err) != CP_OK ||
        (text[length] && cp_parse_version_span(text + length, &first, &last, err) != CP_OK))
        return CP_ERR_INPUT;
    job->framework = names[index];
    job->framework_version = first;
    return CP_OK;
}

cp_status cp_job_set_framework(cp_job *job, const char *text, cp_error *err)
{
    return set_framework(job, text, cp_frameworks, err);
}

cp_status cp_job_set_any_framework(cp_job *job, const char *text, cp_error *err)
{
    return set_framework(job, text, cp_job_frameworks, err);
}

cp_status cp_job_set_dtype(cp_job *job, const char *text, cp_error *err)
{
    cp_dtype dtype = CP_BF16;

    if (!text || !*text)
        return CP_OK;
    if (cp_parse_dtype(text, CP_JOB_DTYPES, &dtype, err) != CP_OK)
        return CP_ERR_INPUT;
    job->dtype = cp_dtype_names[dtype];
    return CP_OK;
}

cp_status cp_job_add_traits(cp_job *job, const char *text, cp_error *err)
{
    unsigned traits = job->traits;

    while (text && *text) {
        size_t length = strcspn(text, ","), index = 0;
        char name[64];

        (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
        if (cp_parse_listed(name, "trait", cp_job_traits, &index, err) != CP_OK)
            return CP_ERR_INPUT;
        traits |= 1U << index;
        text += length + (text[length] == ',');
    }
    job->traits = traits;
    return CP_OK;
}
