/* The job scripts of `collplan tune`, run by a real Slurm or mpirun over stand_in.py. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/yaml/yaml.h"
#include "policy/tune/script/script.h"
#include "tests/slurm/cluster.h"

#define KIB UINT64_C(1024)
#define HOSTILE "$(touch${IFS}hit)`>hit`;>hit&'\\\"*$$(HOME)#\xc3\xa9"

#define SUBMIT "sbatch --quiet job\nawait drained\nmv collplan-tune-*.log job.log\n"
/* Prints the rows of the log, with their shape, choice, size, time and settings. */
#define IMPORT "collplan import job.log | tail -n +2 | cut -d, -f1-10,14-"

/* Returns commands that put the stand-in on the PATH under nccl-tests' names. */
static const char *with_stand_in(void)
{
    return test_format("export STAND_IN=$(mktemp -d -p \"$PWD\")\n"
                       "PATH=$STAND_IN:$PATH\n"
                       "python=$(python3 -c 'import sys; print(sys.executable)')\n"
                       "for name in all_reduce all_gather reduce_scatter alltoall; do\n"
                       "    printf '#!/bin/sh\\nexec \"%%s\" -IS \"%%s\" \"$0\" \"$@\"\\n' "
                       "\"$python\" '%s' >\"$STAND_IN/${name}_perf\"\n"
                       "done\n"
                       "chmod +x \"$STAND_IN\"/*\n"
                       "ln -sf \"$STAND_IN/journal\" .\n",
                       test_source_path("tests/slurm/stand_in.py"));
}

static const char *scratch_file(const char *name)
{
    return test_read_file(test_scratch_path(name));
}

/* Writes the file `job`. */
static cp_status try_script(const char *platform_name, cp_script_request request,
                            cp_planned_run *items, size_t count, cp_error *err)
{
    FILE *stream = fopen(test_scratch_path("job"), "w");
    cp_platform *platform = NULL;

    require(stream);
    assert_ok(cp_platform_load(platform_name, NULL, 0, cp_model_schema(), &platform, err), err);
    request.platform = platform;

    const cp_status status =
        cp_write_script(&request, &(cp_planned_runs){items, count, count}, stream, err);

    assert_int_equal(fclose(stream), 0);
    cp_platform_free(platform);
    return status;
}

static void write_sbatch(cp_script_benchmark benchmark, cp_planned_run *items, size_t count)
{
    cp_error err;

    assert_ok(try_script("p5en", (cp_script_request){.benchmark = benchmark}, items, count, &err),
              &err);
}

static cp_planned_run planned(cp_shape shape, cp_collective collective, const char *algorithm,
                              const char *protocol, uint64_t bytes, const char *settings)
{
    cp_planned_run run = {shape, collective, algorithm, protocol, .bytes = bytes};

    (void)snprintf(run.settings.text, sizeof run.settings.text, "%s", settings);
    return run;
}

static cp_planned_run on_two_nodes(const char *algorithm, const char *protocol, uint64_t bytes,
                                   const char *settings)
{
    return planned((cp_shape){2, 2, 1}, CP_ALLREDUCE, algorithm, protocol, bytes, settings);
}

/* The environment has the tuning of an earlier round, which no run may inherit. The times say what
 * ran: see stand_in.py. */
static void the_log_says_what_ran(void **state)
{
    cp_planned_run runs[] = {
        on_two_nodes("tree", "ll128", KIB, ""),
        on_two_nodes("tree", "ll128", 4 * KIB, ""),
        on_two_nodes("tree", "ll128", 12 * KIB, ""),
        on_two_nodes("default", "default", KIB, ""),
        planned((cp_shape){2, 2, 2}, CP_ALLGATHER, "pat", "simple", KIB, "NCCL_BUFFSIZE=1048576"),
        planned((cp_shape){2, 2, 3}, CP_REDUCESCATTER, "ring", "simple", KIB, "register=local"),
        planned((cp_shape){1, 4, 1}, CP_ALLREDUCE, "nvls", "simple", KIB,
                "gpus_per_thread=2 graph=1"),
        planned((cp_shape){2, 2, 1}, CP_ALLTOALL, "p2p", "simple", KIB, "FI_EFA_X=1"),
    };

    (void)state;
    runs[6].channels = 8;
    write_sbatch(CP_WITH_NCCL_TESTS, runs, CP_COUNT(runs));
    const outcome result = on_slurm(
        test_format("%sexport NCCL_ALGO=Tree NCCL_PROTO=Simple NCCL_MAX_NCHANNELS=2 "
                    "NCCL_TESTS_SPLIT_MASK=1 NCCL_TUNER_PLUGIN=/profiles/v1.so\n" SUBMIT IMPORT,
                    with_stand_in()));

    assert_string_equal(
        result.out,
        "p5en,2,2,1,allreduce,tree,ll128,0,1024,116,\n"
        "p5en,2,2,1,allreduce,tree,ll128,0,4096,116,\n"
        "p5en,2,2,1,allreduce,tree,ll128,0,12288,116,\n"
        "p5en,2,2,1,allreduce,default,default,0,1024,1016,\n"
        "p5en,2,2,2,allgather,pat,simple,0,1024,6216,NCCL_BUFFSIZE=1048576\n"
        "p5en,2,2,3,reducescatter,ring,simple,0,1024,1216,register=local\n"
        "p5en,1,4,1,allreduce,nvls,simple,8,1024,4208,NCCL_MAX_CTAS=8 gpus_per_thread=2 graph=1\n"
        "p5en,2,2,1,alltoall,default,default,0,1024,1016,FI_EFA_X=1\n");
    assert_int_equal(count_lines(result.err), 1);
    assert_contains(result.err, "FI_EFA_X is not modelled");
    /* One sweep serves both launches of LL128. */
    assert_int_equal(count_lines(scratch_file("journal")), 1 + 7);
    assert_contains(scratch_file("journal"), "-b 1024 -e 4096 -f 4 -w 5 -n 20 -c 1\n");
    assert_contains(scratch_file("journal"), "-c 1 -R 1\n");
}

static void a_round_feeds_the_next(void **state)
{
    (void)state;
    on_slurm(test_format("%stune=(collplan tune -p p5en --profile datasheet -n 2 -r 4 --next 4)\n"
                         "\"${tune[@]}\" | cut -d, -f2-6,7,9 | tail -n +2 >first\n"
                         "\"${tune[@]}\" --script slurm >job\n" SUBMIT
                         "collplan import job.log | cut -d, -f2-6,7,9 >made\n"
                         "\"${tune[@]}\" --measurements job.log | cut -d, -f2-6,7,9 >second\n",
                         with_stand_in()));

    const char *first = scratch_file("first");

    assert_int_equal(count_lines(first), 4);
    assert_true(count_lines(scratch_file("second")) > 1);
    for (int i = 0; i < 4; i++) {
        const char *run = test_format("\n%s\n", line_of(first, i));

        assert_contains(scratch_file("made"), run);
        assert_null(strstr(scratch_file("second"), run));
    }
}

/* Only the second group finds LL128 unsafe. */
static void an_unsafe_protocol_is_never_named(void **state)
{
    const cp_shape split = {2, 2, 2};
    cp_planned_run runs[] = {
        planned(split, CP_ALLGATHER, "ring", "ll128", KIB, ""),
        planned(split, CP_ALLGATHER, "default", "default", KIB, "NCCL_PROTO=^LL"),
        planned(split, CP_ALLGATHER, "ring", "ll", KIB, ""),
    };

    (void)state;
    write_sbatch(CP_WITH_NCCL_TESTS, runs, CP_COUNT(runs));
    const outcome result =
        on_slurm(test_format("%sexport STAND_IN_UNSAFE=1\n" SUBMIT IMPORT, with_stand_in()));

    assert_string_equal(result.out, "p5en,2,2,2,allgather,ring,ll,0,1024,1016\n");
    assert_contains(result.err, "skipped: NCCL did not pick Ring/LL128 by itself");
    assert_int_equal(count_lines(scratch_file("journal")), 2);
    assert_null(strstr(scratch_file("journal"), "LL128"));
}

static void a_sweep_that_fails_shows_nothing_safe(void **state)
{
    cp_planned_run run = on_two_nodes("ring", "ll128", 2 * KIB, "");

    (void)state;
    write_sbatch(CP_WITH_NCCL_TESTS, &run, 1);
    on_slurm(test_format("%sexport STAND_IN_FAIL=1024\n" SUBMIT, with_stand_in()));
    assert_contains(scratch_file("job.log"), "failed: exit status");
    assert_null(strstr(scratch_file("job.log"), "all_reduce_perf"));
}

static void a_failed_or_hung_run_loses_no_other(void **state)
{
    cp_planned_run runs[] = {
        on_two_nodes("tree", "simple", KIB, ""),
        on_two_nodes("tree", "simple", 2 * KIB, ""),
        on_two_nodes("nvls_tree", "simple", 8 * KIB, "NCCL_BUFFSIZE=1048576"),
        on_two_nodes("default", "default", 4 * KIB, ""),
    };

    (void)state;
    write_sbatch(CP_WITH_NCCL_TESTS, runs, CP_COUNT(runs));
    const outcome result =
        on_slurm(test_format("%sexport STAND_IN_HANG=2048 STAND_IN_FAIL=8192 RUN_SECONDS=6\n"
                             "export NCCL_TUNER_PLUGIN=/opt/libnccl-ofi-tuner.so\n" SUBMIT IMPORT
                             "\nscontrol show job | grep -o 'ExitCode=.*'",
                             with_stand_in()));

    assert_string_equal(result.out, "p5en,2,2,1,allreduce,tree,simple,0,1024,216\n"
                                    "p5en,2,2,1,allreduce,default,default,0,4096,1016\n"
                                    "ExitCode=1:0\n");
    assert_contains(result.err, "the run is cut short");
    assert_contains(result.err, "failed: exit status");
    assert_contains(scratch_file("job.log"), "failed: it ran out of time");
    assert_contains(line_of(scratch_file("journal"), 0), "NCCL_TUNER_PLUGIN=none");
    assert_contains(line_of(scratch_file("journal"), 1), "libnccl-ofi-tuner.so");
}

/* The doubles of NCCL and CUDA have only one node's GPUs. */
static void the_nccl_backend_makes_runs_too(void **state)
{
    const cp_shape node = {1, 2, 1};
    cp_planned_run runs[] = {
        planned(node, CP_ALLREDUCE, "ring", "ll128", KIB, ""), /* the double does not allow it */
        planned(node, CP_ALLREDUCE, "tree", "ll", KIB, ""),
        planned(node, CP_ALLREDUCE, "tree", "ll", 2 * KIB, ""),
        planned(node, CP_ALLREDUCE, "tree", "ll", KIB, "register=local"), /* left out */
        planned(node, CP_ALLGATHER, "default", "default", KIB, "NCCL_BUFFSIZE=1048576 graph=1"),
        on_two_nodes("ring", "ll", KIB, ""), /* there is no network plugin */
    };

    (void)state;
    use_module("pmix");
    if (access(TEST_MODULES "/nccl.so", F_OK) != 0)
        skip();
    runs[1].channels = runs[2].channels = 4;
    write_sbatch(CP_WITH_COLLPLAN, runs, CP_COUNT(runs));
    const outcome result =
        on_slurm("export COLLPLAN_MODULES='" TEST_MODULES "' NCCL_DOUBLE_FOLDER=$PWD\n"
                 "export CUDA_DOUBLE_GPUS=2 NCCL_X=a,b NCCL_ALGO=Tree\n" SUBMIT IMPORT
                 "| cut -d, -f1-9,11-");

    assert_string_equal(
        result.out, "p5en,1,2,1,allreduce,tree,ll,4,1024,\n"
                    "p5en,1,2,1,allreduce,tree,ll,4,2048,\n"
                    "p5en,1,2,1,allgather,default,default,0,1024,NCCL_BUFFSIZE=1048576 graph=1\n");
    assert_contains(scratch_file("job.log"), "does not allow ring/ll128");
    assert_contains(scratch_file("job.log"), "NCCL ran over TCP, which is not the network of p5en");
}

static void names_stay_text(void **state)
{
    const char *platform =
        test_write_file("odd.yaml", "format: 1\nextends: p5en\nname: \"a;>hit $(touch hit)\"\n");
    cp_planned_run run = on_two_nodes("ring", "ll", KIB, "FI_EFA_X=" HOSTILE);
    cp_error err;

    (void)state;
    assert_ok(try_script(platform, (cp_script_request){0}, &run, 1, &err), &err);
    const outcome result =
        on_slurm(test_format("%s" SUBMIT "collplan import -p odd.yaml job.log", with_stand_in()));

    assert_contains(result.out, "\n\"a;>hit $(touch hit)\",2,2,1,allreduce,ring,ll,");
    assert_contains(scratch_file("journal"), "FI_EFA_X=" HOSTILE " ");
    assert_int_not_equal(access(test_scratch_path("hit"), F_OK), 0);
}

static const cp_yaml *at(const cp_yaml *node, const char *path)
{
    for (; *path; path += strcspn(path, " "), path += *path == ' ') {
        const char *key = test_format("%.*s", (int)strcspn(path, " "), path);

        node = strcmp(key, "0") == 0 ? node->first : cp_yaml_find(node, key);
        if (!node)
            test_fail("there is no %s", key);
    }
    return node;
}

/* Writes an MPIJob of one node, and saves its launcher's script. */
static void write_launcher(const char *settings)
{
    cp_planned_run runs[] = {
        planned((cp_shape){1, 2, 2}, CP_ALLREDUCE, "ring", "ll128", KIB, settings)};
    const cp_script_request request = {.scheduler = CP_SCHEDULER_KUBERNETES, .image = "a/b:1"};
    cp_yaml_document *document = NULL;
    cp_error err;

    assert_ok(try_script("p5en", request, runs, 1, &err), &err);
    assert_ok(cp_yaml_load(test_scratch_path("job"), &document, &err), &err);

    const cp_yaml *root = cp_yaml_root(document), *specs = at(root, "spec mpiReplicaSpecs");
    const cp_yaml *worker = at(specs, "Worker template spec containers 0");

    assert_string_equal(at(root, "kind")->text, "MPIJob");
    assert_string_equal(at(root, "spec slotsPerWorker")->text, "8");
    assert_string_equal(at(specs, "Worker replicas")->text, "1");
    assert_string_equal(at(worker, "image")->text, "a/b:1");
    assert_string_equal(at(worker, "resources limits nvidia.com/gpu")->text, "8");
    assert_string_equal(at(worker, "resources limits vpc.amazonaws.com/efa")->text, "16");
    test_write_file("launcher.bash", at(specs, "Launcher template spec containers 0 args 0")->text);
    cp_yaml_free(document);
}

/* Kubernetes would rewrite $$ and $(NAME). The cluster here only keeps mpirun's traffic private. */
static void the_launcher_of_an_mpijob_runs(void **state)
{
    (void)state;
    write_launcher("FI_EFA_X=" HOSTILE);
    assert_null(strstr(scratch_file("launcher.bash"), "$$"));
    assert_null(strstr(scratch_file("launcher.bash"), "$(HOME)"));
    need_command("mpirun --allow-run-as-root --version", "Open MPI is not on the PATH");
    const outcome result = on_slurm(
        test_format("%sexport OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_oob_tcp_if_include=lo\n"
                    "bash -c \"$(cat launcher.bash)\" >job.log 2>&1 || cat job.log\n" IMPORT,
                    with_stand_in()));

    assert_contains(result.out, "p5en,1,2,2,allreduce,ring,ll128,0,1024,1116,");
    assert_contains(scratch_file("journal"), "FI_EFA_X=" HOSTILE " ");
    assert_int_not_equal(access(test_scratch_path("hit"), F_OK), 0);
}

static void scripts_pass_shellcheck(void **state)
{
    cp_planned_run runs[] = {on_two_nodes("ring", "simple", KIB, "NCCL_X=" HOSTILE)};

    (void)state;
    need_command("shellcheck --version", "shellcheck is not installed");
    write_launcher("FI_EFA_X=" HOSTILE);
    for (cp_script_benchmark b = 0; b < CP_SCRIPT_BENCHMARK_COUNT; b++) {
        write_sbatch(b, runs, 1);
        const outcome result = job_finish(
            job_start(test_format("sh -c 'cd \"$0\" && shellcheck job launcher.bash' '%s'",
                                  test_scratch_dir()),
                      ""));

        assert_string_equal(result.out, "");
        assert_int_equal(result.status, 0);
    }
}

static void assert_cannot(cp_script_benchmark benchmark, cp_planned_run run, const char *reason)
{
    cp_error err;

    assert_int_equal(try_script("p5en", (cp_script_request){.benchmark = benchmark}, &run, 1, &err),
                     CP_ERR_INPUT);
    assert_contains(err.message, reason);
    assert_string_equal(scratch_file("job"), "");
}

static void what_cannot_be_run_is_refused(void **state)
{
    const cp_script_benchmark theirs = CP_WITH_NCCL_TESTS, ours = CP_WITH_COLLPLAN;

    (void)state;
    assert_cannot(theirs, on_two_nodes("oneshot", "simple", KIB, ""), "cannot force oneshot");
    assert_cannot(theirs, on_two_nodes("ring", "ll", KIB, "--chdir=/"), "cannot set --chdir");
    assert_cannot(theirs, on_two_nodes("ring", "ll", KIB, "agg_iters=;x"), "a whole number");
    assert_cannot(theirs, on_two_nodes("ring", "ll", KIB, "gpus_per_thread=2"), "does not divide");
    assert_cannot(ours, planned((cp_shape){2, 2, 8}, CP_ALLREDUCE, "ring", "ll", KIB, ""),
                  "8 groups");
    assert_cannot(ours, on_two_nodes("ring", "ll", KIB, "register=local"), "register=local");
    assert_cannot(ours, on_two_nodes("ring", "default", KIB, "NCCL_PROTO=^LL"), "unchecked");
    assert_refused("tune -p p5en -n 2 --next 2 --script pbs", "--script", "slurm");
    assert_refused("tune -p p5en -n 2 --next 2 --benchmark collplan", "--script");
    assert_refused("tune -p p5en -n 2 --next 2 --script slurm --image a", "--image");
    assert_refused("tune -p p5en -n 2 --next 2 --script slurm --format json", "--format");
    assert_refused("tune -p p5en -n 2 --next 2 --script kubernetes --image a\"b", "image");
}

/* Both nodes run at once in the first job. In the second, the pair hangs. */
static void a_schedule_runs_each_group_on_its_own_nodes(void **state)
{
    (void)state;
    const outcome result = on_slurm(test_format(
        "%ssubmit() {\n"
        "    collplan diagnose -p p5en --set accelerator.count=2 --script slurm \"$@\" >job\n"
        "    sbatch --quiet job\n"
        "    await drained\n"
        "    mv collplan-fleet-*.log job.log\n"
        "    grep -c '^#  Rank.* node1 ' job.log\n"
        "    collplan diagnose -p p5en job.log --format json >said || true\n"
        "    grep -oE '\"hosts\": \"[^\"]*\"' said | cut -d' ' -f2\n"
        "}\n"
        "submit --schedule 2 --group-size 1 --rounds 1\n"
        "RUN_SECONDS=6 STAND_IN_HANG=65536 submit --schedule 2\n"
        "grep -o '\"symptom\": \"[a-z]*' said\n",
        with_stand_in()));

    assert_string_equal(result.out,
                        "2\n\"node0\"\n\"node1\"\n2\n\"node0,node1\"\n\"symptom\": \"hung\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_says_what_ran),
        cmocka_unit_test(a_round_feeds_the_next),
        cmocka_unit_test(an_unsafe_protocol_is_never_named),
        cmocka_unit_test(a_sweep_that_fails_shows_nothing_safe),
        cmocka_unit_test(a_failed_or_hung_run_loses_no_other),
        cmocka_unit_test(the_nccl_backend_makes_runs_too),
        cmocka_unit_test(a_schedule_runs_each_group_on_its_own_nodes),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(the_launcher_of_an_mpijob_runs),
        cmocka_unit_test(scripts_pass_shellcheck),
        cmocka_unit_test(what_cannot_be_run_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
