#include "cli/print/whatif/sides.h"

#include <math.h>
#include <string.h>

#include "policy/search/launch.h"

#define LAYOUTS_SHOWN 12

cp_text cli_speedup(double before_us, double after_us)
{
    cp_text text = {""};
    double ratio = before_us / after_us;

    if (isfinite(ratio))
        (void)snprintf(text.text, sizeof text.text, "%ld.%02ldx", lround(100 * ratio) / 100,
                       lround(100 * ratio) % 100);
    return text;
}

cp_phrase cli_time_range(double low_us, double high_us)
{
    if (!(high_us > 0))
        return (cp_phrase){""};
    return cp_phrase_of("%s to %s", cp_format_time(low_us).text, cp_format_time(high_us).text);
}

cp_phrase cli_as_fast_as(double before_us, double after_us)
{
    if (!(fabs(before_us / after_us - 1) >= 0.005))
        return (cp_phrase){"as fast as"};
    return before_us > after_us
               ? cp_phrase_of("%s as fast as", cli_speedup(before_us, after_us).text)
               : cp_phrase_of("%s as slow as", cli_speedup(after_us, before_us).text);
}

static cp_text size_of(double bytes)
{
    return cp_format_size((uint64_t)cp_min(bytes, 1e18));
}

/* Conclusions */

static void warn_of_memory(cp_output *out, const cp_side *side)
{
    const cp_step_memory *m = &side->chosen.step.memory;
    const cp_room room = cp_room_of(m);
    const char *verdict = room == CP_ROOM_TIGHT        ? "only just fits"
                          : m->low_bytes > m->capacity ? "does not fit"
                                                       : "may not fit";

    if (room == CP_ROOM_UNKNOWN)
        cp_output_paragraph(out, "%s states no accelerator.memory, so the layout may not fit.",
                            side->name);
    else if (room != CP_ROOM_AMPLE)
        cp_output_paragraph(out, "On %s the layout %s: it needs %s (%s to %s) of %s.", side->name,
                            verdict, size_of(m->bytes).text, size_of(m->low_bytes).text,
                            size_of(m->high_bytes).text, size_of(m->capacity).text);
}

static void conclude_one(cp_output *out, const cp_side *side)
{
    const cp_step_prediction *p = &side->chosen.step;
    const double cost = cp_cost_per_million_tokens(side, p);

    cp_output_paragraph(
        out, "A step takes %s (%s) on %s of %s: %.0f tokens a second, at an MFU of %.0f%%%s.",
        cp_format_time(p->us).text, cli_time_range(p->low_us, p->high_us).text,
        cp_counted(side->chips, "chip").text, side->name, p->tokens_per_s, 100 * p->mfu,
        isnan(cost)
            ? ""
            : cp_phrase_of(". A million tokens cost %s", cp_format_number(cost, 3).text).text);
}

static const char *overlap(const cp_side *a, const cp_side *b, bool by_cost)
{
    return cp_sides_overlap(a, b, by_cost) ? " Their ranges overlap, so only runs can settle it."
                                           : "";
}

static void conclude_cost(cp_output *out, const cp_side *sides, size_t count)
{
    const cp_side *best = cp_best_side(sides, count, true, NULL);
    const cp_side *next = cp_best_side(sides, count, true, best);
    bool all_fit = true;

    for (const cp_side *side = sides; side < sides + count; side++)
        all_fit &= !cp_side_answered(side) || side->chosen.step.memory.fits;
    if (best && next)
        cp_output_paragraph(
            out, "%s is the cheapest%s: a million tokens cost %s, against %s on %s.%s", best->name,
            best->chosen.step.memory.fits && !all_fit ? " that fits" : "",
            cp_format_number(cp_cost_per_million_tokens(best, &best->chosen.step), 3).text,
            cp_format_number(cp_cost_per_million_tokens(next, &next->chosen.step), 3).text,
            next->name, overlap(best, next, true));
}

void cli_conclude_sides(cp_output *out, const cp_side *sides, size_t count)
{
    const cp_side *best = cp_best_side(sides, count, false, NULL);
    const cp_side *next = cp_best_side(sides, count, false, best);

    if (!next) {
        conclude_one(out, best);
    } else {
        cp_output_paragraph(out, "On %s, %s takes %s a step, which is %s %s at %s.%s",
                            cp_counted(best->chips, "chip").text, best->name,
                            cp_format_time(best->chosen.step.us).text,
                            cli_as_fast_as(next->chosen.step.us, best->chosen.step.us).text,
                            next->name, cp_format_time(next->chosen.step.us).text,
                            overlap(best, next, false));
        conclude_cost(out, sides, count);
    }
    for (const cp_side *side = sides; side < sides + count; side++) {
        if (!cp_side_answered(side))
            cp_output_paragraph(out, "%s has no answer: %s.", side->name, side->refusal.message);
        else if (!side->ranking.count)
            warn_of_memory(out, side);
    }
}

static void offer(cp_output *out, const char *what, const cp_ranked_layout *other,
                  const cp_ranked_layout *best)
{
    if (other)
        cp_output_paragraph(out, "The fastest %s is %s, at %s (%.0f%% slower).", what,
                            cp_format_ranked(other).text, cp_format_time(other->step.us).text,
                            100 * (other->step.us / best->step.us - 1));
}

void cli_conclude_ranking(cp_output *out, const cp_side *side)
{
    const cp_ranking *ranking = &side->ranking;
    const cp_ranked_layout *best = ranking->items;
    const cp_ranked_layout *roomy = cp_fastest_safe_layout(ranking, false);
    const cp_ranked_layout *covered = cp_fastest_safe_layout(ranking, true);
    const char *doubt = cp_layout_doubt(&best->step);

    if (!ranking->by_step) {
        cp_output_paragraph(out,
                            "On %s the layout that communicates least is %s, for %s a step. "
                            "Compute is not counted, so it need not be the fastest.",
                            side->name, cp_format_ranked(best).text,
                            cp_format_time(best->communication.us).text);
        return;
    }
    cp_output_paragraph(
        out, "On %s the fastest of %zu layouts that fit is predicted to be %s, at %s a step. %s",
        side->name, ranking->count, cp_format_ranked(best).text, cp_format_time(best->step.us).text,
        ranking->ties > 1
            ? cp_phrase_of(
                  "It is tied with %s within %.0f%%, which the model cannot tell apart, so "
                  "try several.",
                  cp_counted((int)ranking->ties - 1, "other").text, 100 * CP_LAYOUT_TIE)
                  .text
            : "No other is tied with it.");
    if (*doubt)
        cp_output_paragraph(out,
                            "No run covers it, so take it as a starting point: %s. Time a few "
                            "layouts and give them to 'collplan calibrate'.",
                            doubt);
    warn_of_memory(out, side);
    if (ranking->brief)
        return;
    if (roomy != best && roomy != covered)
        offer(out, "with memory to spare", roomy, best);
    if (covered != best)
        offer(out, "that runs cover, with memory to spare,", covered, best);
}

/* Tables */

static cp_field shown(const char *title, cp_cell cell)
{
    return (cp_field){{NULL, title}, cell};
}

static void print_side(cp_output *out, const cp_side *side)
{
    const cp_step_prediction *p = &side->chosen.step;
    const cp_phrase range = cli_time_range(p->low_us, p->high_us);
    const cp_field fields[] = {
        shown("Platform", cp_cell_text(side->name)),
        shown("Nodes", cp_cell_integer(side->nodes)),
        shown("Step", cp_cell_time(p->us)),
        shown("Range", cp_cell_text(range.text)),
        shown("Tokens/s", cp_cell_integer(llround(p->tokens_per_s))),
        shown("MFU", cp_cell_percent(p->mfu)),
        shown("Cost/M tokens", cp_cell_number(cp_cost_per_million_tokens(side, p))),
        shown("Memory", cp_cell_size((uint64_t)cp_min(p->memory.bytes, 1e18))),
        shown("Fits", cp_cell_text(cp_fits_word(&p->memory))),
        shown("Basis", cp_cell_text(cp_basis_name(p->basis))),
    };

    cp_output_fields(out, "sides", fields, CP_COUNT(fields));
}

/* Prints a row for each term of the time, or each part of the memory, and a column for each side.
 */
static void print_breakdown(cp_output *out, const cp_side *sides, size_t count, bool memory)
{
    for (int row = 0; row < (memory ? (int)CP_MEMORY_PART_COUNT : (int)CP_STEP_TERM_COUNT); row++) {
        const cp_phrase name =
            cp_phrase_of("%s%s", memory ? cp_memory_part_names[row] : cp_step_term_names[row],
                         !memory && row >= CP_STEP_TP ? " (exposed communication)" : "");
        cp_field fields[1 + 2 * CP_MAX_SIDES] = {
            shown(memory ? "Memory of the fullest rank" : "Where the time goes",
                  cp_cell_text(name.text))};
        size_t used = 1;
        double sum = 0;

        for (const cp_side *side = sides; side < sides + count; side++) {
            const cp_step_prediction *p = &side->chosen.step;
            const double value = memory ? cp_min(p->memory.parts[row], 1e18) : p->terms[row];

            if (!cp_side_answered(side))
                continue;
            sum += value;
            fields[used++] =
                shown(side->name, memory ? cp_cell_size((uint64_t)value) : cp_cell_time(value));
            if (!memory)
                fields[used++] = shown("Share", cp_cell_percent(value / p->us));
        }
        if (sum > 0)
            cp_output_fields(out, memory ? "memory" : "terms", fields, used);
    }
}

void cli_print_sides(cp_output *out, const cp_side *sides, size_t count)
{
    if (cp_output_format(out) != CP_FORMAT_TABLE)
        return;
    for (const cp_side *side = sides; side < sides + count; side++)
        if (cp_side_answered(side))
            print_side(out, side);
    print_breakdown(out, sides, count, false);
    print_breakdown(out, sides, count, true);
    for (const cp_side *side = sides; side < sides + count; side++) {
        const char *doubt = cp_layout_doubt(&side->chosen.step);

        if (cp_side_answered(side))
            cp_output_paragraph(
                out, "%s: %s%s.%s", side->name, cp_format_ranked(&side->chosen).text,
                side->accelerators > side->chips
                    ? cp_phrase_of(", on the %d cores of its chips", side->accelerators).text
                    : "",
                *doubt ? cp_phrase_of(" The range is wide because %s.", doubt).text : "");
    }
}

static void print_layout(cp_output *out, const cp_side *side, size_t index)
{
    const cp_ranking *ranking = &side->ranking;
    const cp_ranked_layout *ranked = &ranking->items[index];
    const cp_step_prediction *p = &ranked->step;
    const cp_parallelism l = p->arranged.layout;
    const bool step = ranking->by_step;
    const cp_phrase rank =
        cp_phrase_of("%s%zu", ranking->ties > 1 && index < ranking->ties ? "=" : "", index + 1);
    const cp_field fields[] = {
        shown("Rank", cp_cell_numeral(rank.text)),
        shown("TP", cp_cell_integer(l.tp)),
        shown("PP", cp_cell_integer(l.pp)),
        shown(step ? "VP" : NULL, cp_cell_integer(l.vp)),
        shown(step ? "CP" : NULL, cp_cell_integer(l.cp)),
        shown(side->recipe.model.experts ? "EP" : NULL, cp_cell_integer(l.ep)),
        shown("DP", cp_cell_integer(l.dp)),
        shown("Sharding", cp_cell_text(cp_sharding_names[l.sharding])),
        shown(step ? "Recompute" : NULL, cp_cell_text(cp_recompute_names[l.recompute])),
        shown(step ? "Micro" : NULL, cp_cell_integer(ranked->micro_batch)),
        shown(step ? "Step" : NULL, cp_cell_time(p->us)),
        shown(step ? "MFU" : NULL, cp_cell_percent(p->mfu)),
        shown(ranking->brief ? "Comm." : NULL, cp_cell_time(ranked->communication.us)),
        shown(step ? "Memory" : "State",
              cp_cell_size((uint64_t)cp_min(step ? p->memory.bytes : ranked->state_bytes, 1e18))),
        shown(step ? "Fits" : NULL, cp_cell_text(cp_fits_word(&p->memory))),
        shown("Basis", cp_cell_text(cp_basis_name(step ? p->basis : ranked->communication.basis))),
    };

    cp_output_fields(out, "layouts", fields, CP_COUNT(fields));
}

void cli_print_ranking(cp_output *out, const cp_side *side)
{
    const cp_ranking *ranking = &side->ranking;

    if (cp_output_format(out) != CP_FORMAT_TABLE)
        return;
    cp_output_paragraph(out, "The best layouts on %s:", side->name);
    for (size_t i = 0; i < ranking->count && i < LAYOUTS_SHOWN; i++)
        print_layout(out, side, i);
    cp_output_paragraph(
        out, "--format csv lists all %zu, and %zu more are too large for memory. %s",
        ranking->count, ranking->too_large,
        ranking->by_step
            ? "= marks a tie. A layout only just fits if the top of its memory's range does not."
            : "State is weights, gradients and optimizer; activations and caches need more.");
}

void cli_print_launch(cp_output *out, const cp_side *side)
{
    if (!side->runs_nccl) {
        cp_output_paragraph(out, "%s does not run Megatron-LM or torchtitan as they are.",
                            side->name);
        return;
    }
    for (cp_trainer t = 0; t < CP_TRAINER_COUNT; t++) {
        cp_trainer_settings s = cp_trainer_settings_of(t, &side->recipe, &side->chosen);
        const cp_ranked_layout *other = cp_fastest_for_trainer(t, &side->recipe, &side->ranking);

        if (!s.obstacle) {
            cp_output_paragraph(out, "That layout on %s, for %s:", side->name, cp_trainer_names[t]);
        } else if (!other) {
            cp_output_paragraph(out, "%s cannot express that layout on %s: %s.",
                                cp_trainer_names[t], side->name, s.obstacle);
            continue;
        } else {
            cp_output_paragraph(
                out,
                "%s cannot express that layout on %s: %s. The fastest that it can is "
                "%s, at %s%s:",
                cp_trainer_names[t], side->name, s.obstacle, cp_format_ranked(other).text,
                cp_format_time(other->step.us).text,
                cp_room_of(&other->step.memory) == CP_ROOM_TIGHT ? ", which only just fits" : "");
            s = cp_trainer_settings_of(t, &side->recipe, other);
        }
        cp_output_command(out, "%s", s.flags);
        if (*s.caveats)
            cp_output_paragraph(out, "%s", s.caveats);
    }
    if (side->ranking.count)
        cp_output_paragraph(out, "For the settings of another layout, use --layout with --launch.");
}
