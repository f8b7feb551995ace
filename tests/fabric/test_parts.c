/* Parts of the backend by themselves, and proof that the strict provider is strict. */
#include <rdma/fi_rma.h>
#include <stdlib.h>
#include <string.h>

#include "exec/backends/fabric/affinity.h"
#include "exec/backends/fabric/session.h"
#include "tests/fabric/support/strict_efa.h"
#include "tests/support/support.h"

static void stripes_follow_the_scheduler(void **state)
{
    static const struct {
        uint64_t bytes;
        int rails, count;
        uint64_t first, last;
    } cases[] = {
        {1, 4, 1, 1, 1},
        {131072, 4, 1, 131072, 131072},
        {131073, 4, 2, 65664, 65409},
        {393216, 4, 2, 196608, 196608}, /* 3 does not divide 4 */
        {393217, 4, 4, 98432, 97921},
        {262144, 3, 2, 131072, 131072}, /* no divisor of 3 is left but 1 */
        {1 << 20, 1, 1, 1 << 20, 1 << 20},
    };

    (void)state;
    for (size_t i = 0; i < CP_COUNT(cases); i++) {
        int rails = cases[i].rails, cursor = rails - 1;
        cp_stripes stripes = cp_stripes_cut(cases[i].bytes, 131072, rails, &cursor);
        cp_stripe last = cp_stripe_at(&stripes, stripes.count - 1);

        assert_int_equal(stripes.count, cases[i].count);
        assert_int_equal(cp_stripe_at(&stripes, 0).bytes, cases[i].first);
        assert_int_equal(cp_stripe_at(&stripes, 0).rail, rails - 1);
        assert_int_equal(last.bytes, cases[i].last);
        assert_int_equal(last.offset + last.bytes, cases[i].bytes);
        assert_int_equal(cursor, (last.rail + 1) % rails);
    }
}

static void gpus_share_the_nics_of_their_switch(void **state)
{
    static const cp_pci_place nics[] = {{"/pci0/b1/s2/n0"}, {"/pci0/b1/s1/n1"},
                                        {"/pci0/b1/s1/n2"}, {"/pci0/b1/s1/n3"},
                                        {"/pci0/b1/s1/n4"}, {"/pci0/b1/s11/n5"}};
    static const cp_pci_place gpus[] = {{"/pci0/b1/s1/g0"},
                                        {"/pci0/b1/s2/g1"},
                                        {"/pci0/b1/s1/g2"},
                                        {"/pci0/b1/s2/g3"},
                                        {"/pci1/g4"}};
    static const size_t want[][7] = {{2, 1, 2}, {1, 0}, {2, 3, 4}, {1, 0}, {6, 0, 1, 2, 3, 4, 5}};
    size_t chosen[CP_MAX_NICS];

    (void)state;
    for (size_t gpu = 0; gpu < CP_COUNT(gpus); gpu++) {
        assert_int_equal(cp_nearest_nics(nics, CP_COUNT(nics), gpus, CP_COUNT(gpus), gpu, chosen),
                         want[gpu][0]);
        assert_memory_equal(chosen, &want[gpu][1], want[gpu][0] * sizeof *chosen);
    }
    assert_string_equal(cp_pci_place_of("ffff:ff:ff.7").path, "");
}

static bool allows_in_place(const char *algorithm, cp_collective collective, int rank,
                            uint64_t input_offset)
{
    cp_schedule_spec spec = {collective, .ranks = 4, .count = 400, .channels = 2, .chunk = 16};
    cp_schedule schedule;
    cp_program program;
    cp_error err;
    bool allows = false;

    assert_ok(cp_schedule_init(algorithm, &spec, &schedule, &err), &err);
    assert_ok(cp_program_make(&schedule, rank, &program, &err), &err);
    assert_ok(cp_program_allows_overlap(&program, input_offset, 0, &allows, &err), &err);
    cp_program_free(&program);
    cp_schedule_free(&schedule);
    return allows;
}

static void in_place_copies_only_where_it_must(void **state)
{
    (void)state;
    assert_true(allows_in_place("ring", CP_ALLREDUCE, 1, 0));
    assert_true(allows_in_place("ring", CP_ALLGATHER, 1, 400));
    /* The sum of the first two ranks' parts goes to the output before rank 2 adds its own. */
    assert_true(allows_in_place("single_step_mesh", CP_ALLREDUCE, 0, 0));
    assert_true(allows_in_place("single_step_mesh", CP_ALLREDUCE, 1, 0));
    assert_false(allows_in_place("single_step_mesh", CP_ALLREDUCE, 2, 0));
    /* Data arrives while it is being sent. */
    assert_false(allows_in_place("p2p", CP_SENDRECV, 1, 0));
}

static cp_status gather_alone(const cp_team *team, const void *mine, size_t bytes, void *all,
                              cp_error *err)
{
    (void)team, (void)err;
    memmove(all, mine, bytes);
    return CP_OK;
}

static cp_status check_context(const cp_team *team, cp_error *err)
{
    return team->context ? cp_fail(err, CP_ERR_FAILED, "interrupted") : CP_OK;
}

static const cp_team alone = {
    .ranks = 1, .local_ranks = 1, .machines = 1, .allgather = gather_alone, .check = check_context};

static const char *wait_for_nothing(const cp_team *team, double timeout_us)
{
    cp_waiter waiter = cp_waiter_make(team, timeout_us);
    cp_error err;

    while (cp_waiter_idle(&waiter, 7, &err) == CP_OK)
        continue;
    return test_format("%s", err.message);
}

static void a_wait_ends_at_the_deadline_or_with_the_job(void **state)
{
    cp_team ending = alone;

    (void)state;
    ending.context = &ending;
    assert_string_equal(wait_for_nothing(&alone, 8000), "no answer from rank 7 in 8 ms");
    assert_string_equal(wait_for_nothing(&ending, 1e9), "interrupted");
}

static const strict_counts *counts;

static int open_session(void **state)
{
    static const cp_run_job job = {.provider = "strict", .timeout_us = 10e6};
    cp_session *session = NULL;
    cp_setup setup = {0};
    cp_error err;

    counts = strict_efa_install(&(strict_config){"strict", .nics = 2});
    assert_ok(cp_fabric_open_on(NULL, (const char *[]){NULL}, &job, &alone, &session, &setup, &err),
              &err);
    *state = session;
    return 0;
}

static int close_session(void **state)
{
    cp_fabric_close(*state);
    return counts->open_objects;
}

/* Whether that took a new registration. */
static bool misses(cp_memory_regions *regions, char *memory, size_t bytes)
{
    int before = counts->registrations;
    cp_memory_region *region = NULL;
    cp_error err;

    assert_ok(cp_memory_region_acquire(regions, memory, bytes, false, &region, &err), &err);
    cp_memory_region_release(region);
    return counts->registrations > before;
}

static void the_cache_keeps_recent_pages(void **state)
{
    cp_memory_regions *regions = &((cp_session *)*state)->transport.regions;
    size_t page = cp_round_to_pages(1);
    char *memory = aligned_alloc(page, 2 * CP_MAX_MEMORY_REGIONS * page);

    require(memory);
    assert_true(misses(regions, memory + 10, page));
    assert_false(misses(regions, memory, 2 * page));
    assert_false(misses(regions, memory + page + 5, 5));
    cp_memory_regions_forget(regions, memory + page, 1);
    assert_true(misses(regions, memory, 1));

    /* Page 0 is used all along, and the packets' region is held, so page 1 is the one to go. */
    for (size_t i = 1; i < CP_MAX_MEMORY_REGIONS; i++) {
        assert_true(misses(regions, memory + i * page, page));
        assert_false(misses(regions, memory, 1));
    }
    assert_false(misses(regions, memory + 2 * page, 1));
    assert_true(misses(regions, memory + page, 1));
    assert_false(misses(regions, ((cp_session *)*state)->transport.wire.slab, 1));
    cp_memory_regions_forget(regions, memory, 2 * CP_MAX_MEMORY_REGIONS * page);
    free(memory);
}

static void the_strict_provider_rejects_what_efa_would(void **state)
{
    cp_transport *transport = &((cp_session *)*state)->transport;
    cp_memory_region *region = transport->wire.region;
    struct fid_ep *ep = transport->rails.at[0].endpoints[CP_DATA_ENDPOINT].ep;
    static struct fi_context2 context;
    struct iovec local = {region->start, 8};
    struct fi_rma_iov remote = {(uintptr_t)region->start, 8, region->keys[0]};
    struct fi_msg_rma write = {&local, region->descriptors, 1, 0, &remote, 1, &context, 0};
    long result;

    assert_int_equal(fi_recv(ep, region->start, 8, NULL, 0, &context), -FI_EINVAL);
    assert_int_equal(fi_recv(ep, region->start, 8, region->descriptors[1], 0, &context),
                     -FI_EINVAL);
    assert_int_equal(fi_recv(ep, &local, 8, region->descriptors[0], 0, &context), -FI_EINVAL);
    assert_int_equal(fi_writemsg(ep, &write, FI_REMOTE_CQ_DATA | FI_FENCE), -FI_EINVAL);
    write.data = (uint64_t)1 << 32;
    assert_int_equal(fi_writemsg(ep, &write, FI_REMOTE_CQ_DATA), -FI_EINVAL);
    write.data = remote.addr = 0;
    assert_int_equal(fi_writemsg(ep, &write, FI_REMOTE_CQ_DATA), -FI_EINVAL);
    remote = (struct fi_rma_iov){(uintptr_t)region->start, 8, transport->regions.registrations};
    assert_int_equal(fi_writemsg(ep, &write, FI_REMOTE_CQ_DATA), -FI_EINVAL);

    remote.key = region->keys[0];
    do
        result = fi_writemsg(ep, &write, FI_REMOTE_CQ_DATA);
    while (result == -FI_EAGAIN);
    assert_int_equal(result, 0);
    assert_int_equal(fi_writemsg(ep, &write, FI_REMOTE_CQ_DATA), -FI_EINVAL); /* its context */
    assert_int_equal(counts->violations, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stripes_follow_the_scheduler),
        cmocka_unit_test(gpus_share_the_nics_of_their_switch),
        cmocka_unit_test(in_place_copies_only_where_it_must),
        cmocka_unit_test(a_wait_ends_at_the_deadline_or_with_the_job),
        cmocka_unit_test_setup_teardown(the_cache_keeps_recent_pages, open_session, close_session),
        cmocka_unit_test_setup_teardown(the_strict_provider_rejects_what_efa_would, open_session,
                                        close_session),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
