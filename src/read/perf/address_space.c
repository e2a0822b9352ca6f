#include "prowl/read/perf/address_space.h"

#include <string.h>

static size_t first_ending_after(const struct address_space *space, uint64_t address) {
    size_t low = 0;
    for (size_t high = space->mappings.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (space->mappings.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void address_space_add(struct address_space *space, struct mapping mapping) {
    if (mapping.start >= mapping.end)
        return;
    size_t first = first_ending_after(space, mapping.start), after = first, count = 0;
    while (after < space->mappings.count && space->mappings.items[after].start < mapping.end)
        after++;
    struct mapping pieces[3];
    if (first < after && space->mappings.items[first].start < mapping.start) {
        pieces[count] = space->mappings.items[first];
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (first < after && space->mappings.items[after - 1].end > mapping.end) {
        pieces[count] = space->mappings.items[after - 1];
        pieces[count].offset += mapping.end - pieces[count].start;
        pieces[count++].start = mapping.end;
    }
    size_t later = space->mappings.count - after;
    VEC_RESERVE(&space->mappings, first + count + later);
    memmove(space->mappings.items + first + count, space->mappings.items + after, later * sizeof mapping);
    memcpy(space->mappings.items + first, pieces, count * sizeof mapping);
    space->mappings.count = first + count + later;
}

const struct mapping *address_space_find(const struct address_space *space, uint64_t address) {
    size_t at = first_ending_after(space, address);
    return at < space->mappings.count && space->mappings.items[at].start <= address
               ? &space->mappings.items[at]
               : NULL;
}

bool maps_line_parse(struct span line, struct maps_line *parsed) {
    struct mapping *mapping = &parsed->mapping;
    if (!span_take_hex(&line, &mapping->start) || !span_skip(&line, "-") ||
        !span_take_hex(&line, &mapping->end))
        return false;
    parsed->is_code = span_find(span_take_word(&line), "x");
    struct span offset = span_take_word(&line);
    span_take_word(&line);
    span_take_word(&line);
    parsed->path = span_trim(line);
    return span_take_hex(&offset, &mapping->offset);
}
