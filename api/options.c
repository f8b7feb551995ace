#include "api/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cp_status cp_options_init(cp_options *options, size_t most, const cp_option_style *style,
                          const void *caller, cp_error *err)
{
    *options = (cp_options){.overrides.origin = style->set, .style = style, .caller = caller};
    options->items = calloc(most + 1, sizeof *options->items);
    options->overrides.items = (const char **)calloc(most + 1, sizeof *options->overrides.items);
    return options->items && options->overrides.items ? CP_OK : cp_out_of_memory(err);
}

void cp_options_add(cp_options *options, const char *name, const char *value)
{
    options->items[options->count++] = (cp_option){name, value};
    if (strcmp(name, "set") == 0)
        ((const char **)options->overrides.items)[options->overrides.count++] = value;
}

void cp_options_free(cp_options *options)
{
    free(options->items);
    free((void *)options->overrides.items);
}

const char *cp_option_text_at(const cp_options *options, const char *name, size_t index)
{
    for (size_t i = 0; i < options->count; i++)
        if (strcmp(options->items[i].name, name) == 0 && index-- == 0)
            return options->items[i].value;
    return NULL;
}

const char *cp_option_text(const cp_options *options, const char *name)
{
    return cp_option_text_at(options, name, 0);
}

bool cp_option_given(const cp_options *options, const char *name)
{
    return cp_option_text(options, name) != NULL;
}

cp_text cp_option_name(const cp_options *options, const char *name)
{
    cp_text spelled;

    (void)snprintf(spelled.text, sizeof spelled.text, "%s%s", options->style->prefix, name);
    return spelled;
}

cp_status cp_option_require(const cp_options *options, const char *name, cp_error *err)
{
    if (cp_option_given(options, name))
        return CP_OK;
    options->style->missing(options->caller, name, err);
    return CP_ERR_INPUT;
}

cp_status cp_option_blame(const cp_options *options, const char *name, cp_status status,
                          cp_error *err)
{
    return status == CP_OK ? CP_OK
                           : cp_fail_at(err, status, "%s", cp_option_name(options, name).text);
}

cp_status cp_option_int(const cp_options *options, const char *name, int min, int max, int *value,
                        cp_error *err)
{
    const char *text = cp_option_text(options, name);

    return text ? cp_option_blame(options, name, cp_parse_int(text, min, max, value, err), err)
                : CP_OK;
}

cp_status cp_option_size(const cp_options *options, const char *name, uint64_t *bytes,
                         cp_error *err)
{
    const char *text = cp_option_text(options, name);

    return text ? cp_option_blame(options, name, cp_parse_size(text, bytes, err), err) : CP_OK;
}

static cp_status parse_counts(const char *list, int max, int *counts, size_t capacity,
                              size_t *count, cp_error *err)
{
    for (*count = 0;; list++) {
        const size_t length = strcspn(list, ",");

        if (*count == capacity)
            return cp_fail(err, CP_ERR_INPUT, "expected at most %zu counts", capacity);
        if (cp_parse_int(cp_phrase_of("%.*s", (int)length, list).text, 1, max, &counts[(*count)++],
                         err) != CP_OK)
            return CP_ERR_INPUT;
        list += length;
        if (!*list)
            return CP_OK;
    }
}

cp_status cp_option_counts(const cp_options *options, const char *name, const char *usual, int max,
                           int *counts, size_t capacity, size_t *count, cp_error *err)
{
    const char *list = cp_option_text(options, name);

    return cp_option_blame(
        options, name, parse_counts(list ? list : usual, max, counts, capacity, count, err), err);
}
