/* The strict provider: posts and completions. */
#include <string.h>

#include "tests/fabric/support/strict_internal.h"

#define RUBBISH 0xa5

static bool by_chance(strict_nic *nic, int one_in)
{
    return test_random_int(&nic->rng, 1, one_in) == 1;
}

static bool is_claimed(const void *context)
{
    unsigned char rubbish[sizeof(struct fi_context2)];

    memset(rubbish, RUBBISH, sizeof rubbish);
    return memcmp(context, rubbish, sizeof rubbish) == 0;
}

static bool covers(const strict_region *region, uintptr_t address, size_t bytes, uint64_t access)
{
    return region->open && (region->access & access) && address >= (uintptr_t)region->start &&
           address + bytes <= (uintptr_t)region->start + region->bytes;
}

/* Checks a post's buffer and context, and turns the buffer's address into that of its backing. */
static int check_local(const strict_ep *ep, struct iovec *buffer, const strict_mr *mr,
                       uint64_t access, const void *context)
{
    if (!mr || mr->nic != ep->nic)
        return strict_reject("a buffer needs a descriptor from its endpoint's domain");
    if (!covers(mr->region, (uintptr_t)buffer->iov_base, buffer->iov_len, access))
        return strict_reject("a buffer must lie in its region, which must allow the access");
    if (!context || is_claimed(context))
        return strict_reject("each operation in flight needs its own context");
    buffer->iov_base = mr->region->backing + ((char *)buffer->iov_base - mr->region->start);
    return 0;
}

static bool refuses(strict_nic *nic)
{
    bool refused = nic->post_count == STRICT_DEPTH || by_chance(nic, 5);

    strict->counts.refusals += refused;
    return refused;
}

static ssize_t hold(const strict_ep *ep, strict_post post)
{
    strict_counts *counts = &strict->counts;

    if (refuses(ep->nic))
        return -FI_EAGAIN;
    if (post.context)
        memset(post.context, RUBBISH, sizeof(struct fi_context2));
    if (config.unreachable && post.kind == STRICT_WRITE) {
        ep->nic->failed = post.context;
        return 0;
    }
    post.ep = ep->real;
    ep->nic->posts[ep->nic->post_count++] = post;
    if (post.kind == STRICT_READ) {
        counts->reads++;
        return 0;
    }
    if (post.kind == STRICT_WRITE || post.kind == STRICT_TAGGED) {
        ++*(post.kind == STRICT_WRITE ? &counts->writes : &counts->tagged_sends);
        return ep->low_latency ? strict_reject("bulk data is not for the low-latency class") : 0;
    }
    ++*(ep->low_latency ? &counts->low_latency_packets : &counts->other_packets);
    return 0;
}

static ssize_t inject(struct fid_ep *fid, const void *buffer, size_t bytes, fi_addr_t peer)
{
    strict_post post = {STRICT_INJECT, .peer = peer, .local.iov_len = bytes};

    if (bytes > STRICT_INJECT_SIZE)
        return strict_reject("an injected packet must fit the inject size");
    memcpy(post.injected, buffer, bytes);
    return hold((strict_ep *)fid, post);
}

static ssize_t send_message(struct fid_ep *fid, const struct fi_msg *message, uint64_t flags)
{
    strict_ep *ep = (strict_ep *)fid;
    strict_post post = {STRICT_SEND, .peer = message->addr, .local = *message->msg_iov,
                        .context = message->context};

    if (flags & FI_FENCE || message->iov_count != 1 || post.local.iov_len > STRICT_MTU)
        return strict_reject("a packet is one buffer within the MTU, with no fence");
    int result =
        check_local(ep, &post.local, message->desc ? *message->desc : NULL, FI_SEND, post.context);

    return result ? result : hold(ep, post);
}

static ssize_t send_tagged(struct fid_ep *fid, const void *buffer, size_t bytes, void *descriptor,
                           fi_addr_t peer, uint64_t tag, void *context)
{
    strict_ep *ep = (strict_ep *)fid;
    strict_post post = {STRICT_TAGGED, .peer = peer, .local = {(void *)buffer, bytes}, .data = tag,
                        .context = context};
    int result = check_local(ep, &post.local, descriptor, FI_SEND, context);

    return result ? result : hold(ep, post);
}

static ssize_t hold_rma(const strict_ep *ep, strict_post post, const strict_mr *mr)
{
    const bool writes = post.kind == STRICT_WRITE;
    const strict_region *target = strict->regions, *end = target + strict->region_count;

    while (target < end && target->key != post.remote.key)
        target++;
    if (target == end || !covers(target, post.remote.addr, post.remote.len,
                                 writes ? FI_REMOTE_WRITE : FI_REMOTE_READ))
        return strict_reject("RDMA needs the provider's key and a virtual address in its region");
    if (!writes && (target->backing == target->start || !(ep->nic->caps & FI_READ)))
        return strict_reject("a read needs FI_READ, and flushes nothing unless it is of the GPU");
    post.remote.addr += (uintptr_t)target->backing - (uintptr_t)target->start;

    int result = check_local(ep, &post.local, mr, writes ? FI_WRITE : FI_READ, post.context);

    return result ? result : hold(ep, post);
}

static ssize_t read_remote(struct fid_ep *fid, void *buffer, size_t bytes, void *descriptor,
                           fi_addr_t peer, uint64_t address, uint64_t key, void *context)
{
    return hold_rma((strict_ep *)fid,
                    (strict_post){STRICT_READ, .peer = peer, .local = {buffer, bytes},
                                  .remote = {address, bytes, key}, .context = context},
                    descriptor);
}

static ssize_t write_message(struct fid_ep *fid, const struct fi_msg_rma *message, uint64_t flags)
{
    strict_ep *ep = (strict_ep *)fid;
    strict_post post = {STRICT_WRITE,
                        .peer = message->addr,
                        .local = *message->msg_iov,
                        .remote = *message->rma_iov,
                        .data = message->data,
                        .context = message->context};

    if (flags & FI_FENCE || message->iov_count != 1 || message->rma_iov_count != 1)
        return strict_reject("a write is one buffer, with no fence");
    if (!(flags & FI_REMOTE_CQ_DATA) || post.data > UINT32_MAX)
        return strict_reject("only 4 bytes of completion data can tell that a write has landed");
    return hold_rma(ep, post, message->desc ? *message->desc : NULL);
}

/* tag is NULL for an untagged receive. */
static ssize_t expect(strict_ep *ep, struct iovec buffer, void *descriptor, const uint64_t *tag,
                      void *context)
{
    ssize_t result = check_local(ep, &buffer, descriptor, FI_RECV, context);

    if (result != 0 || refuses(ep->nic))
        return result ? result : -FI_EAGAIN;
    result =
        tag ? fi_trecv(ep->real, buffer.iov_base, buffer.iov_len, NULL, FI_ADDR_UNSPEC, *tag, 0,
                       context)
            : fi_recv(ep->real, buffer.iov_base, buffer.iov_len, NULL, FI_ADDR_UNSPEC, context);
    if (result == 0)
        memset(context, RUBBISH, sizeof(struct fi_context2));
    return result;
}

static ssize_t receive(struct fid_ep *fid, void *buffer, size_t bytes, void *descriptor,
                       fi_addr_t source, void *context)
{
    (void)source;
    return expect((strict_ep *)fid, (struct iovec){buffer, bytes}, descriptor, NULL, context);
}

static ssize_t receive_tagged(struct fid_ep *fid, void *buffer, size_t bytes, void *descriptor,
                              fi_addr_t source, uint64_t tag, uint64_t ignored, void *context)
{
    (void)source, (void)ignored;
    return expect((strict_ep *)fid, (struct iovec){buffer, bytes}, descriptor, &tag, context);
}

static ssize_t let_go(const strict_post *post)
{
    void *buffer = post->local.iov_base;
    size_t bytes = post->local.iov_len;

    if (post->kind == STRICT_INJECT)
        return fi_inject(post->ep, post->injected, bytes, post->peer);
    if (post->kind == STRICT_SEND)
        return fi_send(post->ep, buffer, bytes, NULL, post->peer, post->context);
    if (post->kind == STRICT_TAGGED)
        return fi_tsend(post->ep, buffer, bytes, NULL, post->peer, post->data, post->context);
    if (post->kind == STRICT_READ)
        return fi_read(post->ep, buffer, bytes, NULL, post->peer, post->remote.addr,
                       post->remote.key, post->context);
    return fi_writedata(post->ep, buffer, bytes, NULL, post->data, post->peer, post->remote.addr,
                        post->remote.key, post->context);
}

static size_t pick(strict_nic *nic, size_t count)
{
    return (size_t)test_random_int(&nic->rng, 0, (int)count - 1);
}

static int let_some_go(strict_nic *nic)
{
    while (nic->post_count > 0 && !by_chance(nic, 3)) {
        size_t at = pick(nic, nic->post_count);
        ssize_t result = let_go(&nic->posts[at]);

        if (result != 0)
            return result == -FI_EAGAIN ? 0 : (int)result;
        strict->counts.overtaken_posts += at > 0;
        memmove(&nic->posts[at], &nic->posts[at + 1],
                (--nic->post_count - at) * sizeof *nic->posts);
    }
    return 0;
}

static ssize_t read_queue(struct fid_cq *fid, void *buffer, size_t most)
{
    strict_nic *nic = STRICT_NIC(fid, cq);
    struct fi_cq_data_entry *entries = buffer, *held = nic->completions;
    ssize_t result = let_some_go(nic), count = 0;

    if (nic->failed)
        return -FI_EAVAIL;
    if (result == 0)
        result = fi_cq_read(nic->real_cq, held + nic->completion_count,
                            STRICT_MAX_COMPLETIONS - nic->completion_count);
    if (result < 0 && result != -FI_EAGAIN)
        return result;
    nic->completion_count += result > 0 ? (size_t)result : 0;
    if (nic->completion_count > nic->cq_size)
        return strict_reject("the completion queue overflowed");

    while ((size_t)count < most && nic->completion_count > 0 && !by_chance(nic, 3)) {
        size_t at = pick(nic, nic->completion_count);
        struct fi_cq_data_entry *entry = &entries[count++];

        *entry = held[at];
        memmove(&held[at], &held[at + 1], (--nic->completion_count - at) * sizeof *held);
        strict->counts.overtaken_completions += at > 0;
        entry->data |= (uint64_t)RUBBISH << 32;
        if (entry->flags & FI_REMOTE_WRITE)
            continue;
        if (!is_claimed(entry->op_context))
            return strict_reject("a context was touched while in use");
        memset(entry->op_context, 0, sizeof(struct fi_context2));
    }
    return count ? count : -FI_EAGAIN;
}

static ssize_t read_error(struct fid_cq *fid, struct fi_cq_err_entry *entry, uint64_t flags)
{
    static char text[] = "check the security group";
    const strict_nic *nic = STRICT_NIC(fid, cq);

    if (!nic->failed)
        return fi_cq_readerr(nic->real_cq, entry, flags);
    *entry = (struct fi_cq_err_entry){.op_context = nic->failed,
                                      .err = FI_EHOSTUNREACH,
                                      .prov_errno = 15,
                                      .err_data = text,
                                      .err_data_size = sizeof text};
    return 1;
}

/* As EFA does, it returns its own text and leaves the buffer alone. */
static const char *describe_error(struct fid_cq *fid, int code, const void *data,
                                  char *buffer __attribute__((unused)), size_t size)
{
    (void)fid, (void)code, (void)size;
    return data;
}

struct fi_ops_msg strict_msg_ops = {sizeof strict_msg_ops, .recv = receive, .sendmsg = send_message,
                                    .inject = inject};
struct fi_ops_rma strict_rma_ops = {sizeof strict_rma_ops, .read = read_remote,
                                    .writemsg = write_message};
struct fi_ops_tagged strict_tagged_ops = {sizeof strict_tagged_ops, .recv = receive_tagged,
                                          .send = send_tagged};
struct fi_ops_cq strict_cq_ops = {sizeof strict_cq_ops, .read = read_queue, .readerr = read_error,
                                  .strerror = describe_error};
