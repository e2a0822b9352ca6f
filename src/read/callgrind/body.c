// Each `parse` function takes the rest of a line, and returns the start of the next.
#include "prowl/read/callgrind/body.h"

#include "prowl/read/callgrind/runs.h"

// Past this many a body starts afresh, so that memory never follows the size of the file.
enum { MOST_KEPT_SYMBOLS = 1 << 18 };

static struct span rest_of_line(const struct body *body, const char *at) {
    return span_between(at, memchr(at, '\n', (size_t)(body->end - at)));
}

static const char *next_line(const struct body *body, const char *at) {
    return span_end(rest_of_line(body, at)) + 1;
}

// `format` quotes the line.
#define WARN(body, line, format)                                                                             \
    diagnostics_add(&(body)->warnings, SEVERITY_WARNING, (body)->file_name, (body)->line_count, format,      \
                    SPAN_QUOTE(span_trim(rest_of_line(body, line))))

static const char *skip_malformed(struct body *body, const char *line) {
    if (!body->needs_base)
        WARN(body, line, "can't read '%.*s'; the line was skipped");
    return next_line(body, line);
}

// Names

static const char *parse_written_name(struct body *body, const char *at, struct symbol symbol,
                                      uint32_t *number) {
    struct span line = rest_of_line(body, at), name = span_trim(line);
    const char *close = span_starts_with(name, "(") ? scan_number(name.data + 1, &symbol.id) : NULL;
    if (close && *close == ')' && symbol.id != SYMBOL_NO_ID)
        name = span_trim_start(span_after(name, close));
    else
        symbol.id = SYMBOL_NO_ID;
    if (symbol.id != SYMBOL_NO_ID && !name.length) {
        *number = symbols_add_id(&body->symbols, symbol);
    } else {
        symbol.name = name;
        // Known heads may hold an id that is defined again, and a name without one points into this text.
        body->may_go_on &= symbol.id != SYMBOL_NO_ID;
        if (symbol.id < body->symbols.unused_ids[symbol.space])
            body->may_go_on = body->takes_repeats = false;
        *number = symbols_add_name(&body->symbols, symbol);
    }
    return span_end(line) + 1;
}

// Puts the name in scope. `symbol` has all but what the line says.
ALWAYS_INLINE const char *parse_name(struct body *body, const char *at, enum scope_name role,
                                     struct symbol symbol) {
    symbol.line = body->line_count;
    const char *close = *at == '(' ? scan_number(at + 1, &symbol.id) : NULL;
    if (!close || memcmp(close, ")\n", 2) != 0 || symbol.id == SYMBOL_NO_ID)
        return parse_written_name(body, at, symbol, &body->state.scope[role]);
    body->state.scope[role] = symbols_add_id(&body->symbols, symbol);
    return close + 2;
}

// A function in the current file and object, where `file` or `object` is NO_ID.
ALWAYS_INLINE struct symbol function_in(const struct body *body, uint32_t file, uint32_t object,
                                        bool guessed) {
    const uint32_t *scope = body->state.scope;
    return (struct symbol){.space = NAMES_FUNCTION,
                           .file = file == NO_ID ? scope[SCOPE_FILE] : file,
                           .object = object == NO_ID ? scope[SCOPE_OBJECT] : object,
                           .guessed = guessed};
}

ALWAYS_INLINE const char *parse_callee(struct body *body, const char *at) {
    uint32_t file = body->state.scope[SCOPE_CALL_FILE], object = body->state.scope[SCOPE_CALL_OBJECT];
    return parse_name(body, at, SCOPE_CALLEE,
                      function_in(body, file, object, file == NO_ID && object == NO_ID));
}

ALWAYS_INLINE const char *parse_path(struct body *body, const char *at, enum name_space space,
                                     enum scope_name role) {
    return parse_name(body, at, role, (struct symbol){.space = (uint8_t)space});
}

static void drop_unfinished(struct body *body, const char *line) {
    if (body->state.awaited != AWAIT_SKIPPED)
        WARN(body, line, "the call or jump before '%.*s' has no cost line; it was skipped");
    body->state.awaited = AWAIT_SELF;
}

ALWAYS_INLINE void end_call_or_jump(struct body_state *state) {
    state->awaited = AWAIT_SELF;
    for (int role = SCOPE_LASTING; role < SCOPE_NAMES; role++)
        state->scope[role] = NO_ID;
}

ALWAYS_INLINE const char *parse_function(struct body *body, const char *line) {
    uint32_t *scope = body->state.scope;
    if (UNLIKELY(body->state.awaited != AWAIT_SELF))
        drop_unfinished(body, line);
    end_call_or_jump(&body->state);
    scope[SCOPE_FILE] = scope[SCOPE_FUNCTION_FILE];
    scope[SCOPE_CALLEE] = SCOPE_UNKNOWN_FUNCTION;
    const char *next =
        parse_name(body, line + strlen("fn="), SCOPE_FUNCTION, function_in(body, NO_ID, NO_ID, false));
    if (body->state.keeping != KEEP_SUMS) {
        struct symbol *function = &body->symbols.list.items[scope[SCOPE_FUNCTION]];
        body->block_count++;
        body->repeated_blocks += function->has_block;
        function->has_block = true;
    }
    return next;
}

// Positions and costs

ALWAYS_INLINE const char *take_position(struct body *body, const char *at, struct position *position) {
    const struct body_state *state = &body->state;
    *position = state->base;
    at = scan_position(at, state->layout.positions, !state->base_unknown, position);
    if (UNLIKELY(!at))
        body->needs_base = state->base_unknown;
    return at;
}

// Whether a cost counts must not depend on whether lines are kept, and `run_add_lines` checks no more than
// this.
static const char *pass_odd_position(struct body *body, const char *line) {
    const char *at = line;
    for (unsigned columns = body->state.layout.positions; at && columns; columns &= columns - 1)
        at = scan_separator(at + strspn(at, "0123456789" POSITION_BYTES));
    if (!at || *at == '\n' || body->needs_base)
        return NULL;
    WARN(body, line, "can't read the position in '%.*s'; it was taken for the one before");
    return at;
}

ALWAYS_INLINE void record(struct body *body, enum packed_kind kind, struct packed_names names,
                          struct position position, const int64_t *values, size_t count) {
    if (body->state.keeping == KEEP_SUMS && kind != PACKED_JUMP) {
        sums_add(&body->sums, body->last_site = sums_site(&body->sums, kind, names, position), values, count);
        return;
    }
    graph_count(&body->writer, kind, names, values, count);
    if (body->state.keeping != KEEP_TABLE)
        packed_write(&body->writer.places, kind, names, position, values, count);
    const int64_t *sums = graph_self_costs(&body->writer, names.function);
    for (size_t i = 0; kind == PACKED_SELF && i < count; i++)
        body->nears_overflow |= sums[i] > INT64_MAX / 2;
}

ALWAYS_INLINE void record_jump(struct body *body, struct packed_names names, struct position source) {
    const uint32_t *scope = body->state.scope;
    int64_t *jump = body->state.jump;
    names.target = scope[SCOPE_JUMP_FUNCTION] == NO_ID ? names.function : scope[SCOPE_JUMP_FUNCTION];
    names.target_file = scope[SCOPE_JUMP_FILE] == NO_ID ? names.file : scope[SCOPE_JUMP_FILE];
    jump[JUMP_DISTANCE] = (int64_t)((uint64_t)jump[JUMP_DISTANCE] - source.address);
    record(body, PACKED_JUMP, names, source, jump, JUMP_VALUES);
}

static const char *skip_cost_line(struct body *body, const char *line) {
    end_call_or_jump(&body->state);
    return skip_malformed(body, line);
}

static const char *skip_surplus_costs(struct body *body, const char *line) {
    if (body->state.layout.event_count)
        WARN(body, line, "'%.*s' has more costs than there are events; the last were ignored");
    else
        WARN(body, line, "'%.*s' comes before an 'events:' line; it was skipped");
    return span_end(rest_of_line(body, line));
}

ALWAYS_INLINE const char *parse_costs(struct body *body, const char *line) {
    struct body_state *state = &body->state;
    struct position position;
    const char *at = take_position(body, line, &position);
    if (UNLIKELY(!at)) {
        position = state->base;
        if (!(at = pass_odd_position(body, line)))
            return skip_cost_line(body, line);
    }
    // Only a self cost moves the base.
    if (state->awaited == AWAIT_SELF) {
        state->base = position;
        state->base_unknown = false;
    }
    int64_t values[PACKED_MOST_VALUES], *costs = values + 1;
    size_t count;
    at = scan_costs(at, state->layout.event_count, costs, &count);
    if (UNLIKELY(!at))
        return skip_cost_line(body, line);
    if (UNLIKELY(*at != '\n'))
        at = skip_surplus_costs(body, line);

    struct packed_names names = body_names_in_scope(body);
    // Valgrind puts no cost on a jump's source; callgrind_annotate takes any for self cost.
    if (state->awaited == AWAIT_SELF || (state->awaited == AWAIT_JUMP && count))
        record(body, PACKED_SELF, names, position, costs, count);
    if (state->awaited == AWAIT_SELF)
        return at + 1;
    if (state->awaited == AWAIT_CALL) {
        names.target = state->scope[SCOPE_CALLEE];
        values[0] = state->call_count;
        record(body, PACKED_CALL, names, position, values, count + 1);
    } else if (state->awaited == AWAIT_JUMP) {
        record_jump(body, names, position);
    }
    end_call_or_jump(state);
    return at + 1;
}

// Calls and jumps

// The target isn't kept: producers disagree on it, and the callee says where it is.
ALWAYS_INLINE const char *parse_call(struct body *body, const char *line) {
    if (UNLIKELY(body->state.awaited != AWAIT_SELF))
        drop_unfinished(body, line);
    const char *at = scan_cost(skip_blanks(line + strlen("calls=")), &body->state.call_count);
    if (UNLIKELY(!at || !is_blank(*at))) {
        body->state.awaited = AWAIT_SKIPPED;
        return skip_malformed(body, line);
    }
    body->state.awaited = AWAIT_CALL;
    body->counts_calls |= body->state.call_count != 0;
    return next_line(body, at);
}

static const char *parse_jump(struct body *body, const char *line, bool conditional) {
    struct body_state *state = &body->state;
    if (state->awaited != AWAIT_SELF)
        drop_unfinished(body, line);
    int64_t first = 0;
    const char *at = scan_cost(skip_blanks(line + strlen("jump=")), &first);
    int64_t second = first;
    // The format's manual has "EXECUTED TAKEN"; Valgrind writes "TAKEN/EXECUTED".
    bool taken_first = at && *at == '/';
    if (at && conditional)
        at = scan_cost(taken_first ? at + 1 : skip_blanks(at), &second);
    struct position target;
    if (!at || !(at = scan_separator(at)) || !(at = take_position(body, at, &target)))
        return skip_malformed(body, line);
    state->awaited = AWAIT_JUMP;
    state->jump[JUMP_TAKEN] = taken_first ? first : second;
    state->jump[JUMP_EXECUTED] = taken_first ? second : first;
    state->jump[JUMP_CONDITIONAL] = conditional;
    state->jump[JUMP_LINE] = (int64_t)target.line;
    state->jump[JUMP_DISTANCE] = (int64_t)target.address;
    return *at == '\n' ? at + 1 : next_line(body, at);
}

// Lines

struct span header_key(struct span line) {
    size_t length = 0;
    while (length < line.length && is_letter(line.data[length]))
        length++;
    return (struct span){line.data, length < line.length && line.data[length] == ':' ? length : 0};
}

#define HAS_KEY(line, key) (memcmp(line, key, strlen(key)) == 0)

// NULL at a header.
static const char *parse_rare_line(struct body *body, const char *line) {
    const uint32_t *scope = body->state.scope;
    if (HAS_KEY(line, "jcnd=") || HAS_KEY(line, "jump="))
        return parse_jump(body, line, line[1] == 'c');
    if (HAS_KEY(line, "fi=") || HAS_KEY(line, "fe="))
        return parse_path(body, line + 3, NAMES_FILE, SCOPE_FILE);
    if (HAS_KEY(line, "cob="))
        return parse_path(body, line + 4, NAMES_OBJECT, SCOPE_CALL_OBJECT);
    if (HAS_KEY(line, "ob="))
        return parse_path(body, line + 3, NAMES_OBJECT, SCOPE_OBJECT);
    if (HAS_KEY(line, "jfi="))
        return parse_path(body, line + 4, NAMES_FILE, SCOPE_JUMP_FILE);
    // `jfi=` gives the file of the target's line, which may be inlined.
    if (HAS_KEY(line, "jfn="))
        return parse_name(body, line + 4, SCOPE_JUMP_FUNCTION,
                          function_in(body, scope[SCOPE_JUMP_FILE], NO_ID, true));
    // Calltree, Callgrind's forerunner, marks recursive calls.
    if (HAS_KEY(line, "rcalls="))
        return parse_call(body, line + 1);
    // Xdebug rules off the runs that it appends to a file.
    if (*line == '#' || HAS_KEY(line, "===="))
        return next_line(body, line);
    if (is_blank(*line)) {
        body->line_count--;
        return skip_blanks(line);
    }
    return header_key(rest_of_line(body, line)).length ? NULL : skip_malformed(body, line);
}

ALWAYS_INLINE const char *parse_line(struct body *body, const char *line) {
    uint32_t *scope = body->state.scope;
    if (starts_costs(*line))
        return parse_costs(body, line);
    if (*line == '\n')
        return line + 1;
    if (HAS_KEY(line, "fl=")) {
        line = parse_path(body, line + 3, NAMES_FILE, SCOPE_FUNCTION_FILE);
        scope[SCOPE_FILE] = scope[SCOPE_FUNCTION_FILE];
        return line;
    }
    if (HAS_KEY(line, "fn="))
        return parse_function(body, line);
    if (HAS_KEY(line, "cfl=") || HAS_KEY(line, "cfi="))
        return parse_path(body, line + 4, NAMES_FILE, SCOPE_CALL_FILE);
    if (HAS_KEY(line, "cfn="))
        return parse_callee(body, line + 4);
    if (HAS_KEY(line, "calls="))
        return parse_call(body, line);
    return parse_rare_line(body, line);
}

ALWAYS_INLINE const char *take_run(struct body *body, const char *line) {
    const struct body_state *state = &body->state;
    if (!starts_costs(*line) || body->nears_overflow || !body_is_between_calls(state) || state->base_unknown)
        return line;
    if (state->keeping == KEEP_TABLE)
        return run_add_lines(body, line);
    return state->keeping == KEEP_LINES ? run_write_lines(body, line) : line;
}

// Up to a header or the end; with `one_record`, only until a line has been summed.
static const char *parse_lines(struct body *body, const char *line, bool one_record) {
    body->last_site = NO_ID;
    while ((line = take_run(body, line)) < body->end && !body->needs_base) {
        body->line_count++;
        const char *next = parse_line(body, line);
        if (!next) {
            body->line_count--;
            break;
        }
        line = next;
        if (one_record && body->last_site != NO_ID)
            break;
    }
    return line;
}

static bool may_take_records(const struct body *body) {
    const uint32_t *scope = body->state.scope;
    // A function that was in force before the text has no file of its own here.
    uint32_t own_file = scope[SCOPE_FUNCTION] < SCOPE_NAMES
                            ? SCOPE_FILE
                            : body->symbols.list.items[scope[SCOPE_FUNCTION]].file;
    return body->takes_repeats && !body->sums.nears_overflow && body_is_between_calls(&body->state) &&
           scope[SCOPE_OBJECT] == SCOPE_OBJECT && scope[SCOPE_FILE] == own_file;
}

static const char *parse_records(struct body *body, const char *line) {
    repeats_begin(&body->repeats, span_between(line, body->end));
    do {
        bool may_repeat = may_take_records(body);
        const char *record = may_repeat ? run_add_records(body, line) : line;
        line = parse_lines(body, record, true);
        if (may_repeat && body->last_site != NO_ID && !body->warnings.list.count)
            repeats_learn(&body->repeats, &body->sums, body->last_site);
    } while (body->last_site != NO_ID);
    return line;
}

static void drop_results(struct body *body) {
    graph_writer_clear(&body->writer);
    diagnostics_free(&body->warnings);
    body->line_count = 0;
    body->block_count = body->repeated_blocks = 0;
    body->counts_calls = body->needs_base = body->nears_overflow = false;
}

static void start_afresh(struct body *body, struct layout layout) {
    symbols_reset(&body->symbols, SCOPE_NAMES);
    sums_free(&body->sums);
    repeats_forget(&body->repeats);
    if (memcmp(&layout, &body->state.layout, sizeof layout) != 0) {
        column_adder_free(body->adder);
        body->adder = NULL;
    }
    body->sums.event_count = layout.event_count;
    body->writer.rows.width = COLUMN_COSTS + layout.event_count;
}

// Such a text uses none of the names that were in force before it, but for the object.
static bool starts_block(struct span lines) {
    return span_starts_with(span_take_line(&lines), "fl=") && span_starts_with(lines, "fn=");
}

bool body_parse(struct body *body, const struct body_state *start, struct span lines, const char *file_name,
                bool go_on) {
    drop_results(body);
    body->takes_repeats = start->keeping == KEEP_SUMS && start->layout.positions == POSITION_LINE &&
                          start->layout.event_count - 1 < REPEATS_MOST_EVENTS;
    bool stands_alone = body->takes_repeats && starts_block(lines);
    go_on &= stands_alone && body->may_go_on && body->symbols.list.count < MOST_KEPT_SYMBOLS;
    if (!go_on)
        start_afresh(body, start->layout);
    body->may_go_on = stands_alone;
    body->state = *start;
    body->state.base_unknown &= start->keeping != KEEP_TABLE;
    for (uint32_t role = 0; role < SCOPE_NAMES; role++)
        body->state.scope[role] = start->scope[role] == NO_ID ? NO_ID : role;
    body->file_name = file_name;
    body->end = span_end(lines);
    body->rest = span_between(body->takes_repeats ? parse_records(body, lines.data)
                                                  : parse_lines(body, lines.data, false),
                              body->end);
    return go_on;
}

void body_free(struct body *body) {
    drop_results(body);
    VEC_FREE(&body->symbols.list);
    graph_writer_free(&body->writer);
    sums_free(&body->sums);
    repeats_free(&body->repeats);
    column_adder_free(body->adder);
}
