#include "model/transformer/transformer.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/file.h"
#include "model/transformer/interpret.h"

#define MAX_PRESETS 64

extern const cp_embedded_file cp_shipped_models[];

static cp_status find_preset(const char *name, cp_yaml_document **document, cp_error *err)
{
    const char *names[MAX_PRESETS] = {NULL};
    size_t count = 0, index = 0;

    for (; count < MAX_PRESETS && cp_shipped_models[count].name; count++)
        names[count] = cp_shipped_models[count].name;
    if (cp_parse_name(cp_base_name(name), "model", names, count, &index, err) != CP_OK)
        return CP_ERR_INPUT;
    const cp_embedded_file *file = &cp_shipped_models[index];

    return cp_yaml_parse(file->name, file->text, file->length, document, err);
}

static cp_status read_preset(const char *name, cp_model_draft *draft, cp_error *err)
{
    cp_yaml_document *document = NULL;
    cp_status status = cp_is_yaml_name(name) ? cp_yaml_load(name, &document, err)
                                             : find_preset(name, &document, err);

    if (status == CP_OK)
        status = cp_model_draft_preset(cp_yaml_root(document), draft, err);
    cp_yaml_free(document);
    return status;
}

/* Tells whether the name is that of a config.json or of its folder, and gives the file's path. */
static bool find_config(const char *name, char path[PATH_MAX])
{
    const char *dot = strrchr(name, '.');
    struct stat about;
    const bool exists = stat(name, &about) == 0;

    (void)snprintf(path, PATH_MAX, "%s%s", name,
                   exists && S_ISDIR(about.st_mode) ? "/config.json" : "");
    return !cp_is_yaml_name(name) &&
           (exists || strcmp(name, "-") == 0 || (dot && cp_name_equal(dot, ".json")));
}

cp_status cp_transformer_read(const char *name, const cp_model_request *request,
                              cp_transformer *model, cp_error *err)
{
    const size_t length = strlen(name);
    cp_model_draft draft = {0};
    char path[PATH_MAX];
    const bool config = find_config(name, path);

    (void)snprintf(draft.model.name, CP_NAME_SIZE, "%s",
                   name + (length < CP_NAME_SIZE ? 0 : length - CP_NAME_SIZE + 1));

    cp_status status = config ? CP_OK : read_preset(name, &draft, err);
    if (status == CP_OK)
        status = cp_model_draft_request(request, &draft, err);
    if (status == CP_OK)
        status = cp_model_interpret(config ? cp_file_name(path) : name, config ? path : NULL,
                                    request, &draft, err);
    if (status != CP_OK)
        return status;
    if (!draft.model.experts) {
        cp_transformer *m = &draft.model;

        m->moe_layers = m->topk = m->expert_intermediate = m->expert_hidden = 0;
        m->shared_experts = m->shared_intermediate = 0;
    }
    *model = draft.model;
    return CP_OK;
}

cp_status cp_transformer_load(const char *name, cp_transformer *model, cp_error *err)
{
    return cp_transformer_read(name, &(cp_model_request){.partial = true}, model, err);
}
