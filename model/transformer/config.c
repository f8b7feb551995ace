#include "model/transformer/config.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "model/transformer/transformer.h"

static cp_status decode(char **text, size_t *length, cp_error *err)
{
    const char *encoding = *length >= 4 ? cp_utf16_encoding(*text) : NULL;

    if (!encoding)
        return CP_OK;

    char *decoded = malloc(2 * *length + 1);
    if (!decoded)
        return cp_out_of_memory(err);

    cp_byte_span in = {*text, *length}, out = {decoded, 2 * *length};
    const cp_status status = cp_utf16_decode(encoding, &in, &out, err);

    *out.at = '\0';
    free(*text);
    *text = decoded;
    *length = (size_t)(out.at - decoded);
    return status;
}

/* Each word keeps its length, so errors still point to the right place. */
static void blank_non_finite(char *text)
{
    static const char *const words[] = {"-Infinity", "Infinity", "NaN"};
    bool quoted = false;

    for (char *at = text; *at; at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        for (size_t i = 0; i < CP_COUNT(words) && !quoted && *at >= '-'; i++) {
            const size_t length = strlen(words[i]);

            if (strncmp(at, words[i], length) == 0) {
                memset(at, ' ', length);
                at[0] = '{';
                at[length - 1] = '}';
            }
        }
    }
}

static cp_status parse(const char *name, char *text, size_t length, json_t **root, cp_error *err)
{
    const size_t mark = cp_byte_order_mark_length(text);
    json_error_t problem;

    blank_non_finite(text);

    json_t *parsed = json_loadb(text + mark, length - mark,
                                JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!parsed && !*problem.text)
        return cp_fail(err, CP_ERR_FAILED, "%s: out of memory", name);
    if (!parsed)
        return cp_fail(err, CP_ERR_INPUT, "%s:%d: expected JSON: %s", name, problem.line,
                       problem.text);
    if (!json_is_object(parsed)) {
        json_decref(parsed);
        return cp_fail(err, CP_ERR_INPUT, "%s: expected a JSON object, found a list", name);
    }
    *root = parsed;
    return CP_OK;
}

cp_status cp_model_json_load(const char *path, json_t **root, cp_error *err)
{
    char *text = NULL;
    size_t length = 0;
    cp_status status = cp_file_read(path, CP_CONFIG_MAX_BYTES, &text, &length, err);

    if (status == CP_OK)
        status = decode(&text, &length, err);
    if (status == CP_OK)
        status = parse(cp_file_name(path), text, length, root, err);
    free(text);
    return status;
}
