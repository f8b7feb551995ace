#include "base/output/cell.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define PEOPLE_DIGITS 4
#define SCRIPT_DIGITS 7

cp_cell cp_cell_empty(void)
{
    return (cp_cell){.kind = CP_CELL_EMPTY};
}

static cp_cell textual(cp_cell_kind kind, const char *text)
{
    return text && *text ? (cp_cell){.kind = kind, .text = text} : cp_cell_empty();
}

static cp_cell real(cp_cell_kind kind, double value)
{
    return isfinite(value) ? (cp_cell){.kind = kind, .number = value} : cp_cell_empty();
}

cp_cell cp_cell_text(const char *text)
{
    return textual(CP_CELL_TEXT, text);
}

cp_cell cp_cell_numeral(const char *text)
{
    return textual(CP_CELL_NUMERAL, text);
}

cp_cell cp_cell_bool(bool value)
{
    return (cp_cell){.kind = CP_CELL_BOOL, .integer = value};
}

cp_cell cp_cell_integer(int64_t value)
{
    return (cp_cell){.kind = CP_CELL_INTEGER, .integer = value};
}

cp_cell cp_cell_number(double value)
{
    return real(CP_CELL_NUMBER, value);
}

cp_cell cp_cell_size(uint64_t bytes)
{
    return (cp_cell){.kind = CP_CELL_SIZE, .integer = (int64_t)bytes};
}

cp_cell cp_cell_time(double us)
{
    return real(CP_CELL_TIME, us);
}

cp_cell cp_cell_rate(double rate)
{
    return real(CP_CELL_RATE, rate);
}

cp_cell cp_cell_percent(double fraction)
{
    return real(CP_CELL_PERCENT, 100 * fraction);
}

/* Several times faster than snprintf(), which shows in a batch. */
static const char *format_integer(int64_t value, cp_text *scratch)
{
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    char *start = scratch->text + sizeof scratch->text;

    *--start = '\0';
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--start = '-';
    return start;
}

const char *cp_cell_for_scripts(const cp_cell *cell, cp_text *scratch)
{
    switch (cell->kind) {
    case CP_CELL_EMPTY:
        return "";
    case CP_CELL_TEXT:
    case CP_CELL_NUMERAL:
        return cell->text;
    case CP_CELL_BOOL:
        return cell->integer ? "true" : "false";
    case CP_CELL_INTEGER:
    case CP_CELL_SIZE:
        return format_integer(cell->integer, scratch);
    case CP_CELL_RATE:
        *scratch = cp_format_number(cell->number / CP_GB_PER_S, SCRIPT_DIGITS);
        break;
    case CP_CELL_NUMBER:
    case CP_CELL_TIME:
    case CP_CELL_PERCENT:
        *scratch = cp_format_number(cell->number, SCRIPT_DIGITS);
        break;
    }
    return scratch->text;
}

/* To a tenth of a point below ten, and in whole points from there. */
static void format_percent(double percent, cp_text *out)
{
    double steps = fabs(percent) < 10 ? 10 : 1;
    double rounded = round(percent * steps) / steps;

    (void)snprintf(out->text, sizeof out->text, "%.38s%%",
                   rounded == 0 ? "0" : cp_format_number(rounded, SCRIPT_DIGITS).text);
}

const char *cp_cell_for_people(const cp_cell *cell, cp_text *scratch)
{
    switch (cell->kind) {
    case CP_CELL_BOOL:
        return cell->integer ? "yes" : "no";
    case CP_CELL_NUMBER:
        *scratch = cp_format_number(cell->number, PEOPLE_DIGITS);
        break;
    case CP_CELL_SIZE:
        *scratch = cp_format_size((uint64_t)cell->integer);
        break;
    case CP_CELL_TIME:
        *scratch = cp_format_time(cell->number);
        break;
    case CP_CELL_RATE:
        *scratch = cp_format_rate(cell->number);
        break;
    case CP_CELL_PERCENT:
        format_percent(cell->number, scratch);
        break;
    default:
        return cp_cell_for_scripts(cell, scratch);
    }
    return scratch->text;
}

/* Moves *text past its digits, and says whether there were any. */
static bool skip_digits(const char **text)
{
    size_t count = strspn(*text, "0123456789");

    *text += count;
    return count > 0;
}

bool cp_is_plain_number(const char *text)
{
    text += *text == '-';
    if (*text == '0')
        text++;
    else if (!skip_digits(&text))
        return false;
    if (*text == '.') {
        text++;
        if (!skip_digits(&text))
            return false;
    }
    if (*text == 'e' || *text == 'E') {
        text += text[1] == '-' || text[1] == '+' ? 2 : 1;
        if (!skip_digits(&text))
            return false;
    }
    return *text == '\0';
}
