#include <math.h>
#include <string.h>

#include "kernels/host/reduce.h"
#include "tests/support/support.h"

#define PATTERNS 65536

static cp_host_reducer *(*const sources[])(cp_element) = {cp_host_reducer_for,
                                                          cp_portable_reducer_for};

/* A 16-bit IEEE 754 format. */
typedef struct {
    cp_element element;
    int fraction_bits, bias;
} format;

static const format formats[] = {{CP_ELEMENT_FP16, 10, 15}, {CP_ELEMENT_BF16, 7, 127}};

static double decode(const format *f, uint16_t bits)
{
    int fraction = bits & ((1 << f->fraction_bits) - 1);
    int exponent = (bits & 0x7fff) >> f->fraction_bits;
    double size = ldexp(fraction + (exponent ? 1 << f->fraction_bits : 0),
                        (exponent ? exponent : 1) - f->bias - f->fraction_bits);

    if (exponent == 2 * f->bias + 1)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static double round_to(const format *f, double value)
{
    if (!isfinite(value) || value == 0)
        return value;
    int exponent = ilogb(value) < 1 - f->bias ? 1 - f->bias : ilogb(value);
    double unit = ldexp(1, exponent - f->fraction_bits);
    double rounded = nearbyint(value / unit) * unit;

    return fabs(rounded) >= ldexp(1, f->bias + 1) ? copysign(INFINITY, value) : rounded;
}

static void check_sums(const format *f, const uint16_t *a, const uint16_t *b)
{
    static uint16_t sum[PATTERNS];

    for (size_t source = 0; source < CP_COUNT(sources); source++) {
        sources[source](f->element)(sum, a, b, PATTERNS);
        for (size_t i = 0; i < PATTERNS; i++) {
            double want = round_to(f, decode(f, a[i]) + decode(f, b[i])), got = decode(f, sum[i]);

            if (isnan(want) ? !isnan(got) : got != want || !signbit(got) != !signbit(want))
                test_fail("%04x + %04x gave %04x, not %a", a[i], b[i], sum[i], want);
        }
    }
}

/* Every bit pattern, with itself, its negative, near values (which give ties) and any values. */
static void short_floats_round_to_nearest_even(void **state)
{
    static uint16_t a[PATTERNS], b[PATTERNS];
    static const uint16_t flips[] = {0, 0x8000, 0x83ff, 0x1fff, 0xffff};
    test_rng rng = {1};

    (void)state;
    for (size_t f = 0; f < CP_COUNT(formats); f++) {
        for (size_t flip = 0; flip < CP_COUNT(flips); flip++) {
            for (size_t i = 0; i < PATTERNS; i++) {
                a[i] = (uint16_t)i;
                b[i] = (uint16_t)(i ^ (test_random(&rng) & flips[flip]));
            }
            check_sums(&formats[f], a, b);
        }
    }
}

static void fp32_adds_and_int32_wraps(void **state)
{
    const float a[] = {1.5F, -2, 16777216}, b[] = {0.25F, 2, 1}, want[] = {1.75F, 0, 16777216};
    const int32_t c[] = {INT32_MAX, -7}, d[] = {1, 3};
    float sum[3];
    int32_t whole[2];

    (void)state;
    for (size_t source = 0; source < CP_COUNT(sources); source++) {
        sources[source](CP_ELEMENT_FP32)(sum, a, b, 3);
        assert_memory_equal(sum, want, sizeof want);
        sources[source](CP_ELEMENT_INT32)(whole, c, d, 2);
        assert_int_equal(whole[0], INT32_MIN);
        assert_int_equal(whole[1], -4);
    }
}

static void any_length_and_alignment_works_in_place(void **state)
{
    (void)state;
    for (size_t source = 0; source < CP_COUNT(sources); source++) {
        for (size_t count = 0; count < 40; count++) {
            unsigned char a[200], b[200];
            size_t start = count % 7;

            memset(a, 3, sizeof a);
            memset(b, 4, sizeof b);
            sources[source](CP_ELEMENT_INT32)(a + start, a + start, b + 1, count);
            for (size_t i = 0; i < sizeof a; i++)
                assert_int_equal(a[i], i >= start && i < start + 4 * count ? 7 : 3);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_floats_round_to_nearest_even),
        cmocka_unit_test(fp32_adds_and_int32_wraps),
        cmocka_unit_test(any_length_and_alignment_works_in_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
