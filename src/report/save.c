#include "prowl/report/save.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_profile_file(const struct stat *target, const struct profile *profile) {
    VEC_EACH (const struct recording, recording, &profile->recordings) {
        struct stat own;
        bool found =
            stat(profile_string(profile, recording->path), &own) == 0 || fstat(STDIN_FILENO, &own) == 0;
        if (found && own.st_dev == target->st_dev && own.st_ino == target->st_ino)
            return true;
    }
    return false;
}

static bool may_write(const char *path, bool force, const struct profile *profile, struct text *error) {
    struct stat target;
    if (stat(path, &target) != 0)
        return true;
    if (is_profile_file(&target, profile))
        return text_fail(error, "%s: is the profile itself, which prowl never changes; choose another name",
                         path);
    if (!S_ISREG(target.st_mode))
        return text_fail(error, "%s: is not a regular file; choose another name", path);
    return force || text_fail(error, "%s: exists; replace it with --force, or :write! in the explorer", path);
}

bool save_begin(struct saved_file *file, const char *path, bool force, const struct profile *profile,
                struct text *error) {
    if (!may_write(path, force, profile, error))
        return false;
    // Beside the target, since a rename can't cross file systems, and hidden from a watch on the directory.
    struct text temporary = {0};
    text_add_span(&temporary, span_between(path, span_basename(span_of(path)).data));
    text_addf(&temporary, ".prowl-%ld.tmp", (long)getpid());
    FILE *stream = fopen(temporary.data, "wxe");
    if (!stream) {
        text_fail(error, "%s: %s", path, strerror(errno));
        text_free(&temporary);
        return false;
    }
    *file = (struct saved_file){stream, alloc_string(path), text_release(&temporary), force};
    return true;
}

// Unlike a rename, a link fails if a file of that name has appeared meanwhile.
static bool put_in_place(const struct saved_file *file) {
    if (!file->force) {
        if (link(file->temporary, file->path) == 0)
            return true;
        // Some file systems have no links.
        if (errno == EEXIST)
            return false;
    }
    return rename(file->temporary, file->path) == 0;
}

bool save_commit(struct saved_file *file, struct text *error) {
    bool saved = fflush(file->stream) == 0 && !ferror(file->stream) && fsync(fileno(file->stream)) == 0;
    saved = fclose(file->stream) == 0 && saved && put_in_place(file);
    if (!saved)
        text_fail(error, "%s: can't be written: %s", file->path, strerror(errno));
    unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    return saved;
}
