#include <stdlib.h>
#include <string.h>

#include "base/yaml/edit.h"
#include "tests/support/support.h"

static cp_yaml_document *parse(const char *text)
{
    cp_yaml_document *document = NULL;
    cp_error err;
    assert_ok(cp_yaml_parse("f", text, strlen(text), &document, &err), &err);
    return document;
}

static const char *refusal_of(const char *text, size_t length)
{
    cp_yaml_document *document = NULL;
    cp_error err;
    assert_int_equal(cp_yaml_parse("f", text, length, &document, &err), CP_ERR_INPUT);
    assert_null(document);
    return test_format("%s", err.message);
}

static const char *refusal(const char *text)
{
    return refusal_of(text, strlen(text));
}

/* Joins before, a number and after, for each number below count. */
static const char *numbered(const char *before, const char *after, int count)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = test_format("%s%s%d%s", text, before, i, after);
    return text;
}

static void getters_say_where(void **state)
{
    (void)state;
    cp_yaml_document *document =
        parse("\xEF\xBB\xBF# note\r\nrules:\r\n  - {n: 3}\r\n  - n: x\r\n");
    const cp_yaml *rules = cp_yaml_find(cp_yaml_root(document), "rules");
    require(rules && rules->count == 2);
    cp_error err;
    int n = 7;
    assert_ok(cp_yaml_int(cp_yaml_find(rules->first, "absent"), 0, 9, &n, &err), &err);
    assert_int_equal(n, 7);
    assert_ok(cp_yaml_int(cp_yaml_find(rules->first, "n"), 0, 9, &n, &err), &err);
    assert_int_equal(cp_yaml_int(rules->first->next->first, 0, 9, &n, &err), CP_ERR_INPUT);
    assert_contains(err.message, "f:4: rules[1].n: ");
    assert_int_equal(cp_yaml_int(rules, 0, 9, &n, &err), CP_ERR_INPUT);
    assert_string_equal(err.message, "f:2: rules: expected a single value, found a list");
    assert_int_equal(n, 3);
    cp_yaml_free(document);
}

static void getters_read_units(void **state)
{
    (void)state;
    cp_yaml_document *document = parse("{a: 2K, d: 0.25, e: true, f: Two}");
    const cp_yaml *root = cp_yaml_root(document);
    static const char *const names[] = {"one", "two"};
    cp_error err;
    uint64_t size = 0;
    double number = 0;
    bool flag = false;
    size_t index = 0;
    assert_ok(cp_yaml_size(cp_yaml_find(root, "a"), &size, &err), &err);
    assert_ok(cp_yaml_number(cp_yaml_find_nonblank(root, "d"), &number, &err), &err);
    assert_ok(cp_yaml_bool(cp_yaml_find(root, "e"), &flag, &err), &err);
    assert_ok(cp_yaml_name(cp_yaml_find(root, "f"), "word", names, 2, &index, &err), &err);
    assert_true(size == 2048 && number == 0.25);
    assert_true(flag && index == 1);
    cp_yaml_free(document);
}

static void aliases_are_copies(void **state)
{
    (void)state;
    cp_yaml_document *document = parse("a: &x {b: [1, {}, 2], c: 3}\nd: *x\ne: 4\n");
    const cp_yaml *root = cp_yaml_root(document);
    const cp_yaml *list = cp_yaml_find(cp_yaml_find(root, "d"), "b");
    require(list && list->count == 3 && root->count == 3);
    assert_string_equal(list->first->next->next->text, "2");
    assert_string_equal(list->next->key, "c");
    assert_string_equal(list->parent->key, "d");
    cp_yaml_free(document);
}

static void bad_documents_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "f:1: the file is empty"},
        {"---\n# nothing\n", "f:1: the file is empty"},
        {"a:\n  b: 1\n  b: 2\n", "f:3: a.b: duplicate key; the first is on line 2"},
        {"a: 1\n---\nb: 2\n", "f:2: expected one document"},
        {"a:\n\tb: 1\n", "f:2: a tab"},
        {"a:\n  b: 1\n\tc: 1\n", "f:3: a tab"},
        {"a: \"x\\0y\"\n", "f:1: text may not hold a NUL"},
        {"a: 1\nb: caf\xE9 x\n", "f:2: expected UTF-8"},
        {"a: [1\nb: 2\n", "f:2: not valid YAML"},
        {"```yaml\na: 1\n```\n", "f:1: a Markdown fence"},
        {"a:\u00A01\nb: 2\n", "f:1: a no-break space"},
        {"[a]: 1\n", "f:1: expected a key"},
        {"a: !!binary x\n", "f:1: tags"},
        {"%TAG ! x\n---\na: 1\n", "f:1: tags"},
        {"a: *x\n", "f:1: alias '*x' has no anchor"},
        {"a: &x [*x]\n", "f:1: alias '*x' is inside its own anchor"},
    };
    for (size_t i = 0; i < CP_COUNT(cases); i++)
        assert_contains(refusal(cases[i][0]), cases[i][1]);
    assert_contains(refusal_of("a: 1\nb\0", 7), "f:2: expected UTF-8 text, found a NUL");
}

static void limits_hold_exactly(void **state)
{
    (void)state;
    const char *deep = "[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]";
    cp_yaml_free(parse(deep));
    assert_contains(refusal(test_format("[%s]", deep)), "nested more than 16 deep");
    assert_contains(refusal(test_format("- &x %.31s\n- [*x]\n", deep + 1)), "f:2: nested");

    cp_yaml_free(parse(numbered("k", ": 1\n", 512)));
    assert_contains(refusal(numbered("k", ": 1\n", 513)), "f:513: more than 512 keys");
    cp_yaml_free(parse(test_format("a: &x 1\n%s", numbered("k", ": *x\n", 256))));
    assert_contains(refusal(test_format("a: &x 1\n%s", numbered("k", ": *x\n", 257))),
                    "more than 256 aliases");
    assert_contains(refusal(numbered("- &a", " 1\n", 257)), "more than 256 anchors");

    cp_yaml_free(parse(test_format("a: 1%*s", (1 << 20) - 4, "")));
    assert_contains(refusal(test_format("a: 1%*s", (1 << 20) - 3, "")), "larger than");
}

static void aliases_cannot_multiply(void **state)
{
    (void)state;
    const char *text = "- &a0 [x, x]\n";
    for (int i = 0; i < 40; i++)
        text = test_format("%s- &a%d [*a%d, *a%d]\n", text, i + 1, i, i);
    assert_contains(refusal(text), "with aliases expanded");
    assert_contains(refusal(test_format("[&a '%*s', *a]", 600000, "")), "with aliases expanded");
}

static void edits_touch_one_entry(void **state)
{
    (void)state;
    static const char *const path[] = {"a", "b", NULL};
    static const char *const cases[][3] = {
        {"a:\n    b: 1 # why\nc: 2\n", "5", "a:\n    b: 5 # why\nc: 2\n"},
        {"a:\n   x: 1 # why\n\n# c\nc: 2", "5", "a:\n   x: 1 # why\n   b: 5\n\n# c\nc: 2"},
        {"c: 2", "5", "c: 2\na:\n  b: 5\n"},
        {"a:\nc: 2\n", "5", "a:\n  b: 5\nc: 2\n"},
        {"a: {}\n", "x: 1\n", "a:\n  b:\n    x: 1\n"},
        {"c: |\n  text\n\n...\n", "5", "c: |\n  text\na:\n  b: 5\n\n...\n"},
        {"c: 2\r\n", "x: 1\ny: 2\n", "c: 2\r\na:\r\n  b:\r\n    x: 1\r\n    y: 2\r\n"},
        {"a: {x: é€, b: 1} # é\n", "5", "a: {x: é€, b: 5} # é\n"},
        {"\xEF\xBB\xBF{a: {b: 1}}\n", "5", "\xEF\xBB\xBF{a: {b: 5}}\n"},
        {"{c: 2,}\n", "x:\n  - p, q\n", "{c: 2, a: {b: {x: [\"p, q\"]}},}\n"},
        {"{}\n", "5", "{a: {b: 5}}\n"},
        {"c: &x [1]\na:\n  b: *x\n", "5", "c: &x [1]\na:\n  b: 5\n"},
    };
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        cp_yaml_document *document = parse(cases[i][0]);
        cp_error err;
        assert_ok(cp_yaml_set(&document, path, cases[i][1], &err), &err);
        assert_string_equal(cp_yaml_source(document), cases[i][2]);
        cp_yaml_free(document);
    }
}

static void assert_reads_back(const char *text, const char *want)
{
    static const char *const path[] = {"a", NULL};
    static const char *const styles[] = {"a: 1\n", "{a: 1}\n"};
    for (size_t i = 0; i < CP_COUNT(styles); i++) {
        cp_yaml_document *document = parse(styles[i]);
        cp_error err;
        assert_ok(cp_yaml_set_text(&document, path, text, &err), &err);
        assert_int_equal(cp_yaml_root(document)->first->kind, CP_YAML_SCALAR);
        assert_string_equal(cp_yaml_root(document)->first->text, want);
        cp_yaml_free(document);
    }
}

static void any_text_survives_quoting(void **state)
{
    (void)state;
    assert_reads_back("null", "null");
    assert_reads_back("é € 😀", "é € 😀");
    assert_reads_back("cut \xE2\x82", "cut ??");
    assert_reads_back("\x1B[0m", "?[0m");

    static const char alphabet[] = "ab1 :#-,[]{}&*!|>'\"%@`\\\n\t~?.";
    test_rng rng = {1};
    for (int round = 0; round < 2000; round++) {
        char text[8] = "";
        for (int i = test_random_int(&rng, 0, 7) - 1; i >= 0; i--)
            text[i] = alphabet[test_random_int(&rng, 0, (int)sizeof alphabet - 2)];
        assert_reads_back(text, text);
    }
}

static void an_empty_optional_value_is_absent(void **state)
{
    (void)state;
    cp_yaml_document *document = parse("a:\nb: ~\nc: null\nd: ''\ne: 'null'\n");
    const cp_yaml *root = cp_yaml_root(document);
    const cp_yaml *required = NULL;
    char text[8] = "default";
    cp_error err;

    for (const char *const *key = (const char *[]){"a", "b", "c", NULL}; *key; key++) {
        assert_null(cp_yaml_find_nonblank(root, *key));
        assert_non_null(cp_yaml_find(root, *key));
        assert_ok(cp_yaml_copy(cp_yaml_find_nonblank(root, *key), text, sizeof text, &err), &err);
        assert_string_equal(text, "default");
    }
    assert_string_equal(cp_yaml_find(root, "d")->text, "");
    assert_string_equal(cp_yaml_find_nonblank(root, "e")->text, "null");
    assert_ok(cp_yaml_require(root, "a", &required, &err), &err);
    assert_int_equal(cp_yaml_copy(required, text, sizeof text, &err), CP_ERR_INPUT);
    assert_contains(err.message, "a: expected a single value, found nothing");
    cp_yaml_free(document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_optional_value_is_absent),
        cmocka_unit_test(getters_say_where),
        cmocka_unit_test(getters_read_units),
        cmocka_unit_test(aliases_are_copies),
        cmocka_unit_test(bad_documents_are_explained),
        cmocka_unit_test(limits_hold_exactly),
        cmocka_unit_test(aliases_cannot_multiply),
        cmocka_unit_test(edits_touch_one_entry),
        cmocka_unit_test(any_text_survives_quoting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
