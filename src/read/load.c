#include "prowl/read/load.h"

#include "prowl/base/clock.h"
#include "prowl/read/locate.h"
#include "prowl/read/members.h"
#include "prowl/read/refusal.h"
#include "prowl/read/sequel.h"
#include "prowl/read/snapshots.h"
#include "prowl/sections.h"
#include "prowl/symbols/demangle.h"
#include "prowl/symbols/finder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// Below this, one load that has it all is quick enough.
#define PLACES_LATER_BYTES (16 << 20)

// With nothing read, the first warning about the file is the cause.
static void refuse_unreadable(struct reader *reader, const char *cause) {
    VEC_EACH (struct diagnostic, diagnostic, &reader->diagnostics->list) {
        if (diagnostic->severity != SEVERITY_NOTE && strcmp(diagnostic->file, reader->name) == 0) {
            struct text message = {0};
            text_addf(&message, "%s; that leaves nothing to show", diagnostic->message);
            free(diagnostic->message);
            diagnostic->message = text_release(&message);
            diagnostic->severity = SEVERITY_ERROR;
            return;
        }
    }
    reader_refuse(reader, 0, "%s", cause);
}

enum leniency { SKIP_NOTHING, SKIP_EMPTY, SKIP_UNKNOWN };

static void read_recording(struct reader *reader, const struct format *format, struct recording recording,
                           enum leniency leniency) {
    PROWL_SECTION(format->name);
    struct profile *profile = reader->profile;
    recording.path = profile_intern(profile, span_of(reader->name));
    recording.format = format->name;
    profile_begin_recording(profile, recording);
    format->read(reader);
    if (profile->parts.count > profile->first.part || profile->tracks.count > profile->first.track ||
        reader->refused)
        return;
    if (leniency == SKIP_UNKNOWN) {
        reader_warn(reader, 0, "holds no costs or events; it was skipped");
        profile->recordings.count--;
    } else {
        refuse_unreadable(reader, "holds no costs or events");
    }
}

static bool has_failed(const struct reader *reader) {
    return diagnostics_have(reader->diagnostics, SEVERITY_ERROR) || reader->progress->cancelled;
}

static const char skipped_as_known[] = "skipped, as it %s";

// Where nothing else was read, a file of a known format is the cause. False if none was skipped.
static bool refuse_what_was_skipped(struct diagnostics *diagnostics, size_t first) {
    for (size_t i = first; i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].kind == skipped_as_known) {
            diagnostics->list.items[i].severity = SEVERITY_ERROR;
            return true;
        }
    }
    return false;
}

static void read_content(struct reader *reader, struct recording recording, enum leniency leniency) {
    struct span head = input_head(reader->input);
    if (!span_trim(head).length && head.length < INPUT_HEAD_BYTES && !input_broken(reader->input)) {
        if (leniency == SKIP_NOTHING)
            refuse_unreadable(reader, "is empty; has the profiled program finished?");
        return;
    }
    const struct format *format = (leniency == SKIP_UNKNOWN ? format_guess : format_recognise)(head);
    struct text cause = {0};
    bool is_known = (!format || format->is_likely || members_recognise(head)) &&
                    refusal_explain(reader, leniency != SKIP_UNKNOWN, &cause);
    if (is_known && leniency == SKIP_UNKNOWN)
        reader_note(reader, skipped_as_known, cause.data);
    else if (is_known)
        refuse_unreadable(reader, cause.data);
    else if (format)
        read_recording(reader, format, recording, leniency);
    else if (leniency == SKIP_UNKNOWN)
        diagnostics_add(reader->diagnostics, SEVERITY_NOTE, "", 0, "skipped what is not a profile: %s",
                        reader->name);
    else
        refuse_unreadable(reader, "is not a profile in a format that prowl reads; see `man prowl-formats`");
    text_free(&cause);
}

static void read_archive(struct reader *reader, struct recording recording) {
    size_t before = reader->profile->recordings.count;
    struct members *members = members_open(reader);
    struct reader member = *reader;
    member.sequels = NULL;
    member.is_one_of_several = true;
    for (bool failed = false; !failed && (member.name = members_next(members));) {
        struct diagnostics said = {0};
        member.diagnostics = &said;
        member.input = members_input(members, &said);
        read_content(&member, recording, SKIP_UNKNOWN);
        input_close(member.input);
        failed = has_failed(&member);
        diagnostics_append(reader->diagnostics, &said);
    }
    members_close(members);
    if (reader->profile->recordings.count == before && !has_failed(reader) &&
        !refuse_what_was_skipped(reader->diagnostics, 0))
        refuse_unreadable(reader, "is an archive with no profile in it");
}

// Closes the input. An archive that was only found is left alone: it may hold the files that lie beside it.
static void read_input(struct reader *reader, struct recording recording, enum leniency leniency) {
    if (leniency != SKIP_UNKNOWN && members_recognise(input_head(reader->input)))
        read_archive(reader, recording);
    else
        read_content(reader, recording, leniency);
    input_close(reader->input);
}

static bool can_be_shown(struct span head) {
    const struct format *format = format_guess(head);
    return format && format->grows && !members_recognise(head);
}

static void read_descriptor(struct reader *reader, const struct load_request *request, int descriptor,
                            struct recording recording, enum leniency leniency) {
    struct publisher *publisher = reader->publisher;
    publisher_begin_file(publisher, !recording.modified, !recording.modified && !request->needs_times);
    reader->input = input_from_pipe(descriptor, reader->name, reader->diagnostics, reader->progress,
                                    publisher->listener.take || request->source.open ? can_be_shown : NULL);
    read_input(reader, recording, leniency);
}

static void read_file(struct reader *reader, const struct load_request *request,
                      const struct located_file *file, bool baseline, bool alone) {
    bool is_stream = strcmp(file->path, "-") == 0;
    reader->name = is_stream ? "standard input" : file->path;
    int descriptor =
        is_stream ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        diagnostics_add(reader->diagnostics, file->guessed ? SEVERITY_WARNING : SEVERITY_ERROR, reader->name,
                        0, "%s", strerror(errno));
        return;
    }
    struct recording recording = {
        .modified = S_ISREG(file->status.st_mode) ? MAX(file->status.st_mtime, 1) : 0, .baseline = baseline};
    enum leniency if_named = alone ? SKIP_NOTHING : SKIP_EMPTY;
    read_descriptor(reader, request, descriptor, recording, file->guessed ? SKIP_UNKNOWN : if_named);
}

static void read_files(struct reader *reader, const struct load_request *request, const located_files *files,
                       bool baseline) {
    size_t before = reader->profile->recordings.count, said_before = reader->diagnostics->list.count;
    bool failed = has_failed(reader);
    for (struct sequels left = {files, 0}; left.next < files->count && !failed;) {
        if (reader->profile->recordings.count)
            reader_publish(reader, (struct growth){.main_event = NO_ID});
        // A list for each file, because every warning searches its list for repeats.
        struct diagnostics said = {0};
        struct reader of_file = *reader;
        of_file.diagnostics = &said;
        of_file.sequels = &left;
        read_file(&of_file, request, &files->items[left.next++], baseline, files->count == 1);
        publisher_begin_file(reader->publisher, false, false);
        failed = has_failed(&of_file);
        diagnostics_append(reader->diagnostics, &said);
    }
    if (files->count && reader->profile->recordings.count == before && !failed &&
        !refuse_what_was_skipped(reader->diagnostics, said_before))
        diagnostics_add(reader->diagnostics, SEVERITY_ERROR, files->items[0].path, 0,
                        "is empty or not a profile, like every other file given");
}

static void read_source(struct reader reader, const struct load_request *request) {
    reader.name = request->source.name;
    int descriptor = request->source.open(request->source.context, reader.diagnostics);
    if (descriptor >= 0)
        read_descriptor(&reader, request, descriptor, (struct recording){0}, SKIP_NOTHING);
}

static struct reader begin(struct read_tuning tuning, struct diagnostics *diagnostics,
                           struct progress *progress) {
    struct profile *profile = profile_new();
    profile->demangle = demangle;
    return (struct reader){
        .profile = profile, .diagnostics = diagnostics, .progress = progress, .tuning = tuning};
}

static struct profile *finish(const struct reader *reader) {
    PROWL_SECTION("finish");
    if (has_failed(reader)) {
        profile_free(reader->profile);
        return NULL;
    }
    profile_finish(reader->profile);
    snapshots_warn(reader->profile, reader->diagnostics);
    return reader->profile;
}

// The baseline's files are the second list.
static bool locate_both(const struct load_request *request, located_files files[2],
                        struct diagnostics *diagnostics) {
    PROWL_SECTION("locate");
    return (request->source.open ||
            locate_files(&request->names, &request->left_out, &files[0], diagnostics)) &&
           (!request->baselines.count ||
            locate_files(&request->baselines, &request->left_out, &files[1], diagnostics));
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
    static const struct code_paths no_paths;
    struct progress unwatched = {0};
    struct publisher publisher = {.earlier = diagnostics, .started = clock_nanoseconds()};
    // Until the baseline is whole, every difference would be wrong.
    if (!request->baselines.count)
        publisher.listener = request->listener;
    struct reader reader = begin(request->tuning, diagnostics, progress ? progress : &unwatched);
    if (request->earlier) {
        strings_free(&reader.profile->strings);
        reader.profile->strings = strings_copy(&request->earlier->strings);
    }
    reader.paths = request->paths ? request->paths : &no_paths;
    reader.publisher = &publisher;
    located_files files[2] = {0};
    bool located = locate_both(request, files, diagnostics);
    uint64_t total = request->source.open ? 0 : total_bytes(files);
    reader.progress->total = total;
    reader.is_one_of_several = files[0].count + files[1].count > 1;
    if (!total && !publisher.listener.take)
        reader.progress->remark = "the figures are shown once the stream has ended";
    else if (request->source.open)
        reader.progress->remark = "no samples yet; is it idle?";
    reader.profile->without_places = request->without_places;
    reader.profile->without_inlined = request->without_inlined;
    reader.profile->places_later = request->places_later && total >= PLACES_LATER_BYTES;
    if (located && request->source.open)
        read_source(reader, request);
    for (int side = 0; side < 2; side++) {
        read_files(&reader, request, &files[side], side == 1);
        located_files_free(&files[side]);
    }
    return finish(&reader);
}

struct profile *load_bytes(struct span bytes, struct read_tuning tuning, struct diagnostics *diagnostics) {
    struct progress unwatched = {0};
    struct reader reader = begin(tuning, diagnostics, &unwatched);
    reader.name = "memory";
    reader.input = input_from_memory(bytes, reader.name, diagnostics);
    read_input(&reader, (struct recording){0}, SKIP_NOTHING);
    return finish(&reader);
}

uint64_t load_fingerprint(const struct load_request *request) {
    struct diagnostics ignored = {0};
    located_files files[2] = {0};
    bool located = locate_both(request, files, &ignored);
    uint64_t hash = 0;
    for (int side = 0; side < 2; side++) {
        VEC_EACH (const struct located_file, file, &files[side]) {
            const struct stat *status = &file->status;
            // A file that is written anew may get its old inode, size and time of modification back.
            const int64_t state[] = {(int64_t)status->st_ino, status->st_size, status->st_ctim.tv_sec,
                                     status->st_ctim.tv_nsec};
            hash = hash_mix(hash, hash_span((struct span){(const char *)state, sizeof state}));
        }
        located_files_free(&files[side]);
    }
    diagnostics_free(&ignored);
    return located ? MAX(hash, LOAD_FINGERPRINT_MISSING + 1) : LOAD_FINGERPRINT_MISSING;
}
