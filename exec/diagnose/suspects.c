#include "exec/diagnose/suspects.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/memstream.h"

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

cp_status cp_suspects_add(cp_suspects *suspects, const cp_suspect *suspect, cp_error *err)
{
    if (!CP_RESERVE(suspects->items, suspects->capacity, suspects->count + 1))
        return cp_out_of_memory(err);

    cp_suspect *added = &suspects->items[suspects->count];
    const char **texts[] = {&added->host, &added->other_host, &added->symptom, &added->evidence};
    size_t size = 1;

    *added = *suspect;
    for (size_t i = 0; i < CP_COUNT(texts); i++)
        size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    added->storage = malloc(size);
    if (!added->storage)
        return cp_out_of_memory(err);
    suspects->count++;

    char *end = added->storage;
    for (size_t i = 0; i < CP_COUNT(texts); i++) {
        const char *text = *texts[i];

        *texts[i] = text && *text ? end : NULL;
        if (text)
            end = stpcpy(end, text) + 1;
    }
    return CP_OK;
}

void cp_suspects_free(cp_suspects *suspects)
{
    for (size_t i = 0; i < suspects->count; i++)
        free(suspects->items[i].storage);
    free(suspects->items);
    *suspects = (cp_suspects){0};
}

bool cp_is_plain_host_name(const char *name)
{
    /* To scontrol, ALL is every node. */
    return strspn(name, ALPHANUMERIC) > 0 && !name[strspn(name, ALPHANUMERIC "._-")] &&
           strcasecmp(name, "all") != 0;
}

static bool is_listed(const cp_suspect *suspect, bool faulty_only)
{
    return (suspect->drain || !faulty_only) && suspect->host && !suspect->other_host &&
           cp_is_plain_host_name(suspect->host);
}

cp_status cp_suspects_host_list(const cp_suspects *suspects, bool faulty_only, char **list,
                                cp_error *err)
{
    cp_memstream stream = {0};
    cp_status status = cp_memstream_open(&stream, err);
    size_t listed = 0;

    if (status != CP_OK)
        return status;
    for (size_t i = 0; i < suspects->count; i++) {
        const cp_suspect *suspect = &suspects->items[i];
        bool wanted = is_listed(suspect, faulty_only);

        for (const cp_suspect *earlier = suspects->items; wanted && earlier < suspect; earlier++)
            wanted = !is_listed(earlier, faulty_only) || strcmp(earlier->host, suspect->host) != 0;
        if (wanted)
            (void)fprintf(stream.out, "%s%s", listed++ ? "," : "", suspect->host);
    }
    status = cp_memstream_close(&stream, CP_OK, err);
    if (status == CP_OK)
        *list = stream.text;
    else
        free(stream.text);
    return status;
}
