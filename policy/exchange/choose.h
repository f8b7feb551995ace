/* The choice of an exchange: what can run, then the rules, then the evidence, then cost. */
#ifndef COLLPLAN_POLICY_EXCHANGE_CHOOSE_H
#define COLLPLAN_POLICY_EXCHANGE_CHOOSE_H

#include "policy/exchange/catalog.h"

/* Times closer than this are a tie. It is about the median error on a platform that is left out. */
#define CP_EXCHANGE_TIE_MARGIN 0.1

/* The question borrows all that it points to. */
typedef struct {
    const cp_exchange_fits *fits;
    const cp_exchange_catalog *catalog; /* of the policy's framework */
    const cp_policy *policy;
    const cp_comm *comm;
    /* This is the dispatch. The combine is the same in bf16. A backend of CP_NO_EXCHANGE is ours to
     * choose, and any other is chosen whatever the rules say. */
    cp_exchange exchange;
    int expert_tp; /* how many ranks share one expert; 0 means 1 */
} cp_exchange_question;

/* The rest is set only if there is no obstacle, or if the question names the backend. */
typedef struct {
    const char *obstacle;    /* why it cannot run or be selected, or NULL */
    const cp_rule *excluded; /* or NULL */

    cp_dtype dtype; /* of the dispatch, which a framework may widen */
    cp_exchange_prediction phases[CP_EXCHANGE_PHASE_COUNT];
    double us, low_us, high_us; /* of both phases together */
    cp_basis basis;             /* the weaker of theirs */
    bool supported;             /* both are */
    const char *caveat;
} cp_exchange_option;

/* Each backend here but chosen may be CP_NO_EXCHANGE. */
typedef struct {
    cp_exchange_option options[CP_EXCHANGE_BACKEND_COUNT];
    cp_exchange_backend by_default; /* what the framework runs when left alone */
    /* This is the default, unless a backend that runs support beats it by more than a tie. One
     * that was timed only at another scale must beat it by the whole of both ranges. */
    cp_exchange_backend chosen;
    cp_exchange_backend without_rules; /* what would be chosen then */
    cp_exchange_backend contender;     /* is predicted to beat chosen, but no runs support that */
} cp_exchange_choice;

/* Fails, giving each backend's reason, if none is left. It allocates nothing. */
cp_status cp_exchange_choose(const cp_exchange_question *question, cp_exchange_choice *choice,
                             cp_error *err);

/* Says how a backend fares: "chosen", "ineligible", "excluded", "untested", "tie" or "". */
const char *cp_exchange_standing(const cp_exchange_choice *choice, cp_exchange_backend backend);

/* Says how sure it is that the chosen backend is the fastest of those that are allowed:
 * - "clear" if its range lies below all of theirs, and "likely" if the ranges overlap;
 * - "tie" if one that runs support is as fast, and "no" if such a one is faster;
 * - "unconfirmed" if no runs support it, or if there is a contender. */
const char *cp_exchange_confidence(const cp_exchange_choice *choice);

/* Returns the question as rules and the catalog see it. */
cp_situation cp_exchange_situation(const cp_exchange_question *question);

/* Returns what selects a backend for this question. */
cp_exchange_setting cp_exchange_setting_of(const cp_exchange_question *question,
                                           cp_exchange_backend backend);

#endif
