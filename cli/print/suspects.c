#include "cli/print/suspects.h"

#include <stdlib.h>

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

static void tell_suspects(cp_output *out, const cp_suspects *suspects, const char *nodes)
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
    char *nodes = NULL;
    const cp_status status = cp_suspects_drain_list(suspects, &nodes, err);

    if (status != CP_OK)
        return status;
    if (cp_output_format(out) == CP_FORMAT_JSON) {
        list_suspects(out, suspects, suspects->count);
        cp_output_record(out, "drain", &(const cp_field){{"nodes", NULL}, cp_cell_text(nodes)}, 1);
    } else if (cp_output_format(out) == CP_FORMAT_TABLE && suspects->count > 0) {
        tell_suspects(out, suspects, nodes);
    }
    free(nodes);
    return CP_OK;
}
