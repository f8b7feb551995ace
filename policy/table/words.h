/* The words of a table's text: spans, sizes and picks. */
#ifndef COLLPLAN_POLICY_TABLE_WORDS_H
#define COLLPLAN_POLICY_TABLE_WORDS_H

#include "base/phrase.h"
#include "policy/table/table.h"

#define CP_MAX_SPANS 256

/* Reads "16" or "16-32", with numbers from 1 to max. */
cp_status cp_parse_span(const char *text, int max, cp_span *span, cp_error *err);
cp_text cp_span_name(cp_span span);

/* The spans are in rising order, and none touches the next. */
typedef struct {
    size_t count;
    cp_span items[CP_MAX_SPANS];
} cp_spans;

/* Reads a list such as "2,4,16-32", which may be in any order. */
cp_status cp_parse_spans(const char *text, int max, cp_spans *spans, cp_error *err);

/* Writes a size exactly, in the largest unit that divides it, such as "1536K". */
cp_text cp_exact_size(uint64_t bytes);

cp_status cp_parse_tuned_collective(const char *text, cp_collective *collective, cp_error *err);

/* These find one of the algorithms that a tuner can choose, by its name or by NCCL's number. */
cp_status cp_parse_tuned_algorithm(const char *text, const cp_algorithm **algorithm, cp_error *err);
const cp_algorithm *cp_tuned_algorithm(cp_nccl_algorithm index);

/* A pick is written "nccl", "ring/simple" or, with channels, "ring/simple:4". Parsing changes text.
 */
cp_status cp_parse_pick(char *text, cp_candidate *pick, cp_error *err);
cp_text cp_pick_name(cp_candidate pick);

#define CP_BASELINE_WORD "baseline"

/* Writes what follows a region's sizes, such as "baseline tree/ll128 ring/simple". */
cp_phrase cp_region_words(const cp_region *region);

/* Returns why NCCL can run a pick at none of a band's shapes, whatever the hardware, or else NULL.
 */
const char *cp_pick_impossible(const cp_band *band, cp_candidate pick);

/* Fails if cp_pick_impossible() gives a reason. */
cp_status cp_require_possible(const cp_band *band, cp_candidate pick, cp_error *err);

#endif
