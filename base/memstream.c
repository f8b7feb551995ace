#include "base/memstream.h"

#include <stdbool.h>

cp_status cp_memstream_open(cp_memstream *stream, cp_error *err)
{
    *stream = (cp_memstream){.out = NULL};
    stream->out = open_memstream(&stream->text, &stream->length);
    return stream->out ? CP_OK : cp_out_of_memory(err);
}

cp_status cp_memstream_close(cp_memstream *stream, cp_status status, cp_error *err)
{
    bool failed = ferror(stream->out) != 0;

    failed |= fclose(stream->out) != 0;
    if (status != CP_OK)
        return status;
    return failed || !stream->text ? cp_out_of_memory(err) : CP_OK;
}
