#include "hwdb/logs/formats/json.h"

#include <string.h>

#include "base/array.h"
#include "hwdb/logs/load.h"

cp_word cp_log_json_word(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? (cp_word){text, strlen(text)} : (cp_word){"", 0};
}

double cp_log_json_number(const json_t *object, const char *key, double absent)
{
    const json_t *value = json_object_get(object, key);

    return json_is_number(value) ? json_number_value(value) : absent;
}

int cp_log_json_count(const json_t *object, const char *key, int absent)
{
    const double value = cp_log_json_number(object, key, absent);

    return value >= 0 && value <= INT32_MAX / 2 ? (int)value : absent;
}

cp_status cp_log_json_read(cp_lines *lines, cp_log_json_text *all, cp_error *err)
{
    for (;;) {
        char *line = NULL;
        size_t length = 0;
        const cp_status status = cp_lines_next(lines, &line, &length, err);

        if (status != CP_OK || !line)
            return status;
        if (all->length + length > CP_MAX_LOG_LINE)
            return cp_fail(err, CP_ERR_INPUT, "%s: the JSON is longer than the limit of %s",
                           cp_lines_name(lines), cp_format_size(CP_MAX_LOG_LINE).text);
        if (!CP_RESERVE(all->text, all->capacity, all->length + length + sizeof "\n]}") ||
            !all->text)
            return cp_out_of_memory(err);
        memcpy(all->text + all->length, line, length);
        memcpy(all->text + all->length + length, "\n", sizeof "\n");
        all->length += length + 1;
    }
}
