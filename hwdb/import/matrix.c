/* Reads the matrix of `nvidia-smi topo -m`, by its words and not its columns, since pasting turns
 * tabs into spaces and adds prefixes, colour codes and table rules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "hwdb/import/topology.h"

#define DIGITS "0123456789"
#define MAX_DEVICES (CP_TOPOLOGY_MAX_GPUS + CP_TOPOLOGY_MAX_NICS)
#define MAX_WORDS (MAX_DEVICES + 64)

typedef struct {
    cp_node_topology *topology;
    char *words[MAX_WORDS]; /* of the current line */
    int word_count;
    const char *labels[MAX_DEVICES]; /* the GPUs, then the NICs */
    int label_count;
    bool seen[MAX_DEVICES], has_rows;
    const char *numa[CP_TOPOLOGY_MAX_GPUS];
} reader;

/* The length of what is only decoration at the start of text. A colour code may have lost its
 * escape character, or had it spelt out. */
static size_t decoration(const char *text)
{
    static const char *const marks[] = {"\033",   "^[",     "\\033",  "\\x1b", "\\u001b", "\\t",
                                        "\u00a0", "\ufffd", "\u241b", "|",     "`",       "*"};
    size_t digits = *text == '[' ? strspn(text + 1, DIGITS ";") : 0;

    if (digits && text[digits + 1] == 'm')
        return digits + 2;
    for (size_t i = 0; i < CP_COUNT(marks); i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

static void split(reader *r, char *line)
{
    char *rest = NULL;

    for (char *at = line; *at; at++)
        memset(at, ' ', decoration(at));
    r->word_count = 0;
    for (char *word = strtok_r(line, " \t", &rest); word && r->word_count < MAX_WORDS;
         word = strtok_r(NULL, " \t", &rest))
        r->words[r->word_count++] = word;
}

static bool is_numbered(const char *word, const char *prefix)
{
    size_t length = strlen(prefix);

    return strncmp(word, prefix, length) == 0 && word[length] &&
           !word[length + strspn(word + length, DIGITS)];
}

static cp_status read_cell(const char *word, cp_nearness *nearness, int *links, cp_error *err)
{
    static const char *const names[] = {"PIX", "PXB", "X", "PHB", "NODE", "SYS", "SOC", "C2C"};
    size_t index = 0;

    *nearness = CP_APART;
    *links = 0;
    if (is_numbered(word, "NV"))
        return cp_parse_int(word + 2, 1, CP_TOPOLOGY_MAX_LINKS, links, err);
    if (cp_parse_name(word, "connection", names, CP_COUNT(names), &index, err) != CP_OK)
        return cp_fail(err, CP_ERR_INPUT,
                       "expected X, NV#, PIX, PXB, PHB, NODE or SYS, got '%.40s'", word);
    if (index < 2)
        *nearness = index == 0 ? CP_SAME_SWITCH : CP_NESTED_SWITCHES;
    return CP_OK;
}

/* Where the header starts in this line, or -1 if it is not the header. */
static int find_header(const reader *r)
{
    for (int i = 0; i + 1 < r->word_count; i++)
        if (strcmp(r->words[i], "GPU0") == 0 &&
            (is_numbered(r->words[i + 1], "GPU") || is_numbered(r->words[i + 1], "NIC") ||
             strncmp(r->words[i + 1], "mlx", 3) == 0 || strcmp(r->words[i + 1], "CPU") == 0))
            return i;
    return -1;
}

static cp_status read_header(reader *r, int first, cp_error *err)
{
    cp_node_topology *topology = r->topology;

    for (int i = first; i < r->word_count && strcmp(r->words[i], "CPU") != 0; i++) {
        bool gpu = topology->nic_count == 0 && is_numbered(r->words[i], "GPU");

        if (gpu ? topology->gpu_count == CP_TOPOLOGY_MAX_GPUS
                : topology->nic_count == CP_TOPOLOGY_MAX_NICS)
            return cp_fail(err, CP_ERR_INPUT, "more than %d GPUs or %d NICs", CP_TOPOLOGY_MAX_GPUS,
                           CP_TOPOLOGY_MAX_NICS);
        r->labels[r->label_count++] = r->words[i];
        if (gpu)
            topology->gpu_count++;
        else
            (void)snprintf(topology->nics[topology->nic_count++].name, CP_NAME_SIZE, "%s",
                           r->words[i]);
    }
    return CP_OK;
}

static void store(cp_node_topology *topology, int row, int column, cp_nearness nearness, int links)
{
    int gpus = topology->gpu_count;

    if (row < gpus && column < gpus) {
        topology->gpus[row].to_gpu[column] = nearness;
        topology->gpus[row].peer_links[column] = links;
    } else if (row < gpus) {
        topology->gpus[row].to_nic[column - gpus] = nearness;
    } else if (column >= gpus && nearness == CP_SAME_SWITCH) {
        topology->nics[row - gpus].multi_port = true;
    }
}

/* After the cells come the CPU affinity, the NUMA affinity and the GPU's own NUMA node. */
static cp_status read_row(reader *r, int row, char *const *cells, int count, cp_error *err)
{
    if (count < r->label_count)
        return cp_fail(err, CP_ERR_INPUT, "%.40s: expected %d cells, got %d; is the line wrapped?",
                       r->labels[row], r->label_count, count);
    for (int column = 0; column < r->label_count; column++) {
        cp_nearness nearness = CP_APART;
        int links = 0;
        cp_status status = read_cell(cells[column], &nearness, &links, err);

        if (status == CP_OK && (column == row) != cp_name_equal(cells[column], "X"))
            status = cp_fail(err, CP_ERR_INPUT, "expected X on the diagonal alone, got '%.40s'",
                             cells[column]);
        if (status != CP_OK)
            return cp_fail_at(err, status, "%.40s to %.40s", r->labels[row], r->labels[column]);
        store(r->topology, row, column, nearness, links);
    }
    r->seen[row] = r->has_rows = true;
    if (row < r->topology->gpu_count && count > r->label_count + 1)
        r->numa[row] = cells[r->label_count + 1];
    if (row < r->topology->gpu_count && count > r->label_count + 2)
        r->topology->coherent |= is_numbered(cells[r->label_count + 2], "");
    return CP_OK;
}

/* A row of the matrix, an entry of the NIC legend, or anything else, which is passed over. */
static cp_status read_line(reader *r, cp_error *err)
{
    cp_node_topology *topology = r->topology;

    for (int i = 0; i + 1 < r->word_count; i++) {
        for (int row = 0; row < r->label_count; row++) {
            size_t length = strlen(r->labels[row]);

            if (strncmp(r->words[i], r->labels[row], length) != 0)
                continue;
            if (!r->words[i][length] && !r->seen[row])
                return read_row(r, row, r->words + i + 1, r->word_count - i - 1, err);
            if (row >= topology->gpu_count && strcmp(r->words[i] + length, ":") == 0) {
                (void)snprintf(topology->nics[row - topology->gpu_count].name, CP_NAME_SIZE, "%s",
                               r->words[i + 1]);
                return CP_OK;
            }
        }
    }
    return CP_OK;
}

static int count_numa_nodes(const reader *r)
{
    int count = 0;

    for (int i = 0; i < r->topology->gpu_count; i++) {
        bool fresh = r->numa[i] && strspn(r->numa[i], DIGITS) > 0;

        for (int earlier = 0; fresh && earlier < i; earlier++)
            fresh = !r->numa[earlier] || strcmp(r->numa[earlier], r->numa[i]) != 0;
        count += fresh;
    }
    return count;
}

/* Forgets a line that looked like the header but had no rows below it, as in a sketch. */
static void forget_header(reader *r)
{
    *r->topology = (cp_node_topology){
        .format = "nvidia-smi topo -m", .links_listed = true, .links_to_peers = true};
    r->label_count = 0;
}

static cp_status check_rows(const reader *r, cp_error *err)
{
    for (int i = 0; i < r->topology->gpu_count; i++)
        if (!r->seen[i])
            return cp_fail(err, CP_ERR_INPUT,
                           "%.40s has a column but no row; is the text cut short?", r->labels[i]);
    return CP_OK;
}

/* A header counts once a row below it has been read. Until then a later one may replace it, and if
 * none has a row, the error is that of the last. */
static cp_status read_lines(reader *r, const char *file, char *text, cp_error *err)
{
    size_t number = 0, header_line = 0;

    for (char *end = strchr(text, '\n'); end; text = end + 1, end = strchr(text, '\n')) {
        *end = '\0';
        number++;
        split(r, text);
        int header = find_header(r);

        if (header >= 0 && r->has_rows)
            break; /* another node's */
        if (header >= 0) {
            forget_header(r);
            header_line = number;
        }
        if ((header >= 0 ? read_header(r, header, err) : read_line(r, err)) == CP_OK)
            continue;
        (void)cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", file, number);
        if (r->has_rows)
            return CP_ERR_INPUT;
        forget_header(r);
    }
    if (!header_line)
        return cp_fail(err, CP_ERR_INPUT,
                       "%s: expected NCCL's topology XML, or the output of 'nvidia-smi topo -m' "
                       "from its line of column names (GPU0 GPU1 ...) on",
                       file);
    if (r->label_count == 0)
        return CP_ERR_INPUT;
    if (check_rows(r, err) != CP_OK)
        return cp_fail_at(err, CP_ERR_INPUT, "%s:%zu", file, header_line);
    return CP_OK;
}

cp_status cp_topology_read_matrix(const char *file, char *text, cp_node_topology *topology,
                                  cp_error *err)
{
    /* rocm-smi and amd-smi print matrices too. */
    const bool amd = strstr(text, "XGMI") || strstr(text, "ROCm System Management");
    reader r = {.topology = topology};

    if (read_lines(&r, file, text, err) != CP_OK)
        return amd ? cp_fail(err, CP_ERR_INPUT, "%s: " CP_AMD_REFUSAL, file) : CP_ERR_INPUT;
    topology->numa_nodes = count_numa_nodes(&r);
    return CP_OK;
}
