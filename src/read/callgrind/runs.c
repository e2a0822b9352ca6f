// Valgrind's files are mostly runs of self costs, which are taken here with their state in registers.
#include "prowl/read/callgrind/body.h"

// Writes costs down as they are scanned. NULL, with nothing written, unless they are plain to the end.
ALWAYS_INLINE const char *copy_plain_costs(struct body *body, const char *at, struct packed_encoder *encoder,
                                           struct position position) {
    uint8_t *out = packed_put_position(encoder, position);
    int64_t costs[LIMIT_EVENTS];
    size_t count = 0, most = body->state.layout.event_count;
    for (const char *end; is_digit(*at) && count < most && (end = scan_cost(at, &costs[count]));
         at = end + 1) {
        out = packed_put_value(&body->writer, PACKED_SELF, out, count, costs[count]);
        count++;
        if (*end != ' ') {
            at = end;
            break;
        }
    }
    if (UNLIKELY(*at != '\n') && *(at = skip_blanks(at)) != '\n') {
        packed_abandon(&body->writer, costs, count);
        return NULL;
    }
    packed_close(encoder, position, out, count);
    return at + 1;
}

ALWAYS_INLINE const char *copy_plain_lines(struct body *body, const char *line, unsigned columns) {
    struct packed_encoder *kept = packed_begin(&body->writer, PACKED_SELF, body_names_in_scope(body)),
                          encoder = *kept;
    if (encoder.last.address != body->state.base.address || encoder.last.line != body->state.base.line)
        return line;
    while (encoder.out < encoder.limit && (columns || starts_costs(*line))) {
        struct position position = encoder.last;
        const char *at = scan_position(line, columns, true, &position);
        if (!at || !(at = copy_plain_costs(body, at, &encoder, position)))
            break;
        line = at;
        body->line_count++;
    }
    *kept = encoder;
    body->state.base = encoder.last;
    return line;
}

// The biggest files get a loop of their own.
const char *body_parse_run(struct body *body, const char *line) {
    unsigned columns = body->state.layout.positions;
    if (columns == (POSITION_ADDRESS | POSITION_LINE))
        return copy_plain_lines(body, line, POSITION_ADDRESS | POSITION_LINE);
    return copy_plain_lines(body, line, columns);
}
