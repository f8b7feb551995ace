/* What a topology file says of one node, before anything is assumed. Private to this folder. */
#ifndef COLLPLAN_HWDB_IMPORT_TOPOLOGY_H
#define COLLPLAN_HWDB_IMPORT_TOPOLOGY_H

#include "hwdb/platform.h"

#define CP_TOPOLOGY_MAX_GPUS 64
#define CP_TOPOLOGY_MAX_NICS 256
#define CP_TOPOLOGY_MAX_LINKS 64 /* NVLinks in one bond */

#define CP_AMD_REFUSAL                                                                             \
    "these are AMD GPUs, and only NVIDIA's are imported: neither xGMI nor RCCL's choices are "     \
    "modelled"

/* How far apart two devices are in the PCIe tree. */
typedef enum {
    CP_APART,
    CP_NESTED_SWITCHES,
    CP_SAME_SWITCH
} cp_nearness;

/* In the structures below, 0 and "" mean that the file does not say. */
typedef struct {
    int sm;
    double pcie_rate;
    bool no_gpudirect;
    int switch_links;                     /* NVLinks to switches */
    int peer_links[CP_TOPOLOGY_MAX_GPUS]; /* NVLinks straight to each GPU */
    cp_nearness to_gpu[CP_TOPOLOGY_MAX_GPUS], to_nic[CP_TOPOLOGY_MAX_NICS];
} cp_topology_gpu;

typedef struct {
    char name[CP_NAME_SIZE];
    double rate, pcie_rate;
    bool infiniband, ethernet; /* by its PCI class */
    bool amazon;               /* by its PCI vendor */
    bool gpudirect, no_gpudirect;
    bool multi_port; /* one port of a card that has several */
} cp_topology_nic;

typedef struct {
    const char *format; /* for sources: "NCCL's topology XML" */
    cp_topology_gpu gpus[CP_TOPOLOGY_MAX_GPUS];
    cp_topology_nic nics[CP_TOPOLOGY_MAX_NICS];
    int gpu_count, nic_count;
    int numa_nodes;
    int hosts;       /* in the file; only the first is read */
    const char *cpu; /* as host.cpu spells it, or NULL */

    bool links_listed;   /* a GPU without NVLinks here has none */
    bool links_to_peers; /* they are given for each pair, even where a switch lies between */
    bool coherent;       /* GPU memory is the CPU's too, as on Grace */
} cp_node_topology;

/* Each fills a zeroed topology from text, which has '\n' after every line, or fails with the file
 * and line. cp_topology_read_matrix() changes text. */
cp_status cp_topology_read_xml(const char *file, const char *text, cp_node_topology *topology,
                               cp_error *err);
cp_status cp_topology_read_matrix(const char *file, char *text, cp_node_topology *topology,
                                  cp_error *err);

/* Returns the rate of a PCIe link in one direction. speed is each lane's, in GT/s. */
double cp_pcie_rate(double speed, int lanes);

#endif
