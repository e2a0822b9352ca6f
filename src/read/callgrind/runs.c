// Valgrind's files are mostly runs of self costs, which are taken here with their state in registers.
#include "prowl/read/callgrind/body.h"

// Writes costs down as they are scanned. NULL, with nothing written, unless they are plain to the end.
ALWAYS_INLINE const char *copy_plain_costs(struct body *body, const char *at, struct fact_pen *pen,
                                           struct position position) {
    uint8_t *out = fact_put_position(pen, position);
    int64_t costs[LIMIT_EVENTS];
    size_t count = 0, most = body->state.layout.event_count;
    for (const char *end; is_digit(*at) && count < most && (end = scan_cost(at, &costs[count]));
         at = end + 1) {
        out = fact_put_value(&body->writer, FACT_SELF, out, count, costs[count]);
        count++;
        if (*end != ' ') {
            at = end;
            break;
        }
    }
    if (UNLIKELY(*at != '\n') && *(at = skip_blanks(at)) != '\n') {
        fact_abandon(&body->writer, costs, count);
        return NULL;
    }
    fact_close(pen, position, out, count);
    return at + 1;
}

ALWAYS_INLINE const char *copy_plain_lines(struct body *body, const char *line, unsigned columns) {
    struct fact_pen *kept = facts_begin(&body->writer, FACT_SELF, body_names_in_scope(body)), pen = *kept;
    if (pen.last.address != body->state.base.address || pen.last.line != body->state.base.line)
        return line;
    while (pen.out < pen.limit && (columns || starts_costs(*line))) {
        struct position position = pen.last;
        const char *at = scan_position(line, columns, true, &position);
        if (!at || !(at = copy_plain_costs(body, at, &pen, position)))
            break;
        line = at;
        body->line_count++;
    }
    *kept = pen;
    body->state.base = pen.last;
    return line;
}

// The biggest files get a loop of their own.
const char *body_parse_run(struct body *body, const char *line) {
    unsigned columns = body->state.layout.positions;
    if (columns == (POSITION_ADDRESS | POSITION_LINE))
        return copy_plain_lines(body, line, POSITION_ADDRESS | POSITION_LINE);
    return copy_plain_lines(body, line, columns);
}
