#include "cli/print/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "exec/launch/wait.h"

typedef struct {
    double first_us, next_us; /* the silence before the first line, and between later ones */
} pace;

typedef struct {
    pace on_terminal, elsewhere;
    double due_us; /* 0 until the first report */
    bool terminal;
    bool showing; /* the terminal holds a line that has yet to be rubbed out */
} display;

static void show(void *context, const char *text)
{
    display *d = context;
    double now = cp_wait_clock();

    if (d->due_us == 0) {
        d->terminal = isatty(STDERR_FILENO);
        d->due_us = now + (d->terminal ? d->on_terminal : d->elsewhere).first_us;
    }
    if (*text ? now < d->due_us : !d->showing)
        return;
    (void)fprintf(stderr, d->terminal ? "\r\033[K%s" : "collplan: %s\n", text);
    d->showing = d->terminal && *text;
    d->due_us = now + (d->terminal ? d->on_terminal : d->elsewhere).next_us;
}

static display computation = {.on_terminal = {1e6, 0.1e6}, .elsewhere = {3e6, 10e6}};
static display steps = {.elsewhere = {10e6, 10e6}};

const cp_progress cli_progress = {show, &computation};
const cp_progress cli_step_progress = {show, &steps};
