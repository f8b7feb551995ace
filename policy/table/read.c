/* Reading a table's text. */
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "policy/table/check.h"
#include "policy/table/digest.h"
#include "policy/table/file.h"
#include "policy/table/packed.h"
#include "policy/table/words.h"

#define BAND_WORDS 5
#define MOST_WORDS (BAND_WORDS + 1)
#define OPEN_END UINT64_MAX

typedef enum {
    BEFORE_FORMAT,
    IN_NOTES,
    IN_BAND,
    IN_SKIPPED_BAND
} stage;

typedef struct {
    cp_findings *findings; /* or NULL */
    bool sealed;
    int nodes, per_node; /* the one shape that is wanted, or 0 */
    const char *text;    /* what is read in place of the file, or NULL */

    cp_lines *lines;
    cp_table table;
    stage stage;
    int format;
    bool too_new; /* the rest of the file cannot be understood */
    cp_text stated_digest;

    cp_band band;
    cp_regions regions;
    uint64_t reached; /* where the band's next region must start */
    bool lost;        /* a faulty line has left `reached` unknown */
} reader;

static cp_status fault_at(const reader *r, size_t line, cp_error *err)
{
    cp_error_locate(err, "%s:%zu", cp_lines_name(r->lines), line);
    return cp_found(r->too_new ? NULL : r->findings, err);
}

static size_t split(char *text, char *words[MOST_WORDS])
{
    size_t count = 0;

    while (*text && count < MOST_WORDS) {
        words[count++] = text;
        while (*text && *text != ' ' && *text != '\t')
            text++;
        while (*text == ' ' || *text == '\t')
            *text++ = '\0';
    }
    return count;
}

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

static cp_status read_format(reader *r, const char *text, cp_error *err)
{
    static const char key[] = "format:";
    int format = 0;

    if (strncmp(text, key, strlen(key)) != 0 ||
        cp_parse_int(after_spaces(text + strlen(key)), 1, INT32_MAX, &format, err) != CP_OK)
        cp_error_set(err, "not a collplan table: expected 'format: %d', got '%.60s'",
                     CP_TABLE_FORMAT, text);
    else if (format > CP_TABLE_FORMAT)
        cp_error_set(err, "format %d needs a newer collplan; this one reads up to format %d",
                     format, CP_TABLE_FORMAT);
    if (format < 1 || format > CP_TABLE_FORMAT)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", cp_lines_name(r->lines),
                          cp_lines_number(r->lines));
    r->stage = IN_NOTES;
    r->format = format;
    return CP_OK;
}

/* From format 2 on, the notes say what the ranges mean, so reading stops at one that is unknown. */
static cp_status refuse_key(reader *r, cp_error *err)
{
    cp_error unknown = *err;

    r->too_new = r->format > 1 && r->stage == IN_NOTES;
    if (r->too_new)
        cp_error_set(err, "%s; if that is no typo, this table of format %d needs a newer collplan",
                     unknown.message, r->format);
    return CP_ERR_INPUT;
}

static cp_status read_note(reader *r, char *text, char *colon, cp_error *err)
{
    static const char *const keys[] = {
        "made_by",       "platform", "platform_file", "set",          "profile", "fitted_to",
        "library",       "margin",   "rules",         "measurements", "noise",   "nodes",
        "imported_from", "per_node", "job",           "baseline"};
    const char *value = after_spaces(colon + 1);
    size_t key = 0;
    cp_spans spans;

    *colon = '\0';
    if (cp_parse_name(text, "key", keys, CP_COUNT(keys), &key, err) != CP_OK)
        return refuse_key(r, err);
    if (r->stage != IN_NOTES)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected above the first band", keys[key]);
    if (strcmp(keys[key], "baseline") == 0 && (r->format == 1 || !*value))
        return cp_fail(err, CP_ERR_INPUT, "baseline: expected a name, and 'format: 2' above it");
    if ((strcmp(keys[key], "nodes") == 0 || strcmp(keys[key], "per_node") == 0) &&
        cp_parse_spans(value, CP_MAX_NODES, &spans, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s", keys[key]);
    return cp_table_note(&r->table, keys[key], value, err);
}

static cp_status finish_band(reader *r, cp_error *err)
{
    cp_status status = CP_OK;

    if (r->stage != IN_BAND)
        return CP_OK;
    r->stage = IN_SKIPPED_BAND;
    if (r->reached != OPEN_END && !r->lost) {
        cp_error_set(err, "gap: the band has nothing from %s on; its last range must end in max",
                     cp_exact_size(r->reached).text);
        status = fault_at(r, r->band.line, err);
    }
    if (status == CP_OK && r->regions.count == 0)
        status = cp_regions_add(&r->regions, (cp_region){0}, err);
    return status == CP_OK ? cp_table_add(&r->table, r->band, &r->regions, err) : status;
}

static cp_status start_band(reader *r, char *text, cp_error *err)
{
    char *words[MOST_WORDS];
    cp_band band = {.line = cp_lines_number(r->lines)};

    r->stage = IN_SKIPPED_BAND;
    if (split(text, words) != BAND_WORDS || strcmp(words[1], "per_node") != 0 ||
        strcmp(words[3], "nodes") != 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected a band such as 'allreduce per_node 8 nodes 16-32'");
    if (cp_parse_span(words[2], CP_MAX_PER_NODE, &band.per_node, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "per_node");
    if (r->nodes && !cp_span_holds(band.per_node, r->per_node))
        return CP_OK;
    if (cp_parse_span(words[4], CP_MAX_NODES, &band.nodes, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "nodes");
    if (r->nodes && !cp_span_holds(band.nodes, r->nodes))
        return CP_OK;
    if (cp_parse_tuned_collective(words[0], &band.collective, err) != CP_OK)
        return CP_ERR_INPUT;

    r->stage = IN_BAND;
    r->band = band;
    r->regions.count = 0;
    r->reached = 0;
    r->lost = false;
    return CP_OK;
}

/* Reads "FROM..TO", and moves on to where it ends. */
static cp_status read_sizes(reader *r, char *text, uint64_t *from, cp_error *err)
{
    char *dots = strstr(text, "..");
    uint64_t expected = r->reached;
    uint64_t to = OPEN_END;
    bool lost = r->lost;

    r->lost = true;
    if (!dots)
        return cp_fail(err, CP_ERR_INPUT, "expected sizes such as 64K..2M, got '%s'", text);
    *dots = '\0';
    if (cp_parse_size(text, from, err) != CP_OK ||
        (strcmp(dots + 2, "max") != 0 && cp_parse_size(dots + 2, &to, err) != CP_OK))
        return CP_ERR_INPUT;
    if (to <= *from)
        return cp_fail(err, CP_ERR_INPUT, "expected sizes that rise, got %s..%s", text, dots + 2);
    r->lost = false;
    r->reached = to;
    if (lost || *from == expected)
        return CP_OK;
    if (*from > expected)
        return cp_fail(err, CP_ERR_INPUT, "gap: nothing covers %s..%s",
                       cp_exact_size(expected).text, cp_exact_size(*from).text);
    return cp_fail(err, CP_ERR_INPUT, "overlap: this range starts at %s, but the last ends at %s",
                   cp_exact_size(*from).text,
                   expected == OPEN_END ? "max" : cp_exact_size(expected).text);
}

static cp_status read_region(reader *r, char *text, cp_error *err)
{
    char *words[MOST_WORDS] = {text};
    size_t count = split(text, words);
    cp_region region = {0};

    if (r->stage != IN_BAND)
        return cp_fail(err, CP_ERR_INPUT, "expected a band above this range of sizes");
    if (read_sizes(r, words[0], &region.from, err) != CP_OK)
        return CP_ERR_INPUT;
    region.baseline = count > 1 && cp_name_equal(words[1], CP_BASELINE_WORD);
    if (region.baseline && !cp_table_baseline(&r->table))
        return cp_fail(err, CP_ERR_INPUT,
                       "a baseline's pick needs 'format: 2' and 'baseline: NAME' at the top");
    size_t first = region.baseline ? 2 : 1;

    if (count <= first || count > first + CP_REGION_PICKS)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected sizes, a pick and at most one fallback, such as "
                       "'64K..2M tree/ll128 ring/ll128'");
    for (size_t i = 0; first + i < count; i++)
        if (cp_parse_pick(words[first + i], &region.picks[i], err) != CP_OK ||
            cp_require_possible(&r->band, region.picks[i], err) != CP_OK)
            return CP_ERR_INPUT;
    if (!region.picks[0].algorithm && region.picks[1].algorithm)
        return cp_fail(err, CP_ERR_INPUT, "nccl always has an answer, so it takes no fallback");
    return cp_regions_add(&r->regions, region, err);
}

static cp_status read_content(reader *r, char *text, cp_error *err)
{
    cp_status status = CP_OK;

    if (r->stage == BEFORE_FORMAT)
        return read_format(r, text, err);
    if (*text >= '0' && *text <= '9') {
        status = r->stage == IN_SKIPPED_BAND ? CP_OK : read_region(r, text, err);
    } else if (strchr(text, ':')) {
        status = read_note(r, text, strchr(text, ':'), err);
    } else {
        status = finish_band(r, err);
        if (status != CP_OK)
            return status;
        status = start_band(r, text, err);
    }
    return status == CP_ERR_INPUT ? fault_at(r, cp_lines_number(r->lines), err) : status;
}

static cp_status read_lines(reader *r, cp_error *err)
{
    for (;;) {
        char *text = NULL;
        size_t length = 0;
        cp_status status = cp_lines_next(r->lines, &text, &length, err);

        if (status != CP_OK || !text)
            return status;
        cp_table_line line = cp_digest_line(&r->table.digest, text, length);

        text += line.start;
        text[line.length] = '\0';
        if (line.kind == CP_LINE_DIGEST)
            strncpy(r->stated_digest.text, after_spaces(text + strlen(CP_DIGEST_KEY)),
                    sizeof r->stated_digest.text - 1);
        else if (line.kind == CP_LINE_CONTENT)
            status = read_content(r, text, err);
        if (status != CP_OK)
            return status;
    }
}

static cp_status check_digest(const reader *r, cp_error *err)
{
    static const char advice[] = "after an edit on purpose, run 'collplan table check --reseal'";
    const char *name = cp_lines_name(r->lines);
    cp_text actual = cp_digest_name(r->table.digest);

    if (!r->sealed || strcmp(actual.text, r->stated_digest.text) == 0)
        return CP_OK;
    if (*r->stated_digest.text)
        cp_error_set(err, "%s: digest: the file says %s, but its text gives %s; %s", name,
                     r->stated_digest.text, actual.text, advice);
    else
        cp_error_set(err, "%s: no digest, so the file may have been cut short; %s", name, advice);
    return cp_found(r->findings, err);
}

static cp_status read_table(reader *r, const char *path, cp_table *table, cp_error *err)
{
    cp_status status = r->text ? cp_lines_open_text(path, r->text, strlen(r->text),
                                                    CP_TABLE_MAX_LINE, &r->lines, err)
                               : cp_lines_open(path, CP_TABLE_MAX_LINE, &r->lines, err);

    if (status != CP_OK)
        return status;
    const char *name = cp_lines_name(r->lines);

    cp_lines_cap(r->lines, CP_TABLE_MAX_LINES);
    r->table.digest = CP_DIGEST_START;
    status = read_lines(r, err);
    if (status == CP_OK && r->stage == BEFORE_FORMAT)
        status = cp_fail(err, CP_ERR_INPUT, "%s: not a collplan table: it is empty", name);
    if (status == CP_OK)
        status = check_digest(r, err);
    if (status == CP_OK)
        status = finish_band(r, err);
    if (status == CP_OK)
        status = cp_table_check_overlaps(&r->table, name, r->findings, err);
    cp_lines_close(r->lines);
    if (status == CP_OK)
        *table = r->table;
    else
        cp_table_free(&r->table);
    return status;
}

static cp_status read_table_or_packed(reader *r, const char *path, cp_table *table, cp_error *err)
{
    cp_packed_file packed = {0};
    cp_status status = cp_packed_read(path, &packed, err);

    r->text = packed.contents.table;
    if (status == CP_OK)
        status = read_table(r, path, table, err);
    free(packed.bytes);
    return status;
}

cp_status cp_table_load(const char *path, cp_table *table, cp_error *err)
{
    return read_table_or_packed(&(reader){.sealed = true}, path, table, err);
}

cp_status cp_table_load_shape(const char *path, int nodes, int per_node, cp_table *table,
                              cp_error *err)
{
    return read_table(&(reader){.sealed = true, .nodes = nodes, .per_node = per_node}, path, table,
                      err);
}

cp_status cp_table_parse_shape(const char *name, const char *text, int nodes, int per_node,
                               cp_table *table, cp_error *err)
{
    return read_table(&(reader){.sealed = true, .nodes = nodes, .per_node = per_node, .text = text},
                      name, table, err);
}

cp_status cp_table_inspect(const char *path, bool sealed, cp_findings *findings, cp_table *table,
                           cp_error *err)
{
    return read_table_or_packed(&(reader){.sealed = sealed, .findings = findings}, path, table,
                                err);
}
