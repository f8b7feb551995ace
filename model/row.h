/* Turns a row of the measurement format into a question to the model. Every command that reads such
 * rows does it here, so that they all mean the same by one. */
#ifndef COLLPLAN_MODEL_ROW_H
#define COLLPLAN_MODEL_ROW_H

#include "model/predict.h"

/* What the caller supplies for the rows. */
typedef struct {
    const cp_platform *platform;
    const cp_profile *profile;    /* takes the place of the row's own; may be NULL */
    const char *default_profile;  /* for a row that names none; NULL is the platform's default */
    const char *default_library;  /* for a row that names none; NULL is the profile's */
    const char *default_settings; /* for the keys that a row does not set; may be NULL */
    cp_pick unnamed;              /* what a row without an algorithm asks for */
} cp_row_context;

typedef struct {
    cp_comm comm;
    cp_query query;
} cp_question;

/* Fails if the row names a profile, library, algorithm or protocol that is not known, or a shape
 * that the platform cannot have. The caller adds the row's file and line to the message. The
 * question borrows the platform and the profile. */
cp_status cp_row_resolve(const cp_row_context *context, const cp_measurement *row,
                         cp_question *question, cp_error *err);

/* A measurement, as a question to the model and the answer that it should give. */
typedef struct {
    cp_comm comm;
    cp_query query;
    double us;
} cp_observation;

/* Resolves a row that has a time. It also fails if the model cannot answer the question, and its
 * messages have the row's file and line. */
cp_status cp_observe(const cp_row_context *context, const cp_measurement *row,
                     cp_observation *observation, cp_error *err);

#endif
