/* The profile that a calibration starts from. Private to this folder. */
#ifndef COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_PARENT_H
#define COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_PARENT_H

#include "model/calibrate/from_logs/selection.h"

/* A parent's name is "platform:profile", or two of those joined by " + ". */
#define CP_PARENT_NAME_SIZE sizeof((cp_profile *)NULL)->parent

cp_status cp_find_parent(const cp_calibration_request *request, const cp_row_selection *selection,
                         cp_profile *parent, char name[CP_PARENT_NAME_SIZE], cp_error *err);

#endif
