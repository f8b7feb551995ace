/* `collplan platforms import`: a starting platform file from a topology. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/options.h"
#include "cli/print/platform/platform.h"
#include "hwdb/import/import.h"

static const cli_option options[] = {
    {"output", "FILE", "the platform file to write (default: standard output)", 'o', false},
    {"name", "NAME", "of the platform (default: the file's stem)", 0, false},
    {0}};

static bool are_one_file(const char *a, const char *b)
{
    struct stat x, y;

    return stat(a, &x) == 0 && stat(b, &y) == 0 && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
           x.st_ino == y.st_ino;
}

static void warn_of_assumptions(const cp_platform *platform)
{
    cp_figure figure;

    for (size_t i = 0; cp_platform_figure(platform, i, &figure); i++)
        if (figure.stated && figure.assumed)
            cli_warn("%s: %s is %s", figure.key, figure.value, figure.source);
}

static cp_status run(const cli_args *args, cp_error *err)
{
    cp_topology_source source = {.path = args->operands[0],
                                 .name = cli_text(args, "name"),
                                 .output = cli_has(args, "output") ? cli_text(args, "output") : "-",
                                 .schema = cp_model_schema()};
    cp_platform *platform = NULL;
    char *text = NULL;

    if (are_one_file(source.path, source.output))
        return cp_fail(err, CP_ERR_INPUT, "--output: %s is the topology itself", source.output);
    source.overrides = args->options.overrides;

    cp_status status = cp_topology_import(&source, &text, &platform, err);

    if (status == CP_OK)
        status = cp_file_write(source.output, text, strlen(text), err);
    if (status == CP_OK)
        warn_of_assumptions(platform);
    cp_platform_free(platform);
    free(text);
    return status;
}

const cli_command cli_platforms_import = {
    .name = "import",
    .summary = "make a starting platform file from NCCL's topology XML or 'nvidia-smi topo -m'",
    .usage = "TOPOLOGY [-o FILE] [OPTION...]",
    .details =
        "What the topology does not say is assumed, marked so under 'sources', and listed on "
        "standard error.\nGive what you know with --set; other figures follow from it.",
    .example =
        "nvidia-smi topo -m | collplan platforms import - --set accelerator.sm=100 -o mine.yaml",
    .options = {options, cli_set_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
