#include "policy/whatif/caps.h"

#include <string.h>

#include "base/units.h"

#define MAX_CAPS 4

typedef struct {
    const char *what, *by;
    const char *const *keys; /* those that set the rate, then NULL */
    double rate, limit;
} cap;

/* Returns how many caps there are. */
static size_t find_caps(const cp_hardware *hardware, cap caps[MAX_CAPS])
{
    static const char nics[] = "network.bandwidth of one accelerator's NICs together";
    static const char *const of_nics[] = {"network.bandwidth", "network.nics", NULL};
    static const char *const of_scale_up[] = {"scale_up.bandwidth", NULL};
    cp_node_links links = cp_node_links_of(hardware);
    double scale_up = hardware->scale_up.bandwidth;
    const cap possible[MAX_CAPS] = {
        {nics, "host.pcie_bandwidth", of_nics, links.nic_rate, links.pcie_rate},
        {nics, "network.oversubscription", of_nics, links.nic_rate, links.fabric_rate},
        {"scale_up.bandwidth", "host.pcie_bandwidth", of_scale_up, scale_up,
         hardware->scale_up.kind == CP_SCALE_UP_PCIE ? links.pcie_rate : 0},
        {"scale_up.bandwidth", "accelerator.memory_bandwidth", of_scale_up, scale_up,
         hardware->accelerator.memory_bandwidth},
    };
    size_t count = 0;

    for (size_t i = 0; i < MAX_CAPS; i++)
        if (possible[i].limit > 0 && possible[i].rate > possible[i].limit)
            caps[count++] = possible[i];
    return count;
}

const char *cp_cap_on_changes(const cp_hardware *hardware, const char *const *changes, size_t count)
{
    cap caps[MAX_CAPS];
    size_t found = find_caps(hardware, caps);

    for (size_t c = 0; c < found; c++)
        for (const char *const *key = caps[c].keys; *key; key++)
            for (size_t i = 0; i < count; i++)
                if (strncmp(changes[i], *key, strlen(*key)) == 0)
                    return caps[c].by;
    return NULL;
}

size_t cp_caps_warn(const cp_hardware *hardware, const cp_warnings *warnings)
{
    cap caps[MAX_CAPS];
    size_t count = find_caps(hardware, caps);

    for (size_t i = 0; i < count; i++)
        cp_warn(warnings, "%s, %s, is capped at %s by %s", caps[i].what,
                cp_format_rate(caps[i].rate).text, cp_format_rate(caps[i].limit).text, caps[i].by);
    return count;
}
