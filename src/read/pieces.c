#include "prowl/read/pieces.h"

#include "prowl/base/fatal.h"
#include "prowl/base/limits.h"
#include "prowl/base/parallel.h"
#include "prowl/sections.h"

#include <pthread.h>

// A piece and what is made of it should stay in a core's own cache.
#define PIECE_BYTES ((size_t)256 << 10)
// Reading and merging are serial, so more threads than this would only wait.
#define MOST_THREADS 8
// Lets a thread go on to another piece while an earlier one is still being parsed.
#define SPARE_SLOTS 2

struct slot {
    struct piece piece;
    struct diagnostics diagnostics;
    VEC(char) buffer;
    void *worker;
    bool too_long, parsed;
};

struct pipeline {
    struct reader *reader;
    const struct piece_format *format;
    void *context;
    void (*caught_up)(void *context);
    struct progress *progress; // of the job that reads
    size_t piece_bytes;
    struct slot *slots; // piece N is in slot N modulo the count
    size_t slot_count;
    VEC(char) leftover;    // belongs to the thread that reads
    uint64_t lines_merged; // belongs to the thread that merges

    pthread_mutex_t lock; // for all below, and each slot's `parsed`
    pthread_cond_t changed;
    uint64_t read_count, merged_count;
    bool reading, merging, ended, refused;
};

size_t pieces_cut_after_blank_line(struct span lines) {
    for (const char *end; (end = span_find_last(lines, '\n'));) {
        lines = span_between(lines.data, end);
        if (span_ends_with(lines, "\n") || span_ends_with(lines, "\n\r"))
            return lines.length + 1;
    }
    return 0;
}

static size_t find_cut(const struct piece_format *format, struct span bytes) {
    const char *newline = span_find_last(bytes, '\n');
    if (!newline)
        return 0;
    struct span lines = span_between(bytes.data, newline + 1);
    return format->cut ? format->cut(lines) : lines.length;
}

// Reads on, in steps that grow, until there is a cut. Returns the piece's length, which is 0 if a pipe
// has paused without one.
static size_t read_to_cut(struct pipeline *pipeline, struct slot *slot) {
    for (;;) {
        size_t held = slot->buffer.count;
        slot->too_long = held > LIMIT_LINE_BYTES;
        if (slot->too_long)
            return 0;
        size_t step = MIN(MAX(held, pipeline->piece_bytes), LIMIT_LINE_BYTES + 1 - held);
        VEC_RESERVE(&slot->buffer, held + step + 1 + PIECE_PADDING);
        size_t count = input_read_some(pipeline->reader->input, slot->buffer.items + held, step);
        slot->buffer.count += count;
        slot->piece.last = count < step && input_ended(pipeline->reader->input);
        if (slot->piece.last)
            return slot->buffer.count;
        size_t cut = find_cut(pipeline->format, (struct span){slot->buffer.items, slot->buffer.count});
        if (cut || count < step)
            return cut;
    }
}

// False if no piece can follow this one, which may be empty.
static bool read_piece(struct pipeline *pipeline, struct slot *slot) {
    PROWL_SECTION("read a piece");
    struct piece *piece = &slot->piece;
    *piece = (struct piece){.reader = {.name = pipeline->reader->name, .diagnostics = &slot->diagnostics}};
    slot->buffer.count = pipeline->leftover.count;
    VEC_RESERVE(&slot->buffer, slot->buffer.count + 1 + PIECE_PADDING);
    if (pipeline->leftover.items)
        memcpy(slot->buffer.items, pipeline->leftover.items, slot->buffer.count);
    size_t length = read_to_cut(pipeline, slot);
    if (slot->too_long)
        return false;
    char *text = slot->buffer.items;
    VEC_RESIZE(&pipeline->leftover, slot->buffer.count - length);
    memcpy(pipeline->leftover.items, text + length, pipeline->leftover.count);
    piece->unterminated = length && text[length - 1] != '\n';
    if (piece->unterminated)
        text[length++] = '\n';
    memset(text + length, 0, PIECE_PADDING);
    piece->text = (struct span){text, length};
    return !piece->last;
}

static void parse_piece(const struct pipeline *pipeline, struct slot *slot) {
    PROWL_SECTION("parse a piece");
    if (slot->piece.text.length)
        pipeline->format->parse(slot->worker, &slot->piece);
}

static void merge_piece(struct pipeline *pipeline, struct slot *slot) {
    PROWL_SECTION("merge a piece");
    struct reader *reader = pipeline->reader;
    struct piece *piece = &slot->piece;
    piece->lines_before = pipeline->lines_merged;
    diagnostics_merge(reader->diagnostics, &slot->diagnostics, piece->lines_before);
    reader->refused |= piece->reader.refused;
    if (slot->too_long)
        reader_refuse(reader, piece->lines_before + 1,
                      "the line or record is longer than %zu MiB, which is the limit",
                      LIMIT_LINE_BYTES >> 20);
    if (piece->text.length && !reader->refused)
        pipeline->format->merge(slot->worker, piece);
    pipeline->lines_merged += piece->line_count;
    if (pipeline->caught_up && !piece->last && !reader->refused)
        pipeline->caught_up(pipeline->context);
}

// The two steps below are entered and left with the lock held.

static void take_next_piece(struct pipeline *pipeline) {
    struct slot *slot = &pipeline->slots[pipeline->read_count++ % pipeline->slot_count];
    pipeline->reading = true;
    pthread_mutex_unlock(&pipeline->lock);
    bool more = read_piece(pipeline, slot);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->reading = false;
    pipeline->ended = !more;
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_broadcast(&pipeline->changed);
    parse_piece(pipeline, slot);
    pthread_mutex_lock(&pipeline->lock);
    slot->parsed = true;
}

static void merge_oldest_piece(struct pipeline *pipeline, struct slot *slot) {
    pipeline->merging = true;
    pthread_mutex_unlock(&pipeline->lock);
    merge_piece(pipeline, slot);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->merging = slot->parsed = false;
    pipeline->merged_count++;
    pipeline->refused = pipeline->reader->refused;
    pthread_cond_broadcast(&pipeline->changed);
}

static bool is_done(const struct pipeline *pipeline) {
    return pipeline->refused || (pipeline->ended && pipeline->merged_count == pipeline->read_count);
}

// Every thread does whichever job is open, so none is set aside for reading or merging.
static void *work(void *argument) {
    struct pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!is_done(pipeline)) {
        struct slot *oldest = &pipeline->slots[pipeline->merged_count % pipeline->slot_count];
        bool has_room = pipeline->read_count - pipeline->merged_count < pipeline->slot_count;
        if (oldest->parsed && !pipeline->merging)
            merge_oldest_piece(pipeline, oldest);
        else if (has_room && !pipeline->reading && !pipeline->ended)
            take_next_piece(pipeline);
        else
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

static void *help(void *argument) {
    fatal_prepare_thread();
    job_join(((struct pipeline *)argument)->progress);
    return work(argument);
}

// A thread that can't be started leaves its share to the others.
static void work_on_threads(struct pipeline *pipeline, size_t count) {
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < count && pthread_create(&threads[started], NULL, help, pipeline) == 0)
        started++;
    work(pipeline);
    while (started)
        pthread_join(threads[--started], NULL);
}

static void pipeline_free(struct pipeline *pipeline) {
    for (size_t i = 0; i < pipeline->slot_count; i++) {
        struct slot *slot = &pipeline->slots[i];
        if (slot->worker)
            pipeline->format->free_worker(slot->worker);
        diagnostics_free(&slot->diagnostics);
        VEC_FREE(&slot->buffer);
    }
    free(pipeline->slots);
    VEC_FREE(&pipeline->leftover);
    pthread_cond_destroy(&pipeline->changed);
    pthread_mutex_destroy(&pipeline->lock);
}

void pieces_follow(struct reader *reader, const struct piece_format *format, void *context,
                   void (*caught_up)(void *context)) {
    size_t threads = reader->tuning.threads ? reader->tuning.threads : parallel_threads();
    threads = MIN(threads, MOST_THREADS);
    struct pipeline pipeline = {
        .reader = reader,
        .format = format,
        .context = context,
        .caught_up = caught_up,
        .progress = job_progress(),
        .piece_bytes = reader->tuning.piece_bytes ? reader->tuning.piece_bytes : PIECE_BYTES,
        .slot_count = threads > 1 ? threads + SPARE_SLOTS : 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    pipeline.slots = NEW_ARRAY(struct slot, pipeline.slot_count);
    // The input is read while a piece is merged, so the two can't share a list.
    struct diagnostics input_trouble = {0};
    input_report_to(reader->input, &input_trouble);

    struct slot *first = pipeline.slots;
    first->worker = format->new_worker(context);
    bool more;
    do {
        more = read_piece(&pipeline, first);
        parse_piece(&pipeline, first);
        merge_piece(&pipeline, first);
    } while (more && !reader->refused && !first->piece.text.length);
    if (more && !reader->refused) {
        for (size_t i = 1; i < pipeline.slot_count; i++)
            pipeline.slots[i].worker = format->new_worker(context);
        work_on_threads(&pipeline, threads);
    }

    input_report_to(reader->input, reader->diagnostics);
    diagnostics_merge(reader->diagnostics, &input_trouble, 0);
    pipeline_free(&pipeline);
}
