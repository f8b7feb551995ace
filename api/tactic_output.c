/* The rows that answer a study of all-reduce tactics. */
#include <math.h>
#include <string.h>

#include "api/tactic.h"
#include "policy/tactic/explain.h"

static const char *const deciders[] = {[CP_BY_MODEL] = "model",
                                       [CP_BY_CACHE] = "cache",
                                       [CP_BY_FALLBACK] = "fallback",
                                       [CP_BY_PIN] = "pin",
                                       [CP_BY_USER] = "forced"};

void cp_tactic_cells(const cp_tactic_query *query, const char *algorithm, cp_tactic tactic,
                     const cp_tactic_option *option, const char *library, const char *note,
                     cp_cell cells[CP_QUESTION_COLUMNS + CP_ANSWER_COLUMNS])
{
    const cp_comm *comm = query->comm;
    const cp_cell question[CP_QUESTION_COLUMNS] = {
        cp_cell_text(comm->platform->name),
        cp_cell_integer(comm->topology.shape.nodes),
        cp_cell_integer(comm->topology.shape.ranks),
        cp_cell_integer(comm->topology.shape.groups),
        cp_cell_text(cp_collective_name(CP_ALLREDUCE)),
        cp_cell_text(algorithm),
        cp_cell_empty(),
        cp_cell_empty(),
        cp_cell_size(query->bytes),
        cp_cell_text(library),
        cp_cell_text(comm->tactics->name),
    };
    cp_prediction prediction = option ? option->prediction : (cp_prediction){0};

    if (option) {
        double scale = cp_tactic_time(option) / prediction.cost.us;

        prediction.cost.us *= scale;
        prediction.low_us *= scale;
        prediction.high_us *= scale;
    }
    memcpy(cells, question, sizeof question);
    cp_answer_cells(option ? &prediction : NULL, note, cells + CP_QUESTION_COLUMNS);
    if (option)
        cells[CP_QUESTION_COLUMNS] = cp_cell_text(cp_tactic_name(tactic));
}

/* failure is NULL unless the choice failed. */
static void write_choice(cp_output *out, const char *key, const cp_tactic_query *query,
                         const cp_tactic_choice *choice, const char *failure)
{
    const cp_tactic_option *option = failure ? NULL : &choice->options[choice->chosen];
    double us = option ? cp_tactic_time(option) : NAN;
    double usual_us = cp_tactic_time(&choice->options[choice->usual]);
    cp_text library = cp_tactic_library(query);
    cp_caveats modelled = cp_answer_note(query->comm, "");
    const char *basis = !option                 ? NULL
                        : option->cached_us > 0 ? "measured"
                                                : cp_basis_name(option->prediction.basis);
    const cp_field own[] = {
        {{"tokens", "Tokens"}, cp_cell_integer(query->tokens)},
        {{"hidden", NULL}, cp_cell_integer(query->hidden)},
        {{"dtype", NULL}, cp_cell_text(query->policy.job.dtype)},
        {{"fusion", NULL}, cp_cell_text(cp_fusion_name(query->fusion))},
        {{"launch", NULL}, cp_cell_text(query->graph ? "graph" : "eager")},
        {{NULL, "Size"}, cp_cell_size(query->bytes)},
        {{NULL, "Tactic"}, cp_cell_text(option ? cp_tactic_name(choice->chosen) : NULL)},
        {{NULL, "Time"}, cp_cell_time(us)},
        {{"decided_by", "By"}, cp_cell_text(option ? deciders[choice->by] : NULL)},
        {{"tied_with", "Tied with"},
         cp_cell_text(option ? cp_tactic_tied_with(query, choice) : NULL)},
        {{"output_window", NULL}, cp_cell_bool(choice->window)},
        {{"default_tactic", "Default"}, cp_cell_text(cp_tactic_name(choice->usual))},
        {{"default_us", "Its time"}, cp_cell_time(usual_us)},
        {{"gain_percent", "Gain"}, cp_cell_percent(usual_us / us - 1)},
        {{NULL, "Basis"}, cp_cell_text(basis)},
        {{NULL, "Note"}, cp_cell_text(failure)},
    };
    cp_cell cells[CP_QUESTION_COLUMNS + CP_ANSWER_COLUMNS];
    cp_field fields[CP_COUNT(cells) + CP_COUNT(own)];

    cp_tactic_cells(query, query->forced ? cp_tactic_name(query->tactic) : "auto", choice->chosen,
                    option, library.text, failure ? failure : modelled.text, cells);
    for (size_t i = 0; i < CP_COUNT(cells); i++)
        fields[i] = (cp_field){{cp_prediction_columns[i].key, NULL}, cells[i]};
    memcpy(fields + CP_COUNT(cells), own, sizeof own);
    cp_output_fields(out, key, fields, CP_COUNT(fields));
}

cp_status cp_write_tactics(cp_output *out, const char *key, const cp_tactic_study *study,
                           cp_tactic_summary *summary, cp_error *err)
{
    size_t failures = 0;

    *summary = (cp_tactic_summary){0};
    for (size_t i = 0; i < study->token_count; i++) {
        const cp_tactic_query sized = cp_tactic_at_tokens(&study->query, study->tokens[i]);
        cp_tactic_choice choice = {0};
        cp_error why;
        const bool failed = cp_tactic_choose(&sized, &choice, &why) != CP_OK;

        write_choice(out, key, &sized, &choice, failed ? why.message : NULL);
        cp_tactic_note_rules(&choice, &summary->rules);
        summary->windows += choice.window;
        if (failed && failures++ == 0)
            cp_error_set(err, "at %s: %s", cp_counted(sized.tokens, "token").text, why.message);
    }

    /* A sweep of one tactic is expected to run past its limits. */
    const bool excused =
        study->query.forced && study->usual_tokens && failures < study->token_count;
    return failures && !excused ? CP_ERR_INPUT : CP_OK;
}
