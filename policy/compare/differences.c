/* Finds what differs between the two sides of a comparison, apart from their times. */
#include <string.h>

#include "policy/compare/runs.h"

#define MOST_VALUES 64 /* of one thing on one side; more could not be shown */

typedef struct {
    cp_phrase items[MOST_VALUES];
    size_t count;
} value_set;

static bool holds(const value_set *set, const char *value)
{
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->items[i].text, value) == 0)
            return true;
    return false;
}

/* Adds each part of text that lies between separators. */
static void add_values(value_set *set, const char *text, const char *separators)
{
    while (*text && set->count < MOST_VALUES) {
        const size_t length = strcspn(text, separators);
        const cp_phrase value = cp_phrase_of("%.*s", (int)length, text);

        if (!holds(set, value.text))
            set->items[set->count++] = value;
        text += length + strspn(text + length, separators);
    }
}

static cp_phrase only_in(const value_set *set, const value_set *other)
{
    cp_phrase list = {""};

    for (size_t i = 0; i < set->count; i++)
        if (!holds(other, set->items[i].text))
            list = cp_phrase_of("%s%s%s", list.text, *list.text ? ", " : "", set->items[i].text);
    return list;
}

/* Notes any difference between the sides' values, and empties both sets. */
static void note_difference(cp_run_comparison *c, const char *what, value_set sides[2])
{
    const cp_side_difference found = {what, only_in(&sides[0], &sides[1]),
                                      only_in(&sides[1], &sides[0])};

    if (*found.before.text || *found.after.text)
        c->differences[c->difference_count++] = found;
    sides[0].count = sides[1].count = 0;
}

/* NCCL's line ends in the tuner's name, such as "Using tuner plugin: 'nccl_ofi_tuner'". */
static const char *tuner_of(const cp_log_facts *facts)
{
    const cp_log_excerpt *said = facts->excerpts;
    const char *colon = strrchr(said[CP_LOGGED_TUNER].text, ':');

    if (said[CP_LOGGED_OWN_TUNER].line)
        return said[CP_LOGGED_OWN_TUNER].text;
    if (said[CP_LOGGED_TUNER].line)
        return colon ? colon + 1 + strspn(colon + 1, " ") : said[CP_LOGGED_TUNER].text;
    return said[CP_LOGGED_NO_TUNER].line ? "none" : "";
}

static const char *network_of(const cp_log_facts *facts)
{
    if (facts->excerpts[CP_LOGGED_SOCKETS].line)
        return "sockets";
    return facts->excerpts[CP_LOGGED_NETWORK].line ? "RDMA" : "";
}

void cp_find_side_differences(cp_run_comparison *comparison)
{
    const struct {
        const char *what, *(*read)(const cp_log_facts *facts);
    } logged[] = {{"tuner", tuner_of}, {"network", network_of}};
    const cp_logs *logs[] = {comparison->before_logs, comparison->after_logs};
    const cp_timed_cases *cases[] = {&comparison->before, &comparison->after};
    value_set sides[2] = {0};

    for (cp_case_label label = 0; label < CP_LABEL_COUNT; label++) {
        for (int side = 0; side < 2; side++)
            for (size_t i = 0; i < cases[side]->count; i++)
                add_values(&sides[side], cases[side]->items[i].labels[label],
                           label == CP_LABEL_SETTINGS ? " " : "");
        note_difference(comparison, cp_case_label_names[label], sides);
    }
    for (size_t k = 0; k < CP_COUNT(logged); k++) {
        for (int side = 0; side < 2; side++)
            for (size_t i = 0; i < logs[side]->run_count; i++)
                add_values(&sides[side], logged[k].read(&logs[side]->runs[i].facts), "");
        note_difference(comparison, logged[k].what, sides);
    }
}
