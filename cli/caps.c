#include "cli/caps.h"

#include "cli/options.h"
#include "policy/whatif/side.h"

int cli_warn_of_caps(const cp_hardware *hardware)
{
    cp_cap caps[CP_MAX_CAPS];
    size_t count = cp_caps_find(hardware, caps);

    for (size_t i = 0; i < count; i++)
        cli_warn("%s, %s, is capped at %s by %s", caps[i].what, cp_format_rate(caps[i].rate).text,
                 cp_format_rate(caps[i].limit).text, caps[i].by);
    return (int)count;
}
