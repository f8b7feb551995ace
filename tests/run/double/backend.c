/* A backend for testing the runner. Every rank gathers all inputs and works out its own output, in
 * double precision. --provider names a fault, which strikes rank 1 at sizes from FAULTY_BYTES.
 *
 * Its times are made up: rank r takes (r + 1) x (1 us + bytes at 1 GB/s) in the first run of a
 * case, and 10% more in each later one. A table halves that. */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exec/backend.h"

#define FAULTY_BYTES 1024

struct cp_session {
    const cp_run_job *job;
    const cp_team *team;
    cp_case call;
    char *memory, *buffers[2], *gathered;
    int runs, cases;
    double waited_us;
    bool has_new_data; /* only then is the collective worth doing, as its time is made up */
};

static bool has_fault(const cp_session *s, const char *fault)
{
    return s->job->provider && strcmp(s->job->provider, fault) == 0;
}

static bool strikes(const cp_session *s, const char *fault)
{
    return has_fault(s, fault) && s->team->rank == 1 && s->call.bytes >= FAULTY_BYTES;
}

static const struct {
    int fraction_bits, bias;
} formats[] = {[CP_ELEMENT_FP16] = {10, 15}, [CP_ELEMENT_BF16] = {7, 127}};

static double decode(cp_element element, const char *at)
{
    uint32_t bits = 0;
    uint32_t sign = 1U << (8 * cp_element_size(element) - 1);

    memcpy(&bits, at, cp_element_size(element));
    if (element == CP_ELEMENT_INT32)
        return bits;
    uint32_t one = 1U << formats[element].fraction_bits;
    int exponent = (int)((bits & ~sign) / one);
    double size = ldexp(1 + (double)(bits % one) / one, exponent - formats[element].bias);

    return exponent == 0 ? 0 : bits & sign ? -size : size;
}

/* Truncates, so that a sum which is not exact comes out wrong. */
static void encode(cp_element element, double value, char *at)
{
    uint32_t bits = 0;
    int exponent = 0;
    double fraction = 2 * frexp(fabs(value), &exponent) - 1;

    if (element == CP_ELEMENT_INT32)
        bits = (uint32_t)(uint64_t)value;
    else if (value != 0)
        bits = (value < 0 ? 1U << (8 * cp_element_size(element) - 1) : 0) |
               (uint32_t)(exponent - 1 + formats[element].bias) << formats[element].fraction_bits |
               (uint32_t)ldexp(fraction, formats[element].fraction_bits);
    memcpy(at, &bits, cp_element_size(element));
}

static const char *input_of(const cp_session *s, int rank)
{
    return s->gathered + (size_t)rank * s->call.input_bytes;
}

/* The probe's buffers are too large for decode() and encode(). */
static void add_up_floats(const cp_session *s, size_t from)
{
    float *sums = (void *)s->buffers[CP_CASE_OUTPUT];

    memset(sums, 0, s->call.output_bytes);
    for (int rank = strikes(s, "omit"); rank < s->team->ranks; rank++) {
        const float *terms = (const void *)(input_of(s, rank) + from);

        for (size_t i = 0; i < s->call.output_bytes / sizeof *sums; i++)
            sums[i] += terms[i];
    }
}

/* Rounds after every addition, as a real reduction would. */
static void add_up(const cp_session *s, size_t from)
{
    cp_element element = s->call.element;

    if (element == CP_ELEMENT_FP32) {
        add_up_floats(s, from);
        return;
    }
    for (size_t at = 0; at < s->call.output_bytes; at += cp_element_size(element)) {
        char *sum = s->buffers[CP_CASE_OUTPUT] + at;

        encode(element, 0, sum);
        for (int rank = strikes(s, "omit"); rank < s->team->ranks; rank++)
            encode(element, decode(element, sum) + decode(element, input_of(s, rank) + from + at),
                   sum);
    }
}

static void compute(const cp_session *s)
{
    const cp_case *call = &s->call;
    char *output = s->buffers[CP_CASE_OUTPUT];
    int me = s->team->rank;
    int ranks = s->team->ranks;
    size_t block = call->bytes / (size_t)ranks;

    if (call->collective == CP_ALLGATHER)
        memcpy(output, s->gathered, call->bytes);
    else if (call->collective == CP_BROADCAST)
        memcpy(output, input_of(s, call->root), call->bytes);
    else if (call->collective == CP_SENDRECV)
        memcpy(output, input_of(s, (me + ranks - 1) % ranks), call->bytes);
    else if (call->collective == CP_REDUCESCATTER)
        add_up(s, (size_t)me * block);
    else if (call->collective == CP_ALLTOALL)
        for (int rank = 0; rank < ranks; rank++)
            memcpy(output + (size_t)rank * block, input_of(s, rank) + (size_t)me * block, block);
    else if (call->collective == CP_ALLREDUCE || me == call->root)
        add_up(s, 0);
}

static cp_status run(cp_session *s, int calls, double *us, cp_error *err)
{
    if (strikes(s, "kill"))
        (void)raise(SIGKILL);
    if (strikes(s, "exit"))
        _exit(0);
    if (strikes(s, "hang"))
        (void)sleep(60);
    if (strikes(s, "fail"))
        return cp_fail(err, CP_ERR_FAILED, "the link is down");
    size_t bytes = s->has_new_data ? s->call.input_bytes : 0;
    cp_status status =
        s->team->allgather(s->team, s->buffers[CP_CASE_INPUT], bytes, s->gathered, err);

    if (status == CP_OK && s->has_new_data && !(strikes(s, "once") && s->runs > 0))
        compute(s);
    s->has_new_data = false;
    if (strikes(s, "flip"))
        s->buffers[CP_CASE_OUTPUT][s->call.output_bytes - cp_element_size(s->call.element)] ^= 1;
    if (strikes(s, "scribble"))
        s->buffers[CP_CASE_INPUT][0] = (char)(input_of(s, 1)[0] ^ 1);

    /* The first two calls of a case are its check and its warm-up. */
    *us = calls * (s->team->rank + 1) * (1 + (double)s->call.bytes / 1000) *
          (1 + 0.1 * fmax(0, s->runs++ - 2)) / (s->call.choice.table ? 2 : 1);
    /* Other work takes rank 1's CPU for good, or for the first two cases. */
    if (strikes(s, "busy") || (strikes(s, "burst") && s->cases <= 2)) {
        *us *= 3;
        s->waited_us += 1e9;
    }
    return status;
}

static cp_status prepare(cp_session *s, const cp_case *call, cp_outcome *outcome, cp_error *err)
{
    size_t own_block = (size_t)s->team->rank * (call->bytes / (size_t)s->team->ranks);

    s->call = *call;
    s->runs = 0;
    s->cases++;
    if (strikes(s, "refuse"))
        (void)snprintf(outcome->refusal, sizeof outcome->refusal, "it is too large");
    s->memory = calloc(2 + (size_t)s->team->ranks, call->bytes);
    if (!s->memory)
        return cp_out_of_memory(err);
    s->buffers[CP_CASE_INPUT] = s->memory;
    s->buffers[CP_CASE_OUTPUT] = s->memory + (call->in_place ? 0 : call->bytes);
    s->gathered = s->memory + 2 * call->bytes;
    if (call->in_place && call->input_bytes != call->output_bytes)
        s->buffers[call->input_bytes > call->output_bytes] += own_block;
    return CP_OK;
}

static cp_status finish(cp_session *s, cp_outcome *outcome, cp_error *err)
{
    (void)err;
    if (strcmp(outcome->ran.algorithm, "default") == 0)
        outcome->ran = (cp_choice){.algorithm = "ring", .protocol = "simple", .channels = 1};
    if (s->job->profile)
        outcome->phases[outcome->phase_count++] = (cp_phase_time){"data", 7};
    free(s->memory);
    s->memory = NULL;
    return CP_OK;
}

static cp_status write_buffer(cp_session *s, cp_case_buffer buffer, uint64_t offset,
                              const void *data, size_t bytes, cp_error *err)
{
    (void)err;
    memcpy(s->buffers[buffer] + offset, data, bytes);
    s->has_new_data = true;
    return CP_OK;
}

static cp_status read_buffer(cp_session *s, cp_case_buffer buffer, uint64_t offset, void *data,
                             size_t bytes, cp_error *err)
{
    (void)err;
    memcpy(data, s->buffers[buffer] + offset, bytes);
    return CP_OK;
}

static cp_status open_session(const cp_run_job *job, const cp_team *team, cp_session **session,
                              cp_setup *setup, cp_error *err)
{
    *session = calloc(1, sizeof **session);
    if (!*session)
        return cp_out_of_memory(err);
    **session = (cp_session){.job = job, .team = team};
    *setup = (cp_setup){.transport = "a test double",
                        .rails = 1,
                        .shared_device = team->threads && team->ranks > 3};
    if (has_fault(*session, "direct"))
        (void)snprintf(setup->transport, sizeof setup->transport, "a test double, fabric direct");
    return CP_OK;
}

static void close_session(cp_session *s)
{
    free(s->memory);
    free(s);
}

static size_t choices(const cp_run_job *job, cp_collective collective, cp_choice *list)
{
    (void)job;
    list[0] = (cp_choice){.algorithm = "ring", .protocol = "simple"};
    list[1] = (cp_choice){.algorithm = "tree", .protocol = "simple"};
    if (collective == CP_ALLTOALL || collective == CP_SENDRECV)
        list[0] = (cp_choice){.algorithm = "p2p", .protocol = "simple"};
    return collective == CP_ALLREDUCE ? 2 : 1;
}

#ifdef AS_GPU
static cp_status discover(const cp_run_job *job, cp_setup *setup, cp_error *err)
{
    if (job->provider && strcmp(job->provider, "absent") == 0)
        return cp_fail(err, CP_ERR_UNAVAILABLE, "there is no GPU");
    setup->devices = 3;
    return CP_OK;
}
#else
/* Copies at 8 GB/s and sums at 4. A message takes 5 us and 2 GB/s within a node, and 20 us and
 * 1 GB/s between nodes, which two ranks share. */
static cp_status time_local(cp_session *s, cp_local_step step, uint64_t bytes, int calls,
                            double *us, cp_error *err)
{
    static const double latencies[] = {0, 0, 5, 20, 20}, rates[] = {8000, 4000, 2000, 1000, 500};

    (void)s;
    (void)err;
    *us = calls * (latencies[step] + (double)bytes / rates[step]);
    return CP_OK;
}
#endif

static double cpu_wait_us(const cp_session *s)
{
    return s->waited_us;
}

const cp_backend cp_backend_module = {
    .version = CP_BACKEND_VERSION,
#ifdef AS_GPU
    .threads = true,
    .discover = discover,
#else
    .time_local = time_local,
#endif
    .cpu_wait_us = cpu_wait_us,
    .choices = choices,
    .open = open_session,
    .close = close_session,
    .prepare = prepare,
    .write = write_buffer,
    .read = read_buffer,
    .run = run,
    .finish = finish,
};
