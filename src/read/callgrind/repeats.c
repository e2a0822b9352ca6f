#include "prowl/read/callgrind/repeats.h"

#include "prowl/base/vector.h"
#include "prowl/read/callgrind/scan.h"

// Both kinds of record have four lines. The table of heads is kept sparse, so that a probe seldom goes on.
enum {
    RUN_BYTES = 16,
    LONGEST_HEAD = 3 * RUN_BYTES,
    RECORD_LINES = 4,
    SPARSENESS = 4,
    MOST_SPARSE = 1 << 12
};

void repeats_begin(struct repeats *repeats, struct span text) {
    VEC_RESERVE(&repeats->cost_lines, text.length / 2 + VECTOR_PADDING);
    repeats->cost_lines.count = vector_best()->find_numbered_lines(text, repeats->cost_lines.items);
    repeats->text = text.data;
    repeats->next_cost_line = 0;
}

// Empty if it is too short or too long. The position, and the byte after it, are part of it.
ALWAYS_INLINE struct span head_of(const char *record, const char *cost_line) {
    size_t length = (size_t)(cost_line - record) + scan_count_digits(scan_word(cost_line)) + 1;
    return (struct span){record, length >= RUN_BYTES && length <= LONGEST_HEAD ? length : 0};
}

ALWAYS_INLINE const char *run_of(struct span head, size_t run) {
    return head.data + MIN(run * RUN_BYTES, head.length - RUN_BYTES);
}

// All ones for a call, whose meaning depends on its block; a block starts with an empty line.
ALWAYS_INLINE uint64_t call_mask(struct span head) {
    return -(uint64_t)(*head.data > ' ');
}

// The ids are in the first three words, and the line in the last.
ALWAYS_INLINE uint64_t hash_head(struct span head, uint64_t block_hash) {
    return scan_word(head.data) * UINT64_C(0x9e3779b97f4a7c15) +
           scan_word(head.data + 8) * UINT64_C(0xd1342543de82ef95) +
           scan_word(run_of(head, 1)) * UINT64_C(0xc2b2ae3d27d4eb4f) +
           scan_word(span_end(head) - 8) * UINT64_C(0xff51afd7ed558ccd) + (block_hash * 3 & call_mask(head));
}

ALWAYS_INLINE uint64_t difference(const char *a, const char *b) {
    return (scan_word(a) ^ scan_word(b)) | (scan_word(a + 8) ^ scan_word(b + 8));
}

// Products mix upwards and an index looks at the low bits, hence the swap.
ALWAYS_INLINE const struct known_head *find_head(const struct repeats *repeats, struct span head,
                                                 uint64_t hash, uint64_t function_and_file) {
    struct hash_probe probe = hash_index_probe(&repeats->index, __builtin_bswap64(hash));
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;) {
        const struct known_head *known = &repeats->heads.items[id];
        if (!(difference(known->text[0], head.data) | difference(known->text[1], run_of(head, 1)) |
              difference(known->text[2], span_end(head) - RUN_BYTES) | (known->length ^ head.length) |
              ((known->function_and_file ^ function_and_file) & call_mask(head))))
            return known;
    }
    return NULL;
}

// The next line, or NULL unless there are `count` short numbers with single spaces between.
ALWAYS_INLINE const char *take_costs(const char *at, size_t count, int64_t *costs) {
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY((i && *at++ != ' ') || !(at = scan_short_number(at, &costs[i]))))
            return NULL;
    }
    if (UNLIKELY(*at != '\n'))
        return at[0] == '\r' && at[1] == '\n' ? at + 2 : NULL;
    return at + 1;
}

ALWAYS_INLINE struct repeated take_records(struct repeats *repeats, struct sums *sums, const char *record,
                                           uint64_t function_and_file, size_t event_count) {
    const struct repeats known_heads = *repeats;
    const uint32_t *first = known_heads.cost_lines.items + known_heads.next_cost_line, *cost_line = first;
    const uint32_t *end = known_heads.cost_lines.items + known_heads.cost_lines.count;
    struct sums added_to = *sums;
    added_to.event_count = event_count;
    uint64_t block_hash = repeats->block_hash;
    uint32_t last_block = NO_ID, last = NO_ID;
    for (; cost_line != end; cost_line++) {
        struct span head = head_of(record, known_heads.text + *cost_line);
        if (UNLIKELY(!head.length))
            break;
        uint64_t hash = hash_head(head, block_hash), is_call = call_mask(head);
        block_hash = (block_hash & is_call) | (hash & ~is_call);
        const struct known_head *known = find_head(&known_heads, head, hash, function_and_file);
        int64_t costs[REPEATS_MOST_EVENTS];
        const char *next = take_costs(span_end(head), event_count, costs);
        if (UNLIKELY(!known || !next))
            break;
        int64_t *values = sums_at(&added_to, last = known->site);
        values[COLUMN_CALLS] -= (int64_t)is_call;
        for (size_t i = 0; i < event_count; i++)
            checked_add(&values[COLUMN_COSTS + i], costs[i], &sums->marks.overflowed);
        last_block = (last_block & (uint32_t)is_call) | (last & ~(uint32_t)is_call);
        function_and_file = known->function_and_file;
        record = next;
    }
    sums->added.count = added_to.added.count;
    repeats->block_hash = block_hash;
    repeats->next_cost_line += (size_t)(cost_line - first);
    return (struct repeated){record, (uint32_t)(cost_line - first) * RECORD_LINES, last_block, last};
}

struct repeated repeats_take(struct repeats *repeats, struct sums *sums, const char *record,
                             struct packed_names in) {
    while (repeats->next_cost_line < repeats->cost_lines.count &&
           repeats->text + repeats->cost_lines.items[repeats->next_cost_line] < record)
        repeats->next_cost_line++;
    uint64_t function_and_file = id_pair(in.function, in.file);
    return sums->event_count == 1
               ? take_records(repeats, sums, record, function_and_file, 1)
               : take_records(repeats, sums, record, function_and_file, REPEATS_MOST_EVENTS);
}

// Whether its meaning is all in its own text and the function in force.
static bool is_self_contained(struct span head) {
    struct span first = span_take_line(&head), second = span_take_line(&head), third = span_take_line(&head);
    bool is_block = !first.length && span_starts_with(second, "fl=") && span_starts_with(third, "fn=");
    bool is_call = span_starts_with(first, "cfl=") && span_starts_with(second, "cfn=") &&
                   span_starts_with(third, "calls=1 ");
    return (is_block || is_call) && head.length > 1 && is_digit(*head.data) && span_ends_with(head, " ");
}

void repeats_learn(struct repeats *repeats, const struct sums *sums, struct span record, uint32_t site) {
    if (repeats->next_cost_line == repeats->cost_lines.count)
        return;
    struct span head =
        head_of(record.data, repeats->text + repeats->cost_lines.items[repeats->next_cost_line]);
    if (!head.length || head.length > record.length || !is_self_contained(head))
        return;
    struct packed_names names = sums->sites.items[site].names;
    struct known_head learnt = {
        .function_and_file = id_pair(names.function, names.file), site, (uint32_t)head.length};
    uint64_t hash = hash_head(head, repeats->block_hash);
    if (find_head(repeats, head, hash, learnt.function_and_file))
        return;
    for (size_t run = 0; run < COUNT_OF(learnt.text); run++)
        memcpy(learnt.text[run], run_of(head, run), RUN_BYTES);
    hash_index_reserve(&repeats->index, MIN(SPARSENESS * (repeats->heads.count + 1), MOST_SPARSE));
    hash_index_add(&repeats->index, __builtin_bswap64(hash), (uint32_t)repeats->heads.count);
    VEC_PUSH(&repeats->heads, learnt);
}

void repeats_forget(struct repeats *repeats) {
    repeats->heads.count = 0;
    hash_index_free(&repeats->index);
}

void repeats_free(struct repeats *repeats) {
    repeats_forget(repeats);
    VEC_FREE(&repeats->heads);
    VEC_FREE(&repeats->cost_lines);
}
