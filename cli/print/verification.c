#include "cli/print/verification.h"

#include <math.h>
#include <string.h>

cp_phrase cli_curve_title(const cp_measurement *row)
{
    return cp_phrase_of("%.120s: %s, %s, %s%s%s%s", *row->source ? row->source : row->file,
                        cp_collective_name(row->collective), cp_counted(row->nodes, "node").text,
                        cp_counted(row->ranks, "rank").text,
                        row->groups > 1 ? cp_phrase_of(", %d groups", row->groups).text : "",
                        *row->settings ? ", with " : "", row->settings);
}

static void print_row(cp_output *out, const cp_checked_row *checked)
{
    const cp_measurement *row = checked->row;
    const bool table = cp_output_format(out) == CP_FORMAT_TABLE;
    const bool other = !table || checked->beaten;
    const cp_text pair = cp_pair_name(checked->candidate);
    const cp_text best = cp_pair_name(checked->best);
    const cp_field fields[] = {
        {{"source", NULL}, cp_cell_text(*row->source ? row->source : row->file)},
        {{"nodes", NULL}, cp_cell_integer(row->nodes)},
        {{"ranks", NULL}, cp_cell_integer(row->ranks)},
        {{"groups", NULL}, cp_cell_integer(row->groups)},
        {{"collective", NULL}, cp_cell_text(cp_collective_name(row->collective))},
        {{"bytes", "size"}, cp_cell_size(row->bytes)},
        {{NULL, "priced as"}, cp_cell_text(pair.text)},
        {{"chosen_algorithm", NULL}, cp_cell_text(checked->candidate.algorithm->name)},
        {{"chosen_protocol", NULL}, cp_cell_text(cp_protocol_name(checked->candidate.protocol))},
        {{"chosen_channels", NULL}, cp_cell_integer(checked->candidate.channels)},
        {{"time_us", "measured"}, cp_cell_time(row->time_us)},
        {{"predicted_us", "predicted"}, cp_cell_time(checked->predicted_us)},
        {{"low_us", NULL}, cp_cell_time(checked->low_us)},
        {{"high_us", NULL}, cp_cell_time(checked->high_us)},
        {{"error_percent", "error"}, cp_cell_percent(checked->error)},
        {{"basis", "basis"}, cp_cell_text(cp_basis_name(checked->basis))},
        {{"best", "predicted best"}, cp_cell_text(other ? best.text : "")},
        {{"best_gain_percent", "by"}, cp_cell_percent(other ? checked->best_gain : NAN)},
        {{"flag", "flag"}, cp_cell_text(cp_point_flag_name(checked->flag))},
        {{"settings", NULL}, cp_cell_text(row->settings)},
    };

    cp_output_fields(out, cp_output_format(out) == CP_FORMAT_CSV ? NULL : "rows", fields,
                     CP_COUNT(fields));
}

static void print_curve(cp_output *out, const cp_checked_curve *curve, bool inconclusive)
{
    const cp_measurement *row = curve->rows->row;
    const cp_measurement *last = curve->rows[curve->count - 1].row;
    const bool one_choice =
        strcmp(row->algorithm, last->algorithm) == 0 && strcmp(row->protocol, last->protocol) == 0;
    const char *failure = inconclusive    ? "cannot tell"
                          : curve->slower ? "fail: slower"
                                          : "fail: faster";
    const cp_field fields[] = {
        {{"source", "run"}, cp_cell_text(*row->source ? row->source : row->file)},
        {{"collective", "collective"}, cp_cell_text(cp_collective_name(row->collective))},
        {{"nodes", "nodes"}, cp_cell_integer(row->nodes)},
        {{"ranks", "ranks"}, cp_cell_integer(row->ranks)},
        {{"groups", NULL}, cp_cell_integer(row->groups)},
        {{"algorithm", "algorithm"}, cp_cell_text(one_choice ? row->algorithm : "various")},
        {{"protocol", "protocol"}, cp_cell_text(one_choice ? row->protocol : "various")},
        {{"channels", "channels"},
         row->channels ? cp_cell_integer(row->channels) : cp_cell_empty()},
        {{"profile", NULL}, cp_cell_text(curve->comm.profile->name)},
        {{"median_error_percent", "median"}, cp_cell_percent(curve->error.median)},
        {{"p90_error_percent", "p90"}, cp_cell_percent(curve->error.p90)},
        {{"large_error_percent", "large"}, cp_cell_percent(curve->large_error)},
        {{"passed", NULL}, cp_cell_bool(curve->passed)},
        {{NULL, "result"}, cp_cell_text(curve->passed ? "pass" : failure)},
        {{"settings", "settings"}, cp_cell_text(row->settings)},
    };

    cp_output_fields(out, "runs", fields, CP_COUNT(fields));
}

static cp_phrase winner_name(const cp_checked_row *winner)
{
    return cp_phrase_of("%s%s", cp_pair_name(winner->candidate).text,
                        winner->row->channels ? cp_phrase_of(" x%d", winner->row->channels).text
                                              : "");
}

static void print_picks(cp_output *out, const cp_verification *result)
{
    static const cp_column columns[] = {{"collective", "collective"},
                                        {"nodes", "nodes"},
                                        {"ranks", "ranks"},
                                        {"groups", NULL},
                                        {"bytes", "size"},
                                        {"candidates", "measured"},
                                        {"predicted_winner", "predicted winner"},
                                        {"measured_winner", "measured winner"},
                                        {"agreed", "same"},
                                        {"cost_percent", "cost"}};

    if (result->regret.picks == 0 && cp_output_format(out) == CP_FORMAT_TABLE)
        return;
    cp_output_list(out, "winners", columns, CP_COUNT(columns));
    for (size_t i = 0; i < result->regret.picks; i++) {
        const cp_pick_check *pick = &result->picks[i];
        const cp_measurement *row = pick->measured_winner->row;
        const cp_phrase predicted = winner_name(pick->predicted_winner);
        const cp_phrase measured = winner_name(pick->measured_winner);

        cp_output_row(out,
                      (const cp_cell[]){cp_cell_text(cp_collective_name(row->collective)),
                                        cp_cell_integer(row->nodes), cp_cell_integer(row->ranks),
                                        cp_cell_integer(row->groups), cp_cell_size(row->bytes),
                                        cp_cell_integer(pick->candidates),
                                        cp_cell_text(predicted.text), cp_cell_text(measured.text),
                                        cp_cell_bool(pick->agreed), cp_cell_percent(pick->cost)});
    }
}

static void print_summary(cp_output *out, const cp_verification *result)
{
    const bool compared = result->regret.picks > 0;
    const cp_phrase winners =
        compared ? cp_phrase_of("%zu of %zu", result->regret.agreed, result->regret.picks)
                 : cp_phrase_of("not known: no size was measured with two candidates");
    const cp_field fields[] = {
        {{"rows", "rows"}, cp_cell_integer((int64_t)result->row_count)},
        {{"flagged_rows", "flagged, and not counted"},
         cp_cell_integer((int64_t)result->flagged_rows)},
        {{"median_error_percent", "median error"}, cp_cell_percent(result->error.median)},
        {{"p90_error_percent", "90th-percentile error"}, cp_cell_percent(result->error.p90)},
        {{"in_range_percent", "within the predicted range"},
         cp_cell_percent(result->share_in_range)},
        {{"winners_compared", NULL}, cp_cell_integer((int64_t)result->regret.picks)},
        {{"winners_agreed", NULL}, cp_cell_integer((int64_t)result->regret.agreed)},
        {{NULL, "predicted winner won"}, cp_cell_text(winners.text)},
        {{"mean_cost_percent", "mean cost of following it"},
         cp_cell_percent(compared ? result->regret.mean : NAN)},
        {{"worst_cost_percent", "worst cost"},
         cp_cell_percent(compared ? result->regret.worst : NAN)},
        {{"tolerance_percent", "tolerance"}, cp_cell_percent(result->tolerance)},
        {{"wrong_runs", NULL}, cp_cell_integer((int64_t)result->wrong_runs)},
        {{"passed", "passed"}, cp_cell_bool(result->passed)},
        {{"inconclusive", NULL}, cp_cell_bool(result->inconclusive)},
    };

    cp_output_record(out, "summary", fields, CP_COUNT(fields));
}

void cli_print_verification(cp_output *out, const cp_verification *result)
{
    for (size_t i = 0; i < result->curve_count; i++) {
        const cp_checked_curve *curve = &result->curves[i];

        for (size_t k = 0; k < curve->count; k++) {
            if (k == 0)
                cp_output_heading(out, "%s; profile %s", cli_curve_title(curve->rows->row).text,
                                  curve->comm.profile->name);
            print_row(out, &curve->rows[k]);
        }
    }
    if (cp_output_format(out) == CP_FORMAT_CSV)
        return;
    for (size_t i = 0; i < result->curve_count; i++)
        print_curve(out, &result->curves[i], result->inconclusive);
    print_picks(out, result);
    print_summary(out, result);
}
