/* Writing a table's text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/memstream.h"
#include "policy/table/digest.h"
#include "policy/table/file.h"
#include "policy/table/words.h"

/* Text in memory, with the digest of its lines so far. */
typedef struct {
    cp_memstream stream;
    uint64_t digest;
} table_text;

static cp_status open_text(table_text *d, cp_error *err)
{
    *d = (table_text){.digest = CP_DIGEST_START};
    return cp_memstream_open(&d->stream, err);
}

static void add_line(table_text *d, const char *line)
{
    if (cp_digest_line(&d->digest, line, strlen(line)).kind != CP_LINE_DIGEST)
        (void)fprintf(d->stream.out, "%s\n", line);
}

/* Ends the text with its digest and, if status is CP_OK, writes it to path. */
static cp_status seal(table_text *d, cp_status status, const char *path, cp_error *err)
{
    (void)fprintf(d->stream.out, CP_DIGEST_KEY " %s\n", cp_digest_name(d->digest).text);
    status = cp_memstream_close(&d->stream, status, err);
    if (status == CP_OK)
        status = cp_file_write(path, d->stream.text, d->stream.length, err);
    free(d->stream.text);
    return status;
}

static void add_band(table_text *d, const cp_table *table, const cp_band *band)
{
    char line[CP_TABLE_MAX_LINE];

    (void)snprintf(line, sizeof line, "%s per_node %s nodes %s",
                   cp_collective_name(band->collective), cp_span_name(band->per_node).text,
                   cp_span_name(band->nodes).text);
    add_line(d, line);
    for (size_t i = 0; i < band->count; i++) {
        const cp_region *region = &table->regions[band->first + i];

        (void)snprintf(line, sizeof line, "  %s..%s %s", cp_exact_size(region->from).text,
                       i + 1 < band->count ? cp_exact_size(region[1].from).text : "max",
                       cp_region_words(region).text);
        add_line(d, line);
    }
}

cp_status cp_table_save(cp_table *table, const char *path, cp_error *err)
{
    char line[CP_TABLE_MAX_LINE];
    table_text d;

    if (open_text(&d, err) != CP_OK)
        return CP_ERR_FAILED;
    add_line(&d, "# A collplan tuner table. Under each band of shapes, a line is");
    add_line(&d, "#   FROM..BELOW [baseline] ALGORITHM/PROTOCOL[:CHANNELS] [FALLBACK]");
    add_line(&d,
             "# A range that is not marked as the baseline's pick is an override, and nccl leaves");
    add_line(&d, "# the choice to NCCL. After an edit: collplan table check --reseal");
    (void)snprintf(line, sizeof line, "format: %d", cp_table_baseline(table) ? CP_TABLE_FORMAT : 1);
    add_line(&d, line);
    for (size_t i = 0; i < table->note_count; i++) {
        (void)snprintf(line, sizeof line, "%s: %s", table->notes[i].key, table->notes[i].value);
        add_line(&d, line);
    }
    add_line(&d, "");
    for (size_t i = 0; i < table->band_count; i++)
        add_band(&d, table, &table->bands[i]);
    add_line(&d, "");
    table->digest = d.digest;
    return seal(&d, CP_OK, path, err);
}

cp_status cp_table_reseal(const char *path, cp_error *err)
{
    cp_lines *lines = NULL;
    char *line = NULL;
    size_t length = 0;
    table_text d;

    if (open_text(&d, err) != CP_OK)
        return CP_ERR_FAILED;
    cp_status status = cp_lines_open(path, CP_TABLE_MAX_LINE, &lines, err);

    if (status == CP_OK) {
        while ((status = cp_lines_next(lines, &line, &length, err)) == CP_OK && line)
            add_line(&d, line);
        cp_lines_close(lines);
    }
    return seal(&d, status, path, err);
}
