#include "model/transformer/interpret.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/phrase.h"
#include "model/transformer/config.h"
#include "model/transformer/quantization.h"

#define MAX_NAMED_KEYS 6

extern const cp_embedded_file cp_shipped_spellings[];

typedef struct {
    const cp_yaml *spellings;
    const cp_model_request *request;
    cp_model_draft *draft;
    cp_formula_scope scope;
    cp_quantization quantization;
    cp_phrase strange; /* the keys that look as if they matter, but that no formula reads */
    int strange_count;
} reading;

static bool is_wanted(const reading *r, size_t index)
{
    if (!cp_model_keys[index].max && r->request->dtype_chosen)
        return false;
    return cp_model_keys[index].of_experts || !r->request->experts_only;
}

/* A key is accounted for if the user has given its very value. */
static bool was_supplied(const reading *r, const json_t *value)
{
    for (size_t i = 0; i < CP_MODEL_KEY_COUNT && json_is_number(value); i++)
        if (r->draft->given[i] && cp_model_keys[i].max &&
            *cp_model_number(&r->draft->model, i) == json_number_value(value))
            return true;
    return false;
}

static bool is_listed(const reading *r, const char *key, const char *list)
{
    return cp_formula_matches(cp_formula_string(key).text,
                              cp_yaml_find(cp_yaml_find(r->spellings, "keys"), list)->text);
}

static bool says_nothing(const json_t *value)
{
    return json_is_null(value) || json_is_false(value) ||
           (json_is_number(value) && json_number_value(value) == 0) ||
           (json_is_array(value) && !json_array_size(value));
}

static void find_strange_keys(reading *r, json_t *object, bool nested)
{
    const bool whole = !r->request->experts_only;
    const char *key = NULL;
    json_t *value = NULL;

    json_object_foreach(object, key, value)
    {
        if (!nested && is_listed(r, key, "nested"))
            find_strange_keys(r, value, true);
        if (r->strange_count > MAX_NAMED_KEYS || says_nothing(value) ||
            !(is_listed(r, key, "of_experts") || (whole && is_listed(r, key, "of_the_rest"))) ||
            is_listed(r, key, "harmless") || (!whole && is_listed(r, key, "beside_experts")) ||
            was_supplied(r, value) || cp_formula_reads(r->scope.definitions, key))
            continue;
        cp_append(r->strange.text, sizeof r->strange.text, ", ", "%s",
                  r->strange_count++ < MAX_NAMED_KEYS ? key : "and others");
    }
}

/* Adds to the message in err the keys that may be the cause, and the way to mend it. */
static cp_status advise(const reading *r, const char *keys, cp_error *err)
{
    const cp_error cause = *err;
    const char *setter = r->request->setter;

    return cp_fail(err, CP_ERR_INPUT, "%s%s%s%s%s%s%s", cause.message,
                   r->strange_count ? "; these keys are not understood: " : "", r->strange.text,
                   setter ? "; give " : "", setter ? keys : "", setter ? " with " : "",
                   setter ? setter : "");
}

/* Returns false, having said why in err, if the file has something for the key that will not do. */
static bool settle(reading *r, size_t index, cp_error *err)
{
    const cp_model_key *key = &cp_model_keys[index];
    cp_formula_value v = cp_formula_named(&r->scope, key->key);

    if (key->max)
        v = cp_formula_as_number(v);
    if (!v.key.length)
        v.key = cp_formula_string(key->key).text;
    if (v.kind == CP_FORMULA_ABSENT)
        return true;
    if (v.kind == CP_FORMULA_BAD && v.text.length)
        cp_error_set(err, "%.*s: '%.*s' %s", v.key.length, v.key.at,
                     (int)fmin(v.text.length, CP_NAME_SIZE), v.text.at, v.problem);
    else if (v.kind == CP_FORMULA_BAD)
        cp_error_set(err, "%.*s: %s", v.key.length, v.key.at, v.problem);
    else if (!key->max && v.kind != CP_FORMULA_TEXT)
        cp_error_set(err, "%.*s: expected the name of a data type", v.key.length, v.key.at);
    else if (key->max && (v.number < key->min || v.number > key->max ||
                          v.number != floor(v.number) || (key->max > 1 && json_is_boolean(v.json))))
        cp_error_set(err, "%.*s: expected a whole number from %d to %d", v.key.length, v.key.at,
                     key->min, key->max);
    else if (key->max)
        *cp_model_number(&r->draft->model, index) = (int)v.number;
    else
        (void)snprintf(cp_model_text(&r->draft->model, index), CP_NAME_SIZE, "%.*s", v.text.length,
                       v.text.at);
    return !*err->message;
}

static cp_status settle_all(reading *r, cp_error *err)
{
    for (size_t i = 0; i < CP_MODEL_KEY_COUNT; i++) {
        cp_error problem = {""};

        if (!r->draft->given[i] && !settle(r, i, &problem) && is_wanted(r, i)) {
            *err = problem;
            return advise(r, cp_model_keys[i].key, err);
        }
    }
    return CP_OK;
}

/* Tells whether a refusal or a doubt holds, and puts it into words. */
static bool holds(reading *r, const cp_yaml *check, cp_phrase *words)
{
    const cp_yaml *unless = cp_yaml_find(check, "unless_given");

    if (unless && r->draft->given[cp_model_key_index(unless->text)])
        return false;

    const cp_formula_value v = cp_formula_evaluate(&r->scope, cp_yaml_find(check, "if")->text);
    const char *say = cp_yaml_find(check, "say")->text;

    *words = v.kind == CP_FORMULA_TEXT
                 ? cp_phrase_of("%.*s '%.*s' %s", v.key.length, v.key.at,
                                (int)fmin(v.text.length, CP_NAME_SIZE), v.text.at, say)
                 : cp_phrase_of("%s", say);
    return cp_formula_is_true(v);
}

static cp_status refuse_gaps(reading *r, cp_error *err)
{
    cp_phrase words;

    for (const cp_yaml *n = cp_yaml_find(r->spellings, "refusals")->first; n; n = n->next) {
        if (holds(r, n, &words)) {
            cp_error_set(err, "%s", words.text);
            return advise(r, cp_yaml_find(n, "give")->text, err);
        }
    }
    return CP_OK;
}

static void collect_doubts(reading *r, const char *name)
{
    char doubts[CP_TEXT_SIZE - 2 * CP_NAME_SIZE] = "";
    const char *setter = r->request->setter;
    cp_transformer *model = &r->draft->model;
    cp_phrase words;

    if (r->strange_count) {
        cp_append(doubts, sizeof doubts, "; ", "%s",
                  "these keys are not understood, and may matter: ");
        cp_append(doubts, sizeof doubts, "", "%s", r->strange.text);
    }
    if (*r->quantization.doubt && model->experts && r->request->experts_only &&
        !r->request->dtype_chosen && !r->draft->given[cp_model_key_index("expert_dtype")])
        cp_append(doubts, sizeof doubts, "; ", "%s", r->quantization.doubt);
    for (const cp_yaml *n = cp_yaml_find(r->spellings, "doubts")->first; n; n = n->next)
        if (holds(r, n, &words))
            cp_append(doubts, sizeof doubts, "; ", "%s", words.text);
    if (!*doubts)
        return;

    /* Keys are the file's own text, and this keeps control characters out of the message. */
    cp_error caveat;
    cp_error_set(&caveat, "%s: %s%s%s%s", name, doubts, setter ? "; " : "", setter ? setter : "",
                 setter ? " can correct any value" : "");
    cp_append(model->caveat, sizeof model->caveat, "", "%s", caveat.message);
}

static void fix_known_values(reading *r)
{
    cp_transformer *model = &r->draft->model;
    const cp_quantization *q = &r->quantization;

    for (size_t i = 0; i < CP_MODEL_KEY_COUNT; i++)
        if (r->draft->given[i])
            cp_formula_fix(&r->scope, cp_model_keys[i].key,
                           cp_model_keys[i].max ? cp_formula_number(*cp_model_number(model, i))
                                                : cp_formula_string(cp_model_text(model, i)));
    cp_formula_fix(&r->scope, "quantized", cp_formula_string(q->weights));
    cp_formula_fix(&r->scope, "quantized_experts", cp_formula_string(q->experts));
    cp_formula_fix(&r->scope, "experts_skipped", cp_formula_number(q->experts_skipped));
    cp_formula_fix(&r->scope, "whole", cp_formula_number(!r->request->experts_only));
    cp_formula_fix(&r->scope, "complete",
                   cp_formula_number(!r->request->experts_only && !r->request->partial));
    cp_formula_fix(&r->scope, "strange", cp_formula_number(r->strange_count));
}

/* A multimodal model keeps its language model's keys further down. */
static cp_status open_config(reading *r, const char *path, json_t *root, cp_error *err)
{
    json_t *config = root;

    for (const cp_yaml *n = cp_yaml_find(r->spellings, "sections")->first; n; n = n->next)
        if (json_object_size(json_object_get(config, n->text)))
            config = json_object_get(config, n->text);
    r->scope.config = config;
    r->scope.outer = root;
    find_strange_keys(r, config, false);
    return cp_quantization_read(cp_yaml_find(r->spellings, "quantization"),
                                cp_formula_named(&r->scope, "quantization").json, path,
                                &r->quantization, err);
}

static cp_status fill(reading *r, const char *name, cp_error *err)
{
    fix_known_values(r);
    if (settle_all(r, err) || refuse_gaps(r, err))
        return cp_fail_at(err, CP_ERR_INPUT, "%s", name);
    if (r->scope.config)
        collect_doubts(r, name);
    return CP_OK;
}

cp_status cp_model_interpret(const char *name, const char *path, const cp_model_request *request,
                             cp_model_draft *draft, cp_error *err)
{
    const cp_embedded_file *file = cp_shipped_spellings;
    reading r = {.request = request, .draft = draft};
    cp_yaml_document *document = NULL;
    json_t *root = NULL;
    cp_status status = cp_yaml_parse(file->name, file->text, file->length, &document, err);

    if (status != CP_OK)
        return status;
    r.spellings = cp_yaml_root(document);
    r.scope.definitions = cp_yaml_find(r.spellings, "values");
    if (path)
        status = cp_model_json_load(path, &root, err);
    if (root)
        status = open_config(&r, path, root, err);
    if (status == CP_OK)
        status = fill(&r, name, err);
    json_decref(root);
    cp_yaml_free(document);
    return status;
}
