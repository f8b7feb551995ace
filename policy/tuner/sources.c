#include "policy/tuner/sources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "hwdb/loader/builtin.h"
#include "policy/table/build/decide.h"
#include "policy/table/file.h"

#define MOST_PRODUCT_BYTES 4096

/* Every communicator reads the file again, which a pipe or standard input would not allow. */
static cp_status refuse_stream(const char *path, cp_error *err)
{
    struct stat about;

    if (strcmp(path, "-") == 0 || (stat(path, &about) == 0 && !S_ISREG(about.st_mode)))
        return cp_fail(err, CP_ERR_INPUT, "%s: expected a regular file", path);
    return CP_OK;
}

static cp_status detect_platform(const char *product_file, cp_platform **platform, cp_error *err)
{
    const cp_embedded_file *builtin = NULL;
    char *product = NULL;
    size_t length = 0;
    cp_status status = cp_file_read(product_file, MOST_PRODUCT_BYTES, &product, &length, err);

    if (status != CP_OK)
        return cp_fail_at(err, status, "auto");
    product[strcspn(product, "\n")] = '\0';
    if (cp_builtin_find(product, &builtin, err) == CP_OK)
        status = cp_platform_load(builtin->name, NULL, 0, cp_model_schema(), platform, err);
    else
        status = cp_fail(err, CP_ERR_INPUT,
                         "auto: this machine is a '%s', which is no built-in platform; name a "
                         "platform or a platform file instead",
                         product);
    free(product);
    return status;
}

static cp_status load_platform(const cp_sources *sources, cp_platform **platform, cp_error *err)
{
    if (cp_name_equal(sources->platform, "auto"))
        return detect_platform(sources->product_file, platform, err);
    if (strpbrk(sources->platform, "/.") || strcmp(sources->platform, "-") == 0)
        if (refuse_stream(sources->platform, err) != CP_OK)
            return CP_ERR_INPUT;
    return cp_platform_load(sources->platform, NULL, 0, cp_model_schema(), platform, err);
}

/* Adds a band for each collective that has none, unless the platform lacks the shape. */
static cp_status fill_from_model(const cp_tuning *tuning, int nodes, int per_node, cp_table *table,
                                 cp_error *err)
{
    cp_band band = {.per_node = {per_node, per_node}, .nodes = {nodes, nodes}};
    cp_status status = CP_OK;
    cp_selector selector;
    cp_regions regions;
    cp_tuner_comm assumed;

    if (per_node == 0 || cp_tuner_comm_init(tuning, nodes, per_node, &assumed, err) != CP_OK)
        return CP_OK;
    for (; band.collective < CP_TUNED_COLLECTIVES && status == CP_OK; band.collective++) {
        if (cp_table_find(table, band.collective, nodes, per_node))
            continue;
        cp_selector_init(tuning, &assumed.comm, band.collective, &selector);
        status = cp_decide_regions(&selector, &regions, err);
        if (status == CP_OK)
            status = cp_table_add(table, band, &regions, err);
    }
    return status;
}

static cp_status add_model_bands(const cp_sources *sources, int nodes, int per_node,
                                 cp_table *table, cp_tuner_summary *summary, cp_error *err)
{
    cp_platform *platform = NULL;
    cp_rules *rules = NULL;
    cp_tuning tuning;
    cp_status status = load_platform(sources, &platform, err);

    if (status != CP_OK)
        return status;
    status = cp_tuning_init(platform, NULL, NULL, &tuning, err);
    if (status == CP_OK)
        status = cp_rules_load(NULL, &rules, err);
    if (status == CP_OK) {
        tuning.policy = &(const cp_policy){.rules = rules};
        status = fill_from_model(&tuning, nodes, per_node, table, err);
        cp_summary_add(summary, "model of %s, profile %s; ", platform->name, tuning.profile->name);
        cp_rules_free(rules);
    }
    cp_platform_free(platform);
    return status;
}

cp_status cp_sources_load(const cp_sources *sources, int nodes, int per_node, cp_table *table,
                          cp_tuner_summary *summary, cp_error *err)
{
    cp_status status = CP_OK;

    *table = (cp_table){0};
    *summary = (cp_tuner_summary){""};
    if (*sources->table) {
        if (refuse_stream(sources->table, err) != CP_OK ||
            cp_table_load_shape(sources->table, nodes, per_node, table, err) != CP_OK)
            return cp_fail_at(err, CP_ERR_INPUT, "COLLPLAN_TABLE");
        cp_summary_add(summary, "table digest %s; ", cp_digest_name(table->digest).text);
    }
    if (*sources->platform)
        status = add_model_bands(sources, nodes, per_node, table, summary, err);
    if (status != CP_OK) {
        cp_table_free(table);
        return cp_fail_at(err, status, "COLLPLAN_PLATFORM");
    }
    return CP_OK;
}
