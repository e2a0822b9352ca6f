#include "prowl/symbols/regular_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool regular_file_open(struct regular_file *file, const char *path) {
    // Merely opening a device can have effects, so look first.
    errno = EINVAL;
    int descriptor = is_regular_file(path) ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(descriptor);
        return false;
    }
    *file = (struct regular_file){descriptor, (uint64_t)status.st_size, status.st_mtime};
    return true;
}

bool regular_file_changed(const char *path, int64_t modified) {
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_mtime != modified;
}

bool regular_file_read(const struct regular_file *file, uint64_t offset, void *bytes, size_t size) {
    return offset <= file->size && pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}
