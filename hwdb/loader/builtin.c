#include "hwdb/loader/builtin.h"

#include <stdio.h>
#include <string.h>

#include "base/yaml/yaml.h"
#include "hwdb/platform.h"

extern const cp_embedded_file cp_builtin_platforms[];
extern const cp_embedded_file cp_builtin_profiles[];

const char *cp_platform_builtin(size_t index)
{
    const cp_embedded_file *file = cp_builtin_platforms;
    for (; file->name && index > 0; index--)
        file++;
    return file->name;
}

const cp_embedded_file *cp_builtin_profiles_of(const cp_embedded_file *datasheet)
{
    for (const cp_embedded_file *at = cp_builtin_profiles; at->name; at++)
        if (strcmp(at->name, datasheet->name) == 0)
            return at;
    return NULL;
}

/* Parses the file's "aliases" entry alone, since the whole file would take far longer.
 * Leaves *document as it is if there is no such entry. */
static cp_status parse_aliases(const cp_embedded_file *file, cp_yaml_document **document,
                               cp_error *err)
{
    const char *start = strstr(file->text, "\naliases:");
    if (!start)
        return CP_OK;
    const char *end = start;
    do
        end += 1 + strcspn(end + 1, "\n");
    while (*end && (end[1] < 'a' || end[1] > 'z'));
    return cp_yaml_parse(file->name, start, (size_t)(end - start), document, err);
}

/* Compares name with a candidate. nearest has CP_NAME_SIZE bytes, and keeps the best suggestion so
 * far. */
static bool matches(const char *name, const char *candidate, char *nearest)
{
    const char *const pair[] = {nearest, candidate};
    if (!*nearest || cp_name_nearest(name, pair, CP_COUNT(pair)) == candidate)
        snprintf(nearest, CP_NAME_SIZE, "%s", candidate);
    return cp_name_equal(name, candidate);
}

cp_status cp_builtin_find(const char *name, const cp_embedded_file **file, cp_error *err)
{
    char nearest[CP_NAME_SIZE] = "";
    for (const cp_embedded_file *at = cp_builtin_platforms; at->name; at++) {
        if (matches(name, at->name, nearest)) {
            *file = at;
            return CP_OK;
        }
    }
    for (const cp_embedded_file *at = cp_builtin_platforms; at->name; at++) {
        cp_yaml_document *document = NULL;
        if (parse_aliases(at, &document, err) != CP_OK)
            return CP_ERR_FAILED;
        const cp_yaml *alias = document ? cp_yaml_root(document)->first->first : NULL;
        while (alias && !matches(name, alias->text, nearest))
            alias = alias->next;
        bool found = alias != NULL;
        cp_yaml_free(document);
        if (found) {
            *file = at;
            return CP_OK;
        }
    }
    return cp_fail(err, CP_ERR_INPUT,
                   "unknown platform '%.80s'; did you mean '%s'? Expected a name that 'collplan "
                   "platforms' lists, or the path of a YAML file",
                   name, nearest);
}
