#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/units.h"

enum {
    FIRST_READ = 16384,
    MAX_LINKS = 40,
    MAX_TEMPORARY_NAMES = 1000
};

static bool is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *cp_file_name(const char *path)
{
    return is_standard(path) ? "standard input" : path;
}

const char *cp_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

int cp_folder_length(const char *path)
{
    return (int)(cp_base_name(path) - path);
}

cp_status cp_file_open(const char *path, int *descriptor, cp_error *err)
{
    const int opened = is_standard(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : open(path, O_RDONLY | O_CLOEXEC);

    if (opened < 0)
        return cp_fail(err, CP_ERR_INPUT, "%s: cannot open: %s", cp_file_name(path),
                       cp_errno_reason(errno).text);
    *descriptor = opened;
    return CP_OK;
}

cp_status cp_file_take(int descriptor, void *buffer, size_t size, size_t *count, cp_error *err)
{
    for (;;) {
        const ssize_t got = read(descriptor, buffer, size);

        if (got >= 0) {
            *count = (size_t)got;
            return CP_OK;
        }
        if (errno != EINTR)
            return cp_fail(err, CP_ERR_INPUT, "cannot read: %s", cp_errno_reason(errno).text);
    }
}

void cp_file_close(int descriptor)
{
    (void)close(descriptor);
}

/* The caller frees *text, after a failure too. */
static cp_status read_all(int descriptor, size_t limit, char **text, size_t *length, cp_error *err)
{
    size_t capacity = 0;

    for (size_t count = 1; count > 0; *length += count) {
        if (*length > limit)
            return cp_fail(err, CP_ERR_INPUT, "larger than the limit of %s",
                           cp_format_size(limit).text);
        if (*length == capacity && !CP_RESERVE(*text, capacity, *length + FIRST_READ))
            return cp_out_of_memory(err);

        /* One byte past the limit is enough to show that the file is too large. */
        const size_t end = capacity > limit ? limit + 1 : capacity;
        if (cp_file_take(descriptor, *text + *length, end - *length, &count, err) != CP_OK)
            return CP_ERR_INPUT;
    }
    (*text)[*length] = '\0';
    return CP_OK;
}

cp_status cp_file_read(const char *path, size_t limit, char **text, size_t *length, cp_error *err)
{
    int descriptor = -1;
    char *buffer = NULL;
    size_t used = 0;
    cp_status status = cp_file_open(path, &descriptor, err);

    if (status != CP_OK)
        return status;
    status = read_all(descriptor, limit, &buffer, &used, err);
    cp_file_close(descriptor);
    if (status != CP_OK) {
        free(buffer);
        return cp_fail_at(err, status, "%s", cp_file_name(path));
    }
    *text = buffer;
    *length = used;
    return CP_OK;
}

/* The steps of writing return 0, or the errno value that stopped them. */

static int write_all(int descriptor, const char *text, size_t length)
{
    while (length > 0) {
        const ssize_t count = write(descriptor, text, length);

        if (count < 0 && errno != EINTR)
            return errno;
        if (count > 0) {
            text += count;
            length -= (size_t)count;
        }
    }
    return 0;
}

static int write_standard_output(const char *text, size_t length)
{
    return fflush(stdout) != 0 ? errno : write_all(STDOUT_FILENO, text, length);
}

static int close_after(int descriptor, int failure)
{
    return close(descriptor) != 0 && !failure ? errno : failure;
}

static int write_in_place(const char *path, const char *text, size_t length)
{
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);

    return descriptor < 0 ? errno : close_after(descriptor, write_all(descriptor, text, length));
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX])
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link);

        if (length <= 0)
            return 0;

        const int kept = link[0] == '/' ? 0 : cp_folder_length(target);
        if (kept + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = '\0';
    }
    return ELOOP;
}

/* Unlike mkstemp(), this lets the umask decide the mode. */
static int create_beside(const char *target, mode_t mode, char name[PATH_MAX], int *descriptor)
{
    for (int i = 0; i < MAX_TEMPORARY_NAMES; i++) {
        if (snprintf(name, PATH_MAX, "%.*s.collplan-%ld-%d.tmp", cp_folder_length(target), target,
                     (long)getpid(), i) >= PATH_MAX)
            return ENAMETOOLONG;
        *descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (*descriptor >= 0)
            return 0;
        if (errno != EEXIST)
            return errno;
    }
    return EEXIST;
}

/* Only root may give a file away, and some file systems have no modes: neither stops a write. */
static void inherit_access(int descriptor, const struct stat *old)
{
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;

    (void)same_group;
    (void)fchmod(descriptor, old->st_mode & 0777);
}

/* old describes the file at path, or is NULL if there is none. */
static int replace(const char *path, const struct stat *old, const char *text, size_t length)
{
    char target[PATH_MAX];
    char temporary[PATH_MAX];
    int descriptor = -1;
    int failure = old && access(path, W_OK) != 0 ? errno : follow_links(path, target);

    if (!failure)
        failure = create_beside(target, old ? 0600 : 0666, temporary, &descriptor);
    if (descriptor < 0)
        return failure;
    if (old)
        inherit_access(descriptor, old);
    failure = write_all(descriptor, text, length);
    if (!failure && fsync(descriptor) != 0)
        failure = errno;
    failure = close_after(descriptor, failure);
    if (!failure && rename(temporary, target) != 0)
        failure = errno;
    if (failure)
        (void)unlink(temporary);
    return failure;
}

/* Replacing the file behind /dev/stdout would lose what the shell has already sent there. */
static bool is_standard_output(const struct stat *file)
{
    struct stat output;

    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

static int write_to(const char *path, const char *text, size_t length)
{
    struct stat old;

    if (is_standard(path))
        return write_standard_output(text, length);
    if (stat(path, &old) != 0)
        return replace(path, NULL, text, length);
    if (is_standard_output(&old))
        return write_standard_output(text, length);
    if (!S_ISREG(old.st_mode))
        return write_in_place(path, text, length);
    return replace(path, &old, text, length);
}

static cp_status check_written(const char *path, int failure, cp_error *err)
{
    const bool bad_path = failure == ENOENT || failure == ENOTDIR || failure == EISDIR ||
                          failure == ENAMETOOLONG || failure == ELOOP;

    if (!failure)
        return CP_OK;
    return cp_fail(err, bad_path ? CP_ERR_INPUT : CP_ERR_FAILED, "%s: cannot write: %s",
                   is_standard(path) ? "standard output" : path, cp_errno_reason(failure).text);
}

cp_status cp_file_write(const char *path, const char *text, size_t length, cp_error *err)
{
    return check_written(path, write_to(path, text, length), err);
}

/* The holder of the lock may have replaced the file while this process waited. */
static bool is_replaced(int descriptor, const char *path)
{
    struct stat held, named;

    return fstat(descriptor, &held) == 0 &&
           (stat(path, &named) != 0 || held.st_dev != named.st_dev || held.st_ino != named.st_ino);
}

cp_status cp_file_lock(const char *path, int *descriptor, cp_error *err)
{
    for (;;) {
        const int opened = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

        if (opened < 0)
            return check_written(path, errno, err);
        if (flock(opened, LOCK_EX) == 0 ? !is_replaced(opened, path) : errno != EINTR) {
            *descriptor = opened;
            return CP_OK;
        }
        cp_file_close(opened);
    }
}
