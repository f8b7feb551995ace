/* The one table of data types: their names, the other spellings of those, and their widths. */
#ifndef COLLPLAN_BASE_DTYPE_H
#define COLLPLAN_BASE_DTYPE_H

#include <stdbool.h>

#include "base/element.h"
#include "base/error.h"

/* Each row gives a name, the bytes of a stored value with its share of any scales, the bytes of an
 * activation beside such weights, and other spellings, of which nccl-tests' comes first. Signed and
 * unsigned integers of one width are one type. NVFP4 has a byte of scale for 16 values, and
 * MXFP4 for 32. */
#define CP_DTYPE_ROWS(ROW)                                                                         \
    ROW(CP_FP64, "fp64", 8, 8, "double", "float64")                                                \
    ROW(CP_FP32, "fp32", 4, 4, "float", "float32")                                                 \
    ROW(CP_FP16, "fp16", 2, 2, "half", "float16")                                                  \
    ROW(CP_BF16, "bf16", 2, 2, "bfloat16")                                                         \
    ROW(CP_FP8, "fp8", 1, 1, "f8e4m3", "f8e5m2", "fp8_e4m3", "fp8_e5m2", "float8")                 \
    ROW(CP_FP8_BLOCK, "fp8_block", 1, 1, NULL)                                                     \
    ROW(CP_NVFP4, "nvfp4", 0.5 + 1.0 / 16, 0.5 + 1.0 / 16, NULL)                                   \
    ROW(CP_W4A16_MXFP4, "w4a16_mxfp4", 0.5 + 1.0 / 32, 2, "mxfp4")                                 \
    ROW(CP_W4A8_MXFP4, "w4a8_mxfp4_mxfp8", 0.5 + 1.0 / 32, 1, NULL)                                \
    ROW(CP_INT64, "int64", 8, 8, "int64", "uint64")                                                \
    ROW(CP_INT32, "int32", 4, 4, "int32", "uint32", "int")                                         \
    ROW(CP_INT8, "int8", 1, 1, "int8", "uint8", "char")                                            \
    ROW(CP_INT4, "int4", 0.5, 0.5, NULL)                                                           \
    ROW(CP_INT16, "int16", 2, 2, "int16", "uint16")

#define CP_DTYPE_ENUMERATOR(id, ...) id,
typedef enum {
    CP_DTYPE_ROWS(CP_DTYPE_ENUMERATOR) CP_DTYPE_COUNT
} cp_dtype;

/* A set of types has a bit for each. */
#define CP_DTYPE_BIT(dtype) (1U << (unsigned)(dtype))
#define CP_DTYPES_BETWEEN(first, last) (2 * CP_DTYPE_BIT(last) - CP_DTYPE_BIT(first))

#define CP_MAX_DTYPE_SPELLINGS 5

typedef struct {
    double bytes, activation_bytes;
    const char *spellings[CP_MAX_DTYPE_SPELLINGS + 1]; /* ends in NULL */
} cp_dtype_info;

/* Both are indexed by cp_dtype. The names end in NULL. */
extern const char *const cp_dtype_names[CP_DTYPE_COUNT + 1];
extern const cp_dtype_info cp_dtypes[CP_DTYPE_COUNT];

/* Returns the type that text spells, matched as in base/names.h, or else CP_DTYPE_COUNT. */
cp_dtype cp_dtype_named(const char *text);

/* Reads one of the allowed set of types. The error lists them. */
cp_status cp_parse_dtype(const char *text, unsigned allowed, cp_dtype *dtype, cp_error *err);

/* These convert to and from the few types that kernels add up. */
cp_dtype cp_element_dtype(cp_element element);
cp_status cp_parse_element(const char *text, cp_element *element, cp_error *err);

#endif
