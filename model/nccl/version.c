#include "model/nccl/version.h"

#include <stdio.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads one or two digits. Returns what follows them, or NULL. */
static const char *read_part(const char *text, int *part)
{
    if (!is_digit(text[0]))
        return NULL;
    *part = *text++ - '0';
    if (is_digit(text[0]))
        *part = *part * 10 + (*text++ - '0');
    return text;
}

static const char *skip_name(const char *text)
{
    if (strncmp(text, "nccl", 4) == 0 || strncmp(text, "NCCL", 4) == 0)
        text += 4 + strspn(text + 4, "-_ ");
    return text[0] == 'v' ? text + 1 : text;
}

cp_status cp_nccl_parse_version(const char *text, int *version, cp_error *err)
{
    int major = 0;
    int minor = 0;
    int patch = 0;
    const char *rest = read_part(skip_name(text), &major);

    rest = rest && rest[0] == '.' ? read_part(rest + 1, &minor) : NULL;
    if (rest && rest[0] == '.')
        rest = read_part(rest + 1, &patch);
    /* A build may follow: "-1", "+cuda13.0". */
    if (!rest || (rest[0] != '\0' && rest[0] != '+' && rest[0] != '-') || major != 2)
        return cp_fail(err, CP_ERR_INPUT, "expected a version of NCCL 2 such as '%s', got '%s'",
                       cp_nccl_version_name(CP_NCCL_DEFAULT).text, text);
    *version = CP_NCCL(major, minor, patch);
    return CP_OK;
}

int cp_nccl_modelled_version(int version)
{
    if (version >= CP_NCCL(2, 32, 0))
        return CP_NCCL(2, 32, 7);
    if (version >= CP_NCCL(2, 31, 0))
        return CP_NCCL(2, 31, 2);
    /* 2.29 already has the lower ceiling for Blackwell's LL128, and NVLS tree's correction. */
    return version >= CP_NCCL(2, 29, 0) ? CP_NCCL(2, 30, 7) : CP_NCCL(2, 28, 9);
}

cp_phrase cp_nccl_version_note(int version)
{
    int modelled = cp_nccl_modelled_version(version);

    if (modelled == version)
        return (cp_phrase){""};
    return cp_phrase_of("%s is not modelled: using %s", cp_nccl_version_name(version).text,
                        cp_nccl_version_name(modelled).text);
}

void cp_warn_of_library(const cp_warnings *warnings, const char *library)
{
    int version = 0;
    cp_error unused;

    if (warnings->warn && library && *library &&
        cp_nccl_parse_version(library, &version, &unused) == CP_OK &&
        cp_nccl_modelled_version(version) != version)
        cp_warn(warnings, "%s", cp_nccl_version_note(version).text);
}

cp_text cp_nccl_version_name(int version)
{
    cp_text name;

    (void)snprintf(name.text, sizeof name.text, "nccl-%d.%d.%d", version / 10000,
                   version / 100 % 100, version % 100);
    return name;
}
