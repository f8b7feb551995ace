#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "policy/table/file.h"
#include "policy/table/import/conf.h"
#include "policy/table/words.h"

#define ANY (-1)

typedef enum {
    COLLECTIVE,
    MIN_BYTES,
    MAX_BYTES,
    ALGORITHM,
    PROTOCOL,
    CHANNELS,
    NODES,
    RANKS,
    PIPE_OPS,
    REG_BUFF,
    FIELD_COUNT
} field;

static const char *const field_names[FIELD_COUNT] = {
    "collective", "min_bytes", "max_bytes", "algorithm",  "protocol",
    "channels",   "nNodes",    "nRanks",    "numPipeOps", "regBuff"};

static char *trim(char *text)
{
    size_t length = strlen(text);

    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

/* Only plain decimals are accepted, because NVIDIA's tuner would take "4M" for 4. */
static cp_status parse_bytes(const char *text, uint64_t *bytes, cp_error *err)
{
    errno = 0;
    *bytes = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno)
        return cp_fail(err, CP_ERR_INPUT, "expected a whole number of bytes, got '%s'", text);
    return CP_OK;
}

static cp_status parse_count(const char *text, int max, int *count, cp_error *err)
{
    if (cp_parse_int(text, ANY, max, count, err) != CP_OK)
        return CP_ERR_INPUT;
    if (*count == 0)
        return cp_fail(err, CP_ERR_INPUT, "expected a count, or -1 for any, got 0");
    *count = *count == ANY ? 0 : *count;
    return CP_OK;
}

static cp_status parse_field(field which, const char *text, cp_conf_rule *rule, cp_error *err)
{
    switch (which) {
    case COLLECTIVE:
        return cp_parse_tuned_collective(text, &rule->collective, err);
    case MIN_BYTES:
        return parse_bytes(text, &rule->first, err);
    case MAX_BYTES:
        return parse_bytes(text, &rule->last, err);
    case ALGORITHM:
        return cp_parse_tuned_algorithm(text, &rule->pick.algorithm, err);
    case PROTOCOL:
        return cp_parse_protocol(text, &rule->pick.protocol, err);
    case CHANNELS:
        return cp_parse_int(text, ANY, CP_MAX_CHANNELS, &rule->pick.channels, err);
    case NODES:
        return parse_count(text, CP_MAX_NODES, &rule->nodes, err);
    case RANKS:
        return parse_count(text, CP_MAX_NODES * CP_MAX_PER_NODE, &rule->ranks, err);
    case PIPE_OPS:
        return cp_parse_int(text, ANY, INT32_MAX, &rule->pipe_ops, err);
    default:
        return cp_parse_int(text, ANY, 1, &rule->reg_buff, err);
    }
}

/* Fails if a rule is well formed, but a table cannot hold it. */
static cp_status require_supported(const cp_conf_rule *rule, cp_error *err)
{
    cp_band widest = {.collective = rule->collective,
                      .per_node = {1, CP_MAX_PER_NODE},
                      .nodes = {1, rule->nodes ? rule->nodes : CP_MAX_NODES}};

    if (rule->pipe_ops != ANY || rule->reg_buff != ANY)
        return cp_fail(
            err, CP_ERR_INPUT,
            "%s: expected -1, got '%d': a table decides only by collective, shape and size",
            field_names[rule->pipe_ops != ANY ? PIPE_OPS : REG_BUFF],
            rule->pipe_ops != ANY ? rule->pipe_ops : rule->reg_buff);
    if (rule->nodes && rule->ranks) {
        widest.per_node.min = rule->ranks / rule->nodes;
        if (rule->ranks % rule->nodes != 0 || widest.per_node.min > CP_MAX_PER_NODE)
            return cp_fail(err, CP_ERR_INPUT,
                           "expected the same 1 to %d ranks on each node, got %d on %d nodes",
                           CP_MAX_PER_NODE, rule->ranks, rule->nodes);
    }
    return cp_require_possible(&widest, rule->pick, err);
}

static cp_status parse_rule(char *text, cp_conf_rule *rule, cp_error *err)
{
    size_t count = 1;

    for (const char *c = text; *c; c++)
        count += *c == ',';
    if (count <= RANKS || count > FIELD_COUNT)
        return cp_fail(err, CP_ERR_INPUT, "expected %d to %d fields between commas, got %zu",
                       RANKS + 1, FIELD_COUNT, count);
    for (size_t i = 0; i < count; i++) {
        char *end = text + strcspn(text, ",");

        *end = '\0';
        if (parse_field((field)i, trim(text), rule, err) != CP_OK)
            return cp_fail_at(err, CP_ERR_INPUT, "%s", field_names[i]);
        text = end + 1;
    }
    if (rule->last < rule->first)
        return cp_fail(err, CP_ERR_INPUT, "max_bytes is below min_bytes");
    return CP_OK;
}

static cp_status add_rule(const cp_conf_request *request, const cp_lines *lines, char *text,
                          cp_conf *conf, cp_error *err)
{
    cp_conf_rule rule = {.pipe_ops = ANY, .reg_buff = ANY};
    cp_error why;

    if (conf->count == CP_CONF_MAX_RULES)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d rules", CP_CONF_MAX_RULES);
    if (parse_rule(text, &rule, err) != CP_OK)
        return CP_ERR_INPUT;
    if (require_supported(&rule, &why) != CP_OK) {
        if (!request->skip)
            return cp_fail(
                err, CP_ERR_INPUT, "%s%s", why.message,
                request->skip_label
                    ? cp_phrase_of("; %s leaves such rules out", request->skip_label).text
                    : "");
        cp_warn(&request->warnings, "%s:%zu: skipped: %s", cp_lines_name(lines),
                cp_lines_number(lines), why.message);
        return CP_OK;
    }
    if (rule.pick.channels == ANY) {
        rule.pick.channels = CP_CHANNELS_LIBRARY;
        conf->open_channels++;
    }
    conf->rules[conf->count++] = rule;
    return CP_OK;
}

static cp_status read_rules(const cp_conf_request *request, cp_lines *lines, cp_conf *conf,
                            cp_error *err)
{
    char *line = NULL;
    size_t length = 0;
    cp_status status = CP_OK;

    while ((status = cp_lines_next(lines, &line, &length, err)) == CP_OK && line) {
        line[strcspn(line, "#")] = '\0';
        line = trim(line);
        if (*line && add_rule(request, lines, line, conf, err) != CP_OK)
            return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", cp_lines_name(lines),
                              cp_lines_number(lines));
    }
    if (status == CP_OK && conf->count == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected at least one rule that a table can hold",
                       cp_lines_name(lines));
    return status;
}

cp_status cp_conf_read(const cp_conf_request *request, cp_conf *conf, cp_error *err)
{
    cp_lines *lines = NULL;
    cp_status status = cp_lines_open(request->path, CP_TABLE_MAX_LINE, &lines, err);

    if (status != CP_OK)
        return status;
    cp_conf read = {.rules = calloc(CP_CONF_MAX_RULES, sizeof *read.rules)};

    cp_lines_cap(lines, CP_TABLE_MAX_LINES);
    if (read.rules)
        status = read_rules(request, lines, &read, err);
    else
        status = cp_out_of_memory(err);
    cp_lines_close(lines);
    if (status == CP_OK)
        *conf = read;
    else
        free(read.rules);
    return status;
}
