#include "prowl/symbols/search.h"

#include "prowl/symbols/debuginfod.h"
#include "prowl/symbols/regular_file.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

// perf keeps 20 bytes of an id, and older versions fill up a shorter one with zeros.
enum { PERF_ID_DIGITS = 40, SHOWN_ID_DIGITS = 12 };

static bool is_same_build(const char *recorded, const char *found) {
    size_t length = strlen(found);
    if (strlen(recorded) != PERF_ID_DIGITS)
        return strcmp(recorded, found) == 0;
    length = MIN(length, PERF_ID_DIGITS);
    return length && strncmp(recorded, found, length) == 0 &&
           strspn(recorded + length, "0") == PERF_ID_DIGITS - length;
}

PRINTF_LIKE(2) static void add_path(string_vec *paths, const char *format, ...) {
    struct text path = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_formatted(&path, format, arguments);
    va_end(arguments);
    VEC_PUSH(paths, text_release(&path));
}

static void add_by_id(string_vec *paths, const char *root, const char *below, const char *id,
                      const char *ending) {
    if (root && strlen(id) > 2 && !strchr(id, '/'))
        add_path(paths, "%s%s/.build-id/%.2s/%s%s", root, below, id, id + 2, ending);
}

static void add_from_perf_cache(string_vec *paths, const struct finder *finder, const char *id,
                                const char *ending) {
    char padded[PERF_ID_DIGITS + 1] = "";
    for (size_t i = 0, length = strlen(id); i < PERF_ID_DIGITS; i++)
        padded[i] = *(i < length ? &id[i] : "0");
    const char *const ids[] = {id, padded};
    for (size_t i = 0; id[0] && i < (strcmp(id, padded) ? 2U : 1U); i++) {
        add_by_id(paths, getenv("PERF_BUILDID_DIR"), "", ids[i], ending);
        add_by_id(paths, getenv("HOME"), "/.debug", ids[i], ending);
        add_by_id(paths, finder->paths->symfs, "/.debug", ids[i], ending);
    }
}

static void add_from_debug_roots(string_vec *paths, const struct finder *finder, const char *id,
                                 const char *ending) {
    add_by_id(paths, finder->paths->symfs, DEBUG_ROOT, id, ending);
    add_by_id(paths, "", DEBUG_ROOT, id, ending);
    VEC_EACH (char *const, directory, &finder->paths->directories) {
        add_by_id(paths, *directory, "", id, ending);
        add_by_id(paths, *directory, DEBUG_ROOT, id, ending);
    }
}

void search_list_paths(string_vec *paths, const struct finder *finder, const char *path) {
    if (finder->paths->symfs)
        add_path(paths, "%s%s%s", finder->paths->symfs, path[0] == '/' ? "" : "/", path);
    finder_list_paths(finder, path, paths);
}

static void add_binaries(string_vec *paths, const struct finder *finder, const char *recorded,
                         const char *id) {
    struct span path = span_of(recorded);
    // What has replaced a deleted file can only be told from it by the id.
    if (id[0])
        span_drop_suffix(&path, " (deleted)");
    char *plain = span_copy(path);
    if (object_names_a_file(plain))
        search_list_paths(paths, finder, plain);
    free(plain);
    add_from_perf_cache(paths, finder, id, span_starts_with(path, "[vdso") ? "/vdso" : "/elf");
    add_from_perf_cache(paths, finder, id, "");
    add_from_debug_roots(paths, finder, id, "");
}

static struct elf_file *fetch(const char *kind, const char *id) {
    char *path = debuginfod_fetch(kind, id, NULL);
    struct elf_file *file = path ? elf_file_open(path) : NULL;
    free(path);
    return file;
}

// Closes a file that is not the object's. The first of another build, else the first unusable one, is blamed.
static struct elf_file *accept_binary(struct object *object, struct elf_file *file, const char *path) {
    bool has_code = file && file->code.count;
    if (has_code && (!object->build_id[0] || is_same_build(object->build_id, file->build_id)))
        return file;
    if (has_code && path && object->state != OBJECT_REBUILT) {
        object->state = OBJECT_REBUILT;
        text_fail(&object->problem, "%s was rebuilt: its build id is %.*s, not %.*s", path, SHOWN_ID_DIGITS,
                  file->build_id[0] ? file->build_id : "missing", SHOWN_ID_DIGITS, object->build_id);
    } else if (path && object->state == OBJECT_MISSING && is_regular_file(path)) {
        object->state = OBJECT_DAMAGED;
        text_fail(&object->problem, "%s is not a readable ELF executable or library", path);
    }
    elf_file_close(file);
    return NULL;
}

static void explain_failure(const struct finder *finder, struct object *object) {
    struct text *problem = &object->problem;
    if (!object_names_a_file(object->recorded)) {
        object->state = OBJECT_MISSING;
        text_fail(problem, "the profile names no file for this code%s%s",
                  object->recorded[0] ? ", only " : "", object->recorded);
        return;
    }
    if (object->state == OBJECT_MISSING)
        text_addf(problem, "can't find the binary %s", object->recorded);
    text_addf(problem, "; %s -I DIR, --map-path OLD=NEW or --symfs DIR",
              object->state == OBJECT_MISSING ? "use" : "point at the profiled build with");
    if (finder->paths->symfs)
        text_addf(&object->tried, "under %s, ", finder->paths->symfs);
    finder_describe_paths(finder, object->recorded, &object->tried);
    if (object->build_id[0])
        text_addf(&object->tried, ", perf's cache ~/.debug, " DEBUG_ROOT "%s",
                  debuginfod_is_set() ? ", debuginfod-find" : "");
}

struct elf_file *search_binary(const struct finder *finder, struct object *object, const char *suggested) {
    string_vec paths = {0};
    if (suggested)
        add_path(&paths, "%s", suggested);
    add_binaries(&paths, finder, object->recorded, object->build_id);
    struct elf_file *file = NULL;
    for (size_t i = 0; !file && i < paths.count; i++)
        file = accept_binary(object, elf_file_open(paths.items[i]), paths.items[i]);
    string_vec_free(&paths);
    if (!file && object->build_id[0] && strcmp(object->recorded, "[vdso]") == 0)
        file = accept_binary(object, elf_file_own_vdso(), NULL);
    if (!file)
        file = accept_binary(object, fetch("executable", object->build_id), NULL);
    if (file) {
        object->state = OBJECT_FOUND;
        text_clear(&object->problem);
    } else {
        explain_failure(finder, object);
    }
    return file;
}

static int directory_length(const char *path) {
    return (int)(span_basename(span_of(path)).data - path);
}

static void add_linked(string_vec *paths, const struct finder *finder, const char *binary, const char *link) {
    static const char *const layouts[][2] = {{"", ""}, {"", ".debug/"}, {DEBUG_ROOT, ""}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct text path = {0};
        text_addf(&path, "%s%.*s%s%s", layouts[i][0], directory_length(binary), binary, layouts[i][1], link);
        search_list_paths(paths, finder, text_string(&path));
        text_free(&path);
    }
}

// Without a build id, the checksum in the binary's link tells its debug file.
static bool belongs_to(const struct elf_file *file, const struct elf_file *binary) {
    if (binary->build_id[0])
        return strcmp(file->build_id, binary->build_id) == 0;
    GElf_Word checksum;
    size_t size;
    const char *bytes = elf_rawfile(file->elf, &size);
    return bytes && dwelf_elf_gnu_debuglink(binary->elf, &checksum) &&
           crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

// Keeps the better of the two in `best`. True once that has DWARF.
static bool keep_better(struct elf_file **best, struct elf_file *file, const struct elf_file *binary) {
    bool belongs = file && belongs_to(file, binary), has_dwarf = belongs && elf_file_has_dwarf(file);
    bool is_better = has_dwarf || (belongs && !*best && elf_file_section(file, ".symtab").handle);
    elf_file_close(is_better ? *best : file);
    if (is_better)
        *best = file;
    return has_dwarf;
}

struct elf_file *search_debug_file(const struct finder *finder, const char *recorded,
                                   const struct elf_file *binary) {
    string_vec paths = {0};
    add_from_debug_roots(&paths, finder, binary->build_id, ".debug");
    add_from_perf_cache(&paths, finder, binary->build_id, "/debug");
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    if (link)
        add_linked(&paths, finder, recorded, link);
    if (link && binary->path && strcmp(binary->path, recorded) != 0)
        add_linked(&paths, finder, binary->path, link);
    if (binary->build_id[0]) {
        // A copy from before it was stripped, or a debug file that nothing links to.
        add_binaries(&paths, finder, recorded, binary->build_id);
        struct text unlinked = {0};
        text_addf(&unlinked, "%s.debug", span_basename(span_of(recorded)).data);
        add_linked(&paths, finder, recorded, text_string(&unlinked));
        text_free(&unlinked);
    }
    struct elf_file *best = NULL;
    bool has_dwarf = false;
    for (size_t i = 0; !has_dwarf && i < paths.count; i++)
        has_dwarf = keep_better(&best, elf_file_open(paths.items[i]), binary);
    if (!has_dwarf)
        keep_better(&best, fetch("debuginfo", binary->build_id), binary);
    string_vec_free(&paths);
    return best;
}

struct elf_file *search_shared_debug_file(const struct finder *finder, const struct elf_file *debug,
                                          const char *name, const char *build_id) {
    string_vec paths = {0};
    char *real = debug->path ? realpath(debug->path, NULL) : NULL;
    if (real && name[0] != '/')
        add_path(&paths, "%.*s%s", directory_length(real), real, name);
    free(real);
    search_list_paths(&paths, finder, name);
    add_from_debug_roots(&paths, finder, build_id, ".debug");
    for (size_t i = 0; i <= paths.count; i++) {
        struct elf_file *file =
            i < paths.count ? elf_file_open(paths.items[i]) : fetch("debuginfo", build_id);
        if (file && strcmp(file->build_id, build_id) == 0) {
            string_vec_free(&paths);
            return file;
        }
        elf_file_close(file);
    }
    string_vec_free(&paths);
    return NULL;
}
