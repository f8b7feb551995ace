/* Which rows a calibration uses. One profile describes one software stack, so rows of several are
 * never mixed. Private to this folder. */
#ifndef COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_SELECTION_H
#define COLLPLAN_MODEL_CALIBRATE_FROM_LOGS_SELECTION_H

#include "base/phrase.h"
#include "hwdb/platform_match.h"
#include "model/calibrate/from_logs/from_logs.h"

typedef struct {
    cp_platform_matcher matcher;
    cp_phrase label;       /* the profile that the chosen rows name; "" if none names any */
    bool tactics;          /* some rows time a tactic, so only such rows are chosen */
    const char *framework; /* that of the first row with a tactic, or NULL */
} cp_row_selection;

/* Fails if the platform's rows name several profiles and the request chooses none of them. */
cp_status cp_select_rows(const cp_calibration_request *request, cp_row_selection *selection,
                         cp_error *err);

bool cp_row_is_selected(cp_row_selection *selection, const cp_measurement *row);

#endif
