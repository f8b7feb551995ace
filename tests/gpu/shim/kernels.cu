/* The kernels, compiled as C++ for CPU threads.
 *
 * SHIM_REMOVE=FILE:LINE leaves out the barrier or wait on that line, or makes its release relaxed.
 */
#include <stdlib.h>

#include "tests/gpu/shim/device.cuh"

static const char *const removed = getenv("SHIM_REMOVE");

#define TEXT(line) #line
#define KEPT_AT(line) (!removed || !ends_with(__FILE__ ":" TEXT(line), removed))
#define KEPT KEPT_AT(__LINE__)

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

#define sync_block() (KEPT ? sync_block() : void())
#define store_release(to, value)                                                                   \
    store_release(to, value, KEPT ? __ATOMIC_RELEASE : __ATOMIC_RELAXED)

#include "kernels/cuda/peers.cuh"

#define sync_ranks(peers) (KEPT ? sync_ranks(peers) : sync_block())
#define await_count(...) (KEPT ? await_count(__VA_ARGS__) : void())

#include "kernels/cuda/kernels.cu"
