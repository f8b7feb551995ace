#include "hwdb/logs/row.h"

#include "base/dtype.h"
#include "base/units.h"
#include "hwdb/logs/formats/format.h"

int cp_log_type_size(cp_word type)
{
    for (cp_dtype dtype = 0; dtype < CP_DTYPE_COUNT; dtype++) {
        bool named = cp_word_names(type, cp_dtype_names[dtype]);

        for (const char *const *other = cp_dtypes[dtype].spellings; *other && !named; other++)
            named = cp_word_names(type, *other);
        if (named)
            return (int)cp_dtypes[dtype].bytes;
    }
    return 0;
}

bool cp_timing_adds_up(const cp_log_timing *timing, uint64_t bytes)
{
    const cp_printed time = timing->time;
    const cp_printed rate = timing->algbw;
    const double margin = 1.001;

    return time.value > 0 &&
           (time.value - time.slack) * (rate.value - rate.slack) * CP_GB_PER_S <=
               (double)bytes * margin &&
           (time.value + time.slack) * (rate.value + rate.slack) * CP_GB_PER_S * margin >=
               (double)bytes;
}

/* A prefix such as "[1,0]<stdout>:" or "0:" may touch the size. */
static cp_word after_prefix(cp_word word)
{
    size_t start = word.length;

    while (start > 0 && word.text[start - 1] != ':' && word.text[start - 1] != ']')
        start--;
    return (cp_word){word.text + start, word.length - start};
}

bool cp_row_start(const cp_words *words, const cp_log_columns *columns, cp_log_row *row)
{
    for (size_t at = 0; at + 2 < words->count; at++) {
        uint64_t bytes = 0;
        uint64_t count = 0;

        if (!cp_word_count(words->at[at + 1], &count) ||
            !cp_word_count(after_prefix(words->at[at]), &bytes))
            continue;

        const int element = cp_log_type_size(words->at[at + 2]);
        if (element == 0)
            continue;
        *row = (cp_log_row){.bytes = bytes, .count = count, .element = element};
        cp_format_of_rows(columns)->run.row(words, at, columns, row);
        return true;
    }
    return false;
}
