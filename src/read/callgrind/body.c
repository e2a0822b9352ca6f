// Each `parse` function takes the rest of a line, and returns the start of the next.
#include "prowl/read/callgrind/body.h"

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

static const char *parse_new_name(struct body *body, const char *at, struct symbol symbol, uint32_t *number) {
    const uint32_t *scope = body->state.scope;
    struct span line = rest_of_line(body, at), name = span_trim(line);
    const char *close = span_starts_with(name, "(") ? scan_number(name.data + 1, &symbol.id) : NULL;
    if (close && *close == ')' && symbol.id != SYMBOL_NO_ID)
        name = span_trim_start(span_after(name, close));
    else
        symbol.id = SYMBOL_NO_ID;
    bool only_id = symbol.id != SYMBOL_NO_ID && !name.length;
    *number = only_id ? symbols_find_id(&body->symbols, symbol.space, symbol.id) : NO_ID;
    if (*number == NO_ID) {
        symbol.name = only_id ? (struct span){0} : name;
        symbol.line = body->line_count;
        symbol.file = symbol.file == NO_ID ? scope[SCOPE_FILE] : symbol.file;
        symbol.object = symbol.object == NO_ID ? scope[SCOPE_OBJECT] : symbol.object;
        *number = symbols_add(&body->symbols, symbol);
    }
    return span_end(line) + 1;
}

// Puts the name in scope. A new function gets `file` and `object`, or the current ones for NO_ID.
ALWAYS_INLINE const char *parse_name(struct body *body, const char *at, enum name_space space,
                                     enum scope_name role, uint32_t file, uint32_t object) {
    uint32_t *number = &body->state.scope[role];
    uint64_t id;
    const char *close = *at == '(' ? scan_number(at + 1, &id) : NULL;
    if (close && memcmp(close, ")\n", 2) == 0 && id != SYMBOL_NO_ID &&
        (*number = symbols_find_id(&body->symbols, space, id)) != NO_ID)
        return close + 2;
    return parse_new_name(body, at, (struct symbol){.space = (uint8_t)space, .file = file, .object = object},
                          number);
}

ALWAYS_INLINE const char *parse_path(struct body *body, const char *at, enum name_space space,
                                     enum scope_name role) {
    return parse_name(body, at, space, role, 0, 0);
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
    const char *next = parse_name(body, line + strlen("fn="), NAMES_FUNCTION, SCOPE_FUNCTION, NO_ID, NO_ID);
    if (!body->state.summing) {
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

ALWAYS_INLINE void record(struct body *body, enum packed_kind kind, struct packed_names names,
                          struct position position, const int64_t *values, size_t count) {
    if (body->state.summing)
        sums_add(&body->sums, kind, names, position, values, count);
    else
        packed_write(&body->writer, kind, names, position, values, count);
}

ALWAYS_INLINE void record_jump(struct body *body, struct packed_names names, struct position source) {
    const uint32_t *scope = body->state.scope;
    int64_t *jump = body->state.jump;
    names.target = scope[SCOPE_JUMP_FUNCTION] == NO_ID ? names.function : scope[SCOPE_JUMP_FUNCTION];
    names.target_file = scope[SCOPE_JUMP_FILE] == NO_ID ? names.file : scope[SCOPE_JUMP_FILE];
    jump[JUMP_DISTANCE] = (int64_t)((uint64_t)jump[JUMP_DISTANCE] - source.address);
    packed_write(&body->writer, PACKED_JUMP, names, source, jump, JUMP_VALUES);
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
    if (UNLIKELY(!at))
        return skip_cost_line(body, line);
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
    if (state->awaited == AWAIT_SELF) {
        record(body, PACKED_SELF, names, position, costs, count);
        return at + 1;
    }
    if (state->awaited == AWAIT_CALL) {
        names.target = state->scope[SCOPE_CALLEE];
        values[0] = state->call_count;
        record(body, PACKED_CALL, names, position, values, count + 1);
    } else if (state->awaited == AWAIT_JUMP) {
        record_jump(body, names, position);
        if (UNLIKELY(count))
            WARN(body, line, "'%.*s' is the source of a jump, but has costs; they were ignored");
    }
    end_call_or_jump(state);
    return at + 1;
}

// Calls and jumps

static const char *skip_call_or_jump(struct body *body, const char *line) {
    body->state.awaited = AWAIT_SKIPPED;
    return skip_malformed(body, line);
}

// The target isn't kept: producers disagree on it, and the callee says where it is.
ALWAYS_INLINE const char *parse_call(struct body *body, const char *line) {
    if (UNLIKELY(body->state.awaited != AWAIT_SELF))
        drop_unfinished(body, line);
    const char *at = scan_cost(skip_blanks(line + strlen("calls=")), &body->state.call_count);
    if (UNLIKELY(!at || !is_blank(*at)))
        return skip_call_or_jump(body, line);
    body->state.awaited = AWAIT_CALL;
    body->counts_calls |= body->state.call_count != 0;
    while (*at++ != '\n')
        continue;
    return at;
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
        return skip_call_or_jump(body, line);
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
    if (HAS_KEY(line, "jfn="))
        return parse_name(body, line + 4, NAMES_FUNCTION, SCOPE_JUMP_FUNCTION, scope[SCOPE_JUMP_FILE], NO_ID);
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
        return parse_name(body, line + 4, NAMES_FUNCTION, SCOPE_CALLEE, scope[SCOPE_CALL_FILE],
                          scope[SCOPE_CALL_OBJECT]);
    if (HAS_KEY(line, "calls="))
        return parse_call(body, line);
    return parse_rare_line(body, line);
}

static void drop_results(struct body *body) {
    packed_clear(&body->writer);
    sums_free(&body->sums);
    diagnostics_free(&body->warnings);
    body->line_count = 0;
    body->block_count = body->repeated_blocks = 0;
    body->counts_calls = body->needs_base = false;
}

void body_parse(struct body *body, const struct body_state *start, struct span lines, const char *file_name) {
    drop_results(body);
    symbols_reset(&body->symbols, SCOPE_NAMES);
    body->state = *start;
    for (uint32_t role = 0; role < SCOPE_NAMES; role++)
        body->state.scope[role] = start->scope[role] == NO_ID ? NO_ID : role;
    body->sums.width = start->layout.event_count + 1;
    body->file_name = file_name;
    const struct body_state *state = &body->state;
    const char *line = lines.data, *end = body->end = span_end(lines);
    while (line < end && !body->needs_base) {
        if (!state->summing && state->awaited == AWAIT_SELF && !state->base_unknown && starts_costs(*line))
            line = body_parse_run(body, line);
        if (line == end)
            break;
        body->line_count++;
        const char *next = parse_line(body, line);
        if (!next) {
            body->line_count--;
            break;
        }
        line = next;
    }
    body->rest = span_between(line, end);
}

void body_free(struct body *body) {
    drop_results(body);
    VEC_FREE(&body->symbols.list);
    packed_writer_free(&body->writer);
}
