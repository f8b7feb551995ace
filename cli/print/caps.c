#include "cli/print/caps.h"

#include "cli/options.h"

cp_phrase cli_cap_text(const cp_cap *cap)
{
    return cp_phrase_of("%s, %s, is capped at %s by %s", cap->what, cp_format_rate(cap->rate).text,
                        cp_format_rate(cap->limit).text, cap->by);
}

int cli_warn_of_caps(const cp_hardware *hardware)
{
    cp_cap caps[CP_MAX_CAPS];
    size_t count = cp_caps_find(hardware, caps);

    for (size_t i = 0; i < count; i++)
        cli_warn("%s", cli_cap_text(&caps[i]).text);
    return (int)count;
}
