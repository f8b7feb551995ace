#include "base/dtype.h"

#include "base/names.h"

#define NAME(id, name, ...) name,
#define INFO(id, name, bytes, activation_bytes, ...) {bytes, activation_bytes, {__VA_ARGS__}},

const char *const cp_dtype_names[] = {CP_DTYPE_ROWS(NAME) NULL};
const cp_dtype_info cp_dtypes[] = {CP_DTYPE_ROWS(INFO)};

static const cp_dtype elements[CP_ELEMENT_COUNT] = {[CP_ELEMENT_FP32] = CP_FP32,
                                                    [CP_ELEMENT_FP16] = CP_FP16,
                                                    [CP_ELEMENT_BF16] = CP_BF16,
                                                    [CP_ELEMENT_INT32] = CP_INT32};

cp_dtype cp_dtype_named(const char *text)
{
    for (cp_dtype dtype = 0; dtype < CP_DTYPE_COUNT; dtype++) {
        if (cp_name_equal(text, cp_dtype_names[dtype]))
            return dtype;
        for (const char *const *spelling = cp_dtypes[dtype].spellings; *spelling; spelling++)
            if (cp_name_equal(text, *spelling))
                return dtype;
    }
    return CP_DTYPE_COUNT;
}

cp_status cp_parse_dtype(const char *text, unsigned allowed, cp_dtype *dtype, cp_error *err)
{
    const cp_dtype named = cp_dtype_named(text);
    const char *names[CP_DTYPE_COUNT];
    size_t count = 0, unused = 0;

    if (named < CP_DTYPE_COUNT && (allowed & CP_DTYPE_BIT(named))) {
        *dtype = named;
        return CP_OK;
    }
    for (cp_dtype other = 0; other < CP_DTYPE_COUNT; other++)
        if (allowed & CP_DTYPE_BIT(other))
            names[count++] = cp_dtype_names[other];
    (void)cp_parse_name(text, "data type", names, count, &unused, err);
    return CP_ERR_INPUT;
}

cp_dtype cp_element_dtype(cp_element element)
{
    return elements[element];
}

cp_status cp_parse_element(const char *text, cp_element *element, cp_error *err)
{
    unsigned allowed = 0;
    cp_dtype dtype = CP_FP32;

    for (cp_element other = 0; other < CP_ELEMENT_COUNT; other++)
        allowed |= CP_DTYPE_BIT(elements[other]);
    if (cp_parse_dtype(text, allowed, &dtype, err) != CP_OK)
        return CP_ERR_INPUT;
    for (cp_element other = 0; other < CP_ELEMENT_COUNT; other++)
        if (elements[other] == dtype)
            *element = other;
    return CP_OK;
}
