/* Works out the formulas of configs/models/spellings/ over one config.json. The head of that file
 * describes their language. */
#ifndef COLLPLAN_MODEL_TRANSFORMER_FORMULA_H
#define COLLPLAN_MODEL_TRANSFORMER_FORMULA_H

#include <jansson.h>

#include "base/yaml/yaml.h"

#define CP_FORMULA_MAX_NAMES 128

typedef enum {
    CP_FORMULA_ABSENT,
    CP_FORMULA_NUMBER,
    CP_FORMULA_TEXT,
    CP_FORMULA_JSON, /* a list or an object */
    CP_FORMULA_BAD   /* the config has something there, but it cannot be used */
} cp_formula_kind;

/* A run of characters within a formula or a config, which need not end in a NUL. */
typedef struct {
    const char *at;
    int length;
} cp_formula_text;

typedef struct {
    cp_formula_kind kind;
    double number;
    cp_formula_text text;
    const json_t *json;  /* what the config has, if the value is just that */
    cp_formula_text key; /* of the config, where the value comes from; may be empty */
    const char *problem; /* of a bad value; it follows the text if there is one */
    bool varies;         /* from layer to layer */
} cp_formula_value;

/* The caller fills in the first three members, which are borrowed, and zeroes the others. */
typedef struct {
    const cp_yaml *definitions;   /* a map from each name to its formula, or to a list of them */
    const json_t *config, *outer; /* the language model's keys and the whole file's; may be NULL */
    int layer;
    struct {
        cp_formula_value value;
        bool known, pending;
        int layer;
    } names[CP_FORMULA_MAX_NAMES];
} cp_formula_scope;

cp_formula_value cp_formula_number(double number);
cp_formula_value cp_formula_string(const char *text);

/* Gives a name a value in place of its definition. Call it before anything is worked out. */
void cp_formula_fix(cp_formula_scope *scope, const char *name, cp_formula_value fixed);

/* These give the value of a name, and of a formula. */
cp_formula_value cp_formula_named(cp_formula_scope *scope, const char *name);
cp_formula_value cp_formula_evaluate(cp_formula_scope *scope, const char *formula);

/* Returns the value as a number, or else as absent or bad. A list of equal numbers is one number.
 */
cp_formula_value cp_formula_as_number(cp_formula_value value);

/* Absent and bad values, 0, empty text and empty lists are false. */
bool cp_formula_is_true(cp_formula_value value);

/* Tells whether text, in lower case, matches one of the shell patterns that spaces or commas
 * separate. */
bool cp_formula_matches(cp_formula_text text, const char *patterns);

/* Tells whether any formula under the node reads that key of a config. */
bool cp_formula_reads(const cp_yaml *node, const char *key);

#endif
