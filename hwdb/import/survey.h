/* What a topology file says of one node, before anything is assumed. Private to this folder. */
#ifndef COLLPLAN_HWDB_IMPORT_SURVEY_H
#define COLLPLAN_HWDB_IMPORT_SURVEY_H

#include "hwdb/platform.h"

#define CP_SURVEY_GPUS 64
#define CP_SURVEY_NICS 256
#define CP_SURVEY_MAX_LINKS 64 /* NVLinks in one bond */

/* How far apart two devices are in the PCIe tree. */
typedef enum {
    CP_APART,
    CP_NESTED_SWITCHES,
    CP_SAME_SWITCH
} cp_nearness;

/* Throughout, 0 and "" are unknown. */
typedef struct {
    int sm;
    double pcie_rate;
    bool no_gpudirect;
    int switch_links;               /* NVLinks to switches */
    int peer_links[CP_SURVEY_GPUS]; /* and straight to each GPU */
    cp_nearness to_gpu[CP_SURVEY_GPUS], to_nic[CP_SURVEY_NICS];
} cp_surveyed_gpu;

typedef struct {
    char name[CP_NAME_SIZE];
    double rate, pcie_rate;
    bool infiniband, ethernet; /* by its PCI class */
    bool amazon;               /* by its PCI vendor */
    bool gpudirect, no_gpudirect;
    bool twin; /* one port of a card that has several */
} cp_surveyed_nic;

typedef struct {
    const char *format; /* for sources: "NCCL's topology XML" */
    cp_surveyed_gpu gpus[CP_SURVEY_GPUS];
    cp_surveyed_nic nics[CP_SURVEY_NICS];
    int gpu_count, nic_count;
    int numa_nodes;
    int hosts;       /* in the file; only the first is surveyed */
    const char *cpu; /* as host.cpu spells it, or NULL */

    bool links_listed;   /* a GPU without NVLinks here has none */
    bool links_to_peers; /* they are given for each pair, even where a switch lies between */
    bool coherent;       /* GPU memory is the CPU's too, as on Grace */
} cp_survey;

/* Each fills a zeroed survey from text, which has '\n' after every line, or fails with the file
 * and line. The second changes text. */
cp_status cp_survey_xml(const char *file, const char *text, cp_survey *survey, cp_error *err);
cp_status cp_survey_matrix(const char *file, char *text, cp_survey *survey, cp_error *err);

/* Of a PCIe link in one direction, from its transfers per lane in GT/s. */
double cp_pcie_rate(double speed, int lanes);

#endif
