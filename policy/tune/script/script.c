/* A script is a header, the .bash files of its scheduler and its benchmark, and the launches. */
#include "policy/tune/script/script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memstream.h"
#include "hwdb/logs/load.h"
#include "policy/tune/script/launches.h"

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define DEFAULT_IMAGE "nccl-tests:latest"
#define MAX_ARGUMENT_BYTES 131072 /* Linux's limit; an MPIJob's script is one argument */

extern const cp_embedded_file cp_script_parts[];

const char *const cp_scheduler_names[CP_SCHEDULER_COUNT] = {"slurm", "kubernetes"};
const char *const cp_script_benchmark_names[CP_SCRIPT_BENCHMARK_COUNT] = {"nccl-tests", "collplan"};

static const char *part_named(const char *name)
{
    const cp_embedded_file *part = cp_script_parts;

    while (strcmp(part->name, name) != 0)
        part++;
    return part->text;
}

/* The name goes into CSV and into a log's line. Readers take an unknown one for their own. */
static const char *label_of(const cp_platform *platform)
{
    const char *name = platform->name;

    return strchr(ALPHANUMERIC, *name) && !name[strspn(name, ALPHANUMERIC "._-")]
               ? name
               : CP_UNKNOWN_PLATFORM;
}

/* The launches become a function, which each round calls for all its groups. */
static cp_status write_rounds(const cp_script_request *request, const cp_planned_runs *runs,
                              FILE *stream, cp_allocation *allocation, cp_error *err)
{
    const cp_rounds *schedule = request->rounds;

    (void)fprintf(stream, "NODES=%d\n%s\nbenchmark() {\n    ", schedule->nodes,
                  part_named("rounds"));

    const cp_status status = cp_write_launches(request, runs, stream, allocation, err);

    (void)fputs("}\n\n", stream);
    for (int round = 0; round < schedule->rounds; round++) {
        const int *places = cp_rounds_group(schedule, round, 0);

        (void)fputs("round", stream);
        for (int i = 0; i < schedule->groups * schedule->group_size; i++)
            (void)fprintf(stream, "%c%d", i % schedule->group_size ? ',' : ' ', places[i]);
        (void)fputc('\n', stream);
    }
    *allocation = (cp_allocation){schedule->nodes, allocation->seconds * schedule->rounds};
    return status;
}

/* Whatever the outcome, the caller frees body->text. */
static cp_status make_body(const cp_script_request *request, const cp_planned_runs *runs,
                           cp_memstream *body, cp_allocation *allocation, cp_error *err)
{
    if (cp_memstream_open(body, err) != CP_OK)
        return CP_ERR_FAILED;

    const cp_hardware *hardware = &request->platform->hardware;
    FILE *stream = body->out;

    (void)fprintf(stream, "%s\nPLATFORM=%s\n", part_named(cp_scheduler_names[request->scheduler]),
                  label_of(request->platform));
    if (request->benchmark == CP_WITH_NCCL_TESTS)
        (void)fprintf(stream, "SWEEP_SECONDS=%d\n", CP_SWEEP_SECONDS);
    else
        (void)fprintf(stream, "MOST_NODES_OVER_TCP=%d\n",
                      hardware->network.kind == CP_NETWORK_TCP ? CP_MAX_NODES
                                                               : hardware->scale_up.nodes);
    (void)fprintf(stream, "%s\n%s\n", part_named("common"),
                  part_named(cp_script_benchmark_names[request->benchmark]));

    cp_status status = request->rounds ? write_rounds(request, runs, stream, allocation, err)
                                       : cp_write_launches(request, runs, stream, allocation, err);

    (void)fputs("finish\n", stream);
    status = cp_memstream_close(body, status, err);
    if (status == CP_OK && request->scheduler == CP_SCHEDULER_KUBERNETES &&
        strlen(body->text) >= MAX_ARGUMENT_BYTES)
        status = cp_fail(err, CP_ERR_INPUT, "%zu runs are too many for one MPIJob; ask for fewer",
                         runs->count);
    return status;
}

static void write_sbatch(const cp_script_request *request, cp_allocation allocation,
                         const char *body, FILE *stream)
{
    const cp_hardware *hardware = &request->platform->hardware;
    const char *name = request->rounds ? "collplan-fleet" : "collplan-tune";

    (void)fprintf(stream,
                  "#!/bin/bash\n"
                  "#SBATCH -N %d\n"
                  "#SBATCH -t %.0f\n"
                  "#SBATCH --ntasks-per-node=%d\n"
                  "#SBATCH --gpus-per-node=%d\n"
                  "#SBATCH --exclusive\n"
                  "#SBATCH --job-name=%s\n"
                  "#SBATCH -o %s-%%j.log\n"
                  "#SBATCH -e %s-%%j.err\n"
                  "#\n"
                  "# Submit this with sbatch, and give its .log file to `%s`.\n"
                  "%s",
                  allocation.nodes, ceil(allocation.seconds / 60) + 1, hardware->accelerator.count,
                  hardware->accelerator.count, name, name, name,
                  request->rounds ? "collplan diagnose" : "collplan tune --measurements", body);
}

/* The operator starts sshd in a worker that has no command. */
static void write_mpijob(const cp_hardware *hardware, cp_allocation allocation, const char *image,
                         const char *body, FILE *stream)
{
    (void)fprintf(stream,
                  "# Start this with kubectl create -f, and give collplan tune the output of\n"
                  "# kubectl logs job/collplan-tune-launcher as its measurements.\n"
                  "apiVersion: kubeflow.org/v2beta1\n"
                  "kind: MPIJob\n"
                  "metadata:\n"
                  "  name: collplan-tune\n"
                  "spec:\n"
                  "  slotsPerWorker: %d\n"
                  "  launcherCreationPolicy: WaitForWorkersReady\n"
                  "  runPolicy:\n"
                  "    cleanPodPolicy: Running\n"
                  "    backoffLimit: 0\n"
                  "  mpiReplicaSpecs:\n"
                  "    Worker:\n"
                  "      replicas: %d\n"
                  "      template:\n"
                  "        spec:\n"
                  "          volumes: [{name: shm, emptyDir: {medium: Memory}}]\n"
                  "          containers:\n"
                  "            - name: worker\n"
                  "              image: \"%s\"\n"
                  "              volumeMounts: [{name: shm, mountPath: /dev/shm}]\n"
                  "              resources:\n"
                  "                limits:\n"
                  "                  nvidia.com/gpu: %d\n",
                  hardware->accelerator.count, allocation.nodes, image,
                  hardware->accelerator.count);
    if (hardware->network.kind == CP_NETWORK_EFA)
        (void)fprintf(stream, "                  vpc.amazonaws.com/efa: %d\n",
                      hardware->network.nics);
    (void)fprintf(stream,
                  "    Launcher:\n"
                  "      replicas: 1\n"
                  "      restartPolicy: Never\n"
                  "      template:\n"
                  "        spec:\n"
                  "          containers:\n"
                  "            - name: launcher\n"
                  "              image: \"%s\"\n"
                  "              command: [bash, -c]\n"
                  "              args:\n"
                  "                - |\n",
                  image);
    for (const char *line = body; *line; line += strcspn(line, "\n") + 1)
        (void)fprintf(stream, "%*s%.*s\n", *line == '\n' ? 0 : 18, "", (int)strcspn(line, "\n"),
                      line);
}

cp_status cp_write_script(const cp_script_request *request, const cp_planned_runs *runs,
                          FILE *stream, cp_error *err)
{
    const cp_hardware *hardware = &request->platform->hardware;
    const char *image = request->image ? request->image : DEFAULT_IMAGE;
    cp_allocation allocation = {0};
    cp_memstream body = {0};

    if (hardware->runtime.kind != CP_RUNTIME_NCCL)
        return cp_fail(err, CP_ERR_INPUT, "scripts are for NCCL, which %s does not run",
                       request->platform->name);
    if (!*image || image[strspn(image, ALPHANUMERIC "._-/:@")])
        return cp_fail(err, CP_ERR_INPUT, "expected an image's name, such as %s, got '%.80s'",
                       DEFAULT_IMAGE, image);
    if (runs->count == 0)
        return CP_OK;

    const cp_status status = make_body(request, runs, &body, &allocation, err);

    if (status == CP_OK && request->scheduler == CP_SCHEDULER_SLURM)
        write_sbatch(request, allocation, body.text, stream);
    else if (status == CP_OK)
        write_mpijob(hardware, allocation, image, body.text, stream);
    free(body.text);
    return status;
}
