// perf.data, by way of `perf script`: only perf can unwind its stacks and name their addresses.
#include "prowl/base/process.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/lost_stacks.h"
#include "prowl/read/samples/perf_file.h"

#include <fcntl.h>
#include <unistd.h>

static bool start_perf(struct process *perf, struct reader *reader, int file, bool flat) {
    // The file is perf's standard input, so its name is never an argument. --force reads one that another
    // user owns. Naming inlined frames would take perf many times as long. Tracepoints keep
    // their default fields: given any others, perf leaves out their stacks.
    const char *const arguments[] = {"perf",
                                     "script",
                                     "--input=/dev/stdin",
                                     "--force",
                                     "--no-inline",
                                     "--ns",
                                     "--header",
                                     "--fields=hw:+pid",
                                     "--fields=sw:+pid",
                                     "--fields=raw:+pid",
                                     "--show-lost-events",
                                     "--show-mmap-events",
                                     flat ? "--hide-call-graph" : NULL,
                                     NULL};
    struct text error = {0};
    lseek(file, 0, SEEK_SET);
    if (!process_start(perf, arguments, file, &error)) {
        reader_refuse(reader, 0,
                      "%s; install perf (linux-perf, linux-tools), or open the output of `perf script` from "
                      "a machine that has it",
                      text_string(&error));
        text_free(&error);
        return false;
    }
    return true;
}

static void finish_perf(struct process *perf, struct reader *reader, bool has_samples) {
    struct text error = {0};
    bool succeeded = process_finish(perf, &error);
    if (!succeeded && has_samples)
        reader_warn(reader, 0, "%s; the samples before that were kept", text_string(&error));
    else if (!succeeded)
        reader_refuse(reader, 0, "%s", text_string(&error));
    else if (!has_samples)
        reader_refuse(reader, 0,
                      "has no samples; let the program run longer, or raise the rate with `perf record -F`");
    text_free(&error);
}

// Returns how many samples had lost their stack.
static size_t convert(struct reader *reader, int file, bool flat) {
    struct process perf;
    if (!start_perf(&perf, reader, file, flat))
        return 0;
    size_t parts_before = reader->profile->parts.count;
    struct reader text = *reader;
    text.input = input_from_descriptor(fcntl(perf.output, F_DUPFD_CLOEXEC, 0), reader->name,
                                       reader->diagnostics, reader->progress);
    size_t said_before = reader->diagnostics->list.count;
    size_t lost = perf_script_read(&text);
    for (size_t i = said_before; i < reader->diagnostics->list.count; i++)
        reader->diagnostics->list.items[i].line = 0; // of a text that the user never sees
    reader->refused = text.refused;
    bool unwanted = text.refused || input_broken(text.input);
    input_close(text.input);
    if (unwanted)
        process_abandon(&perf);
    else
        finish_perf(&perf, reader, reader->profile->parts.count > parts_before);
    return unwanted ? 0 : lost;
}

// Asks perf again, without stacks. Whatever is wrong with the file has been said already.
static void find_lost_frames(const struct reader *reader, int file, size_t first_part) {
    struct diagnostics repeats = {0};
    struct reader flat = *reader;
    flat.profile = profile_new();
    flat.diagnostics = &repeats;
    profile_begin_recording(flat.profile, (struct recording){0});
    convert(&flat, file, true);
    lost_stacks_mend(reader->profile, first_part, flat.profile);
    profile_free(flat.profile);
    diagnostics_free(&repeats);
}

static void read_perf_data(struct reader *reader) {
    int file = perf_file_open(reader);
    if (file < 0)
        return;
    // Meanwhile, progress counts perf's text, whose size is unknown.
    struct progress unshown = {0}, *progress = reader->progress ? reader->progress : &unshown;
    uint64_t total = atomic_exchange(&progress->total, 0), done = atomic_exchange(&progress->done, 0);
    size_t first_part = reader->profile->parts.count;
    if (convert(reader, file, false))
        find_lost_frames(reader, file, first_part);
    progress->done = done;
    progress->total = total;
    close(file);
}

const struct format perf_data_format = {"perf.data", .recognise = perf_file_recognise,
                                        .read = read_perf_data};
