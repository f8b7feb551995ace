#include "base/numeral.h"

#include <string.h>

typedef struct {
    const char *digits, *end; /* the run of digits, points and commas, after any sign */
    const char *first, *last; /* its first and last point or comma, or NULL */
} shape;

static shape find_shape(const char *text)
{
    shape found = {.digits = text + (*text == '-' || *text == '+')};

    for (found.end = found.digits;; found.end++) {
        if (*found.end == '.' || *found.end == ',') {
            found.last = found.end;
            found.first = found.first ? found.first : found.end;
        } else if (*found.end < '0' || *found.end > '9') {
            return found;
        }
    }
}

/* Whether the digits before end are in thousands: "1,048,576", but not "0,125" or "1234,567". */
static bool is_grouped(const char *digits, const char *end, char separator)
{
    if (end - digits < 5 || *digits < '1' || *digits > '9')
        return false;
    for (const char *at = digits; at < end; at++)
        if ((end - at) % 4 == 0 ? *at != separator : *at < '0' || *at > '9')
            return false;
    return true;
}

static char other_mark(char mark)
{
    return mark == ',' ? '.' : ',';
}

static cp_status refuse_guess(const char *text, cp_error *err)
{
    return cp_fail(err, CP_ERR_INPUT,
                   "'%.80s' could have a decimal mark or a thousands separator; save numbers "
                   "with decimal points and no separators",
                   text);
}

/* Works out the decimal mark that the number is written with, whether or not it shows one; 0 if
 * it fits neither. */
static cp_status find_mark(const char *text, const shape *number, bool whole,
                           const cp_numeral_style *style, char *mark, cp_error *err)
{
    const char last = *number->last;

    if (!is_grouped(number->digits, number->end, last)) {
        if (number->first == number->last ||
            is_grouped(number->digits, number->last, other_mark(last)))
            *mark = last;
    } else if (number->first != number->last) {
        *mark = other_mark(last);
    } else if (whole && !*number->end) {
        if (strcmp(number->last + 1, "000") == 0 && !style->mark)
            return refuse_guess(text, err);
        *mark = other_mark(last);
        if (style->mark)
            *mark = style->mark;
    } else if (last == '.' || style->mark == ',' || (!style->mark && style->comma_is_usual)) {
        *mark = last;
    } else {
        return refuse_guess(text, err);
    }
    return CP_OK;
}

cp_status cp_numeral_plain(const char *text, bool whole, cp_numeral_style *style, cp_numeral *room,
                           const char **plain, cp_error *err)
{
    const shape number = find_shape(text);
    char mark = 0;

    *plain = text;
    if (!number.last || strlen(text) >= sizeof room->text)
        return CP_OK;
    if (find_mark(text, &number, whole, style, &mark, err) != CP_OK)
        return CP_ERR_INPUT;
    if (!mark)
        return CP_OK;
    if (style->mark && style->mark != mark)
        return cp_fail(err, CP_ERR_INPUT,
                       "'%s' does not fit the decimal %s of the rows above; use one decimal mark "
                       "and no thousands separators",
                       text, style->mark == ',' ? "commas" : "points");
    style->mark = mark;

    char *out = room->text;
    for (const char *at = text; *at; at++)
        if (at >= number.end || *at != other_mark(mark))
            *out++ = (char)(at < number.end && *at == mark ? '.' : *at);
    *out = '\0';
    *plain = room->text;
    return CP_OK;
}
