/* print_decisions PLUGIN: what a build of the plugin logs in model mode, which includes a digest of
 * all its decisions, for many platforms and shapes. CI compares builds by it. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "policy/tuner/host/host.h"

static void print(int level, unsigned long subsystems, const char *file, int line,
                  const char *format, ...) CP_PRINTF(5, 6);

static void print(int level, unsigned long subsystems, const char *file, int line,
                  const char *format, ...)
{
    va_list arguments;

    (void)level;
    (void)subsystems;
    (void)file;
    (void)line;
    va_start(arguments, format);
    (void)vprintf(format, arguments);
    va_end(arguments);
    (void)putchar('\n');
}

int main(int argc, char **argv)
{
    static const int per_node[] = {1, 2, 3, 4, 8, 72};
    cp_error err = {"usage: print_decisions PLUGIN"};
    cp_plugin plugin;

    if (argc != 2 || cp_plugin_open(argv[1], 0, &plugin, &err) != CP_OK) {
        (void)fprintf(stderr, "%s\n", err.message);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; cp_platform_builtin(i); i++) {
        if (setenv("COLLPLAN_PLATFORM", cp_platform_builtin(i), 1) != 0)
            return EXIT_FAILURE;
        for (int nodes = 1; nodes <= 4096; nodes += 1 + nodes / 2) {
            for (size_t k = 0; k < CP_COUNT(per_node); k++) {
                const cp_abi_domains domains = {nodes, per_node[k], per_node[k]};
                void *context = NULL;

                if (cp_plugin_init(&plugin, nodes * per_node[k], domains, print, &context) == 0)
                    (void)cp_plugin_finish(&plugin, context);
            }
        }
    }
    cp_plugin_close(&plugin);
    return EXIT_SUCCESS;
}
