#include "prowl/report/save.h"

#include "prowl/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_profile_file(const struct stat *target, const struct profile *profile) {
    VEC_EACH (const struct recording, recording, &profile->recordings) {
        struct stat own;
        // The path of a file in an archive goes on from the archive's.
        char *path = alloc_string(profile_string(profile, recording->path));
        bool found;
        while (!(found = stat(path, &own) == 0) && errno == ENOTDIR)
            *strrchr(path, '/') = '\0';
        free(path);
        found = found || fstat(STDIN_FILENO, &own) == 0;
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

// Where files can't be nameless, as on NFS, a process that outlives this one removes the name.
static int remove_at_exit(const char *path) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        if (setsid() > 0 && fork() == 0 && dup2(ends[0], STDIN_FILENO) >= 0) {
            closefrom(STDIN_FILENO + 1);
            if (read(STDIN_FILENO, &(char){0}, 1) == 0)
                unlink(path);
        }
        _exit(0);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
    close(ends[0]);
    return ends[1];
}

bool save_begin(struct saved_file *file, const char *path, bool force, const struct profile *profile,
                struct text *error) {
    if (!may_write(path, force, profile, error))
        return false;
    *file = (struct saved_file){.path = alloc_string(path), .force = force, .guard = -1};
    // Beside the target, since a rename can't cross file systems, and hidden from a watch on the directory.
    struct text *temporary = &file->temporary;
    text_add_span(temporary, span_between(path, span_basename(span_of(path)).data));
    text_add(temporary, ".");
    int descriptor = open(temporary->data, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    text_addf(temporary, "prowl-%d-%" PRId64 ".tmp", getpid(), clock_nanoseconds());
    text_addf(&file->current, "/proc/self/fd/%d", descriptor);
    if (access(file->current.data, F_OK) != 0) {
        if (descriptor >= 0)
            close(descriptor);
        text_clear(&file->current);
        text_add(&file->current, temporary->data);
        file->guard = remove_at_exit(temporary->data);
        descriptor = open(temporary->data, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    if (descriptor >= 0 && (file->stream = fdopen(descriptor, "w")))
        return true;
    text_fail(error, "%s: %s", path, strerror(errno));
    save_abandon(file);
    return false;
}

static bool link_as(const struct saved_file *file, const char *name) {
    return linkat(AT_FDCWD, file->current.data, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

// Unlike a rename, a link fails if a file of that name has appeared meanwhile. Some file systems have none.
static bool put_in_place(const struct saved_file *file) {
    if (link_as(file, file->path))
        return true;
    if (errno == EEXIST && !file->force)
        return false;
    bool is_named = strcmp(file->current.data, file->temporary.data) == 0;
    return (is_named || link_as(file, file->temporary.data)) && rename(file->temporary.data, file->path) == 0;
}

bool save_commit(struct saved_file *file, struct text *error) {
    bool saved = fflush(file->stream) == 0 && !ferror(file->stream) && fsync(fileno(file->stream)) == 0 &&
                 put_in_place(file);
    if (!saved)
        text_fail(error, "%s: can't be written: %s", file->path, strerror(errno));
    save_abandon(file);
    return saved;
}

void save_abandon(struct saved_file *file) {
    if (file->stream)
        fclose(file->stream);
    unlink(file->temporary.data);
    if (file->guard >= 0)
        close(file->guard);
    text_free(&file->temporary);
    text_free(&file->current);
    free(file->path);
}
