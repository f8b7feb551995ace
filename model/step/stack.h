/* A training stack: the software that runs a step, such as "megatron-bridge-26.04". How it lays out
 * the work is in configs/stacks/. How well its kernels run is in its fitted profile. */
#ifndef COLLPLAN_MODEL_STEP_STACK_H
#define COLLPLAN_MODEL_STEP_STACK_H

#include "model/exchange/exchange.h"

#define CP_ANY_STACK "any" /* what profiles and results call the unnamed stack */

/* A zeroed stack is the unnamed one. */
typedef struct {
    char name[CP_NAME_SIZE];   /* in lower case, with any version */
    char family[CP_NAME_SIZE]; /* the name without its version */
    char base[CP_NAME_SIZE];   /* the library that it shares with other stacks; may be empty */
    double version;            /* 0 if the name has none; later releases are greater */

    bool whole_activations; /* it has no sequence parallelism */
    bool balances_weights;  /* its stages hold equal weights; otherwise equal counts of layers */
    int gradient_bytes;     /* 0: fp32 */
    cp_exchange_backend exchange;
    cp_exchange_backend exchange_in_domain; /* for an ep group within one scale-up domain */
} cp_stack;

/* Reads a stack's name. One that configs/stacks/ lacks is no error, since users calibrate their
 * own. "" and "any" give the unnamed stack. */
cp_status cp_stack_parse(const char *text, cp_stack *stack, cp_error *err);

/* Gives only the name, the family and the version, from a name that cp_stack_parse() wrote. */
cp_stack cp_stack_named(const char *name);

#endif
