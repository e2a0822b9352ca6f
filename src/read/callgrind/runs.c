#include "prowl/read/callgrind/runs.h"

// Writes costs down as they are scanned. NULL, with nothing written, unless they are plain to the end.
ALWAYS_INLINE const char *copy_plain_costs(const char *at, size_t most, int64_t *sums,
                                           struct packed_encoder *encoder, struct position position) {
    uint8_t *out = packed_put_position(encoder, position);
    uint64_t costs[LIMIT_EVENTS];
    size_t count = 0;
    for (const char *end;
         count < most && (end = scan_number(at, &costs[count])) && costs[count] <= UINT32_MAX; at = end + 1) {
        out = packed_put_number(out, costs[count]);
        sums[count] += (int64_t)costs[count];
        count++;
        if (*end != ' ') {
            at = end;
            break;
        }
    }
    if (UNLIKELY(*at != '\n') && *(at = skip_blanks(at)) != '\n') {
        while (count--)
            sums[count] -= (int64_t)costs[count];
        return NULL;
    }
    packed_close(encoder, position, out, count);
    return at + 1;
}

ALWAYS_INLINE const char *copy_plain_lines(struct body *body, const char *line, unsigned columns) {
    struct packed_encoder *kept = packed_begin(&body->writer.places, PACKED_SELF, body_names_in_scope(body)),
                          encoder = *kept;
    if (encoder.last.address != body->state.base.address || encoder.last.line != body->state.base.line)
        return line;
    int64_t *sums = graph_self_costs(&body->writer, body->state.scope[SCOPE_FUNCTION]);
    size_t event_count = body->state.layout.event_count;
    while (encoder.out < encoder.limit && (columns || starts_costs(*line))) {
        struct position position = encoder.last;
        const char *at = scan_position(line, columns, true, &position);
        if (!at || !(at = copy_plain_costs(at, event_count, sums, &encoder, position)))
            break;
        line = at;
        body->line_count++;
    }
    *kept = encoder;
    body->state.base = encoder.last;
    return line;
}

// The biggest files get a loop of their own.
const char *run_write_lines(struct body *body, const char *line) {
    unsigned columns = body->state.layout.positions;
    if (columns == (POSITION_ADDRESS | POSITION_LINE))
        return copy_plain_lines(body, line, POSITION_ADDRESS | POSITION_LINE);
    return copy_plain_lines(body, line, columns);
}

const char *run_add_lines(struct body *body, const char *line) {
    if (!body->adder) {
        struct layout layout = body->state.layout;
        body->adder = column_adder_new(&(struct column_rules){"0123456789+-*",
                                                              POSITION_BYTES,
                                                              {"jump", "jcnd"},
                                                              (unsigned)__builtin_popcount(layout.positions),
                                                              layout.event_count});
    }
    int64_t *sums = graph_self_costs(&body->writer, body->state.scope[SCOPE_FUNCTION]);
    return vector_best()->add_columns(body->adder, line, sums, &body->line_count);
}

const char *run_add_records(struct body *body, const char *line) {
    struct repeated taken =
        repeats_take(&body->repeats, &body->sums, line, body->state.scope[SCOPE_FUNCTION]);
    if (taken.last == NO_ID)
        return line;
    // Leaves the state as the parser would have.
    struct body_state *state = &body->state;
    const struct summed_site *sites = body->sums.sites.items, *last = &sites[taken.last];
    if (taken.last_block != NO_ID) {
        state->scope[SCOPE_FUNCTION] = last->names.function;
        state->scope[SCOPE_FUNCTION_FILE] = state->scope[SCOPE_FILE] = last->names.file;
        state->base = sites[taken.last_block].position;
        state->base_unknown = false;
    }
    state->scope[SCOPE_CALLEE] = last->kind == PACKED_CALL ? last->names.target : SCOPE_UNKNOWN_FUNCTION;
    body->line_count += taken.line_count;
    return taken.end;
}
