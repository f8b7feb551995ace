#include "policy/tuner/host/query.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "model/candidate.h"
#include "policy/table/file.h"
#include "policy/tuner/host/host.h"

#define TIMED_CALLS 200 /* for each decision */

/* What the child shares with its parent. A fork keeps addresses, so pointers to constants hold. */
typedef struct {
    const char *step; /* the step under way, or NULL when all are over */
    size_t at;        /* the decision that it concerns */
    cp_status status;
    cp_error err;
    bool timed;
    cp_plugin_report report;
    cp_plugin_decision decisions[];
} shared_state;

/* NCCL's logger takes no context, so it needs this global. Only the forked child sets it. */
static shared_state *shared;

static void keep_warning(int level, unsigned long subsystems, const char *file, int line,
                         const char *format, ...) CP_PRINTF(5, 6);

static void keep_warning(int level, unsigned long subsystems, const char *file, int line,
                         const char *format, ...)
{
    cp_error raw;
    va_list arguments;

    (void)subsystems;
    (void)file;
    (void)line;
    if (level != CP_ABI_LOG_WARN)
        return;
    va_start(arguments, format);
    (void)vsnprintf(raw.message, sizeof raw.message, format, arguments);
    va_end(arguments);
    cp_error_set(&shared->report.warning, "%s", raw.message);
}

static void begin(const char *step, size_t at)
{
    shared->step = step;
    shared->at = at;
    (void)alarm(CP_PLUGIN_TIMEOUT_S);
}

static double cpu_ns(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static const char *fault_of(int result, const cp_plugin_call *offered, const cp_plugin_call *call,
                            cp_candidate pick)
{
    if (result != CP_ABI_SUCCESS)
        return "returns an error, which fails the collective";
    if (!pick.algorithm)
        return "disables every pair";
    if (offered->costs[pick.algorithm->nccl][pick.protocol] < 0)
        return "enables a pair that NCCL has disabled";
    if (call->costs[pick.algorithm->nccl][pick.protocol] < 0)
        return "strikes out a pair, which this NCCL then runs";
    if (pick.channels < 0 || pick.channels > CP_MAX_CHANNELS)
        return "sets channels out of range";
    return NULL;
}

static bool is_untouched(const cp_plugin_call *offered, const cp_plugin_call *call)
{
    for (size_t a = 0; a < CP_COUNT(call->costs); a++)
        for (size_t p = 0; p < CP_COUNT(call->costs[a]); p++)
            if (call->costs[a][p] != offered->costs[a][p])
                return false;
    return call->channels == offered->channels;
}

/* Returns the time of one call, with the copying of its costs. */
static double ask(const cp_plugin *plugin, void *context, const cp_comm *comm,
                  cp_plugin_decision *decision)
{
    const cp_plugin_call offered = cp_plugin_call_for(comm, decision->collective, decision->bytes);
    cp_plugin_call call = offered;
    int result = cp_plugin_ask(plugin, context, &call);

    decision->pick = cp_plugin_outcome(comm, &offered, &call);
    decision->changed =
        !cp_same_candidate(decision->pick, cp_plugin_outcome(comm, &offered, &offered));
    decision->defers = is_untouched(&offered, &call);
    decision->fault = fault_of(result, &offered, &call, decision->pick);
    if (!shared->timed)
        return 0;

    double started = cpu_ns();
    for (int i = 0; i < TIMED_CALLS; i++) {
        call = offered;
        (void)cp_plugin_ask(plugin, context, &call);
    }
    return (cpu_ns() - started) / TIMED_CALLS;
}

/* Asks for the decisions from *at on that have one shape, and moves *at past them. */
static cp_status query_shape(const cp_plugin *plugin, const cp_tuning *tuning, size_t *at,
                             size_t count)
{
    cp_plugin_report *report = &shared->report;
    int nodes = shared->decisions[*at].nodes;
    int per_node = shared->decisions[*at].per_node;
    void *context = NULL;
    cp_tuner_comm assumed;

    if (cp_tuner_comm_init(tuning, nodes, per_node, &assumed, &shared->err) != CP_OK)
        return CP_ERR_INPUT;
    begin("init", *at);

    double started = cpu_ns();
    int result =
        cp_plugin_init(plugin, nodes * per_node, (cp_abi_domains){nodes, per_node, per_node},
                       keep_warning, &context);

    report->slowest_init_us = cp_max(report->slowest_init_us, (cpu_ns() - started) / 1e3);
    if (result != CP_ABI_SUCCESS)
        return cp_fail(&shared->err, CP_ERR_FAILED,
                       "the plugin's init failed with status %d for %d x %d ranks%s%s", result,
                       nodes, per_node, *report->warning.message ? ": " : "",
                       report->warning.message);
    for (; *at < count && shared->decisions[*at].nodes == nodes &&
           shared->decisions[*at].per_node == per_node;
         ++*at) {
        begin("getCollInfo", *at);
        report->call_ns +=
            ask(plugin, context, &assumed.comm, &shared->decisions[*at]) / (double)count;
    }
    begin("finalize", *at - 1);
    (void)cp_plugin_finish(plugin, context);
    return CP_OK;
}

static cp_text carried_digest(const char *path)
{
    cp_text digest = {""};
    cp_table table;
    cp_error none;

    if (cp_table_load(path, &table, &none) == CP_OK) {
        digest = cp_digest_name(table.digest);
        cp_table_free(&table);
    }
    return digest;
}

static _Noreturn void run_child(const char *path, int api, const cp_tuning *tuning, size_t count)
{
    cp_plugin plugin;

    /* What a plugin prints must not mix with the results. */
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)signal(SIGALRM, SIG_DFL);
    begin("loading", 0);
    shared->status = cp_plugin_open(path, api, &plugin, &shared->err);
    if (shared->status == CP_OK) {
        cp_error name;

        cp_error_set(&name, "%s", plugin.name);
        memcpy(shared->report.name, name.message, strnlen(name.message, CP_NAME_SIZE - 1));
        shared->report.api = plugin.api;
        shared->report.table = carried_digest(path);
        for (size_t at = 0; at < count && shared->status == CP_OK;)
            shared->status = query_shape(&plugin, tuning, &at, count);
        begin("unloading", count - 1);
        cp_plugin_close(&plugin);
    }
    shared->step = NULL;
    _exit(0);
}

static cp_status report_early_exit(const shared_state *left, int how, cp_error *err)
{
    const cp_plugin_decision *at = &left->decisions[left->at];
    char cause[96];
    char place[128] = "";

    if (!WIFSIGNALED(how))
        (void)snprintf(cause, sizeof cause, "ended the process with status %d", WEXITSTATUS(how));
    else if (WTERMSIG(how) == SIGALRM)
        (void)snprintf(cause, sizeof cause, "hung for %d s", CP_PLUGIN_TIMEOUT_S);
    else
        (void)snprintf(cause, sizeof cause, "crashed (%s)", strsignal(WTERMSIG(how)));
    if (strcmp(left->step, "getCollInfo") == 0)
        (void)snprintf(place, sizeof place, ", for %s of %s on %d x %d ranks",
                       cp_collective_name(at->collective), cp_format_size(at->bytes).text,
                       at->nodes, at->per_node);
    else if (!strstr(left->step, "loading"))
        (void)snprintf(place, sizeof place, ", for %d x %d ranks", at->nodes, at->per_node);
    return cp_fail(err, CP_ERR_FAILED, "the plugin %s in %s%s", cause, left->step, place);
}

static cp_status supervise(const char *path, int api, const cp_tuning *tuning, shared_state *made,
                           size_t count, cp_error *err)
{
    int how = 0;

    made->step = "loading";
    (void)fflush(NULL);
    pid_t child = fork();

    if (child < 0)
        return cp_fail(err, CP_ERR_FAILED, "cannot start a process: %s",
                       cp_errno_reason(errno).text);
    if (child == 0) {
        shared = made;
        run_child(path, api, tuning, count);
    }
    while (waitpid(child, &how, 0) < 0 && errno == EINTR)
        continue;
    if (made->step)
        return report_early_exit(made, how, err);
    *err = made->err;
    return made->status;
}

cp_status cp_query_plugin(const char *path, int api, const cp_tuning *tuning,
                          cp_plugin_decision *decisions, size_t count, cp_plugin_report *report,
                          cp_error *err)
{
    size_t size = sizeof(shared_state) + count * sizeof *decisions;
    shared_state *made =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (made == MAP_FAILED)
        return cp_out_of_memory(err);
    memcpy(made->decisions, decisions, count * sizeof *decisions);
    made->timed = report != NULL;

    cp_status status = supervise(path, api, tuning, made, count, err);
    if (status == CP_OK)
        memcpy(decisions, made->decisions, count * sizeof *decisions);
    if (status == CP_OK && report)
        *report = made->report;
    (void)munmap(made, size);
    return status;
}
