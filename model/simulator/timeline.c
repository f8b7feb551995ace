#include "model/simulator/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"

/* A lane's messages overlap, so they are asynchronous slices. Times are printed as integers, as
 * the locale could change a decimal point. */
static void write_edge(const cp_timeline *timeline, const cp_message *message, char phase,
                       double us)
{
    uint64_t ns = (uint64_t)(cp_min(us, 1e15) * 1000 + 0.5);

    fprintf(timeline->stream,
            ",\n{\"ph\":\"%c\",\"cat\":\"message\",\"name\":\"lane %d to %d\",\"id\":%" PRIu64
            ",\"pid\":%d,\"tid\":%d,\"ts\":%" PRIu64 ".%03d",
            phase, message->lane, message->to, timeline->messages, message->from + 1,
            message->from + 1, ns / 1000, (int)(ns % 1000));
}

static void record(void *context, const cp_message *message)
{
    cp_timeline *timeline = context;
    const char *protocol = message->eager ? "eager" : "rendezvous";

    timeline->messages++;
    write_edge(timeline, message, 'b', message->posted_us);
    fprintf(timeline->stream, ",\"args\":{\"bytes\":%" PRIu64 ",\"via\":\"%s\"}}", message->bytes,
            message->remote ? protocol : "scale-up");
    write_edge(timeline, message, 'e', message->arrived_us);
    fputc('}', timeline->stream);
}

/* Process 0 is the kernel's to Perfetto, so they count from 1. */
static void name_processes(FILE *stream, const cp_topology *topology)
{
    int ranks = topology->shape.ranks;

    for (int i = 0; i <= ranks + topology->domains; i++) {
        fprintf(stream,
                "%s\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":",
                i > 0 ? "," : "", i + 1);
        if (i < ranks)
            fprintf(stream, "\"rank %d, node %d\"}}", i, i / topology->ranks_per_node);
        else if (i < ranks + topology->domains)
            fprintf(stream, "\"switch %d, of domain %d\"}}", i, i - ranks);
        else
            fprintf(stream, "\"switch %d, of the network\"}}", i);
    }
}

cp_status cp_timeline_open(const cp_topology *topology, cp_timeline *timeline, cp_error *err)
{
    *timeline = (cp_timeline){.observer = {record, timeline}};
    timeline->stream = open_memstream(&timeline->text, &timeline->length);
    if (!timeline->stream)
        return cp_fail(err, CP_ERR_FAILED, "out of memory for the trace");
    fputs("{\"traceEvents\":[", timeline->stream);
    name_processes(timeline->stream, topology);
    return CP_OK;
}

cp_status cp_timeline_close(cp_timeline *timeline, const char *path, cp_error *err)
{
    cp_status status = CP_OK;

    fputs("\n]}\n", timeline->stream);
    bool whole = !ferror(timeline->stream);

    whole &= fclose(timeline->stream) == 0;
    if (path && !whole)
        status = cp_fail(err, CP_ERR_FAILED, "out of memory for the trace");
    else if (path)
        status = cp_file_write(path, timeline->text, timeline->length, err);
    free(timeline->text);
    return status;
}
