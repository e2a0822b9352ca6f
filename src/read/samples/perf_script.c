// The text that `perf script` prints: pieces are scanned side by side, and become samples in order.
#include "prowl/read/lines.h"
#include "prowl/read/pieces.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/lost_stacks.h"
#include "prowl/read/samples/perf_samples.h"

// Messages from perf's standard error, which `2>&1` puts first.
enum { MOST_LINES_BEFORE_SAMPLES = 20 };

struct worker {
    struct perf_samples *script;
    struct perf_scan scan;
};

// A line with a time is proof enough; one without needs a frame, in it or under it.
static bool starts_sample(struct span line, struct span after) {
    struct perf_header header;
    struct perf_frame frame;
    if (!perf_header_parse(line, &header))
        return false;
    struct span next = header.rest.length ? header.rest : span_take_line(&after);
    return header.timed || span_starts_with(next, "PERF_RECORD_") ||
           (perf_frame_parse(next, &frame) && (frame.has_object || span_starts_with(next, "\t")));
}

static bool recognise(struct span head) {
    if (lines_end_in_cr(head))
        return false;
    for (int strays = 0; head.length && strays <= MOST_LINES_BEFORE_SAMPLES;) {
        struct span line = span_take_line(&head);
        if (!span_trim(line).length || line.data[0] == '#')
            continue;
        if (starts_sample(line, head))
            return true;
        strays++;
    }
    return false;
}

static void estimate_total(const struct perf_samples *script) {
    double share = ((double)script->sampling.extent.end - (double)script->stated_first) /
                   MAX((double)script->stated_last - (double)script->stated_first, 1);
    struct progress *progress = script->sampling.reader->progress;
    if (script->estimates_total && share > 0.01 && share <= 1)
        progress->total =
            script->done_before + (uint64_t)((double)(progress->done - script->done_before) / share);
}

static void *new_worker(void *script) {
    struct worker *worker = NEW(struct worker);
    worker->script = script;
    return worker;
}

static void parse(void *state, struct piece *piece) {
    struct worker *worker = state;
    perf_scan_piece(&worker->scan, piece->text);
    piece->line_count = worker->scan.tokens.count;
}

static void merge(void *state, struct piece *piece) {
    struct worker *worker = state;
    perf_samples_add(worker->script, &worker->scan, piece->unterminated);
    estimate_total(worker->script);
}

static void free_worker(void *state) {
    perf_scan_free(&((struct worker *)state)->scan);
    free(state);
}

size_t perf_script_read(struct reader *reader) {
    static const struct piece_format format = {NULL, new_worker, parse, merge, free_worker};
    struct perf_samples script = {.sampling = {.reader = reader},
                                  .stack = {.addresses = {.profile = reader->profile}},
                                  .sched = sched_new(reader),
                                  .main_event = NO_ID,
                                  .estimates_total = reader->progress && !reader->progress->total,
                                  .done_before = reader->progress ? reader->progress->done : 0};
    pieces_read(reader, &format, &script);
    if (script.estimates_total)
        reader->progress->total = 0;
    perf_samples_finish(&script);
    return script.lost_stacks;
}

static void read_perf_script(struct reader *reader) {
    size_t lost = perf_script_read(reader);
    if (lost)
        reader_note(reader,
                    "perf printed no stack for %zu of the samples, which count as [unknown]; "
                    "open the perf.data itself, or build with -fno-omit-frame-pointer",
                    lost);
}

const struct format perf_script_format = {"perf script", .recognise = recognise, .read = read_perf_script};
