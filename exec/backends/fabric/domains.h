/* Which of a provider's domains, that is NICs or network interfaces, become a rank's rails. */
#ifndef COLLPLAN_EXEC_BACKENDS_FABRIC_DOMAINS_H
#define COLLPLAN_EXEC_BACKENDS_FABRIC_DOMAINS_H

#include "exec/backends/fabric/provider.h"

/* Fills in the provider's rails from its list: the interfaces that the options name; or else the
 * NICs nearest the GPU; or, for a provider that uses IP, loopback if the job is on one machine and
 * the first other interface if it is not. */
cp_status cp_choose_domains(const cp_fabric_options *options, const cp_team *team,
                            const cp_gpu *gpu, cp_provider *provider, cp_error *err);

#endif
