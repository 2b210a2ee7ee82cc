// Preloaded into the program, this makes the file system act as ODD_FILE_SYSTEM says:
//   flock        has no locks, and is slow to rename in a cache, so that two runs collide
//   close TEXT   fails to close written files whose path holds TEXT
//   rename TEXT  fails the first rename to a path that holds TEXT
//   trace        prints each sync and rename
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char* after(const char* word) {
    const char* mode = getenv("ODD_FILE_SYSTEM");
    return mode && strncmp(mode, word, strlen(word)) == 0 ? mode + strlen(word) : NULL;
}

static const char* path_of(int descriptor) {
    static _Thread_local char path[4096];
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const ssize_t size = readlink(link, path, sizeof path - 1);
    path[size < 0 ? 0 : size] = 0;
    return path;
}

static int fail(int reason) {
    errno = reason;
    return -1;
}

int flock(int descriptor, int operation) {
    return after("flock") ? fail(ENOLCK) : (int)syscall(SYS_flock, descriptor, operation);
}

int close(int descriptor) {
    const char* text = after("close ");
    const int fails = text && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY &&
                      strstr(path_of(descriptor), text);
    const int status = (int)syscall(SYS_close, descriptor);
    return fails ? fail(EDQUOT) : status;
}

int fsync(int descriptor) {
    if (after("trace")) dprintf(STDERR_FILENO, "sync %s\n", path_of(descriptor));
    return (int)syscall(SYS_fsync, descriptor);
}

int syncfs(int descriptor) {
    if (after("trace")) dprintf(STDERR_FILENO, "sync all\n");
    return (int)syscall(SYS_syncfs, descriptor);
}

int rename(const char* from, const char* to) {
    static int has_failed;
    const char* text = after("rename ");
    if (text && strstr(to, text) && !has_failed++) return fail(EIO);
    if (after("flock") && strstr(to, "/entries/")) usleep(100000);
    if (after("trace")) dprintf(STDERR_FILENO, "rename %s\n", from);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
