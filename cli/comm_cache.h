/* The communicators that the rows of a file ask about. It keeps a fixed number of platforms, even
 * those that failed to load. A communicator is made afresh, which costs no more than finding one.
 */
#ifndef COLLPLAN_CLI_COMM_CACHE_H
#define COLLPLAN_CLI_COMM_CACHE_H

#include "cli/args.h"
#include "model/predict.h"

typedef struct cli_comm_cache cli_comm_cache;

/* --set applies to every platform; --profile and --library to the rows that name none. The cache
 * borrows args. */
cp_status cli_comm_cache_open(const cli_args *args, cli_comm_cache **cache, cp_error *err);
void cli_comm_cache_close(cli_comm_cache *cache);

/* *note is that of cp_library_note(). It and *comm last until the next call. */
cp_status cli_comm_cache_find(cli_comm_cache *cache, const cp_measurement *row,
                              const cp_comm **comm, const char **note, cp_error *err);

#endif
