/* Measurements as curves of time against size, and the points that do not belong on them. */
#ifndef COLLPLAN_HWDB_LOGS_CURVES_H
#define COLLPLAN_HWDB_LOGS_CURVES_H

#include "hwdb/measurements.h"

typedef enum {
    CP_POINT_SOUND,
    CP_POINT_WARM_UP, /* the first size, far slower than the next */
    CP_POINT_STALL    /* far slower than the sizes beside it */
} cp_point_flag;

/* Returns "", "warm-up" or "stall". */
const char *cp_point_flag_name(cp_point_flag flag);

typedef struct {
    const cp_measurement *row;
    cp_point_flag flag;
} cp_curve_point;

/* Rows that differ only in size, by rising size. Their algorithms may differ too, if no size was
 * measured with two: those are the library's choices in one sweep. */
typedef struct {
    cp_curve_point *points;
    size_t count;
} cp_curve;

typedef struct {
    cp_curve *curves; /* in the order of their smallest rows in the set */
    size_t count;
    cp_curve_point *points; /* those of every curve, in one array */
} cp_curves;

/* The curves borrow the set. On CP_OK the caller calls cp_curves_free(). */
cp_status cp_curves_find(const cp_measurement_set *set, cp_curves *curves, cp_error *err);
void cp_curves_free(cp_curves *curves);

/* Orders rows as strcmp() does, by collective, communicator, profile and settings. Rows that differ
 * only in their channels are equal. */
int cp_measurement_order(const cp_measurement *a, const cp_measurement *b);

#endif
