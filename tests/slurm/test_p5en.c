/* configs/slurm/p5en.sbatch, and the nccl backend's network, under a real Slurm with the doubles of
 * CUDA and NCCL. */
#include <unistd.h>

#include "tests/slurm/cluster.h"

#define RUN "collplan run --backend nccl --algorithm default -s 64 -w 0 --iters 1 --runs 1 "

/* $vendor is a library that the double takes for AWS's plugin. */
static outcome with_doubles(const char *commands)
{
    use_module("pmix");
    use_module("fabric");
    if (access(TEST_MODULES "/nccl.so", F_OK) != 0)
        skip();
    return on_slurm(test_format("export COLLPLAN_MODULES='" TEST_MODULES "'\n"
                                "export NCCL_DOUBLE_FOLDER=$PWD CUDA_DOUBLE_GPUS=2\n"
                                "vendor=$COLLPLAN_MODULES/../tests/gpu/nccl/libnccl-net-vendor.so\n"
                                "script='%s'\n%s",
                                test_source_path("configs/slurm/p5en.sbatch"), commands));
}

static const char *scratch_file(const char *name)
{
    return test_read_file(test_scratch_path(name));
}

static void only_the_platforms_network_is_measured(void **state)
{
    const outcome result = with_doubles(
        "run() { srun --mpi=pmix -N 2 " RUN "-p p5en -o rows.csv --resume \"$@\" >&2; }\n"
        "run || echo \"status $?\"\n"
        "run --set network.kind=tcp\n"
        "export NCCL_NET_PLUGIN=$vendor\n"
        "NCCL_TUNER_PLUGIN=none run\n"
        "sed 's/.*,//' rows.csv\n"
        "sed -i 's/,[^,]*,[^,]*$//' rows.csv # as it was before the last two columns\n"
        "run -d bf16\n"
        "sed 's/.*,//' rows.csv\n"
        "collplan import rows.csv | wc -l\n");

    (void)state;
    assert_contains(result.err, "the ranks talk over Socket, which is not the network of p5en");
    assert_string_equal(result.out, "status 3\nnetwork\nSocket\nefa\nnetwork\n\n\nefa\n4\n");
}

static void a_node_without_the_plugin_is_named(void **state)
{
    const outcome result =
        with_doubles("export NCCL_NET_PLUGIN=$vendor\n"
                     "! srun --mpi=pmix -N 2 bash -c "
                     "'((SLURM_NODEID == 0)) || unset NCCL_NET_PLUGIN; exec " RUN "'");

    (void)state;
    assert_contains(result.err, "network is efa on rank 0, but Socket on rank 1");
}

/* The script finds this first. It makes the runs brief and takes TCP for EFA. The doubles' times
 * mean nothing, so any time passes. */
static const char *const brief_collplan =
    "#!/bin/bash\n"
    "arguments=(\"${@/#efa/tcp}\")\n"
    "arguments=(\"${arguments[@]/#[0-9]*[KMG]/4K}\")\n"
    "[[ $* != *--backend* ]] || arguments+=(-w 0 --iters 1 --runs 1)\n"
    "[[ $1 != verify ]] || arguments+=(--tolerance 1e9%)\n"
    "PATH=${PATH#*:} COLLPLAN_FABRIC_GPUDIRECT=false exec collplan \"${arguments[@]}\"\n";

static void the_job_verifies_all_three_backends(void **state)
{
    (void)state;
    test_write_file("collplan.sh", brief_collplan);
    const outcome result = with_doubles("install -D collplan.sh bin/collplan; PATH=$PWD/bin:$PATH\n"
                                        "export AWS_PREFIX=$PWD/aws NCCL_NVLS_ENABLE=0\n"
                                        "install -D \"$vendor\" aws/ofi-nccl/lib64/libnccl-net.so\n"
                                        "sbatch --ntasks-per-node=1 -o job.log \"$script\" >&2\n"
                                        "await drained\n"
                                        "tail -n +2 job.log | tr -s ' '\n"
                                        "tail -qn +2 p5en-2/*.csv | sed 's/.*,//' | sort -u\n");

    assert_string_equal(result.out, "cuda-node0 pass\ncuda-node1 pass\nfabric pass\n"
                                    "nccl-allgather pass\nnccl-allreduce pass\nnccl-alltoall pass\n"
                                    "nccl-reducescatter pass\nnccl-sendrecv pass\nefa\n");
    assert_contains(scratch_file("p5en-2/cuda-node1.txt"), "twoshot");
    assert_contains(scratch_file("p5en-2/nccl-allreduce.txt"), "tree");
    assert_contains(scratch_file("p5en-2/nccl-allgather.txt"), "left out 1 row of nccl_symmetric");
}

/* Here the script runs by itself, and its srun only looks for the plugin as NCCL would. */
static void the_job_finds_the_plugin_in_any_folder_and_reports_failures(void **state)
{
    (void)state;
    test_write_file("srun",
                    "#!/bin/bash\n"
                    "[[ $* == *'backend nccl'* ]] || exit 0\n"
                    "IFS=:; for folder in $LD_LIBRARY_PATH; do\n"
                    "  [[ ! -e $folder/libnccl-net${NCCL_NET_PLUGIN:+-ofi}.so ]] || exit 0\n"
                    "done\n"
                    "echo $'collplan: warning: slow\\ncollplan: sockets\\nsrun: error' >&2\n"
                    "exit 3\n");
    const outcome result = with_doubles(
        "echo '#!/bin/sh' >collplan; chmod +x srun collplan; PATH=$PWD:$PATH\n"
        "export AWS_PREFIX=$PWD/aws SLURM_JOB_NUM_NODES=2 SLURM_JOB_NODELIST='node[0-1]'\n"
        "for file in lib/libnccl-net.so lib64/libnccl-net-ofi.so \\\n"
        "    \"lib/$(uname -m)-linux-gnu/libnccl-net.so\" lib/other.so; do\n"
        "  rm -rf aws; install -D /dev/null \"aws/ofi-nccl/$file\"\n"
        "  bash \"$script\" >job.log && echo passed || echo \"status $?\"\n"
        "done");

    assert_string_equal(result.out, "passed\npassed\npassed\nstatus 1\n");
    assert_contains(scratch_file("job.log"), "plugin for NCCL: not under");
    assert_contains(scratch_file("job.log"), "fabric                   pass\n");
    assert_contains(scratch_file("job.log"), "nccl-sendrecv            FAIL  collplan: sockets\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_platforms_network_is_measured),
        cmocka_unit_test(a_node_without_the_plugin_is_named),
        cmocka_unit_test(the_job_verifies_all_three_backends),
        cmocka_unit_test(the_job_finds_the_plugin_in_any_folder_and_reports_failures),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
