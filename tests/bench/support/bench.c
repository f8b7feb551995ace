#include "tests/bench/support/bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAX_ARGUMENTS 32
#define MAX_REPEATS 255

extern char **environ;

static double now_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static struct rusage children_usage(void)
{
    struct rusage usage;

    getrusage(RUSAGE_CHILDREN, &usage);
    return usage;
}

static double children_cpu_s(void)
{
    struct rusage usage = children_usage();

    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void run_once(const char *const *argv)
{
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawn(&child, COLLPLAN_PROGRAM, &actions, NULL, (char *const *)argv, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0) {
        (void)fprintf(stderr, "%s %s failed\n", COLLPLAN_PROGRAM, argv[1]);
        exit(EXIT_FAILURE);
    }
    posix_spawn_file_actions_destroy(&actions);
}

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;

    return (x > y) - (x < y);
}

double bench_median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare);
    return values[count / 2];
}

bench_result bench_run(const char *const *arguments, int repeats)
{
    const char *argv[MAX_ARGUMENTS + 2] = {COLLPLAN_PROGRAM};
    double wall[MAX_REPEATS] = {0};
    double cpu[MAX_REPEATS] = {0};

    for (int i = 0; i < MAX_ARGUMENTS && arguments[i]; i++)
        argv[i + 1] = arguments[i];
    repeats = repeats < MAX_REPEATS ? repeats : MAX_REPEATS;
    for (int i = 0; i < repeats; i++) {
        double cpu_before = children_cpu_s();
        double start = now_s();

        run_once(argv);
        wall[i] = now_s() - start;
        cpu[i] = children_cpu_s() - cpu_before;
    }
    return (bench_result){bench_median(wall, repeats), bench_median(cpu, repeats),
                          (double)children_usage().ru_maxrss / 1024};
}

static bool report(const char *what, double value, const char *unit, const char *relation,
                   double target, bool met)
{
    printf("%-52s %10.*f %-6s (%s %g)%s\n", what, value < 1000 ? 2 : 0, value, unit, relation,
           target, met ? "" : " MISSED");
    return met;
}

bool bench_at_most(const char *what, double value, double target, const char *unit)
{
    return report(what, value, unit, "at most", target, value <= target);
}

bool bench_at_least(const char *what, double value, double target, const char *unit)
{
    return report(what, value, unit, "at least", target, value >= target);
}

void bench_note(const char *what, double value, const char *unit)
{
    printf("%-52s %10.*f %s\n", what, value < 1000 ? 2 : 0, value, unit);
}
