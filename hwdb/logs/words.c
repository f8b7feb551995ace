#include "hwdb/logs/words.h"

#include <math.h>
#include <string.h>

#include "base/units.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the terminal escape sequence at text. */
static size_t escape_length(const char *text)
{
    size_t length = 2;

    if (text[1] != '[')
        return text[1] == '(' && text[2] ? 3 : 1;
    while (text[length] >= ' ' && text[length] < '@')
        length++;
    return length + (text[length] != '\0');
}

void cp_clean_line(char *line, size_t length)
{
    char *to = line;

    if (!memchr(line, '\033', length) && !memchr(line, '\xa0', length))
        return;
    for (const char *from = line; *from;) {
        if (*from == '\033') {
            from += escape_length(from);
        } else if (from[0] == '\xc2' && from[1] == '\xa0') {
            *to++ = ' ';
            from += 2;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

static bool divides(char c)
{
    static const bool dividers[256] = {
        [' '] = true, ['\t'] = true, ['|'] = true, ['"'] = true, ['\\'] = true, ['`'] = true};

    return dividers[(unsigned char)c];
}

void cp_split_words(const char *text, size_t length, cp_words *words)
{
    words->count = 0;
    for (size_t at = 0; at < length && words->count < CP_MAX_WORDS; at++) {
        const size_t start = at;

        while (at < length && !divides(text[at]))
            at++;
        if (at > start)
            words->at[words->count++] = (cp_word){text + start, at - start};
    }
}

bool cp_word_starts(cp_word word, const char *text)
{
    if (word.length == 0 || word.text[0] != text[0])
        return false;

    const size_t length = strlen(text);
    return word.length >= length && memcmp(word.text, text, length) == 0;
}

bool cp_word_is(cp_word word, const char *text)
{
    return cp_word_starts(word, text) && text[0] && word.length == strlen(text);
}

bool cp_word_names(cp_word word, const char *name)
{
    return cp_word_starts(word, name) &&
           (word.length == strlen(name) || memchr(word.text, ':', word.length) ||
            memchr(word.text, '[', word.length));
}

size_t cp_find_word(const cp_words *words, const char *text)
{
    size_t at = 0;

    while (at < words->count && !cp_word_is(words->at[at], text))
        at++;
    return at;
}

void cp_word_copy(cp_word word, char *into, size_t size)
{
    const size_t length = word.length < size ? word.length : size - 1;

    memcpy(into, word.text, length);
    into[length] = '\0';
}

static size_t skip_digits(cp_word word, size_t at)
{
    while (at < word.length && is_digit(word.text[at]))
        at++;
    return at;
}

bool cp_word_count(cp_word word, uint64_t *value)
{
    if (word.length == 0 || word.length > 18 || skip_digits(word, 0) < word.length)
        return false;
    *value = 0;
    for (size_t i = 0; i < word.length; i++)
        *value = *value * 10 + (uint64_t)(word.text[i] - '0');
    return true;
}

int cp_count_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    uint64_t value = 0;

    if (!at)
        return -1;
    at += strlen(label);
    at += strspn(at, " \t");

    const cp_word digits = {at, strspn(at, "0123456789")};
    return digits.length <= 9 && cp_word_count(digits, &value) ? (int)value : -1;
}

/* Measures the number that starts a word, and finds the power of ten of its last digit. printf()
 * writes no leading zero and always signs an exponent, so a glued host name adds to neither. */
static size_t number_length(cp_word word, int *last_digit)
{
    const char *text = word.text;
    const size_t first = text[0] == '-';
    size_t end = skip_digits(word, first);
    uint64_t exponent = 0;

    if (end == first)
        return 0;
    if (text[first] == '0')
        end = first + 1;
    if (end + 1 < word.length && text[end] == '.' && is_digit(text[end + 1])) {
        const size_t point = end;

        end = skip_digits(word, point + 1);
        *last_digit = -(int)(end - point - 1);
    }
    if (end + 4 <= word.length && (text[end] == 'e' || text[end] == 'E') &&
        (text[end + 1] == '+' || text[end + 1] == '-') &&
        cp_word_count((cp_word){text + end + 2, 2}, &exponent)) {
        *last_digit += text[end + 1] == '-' ? -(int)exponent : (int)exponent;
        end += 4;
    }
    return end;
}

bool cp_word_number(cp_word word, cp_printed *number)
{
    cp_text digits;
    cp_error unused;
    int last_digit = 0;

    if (cp_word_starts(word, "N/A")) {
        *number = (cp_printed){.value = NAN, .glued = word.length > 3};
        return true;
    }

    const size_t length = number_length(word, &last_digit);
    if (length == 0 || length >= sizeof digits.text)
        return false;
    cp_word_copy((cp_word){word.text, length}, digits.text, sizeof digits.text);
    number->slack = 0.5 * pow(10, last_digit);
    number->glued = length < word.length;
    return cp_parse_number(digits.text, &number->value, &unused) == CP_OK;
}

bool cp_plain_number_at(const cp_words *words, size_t at, cp_printed *number)
{
    return at < words->count && cp_word_number(words->at[at], number) && !number->glued &&
           number->value >= 0;
}

bool cp_word_figure(cp_word word, double *value)
{
    cp_printed number;

    if (!cp_word_number(word, &number) || number.glued)
        return false;
    *value = number.value;
    return true;
}
