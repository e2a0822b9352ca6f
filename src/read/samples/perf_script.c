// The text that `perf script` prints: pieces are scanned side by side, and become samples in order.
#include "prowl/read/lines.h"
#include "prowl/read/pieces.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/perf_samples.h"

struct perf_script {
    struct perf_layout layout;
    struct perf_samples *samples;
};

struct worker {
    const struct perf_script *script;
    struct perf_scan scan;
};

static bool recognise(struct span head) {
    struct perf_layout layout;
    return !lines_end_in_cr(head) && perf_layout_find(head, &layout);
}

static void *new_worker(void *script) {
    struct worker *worker = NEW(struct worker);
    worker->script = script;
    return worker;
}

static void parse(void *state, struct piece *piece) {
    struct worker *worker = state;
    perf_scan_piece(&worker->scan, piece->text, worker->script->layout);
    piece->line_count = worker->scan.lines.count;
}

static void merge(void *state, struct piece *piece) {
    struct worker *worker = state;
    perf_samples_add(worker->script->samples, &worker->scan, piece->unterminated);
}

static void publish(void *script) {
    perf_samples_publish(((struct perf_script *)script)->samples);
}

static void free_worker(void *state) {
    perf_scan_free(&((struct worker *)state)->scan);
    free(state);
}

static void read_perf_script(struct reader *reader) {
    static const struct piece_format format = {NULL, new_worker, parse, merge, free_worker};
    struct perf_script script;
    perf_layout_find(input_head(reader->input), &script.layout);
    script.samples = perf_samples_new(reader, script.layout);
    pieces_follow(reader, &format, &script, publish);
    perf_samples_finish(script.samples);
}

const struct format perf_script_format = {"perf script", .recognise = recognise, .read = read_perf_script,
                                          .grows = true};
