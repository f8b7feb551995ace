#include "api/logs.h"

#include <stdio.h>

#include "model/nccl/version.h"
#include "model/predict.h"

enum {
    COLLECTIVE,
    NODES,
    RANKS,
    GROUPS,
    ALGORITHM,
    PROTOCOL,
    CHANNELS,
    SETTINGS, /* comes last, as it also describes CSV */
    OPTION_COUNT
};

/* Each option's name with its prefix, and the same as its user would write it. */
typedef struct {
    cp_text key[OPTION_COUNT], written[OPTION_COUNT];
} names;

static names names_of(const cp_options *options, const char *prefix)
{
    static const char *const plain[OPTION_COUNT] = {
        "collective", "nodes", "ranks", "groups", "algorithm", "protocol", "channels", "settings"};
    names n;

    for (size_t i = 0; i < OPTION_COUNT; i++) {
        (void)snprintf(n.key[i].text, sizeof n.key[i].text, "%s%s", prefix, plain[i]);
        n.written[i] = cp_option_name(options, n.key[i].text);
    }
    return n;
}

static cp_status read_options(const cp_options *options, const names *n, cp_log_options *log,
                              cp_error *err)
{
    const struct {
        int option, least, most, *value;
    } counts[] = {{NODES, 1, CP_MAX_NODES, &log->nodes},
                  {RANKS, 1, 1 << 22, &log->ranks},
                  {GROUPS, 1, 64, &log->groups},
                  {CHANNELS, 0, CP_MAX_CHANNELS, &log->channels}};
    const char *collective = cp_option_text(options, n->key[COLLECTIVE].text);
    cp_query query = cp_query_best(CP_ALLREDUCE, 1);
    cp_run_settings settings = {0};
    int version = 0;

    log->algorithm = cp_option_text(options, n->key[ALGORITHM].text);
    log->protocol = cp_option_text(options, n->key[PROTOCOL].text);
    log->library = cp_option_text(options, "library");
    log->settings = cp_option_text(options, n->key[SETTINGS].text);
    log->collective_given = collective != NULL;
    if (cp_query_choose(log->algorithm, log->protocol, CP_PICK_DEFAULT, &query, err) != CP_OK)
        return CP_ERR_INPUT;
    if (collective && cp_parse_collective(collective, &log->collective, err) != CP_OK)
        return cp_option_blame(options, n->key[COLLECTIVE].text, CP_ERR_INPUT, err);
    if (log->library && cp_nccl_parse_version(log->library, &version, err) != CP_OK)
        return cp_option_blame(options, "library", CP_ERR_INPUT, err);
    if (cp_run_settings_parse(log->settings, &settings, err) != CP_OK)
        return cp_option_blame(options, n->key[SETTINGS].text, CP_ERR_INPUT, err);
    for (size_t i = 0; i < CP_COUNT(counts); i++)
        if (cp_option_int(options, n->key[counts[i].option].text, counts[i].least, counts[i].most,
                          counts[i].value, err) != CP_OK)
            return CP_ERR_INPUT;
    return CP_OK;
}

static cp_status load(const cp_options *options, const cp_log_files *files, bool nodes_optional,
                      const cp_warnings *warnings, cp_logs *logs, cp_error *err)
{
    const names n = names_of(options, files->prefix);
    cp_log_options log = {.platform = files->platform,
                          .nodes_optional = nodes_optional,
                          .names = {.platform = options->style->platform,
                                    .collective = n.written[COLLECTIVE].text,
                                    .nodes = n.written[NODES].text,
                                    .ranks = n.written[RANKS].text,
                                    .groups = n.written[GROUPS].text,
                                    .algorithm = n.written[ALGORITHM].text,
                                    .protocol = n.written[PROTOCOL].text,
                                    .settings = n.written[SETTINGS].text},
                          .warnings = *warnings};
    cp_status status = read_options(options, &n, &log, err);

    if (status == CP_OK)
        status = cp_logs_load_files(files->paths, files->count, &log, files->screening, logs, err);
    return status;
}

cp_status cp_refuse_log_options(const cp_options *options, const char *prefix, bool has_job,
                                cp_error *err)
{
    const names n = names_of(options, prefix);

    for (size_t i = 0; i < SETTINGS; i++)
        if (cp_option_given(options, n.key[i].text) && !(has_job && (i == NODES || i == RANKS)))
            return cp_fail(err, CP_ERR_INPUT,
                           "%s describes a log of collectives, and there is none",
                           n.written[i].text);
    return CP_OK;
}

cp_status cp_read_logs(const cp_options *options, const cp_log_files *files,
                       const cp_warnings *warnings, cp_logs *logs, cp_error *err)
{
    cp_status status = load(options, files, false, warnings, logs, err);

    if (status == CP_OK && logs->run_count == 0)
        status =
            cp_refuse_log_options(options, files->prefix, logs->job && logs->job->files > 0, err);
    return status == CP_OK ? cp_logs_screen_rows(logs, files->screening, warnings, err) : status;
}

cp_status cp_read_compared_logs(const cp_options *options, const cp_log_files *files,
                                const cp_warnings *warnings, cp_logs *logs, cp_error *err)
{
    const cp_status status = load(options, files, true, warnings, logs, err);

    if (status == CP_OK)
        cp_logs_warn_of_passed_over(logs, warnings);
    return status;
}

void cp_ignore_link_tests(const cp_logs *logs, const cp_warnings *warnings)
{
    for (size_t i = 0; i < logs->link_count; i++)
        cp_warn(warnings, "%s:%zu: left out a link test, which is for 'collplan calibrate'",
                logs->links[i].file, logs->links[i].line);
}
