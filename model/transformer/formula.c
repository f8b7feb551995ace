/* A formula is worked out as it is parsed, by precedence climbing. Formulas are shipped data, so a
 * fault in one is only a bad value, which the tests look for. */
#include "model/transformer/formula.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/transformer/dimensions.h"

#define WORD_SIZE 256
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define FAULTY "the formula that reads it is faulty"

typedef cp_formula_value value;

typedef struct {
    cp_formula_scope *scope;
    const char *at;
} parser;

typedef enum {
    OR,
    AND,
    IN,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    BELOW,
    ABOVE,
    PLUS,
    MINUS,
    TIMES,
    OVER,
    MODULO
} operation;

#define COMPARING 3

static const struct {
    const char *symbol;
    int precedence;
} operations[] = {[OR] = {"or ", 1},
                  [AND] = {"and ", 2},
                  [IN] = {"in ", COMPARING},
                  [EQUAL] = {"==", COMPARING},
                  [UNEQUAL] = {"!=", COMPARING},
                  [AT_MOST] = {"<=", COMPARING},
                  [AT_LEAST] = {">=", COMPARING},
                  [BELOW] = {"<", COMPARING},
                  [ABOVE] = {">", COMPARING},
                  [PLUS] = {"+", 4},
                  [MINUS] = {"- ", 4},
                  [TIMES] = {"*", 5},
                  [OVER] = {"/", 5},
                  [MODULO] = {"%", 5}};

static value parse(parser *p, int least_precedence);

value cp_formula_number(double number)
{
    return (value){.kind = CP_FORMULA_NUMBER, .number = number};
}

value cp_formula_string(const char *text)
{
    return (value){.kind = CP_FORMULA_TEXT, .text = {text, (int)strlen(text)}};
}

static value bad(value cause, const char *problem)
{
    return (value){
        .kind = CP_FORMULA_BAD, .key = cause.key, .problem = problem, .varies = cause.varies};
}

static bool is_usable(value v)
{
    return v.kind != CP_FORMULA_ABSENT && v.kind != CP_FORMULA_BAD;
}

static value from_json(const json_t *json, cp_formula_text key)
{
    value v = {.kind = json && !json_is_null(json) ? CP_FORMULA_JSON : CP_FORMULA_ABSENT};

    if (json_is_string(json))
        v = (value){.kind = CP_FORMULA_TEXT,
                    .text = {json_string_value(json), (int)json_string_length(json)}};
    else if (json_is_number(json) || json_is_boolean(json))
        v = cp_formula_number(json_is_true(json) ? 1 : json_number_value(json));
    v.json = json;
    v.key = key;
    return v;
}

value cp_formula_as_number(value v)
{
    const json_t *first = json_array_get(v.json, 0);

    if (!is_usable(v) || v.kind == CP_FORMULA_NUMBER)
        return v;
    if (!json_is_number(first))
        return bad(v, "expected a whole number");
    for (size_t i = 1; i < json_array_size(v.json); i++)
        if (i > CP_MODEL_MAX_COUNT || !json_equal(first, json_array_get(v.json, i)))
            return bad(v, "expected a whole number, found a list of different ones");

    value number = from_json(first, v.key);
    number.varies = v.varies;
    return number;
}

bool cp_formula_is_true(value v)
{
    if (v.kind == CP_FORMULA_JSON)
        return !json_is_array(v.json) || json_array_size(v.json) > 0;
    return v.kind == CP_FORMULA_NUMBER ? v.number != 0
                                       : v.kind == CP_FORMULA_TEXT && v.text.length > 0;
}

bool cp_formula_matches(cp_formula_text text, const char *patterns)
{
    char lower[WORD_SIZE] = "", pattern[WORD_SIZE];

    for (int i = 0; i < text.length && i < WORD_SIZE - 1; i++)
        lower[i] = (char)tolower((unsigned char)text.at[i]);
    for (const char *at = patterns; *(at += strspn(at, " ,")) && *at != '\'';) {
        size_t length = strcspn(at, " ,'");

        if (length < sizeof pattern) {
            memcpy(pattern, at, length);
            pattern[length] = '\0';
            if (fnmatch(pattern, lower, 0) == 0)
                return true;
        }
        at += length;
    }
    return false;
}

static bool is_equal(value a, value b)
{
    if (a.kind == CP_FORMULA_NUMBER && b.kind == CP_FORMULA_NUMBER)
        return a.number == b.number;
    return a.kind == CP_FORMULA_TEXT && b.kind == CP_FORMULA_TEXT &&
           a.text.length == b.text.length && !memcmp(a.text.at, b.text.at, (size_t)a.text.length);
}

static value is_in(value item, value among)
{
    char digits[32];

    if (json_array_size(among.json) > CP_MODEL_MAX_COUNT ||
        among.text.length > 8 * CP_MODEL_MAX_COUNT)
        return bad(among, "the list is too long");
    if (among.kind == CP_FORMULA_TEXT) {
        if (item.kind == CP_FORMULA_NUMBER)
            item.text =
                (cp_formula_text){digits, snprintf(digits, sizeof digits, "%g", item.number)};
        return cp_formula_number(cp_formula_matches(item.text, among.text.at));
    }
    if (!json_is_array(among.json))
        return bad(among, "expected a list");
    for (size_t i = 0; i < json_array_size(among.json); i++)
        if (is_equal(item, from_json(json_array_get(among.json, i), among.key)))
            return cp_formula_number(1);
    return cp_formula_number(0);
}

static double calculate(operation op, double a, double b)
{
    switch (op) {
    case AT_MOST:
        return a <= b;
    case AT_LEAST:
        return a >= b;
    case BELOW:
        return a < b;
    case ABOVE:
        return a > b;
    case PLUS:
        return a + b;
    case MINUS:
        return a - b;
    case TIMES:
        return a * b;
    case OVER:
        return a / b;
    default:
        return fmod(a, b);
    }
}

static value apply(operation op, value a, value b)
{
    if (op == OR || op == AND) {
        if (a.kind == CP_FORMULA_BAD || cp_formula_is_true(a) == (op == OR))
            return a;
        b.varies |= a.varies;
        return b;
    }
    if (op > UNEQUAL) {
        a = cp_formula_as_number(a);
        b = cp_formula_as_number(b);
    }
    if (b.kind == CP_FORMULA_ABSENT)
        return b;
    if (!is_usable(a) || !is_usable(b))
        return is_usable(a) ? b : a;

    value result = op == IN ? is_in(a, b)
                            : cp_formula_number(op > UNEQUAL ? calculate(op, a.number, b.number)
                                                             : is_equal(a, b) == (op == EQUAL));
    if (result.kind != CP_FORMULA_BAD)
        result.key = b.key.length && (op >= OVER || !a.key.length) ? b.key : a.key;
    result.varies = a.varies || b.varies;
    return isfinite(result.number) ? result : bad(result, "expected a number that can divide");
}

/* An object is indexed too, by keys such as "5" or "05", and it may skip layers. */
static value element(value list, value index)
{
    size_t at = (size_t)index.number;
    value item = {0};
    char key[32];

    if (!is_usable(list) || !is_usable(index))
        return is_usable(list) ? index : list;
    if (json_is_object(list.json)) {
        for (int digits = 1; digits <= 3 && item.kind == CP_FORMULA_ABSENT; digits++) {
            (void)snprintf(key, sizeof key, "%0*zu", digits, at);
            item = from_json(json_object_get(list.json, key), list.key);
        }
    } else if (at < json_array_size(list.json)) {
        item = from_json(json_array_get(list.json, at), list.key);
    } else if (at < (size_t)list.text.length) {
        item = (value){.kind = CP_FORMULA_TEXT, .text = {list.text.at + at, 1}, .key = list.key};
    } else {
        item = bad(list, "expected an entry for each layer");
    }
    item.varies = list.varies || index.varies;
    return item;
}

static value member(value object, cp_formula_text key)
{
    char name[WORD_SIZE] = "";

    if (!is_usable(object))
        return object;
    memcpy(name, key.at, (size_t)key.length % sizeof name);

    value v = from_json(json_object_get(object.json, name), key);
    v.varies = object.varies;
    return v;
}

static bool take(parser *p, const char *symbol)
{
    size_t length = strlen(symbol);

    while (*p->at == ' ')
        p->at++;
    if (strncmp(p->at, symbol, length) != 0)
        return false;
    p->at += length;
    return true;
}

static cp_formula_text take_name(parser *p)
{
    cp_formula_text name = {p->at, (int)strspn(p->at, NAME_LETTERS)};

    p->at += name.length;
    return name;
}

static value parse_until(parser *p, const char *closing)
{
    value v = parse(p, 0);

    return take(p, closing) ? v : bad(v, FAULTY);
}

static const cp_yaml *find_definition(const cp_formula_scope *scope, cp_formula_text name,
                                      size_t *index)
{
    const cp_yaml *node = scope->definitions->first;

    for (*index = 0; node && *index < CP_FORMULA_MAX_NAMES; node = node->next, ++*index)
        if (!strncmp(node->key, name.at, (size_t)name.length) && !node->key[name.length])
            return node;
    return NULL;
}

static value first_present(cp_formula_scope *scope, const cp_yaml *definition)
{
    value v = {0};

    if (definition->kind == CP_YAML_SCALAR)
        return cp_formula_evaluate(scope, definition->text);
    for (const cp_yaml *n = definition->first; n && v.kind == CP_FORMULA_ABSENT; n = n->next) {
        bool varies = v.varies;

        v = cp_formula_evaluate(scope, n->text);
        v.varies |= varies;
    }
    return v;
}

static value look_up(cp_formula_scope *scope, cp_formula_text name)
{
    size_t i = 0;
    const cp_yaml *definition = find_definition(scope, name, &i);

    if (!definition || scope->names[i].pending)
        return bad((value){.key = name}, FAULTY);
    if (!scope->names[i].known ||
        (scope->names[i].value.varies && scope->names[i].layer != scope->layer)) {
        scope->names[i].pending = true;
        scope->names[i].value = first_present(scope, definition);
        scope->names[i].pending = false;
        scope->names[i].known = true;
        scope->names[i].layer = scope->layer;
    }
    return scope->names[i].value;
}

/* The argument is parsed again for each layer, unless it is the same in all. */
static value sum_over_layers(parser *p)
{
    const value layers = cp_formula_as_number(cp_formula_named(p->scope, "layers"));
    const int outer_layer = p->scope->layer;
    const double count = fmax(0, fmin(layers.number, CP_MODEL_MAX_COUNT));
    const char *start = p->at;
    value sum = cp_formula_number(0), term;

    p->scope->layer = 0;
    do {
        p->at = start;
        term = cp_formula_as_number(parse_until(p, ")"));
        sum.number += term.number * (term.varies ? count > 0 : count);
    } while (term.varies && is_usable(term) && ++p->scope->layer < count);
    p->scope->layer = outer_layer;
    term.varies = false;
    return !is_usable(layers) ? layers : is_usable(term) ? sum : term;
}

static bool is_called(cp_formula_text name, const char *word)
{
    return !strncmp(word, name.at, (size_t)name.length) && !word[name.length];
}

static value call(parser *p, cp_formula_text function)
{
    if (is_called(function, "sum"))
        return sum_over_layers(p);

    value v = parse_until(p, ")");
    if (is_called(function, "has"))
        return cp_formula_number(v.json != NULL);
    if (is_called(function, "unknown") && is_usable(v)) {
        v.kind = CP_FORMULA_BAD;
        v.problem = "is not understood";
        return v;
    }
    if (is_called(function, "len") && is_usable(v))
        return (value){.kind = v.kind == CP_FORMULA_NUMBER ? CP_FORMULA_ABSENT : CP_FORMULA_NUMBER,
                       .number = (double)json_array_size(v.json) + v.text.length,
                       .key = v.key,
                       .varies = v.varies};
    v = cp_formula_as_number(v);
    v.number = floor(v.number);
    return is_called(function, "floor") || !is_usable(v) ? v : bad(v, FAULTY);
}

static value parse_atom(parser *p)
{
    if (take(p, "("))
        return parse_until(p, ")");
    if (take(p, "$"))
        return look_up(p->scope, take_name(p));
    if (take(p, "'")) {
        value v = {.kind = CP_FORMULA_TEXT, .text = {p->at, (int)strcspn(p->at, "'")}};

        p->at += v.text.length;
        return take(p, "'") ? v : bad(v, FAULTY);
    }
    if (isdigit((unsigned char)*p->at))
        return cp_formula_number((double)strtol(take_name(p).at, NULL, 10));

    const cp_formula_text name = take_name(p);
    if (!name.length)
        return bad((value){0}, FAULTY);
    if (is_called(name, "i"))
        return (value){.kind = CP_FORMULA_NUMBER, .number = p->scope->layer, .varies = true};
    if (is_called(name, "outer"))
        return from_json(p->scope->outer, name);
    return take(p, "(") ? call(p, name) : member(from_json(p->scope->config, name), name);
}

static value parse_operand(parser *p)
{
    if (take(p, "not ")) {
        const value v = parse(p, COMPARING);

        return v.kind == CP_FORMULA_BAD ? v
                                        : (value){.kind = CP_FORMULA_NUMBER,
                                                  .number = !cp_formula_is_true(v),
                                                  .varies = v.varies};
    }
    for (value v = parse_atom(p);;) {
        if (take(p, "."))
            v = member(v, take_name(p));
        else if (take(p, "["))
            v = element(v, parse_until(p, "]"));
        else
            return v;
    }
}

static bool take_operation(parser *p, int least_precedence, operation *op)
{
    for (*op = OR; *op <= MODULO; ++*op)
        if (operations[*op].precedence >= least_precedence && take(p, operations[*op].symbol))
            return true;
    return false;
}

static value parse(parser *p, int least_precedence)
{
    value v = parse_operand(p);

    for (operation op = OR; take_operation(p, least_precedence, &op);)
        v = apply(op, v, parse(p, operations[op].precedence + 1));
    return v;
}

value cp_formula_evaluate(cp_formula_scope *scope, const char *formula)
{
    parser p = {scope, formula};
    value v = parse(&p, 0);

    if (v.kind != CP_FORMULA_BAD && take(&p, "->")) {
        const bool varies = v.varies;

        if (!cp_formula_is_true(v))
            return (value){.varies = varies};
        v = parse(&p, 0);
        v.varies |= varies;
    }
    return *p.at && v.kind != CP_FORMULA_BAD ? bad(v, FAULTY) : v;
}

value cp_formula_named(cp_formula_scope *scope, const char *name)
{
    return look_up(scope, cp_formula_string(name).text);
}

void cp_formula_fix(cp_formula_scope *scope, const char *name, value fixed)
{
    size_t index = 0;

    if (find_definition(scope, cp_formula_string(name).text, &index)) {
        scope->names[index].value = fixed;
        scope->names[index].known = true;
    }
}

bool cp_formula_reads(const cp_yaml *node, const char *key)
{
    parser p = {NULL, node->text};

    for (const cp_yaml *child = node->first; child; child = child->next)
        if (cp_formula_reads(child, key))
            return true;
    while (*p.at) {
        const bool own = *p.at == '$';

        p.at += own;
        const cp_formula_text name = take_name(&p);
        if (!own && name.length && is_called(name, key))
            return true;
        if (*p.at == '\'')
            p.at += 1 + strcspn(p.at + 1, "'");
        p.at += *p.at && *p.at != '$';
    }
    return false;
}
