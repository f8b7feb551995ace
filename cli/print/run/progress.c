#include "cli/print/run/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "exec/launch/wait.h"

#define QUIET_US 10e6 /* between lines that cannot be rubbed out */

static void show(void *context, const char *text)
{
    static double last_us;
    double now = cp_wait_clock();

    (void)context;
    if (isatty(STDERR_FILENO)) {
        (void)fprintf(stderr, "\r\033[K%s", text);
    } else if (last_us == 0) {
        last_us = now;
    } else if (*text && now - last_us > QUIET_US) {
        (void)fprintf(stderr, "collplan: %s\n", text);
        last_us = now;
    }
}

const cp_progress cli_progress = {.show = show};
