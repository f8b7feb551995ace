#include "api/request.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

/* An option that repeats gives a list, between commas. */
static cp_status read_setting(const cp_options *options, cp_setting_id id, cp_settings *settings,
                              cp_error *err)
{
    const char *name = cp_setting_at(id)->option, *item = NULL;
    char text[CP_SETTING_MAX_VALUE + 2] = ""; /* room to be one too long, and so be refused */

    if (!name)
        return CP_OK;
    for (size_t i = 0; (item = cp_option_text_at(options, name, i)); i++) {
        size_t used = strlen(text);

        (void)snprintf(text + used, sizeof text - used, "%s%s", i ? "," : "", item);
    }
    return cp_settings_set(settings, id, CP_FROM_FLAG, cp_option_name(options, name).text,
                           *text ? text : NULL, err);
}

cp_status cp_read_settings(const cp_options *options, cp_settings **settings, cp_error *err)
{
    cp_settings *loaded = NULL;
    cp_status status = cp_settings_load(CP_SETTINGS_PROGRAM, NULL, &loaded, err);

    for (cp_setting_id id = 0; status == CP_OK && id < CP_SETTING_COUNT; id++)
        status = read_setting(options, id, loaded, err);
    if (status == CP_OK)
        *settings = loaded;
    else
        cp_settings_free(loaded);
    return status;
}

static cp_status read_shape(const cp_options *options, cp_shape *shape, cp_error *err)
{
    *shape = (cp_shape){.groups = 1};
    if (cp_option_require(options, "nodes", err) ||
        cp_option_int(options, "nodes", 1, CP_MAX_NODES, &shape->nodes, err) ||
        cp_option_int(options, "ranks", 1, INT_MAX, &shape->ranks, err) ||
        cp_option_int(options, "groups", 1, INT_MAX, &shape->groups, err))
        return CP_ERR_INPUT;
    return CP_OK;
}

cp_status cp_read_run_settings(const cp_options *options, cp_run_settings *settings, cp_error *err)
{
    *settings = (cp_run_settings){0};
    return cp_option_blame(
        options, "settings",
        cp_run_settings_parse(cp_option_text(options, "settings"), settings, err), err);
}

cp_status cp_read_comm(const cp_options *options, const cp_platform *platform, cp_comm *comm,
                       cp_error *err)
{
    const cp_profile *profile = NULL;
    cp_shape shape;
    cp_run_settings settings;
    cp_status status = read_shape(options, &shape, err);

    if (status == CP_OK)
        status = cp_platform_profile(platform, cp_option_text(options, "profile"), &profile, err);
    if (status == CP_OK)
        status = cp_read_run_settings(options, &settings, err);
    if (status == CP_OK)
        status =
            cp_comm_init(platform, profile, shape, cp_option_text(options, "library"), comm, err);
    if (status == CP_OK)
        cp_comm_configure(comm, &settings);
    return status;
}

cp_status cp_read_query(const cp_options *options, cp_query *query, cp_error *err)
{
    *query = cp_query_best(CP_ALLREDUCE, 0);
    if (cp_option_require(options, "collective", err) ||
        cp_option_blame(
            options, "collective",
            cp_parse_collective(cp_option_text(options, "collective"), &query->collective, err),
            err) ||
        cp_option_require(options, "size", err) ||
        cp_option_size(options, "size", &query->bytes, err))
        return CP_ERR_INPUT;
    if (query->bytes == 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected at least 1 byte, got 0",
                       cp_option_name(options, "size").text);
    if (cp_query_choose(cp_option_text(options, "algorithm"), cp_option_text(options, "protocol"),
                        CP_PICK_BEST, query, err) != CP_OK)
        return CP_ERR_INPUT;
    return cp_option_int(options, "channels", 0, CP_MAX_CHANNELS, &query->channels, err);
}

static cp_status read_job(const cp_options *options, bool trainers, cp_job *job, cp_error *err)
{
    const struct {
        const char *name;
        cp_status (*set)(cp_job *job, const char *text, cp_error *err);
    } readers[] = {{"framework", trainers ? cp_job_set_any_framework : cp_job_set_framework},
                   {"dtype", cp_job_set_dtype},
                   {"trait", cp_job_add_traits}};
    const char *text = NULL;

    for (size_t r = 0; r < CP_COUNT(readers); r++)
        for (size_t i = 0; (text = cp_option_text_at(options, readers[r].name, i)); i++)
            if (readers[r].set(job, text, err) != CP_OK)
                return cp_option_blame(options, readers[r].name, CP_ERR_INPUT, err);
    return CP_OK;
}

static cp_status read_policy(const cp_options *options, bool trainers, cp_loaded_policy *policy,
                             cp_error *err)
{
    cp_settings *settings = NULL;

    *policy = (cp_loaded_policy){0};

    cp_status status = read_job(options, trainers, &policy->policy.job, err);
    if (status == CP_OK)
        status = cp_read_settings(options, &settings, err);
    if (status != CP_OK)
        return status;
    status = cp_rules_load(cp_settings_text(settings, CP_SETTING_RULES), &policy->rules, err);
    if (status != CP_OK && cp_settings_source(settings, CP_SETTING_RULES) != CP_FROM_FLAG)
        cp_error_locate(err, "%s: %s", cp_settings_origin(settings, CP_SETTING_RULES),
                        cp_setting_at(CP_SETTING_RULES)->name);
    policy->policy.rules = policy->rules;
    policy->filter = cp_policy_filter(&policy->policy);
    cp_settings_free(settings);
    return status;
}

cp_status cp_read_policy(const cp_options *options, cp_loaded_policy *policy, cp_error *err)
{
    return read_policy(options, false, policy, err);
}

cp_status cp_read_any_policy(const cp_options *options, cp_loaded_policy *policy, cp_error *err)
{
    return read_policy(options, true, policy, err);
}

void cp_loaded_policy_free(cp_loaded_policy *policy)
{
    cp_rules_free(policy->rules);
    *policy = (cp_loaded_policy){0};
}
