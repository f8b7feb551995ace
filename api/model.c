#include "api/model.h"

#include <stdio.h>
#include <string.h>

#include "model/transformer/dimensions.h"

#define SET_SIZE 1024

/* Joins model-set and the options that stand for one key each into one list. */
static cp_status list_values(const cp_options *options, char set[SET_SIZE], cp_error *err)
{
    static const char *const keys[][2] = {{"hidden", "hidden"},
                                          {"intermediate", "expert_intermediate"},
                                          {"experts", "experts"},
                                          {"topk", "topk"},
                                          {"layers", "moe_layers"}};
    const cp_model_request own = {.set = cp_option_text(options, "model-set")};
    cp_model_draft draft = {0};

    if (cp_option_blame(options, "model-set", cp_model_draft_request(&own, &draft, err), err))
        return CP_ERR_INPUT;
    if (own.set && strlen(own.set) > SET_SIZE - 256)
        return cp_fail(err, CP_ERR_INPUT, "%s: the list is too long",
                       cp_option_name(options, "model-set").text);

    int used = snprintf(set, SET_SIZE, "%s", own.set ? own.set : "");
    for (size_t i = 0; i < CP_COUNT(keys); i++) {
        int value = 0, most = cp_model_keys[cp_model_key_index(keys[i][1])].max;

        if (cp_option_int(options, keys[i][0], 1, most, &value, err) != CP_OK)
            return CP_ERR_INPUT;
        if (value)
            used += snprintf(set + used, SET_SIZE - (size_t)used, "%s%s=%d", used ? "," : "",
                             keys[i][1], value);
    }
    return CP_OK;
}

cp_status cp_read_moe_model(const cp_warnings *warnings, const cp_options *options,
                            cp_transformer *model, cp_error *err)
{
    const char *name = cp_option_text(options, "model");
    const cp_text setter = cp_option_name(options, "model-set");
    char set[SET_SIZE];

    if (!name && cp_option_given(options, "model-set"))
        return cp_fail(err, CP_ERR_INPUT, "%s needs %s", setter.text,
                       cp_option_name(options, "model").text);
    if (!name)
        return CP_OK;
    if (list_values(options, set, err) != CP_OK)
        return CP_ERR_INPUT;

    const cp_model_request request = {.experts_only = true,
                                      .dtype_chosen = cp_option_given(options, "dtype"),
                                      .set = *set ? set : NULL,
                                      .setter = setter.text};
    const cp_status status = cp_transformer_read(name, &request, model, err);

    if (status != CP_OK)
        return cp_option_blame(options, "model", status, err);
    if (!model->experts)
        return cp_fail(err, CP_ERR_INPUT, "%s: %s names no experts, so it is taken to be dense",
                       cp_option_name(options, "model").text, model->name);
    if (*model->caveat)
        cp_warn(warnings, "%s", model->caveat);
    return CP_OK;
}
