#include "cli/print/suspects.h"

#include <stdlib.h>
#include <string.h>

#define MOST_SHOWN 20

static void list_suspects(cp_output *out, const cp_suspects *suspects, size_t count)
{
    static const cp_column columns[] = {{"host", "suspect"}, {"other_host", "path to"},
                                        {"rank", "rank"},    {"symptom", "symptom"},
                                        {"drain", NULL},     {"evidence", "evidence"}};

    cp_output_list(out, "suspects", columns, CP_COUNT(columns));
    for (size_t i = 0; i < count; i++) {
        const cp_suspect *s = &suspects->items[i];
        const cp_cell rank = s->rank == CP_NO_RANK ? cp_cell_empty() : cp_cell_integer(s->rank);

        cp_output_row(out, (const cp_cell[]){cp_cell_text(s->host), cp_cell_text(s->other_host),
                                             rank, cp_cell_text(s->symptom), cp_cell_bool(s->drain),
                                             cp_cell_text(s->evidence)});
    }
}

static void tell_suspects(cp_output *out, const cp_suspects *suspects, const char *nodes,
                          const char *doubted)
{
    const bool all = suspects->count <= MOST_SHOWN || cp_output_is_page(out);
    bool left_out = false;

    list_suspects(out, suspects, all ? suspects->count : MOST_SHOWN);
    if (!all)
        cp_output_paragraph(out, "--format json lists all %zu suspects.", suspects->count);
    if (*nodes) {
        cp_output_paragraph(out, "To drain the hosts that are shown to be faulty:");
        cp_output_command(out, "scontrol update NodeName=%s State=DRAIN Reason=collplan", nodes);
    }
    if (strcmp(doubted, nodes) != 0) {
        cp_output_paragraph(
            out, "To look at every suspect host, including those that are not shown to be faulty:");
        cp_output_command(out, "scontrol show node %s", doubted);
    }
    for (size_t i = 0; i < suspects->count; i++) {
        const cp_suspect *s = &suspects->items[i];

        left_out |= s->drain && s->host && !cp_is_plain_host_name(s->host);
    }
    if (left_out)
        cp_output_paragraph(out, "No command is given for hosts whose names a shell or Slurm could "
                                 "read as something else.");
}

cp_status cli_print_suspects(cp_output *out, const cp_suspects *suspects, cp_error *err)
{
    const cp_format format = cp_output_format(out);
    char *nodes = NULL, *doubted = NULL;
    cp_status status = cp_suspects_host_list(suspects, true, &nodes, err);

    if (status == CP_OK)
        status = cp_suspects_host_list(suspects, false, &doubted, err);
    if (status == CP_OK && format == CP_FORMAT_JSON) {
        const cp_field lists[] = {{{"faulty", NULL}, cp_cell_text(nodes)},
                                  {{"suspect", NULL}, cp_cell_text(doubted)}};

        list_suspects(out, suspects, suspects->count);
        cp_output_record(out, "node_lists", lists, CP_COUNT(lists));
    } else if (status == CP_OK && format == CP_FORMAT_TABLE && suspects->count > 0) {
        tell_suspects(out, suspects, nodes, doubted);
    }
    free(nodes);
    free(doubted);
    return status;
}
