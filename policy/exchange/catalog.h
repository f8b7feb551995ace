/* Which exchanges a framework can select, what each needs, which one it runs when left alone, and
 * the setting that selects each. All of that is data, in configs/exchange/. */
#ifndef COLLPLAN_POLICY_EXCHANGE_CATALOG_H
#define COLLPLAN_POLICY_EXCHANGE_CATALOG_H

#include "model/exchange/exchange.h"
#include "policy/rules.h"

typedef struct cp_exchange_catalog cp_exchange_catalog;

/* framework is one of cp_job_frameworks, or NULL for the kernels on their own. On CP_OK the caller
 * owns *catalog. Threads may share it, and the texts below live as long as it does. */
cp_status cp_exchange_catalog_load(const char *framework, cp_exchange_catalog **catalog,
                                   cp_error *err);
void cp_exchange_catalog_free(cp_exchange_catalog *catalog);

/* Names the release whose source was read, such as "vLLM 0.36.0". Without a framework it is "". */
const char *cp_exchange_catalog_version(const cp_exchange_catalog *catalog);

/* Returns why the backend cannot run or cannot be selected, or else NULL. */
const char *cp_exchange_obstacle(const cp_exchange_catalog *catalog, cp_exchange_backend backend,
                                 const cp_job *job, const cp_situation *situation);

/* Returns what the framework runs when left alone, or CP_NO_EXCHANGE. */
cp_exchange_backend cp_exchange_default(const cp_exchange_catalog *catalog, const cp_job *job,
                                        const cp_situation *situation);

/* Tells whether the framework dispatches in 16 bits, whatever type the experts compute in. */
bool cp_exchange_is_unquantized(const cp_exchange_catalog *catalog, cp_exchange_backend backend,
                                const cp_job *job, const cp_situation *situation);

/* Any of these may be empty. */
typedef struct {
    char options[CP_TEXT_SIZE];     /* for the framework's command line or its file of options */
    char environment[CP_TEXT_SIZE]; /* KEY=VALUE, between spaces */
    char notes[CP_TEXT_SIZE];       /* sentences on what else it takes */
} cp_exchange_setting;

/* Returns what selects the backend, with room for the situation's tokens, and with so many SMs. */
cp_exchange_setting cp_exchange_setting_for(const cp_exchange_catalog *catalog,
                                            cp_exchange_backend backend, const cp_job *job,
                                            const cp_situation *situation, int sms);

#endif
