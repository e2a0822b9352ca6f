#include "prowl/read/load.h"

#include "prowl/read/lines.h"
#include "prowl/read/locate.h"
#include "prowl/sections.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MOST_STRAY_LINES = 50 };

static const char *why_unknown(struct span head) {
    if (span_starts_with(head, "\xff\xfe") || span_starts_with(head, "\xfe\xff"))
        return "is UTF-16 text; convert it with `iconv -f UTF-16 -t UTF-8`";
    if (span_starts_with(head, "\177ELF"))
        return "is a program, not a profile; record one with `valgrind --tool=callgrind` or `perf record -g`";
    if (span_starts_with(head, "PK\3\4") ||
        (head.length > 262 && span_starts_with(span_from(head, 257), "ustar")))
        return "is an archive; unpack it and name the profile inside";
    if (span_starts_with(head, "\x17\x08\x44tracing"))
        return "is a binary trace.dat; pipe `trace-cmd report` to prowl instead";
    if (span_starts_with(head, "\x1f\x8b"))
        return "is compressed twice; unpack it once";
    if (span_starts_with(head, "\x04\x22\x4d\x18"))
        return "is compressed with lz4; pipe `lz4 -dc` to prowl instead";
    if (lines_end_in_cr(head))
        return "has lines that end in CR alone; convert it with `tr '\\r' '\\n'`";
    return "is not a profile in a format that prowl reads; see `man prowl-formats`";
}

// With nothing read, the first warning about the file is the cause.
static void refuse_unreadable(struct reader *reader, const char *cause) {
    VEC_EACH (struct diagnostic, diagnostic, &reader->diagnostics->list) {
        if (diagnostic->severity != SEVERITY_NOTE && strcmp(diagnostic->file, reader->name) == 0) {
            diagnostic->severity = SEVERITY_ERROR;
            return;
        }
    }
    reader_refuse(reader, 0, "%s", cause);
}

// `2>&1` and nohup put messages above a profile. Returns the line where one starts, or 0.
static int line_after_stray_text(struct span head) {
    for (int line = 2; line <= MOST_STRAY_LINES && head.length; line++) {
        span_take_line(&head);
        const struct format *format = format_recognise(head);
        if (format && !format->is_likely) // else the end of any text may resemble it
            return line;
    }
    return 0;
}

static void refuse_unknown(struct reader *reader, struct span head) {
    int line = line_after_stray_text(head);
    if (line)
        reader_refuse(reader, 0, "has other text above the profile; pipe `tail -n +%d` of it to prowl", line);
    else
        refuse_unreadable(reader, why_unknown(head));
}

static void read_recording(struct reader *reader, const struct format *format, struct recording recording) {
    PROWL_SECTION(format->name);
    struct profile *profile = reader->profile;
    recording.path = profile_intern(profile, span_of(reader->name));
    recording.format = format->name;
    profile_begin_recording(profile, recording);
    format->read(reader);
    if (profile->parts.count == profile->first.part && profile->tracks.count == profile->first.track &&
        !reader->refused)
        refuse_unreadable(reader, "holds no costs or events");
}

enum leniency { SKIP_NOTHING, SKIP_EMPTY, SKIP_UNKNOWN };

// Closes the input.
static void read_input(struct reader *reader, struct recording recording, enum leniency leniency) {
    struct span head = input_head(reader->input);
    bool empty = !span_trim(head).length && head.length < INPUT_HEAD_BYTES && !input_broken(reader->input);
    const struct format *format =
        empty ? NULL : (leniency == SKIP_UNKNOWN ? format_guess : format_recognise)(head);
    if (format)
        read_recording(reader, format, recording);
    else if (leniency == SKIP_UNKNOWN && !empty)
        diagnostics_add(reader->diagnostics, SEVERITY_NOTE, "", 0, "skipped what is not a profile: %s",
                        reader->name);
    else if (!empty)
        refuse_unknown(reader, head);
    else if (leniency == SKIP_NOTHING)
        refuse_unreadable(reader, "is empty; has the profiled program finished?");
    input_close(reader->input);
}

static void read_file(struct reader reader, const struct located_file *file, bool baseline, bool alone) {
    bool is_stream = strcmp(file->path, "-") == 0;
    reader.name = is_stream ? "standard input" : file->path;
    int descriptor =
        is_stream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        diagnostics_add(reader.diagnostics, file->guessed ? SEVERITY_WARNING : SEVERITY_ERROR, reader.name, 0,
                        "%s", strerror(errno));
        return;
    }
    reader.input = input_from_descriptor(descriptor, reader.name, reader.diagnostics, reader.progress);
    struct recording recording = {.modified = S_ISREG(file->status.st_mode) ? file->status.st_mtime : 0,
                                  .baseline = baseline};
    enum leniency if_named = alone ? SKIP_NOTHING : SKIP_EMPTY;
    read_input(&reader, recording, file->guessed ? SKIP_UNKNOWN : if_named);
}

static bool has_failed(const struct reader *reader) {
    return diagnostics_have(reader->diagnostics, SEVERITY_ERROR) ||
           (reader->progress && reader->progress->cancelled);
}

static void read_files(const struct reader *reader, const located_files *files, bool baseline) {
    size_t before = reader->profile->recordings.count;
    bool failed = has_failed(reader);
    for (size_t i = 0; i < files->count && !failed; i++) {
        // A list for each file, because every warning searches its list for repeats.
        struct diagnostics said = {0};
        struct reader of_file = *reader;
        of_file.diagnostics = &said;
        read_file(of_file, &files->items[i], baseline, files->count == 1);
        failed = has_failed(&of_file);
        diagnostics_append(reader->diagnostics, &said);
    }
    if (files->count && reader->profile->recordings.count == before && !failed)
        diagnostics_add(reader->diagnostics, SEVERITY_ERROR, files->items[0].path, 0,
                        "is empty or not a profile, like every other file given");
}

static struct profile *finish(const struct reader *reader) {
    PROWL_SECTION("finish");
    if (has_failed(reader)) {
        profile_free(reader->profile);
        return NULL;
    }
    profile_finish(reader->profile);
    return reader->profile;
}

// The baseline's files are the second list.
static bool locate_both(const struct load_request *request, located_files files[2],
                        struct diagnostics *diagnostics) {
    PROWL_SECTION("locate");
    return locate_files(&request->names, &files[0], diagnostics) &&
           (!request->baselines.count || locate_files(&request->baselines, &files[1], diagnostics));
}

// 0 if a stream is among them.
static uint64_t total_bytes(const located_files files[2]) {
    uint64_t total = 0;
    for (int side = 0; side < 2; side++) {
        VEC_EACH (const struct located_file, file, &files[side]) {
            if (!S_ISREG(file->status.st_mode))
                return 0;
            total += (uint64_t)file->status.st_size;
        }
    }
    return total;
}

struct profile *load_profile(const struct load_request *request, struct diagnostics *diagnostics,
                             struct progress *progress) {
    PROWL_SECTION("load");
    struct reader reader = {.profile = profile_new(),
                            .diagnostics = diagnostics,
                            .progress = progress,
                            .tuning = request->tuning};
    reader.profile->without_places = request->without_places;
    located_files files[2] = {0};
    if (locate_both(request, files, diagnostics) && progress)
        progress->total = total_bytes(files);
    for (int side = 0; side < 2; side++) {
        read_files(&reader, &files[side], side == 1);
        located_files_free(&files[side]);
    }
    return finish(&reader);
}

struct profile *load_bytes(struct span bytes, struct read_tuning tuning, struct diagnostics *diagnostics) {
    struct reader reader = {
        .profile = profile_new(), .name = "memory", .diagnostics = diagnostics, .tuning = tuning};
    reader.input = input_from_memory(bytes, reader.name, diagnostics);
    read_input(&reader, (struct recording){0}, SKIP_NOTHING);
    return finish(&reader);
}

uint64_t load_fingerprint(const struct load_request *request) {
    struct diagnostics ignored = {0};
    located_files files[2] = {0};
    locate_both(request, files, &ignored);
    uint64_t hash = 0;
    for (int side = 0; side < 2; side++) {
        VEC_EACH (const struct located_file, file, &files[side]) {
            hash = hash_mix(hash_mix(hash, file->status.st_ino), (uint64_t)file->status.st_size);
            hash = hash_mix(hash_mix(hash, (uint64_t)file->status.st_mtim.tv_sec),
                            (uint64_t)file->status.st_mtim.tv_nsec);
        }
        located_files_free(&files[side]);
    }
    diagnostics_free(&ignored);
    return hash;
}
