// perf.data, by way of `perf script`: only perf can unwind its stacks and name their addresses.
#include "prowl/base/process.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/perf_file.h"

#include <fcntl.h>
#include <unistd.h>

#define PIPE_BYTES (1 << 20)

struct conversion {
    struct process perf;
    struct reader text;          // of perf's output
    const struct format *format; // NULL if no reader knows that
};

static bool is_cancelled(const struct reader *reader) {
    return reader->progress && reader->progress->cancelled;
}

static bool start(struct conversion *conversion, struct reader *reader, int file, bool with_mappings) {
    // The file is perf's standard input, so its name never is an argument. --force reads one that another
    // user owns. Naming inlined frames would take perf many times as long.
    const char *arguments[] = {"perf",
                               "script",
                               "--input=/dev/stdin",
                               "--force",
                               "--no-inline",
                               "--ns",
                               "--header",
                               "--fields=+pid",
                               "--show-lost-events",
                               with_mappings ? "--show-mmap-events" : NULL,
                               NULL};
    struct text error = {0};
    lseek(file, 0, SEEK_SET);
    if (!process_start(&conversion->perf, arguments, file, &error)) {
        reader_refuse(reader, 0,
                      "%s; install perf (linux-perf, linux-tools), or open the output of `perf script` "
                      "from a machine that has it",
                      text_string(&error));
        text_free(&error);
        return false;
    }
#ifdef F_SETPIPE_SZ
    fcntl(conversion->perf.output, F_SETPIPE_SZ, PIPE_BYTES); // perf then never waits for a merge
#endif
    int output = fcntl(conversion->perf.output, F_DUPFD_CLOEXEC, 0);
    conversion->text = *reader;
    conversion->text.input =
        input_from_descriptor(output, reader->name, reader->diagnostics, reader->progress);
    conversion->format = format_recognise(input_head(conversion->text.input));
    if (conversion->format == &perf_data_format)
        conversion->format = NULL;
    return true;
}

static void abandon(struct conversion *conversion) {
    input_close(conversion->text.input);
    process_abandon(&conversion->perf);
}

static void finish(struct conversion *conversion, struct reader *reader, bool read_something) {
    bool unknown_text = !conversion->format && input_head(conversion->text.input).length >= INPUT_HEAD_BYTES;
    if (unknown_text)
        reader_refuse(reader, 0, "perf script prints no samples that prowl knows for it");
    reader->refused |= conversion->text.refused;
    if (reader->refused || is_cancelled(reader)) {
        abandon(conversion);
        return;
    }
    input_close(conversion->text.input);
    struct text error = {0};
    bool succeeded = process_finish(&conversion->perf, &error);
    if (!succeeded && read_something)
        reader_warn(reader, 0, "%s; the samples before that were kept", text_string(&error));
    else if (!succeeded)
        reader_refuse(reader, 0, "%s", text_string(&error));
    else if (!read_something)
        reader_refuse(reader, 0,
                      "has no samples; let the program run longer, or raise the rate with `perf record -F`");
    text_free(&error);
}

static void convert(struct reader *reader, struct perf_file file) {
    // Mappings give addresses their place in a file. They would bury the start of a scheduler trace, so a
    // file that may be one is first tried without them.
    struct conversion conversion;
    if (!start(&conversion, reader, file.descriptor, !file.may_trace))
        return;
    if (file.may_trace && conversion.format == &perf_script_format) {
        abandon(&conversion);
        if (!start(&conversion, reader, file.descriptor, true))
            return;
    }
    const struct profile *profile = reader->profile;
    size_t before = profile->parts.count + profile->tracks.count;
    if (conversion.format)
        conversion.format->read(&conversion.text);
    finish(&conversion, reader, profile->parts.count + profile->tracks.count > before);
}

static void read_perf_data(struct reader *reader) {
    struct perf_file file;
    if (!perf_file_open(reader, &file))
        return;
    // Meanwhile, progress counts perf's text, whose size is unknown.
    struct progress unshown = {0}, *progress = reader->progress ? reader->progress : &unshown;
    uint64_t total = atomic_exchange(&progress->total, 0), done = atomic_exchange(&progress->done, 0);
    if (!progress->cancelled)
        convert(reader, file);
    progress->done = done;
    progress->total = total;
    close(file.descriptor);
}

const struct format perf_data_format = {"perf.data", perf_file_recognise, read_perf_data};
