/* The host code of the cuda backend and of the fabric's GPU memory, against the double of CUDA. */
#include <string.h>
#include <unistd.h>

#include "exec/device.h"
#include "tests/gpu/support/drive.h"

static int reset(void **state)
{
    (void)state;
    double_reset();
    double_cuda.runs_kernels = false;
    return 0;
}

static drive try_one(int ranks, const char *algorithm, const char *protocol, int channels)
{
    drive d = drive_of("cuda", ranks);

    add_case(&d, CP_ALLREDUCE, algorithm, protocol, channels);
    drive_ranks(&d);
    return d;
}

static const char *refusal_of(int ranks, const char *algorithm, const char *protocol, int channels)
{
    drive d = try_one(ranks, algorithm, protocol, channels);

    assert_ok(d.status, &d.err);
    return test_format("%s", d.outcomes[0].refusal);
}

static void assert_unavailable(const char *reason)
{
    drive d = try_one(2, "default", "default", 0);

    assert_int_equal(d.status, CP_ERR_UNAVAILABLE);
    assert_contains(d.err.message, reason);
}

static void missing_hardware_is_named(void **state)
{
    double_cuda.driver_version = 0;
    assert_unavailable("driver is not installed");
    double_cuda.driver_version = 11080;
    assert_unavailable("the driver is for CUDA 11.8");
    reset(state);
    double_cuda.gpus = 0;
    assert_unavailable("finds none");
    reset(state);
    double_cuda.major = 7;
    assert_unavailable("sm_70");
    reset(state);
    double_cuda.peer_access = false;
    assert_unavailable("GPU 0 has no peer access to GPU 1");
    assert_unavailable(", or use the nccl backend");

    drive named = drive_of("cuda", 2);

    named.job.names.nccl_backend = "BACKEND=nccl";
    drive_ranks(&named);
    assert_contains(named.err.message, ", or use BACKEND=nccl");
}

static void kernels_run_only_where_they_are_safe(void **state)
{
    (void)state;
    assert_string_equal(refusal_of(2, "multimem", "default", 0), "");
    assert_string_equal(refusal_of(2, "ring", "ll128", 0), "");
    double_cuda.multicast = double_cuda.nvlink = false;
    assert_contains(refusal_of(2, "multimem", "default", 0), "needs multicast");
    assert_contains(refusal_of(2, "ring", "ll128", 0), "NVLink");
    assert_string_equal(refusal_of(2, "ring", "ll", 0), "");
    assert_contains(refusal_of(2, "tree", "default", 0), "has no tree");
}

/* Four ranks on 8 multiprocessors have 2 each. */
static void ranks_that_share_a_gpu_are_labelled_and_fit_at_once(void **state)
{
    (void)state;
    assert_false(try_one(4, "twoshot", "default", 0).setup.shared_device);
    double_cuda.gpus = 1;
    assert_true(try_one(4, "twoshot", "default", 0).setup.shared_device);
    assert_string_equal(refusal_of(4, "twoshot", "default", 2), "");
    assert_contains(refusal_of(4, "twoshot", "default", 3), "at most 2 channels");
    assert_contains(refusal_of(4, "multimem", "default", 0), "a GPU for each");
}

/* Lamport needs 2 x ranks x 1 KiB beyond the 32 KiB of counters; two-shot needs 1 KiB. */
static void a_case_too_large_for_memory_is_refused_and_the_next_runs(void **state)
{
    drive d = drive_of("cuda", 2);

    (void)state;
    double_cuda.largest_block = (size_t)34 << 10;
    add_case(&d, CP_ALLREDUCE, "oneshot", "default", 0);
    add_case(&d, CP_ALLREDUCE, "default", "default", 0);
    drive_ranks(&d);
    assert_ok(d.status, &d.err);
    assert_contains(d.outcomes[0].refusal, "out of memory");
    assert_string_equal(d.outcomes[1].refusal, "");
    assert_string_equal(d.outcomes[1].ran.algorithm, "twoshot");
}

static void any_call_may_fail(void **state)
{
    drive d = drive_of("cuda", 2);

    (void)state;
    d.job.graph = true;
    add_case(&d, CP_ALLREDUCE, "multimem", "default", 0);
    add_case(&d, CP_ALLREDUCE, "ring", "ll", 0);
    /* Closing makes these two calls, and has no one to tell. */
    assert_true(fail_each_call(&d, "cudaStreamQuery cudaStreamSynchronize") > 200);
}

/* Rank 0 is then waiting on the GPU for a kernel that never comes. */
static void a_failed_launch_ends_the_other_ranks_kernels(void **state)
{
    (void)state;
    double_cuda.runs_kernels = true;
    for (int call = 1;; call++) {
        drive d = drive_of("cuda", 2);

        d.failing_rank = 1;
        d.failing_call = call;
        add_case(&d, CP_ALLREDUCE, "twoshot", "default", 1);
        drive_ranks(&d);
        require(d.failed_call);
        if (strcmp(d.failed_call, "launch") == 0) {
            assert_contains(d.err.message, "cp_gpu_allreduce");
            return;
        }
    }
}

/* (1, 2, 3) + (10, 20, 30), by way of every operation. */
static cp_status use_memory(const cp_device *gpu, float sums[3], cp_error *err)
{
    const float terms[] = {1, 2, 3, 10, 20, 30};
    cp_device_info devices[CP_MAX_DEVICES];
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int count = 0, descriptor = -1;
    uint64_t offset = 1;
    float *memory = NULL;
    cp_status status = gpu->list(devices, &count, err);

    if (status == CP_OK) {
        assert_string_equal(devices[1].pci_address, "0000:a1:00.0");
        status = gpu->select(1, err);
    }
    if (status == CP_OK)
        status = gpu->allocate(page, (void **)&memory, err);
    if (status != CP_OK)
        return status;
    status = gpu->export_dmabuf(memory, page, &descriptor, &offset, err);
    if (status == CP_OK) {
        assert_true(offset == 0 && close(descriptor) == 0);
        status = gpu->copy(memory, terms, sizeof terms, err);
    }
    if (status == CP_OK)
        status = gpu->flush(err);
    if (status == CP_OK)
        status = gpu->reduce(CP_ELEMENT_FP32, memory, memory, memory + 3, 3, err);
    if (status == CP_OK)
        status = gpu->copy(memory + 9, memory, 3 * sizeof *sums, err);
    if (status == CP_OK)
        status = gpu->copy(sums, memory + 9, 3 * sizeof *sums, err);
    gpu->release(memory);
    return status;
}

/* The machines are p4d, p5 and GB200. The double ends the test if the last is mapped over C2C. */
static void gpu_memory_suits_each_generation(void **state)
{
    const cp_device *gpu = symbol_of_module("cuda_memory", "cp_device_module");

    (void)state;
    for (int major = 8; major <= 10; major++) {
        cp_device_info devices[CP_MAX_DEVICES];
        float sums[3];
        int count = 0;
        cp_error err;

        double_cuda.runs_kernels = true;
        double_cuda.major = major;
        double_cuda.c2c = major == 10;
        assert_ok(use_memory(gpu, sums, &err), &err);
        assert_ok(gpu->list(devices, &count, &err), &err);
        assert_int_equal(devices[0].needs_flush_read, major != 9);
        assert_int_equal(devices[3].uuid[0], 3);
    }
}

static void gpu_memory_sums_and_any_call_may_fail(void **state)
{
    const cp_device *gpu = symbol_of_module("cuda_memory", "cp_device_module");

    (void)state;
    double_cuda.runs_kernels = true;
    for (int call = 1;; call++) {
        float sums[3] = {0};
        cp_error err;

        double_fail_call(call);
        cp_status status = use_memory(gpu, sums, &err);
        const char *failed = double_failed_call();

        double_fail_call(0);
        assert_int_equal(double_live_objects(), 0);
        assert_int_equal(status == CP_OK, !failed || strcmp(failed, "cudaFree") == 0);
        if (!failed) {
            assert_true(sums[0] == 11 && sums[1] == 22 && sums[2] == 33);
            return;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(missing_hardware_is_named, reset),
        cmocka_unit_test_setup(kernels_run_only_where_they_are_safe, reset),
        cmocka_unit_test_setup(ranks_that_share_a_gpu_are_labelled_and_fit_at_once, reset),
        cmocka_unit_test_setup(a_case_too_large_for_memory_is_refused_and_the_next_runs, reset),
        cmocka_unit_test_setup(any_call_may_fail, reset),
        cmocka_unit_test_setup(a_failed_launch_ends_the_other_ranks_kernels, reset),
        cmocka_unit_test_setup(gpu_memory_sums_and_any_call_may_fail, reset),
        cmocka_unit_test_setup(gpu_memory_suits_each_generation, reset),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
