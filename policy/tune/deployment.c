#include "policy/tune/deployment.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memstream.h"
#include "policy/table/file.h"
#include "policy/tuner/pack/pack.h"

typedef struct {
    char text[PATH_MAX + 32];
} file_path;

static file_path path_in(const char *folder, const char *name)
{
    file_path path;

    (void)snprintf(path.text, sizeof path.text, "%.*s/%s", PATH_MAX, folder, name);
    return path;
}

static cp_status make_folder(const char *folder, char absolute[PATH_MAX], cp_error *err)
{
    struct stat found;

    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || !realpath(folder, absolute) ||
        stat(absolute, &found) != 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: cannot make the folder: %s", folder,
                       cp_errno_reason(errno).text);
    return S_ISDIR(found.st_mode) ? CP_OK
                                  : cp_fail(err, CP_ERR_INPUT, "%s: expected a folder", folder);
}

/* The table overrides only on the job's own shapes. */
static cp_status build_table(const cp_tune_setup *setup, cp_table *table, cp_error *err)
{
    const cp_study *study = setup->study;
    const double lead = cp_least_lead(study);
    cp_measurement_set evidence = {0};
    cp_table_request request = study->request;
    cp_memstream nodes;
    cp_status status = cp_memstream_open(&nodes, err);

    if (status != CP_OK)
        return status;
    for (const cp_estimator *e = setup->estimators; e < setup->estimators + study->job->kinds;
         e++) {
        bool listed = false;

        for (const cp_estimator *other = setup->estimators; other < e; other++)
            listed |= other->comm.topology.domains == e->comm.topology.domains;
        if (!listed)
            (void)fprintf(nodes.out, "%s%d", e > setup->estimators ? "," : "",
                          e->comm.topology.domains);
        for (size_t i = 0; i < e->evidence_count && status == CP_OK; i++)
            status = cp_measurement_add(&evidence, &e->evidence[i], err);
    }
    status = cp_memstream_close(&nodes, status, err);
    request.platform = &study->platform;
    request.platform_name = "./" CP_TUNED_PLATFORM_FILE;
    request.overrides.count = 0;
    request.profile = NULL;
    request.settings = setup->variant.settings.text;
    request.nodes = nodes.text;
    request.margin = NULL;
    request.measured_only = true;
    request.measurements = &evidence;
    request.noise = &lead;
    if (status == CP_OK)
        status = cp_table_build(&request, table, NULL, err);
    cp_measurement_set_free(&evidence);
    free(nodes.text);
    return status;
}

/* Between single quotes a shell reads everything as text, except the quote itself. */
static void write_export(FILE *out, const char *name, int name_length, const char *value)
{
    (void)fprintf(out, "export %.*s='", name_length, name);
    for (; *value; value++)
        (void)(*value == '\'' ? fputs("'\\''", out) : fputc(*value, out));
    (void)fputs("'\n", out);
}

static bool overrides(const cp_tune_setup *setup)
{
    for (size_t kind = 0; kind < setup->study->job->kinds; kind++)
        for (size_t i = 0; i < setup->estimators[kind].regions.count; i++)
            if (setup->estimators[kind].regions.items[i].picks[0].algorithm)
                return true;
    return false;
}

static cp_status write_environment(const cp_tune_verdict *verdict, const cp_tune_setup *setup,
                                   const char *folder, cp_error *err)
{
    static const char plugin[] = "NCCL_TUNER_PLUGIN";
    cp_run_settings_text setting;
    cp_memstream text;
    cp_status status = cp_memstream_open(&text, err);

    if (status != CP_OK)
        return status;
    (void)fprintf(text.out, "# %s: %s.\n", cp_verdict_words(verdict), verdict->reason.text);
    for (const char *rest = verdict->deploy ? setup->variant.settings.text : "";
         cp_next_setting(&rest, &setting);) {
        const int length = (int)strcspn(setting.text, "=");

        if (cp_setting_is_variable(setting.text))
            write_export(text.out, setting.text, length, setting.text + length + 1);
    }
    if (verdict->deploy && overrides(setup)) {
        (void)fputs("# Every node must have this file, or the ranks may hang.\n", text.out);
        write_export(text.out, plugin, sizeof plugin - 1,
                     path_in(folder, CP_TUNED_PLUGIN_FILE).text);
    }
    status = cp_memstream_close(&text, CP_OK, err);
    if (status == CP_OK)
        status = cp_file_write(path_in(folder, CP_TUNED_ENVIRONMENT_FILE).text, text.text,
                               text.length, err);
    free(text.text);
    return status;
}

static cp_status write_table(cp_table *table, const cp_study *study, const char *folder,
                             const char *next_tuner, cp_error *err)
{
    const file_path path = path_in(folder, CP_TUNED_TABLE_FILE);
    const file_path plugin = path_in(folder, CP_TUNED_PLUGIN_FILE);
    const cp_pack_request request = {path.text, next_tuner, plugin.text, study->request.warnings};
    cp_table packed = {0};
    cp_status status = cp_table_save(table, path.text, err);

    if (status == CP_OK)
        status = cp_table_pack(&request, &packed, err);
    cp_table_free(&packed);
    return status;
}

cp_status cp_write_deployment(const cp_tune_verdict *verdict, const cp_deployment *deployment,
                              cp_error *err)
{
    const cp_tune_setup *setup = cp_setup_to_write(verdict);
    const cp_study *study = setup->study;
    char folder[PATH_MAX];
    cp_table table = {0};
    cp_status status = build_table(setup, &table, err);

    if (status == CP_OK)
        status = make_folder(deployment->folder, folder, err);
    if (status == CP_OK)
        status = cp_platform_save(study->request.platform, &study->profile, true,
                                  path_in(folder, CP_TUNED_PLATFORM_FILE).text, err);
    if (status == CP_OK)
        status = write_table(&table, study, folder, deployment->next_tuner, err);
    if (status == CP_OK)
        status = write_environment(verdict, setup, folder, err);
    if (status == CP_OK)
        status = cp_file_write(path_in(folder, CP_TUNED_REPORT_FILE).text, deployment->report,
                               strlen(deployment->report), err);
    cp_table_free(&table);
    return status;
}
