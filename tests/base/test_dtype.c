#include "base/dtype.h"

#include "tests/support/support.h"

static void types_are_read_in_their_tools_spellings(void **state)
{
    (void)state;
    assert_int_equal(cp_dtype_named("float"), CP_FP32);
    assert_int_equal(cp_dtype_named("half"), CP_FP16);
    assert_int_equal(cp_dtype_named("BFloat16"), CP_BF16);
    assert_int_equal(cp_dtype_named("f8e5m2"), CP_FP8);
    assert_int_equal(cp_dtype_named("uint8"), CP_INT8);
    assert_int_equal(cp_dtype_named("fp12"), CP_DTYPE_COUNT);
    assert_int_equal(cp_dtype_named(""), CP_DTYPE_COUNT);
}

static void no_spelling_belongs_to_two_types(void **state)
{
    (void)state;
    for (cp_dtype dtype = 0; dtype < CP_DTYPE_COUNT; dtype++) {
        assert_int_equal(cp_dtype_named(cp_dtype_names[dtype]), dtype);
        for (const char *const *spelling = cp_dtypes[dtype].spellings; *spelling; spelling++)
            assert_int_equal(cp_dtype_named(*spelling), dtype);
    }
    assert_null(cp_dtype_names[CP_DTYPE_COUNT]);
}

/* NVFP4 stores 16 values in 8 bytes and 1 of scale. MXFP4 stores 32 in 16 and 1. */
static void widths_include_the_scales(void **state)
{
    (void)state;
    assert_near(cp_dtypes[CP_FP64].bytes, 8, 0);
    assert_near(16 * cp_dtypes[CP_NVFP4].bytes, 9, 0);
    assert_near(32 * cp_dtypes[CP_W4A16_MXFP4].bytes, 17, 0);
    assert_near(cp_dtypes[CP_W4A16_MXFP4].activation_bytes, 2, 0);
    assert_near(cp_dtypes[CP_W4A8_MXFP4].activation_bytes, 1, 0);
}

static void a_type_outside_the_set_is_refused(void **state)
{
    (void)state;
    const unsigned allowed = CP_DTYPES_BETWEEN(CP_FP32, CP_BF16);
    cp_dtype dtype = CP_INT4;
    cp_error err;

    assert_int_equal(cp_parse_dtype("fp8", allowed, &dtype, &err), CP_ERR_INPUT);
    assert_contains(err.message, "Known: fp32, fp16, bf16");
    assert_int_equal(cp_parse_dtype("double", allowed, &dtype, &err), CP_ERR_INPUT);
    assert_int_equal(dtype, CP_INT4);
    assert_ok(cp_parse_dtype("bfloat16", allowed, &dtype, &err), &err);
    assert_int_equal(dtype, CP_BF16);
}

static void elements_and_their_types_agree(void **state)
{
    (void)state;
    cp_element read = CP_ELEMENT_COUNT;
    cp_error err;

    for (cp_element element = 0; element < CP_ELEMENT_COUNT; element++) {
        const cp_dtype dtype = cp_element_dtype(element);

        assert_near(cp_dtypes[dtype].bytes, (double)cp_element_size(element), 0);
        assert_ok(cp_parse_element(cp_dtype_names[dtype], &read, &err), &err);
        assert_int_equal(read, element);
    }
    assert_int_equal(cp_parse_element("fp8", &read, &err), CP_ERR_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_are_read_in_their_tools_spellings),
        cmocka_unit_test(no_spelling_belongs_to_two_types),
        cmocka_unit_test(widths_include_the_scales),
        cmocka_unit_test(a_type_outside_the_set_is_refused),
        cmocka_unit_test(elements_and_their_types_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
