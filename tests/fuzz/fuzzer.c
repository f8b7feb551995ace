/* libFuzzer's entry, for the target that FUZZ_TARGET names. The input is written to the current
 * folder. scripts/fuzz runs this. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/support/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *named_target(void)
{
    const char *name = getenv("FUZZ_TARGET");

    for (size_t i = 0; name && fuzz_target_at(i); i++)
        if (strcmp(fuzz_target_at(i)->name, name) == 0)
            return fuzz_target_at(i);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const fuzz_target *target = named_target();

    /* On some file systems, truncating a file sends it to the disk. */
    (void)remove(target->file);
    FILE *file = fopen(target->file, "wb");

    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    (void)fuzz_read(target, target->file);
    return 0;
}
