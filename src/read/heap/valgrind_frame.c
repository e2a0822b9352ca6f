#include "prowl/read/heap/valgrind_frame.h"

#include "prowl/model/profile.h"

static bool take_line(struct span *place, uint32_t *line) {
    const char *colon = span_find_last(*place, ':');
    int64_t number;
    if (!colon || !span_to_integer(span_after(*place, colon), &number))
        return false;
    *place = span_between(place->data, colon);
    *line = known_line(number);
    return true;
}

// Both names and paths may hold parentheses, so the last pair is found by counting.
static void take_place(struct valgrind_frame *frame) {
    struct span text = frame->name;
    size_t open = text.length, depth = 0;
    if (!span_ends_with(text, ")"))
        return;
    do {
        open--;
        depth += (size_t)(text.data[open] == ')') - (text.data[open] == '(');
    } while (depth && open);
    if (!open || text.data[open - 1] != ' ')
        return;
    struct span place = span_between(text.data + open + 1, span_end(text) - 1);
    if (take_line(&place, &frame->line)) {
        take_line(&place, &frame->line); // then that was a column, as Rust's dhat writes
        frame->file = span_is(place, "???") ? SPAN("") : place;
    } else if (span_skip(&place, "in ")) {
        frame->object = place;
    } else {
        return;
    }
    frame->name.length = open - 1;
}

bool valgrind_frame_parse(struct span text, struct valgrind_frame *frame) {
    *frame = (struct valgrind_frame){.name = SPAN(""), .file = SPAN(""), .object = SPAN("")};
    if (!span_skip(&text, "0x") || !span_take_hex(&text, &frame->address) || !span_skip(&text, ":"))
        return false;
    frame->name = span_trim(text);
    take_place(frame);
    if (span_is(frame->name, "???"))
        frame->name.length = 0;
    return true;
}
