// Reads a file in pieces. Each is parsed on a guess: that its columns are those last seen, that it starts
// between calls, and that its first positions are absolute. Merging checks the guess, and parses the piece
// again where it was wrong, so the result is that of reading from the top.
#include "prowl/read/callgrind/callgrind.h"

#include "prowl/base/sort.h"
#include "prowl/read/callgrind/dump.h"
#include "prowl/read/pieces.h"

struct loading {
    struct dump_file file;
    id_vec resolved; // by symbol of the body being merged
    uint64_t line_count;
};

struct worker {
    struct loading *loading;
    struct body_state guess;
    struct body body;
};

static bool recognise(struct span head) {
    if (span_starts_with(head, "# callgrind format") || span_starts_with(head, "desc: I1 cache:"))
        return true;
    while (head.length) {
        struct span line = span_trim(span_take_line(&head)), key = header_key(line);
        if (span_is(key, "events") || span_is(key, "positions") || span_is(key, "creator"))
            return true;
        if (line.length && !key.length && line.data[0] != '#' && !span_starts_with(line, "===="))
            return false;
    }
    return false;
}

// Between blocks if possible, where Valgrind starts its positions afresh; else after a cost line.
static size_t cut(struct span lines) {
    size_t length = pieces_cut_after_blank_line(lines);
    for (struct span before = lines; !length && before.length;) {
        const char *newline = span_find_last((struct span){before.data, before.length - 1}, '\n');
        const char *line = newline ? newline + 1 : before.data;
        length = is_digit(*line) ? before.length : 0;
        before = span_between(before.data, line);
    }
    return length ? length : lines.length;
}

static void renew_guess(struct worker *worker) {
    const struct body_state *state = &worker->loading->file.state;
    worker->guess =
        (struct body_state){.layout = state->layout, .summing = state->summing, .base_unknown = true};
    for (int role = SCOPE_LASTING; role < SCOPE_NAMES; role++)
        worker->guess.scope[role] = NO_ID;
}

static bool guess_held(const struct worker *worker) {
    const struct body_state *state = &worker->loading->file.state;
    bool held = !worker->body.needs_base && state->summing == worker->guess.summing &&
                state->awaited == AWAIT_SELF &&
                memcmp(&state->layout, &worker->guess.layout, sizeof state->layout) == 0;
    for (int role = SCOPE_LASTING; role < SCOPE_NAMES; role++)
        held &= state->scope[role] == NO_ID;
    return held;
}

static void *new_worker(void *loading) {
    struct worker *worker = NEW(struct worker);
    worker->loading = loading;
    renew_guess(worker);
    return worker;
}

static void free_worker(void *worker) {
    body_free(&((struct worker *)worker)->body);
    free(worker);
}

static void parse(void *argument, struct piece *piece) {
    struct worker *worker = argument;
    body_parse(&worker->body, &worker->guess, piece->text, piece->reader.name);
}

static void carry_state(struct body_state *state, const struct body *body, const uint32_t *resolved) {
    struct body_state next = body->state;
    for (int role = 0; role < SCOPE_NAMES; role++)
        if (next.scope[role] != NO_ID)
            next.scope[role] = resolved[next.scope[role]];
    if (next.base_unknown)
        next.base = state->base;
    next.base_unknown = false;
    // Where most blocks repeat, keeping each line would make memory follow the size of the file.
    next.summing = state->summing || body->repeated_blocks > body->block_count / 4;
    *state = next;
}

static void merge_body(struct loading *loading, struct body *body) {
    struct dump_file *file = &loading->file;
    struct dump *dump = &file->dump;
    id_vec *resolved = &loading->resolved;
    VEC_RESIZE(resolved, SCOPE_NAMES);
    memcpy(resolved->items, file->state.scope, sizeof file->state.scope);
    struct reader in_body = {file->reader->profile, .name = file->reader->name,
                             .diagnostics = &body->warnings};
    symbols_resolve(&body->symbols, &file->names, &in_body, resolved);
    VEC_SORT_BY(&body->warnings.list, struct diagnostic, line);
    diagnostics_merge(file->reader->diagnostics, &body->warnings, loading->line_count);
    loading->line_count += body->line_count;
    carry_state(&file->state, body, resolved->items);
    if (!dump->part.graph)
        return;
    dump->has_body |=
        body->symbols.list.count > SCOPE_NAMES || packed_is_written(&body->writer) || body->sums.sites.count;
    dump->part.counts_calls |= body->counts_calls;
    sums_merge(&dump->sums, &body->sums, resolved->items);
    graph_add_batch(file->reader->profile, dump->part.graph, &body->writer, resolved);
}

// A header may change the columns, so what follows one in a piece is parsed here.
static void merge(void *argument, struct piece *piece) {
    struct worker *worker = argument;
    struct loading *loading = worker->loading;
    struct dump_file *file = &loading->file;
    struct body *body = &worker->body;
    if (!guess_held(worker))
        body_parse(body, &file->state, piece->text, file->reader->name);
    merge_body(loading, body);
    while (body->rest.length) {
        struct span rest = body->rest;
        dump_file_add_header(file, span_take_line(&rest), ++loading->line_count);
        if (file->reader->refused)
            break;
        body_parse(body, &file->state, rest, file->reader->name);
        merge_body(loading, body);
    }
    piece->line_count = loading->line_count - piece->lines_before;
    file->unterminated = piece->unterminated;
    renew_guess(worker);
}

static void read_callgrind(struct reader *reader) {
    static const struct piece_format pieces = {cut, new_worker, parse, merge, free_worker};
    struct span head = input_head(reader->input), first_line = span_trim(span_take_line(&head));
    if (memchr(first_line.data, '\r', first_line.length)) {
        reader_refuse(reader, 1, "its lines end in CR alone; convert it with `tr '\\r' '\\n'`");
        return;
    }
    struct loading loading = {0};
    dump_file_begin(&loading.file, reader);
    pieces_read(reader, &pieces, &loading);
    dump_file_end(&loading.file, loading.line_count);
    VEC_FREE(&loading.resolved);
}

const struct format callgrind_format = {"callgrind", .recognise = recognise, .read = read_callgrind};
