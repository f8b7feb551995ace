/* The targets that read traces and diagnose them. A form feed parts one rank's file from the next.
 */
#ifndef COLLPLAN_TESTS_FUZZ_SUPPORT_TRACES_H
#define COLLPLAN_TESTS_FUZZ_SUPPORT_TRACES_H

#include "tests/fuzz/support/targets.h"

cp_status fuzz_kineto(const char *path, fuzz_reading *r);
cp_status fuzz_flight(const char *path, fuzz_reading *r);
cp_status fuzz_inspector(const char *path, fuzz_reading *r);

#endif
