/* The fabric backend under a real Slurm. Exit status 0 means that every result was checked. */
#include <string.h>

#include "tests/slurm/cluster.h"

#define RUN "collplan run --backend fabric --provider tcp "
#define BRIEFLY "-w 0 --iters 1 --runs 1 "

static outcome with_fabric(const char *commands)
{
    use_module("fabric");
    use_module("pmix");
    return on_slurm(commands);
}

static void under_srun(void **state)
{
    json_t *rows = rows_of(with_fabric("srun --mpi=pmix -N 2 --ntasks-per-node 2 " RUN BRIEFLY
                                       "-c all --algorithm all -s 44000 --format json"));

    (void)state;
    assert_near(number_of(row_with(rows, "collective", "allreduce"), "ranks"), 4, 0);
    assert_near(number_of(row_with(rows, "collective", "alltoall"), "nodes"), 2, 0);
    json_decref(rows);
}

static void srun_without_pmix_is_explained(void **state)
{
    const outcome result = with_fabric("srun --mpi=none -N 2 " RUN "|| echo \"status $?\"");

    (void)state;
    assert_string_equal(result.out, "status 3\n");
    assert_contains(result.err, "one of 2 processes started without PMIx");
}

/* A step may be smaller than its job, and a batch script is no step at all. */
static void under_sbatch(void **state)
{
    (void)state;
    test_write_file("steps.sbatch",
                    "#!/bin/bash -e\n"
                    "#SBATCH --nodes=2 --ntasks-per-node=2 --output=steps.out\n"
                    "run=(collplan run --backend fabric " BRIEFLY "--algorithm ring -s 4K)\n"
                    "srun --mpi=pmix \"${run[@]}\" --provider tcp -o whole.csv\n"
                    "unset COLLPLAN_FABRIC_INTERFACES\n"
                    "srun --mpi=pmix -N 1 -n 2 \"${run[@]}\" --provider shm -o part.csv\n"
                    "\"${run[@]}\" --provider shm -r 3 -o alone.csv\n");
    const outcome result = with_fabric("sbatch steps.sbatch >&2\n"
                                       "await drained\n"
                                       "cat steps.out >&2\n"
                                       "tail -qn 1 whole.csv part.csv alone.csv | cut -d, -f2,3");

    assert_string_equal(result.out, "2,4\n1,2\n1,3\n");
}

/* The sizes take long enough that the job is cancelled between the first and the last. */
static void a_cancelled_job_resumes(void **state)
{
    (void)state;
    test_write_file("sweep.sbatch",
                    "#!/bin/bash\n"
                    "#SBATCH --nodes=2 --ntasks-per-node=1 --output=sweep.out\n"
                    "srun --mpi=pmix --kill-on-bad-exit " RUN
                    "--algorithm ring -b 1K -e 64M -w 0 --runs 1 -o sweep.csv --resume \"$@\"\n");
    with_fabric("job=$(sbatch --parsable sweep.sbatch --iters 100)\n"
                "await grep -qsE '^ +8192 .*float' sweep.out\n"
                "scancel \"$job\"\n"
                "await drained\n"
                "cp sweep.csv cancelled.csv\n"
                "mv sweep.out cancelled.out\n"
                "ls -A /dev/shm >left\n"
                "sbatch sweep.sbatch --iters 1\n"
                "await drained\n");

    const char *before = test_read_file(test_scratch_path("cancelled.csv"));
    const char *after = test_read_file(test_scratch_path("sweep.csv"));

    /* Slurm signals the processes one by one, so rank 0 may find its peer gone before its own turn.
     */
    const char *said = test_read_file(test_scratch_path("cancelled.out"));
    if (!strstr(said, "by signal 15"))
        assert_contains(said, "failed on lo");
    assert_string_equal(test_read_file(test_scratch_path("left")), "");
    assert_in_range(count_lines(before), 1 + 4, 1 + 16);
    assert_memory_equal(after, before, strlen(before));
    assert_int_equal(count_lines(after), 1 + 17);
    for (int i = 0; i < 17; i++)
        assert_contains(line_of(after, 1 + i), test_format(",%d,", 1024 << i));
}

/* Ranks 0 and 2 share one node, and rank 1 has the other to itself. */
static void the_probe_finds_each_nodes_ranks(void **state)
{
    const outcome result = with_fabric("srun --mpi=pmix -N 2 -n 3 -m cyclic " RUN "--probe");

    (void)state;
    assert_contains(result.out, "3 ranks on 2 nodes");
    assert_contains(result.out, "scale_up: measured");
    assert_contains(result.out, "host.latency");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_srun),
        cmocka_unit_test(srun_without_pmix_is_explained),
        cmocka_unit_test(under_sbatch),
        cmocka_unit_test(a_cancelled_job_resumes),
        cmocka_unit_test(the_probe_finds_each_nodes_ranks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
