/* Writes a probe as a platform file. The hardware holds the link's rate for long messages, and the
 * profile holds multiples of it, so that editing the rate changes every prediction. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memstream.h"
#include "base/units.h"
#include "exec/probe/probe.h"
#include "model/parameters.h"

#define DIGITS 4
#define LONGEST (CP_HOST_SIZES - 1)

static cp_text rate_text(double rate)
{
    return cp_format_number(rate / CP_GB_PER_S, DIGITS);
}

static void write_hardware(FILE *file, const cp_probe *probe)
{
    const cp_world *world = &probe->world;
    int local = (world->ranks - 1) / world->nodes + 1;
    int sets = probe->rail_sets > 0 ? probe->rail_sets : 1;
    /* The model would deal shared rails out among the ranks, so a shared set counts as one NIC. */
    int rails = world->setup.rails > 0 && sets == local ? world->setup.rails : 1;
    double rate = probe->link_rate[LONGEST];
    double within = probe->within_rate > 0 ? probe->within_rate : probe->copy_rate[LONGEST];

    fprintf(file, "runtime: {kind: host}\naccelerator: {model: process, count: %d, sm: 0}\n",
            local);
    fprintf(file, "scale_up: {kind: switch, bandwidth: %s GB/s}\n",
            rate_text(world->nodes > 1 ? within : rate).text);
    if (world->nodes == 1) {
        fputs("network: {kind: tcp, nics: 1, bandwidth: 10 Gb/s, latency: 40 us}\n\n"
              "sources:\n"
              "  scale_up: measured, with every rank sending at once\n"
              "  network: assumed, as all the ranks were on one machine\n",
              file);
        return;
    }
    fprintf(file,
            "network: {kind: %s, nics: %d, bandwidth: %s GB/s, latency: %s us}\n\n"
            "sources:\n"
            "  scale_up: %s\n"
            "  network: measured, with one rank of each node sending at once\n",
            strstr(world->setup.transport, "efa") ? "efa" : "tcp", sets * rails,
            rate_text(rate / rails).text, cp_format_number(probe->latency_us, DIGITS).text,
            probe->within_rate > 0 ? "measured, with every rank sending within its node at once"
                                   : "assumed, the measured rate of a copy in memory");
    if (local > 1)
        fputs("  network.nics: the number that explains the rate with every rank sending at once\n",
              file);
}

static void write_parameter(FILE *file, int id, double value)
{
    const cp_parameter *parameter = &cp_model_schema()->parameters[id];
    double possible = fmin(fmax(value, parameter->min), parameter->max);

    fprintf(file, "      %s: ", parameter->name);
    if (parameter->unit == CP_UNIT_RATE)
        fprintf(file, "%s GB/s\n", rate_text(possible).text);
    else
        fprintf(file, "%s%s\n", cp_format_number(possible, DIGITS).text,
                parameter->unit == CP_UNIT_TIME ? " us" : "");
}

static void write_platform(FILE *file, const cp_probe *probe)
{
    const cp_world *world = &probe->world;

    fprintf(file,
            "# Written by collplan run --probe.\nformat: 1\nname: " CP_PROBED_NAME "\n"
            "description: \"%d ranks on %d node%s, %s\"\n\n",
            world->ranks, world->nodes, world->nodes > 1 ? "s" : "", world->setup.transport);
    write_hardware(file, probe);
    fprintf(file, "\nprofiles:\n  probe:\n    model: %d\n    fitted:\n",
            cp_model_schema()->model_version);
    if (world->nodes == 1)
        write_parameter(file, CP_HOST_LATENCY, probe->latency_us);
    if (probe->within_rate > 0)
        write_parameter(file, CP_HOST_LATENCY, probe->within_latency_us);
    for (int i = 0; i < CP_HOST_SIZES; i++)
        write_parameter(file, CP_HOST_LINK + i, probe->link_rate[i] / probe->link_rate[LONGEST]);
    for (int i = 0; i < CP_HOST_SIZES; i++)
        write_parameter(file, CP_HOST_REDUCE + i, probe->reduce_rate[i]);
    for (int i = 0; i < CP_HOST_SIZES; i++)
        write_parameter(file, CP_HOST_COPY + i, probe->copy_rate[i]);
    for (int i = 0; i < CP_HOST_SIZES; i++)
        if (probe->forward_rate[i] > 0)
            write_parameter(file, CP_HOST_FORWARD + i, probe->forward_rate[i]);
}

cp_status cp_probe_save(const cp_probe *probe, const char *path, cp_error *err)
{
    cp_memstream file;

    if (cp_memstream_open(&file, err) != CP_OK)
        return CP_ERR_FAILED;
    write_platform(file.out, probe);

    cp_status status = cp_memstream_close(&file, CP_OK, err);
    if (status == CP_OK)
        status = cp_file_write(path, file.text, file.length, err);
    free(file.text);
    return status;
}

cp_status cp_probe_platform(const cp_probe *probe, cp_overrides overrides, cp_platform **platform,
                            cp_error *err)
{
    FILE *file = tmpfile();
    char path[48];
    cp_status status = CP_OK;

    if (!file)
        return cp_fail(err, CP_ERR_FAILED, "cannot make a temporary file: %s",
                       cp_errno_reason(errno).text);
    write_platform(file, probe);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    if (fflush(file) != 0)
        status = cp_fail(err, CP_ERR_FAILED, "cannot write a temporary file: %s",
                         cp_errno_reason(errno).text);
    if (status == CP_OK)
        status = cp_platform_open(path, overrides, cp_model_schema(), platform, err);
    (void)!fclose(file);
    return status;
}
