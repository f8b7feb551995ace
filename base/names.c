#include "base/names.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_COMPARED = 64, /* letters of a name that count towards its distance from another */
    MAX_LISTED = 24    /* names that an error lists */
};

static const char *const collectives[CP_COLLECTIVE_COUNT] = {
    "allreduce", "allgather", "reducescatter", "broadcast", "reduce", "alltoall", "sendrecv"};
static const char *const protocols[CP_PROTOCOL_COUNT] = {"ll", "ll128", "simple"};

const char *cp_collective_name(cp_collective collective)
{
    return (size_t)collective < CP_COUNT(collectives) ? collectives[collective] : "unknown";
}

const char *cp_protocol_name(cp_protocol protocol)
{
    return (size_t)protocol < CP_COUNT(protocols) ? protocols[protocol] : "unknown";
}

cp_status cp_parse_collective(const char *text, cp_collective *collective, cp_error *err)
{
    size_t index = 0;
    const cp_status status =
        cp_parse_name(text, "collective", collectives, CP_COUNT(collectives), &index, err);

    if (status == CP_OK)
        *collective = (cp_collective)index;
    return status;
}

cp_status cp_parse_protocol(const char *text, cp_protocol *protocol, cp_error *err)
{
    size_t index = 0;
    const cp_status status =
        cp_parse_name(text, "protocol", protocols, CP_COUNT(protocols), &index, err);

    if (status == CP_OK)
        *protocol = (cp_protocol)index;
    return status;
}

/* Takes the next character that counts, in lower case; 0 at the end. tolower() would not do: in a
 * Turkish locale it does not take 'I' to 'i'. */
static int next_letter(const char **text)
{
    while (**text == '_' || **text == '-' || **text == ' ')
        ++*text;
    if (!**text)
        return 0;

    const int letter = (unsigned char)*(*text)++;
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool cp_name_equal(const char *a, const char *b)
{
    for (;;) {
        const int letter = next_letter(&a);

        if (letter != next_letter(&b))
            return false;
        if (!letter)
            return true;
    }
}

typedef struct {
    char letters[MAX_COMPARED + 1];
    size_t length;
} spelling;

static spelling spell(const char *text)
{
    spelling name = {0};

    for (int letter; name.length < MAX_COMPARED && (letter = next_letter(&text)) != 0;)
        name.letters[name.length++] = (char)letter;
    return name;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn a into b. */
static size_t edit_distance(const spelling *a, const spelling *b)
{
    size_t rows[3][MAX_COMPARED + 1] = {{0}};

    for (size_t j = 0; j <= b->length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a->length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (size_t j = 1; j <= b->length; j++) {
            const size_t change = a->letters[i - 1] != b->letters[j - 1];

            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a->length % 3][b->length];
}

/* Edits count double, unless one name is part of the other: "h100" is nearer "dgx-h100" than "p5".
 */
static size_t slip_cost(const spelling *a, const spelling *b)
{
    const bool part = least(a->length, b->length) >= 3 &&
                      (strstr(a->letters, b->letters) || strstr(b->letters, a->letters));

    return edit_distance(a, b) * (part ? 1 : 2);
}

const char *cp_name_nearest(const char *text, const char *const *names, size_t count)
{
    const spelling written = spell(text);
    const char *nearest = NULL;
    size_t lowest = SIZE_MAX;

    for (size_t i = 0; i < count; i++) {
        const spelling name = spell(names[i]);
        const size_t cost = slip_cost(&written, &name);

        if (cost < lowest) {
            lowest = cost;
            nearest = names[i];
        }
    }
    return nearest;
}

bool cp_name_resembles(const char *text, const char *name)
{
    const spelling written = spell(text);
    const spelling meant = spell(name);

    return edit_distance(&written, &meant) <= 1 ||
           (written.length >= 4 && strncmp(written.letters, meant.letters, written.length) == 0);
}

/* Writes " Known: a, b, c", or nothing if the names are too many to help. */
static void list_names(const char *const *names, size_t count, char *list, size_t size)
{
    size_t used = 0;

    for (size_t i = 0; i < count && used < size; i++)
        used += (size_t)snprintf(list + used, size - used, "%s%s", i ? ", " : " Known: ", names[i]);
    if (count < 2 || count > MAX_LISTED || used >= size)
        list[0] = '\0';
}

cp_status cp_parse_name(const char *text, const char *what, const char *const *names, size_t count,
                        size_t *index, cp_error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (cp_name_equal(text, names[i])) {
            *index = i;
            return CP_OK;
        }
    }
    if (count == 0)
        return cp_fail(err, CP_ERR_INPUT, "unknown %s '%.80s'; there are none", what, text);

    char list[512];
    list_names(names, count, list, sizeof list);
    return cp_fail(err, CP_ERR_INPUT, "unknown %s '%.80s'; did you mean '%s'?%s", what, text,
                   cp_name_nearest(text, names, count), list);
}

size_t cp_label_length(const char *text)
{
    const size_t digits = strspn(text, "0123456789");

    if (digits == 0 || text[digits] != '.' || text[digits + 1] != '0' ||
        text[digits + 1 + strspn(text + digits + 1, "0")])
        return strlen(text);
    return digits;
}

bool cp_label_equal(const char *label, const char *text)
{
    const size_t length = cp_label_length(text);

    return cp_name_equal(label, text) || (strncmp(label, text, length) == 0 && !label[length]);
}
