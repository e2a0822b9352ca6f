// Reads a file in pieces. Each is parsed on a guess: that its columns are those last seen, that it starts
// between calls, and that its first positions are absolute. Merging checks the guess, and parses the piece
// again where it was wrong, so the result is that of reading from the top.
#include "prowl/read/callgrind/callgrind.h"

#include "prowl/base/sort.h"
#include "prowl/read/callgrind/dump.h"
#include "prowl/read/lines.h"
#include "prowl/read/pieces.h"

struct loading {
    struct dump_file file;
    uint64_t scope_changes; // headers, and changes of the object
    uint64_t line_count;
};

struct worker {
    struct loading *loading;
    struct body_state guess;
    struct body body;
    id_vec resolved;          // by symbol of the body
    uint64_t changes_seen;    // when the body was last merged
    bool is_current, went_on; // no change came between its symbols and that merge; it has kept them since
};

static bool recognise(struct span head) {
    if (lines_end_in_cr(head))
        return false;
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

static uint64_t count_changes(const struct loading *loading) {
    return loading->scope_changes + loading->file.names.changes;
}

static void renew_guess(struct worker *worker) {
    const struct body_state *state = &worker->loading->file.state;
    worker->guess =
        (struct body_state){.layout = state->layout, .keeping = state->keeping, .base_unknown = true};
    for (int role = SCOPE_LASTING; role < SCOPE_NAMES; role++)
        worker->guess.scope[role] = NO_ID;
}

static bool guess_held(const struct worker *worker) {
    const struct body_state *state = &worker->loading->file.state;
    return !worker->body.needs_base && state->keeping == worker->guess.keeping &&
           body_is_between_calls(state) &&
           memcmp(&state->layout, &worker->guess.layout, sizeof state->layout) == 0 &&
           (!worker->went_on || worker->changes_seen == count_changes(worker->loading));
}

static void *new_worker(void *loading) {
    struct worker *worker = NEW(struct worker);
    worker->loading = loading;
    renew_guess(worker);
    return worker;
}

static void free_worker(void *argument) {
    struct worker *worker = argument;
    body_free(&worker->body);
    VEC_FREE(&worker->resolved);
    free(worker);
}

static void parse(void *argument, struct piece *piece) {
    struct worker *worker = argument;
    worker->went_on =
        body_parse(&worker->body, &worker->guess, piece->text, piece->reader.name, worker->is_current);
}

static void parse_again(struct worker *worker, struct span lines) {
    const struct dump_file *file = &worker->loading->file;
    worker->went_on = body_parse(&worker->body, &file->state, lines, file->reader->name, false);
}

static void carry_state(struct loading *loading, const struct body *body, const uint32_t *resolved) {
    struct body_state next = body->state, *state = &loading->file.state;
    for (int role = 0; role < SCOPE_NAMES; role++)
        if (next.scope[role] != NO_ID)
            next.scope[role] = resolved[next.scope[role]];
    if (next.base_unknown)
        next.base = state->base;
    next.base_unknown = false;
    // Where most blocks repeat, keeping each line would make memory follow the size of the file.
    if (body->repeated_blocks > body->block_count / 4)
        next.keeping = KEEP_SUMS;
    loading->scope_changes += next.scope[SCOPE_OBJECT] != state->scope[SCOPE_OBJECT];
    *state = next;
}

static void merge_body(struct worker *worker) {
    struct loading *loading = worker->loading;
    struct dump_file *file = &loading->file;
    struct dump *dump = &file->dump;
    struct body *body = &worker->body;
    id_vec *resolved = &worker->resolved;
    if (!worker->went_on)
        VEC_RESIZE(resolved, SCOPE_NAMES);
    memcpy(resolved->items, file->state.scope, sizeof file->state.scope);
    struct reader in_body = {file->reader->profile, .name = file->reader->name,
                             .diagnostics = &body->warnings};
    dump->has_skipped_lines |= body->warnings.list.count > 0;
    name_table_resolve(&file->names, &body->symbols, &in_body, resolved);
    VEC_SORT_BY(&body->warnings.list, struct diagnostic, line);
    diagnostics_merge(file->reader->diagnostics, &body->warnings, loading->line_count);
    loading->line_count += body->line_count;
    file->reader->profile->lacks_places |= body->state.keeping == KEEP_TABLE;
    carry_state(loading, body, resolved->items);
    if (!dump->part.graph)
        return;
    dump->has_body |=
        body->symbols.list.count > SCOPE_NAMES || body->writer.rows.list.count || body->sums.sites.count;
    dump->part.counts_calls |= body->counts_calls;
    // Whatever the headers suggest, Cachegrind records no calls.
    if (body->counts_calls && file->producer == PRODUCER_CACHEGRIND)
        file->producer = PRODUCER_OTHER;
    sums_move(&dump->sums, &body->sums, resolved->items);
    graph_add_batch(file->reader->profile, dump->part.graph, &body->writer, resolved);
}

// A header may change the columns, so what follows one in a piece is parsed here.
static void merge(void *argument, struct piece *piece) {
    struct worker *worker = argument;
    struct loading *loading = worker->loading;
    struct dump_file *file = &loading->file;
    const struct body *body = &worker->body;
    if (!guess_held(worker))
        parse_again(worker, piece->text);
    worker->changes_seen = count_changes(loading);
    merge_body(worker);
    while (body->rest.length) {
        struct span rest = body->rest;
        loading->scope_changes++;
        dump_file_add_header(file, span_take_line(&rest), ++loading->line_count);
        if (file->reader->refused)
            break;
        parse_again(worker, rest);
        merge_body(worker);
    }
    worker->is_current = worker->changes_seen == count_changes(loading);
    piece->line_count = loading->line_count - piece->lines_before;
    file->unterminated = piece->unterminated;
    // Leaving out lines gains nothing on a file of one piece, and its positions are checked this way.
    if (file->state.keeping == KEEP_LINES &&
        (file->reader->profile->without_places || file->reader->profile->places_later))
        file->state.keeping = KEEP_TABLE;
    renew_guess(worker);
}

static void caught_up(void *loading) {
    dump_file_publish(&((struct loading *)loading)->file);
}

static void read_callgrind(struct reader *reader) {
    static const struct piece_format pieces = {cut, new_worker, parse, merge, free_worker};
    struct loading loading = {0};
    dump_file_begin(&loading.file, reader);
    pieces_follow(reader, &pieces, &loading, caught_up);
    dump_file_end(&loading.file, loading.line_count);
}

const struct format callgrind_format = {"callgrind", .recognise = recognise, .read = read_callgrind,
                                        .grows = true};
