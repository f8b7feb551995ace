#include "policy/tuner/pack/pack.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/memstream.h"
#include "base/settings.h"
#include "policy/table/file.h"
#include "policy/table/packed.h"

extern const cp_embedded_file cp_blank_plugin[];

/* Copies a file as UTF-8 with plain line ends, so that the plugin has nothing to convert. */
static cp_status copy_lines(const char *path, FILE *out, cp_error *err)
{
    cp_lines *lines = NULL;
    char *line = NULL;
    size_t length = 0;
    cp_status status = cp_lines_open(path, CP_TABLE_MAX_LINE, &lines, err);

    if (status != CP_OK)
        return status;
    cp_lines_cap(lines, CP_TABLE_MAX_LINES);
    while ((status = cp_lines_next(lines, &line, &length, err)) == CP_OK && line)
        (void)fprintf(out, "%s\n", line);
    cp_lines_close(lines);
    return status;
}

static cp_status copy_table(const cp_pack_request *request, FILE *out, cp_error *err)
{
    cp_packed_file old;
    cp_status status = cp_packed_read(request->table, &old, err);

    if (status == CP_OK && !old.bytes) {
        status = copy_lines(request->table, out, err);
    } else if (status == CP_OK) {
        (void)fputs(old.contents.table, out);
        if (*old.contents.next && !request->next)
            cp_warn(&request->warnings, "%s has the next tuner %s, and the new plugin has none",
                    request->table, old.contents.next);
    }
    free(old.bytes);
    return status;
}

static cp_status check_request(const cp_pack_request *request, cp_error *err)
{
    struct stat in;
    struct stat out;

    if (request->next && (!*request->next || strlen(request->next) > CP_SETTING_MAX_VALUE))
        return cp_fail(err, CP_ERR_INPUT, "the next tuner: expected a name of 1 to %d bytes",
                       CP_SETTING_MAX_VALUE);
    if (stat(request->table, &in) == 0 && stat(request->output, &out) == 0 &&
        in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: the plugin would replace the table that it is made from",
                       request->output);
    return CP_OK;
}

cp_status cp_table_pack(const cp_pack_request *request, cp_table *table, cp_error *err)
{
    cp_memstream text;
    cp_status status = check_request(request, err);

    if (status != CP_OK || (status = cp_memstream_open(&text, err)) != CP_OK)
        return status;
    status = cp_memstream_close(&text, copy_table(request, text.out, err), err);
    if (status == CP_OK)
        status = cp_table_parse_shape(cp_file_name(request->table), text.text, 0, 0, table, err);
    if (status == CP_OK) {
        cp_packed contents = {request->next ? request->next : "", text.text};

        status = cp_packed_write(cp_blank_plugin, contents, request->output, err);
        if (status != CP_OK)
            cp_table_free(table);
    }
    free(text.text);
    if (status == CP_OK && strcmp(request->output, "-") != 0 &&
        fnmatch("libnccl-tuner*.so", cp_base_name(request->output), 0) != 0)
        cp_warn(&request->warnings,
                "some versions of NCCL find a tuner only under a name like libnccl-tuner-NAME.so");
    return status;
}
