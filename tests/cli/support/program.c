#include "tests/cli/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ARGUMENTS 48

extern char **environ;

/* An out_descriptor below 0 stands for a scratch file. */
static outcome spawn(const char *arguments, const char *input, int out_descriptor)
{
    static char program[] = COLLPLAN_PROGRAM;
    const char *in = test_write_file("stdin", input);
    const char *out = test_write_file("stdout", "");
    const char *err = test_write_file("stderr", "");
    char *words = strdup(arguments);
    char *argv[MAX_ARGUMENTS + 1] = {program};
    char *rest = NULL;
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;

    require(words);
    for (int i = 1; i < MAX_ARGUMENTS; i++)
        argv[i] = strtok_r(i == 1 ? words : NULL, " ", &rest);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY, 0);
    if (out_descriptor < 0)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY, 0);
    else
        posix_spawn_file_actions_adddup2(&actions, out_descriptor, STDOUT_FILENO);

    int failure = posix_spawn(&child, program, &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    require(failure == 0 && waitpid(child, &status, 0) == child);
    if (!WIFEXITED(status))
        test_fail("'%s' ended by signal %d: %s", arguments, WTERMSIG(status), test_read_file(err));
    return (outcome){WEXITSTATUS(status), test_read_file(out), test_read_file(err)};
}

outcome run_with_input(const char *arguments, const char *input)
{
    return spawn(arguments, input, -1);
}

outcome run(const char *arguments)
{
    return spawn(arguments, "", -1);
}

outcome run_into(const char *arguments, int descriptor)
{
    return spawn(arguments, "", descriptor);
}

const char *run_ok(const char *arguments)
{
    outcome result = run(arguments);

    if (result.status != 0 || *result.err)
        test_fail("'%s' exited with %d: %s", arguments, result.status, result.err);
    return result.out;
}

json_t *run_json(const char *arguments)
{
    json_error_t error;
    json_t *document = json_loads(run_ok(test_format("%s --format json", arguments)),
                                  JSON_REJECT_DUPLICATES, &error);

    if (!document)
        test_fail("'%s': line %d of its JSON: %s", arguments, error.line, error.text);
    return document;
}

void check_refused(const char *arguments, const char *const *parts)
{
    outcome result = run(arguments);

    if (result.status != 2 || *result.out || count_lines(result.err) != 1)
        test_fail("'%s' exited with %d, printing '%s' and '%s'", arguments, result.status,
                  result.out, result.err);
    for (; *parts; parts++)
        assert_contains(result.err, *parts);
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    if (!text)
        test_fail("no text called %s", key);
    return text;
}

double number_of(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);

    if (!json_is_number(member))
        test_fail("no number called %s", key);
    return json_number_value(member);
}

const json_t *row_with(const json_t *array, const char *key, const char *value)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(text_of(json_array_get(array, i), key), value) == 0)
            return json_array_get(array, i);
    test_fail("no row whose %s is %s", key, value);
}

int count_lines(const char *text)
{
    int lines = 0;

    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

const char *line_of(const char *text, int index)
{
    for (; *text && index > 0; text++)
        index -= *text == '\n';
    return test_format("%.*s", (int)strcspn(text, "\n"), text);
}
