#include "cli/print/warnings.h"

#include <string.h>

#include "cli/args.h"

#define MOST_SHOWN 2

static const char *without_location(const char *message)
{
    for (const char *at = message; (at = strchr(at, ':')); at++) {
        const size_t digits = strspn(at + 1, "0123456789");

        if (digits && strncmp(at + 1 + digits, ": ", 2) == 0)
            return at + digits + strlen(":: ");
    }
    return message;
}

static void warn_unless_repeated(void *context, const char *message)
{
    cli_repeats *repeats = context;
    const cp_phrase text = cp_phrase_of("%s", without_location(message));
    size_t i = 0;

    while (i < repeats->count && strcmp(repeats->seen[i].text.text, text.text) != 0)
        i++;
    if (i == repeats->count && i < CP_COUNT(repeats->seen))
        repeats->seen[repeats->count++].text = text;
    if (i == repeats->count || ++repeats->seen[i].count <= MOST_SHOWN)
        cli_warn("%s", message);
}

cp_warnings cli_warnings_without_repeats(cli_repeats *repeats)
{
    return (cp_warnings){warn_unless_repeated, repeats};
}

void cli_warn_of_repeats(const cli_repeats *repeats)
{
    for (size_t i = 0; i < repeats->count; i++)
        if (repeats->seen[i].count > MOST_SHOWN)
            cli_warn("in %s: %s",
                     cp_counted((int)repeats->seen[i].count - MOST_SHOWN, "more place").text,
                     repeats->seen[i].text.text);
}
