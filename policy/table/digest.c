#include "policy/table/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "policy/table/file.h"
#include "policy/table/words.h"

#define FNV_PRIME UINT64_C(0x100000001b3)

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

uint64_t cp_digest_bytes(uint64_t digest, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * FNV_PRIME;
    return digest;
}

cp_table_line cp_digest_line(uint64_t *digest, const char *text, size_t length)
{
    size_t start = 0;
    size_t key = strlen(CP_DIGEST_KEY);

    while (length > 0 && is_space(text[length - 1]))
        length--;
    while (start < length && is_space(text[start]))
        start++;
    cp_table_line line = {CP_LINE_CONTENT, start, length - start};

    if (line.length == 0 || text[start] == '#') {
        line.kind = CP_LINE_IDLE;
    } else if (line.length >= key && memcmp(text + start, CP_DIGEST_KEY, key) == 0) {
        line.kind = CP_LINE_DIGEST;
    } else {
        *digest = cp_digest_bytes(cp_digest_bytes(*digest, text + start, line.length), "\n", 1);
    }
    return line;
}

uint64_t cp_decisions_digest(const cp_table *table)
{
    uint64_t digest = CP_DIGEST_START;
    char line[256];

    for (size_t b = 0; b < table->band_count; b++) {
        const cp_band *band = &table->bands[b];

        for (size_t i = 0; i < band->count; i++) {
            const cp_region *region = &table->regions[band->first + i];

            (void)snprintf(line, sizeof line, "%s %" PRIu64 " %s %s%s",
                           cp_collective_name(band->collective), region->from,
                           cp_pick_name(region->picks[0]).text, cp_pick_name(region->picks[1]).text,
                           region->baseline ? " " CP_BASELINE_WORD : "");
            (void)cp_digest_line(&digest, line, strlen(line));
        }
    }
    return digest;
}

cp_text cp_digest_name(uint64_t digest)
{
    cp_text name;

    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64, digest);
    return name;
}
