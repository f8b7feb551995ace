/* The lines are those of NCCL 2.4 to 2.30, aws-ofi-nccl 1.4 to 1.18, and collplan's own plugin. */
#include "hwdb/logs/job/topics.h"

#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "hwdb/logs/facts.h"

#define DIGEST_LENGTH 16
#define AT_EXIT "driver shutting down" /* an error of a process that is ending anyway */
#define HEX "0123456789abcdef"

static cp_word whole(const char *text)
{
    return (cp_word){text, strlen(text)};
}

static cp_word up_to(const char *text, const char *stops)
{
    return (cp_word){text, strcspn(text, stops)};
}

static const char *past(const char *text, const char *label)
{
    const char *at = strstr(text, label);

    return at ? at + strlen(label) : NULL;
}

/* A claim with an empty value is not kept, though the caller may still fill it in. */
static cp_job_claim *claim(cp_job_claims *claims, cp_job_topic topic, cp_word name, cp_word value)
{
    cp_job_claim *added = &claims->items[claims->count];

    *added = (cp_job_claim){.topic = topic};
    cp_word_copy(name, added->name, sizeof added->name);
    cp_word_copy(value, added->value, sizeof added->value);
    claims->count += value.length > 0;
    return added;
}

static cp_job_claim *state(cp_job_claims *claims, cp_job_topic topic, cp_word value)
{
    return claim(claims, topic, whole(""), value);
}

static void read_version(const char *text, cp_job_claims *claims)
{
    const cp_word version = {text, strspn(text, "0123456789.")};

    state(claims, CP_TOPIC_VERSION, version)->sealed = strstr(text, "+cuda") != NULL;
}

static void count_nics(cp_job_claims *claims, const char *lister, int count)
{
    if (count > 0)
        claim(claims, CP_TOPIC_NICS, whole(lister), whole(cp_format_number(count, 9).text))
            ->sealed = true;
}

static void read_provider(const char *text, cp_job_claims *claims)
{
    state(claims, CP_TOPIC_PROVIDER, up_to(text, ", "));
    if (strstr(text, " nics)"))
        count_nics(claims, "OFI", cp_count_after(text, "(found"));
}

/* The list is whole if the out-of-band interface follows it. */
static void read_ib_devices(const char *text, cp_job_claims *claims)
{
    const char *last = strrchr(text, '/');

    if (last && (strstr(text, "OOB") || strstr(last, "RO]") || strcmp(last, "/IB") == 0 ||
                 strcmp(last, "/RoCE") == 0))
        count_nics(claims, "IB", cp_count_ib_devices(text));
}

static void read_network(const char *text, cp_job_claims *claims)
{
    state(claims, CP_TOPIC_NETWORK, whole(text))->sealed = strcmp(text, "Socket") == 0;
}

/* The rest of the line is like "IB/0/GDRDMA" or "AWS Libfabric/5(3)/GDRDMA/Shared". */
static void read_connection(const char *text, cp_job_claims *claims)
{
    const cp_word network = up_to(text, "/");
    const char *device = text + network.length + (text[network.length] != '\0');
    const char *end = device + strspn(device, "0123456789()");

    if (cp_word_is(network, "Socket"))
        read_network("Socket", claims);
    if (strstr(text, "/GDRDMA"))
        state(claims, CP_TOPIC_GPUDIRECT, whole("on"));
    else if (cp_count_after(text + network.length, "/") >= 0 &&
             (!*end || strcmp(end, "/Shared") == 0))
        state(claims, CP_TOPIC_GPUDIRECT, whole("off"));
}

static void read_channels(const char *text, cp_job_claims *claims)
{
    const char *nvls = strstr(text, " nvls channels");
    const char *start = nvls;
    char value[64];

    while (start && start > text && start[-1] != ' ')
        start--;
    if (nvls)
        (void)snprintf(value, sizeof value, "%d coll channels, %d nvls channels",
                       cp_count_after(text, ""), cp_count_after(start, ""));
    else
        (void)snprintf(value, sizeof value, "%d coll channels", cp_count_after(text, ""));
    if (cp_count_after(text, "") > 0)
        state(claims, CP_TOPIC_CHANNELS, whole(value));
    state(claims, CP_TOPIC_PROGRESS, whole(CP_PROGRESS_RUNNING));
}

static void read_tuner(const char *text, cp_job_claims *claims)
{
    if (strncmp(text, "tuner plugin", strlen("tuner plugin")) == 0)
        text += strlen("tuner plugin");
    state(claims, CP_TOPIC_TUNER, up_to(text + strspn(text, ": '"), "' "));
}

static cp_word digest_after(const char *text, const char *label)
{
    const char *at = past(text, label);

    return at && strspn(at, HEX) >= DIGEST_LENGTH ? (cp_word){at, DIGEST_LENGTH} : whole("");
}

/* The text is "128 ranks on 16 nodes: table digest D; ... decisions D", or says why NCCL chooses.
 */
static void read_own_tuner(const char *text, cp_job_claims *claims)
{
    const cp_word decisions = strstr(text, "NCCL chooses") || strstr(text, ". Deferring")
                                  ? whole("none")
                                  : digest_after(text, "decisions ");

    state(claims, CP_TOPIC_TABLE, digest_after(text, "table digest "))->sealed = true;
    claim(claims, CP_TOPIC_DECISIONS, up_to(text, ":"), decisions)->sealed = true;
}

static bool is_choice(cp_word value)
{
    return value.length > 1 && (cp_logged_choice_number(value, true) >= 0 ||
                                cp_logged_choice_number(value, false) >= 0);
}

/* NCCL ends a number with a full stop, and text with nothing. */
static void read_setting(const char *text, cp_job_claims *claims)
{
    const cp_word name = up_to(text, " ");
    const char *rest = past(text + name.length, " to ");

    if (!rest || strncmp(text + name.length, " set ", strlen(" set ")) != 0)
        return;

    cp_word value = up_to(rest, " ");
    const bool stop = value.length > 0 && value.text[value.length - 1] == '.';
    value.length -= stop;
    claim(claims, CP_TOPIC_SETTING, name, value)->sealed = stop || is_choice(value);
}

/* Reads "... comm 0x5 rank 0 nRanks 16 nNodes 2 localRanks 8 ...", and the lines with "nranks" that
 * end in "Init START" or "Init COMPLETE". */
static void read_communicator(const char *text, cp_job_claims *claims)
{
    const bool started = strstr(text, "Init START"), complete = strstr(text, "Init COMPLETE");
    const int nodes = strstr(text, " localRanks ") ? cp_count_after(text, " nNodes ") : 0;
    const int ranks = cp_count_after(text, nodes > 0 ? " nRanks " : " nranks ");
    const int rank = cp_count_after(text, " rank ");
    const char *address = past(text, "comm "), *id = past(text, " commId ");
    char shape[32];

    if (!address || rank < 0 || rank >= ranks || nodes > ranks ||
        !(started || complete || nodes > 0))
        return;
    (void)snprintf(shape, sizeof shape, "%d ranks on %d nodes", ranks, nodes);

    cp_job_claim *added = claim(claims, CP_TOPIC_SHAPE, up_to(address, " "), whole(shape));
    added->rank = rank;
    added->ranks = ranks;
    added->nodes = nodes > 0 ? nodes : 0;
    if (started || complete)
        state(claims, CP_TOPIC_PROGRESS,
              whole(started ? CP_PROGRESS_STARTED : CP_PROGRESS_COMPLETE));
    if (id && (started || complete))
        state(claims, CP_TOPIC_COMM_ID, up_to(id, " "));
}

/* A message is read by the first row that it starts with and, if given, contains. A row has a
 * function, which gets the text after its part or else its start, or it makes a claim itself. That
 * claim's value is the same text unless the row gives one. */
static const struct {
    const char *start, *part;
    void (*read)(const char *text, cp_job_claims *claims);
    cp_job_topic topic;
    const char *name, *value;
} rows[] = {
    {"Channel ", "via NET/", .read = read_connection},
    {"Channel ", "via SHM", NULL, CP_TOPIC_REMARK, CP_REMARK_SHARED_MEMORY, "yes"},
    {"Channel ", "via direct shared memory", NULL, CP_TOPIC_REMARK, CP_REMARK_SHARED_MEMORY, "yes"},
    {"Connected all ", NULL, NULL, CP_TOPIC_PROGRESS, "", CP_PROGRESS_RUNNING},
    {"Could not find a path", NULL, NULL, CP_TOPIC_REMARK, CP_REMARK_NO_PATH, "yes"},
    {"cudaDriverVersion ", NULL, NULL, CP_TOPIC_DRIVER, "", NULL},
    {"NCCL version ", NULL, .read = read_version},
    {"NET/IB : No device found", NULL, NULL, CP_TOPIC_REMARK, CP_REMARK_NO_IB, "yes"},
    {"NET/IB : Using", NULL, .read = read_ib_devices},
    {"NET/OFI Initializing aws-ofi-nccl ", NULL, NULL, CP_TOPIC_SOFTWARE, "aws-ofi-nccl", NULL},
    {"NET/OFI Using aws-ofi-nccl ", NULL, NULL, CP_TOPIC_SOFTWARE, "aws-ofi-nccl", NULL},
    {"NET/OFI Using Libfabric version ", NULL, NULL, CP_TOPIC_SOFTWARE, "Libfabric", NULL},
    {"NET/OFI Selected ", "rovider is ", .read = read_provider},
    {"NET/OFI Running on ", "large platform", NULL, CP_TOPIC_REMARK, CP_REMARK_INSTANCE, "yes"},
    {"NET/", "RDMA Enabled for HCA", NULL, CP_TOPIC_REMARK, CP_REMARK_HCA_CAPABLE, "yes"},
    {"NET/", "RDMA Disabled for HCA", NULL, CP_TOPIC_REMARK, CP_REMARK_HCA_INCAPABLE, "yes"},
    {"NVLS multicast support is not", NULL, NULL, CP_TOPIC_NVLS, "", "not available"},
    {"NVLS multicast support is avail", NULL, NULL, CP_TOPIC_NVLS, "", "available"},
    {"RCCL version", NULL, NULL, CP_TOPIC_REMARK, CP_REMARK_AMD, "yes"},
    {"ROCr version", NULL, NULL, CP_TOPIC_REMARK, CP_REMARK_AMD, "yes"},
    {"TUNER/collplan: ", NULL, .read = read_own_tuner},
    {"TUNER/Plugin: ", "internal tuner", NULL, CP_TOPIC_REMARK, CP_REMARK_NO_TUNER, "yes"},
    {"TUNER/Plugin: Could not find", NULL, NULL, CP_TOPIC_REMARK, CP_REMARK_NO_TUNER, "yes"},
    {"TUNER/Plugin: Using ", NULL, .read = read_tuner},
    {"Using network ", NULL, .read = read_network},
    {"Using tuner plugin", NULL, .read = read_tuner},
};

static bool read_row(const char *text, cp_job_claims *claims)
{
    for (size_t i = 0; i < CP_COUNT(rows); i++) {
        const char *start = rows[i].start;

        if (text[0] != start[0] || strncmp(text, start, strlen(start)) != 0)
            continue;

        const char *rest = rows[i].part ? past(text, rows[i].part) : text + strlen(start);
        if (!rest)
            continue;
        if (rows[i].read)
            rows[i].read(rest, claims);
        else
            claim(claims, rows[i].topic, whole(rows[i].name),
                  whole(rows[i].value ? rows[i].value : rest));
        return true;
    }
    return false;
}

/* Leaves out every word that has a digit, so that ranks and addresses do not tell repeats apart. */
static void claim_gist(cp_job_claims *claims, cp_job_topic topic, const char *name,
                       const char *text)
{
    char gist[sizeof claims->items->value] = "-";
    size_t used = 1;

    for (cp_word word; *text; text += word.length + (text[word.length] != '\0')) {
        word = up_to(text, " ");
        if (strcspn(text, "0123456789 ") == word.length && used + word.length < sizeof gist) {
            memcpy(gist + used, word.text, word.length);
            used += word.length;
        }
    }
    claim(claims, topic, whole(name), (cp_word){gist, used});
}

/* Healthy jobs warn too, as when a plugin finds no device or a peer exits first. So only these
 * count as failures. */
static void read_warning(const char *text, cp_job_claims *claims)
{
    static const struct {
        const char *part;
        bool local;
    } failures[] = {
        {"async fatal event", true},
        {"uncorrectable", true},
        {". Failing, because a rank", false},
        {"Cuda failure", false},
        {"Failed to CUDA ", false},
        {"Got completion ", false},
        {" completed with error", false},
        {"Got CQE with error", false},
        {"encountered a fatal error", false},
        {"onnect to ", false},
        {"Call to ibv_modify_qp", false},
        {"Call to ibv_reg_mr", false},
        {"Call to ibv_create_", false},
        {"Attempted to connect incompatible", false},
        {"exceeded error retry count", false},
        {"exceeded retries", false},
        {"exceeded timeouts", false},
        {"Bootstrap : no socket interface", false},
        {"Bootstrap Root : ", false},
        {"Message truncated", false},
        {"message truncated", false},
        {"Duplicate GPU detected", false},
        {"Mismatched NCCL version", false},
        {"Error: network ", false},
        {"shared memory segment", false},
        {"Error: failed to extend", false},
        {"no algorithm/protocol available", false},
        {"Failed to bind NVLink SHARP", false},
    };
    /* The second is also how NCCL finds that it cannot use cuMem for host memory. */
    const bool harmless =
        strstr(text, AT_EXIT) || strstr(text, "Cuda failure 1 'invalid argument'");

    for (size_t i = 0; i < CP_COUNT(failures) && !harmless; i++) {
        if (strstr(text, failures[i].part)) {
            claim_gist(claims, CP_TOPIC_FAILURE, failures[i].local ? CP_FAILURE_LOCAL : "", text);
            return;
        }
    }
    claim_gist(claims, CP_TOPIC_WARNING, "", text);
}

void cp_claims_of_message(const cp_nccl_message *message, cp_job_claims *claims)
{
    const char *text = message->text;

    if (message->warning)
        read_warning(text, claims);
    if (read_row(text, claims) || message->warning)
        return;
    if (strncmp(text, "NCCL_", 5) == 0)
        read_setting(text, claims);
    else if (strncmp(text, "TUNER/Plugin: NCCL_", strlen("TUNER/Plugin: NCCL_")) == 0)
        read_setting(text + strlen("TUNER/Plugin: "), claims);
    else if (strstr(text, " coll channels"))
        read_channels(text, claims);
    else if (strstr(text, "comm "))
        read_communicator(text, claims);
}

const char *cp_claims_of_line(const char *line, cp_job_claims *claims)
{
    /* PyTorch, vLLM and JAX report these, whatever NCCL_DEBUG is. */
    static const char *const failures[] = {"Watchdog caught collective operation timeout",
                                           "NCCL error in",
                                           "NCCL communicator was aborted",
                                           "NCCL's watchdog got stuck",
                                           "NCCL watchdog thread terminated with exception",
                                           "Error: NCCL error: ",
                                           "Error: NCCL Error ",
                                           "what():  NCCL Error ",
                                           "NCCL operation nccl"};
    const char *at = NULL;

    if (!strstr(line, "NCCL") || strstr(line, AT_EXIT))
        return line;
    for (size_t i = 0; i < CP_COUNT(failures); i++) {
        if ((at = strstr(line, failures[i]))) {
            state(claims, CP_TOPIC_FAILURE, whole(failures[i]));
            return at;
        }
    }
    /* Only the whole banner counts, as scripts print versions in forms of their own. */
    if ((at = strstr(line, "NCCL version ")) && strstr(at, "+cuda"))
        read_version(at + strlen("NCCL version "), claims);
    return at ? at : line;
}
