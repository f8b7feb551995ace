/* What a job's log shows, whether or not any of it is a fault. */
#include <string.h>

#include "exec/diagnose/job/steps.h"
#include "hwdb/run_settings.h"

#define MOST_VALUES 4   /* that are listed for one subject */
#define MOST_WARNINGS 5 /* kinds that are quoted */

static bool has(const cp_job_inquiry *q, cp_job_topic topic, const char *name)
{
    return cp_job_any(cp_job_find(&q->roster, topic, name, NULL));
}

/* Appends a topic's values, each after its name if a word to join them is given. */
static void list_values(const cp_job_inquiry *q, cp_job_topic topic, const char *before,
                        const char *joiner, char *text)
{
    const cp_job_span all = cp_job_find(&q->roster, topic, NULL, NULL);
    cp_job_span rest = all, span;

    for (int i = 0; cp_job_next_value(&rest, &span); i++) {
        const cp_job_statement *said = span.first->said;
        const size_t hosts = cp_job_count_hosts(span);

        if (i == MOST_VALUES) {
            cp_job_append(text, "; and others");
            break;
        }
        cp_job_append(text, "%s%s%s%s%s", *text ? "; " : "", before, joiner ? said->name : "",
                      joiner ? joiner : "", said->value);
        if (hosts && hosts < q->roster.hosts && span.end - span.first < all.end - all.first)
            cp_job_append(text, " (%s)", cp_counted((int)hosts, "host").text);
    }
}

static void add(const cp_job_inquiry *q, const char *subject, const char *text)
{
    if (*text)
        cp_job_add_fact(q->diagnosis, subject, "%s", text);
}

static void add_topic(const cp_job_inquiry *q, const char *subject, cp_job_topic topic)
{
    char text[CP_JOB_TEXT_SIZE] = "";

    list_values(q, topic, "", NULL, text);
    add(q, subject, text);
}

static void describe_coverage(const cp_job_inquiry *q)
{
    const cp_job_roster *roster = &q->roster;
    const cp_job_diagnosis *d = q->diagnosis;
    char text[CP_JOB_TEXT_SIZE] = "";

    if (d->ranks)
        cp_job_add_fact(q->diagnosis, "shape", "%s on %s in the largest communicator%s",
                        cp_counted(d->ranks, "rank").text, cp_counted(d->nodes, "node").text,
                        d->nodes_assumed ? "; the count of nodes is assumed" : "");
    cp_job_append(text, "%s", cp_counted((int)d->files, "file").text);
    if (roster->named)
        cp_job_append(text, ", with lines of %zu process%s on %s", roster->named,
                      roster->named == 1 ? "" : "es", cp_counted((int)d->hosts, "host").text);
    if (roster->hosts < (size_t)d->nodes)
        cp_job_append(text, "; the other hosts are not checked");
    if (roster->log->silent_files)
        cp_job_append(text, "; %zu more without any line of NCCL's", roster->log->silent_files);
    if (roster->torn)
        cp_job_append(text, "; %s skipped", cp_counted((int)roster->torn, "torn line").text);
    if (roster->jobs > 1)
        cp_job_append(text, "; %zu separate jobs or restarts, which are not compared",
                      roster->jobs);
    add(q, "logs", text);
}

static void describe_software(const cp_job_inquiry *q)
{
    const cp_job_span instance = cp_job_find(&q->roster, CP_TOPIC_REMARK, CP_REMARK_INSTANCE, NULL);
    const char *type = cp_job_any(instance) ? strstr(instance.first->said->text, " on ") : NULL;
    const cp_platform *platform = q->context->platform;
    char text[CP_JOB_TEXT_SIZE] = "";

    list_values(q, CP_TOPIC_VERSION, "NCCL ", NULL, text);
    list_values(q, CP_TOPIC_SOFTWARE, "", " ", text);
    list_values(q, CP_TOPIC_DRIVER, "CUDA driver ", NULL, text);
    add(q, "software", text);
    if (!type)
        return;
    type += strlen(" on ");

    const cp_phrase name = cp_phrase_of("%.*s", (int)strcspn(type, " "), type);
    const cp_phrase family = cp_phrase_of("%.*s", (int)strcspn(type, ". "), type);
    if (!cp_platform_answers_to(platform, name.text) &&
        !cp_platform_answers_to(platform, family.text))
        cp_job_add_fact(q->diagnosis, "platform", "the log is from %s, but is judged as %s",
                        name.text, platform->name);
}

static void describe_network(const cp_job_inquiry *q)
{
    const bool on = cp_job_any(cp_job_find(&q->roster, CP_TOPIC_GPUDIRECT, "", "on"));
    const bool off = cp_job_any(cp_job_find(&q->roster, CP_TOPIC_GPUDIRECT, "", "off"));
    char text[CP_JOB_TEXT_SIZE] = "";

    list_values(q, CP_TOPIC_NETWORK, "", NULL, text);
    if (*text && (on || off))
        cp_job_append(text, ", %s GPUDirect RDMA%s", on ? "with" : "without",
                      on && off ? " on only some connections" : "");
    else if (on || off)
        cp_job_append(text, "%s GPUDirect RDMA", on ? "with" : "without");
    else if (*text && q->diagnosis->nodes != 1 && strcmp(text, "Socket") != 0)
        cp_job_append(text, "; whether with GPUDirect RDMA is not logged");
    list_values(q, CP_TOPIC_PROVIDER, "libfabric's provider is ", NULL, text);
    if (has(q, CP_TOPIC_REMARK, CP_REMARK_NO_IB) && !on)
        cp_job_append(text, "%sno InfiniBand device was found", *text ? "; " : "");
    if (*text && q->diagnosis->nodes == 1)
        cp_job_append(text, "; a job on one node does not use it");
    add(q, "network", text);

    text[0] = '\0';
    list_values(q, CP_TOPIC_NICS, "NET/", " lists ", text);
    if (*text)
        cp_job_append(text, "; %s has %d", q->context->platform->name,
                      q->context->platform->hardware.network.nics);
    add(q, "NICs", text);
}

static void describe_settings(const cp_job_inquiry *q)
{
    const cp_log_facts *echoed = &q->roster.log->echoed;
    cp_job_span rest = cp_job_find(&q->roster, CP_TOPIC_SETTING, NULL, NULL), span;
    char lists[3][CP_JOB_TEXT_SIZE] = {""};

    while (cp_job_next_value(&rest, &span)) {
        const cp_phrase text =
            cp_phrase_of("%s=%s", span.first->said->name, span.first->said->value);
        cp_run_settings values = {0};
        cp_error unused;

        if (cp_run_setting_is_harmless(text.text))
            continue;

        char *list = lists[cp_run_settings_parse(text.text, &values, &unused) != CP_OK ||
                           *values.unmodelled];
        cp_job_append(list, "%s%s", *list ? " " : "", text.text);
    }
    for (size_t i = 0; i < echoed->setting_count; i++) {
        const char *text = echoed->settings[i].text;

        if (!has(q, CP_TOPIC_SETTING, cp_phrase_of("%.*s", (int)strcspn(text, "="), text).text))
            cp_job_append(lists[2], "%s%s", *lists[2] ? " " : "", text);
    }
    add(q, "settings", lists[0]);
    add(q, "not modelled", lists[1]);
    add(q, "only echoed", lists[2]);
}

static void describe_tuner(const cp_job_inquiry *q)
{
    const cp_job_span asked = cp_job_find(&q->roster, CP_TOPIC_SETTING, "NCCL_TUNER_PLUGIN", NULL);
    char text[CP_JOB_TEXT_SIZE] = "";

    list_values(q, CP_TOPIC_TUNER, "", NULL, text);
    if (!*text && has(q, CP_TOPIC_REMARK, CP_REMARK_NO_TUNER))
        cp_job_append(text, "none loaded%s%s",
                      cp_job_any(asked) ? ", though the job asks for " : "",
                      cp_job_any(asked) ? asked.first->said->value : "");
    list_values(q, CP_TOPIC_TABLE, "table digest ", NULL, text);
    list_values(q, CP_TOPIC_DECISIONS, "decisions for ", ": ", text);
    add(q, "tuner", text);
}

static void describe_warnings(const cp_job_inquiry *q)
{
    const cp_job_span no_path = cp_job_find(&q->roster, CP_TOPIC_REMARK, CP_REMARK_NO_PATH, NULL);
    cp_job_span rest = cp_job_find(&q->roster, CP_TOPIC_WARNING, NULL, NULL), kind;
    int kinds = 0;

    if (cp_job_any(no_path))
        cp_job_add_fact(q->diagnosis, "topology", "'%s' (%s)", no_path.first->said->text,
                        cp_job_place(no_path.first->said).text);
    while (cp_job_next_value(&rest, &kind)) {
        const cp_job_statement *first = cp_job_earliest(kind)->said;
        size_t lines = 0;

        if (kinds++ >= MOST_WARNINGS)
            continue;
        for (const cp_job_entry *at = kind.first; at < kind.end; at++)
            lines += 1 + at->said->repeats;
        cp_job_add_fact(
            q->diagnosis, "warning", "'%s' (%s)%s", first->text, cp_job_place(first).text,
            lines == 1 ? ""
                       : cp_phrase_of(", %zu times on %s", lines,
                                      cp_counted((int)cp_job_count_hosts(kind), "host").text)
                             .text);
    }
    if (kinds > MOST_WARNINGS)
        cp_job_add_fact(q->diagnosis, "warning", "%s",
                        cp_counted(kinds - MOST_WARNINGS, "other kind").text);
}

void cp_job_describe(const cp_job_inquiry *q)
{
    describe_coverage(q);
    describe_software(q);
    describe_network(q);
    add_topic(q, "NVLS", CP_TOPIC_NVLS);
    add_topic(q, "channels", CP_TOPIC_CHANNELS);
    describe_settings(q);
    describe_tuner(q);
    describe_warnings(q);
}
