/* What one line of a job's log states, in a form in which ranks can be compared. */
#ifndef COLLPLAN_HWDB_LOGS_JOB_TOPICS_H
#define COLLPLAN_HWDB_LOGS_JOB_TOPICS_H

#include "hwdb/logs/job/message.h"

/* The comments give a statement's name, if it has one, and its value. */
typedef enum {
    CP_TOPIC_VERSION,   /* NCCL's, as "2.27.5" */
    CP_TOPIC_SOFTWARE,  /* "aws-ofi-nccl" or "Libfabric"; its version */
    CP_TOPIC_DRIVER,    /* the CUDA driver's version code */
    CP_TOPIC_NETWORK,   /* as NCCL names it */
    CP_TOPIC_PROVIDER,  /* libfabric's */
    CP_TOPIC_NICS,      /* "IB" or "OFI", whichever listed them; their count */
    CP_TOPIC_GPUDIRECT, /* of a connection, "on" or "off" */
    CP_TOPIC_NVLS,      /* "available" or "not available" */
    CP_TOPIC_CHANNELS,  /* "16 coll channels, 16 nvls channels" */
    CP_TOPIC_TUNER,     /* the plugin's name */
    CP_TOPIC_TABLE,     /* the digest of the table of collplan's plugin */
    CP_TOPIC_DECISIONS, /* "128 ranks on 16 nodes"; that plugin's digest for them, or "none" */
    CP_TOPIC_SETTING,   /* the variable; its value */
    CP_TOPIC_SHAPE,     /* the communicator's address; its ranks and nodes are in the numbers */
    CP_TOPIC_COMM_ID,   /* the identifier that the ranks of a communicator share */
    CP_TOPIC_PROGRESS,  /* one of the three values below */
    CP_TOPIC_REMARK,    /* a name for some other line that bears on a fault */
    CP_TOPIC_WARNING,   /* its text without digits, so that repeats are equal */
    CP_TOPIC_FAILURE,   /* CP_FAILURE_LOCAL or ""; the same for an error that ends a job */
    CP_TOPIC_COUNT
} cp_job_topic;

#define CP_PROGRESS_STARTED "started"   /* a communicator began to be set up */
#define CP_PROGRESS_COMPLETE "complete" /* its last line of that is there */
#define CP_PROGRESS_RUNNING "running"   /* some other line shows that one was set up */
#define CP_FAILURE_LOCAL "local"        /* it points at the host that logged it, and not a peer */

/* These are the names of remarks. */
#define CP_REMARK_SHARED_MEMORY "shared memory"
#define CP_REMARK_HCA_CAPABLE "adapter with GPUDirect"
#define CP_REMARK_HCA_INCAPABLE "adapter without GPUDirect"
#define CP_REMARK_NO_TUNER "no tuner"
#define CP_REMARK_NO_PATH "no path"
#define CP_REMARK_NO_IB "no InfiniBand"
#define CP_REMARK_INSTANCE "instance type"
#define CP_REMARK_AMD "AMD"

typedef struct {
    cp_job_topic topic;
    char name[48], value[96];
    bool sealed;            /* the line's own syntax shows that the value is whole */
    int rank, ranks, nodes; /* in a communicator, if the line gives them; else 0 */
} cp_job_claim;

/* It starts zeroed. */
typedef struct {
    cp_job_claim items[3];
    size_t count;
} cp_job_claims;

/* Reads a whole message of NCCL's. */
void cp_claims_of_message(const cp_nccl_message *message, cp_job_claims *claims);

/* Reads a line without one, which may have NCCL's version or a framework's report of an error.
 * Returns where in the line that starts. */
const char *cp_claims_of_line(const char *line, cp_job_claims *claims);

#endif
