#include "api/step.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/request.h"
#include "policy/search/launch.h"
#include "policy/table/file.h"
#include "policy/table/steer.h"

/* What all sides share. It points into itself. */
typedef struct {
    cp_context *context;
    const cp_options *options;
    cp_loaded_policy policy;
    cp_table table;
    cp_filter steering;
    cp_scenario scenario; /* of the side in hand */
    cp_lease lease;
} request;

/* Copies the index-th item of a list between commas, and returns false if there is none. */
static bool item_at(const char *list, size_t index, char *item, size_t size)
{
    for (; list && index > 0; index--)
        list = strchr(list, ',') ? strchr(list, ',') + 1 : NULL;
    if (list) {
        list += strspn(list, " ");
        (void)snprintf(item, size, "%.*s", (int)strcspn(list, ","), list);
    }
    return list != NULL;
}

static size_t count_items(const char *list)
{
    size_t count = 1;

    for (; *list; list++)
        count += *list == ',';
    return count;
}

static cp_status check_combination(const cp_options *options, cp_error *err)
{
    static const char *const clashes[][2] = {{"search", "layout"}, {"table", "algorithm"}};
    const char *prices = cp_option_text(options, "price");

    if (cp_option_require(options, "platform", err) || cp_option_require(options, "nodes", err) ||
        cp_option_require(options, "workload", err))
        return CP_ERR_INPUT;
    for (size_t i = 0; i < CP_COUNT(clashes); i++)
        if (cp_option_given(options, clashes[i][0]) && cp_option_given(options, clashes[i][1]))
            return cp_fail(err, CP_ERR_INPUT, "%s cannot go with %s",
                           cp_option_name(options, clashes[i][1]).text,
                           cp_option_name(options, clashes[i][0]).text);
    if (cp_option_given(options, "fix") && !cp_option_given(options, "search"))
        return cp_fail(err, CP_ERR_INPUT, "%s needs %s", cp_option_name(options, "fix").text,
                       cp_option_name(options, "search").text);

    const size_t count = count_items(cp_option_text(options, "platform"));
    if (count > CP_MAX_SIDES)
        return cp_fail(err, CP_ERR_INPUT, "expected at most %d platforms", CP_MAX_SIDES);
    if (prices && count_items(prices) != count)
        return cp_fail(err, CP_ERR_INPUT, "%s: expected %s, one for each platform, found '%s'",
                       cp_option_name(options, "price").text, cp_counted((int)count, "price").text,
                       prices);
    return CP_OK;
}

static cp_status read_workload(const request *r, cp_workload *workload, cp_error *err)
{
    static const char *const keys[] = {"stack", "precision"};
    const cp_options *options = r->options;
    const char *list = cp_option_given(options, "fix") ? "fix" : "layout";
    const cp_status status = cp_workload_read(cp_option_text(options, "workload"),
                                              cp_option_text(options, "model-set"), workload, err);

    if (status != CP_OK)
        return status;
    if (!cp_workload_trains(workload))
        return cp_fail(
            err, CP_ERR_INPUT,
            "%s is %s; expected a model in training. 'collplan whatif' times its communication",
            workload->name,
            workload->calls ? "only a list of calls, with no compute"
                            : "for decode, whose step is not modelled");
    for (size_t i = 0; i < CP_COUNT(keys); i++)
        if (cp_option_given(options, keys[i]) &&
            cp_recipe_set(&workload->recipe, keys[i], cp_option_text(options, keys[i]), err))
            return cp_option_blame(options, keys[i], CP_ERR_INPUT, err);
    /* A search replaces the layout, but a fixed precision, stack or exchange is the job's. */
    if (cp_option_given(options, list) &&
        cp_recipe_parse_layout(cp_option_text(options, list), &workload->recipe, err) != CP_OK)
        return cp_option_blame(options, list, CP_ERR_INPUT, err);
    if (*workload->caveat)
        cp_warn(cp_context_warnings(r->context), "%s", workload->caveat);
    return CP_OK;
}

/* Collectives run as they do out of the box, unless the options choose or give a tuner table. */
static cp_status read_scenario(request *r, cp_error *err)
{
    const cp_options *options = r->options;
    cp_scenario *s = &r->scenario;

    *s = (cp_scenario){.profile = cp_option_text(options, "profile"),
                       .library = cp_option_text(options, "library"),
                       .shape.groups = 1,
                       .query = cp_query_best(CP_ALLREDUCE, 1)};
    s->query.filter = &r->policy.filter;
    if (cp_option_int(options, "nodes", 1, CP_MAX_NODES, &s->shape.nodes, err) ||
        cp_read_run_settings(options, &s->settings, err) ||
        cp_read_policy(options, &r->policy, err))
        return CP_ERR_INPUT;
    if (!cp_option_given(options, "table"))
        return cp_query_choose(cp_option_text(options, "algorithm"), NULL, CP_PICK_DEFAULT,
                               &s->query, err);
    s->query = cp_query_steered(&r->table, &r->steering);
    return cp_table_load(cp_option_text(options, "table"), &r->table, err);
}

/* A price is for a chip and an hour, or with "/node" for a node. An empty one is none. */
static cp_status read_price(const request *r, size_t index, cp_side *side, cp_error *err)
{
    char text[CP_NAME_SIZE];

    if (!item_at(cp_option_text(r->options, "price"), index, text, sizeof text) || !*text)
        return CP_OK;

    cp_phrase number = cp_phrase_of("%.*s", (int)strcspn(text, "/"), text);
    const char *unit = text + strlen(number.text);
    const bool per_node = cp_name_equal(unit, "/node");

    if (cp_parse_number(number.text, &side->price, err) != CP_OK || !(side->price > 0) ||
        (*unit && !per_node && !cp_name_equal(unit, "/chip")))
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: expected an hour's price above 0, such as 4.5 for a chip or 36/node, "
                       "found '%s'",
                       cp_option_name(r->options, "price").text, text);
    side->price /= per_node ? cp_chip_count(&r->scenario.platform->hardware) : 1;
    return CP_OK;
}

/* Two files may give their platforms one name, and then the later side is numbered. */
static void name_side(cp_scenario *s, const cp_side *earlier, size_t count)
{
    (void)snprintf(s->name, sizeof s->name, "%s", s->platform->name);
    for (size_t i = 0; i < count; i++)
        if (strcmp(earlier[i].name, s->platform->name) == 0)
            (void)snprintf(s->name, sizeof s->name, "%s (%d)", s->platform->name, (int)count + 1);
}

static cp_status add_side(request *r, const char *platform, cp_step_study *study, cp_error *err)
{
    const cp_warnings *warnings = cp_context_warnings(r->context);
    const bool search = cp_option_given(r->options, "search");
    cp_scenario *s = &r->scenario;
    cp_side *side = &study->sides[study->count];
    cp_status status = cp_lease_take(&r->lease, platform, err);

    if (status != CP_OK)
        return status;
    s->platform = r->lease.platform;
    if (study->count == 0)
        s->chips = s->shape.nodes * cp_chip_count(&s->platform->hardware);
    name_side(s, study->sides, study->count);
    if (read_price(r, study->count, side, err) != CP_OK)
        return CP_ERR_INPUT;
    if (study->table_name)
        cp_scenario_warn_of_table(s, &r->table, study->table_name, false, warnings);
    study->count++;
    status = cp_side_answer(s, &study->workload, search ? CP_LAYOUT_SEARCHED : CP_LAYOUT_GIVEN,
                            cp_option_text(r->options, "fix"), side);
    *err = side->refusal;
    return status == CP_ERR_INPUT ? CP_OK : status;
}

cp_status cp_step_study_open(cp_context *context, const cp_options *options, cp_step_study *study,
                             cp_error *err)
{
    const char *platforms = cp_option_text(options, "platform");
    request r = {.context = context, .options = options};
    char name[PATH_MAX];

    *study = (cp_step_study){.table_name = cp_option_text(options, "table")};
    if (check_combination(options, err) != CP_OK)
        return CP_ERR_INPUT;
    study->sides = calloc(count_items(platforms), sizeof *study->sides);
    if (!study->sides)
        return cp_out_of_memory(err);

    cp_status status = read_workload(&r, &study->workload, err);
    if (status == CP_OK)
        status = read_scenario(&r, err);
    if (status == CP_OK)
        status = cp_lease_open(context, options, CP_PLATFORM_ALONE, &r.lease, err);
    while (status == CP_OK && item_at(platforms, study->count, name, sizeof name))
        status = add_side(&r, name, study, err);
    if (status == CP_OK && !cp_best_side(study->sides, study->count, false, NULL))
        status = cp_step_study_check(study, err);
    cp_lease_close(&r.lease);
    cp_table_free(&r.table);
    cp_loaded_policy_free(&r.policy);
    return status;
}

void cp_step_study_free(cp_step_study *study)
{
    for (size_t i = 0; i < study->count; i++)
        free(study->sides[i].ranking.items);
    free(study->sides);
    cp_workload_free(&study->workload);
}

cp_status cp_step_study_check(const cp_step_study *study, cp_error *err)
{
    for (const cp_side *side = study->sides; side < study->sides + study->count; side++)
        if (!cp_side_answered(side))
            return cp_fail(err, CP_ERR_INPUT, "no answer for %s: %s", side->name,
                           side->refusal.message);
    return CP_OK;
}

/* Rows */

const char *cp_fits_word(const cp_step_memory *memory)
{
    static const char *const words[] = {"yes", "only just", "no", NULL};

    return words[cp_room_of(memory)];
}

static const char *const term_keys[CP_STEP_TERM_COUNT] = {"matmuls_ms",
                                                          "attention_ms",
                                                          "memory_traffic_ms",
                                                          "recomputation_ms",
                                                          "launch_ms",
                                                          "optimizer_ms",
                                                          "bubble_ms",
                                                          "tp_ms",
                                                          "cp_ms",
                                                          "ep_ms",
                                                          "pp_ms",
                                                          "dp_ms"};
static const char *const part_keys[CP_MEMORY_PART_COUNT] = {"weights_gib",   "gradients_gib",
                                                            "optimizer_gib", "activations_gib",
                                                            "logits_gib",    "buffers_gib"};

#define MAX_FIELDS 64
#define SIDE_FIELDS 3 /* that a side without an answer still has */

static cp_field field(const char *key, cp_cell cell)
{
    return (cp_field){{key, NULL}, cell};
}

static size_t add_figures(cp_field *fields, const cp_side *side, const cp_ranked_layout *ranked)
{
    const cp_step_prediction *p = &ranked->step;
    const cp_parallelism l = p->arranged.layout;
    const double gib = (double)CP_GIB;
    const cp_field figures[] = {
        field("tp", cp_cell_integer(l.tp)),
        field("pp", cp_cell_integer(l.pp)),
        field("vp", cp_cell_integer(l.vp)),
        field("cp", cp_cell_integer(l.cp)),
        field("ep", cp_cell_integer(l.ep)),
        field("dp", cp_cell_integer(l.dp)),
        field("sharding", cp_cell_text(cp_sharding_names[l.sharding])),
        field("recompute", cp_cell_text(cp_recompute_names[l.recompute])),
        field("micro_batch", cp_cell_integer(ranked->micro_batch)),
        field("predicted_ms", cp_cell_number(p->us / 1e3)),
        field("low_ms", cp_cell_number(p->low_us / 1e3)),
        field("high_ms", cp_cell_number(p->high_us / 1e3)),
        field("tokens_per_s", cp_cell_number(p->tokens_per_s)),
        field("mfu_percent", cp_cell_percent(p->mfu)),
        field("cost_per_million_tokens", cp_cell_number(cp_cost_per_million_tokens(side, p))),
        field("predicted_memory_gib", cp_cell_number(p->memory.bytes / gib)),
        field("low_memory_gib", cp_cell_number(p->memory.low_bytes / gib)),
        field("high_memory_gib", cp_cell_number(p->memory.high_bytes / gib)),
        field("capacity_gib", cp_cell_number(p->memory.capacity / gib)),
        field("fits", cp_cell_text(cp_fits_word(&p->memory))),
        field("communication_ms", cp_cell_number(p->communication_us / 1e3)),
    };
    size_t count = CP_COUNT(figures);

    memcpy(fields, figures, sizeof figures);
    for (int term = 0; term < CP_STEP_TERM_COUNT; term++)
        fields[count++] = field(term_keys[term], cp_cell_number(p->terms[term] / 1e3));
    for (int part = 0; part < CP_MEMORY_PART_COUNT; part++)
        fields[count++] = field(part_keys[part], cp_cell_number(p->memory.parts[part] / gib));
    fields[count++] = field("profile", cp_cell_text(p->profile));
    fields[count++] = field("basis", cp_cell_text(cp_basis_name(p->basis)));
    return count;
}

/* rank counts from 1, and is 0 outside a ranking. Only a side's first row has trainers' settings.
 */
static void write_row(cp_output *out, const char *key, const cp_side *side, size_t rank)
{
    static const char *const trainer_keys[CP_TRAINER_COUNT] = {"megatron", "torchtitan"};
    static const char *const note_keys[CP_TRAINER_COUNT] = {"megatron_note", "torchtitan_note"};
    const cp_ranked_layout *ranked = rank ? &side->ranking.items[rank - 1] : &side->chosen;
    const bool answered = cp_side_answered(side);
    const cp_layout_text layout = cp_format_ranked(ranked);
    cp_trainer_settings settings[CP_TRAINER_COUNT];
    cp_field fields[MAX_FIELDS] = {
        field("platform", cp_cell_text(side->name)),
        field("nodes", side->nodes ? cp_cell_integer(side->nodes) : cp_cell_empty()),
        field("chips", side->nodes ? cp_cell_integer(side->chips) : cp_cell_empty()),
        field("rank", rank ? cp_cell_integer((int64_t)rank) : cp_cell_empty()),
        field("tie", rank ? cp_cell_bool(rank <= side->ranking.ties && side->ranking.ties > 1)
                          : cp_cell_empty()),
        field("layout", cp_cell_text(layout.text))};
    size_t count = SIDE_FIELDS + 3;

    count += add_figures(fields + count, side, ranked);
    for (size_t i = SIDE_FIELDS; i < count && !answered; i++)
        fields[i].cell = cp_cell_empty();
    fields[count++] = field(
        "note", cp_cell_text(answered ? cp_layout_doubt(&ranked->step) : side->refusal.message));
    for (cp_trainer t = 0; t < CP_TRAINER_COUNT; t++) {
        *settings[t].flags = *settings[t].caveats = '\0';
        settings[t].obstacle = NULL;
        if (answered && side->runs_nccl && rank <= 1)
            settings[t] = cp_trainer_settings_of(t, &side->recipe, ranked);
        fields[count++] = field(trainer_keys[t], cp_cell_text(settings[t].flags));
    }
    for (cp_trainer t = 0; t < CP_TRAINER_COUNT; t++)
        fields[count++] =
            field(note_keys[t],
                  cp_cell_text(settings[t].obstacle ? settings[t].obstacle : settings[t].caveats));
    cp_output_fields(out, key, fields, count);
}

void cp_write_steps(cp_output *out, const char *key, const cp_side *sides, size_t count,
                    bool ranked)
{
    for (const cp_side *side = sides; side < sides + count; side++) {
        const size_t layouts = ranked ? side->ranking.count : 0;

        if (layouts == 0)
            write_row(out, key, side, 0);
        for (size_t rank = 1; rank <= layouts && !cp_output_failed(out); rank++)
            write_row(out, key, side, rank);
    }
}
