/* The installed libnccl has every symbol that the backend uses. This needs no GPU. */
#include <dlfcn.h>

#include "exec/backends/nccl/library.h"
#include "tests/support/support.h"

static void every_symbol_resolves(void **state)
{
    cp_libnccl nccl = {0};
    cp_error err;

    (void)state;
    if (!dlopen("libnccl.so.2", RTLD_LAZY))
        skip();
    assert_ok(cp_libnccl_load(&nccl, &err), &err);
    require(nccl.ncclGetErrorString);
    assert_contains(nccl.name, "nccl-2.");
    assert_contains(nccl.ncclGetErrorString(ncclInvalidUsage), "invalid usage");
    assert_int_equal(nccl.ncclCommWindowRegister != NULL, nccl.version >= 22700);
    assert_int_equal(nccl.ncclCommWindowDeregister != NULL, nccl.version >= 22700);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_symbol_resolves)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
