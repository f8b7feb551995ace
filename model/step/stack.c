#include "model/step/stack.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/yaml/yaml.h"

#define VERSION_PARTS 3
#define PART_SCALE 100.0

extern const cp_embedded_file cp_shipped_stacks[];

/* Reads "26.04.1" as 26.0401, so that versions compare as numbers. */
static double read_version(const char *text)
{
    double version = 0;
    double scale = 1;

    for (int part = 0; part < VERSION_PARTS && isdigit((unsigned char)*text); part++) {
        char *end = NULL;

        version += (double)strtoul(text, &end, 10) / scale;
        scale *= PART_SCALE;
        text = *end == '.' ? end + 1 : "";
    }
    return version;
}

/* The version starts at the first separator that a digit, or "v" and a digit, follows. */
static void split_name(cp_stack *stack)
{
    const char *at = stack->name;

    for (; *at; at++) {
        const char *digits = at + 1 + (at[1] == 'v');

        if (at > stack->name && *at == '-' && isdigit((unsigned char)*digits)) {
            stack->version = read_version(digits);
            break;
        }
    }
    memcpy(stack->family, stack->name, (size_t)(at - stack->name));
}

cp_stack cp_stack_named(const char *name)
{
    cp_stack stack = {0};

    memcpy(stack.name, name, strnlen(name, CP_NAME_SIZE - 1));
    split_name(&stack);
    return stack;
}

static cp_status read_backend(const cp_yaml *node, cp_exchange_backend *backend, cp_error *err)
{
    if (node && cp_exchange_parse_backend(node->text, backend, err) != CP_OK)
        return cp_yaml_fail_at(node, err);
    return CP_OK;
}

static cp_status read_traits(const cp_yaml *root, cp_stack *stack, cp_error *err)
{
    static const char *const keys[] = {"description",
                                       "source",
                                       "base",
                                       "stages",
                                       "exchange",
                                       "gradient_dtype",
                                       "sequence_parallel",
                                       "exchange_in_domain"};
    static const char *const balances[] = {"layers", "weights"};
    const cp_yaml *gradients = cp_yaml_find(root, "gradient_dtype");
    cp_dtype dtype = CP_FP32;
    bool sequence_parallel = true;
    size_t balance = 0;

    if (cp_yaml_keys(root, keys, CP_COUNT(keys), err) ||
        cp_yaml_copy(cp_yaml_find(root, "base"), stack->base, sizeof stack->base, err) ||
        cp_yaml_bool(cp_yaml_find(root, "sequence_parallel"), &sequence_parallel, err) ||
        cp_yaml_name(cp_yaml_find(root, "stages"), "balance", balances, CP_COUNT(balances),
                     &balance, err) ||
        read_backend(cp_yaml_find(root, "exchange"), &stack->exchange, err))
        return CP_ERR_INPUT;
    stack->exchange_in_domain = stack->exchange;
    if (read_backend(cp_yaml_find(root, "exchange_in_domain"), &stack->exchange_in_domain, err))
        return CP_ERR_INPUT;
    if (gradients &&
        cp_parse_dtype(gradients->text, CP_DTYPES_BETWEEN(CP_FP32, CP_BF16), &dtype, err) != CP_OK)
        return cp_yaml_fail_at(gradients, err);
    stack->whole_activations = !sequence_parallel;
    stack->balances_weights = balance == 1;
    stack->gradient_bytes = (int)cp_dtypes[dtype].bytes;
    return CP_OK;
}

static cp_status find_traits(cp_stack *stack, cp_error *err)
{
    const cp_embedded_file *file = cp_shipped_stacks;
    cp_yaml_document *document = NULL;
    char version[CP_NAME_SIZE];

    while (file->name && !cp_name_equal(file->name, stack->family))
        file++;
    if (!file->name)
        return CP_OK;
    (void)snprintf(version, sizeof version, "%s", stack->name + strlen(stack->family));
    (void)snprintf(stack->family, sizeof stack->family, "%s", file->name);
    if (snprintf(stack->name, sizeof stack->name, "%s%s", file->name, version) >= CP_NAME_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "expected a name of under %d bytes", CP_NAME_SIZE);

    cp_status status = cp_yaml_parse(file->name, file->text, file->length, &document, err);
    if (status == CP_OK)
        status = read_traits(cp_yaml_root(document), stack, err);
    cp_yaml_free(document);
    return status;
}

cp_status cp_stack_parse(const char *text, cp_stack *stack, cp_error *err)
{
    cp_stack made = {0};
    size_t length = cp_name_equal(text, CP_ANY_STACK) ? 0 : strlen(text);

    if (length >= CP_NAME_SIZE)
        return cp_fail(err, CP_ERR_INPUT, "expected a name of under %d bytes", CP_NAME_SIZE);
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];

        if (!isalnum(c) && !strchr("-_ :.+", c))
            return cp_fail(err, CP_ERR_INPUT,
                           "expected a stack such as megatron-bridge-26.04, found '%s'", text);
        made.name[i] = (char)(strchr("_ :", c) ? '-' : tolower(c));
    }
    split_name(&made);

    cp_status status = find_traits(&made, err);
    if (status == CP_OK)
        *stack = made;
    return status;
}
