#include "policy/tune/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/candidate.h"

#define NINE_IN_TEN 1.645 /* standard errors */
#define LEAST_GAIN 0.01

static cp_step_estimate time_step(cp_contender contender)
{
    cp_step_estimate step = {0};

    for (size_t i = 0; i < contender.setup->study->job->count; i++) {
        const cp_tune_call call = cp_setup_call(contender.setup, i);
        const cp_time_estimate time = cp_contender_time(contender, i);
        const double us = call.count * time.us;
        double faster = exp(NINE_IN_TEN * sqrt(time.variance));
        double slower = faster;
        cp_prediction p;
        cp_error unused;

        if (!time.nearest &&
            cp_pick_outcome(&contender.setup->estimators[call.kind].comm, call.collective,
                            call.bytes, time.pick, &p, &unused) == CP_OK) {
            faster = cp_max(faster, p.cost.us / p.low_us);
            slower = cp_max(slower, p.high_us / p.cost.us);
        }
        step.us += us;
        step.low_us += us / faster;
        step.high_us += us * slower;
        step.measured += time.nearest ? us : 0;
    }
    step.measured /= step.us;
    return step;
}

/* Names the settings that one variant has and another lacks, or else its bucket size. */
static cp_phrase name_change(const cp_variant *before, const cp_variant *after)
{
    cp_run_settings_text added = after->settings;
    cp_run_settings_text setting;

    if (after->bucket > 1)
        return cp_phrase_of("data-parallel buckets %d times as large", after->bucket);
    for (const char *text = before->settings.text; cp_next_setting(&text, &setting);)
        cp_run_settings_drop(&added, setting.text);
    return cp_phrase_of("%s", added.text);
}

static cp_tune_change describe(const cp_tune_verdict *verdict, cp_contender before,
                               cp_contender after, cp_gain gain)
{
    const double scale = time_step(before).us / verdict->by_default.us;

    return (cp_tune_change){before.setup == after.setup
                                ? (cp_phrase){"the tuner table"}
                                : name_change(&before.setup->variant, &after.setup->variant),
                            after.setup->variant.in_code,
                            scale * gain.gain,
                            scale * (gain.gain - NINE_IN_TEN * gain.error),
                            scale * (gain.gain + NINE_IN_TEN * gain.error),
                            cp_cost_between(before.setup, after.setup)};
}

static void add_change(cp_tune_verdict *verdict, cp_contender before, cp_contender after)
{
    const cp_gain gain = cp_gain_between(before, after);

    if (verdict->change_count < CP_MAX_CHANGES && gain.gain > 0)
        verdict->changes[verdict->change_count++] = describe(verdict, before, after, gain);
}

/* Finds the variant that gains most among those that win. *winner is NULL if none does. */
static cp_status find_winner(const cp_tune_setup *now, const cp_variants *variants,
                             bool (*wanted)(const cp_variant *), cp_tune_setup **winner,
                             cp_error *err)
{
    double most = 0;
    cp_status status = CP_OK;

    *winner = NULL;
    for (size_t i = 0; i < variants->count && status == CP_OK; i++) {
        cp_tune_setup *other = NULL;
        cp_gain gain;

        if (wanted(&variants->items[i]))
            status = cp_setup_open(now->study, &variants->items[i], &other, err);
        if (other && cp_setup_wins(now, other, &gain) && cp_sure_gain(gain) > most) {
            most = cp_sure_gain(gain);
            cp_setup_close(*winner);
            *winner = other;
        } else {
            cp_setup_close(other);
        }
    }
    return status;
}

static bool is_exported(const cp_variant *variant)
{
    return !variant->in_code;
}

static bool is_bucket_size(const cp_variant *variant)
{
    return variant->bucket > 1;
}

static bool is_registration(const cp_variant *variant)
{
    return variant->in_code && variant->bucket == 1;
}

/* Takes the best of one family of variants, if it wins. Only variables become part of the setup. */
static cp_status take_winner(cp_tune_verdict *verdict, bool (*family)(const cp_variant *),
                             bool *found, cp_error *err)
{
    cp_tune_setup *now = verdict->best;
    cp_tune_setup *winner = NULL;
    cp_variants *variants = calloc(1, sizeof *variants);

    if (!variants)
        return cp_out_of_memory(err);
    if (family == is_exported)
        cp_add_variants_of(verdict->usual, &now->study->points, variants);
    else
        cp_add_neighbours(now, variants);

    const cp_status status = find_winner(now, variants, family, &winner, err);

    free(variants);
    *found = winner != NULL;
    if (winner)
        add_change(verdict, (cp_contender){now, cp_tuned_pick},
                   (cp_contender){winner, cp_tuned_pick});
    if (winner && family == is_exported) {
        verdict->best = winner;
        cp_setup_close(now == verdict->usual ? NULL : now);
    } else {
        cp_setup_close(winner);
    }
    return status;
}

/* Lists the variants whose effect on most of the step is known, and is no sure gain. */
static cp_status list_rejected(cp_tune_verdict *verdict, cp_error *err)
{
    const cp_tune_setup *best = verdict->best;
    cp_variants *variants = calloc(1, sizeof *variants);
    cp_status status = CP_OK;

    if (!variants)
        return cp_out_of_memory(err);
    cp_add_neighbours(best, variants);
    cp_add_variants_of(best, &best->study->points, variants);
    for (size_t i = 0; i < variants->count && status == CP_OK; i++) {
        cp_tune_setup *other = NULL;
        cp_gain gain;

        status = cp_setup_open(best->study, &variants->items[i], &other, err);
        if (other && !cp_setup_wins(best, other, &gain) && gain.error > 0 &&
            gain.unmeasured < 0.5 && verdict->rejected_count < CP_MAX_CHANGES)
            verdict->rejected[verdict->rejected_count++] =
                describe(verdict, (cp_contender){best, cp_tuned_pick},
                         (cp_contender){other, cp_tuned_pick}, gain);
        cp_setup_close(other);
    }
    free(variants);
    return status;
}

static void warn_of_limits(const cp_tune_setup *setup)
{
    const cp_tune_job *job = setup->study->job;
    bool scattered = false;
    bool untunable = false;

    for (const cp_tune_call *call = job->calls; call < job->calls + job->count; call++) {
        scattered |= call->scattered;
        untunable |=
            call->collective < CP_TUNED_COLLECTIVES && !setup->estimators[call->kind].tunable;
    }
    if (scattered)
        cp_warn(&setup->study->request.warnings,
                "some groups skip nodes within an NVLink domain, which a benchmark does not; their "
                "calls are timed as if they did not, and are not tuned");
    if (untunable)
        cp_warn(&setup->study->request.warnings,
                "a table is for groups that fill their nodes evenly, so for the others only "
                "settings are tuned");
}

/* Says why runs of the job's calls are no use, if none of them has the job's settings. */
static void warn_of_other_settings(const cp_tune_setup *setup)
{
    const cp_measurement *other = NULL;

    for (const cp_estimator *e = setup->estimators;
         e < setup->estimators + setup->study->job->kinds; e++) {
        for (const cp_related_point *r = e->related; r < e->related + e->related_count; r++) {
            if (r->same_settings)
                return;
            other = other ? other : r->point->row;
        }
    }
    if (other)
        cp_warn(&setup->study->request.warnings,
                "%s:%zu: no run has the job's settings, so none can stand for the default; if the "
                "job runs as this one did, give it the same settings: '%s'",
                other->file, other->line, other->settings);
}

static cp_phrase give_reason(const cp_tune_verdict *verdict, cp_gain gain)
{
    if (verdict->deploy)
        return cp_phrase_of(
            "measurements show %.1f%% less time than the default, from %.1f to %.1f%%",
            100 * gain.gain, 100 * (gain.gain - NINE_IN_TEN * gain.error),
            100 * (gain.gain + NINE_IN_TEN * gain.error));
    if (verdict->by_default.measured == 0)
        return cp_phrase_of(
            "the default has not been measured on the job's own nodes and settings");
    if (gain.gain <= 0)
        return cp_phrase_of("nothing has beaten it yet, in runs that confirm each other");
    return cp_phrase_of(gain.gain < LEAST_GAIN
                            ? "the gain of %.1f%% is too small to be worth a change"
                            : "the gain of %.1f%% could be noise",
                        100 * gain.gain);
}

cp_status cp_reach_verdict(const cp_study *study, cp_tune_verdict *verdict, cp_error *err)
{
    *verdict = (cp_tune_verdict){0};

    cp_status status =
        cp_setup_open(study, &(cp_variant){study->settings, 1, false}, &verdict->usual, err);
    bool found = true;

    if (status != CP_OK)
        return status;
    const cp_contender by_default = {verdict->usual, cp_default_pick};

    verdict->best = verdict->usual;
    verdict->stock = time_step((cp_contender){verdict->usual, cp_stock_pick});
    verdict->by_default = time_step(by_default);
    add_change(verdict, by_default, (cp_contender){verdict->usual, cp_tuned_pick});
    for (int i = 0; i < CP_MAX_CHANGES / 2 && found && status == CP_OK; i++)
        status = take_winner(verdict, is_exported, &found, err);
    if (status == CP_OK)
        status = take_winner(verdict, is_registration, &found, err);
    if (status == CP_OK)
        status = take_winner(verdict, is_bucket_size, &found, err);
    if (status == CP_OK)
        status = list_rejected(verdict, err);
    warn_of_limits(verdict->usual);
    warn_of_other_settings(verdict->usual);

    const cp_contender tuned = {verdict->best, cp_tuned_pick};
    const cp_gain gain = cp_gain_between(by_default, tuned);

    verdict->tuned = time_step(tuned);
    verdict->deploy = gain.gain >= LEAST_GAIN && cp_sure_gain(gain) > 0;
    verdict->reason = give_reason(verdict, gain);
    return status;
}

void cp_tune_verdict_free(cp_tune_verdict *verdict)
{
    if (verdict->best != verdict->usual)
        cp_setup_close(verdict->best);
    cp_setup_close(verdict->usual);
}
