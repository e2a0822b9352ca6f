#include "prowl/read/locate.h"

#include "prowl/base/sort.h"
#include "prowl/read/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void located_files_free(located_files *files) {
    VEC_EACH (struct located_file, file, files)
        free(file->path);
    VEC_FREE(files);
}

static void add_file(located_files *files, const char *path, const struct stat *status, bool guessed) {
    VEC_PUSH(files, (struct located_file){alloc_string(path), *status, guessed});
}

static int compare_paths(const void *a, const void *b, void *unused) {
    (void)unused;
    return strverscmp(((const struct located_file *)a)->path, ((const struct located_file *)b)->path);
}

static bool is_among(const struct stat *status, const located_files *files) {
    VEC_EACH (const struct located_file, file, files)
        if (file->status.st_dev == status->st_dev && file->status.st_ino == status->st_ino)
            return true;
    return false;
}

// The regular files whose path starts with `prefix`, in the prefix's own directory, sorted by name.
static located_files list_files(struct span prefix, const located_files *left_out) {
    located_files files = {0};
    struct span stem = span_basename(prefix);
    struct text path = {0};
    text_add_span(&path, span_between(prefix.data, stem.data));
    size_t directory_length = path.length;
    DIR *directory = opendir(path.length ? path.data : ".");
    for (struct dirent *entry; directory && (entry = readdir(directory));) {
        struct stat status;
        text_truncate(&path, directory_length);
        text_add(&path, entry->d_name);
        if ((stem.length || entry->d_name[0] != '.') && strncmp(entry->d_name, stem.data, stem.length) == 0 &&
            stat(path.data, &status) == 0 && S_ISREG(status.st_mode) && !is_among(&status, left_out))
            add_file(&files, path.data, &status, false);
    }
    if (directory)
        closedir(directory);
    text_free(&path);
    VEC_SORT(&files, compare_paths, NULL);
    return files;
}

struct glimpse {
    bool is_profile, is_perf_data, is_export;
    int64_t pid; // from a Callgrind dump's header; else -1
};

static struct glimpse glimpse_at(const char *path) {
    struct glimpse glimpse = {.pid = -1};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return glimpse;
    struct diagnostics ignored = {0};
    struct input *input = input_from_descriptor(descriptor, path, &ignored, NULL);
    struct span head = input_head(input);
    glimpse.is_profile = head.length && format_guess(head);
    glimpse.is_perf_data = span_starts_with(head, "PERFILE2");
    glimpse.is_export = span_find(head, "\ncreator: prowl ");
    const char *header = span_find(head, "\npid: ");
    if (header) {
        struct span rest = span_trim_start(span_between(header + strlen("\npid: "), span_end(head)));
        span_take_integer(&rest, &glimpse.pid);
    }
    input_close(input);
    diagnostics_free(&ignored);
    return glimpse;
}

static struct span without_compression(struct span path) {
    static const char *const extensions[] = {".gz", ".zst", ".xz", ".bz2"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (span_drop_suffix(&path, extensions[i]))
            break;
    return path;
}

// Callgrind appends ".PART" and "-THREAD".
static bool is_dump_suffix(const char *suffix) {
    struct span rest = without_compression(span_of(suffix));
    int64_t number;
    while (span_skip(&rest, ".") || span_skip(&rest, "-"))
        if (!span_take_integer(&rest, &number))
            return false;
    return rest.length == 0;
}

// Adds the non-empty dumps named after `stem`: those of one process, or of any if `pid` is -1.
static size_t add_dumps(located_files *files, struct span stem, int64_t pid, const located_files *left_out) {
    size_t before = files->count;
    located_files candidates = list_files(stem, left_out);
    VEC_EACH (const struct located_file, file, &candidates)
        if (file->status.st_size > 0 && is_dump_suffix(file->path + stem.length) &&
            (pid < 0 || glimpse_at(file->path).pid == pid))
            add_file(files, file->path, &file->status, false);
    located_files_free(&candidates);
    return files->count - before;
}

static struct span without_number(struct span path, char separator, int64_t pid) {
    const char *last = span_find_last(span_basename(path), separator);
    int64_t number;
    bool numbered = last && span_to_integer(span_after(path, last), &number) && number != pid;
    return numbered ? span_between(path.data, last) : path;
}

// Adds all dumps of the run that wrote `path`, and returns their common stem. Adds none for other formats.
static struct span add_run(located_files *files, const char *path, const located_files *left_out) {
    int64_t pid = glimpse_at(path).pid;
    struct span stem = without_number(without_number(without_compression(span_of(path)), '-', pid), '.', pid);
    if (pid >= 0)
        add_dumps(files, stem, pid, left_out);
    return stem;
}

static int compare_newest_first(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct timespec *a = &((const struct located_file *)first)->status.st_mtim;
    const struct timespec *b = &((const struct located_file *)second)->status.st_mtim;
    return a->tv_sec != b->tv_sec ? COMPARE(b->tv_sec, a->tv_sec) : COMPARE(b->tv_nsec, a->tv_nsec);
}

static bool locate_newest(located_files *files, const located_files *left_out,
                          struct diagnostics *diagnostics) {
    located_files candidates = list_files(SPAN(""), left_out);
    VEC_SORT(&candidates, compare_newest_first, NULL);
    VEC_EACH (const struct located_file, file, &candidates) {
        if (!glimpse_at(file->path).is_profile)
            continue;
        struct span stem = add_run(files, file->path, left_out);
        if (files->count > 1)
            diagnostics_add(diagnostics, SEVERITY_NOTE, "", 0,
                            "opened the newest profile here: %.*s, in %zu dumps", (int)stem.length, stem.data,
                            files->count);
        else
            diagnostics_add(diagnostics, SEVERITY_NOTE, "", 0, "opened the newest profile here: %s",
                            file->path);
        add_file(files, file->path, &file->status, false);
        break;
    }
    located_files_free(&candidates);
    if (!files->count)
        diagnostics_add(diagnostics, SEVERITY_ERROR, "", 0,
                        "no profile in this directory; record one with `valgrind --tool=callgrind ./app` or "
                        "`perf record -g ./app`, or name a file");
    return files->count > 0;
}

static bool add_directory(located_files *files, const char *name, const located_files *left_out) {
    struct text prefix = {0};
    text_addf(&prefix, "%s%s", name, span_ends_with(span_of(name), "/") ? "" : "/");
    located_files inside = list_files(text_span(&prefix), left_out);
    bool any = inside.count > 0, has_thread_files = false;
    // `perf record --threads` writes `data`, whose reader opens `data.0` and so on.
    VEC_EACH (const struct located_file, file, &inside) {
        struct span base = span_basename(span_of(file->path));
        if (!has_thread_files || !span_skip(&base, "data.") || !span_to_integer(base, &(int64_t){0}))
            add_file(files, file->path, &file->status, true);
        has_thread_files |= span_is(base, "data") && glimpse_at(file->path).is_perf_data;
    }
    located_files_free(&inside);
    text_free(&prefix);
    return any;
}

static bool locate_name(const char *name, located_files *files, const located_files *left_out,
                        struct diagnostics *diagnostics) {
    struct stat status;
    bool is_stream = strcmp(name, "-") == 0;
    int failure = (is_stream ? fstat(STDIN_FILENO, &status) : stat(name, &status)) == 0 ? 0 : errno;
    if (!failure && S_ISDIR(status.st_mode)) {
        if (add_directory(files, name, left_out))
            return true;
        diagnostics_add(diagnostics, SEVERITY_ERROR, name, 0,
                        "no readable file in this directory; folders inside it have to be named");
        return false;
    }
    bool may_be_prefix = failure ? failure == ENOENT : S_ISREG(status.st_mode) && status.st_size == 0;
    if (!is_stream && name[0] && may_be_prefix && add_dumps(files, span_of(name), -1, left_out))
        return true;
    if (failure)
        diagnostics_add(diagnostics, SEVERITY_ERROR, name, 0, "%s", strerror(failure));
    else
        add_file(files, name, &status, false);
    return !failure;
}

static void drop_repeats(located_files *files) {
    struct strings seen = {0};
    size_t kept = 0;
    VEC_EACH (struct located_file, file, files) {
        const uint64_t identity[] = {file->status.st_dev, file->status.st_ino};
        if (strings_intern(&seen, (struct span){(const char *)identity, sizeof identity}) > kept)
            files->items[kept++] = *file;
        else
            free(file->path);
    }
    files->count = kept;
    strings_free(&seen);
}

static void mention_other_dumps(const struct located_file *file, const located_files *left_out,
                                struct diagnostics *diagnostics) {
    if (!S_ISREG(file->status.st_mode) || strcmp(file->path, "-") == 0)
        return;
    located_files run = {0};
    struct span stem = add_run(&run, file->path, left_out);
    if (run.count > 1)
        diagnostics_add(diagnostics, SEVERITY_NOTE, file->path, 0,
                        "this is one of %zu dumps of the run; open them all with %.*s*", run.count,
                        (int)stem.length, stem.data);
    located_files_free(&run);
}

static void warn_of_exports(const located_files *files, struct diagnostics *diagnostics) {
    const char *exported = NULL;
    bool has_other = false;
    VEC_EACH (const struct located_file, file, files) {
        if (file->guessed && span_ends_with(span_of(file->path), ".callgrind") &&
            glimpse_at(file->path).is_export)
            exported = file->path;
        else
            has_other = has_other || (file->guessed && glimpse_at(file->path).is_profile);
    }
    if (exported && has_other)
        diagnostics_add(diagnostics, SEVERITY_WARNING, exported, 0,
                        "was written by prowl; if it was made from the files beside it, their costs count "
                        "twice, so move it");
}

bool locate_files(const string_vec *names, const string_vec *left_out, located_files *files,
                  struct diagnostics *diagnostics) {
    located_files unwanted = {0};
    struct stat status;
    VEC_EACH (char *const, path, left_out)
        if (stat(*path, &status) == 0)
            add_file(&unwanted, *path, &status, false);
    bool found = names->count > 0 || locate_newest(files, &unwanted, diagnostics);
    for (size_t i = 0; found && i < names->count; i++)
        found = locate_name(names->items[i], files, &unwanted, diagnostics);
    drop_repeats(files);
    warn_of_exports(files, diagnostics);
    if (found && names->count && files->count == 1)
        mention_other_dumps(files->items, &unwanted, diagnostics);
    located_files_free(&unwanted);
    return found;
}
