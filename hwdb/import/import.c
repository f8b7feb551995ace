#include "hwdb/import/import.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/memstream.h"
#include "base/phrase.h"
#include "base/yaml/edit.h"
#include "hwdb/import/figures.h"
#include "hwdb/loader/record.h"

typedef struct {
    cp_node_topology topology;
    cp_imported_figures imported;
    char input[CP_TOPOLOGY_MAX_BYTES + 1];
} work;

/* Gives UTF-8 with '\n' after each line, however the file was saved. */
static cp_status read_text(const char *path, char *text, cp_error *err)
{
    cp_lines *lines = NULL;
    char *line = NULL;
    size_t used = 0, length = 0;
    cp_status status = cp_lines_open(path, CP_TOPOLOGY_MAX_BYTES, &lines, err);

    if (status != CP_OK)
        return status;
    while ((status = cp_lines_next(lines, &line, &length, err)) == CP_OK && line) {
        if (used + length >= CP_TOPOLOGY_MAX_BYTES) {
            status = cp_fail(err, CP_ERR_INPUT, "%s: expected at most %zu MiB", cp_file_name(path),
                             CP_TOPOLOGY_MAX_BYTES >> 20U);
            break;
        }
        memcpy(text + used, line, length);
        used += length;
        text[used++] = '\n';
    }
    cp_lines_close(lines);
    return status;
}

static cp_status read_topology(const char *path, work *w, cp_error *err)
{
    const char *file = cp_file_name(path);
    cp_status status = read_text(path, w->input, err);

    if (status != CP_OK)
        return status;
    bool xml = strstr(w->input, "<system") ||
               (w->input[strspn(w->input, " \t\n")] == '<' && !strstr(w->input, "GPU0"));

    status = xml ? cp_topology_read_xml(file, w->input, &w->topology, err)
                 : cp_topology_read_matrix(file, w->input, &w->topology, err);
    if (status == CP_OK && w->topology.gpu_count == 0)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: expected a <gpu>, or a <pci> of class 0x03, and found neither; set "
                       "NCCL_TOPO_DUMP_FILE in a job on the whole node to get a full topology",
                       file);
    return status;
}

static cp_status override(cp_imported_figures *imported, const char *origin, const char *assignment,
                          cp_error *err)
{
    char key[2 * CP_NAME_SIZE];
    const char *value = NULL;

    if (cp_override_split(origin, assignment, key, &value, err) != CP_OK)
        return CP_ERR_INPUT;
    if (cp_imported_figures_set(imported, key, value, cp_phrase_of("given with %s", origin).text,
                                err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s %s", origin, key);
    return CP_OK;
}

static void write_figures(FILE *out, const cp_imported_figures *imported)
{
    const char *section = "";

    for (size_t i = 0; i < CP_KEY_COUNT; i++) {
        if (!*imported->figures[i].value)
            continue;
        if (strcmp(section, cp_keys[i].section) != 0)
            (void)fprintf(out, "%s:\n", cp_keys[i].section);
        section = cp_keys[i].section;
        (void)fprintf(out, "  %s: ", cp_keys[i].member);
        if (cp_keys[i].type == CP_KEY_TEXT)
            cp_yaml_write_text(out, imported->figures[i].value);
        else
            (void)fputs(imported->figures[i].value, out);
        (void)fputc('\n', out);
    }
    (void)fputs("\nsources:\n", out);
    for (size_t i = 0; i < CP_KEY_COUNT; i++) {
        if (!*imported->figures[i].value)
            continue;
        (void)fprintf(out, "  %s: ", cp_keys[i].name);
        cp_yaml_write_text(out, imported->figures[i].source);
        (void)fputc('\n', out);
    }
}

static cp_status write_file(const cp_topology_source *source, const work *w, char **text,
                            cp_error *err)
{
    const char *path = strcmp(source->output, "-") != 0 ? source->output : source->path;
    char stem[CP_NAME_SIZE];
    cp_memstream file;

    if (cp_memstream_open(&file, err) != CP_OK)
        return CP_ERR_FAILED;

    FILE *out = file.out;
    cp_path_stem(strcmp(path, "-") != 0 ? path : "imported", stem);
    (void)fprintf(out,
                  "# A starting point: check each figure whose source says that it is assumed.\n"
                  "format: %d\nname: ",
                  CP_PLATFORM_FORMAT);
    cp_yaml_write_text(out, source->name ? source->name : stem);
    (void)fprintf(out, "\ndescription: Imported from %s\n\n", w->topology.format);
    write_figures(out, &w->imported);

    const cp_status status = cp_memstream_close(&file, CP_OK, err);
    *text = file.text;
    return status;
}

cp_status cp_topology_import(const cp_topology_source *source, char **text, cp_platform **platform,
                             cp_error *err)
{
    work *w = calloc(1, sizeof *w);
    const char *origin = source->overrides.origin ? source->overrides.origin : "override";
    char *written = NULL;

    if (!w)
        return cp_out_of_memory(err);
    cp_status status = read_topology(source->path, w, err);

    for (size_t i = 0; i < source->overrides.count && status == CP_OK; i++)
        status = override(&w->imported, origin, source->overrides.items[i], err);
    if (status == CP_OK) {
        cp_imported_figures_complete(&w->imported, &w->topology);
        status = write_file(source, w, &written, err);
    }
    if (status == CP_OK)
        status = cp_platform_parse("the imported platform", written, source->schema, platform, err);
    if (status == CP_OK)
        *text = written;
    else
        free(written);
    free(w);
    return status;
}
