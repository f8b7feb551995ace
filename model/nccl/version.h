/* Versions of NCCL. */
#ifndef COLLPLAN_MODEL_NCCL_VERSION_H
#define COLLPLAN_MODEL_NCCL_VERSION_H

#include "base/phrase.h"
#include "base/units.h"

#define CP_NCCL(major, minor, patch) ((major)*10000 + (minor)*100 + (patch))

/* This is assumed where nothing names a version. It is the newest whose graph search was compared
 * with ours, and stored profiles that name no version rely on it. */
#define CP_NCCL_DEFAULT CP_NCCL(2, 30, 7)

/* Reads "nccl-2.30.7", "2.30.7", "2.30" or "NCCL 2.28.9+cuda13.0". */
cp_status cp_nccl_parse_version(const char *text, int *version, cp_error *err);

/* Returns the nearest version of NCCL whose own estimate is modelled. */
int cp_nccl_modelled_version(int version);

/* Says which version stands in for one that is not modelled, and is otherwise empty. */
cp_phrase cp_nccl_version_note(int version);

/* Hands over that note, if there is one. library may be NULL, or name something other than NCCL. */
void cp_warn_of_library(const cp_warnings *warnings, const char *library);

/* Returns a name such as "nccl-2.30.7". */
cp_text cp_nccl_version_name(int version);

#endif
