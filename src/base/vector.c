#include "prowl/base/vector.h"

#include "prowl/base/hash.h"
#include "prowl/base/vector_avx2.h"

#include <stdlib.h>

struct column_adder *column_adder_new(const struct column_rules *rules) {
    struct column_adder *adder =
        memset(alloc_block(sizeof *adder), 0, offsetof(struct column_adder, gatherings));
    adder->rules = *rules;
    for (char byte = 1; byte < 0x7f; byte++) {
        adder->starts_line[(int)byte] = strchr(rules->first_bytes, byte);
        adder->in_label[(int)byte] = is_digit(byte) || strchr(rules->label_bytes, byte);
    }
    memset(adder->labels_by_low_half, ' ', sizeof adder->labels_by_low_half);
    for (const char *byte = rules->label_bytes; *byte; byte++)
        adder->labels_by_low_half[*byte % 16] = *byte;
    memset(adder->zeros, '0', sizeof adder->zeros);
    memset(adder->nines, 9, sizeof adder->nines);
    for (size_t i = 0; i < COUNT_OF(adder->ignored); i++)
        memcpy(&adder->ignored[i], rules->ignored[i], sizeof *adder->ignored);
    return adder;
}

void column_adder_free(struct column_adder *adder) {
    free(adder);
}

// A bit at the top of each byte that is at least `low` and at most `high`, which are ASCII.
static inline uint64_t bytes_between(const char *at, unsigned low, unsigned high) {
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word = word_at(at), ascii = word & ones * 0x7f;
    return (ascii + ones * (0x80 - low)) & ~(ascii + ones * (0x7f - high)) & ~word & ones * 0x80;
}

static size_t find_numbered_lines(struct span text, uint32_t *offsets) {
    uint32_t *out = offsets;
    for (uint32_t at = 0; at < text.length; at += 8) {
        uint64_t found =
            bytes_between(text.data + at, '\n', '\n') & bytes_between(text.data + at + 1, '0', '9');
        // A word seldom holds two, so the first is written without asking.
        *out = at + 1 + (uint32_t)__builtin_ctzll(found | UINT64_C(1) << 63) / 8;
        out += found != 0;
        while (UNLIKELY(found &= found - 1))
            *out++ = at + 1 + (uint32_t)__builtin_ctzll(found) / 8;
    }
    return (size_t)(out - offsets);
}

// Takes up to 8 digits, without a branch on how many. False if there is none.
ALWAYS_INLINE bool take_digits(const char **at, uint32_t *number) {
    uint64_t others = bytes_between(*at, '0', '9') ^ UINT64_MAX / 255 * 0x80;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    uint64_t word =
        (word_at(*at) << ((64 - 8 * count) % 64) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * (10 << 8 | 1) >> 8;
    word = (word & UINT64_C(0x00ff00ff00ff00ff)) * (100 << 16 | 1) >> 16;
    *number = (uint32_t)((word & UINT64_C(0x0000ffff0000ffff)) * (UINT64_C(10000) << 32 | 1) >> 32);
    *at += count;
    return count;
}

// What follows the record, or NULL if its numbers are not as they should be.
ALWAYS_INLINE const char *take_numbers(const char *at, unsigned count, uint32_t numbers[2]) {
    if (!take_digits(&at, &numbers[0]) || (count == 2 && (*at++ != ' ' || !take_digits(&at, &numbers[1]))))
        return NULL;
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

ALWAYS_INLINE bool is_same_head(const struct known_head *a, const struct known_head *b) {
    return a->length == b->length && a->within == b->within &&
           memcmp(a->first, b->first, sizeof a->first) == 0 && memcmp(a->last, b->last, sizeof a->last) == 0;
}

// NULL if it is unknown.
ALWAYS_INLINE const struct known_head *find_head(struct record_adder *adder, size_t length) {
    const char *head = adder->record;
    uint64_t in_scope = scope_mask(head);
    // Most of what tells heads apart is in these bytes.
    uint64_t hash = hash_mix(word_at(head + 8) * 31 + (word_at(head + 16) & in_scope) * 8191 +
                                 (adder->scope_hash & in_scope),
                             word_at(head + length - 8));
    adder->scope_hash = in_scope ? adder->scope_hash : (uint32_t)hash;
    struct known_head wanted = {
        .within = adder->scope & (uint32_t)in_scope, .length = length & 0xff, .hash = hash & 0xffffff};
    for (size_t i = 0; i < sizeof wanted.first; i++)
        wanted.first[i] = (char)(head[i] & keep_first[LONGEST_HEAD - length + i]);
    memcpy(wanted.last, head + length - sizeof wanted.last, sizeof wanted.last);
    while (adder->heads[hash &= adder->mask].length && !is_same_head(&adder->heads[hash], &wanted))
        hash++;
    if (adder->heads[hash].length)
        return &adder->heads[hash];
    wanted.length = 0;
    *(adder->unknown = &adder->heads[hash]) = wanted;
    adder->unknown_length = (uint8_t)length;
    return NULL;
}

static void add_records(struct record_adder *adder) {
    for (; adder->offsets != adder->offsets_end; adder->offsets++) {
        const char *at = adder->text + *adder->offsets;
        while (is_digit(*at++))
            continue;
        size_t length = (size_t)(at - adder->record);
        const struct known_head *known = is_head(adder->record, length) ? find_head(adder, length) : NULL;
        uint32_t numbers[2] = {0};
        if (!known || !(at = take_numbers(at, adder->numbers, numbers)))
            return;
        bool in_scope = scope_mask(adder->record);
        int64_t *row = adder->rows + (size_t)known->row * (1 + adder->numbers);
        row[0] += in_scope;
        row[1] += numbers[0];
        row[adder->numbers] += numbers[1];
        adder->added[known->row] = true;
        adder->scope = known->scope;
        adder->last = known;
        adder->last_opener = in_scope ? adder->last_opener : known;
        adder->record = at;
    }
}

// The next line, or NULL, with nothing added, if this one is irregular.
ALWAYS_INLINE const char *add_line(const struct column_adder *adder, const char *at, int64_t *sums) {
    for (unsigned i = 0; i < adder->rules.labels && adder->in_label[(uint8_t)*at]; i++) {
        while (adder->in_label[(uint8_t)*at])
            at++;
        if (*at == ' ')
            at++;
    }
    const char *numbers = at;
    size_t count = 0;
    for (bool fits = true; fits && is_digit(*at) && count < adder->rules.numbers;) {
        const char *first = at;
        uint64_t value = 0;
        for (; is_digit(*at); at++)
            value = value * 10 + (uint64_t)(*at - '0');
        fits = at - first <= VECTOR_MOST_DIGITS;
        if (fits)
            sums[count++] += (int64_t)value;
        at = fits ? at + (*at == ' ') : first;
    }
    at += *at == '\r';
    if (*at == '\n')
        return at + 1;
    for (size_t i = 0; i < count; i++) {
        char *end;
        sums[i] -= strtoll(numbers, &end, 10);
        numbers = end;
    }
    return NULL;
}

const char *column_adder_pass_line(const struct column_adder *adder, const char *line, int64_t *sums) {
    if (adder->starts_line[(uint8_t)*line])
        return add_line(adder, line, sums);
    if (!is_ignored(adder, line))
        return NULL;
    while (*line != '\n')
        line++;
    return line + 1;
}

static const char *add_columns(struct column_adder *adder, const char *line, int64_t *sums,
                               uint32_t *line_count) {
    for (const char *next; (next = column_adder_pass_line(adder, line, sums)); line = next)
        ++*line_count;
    return line;
}

const struct vector_routines vector_portable = {find_numbered_lines, add_records, add_columns};

const struct vector_routines *vector_best(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &vector_avx2;
#endif
    return &vector_portable;
}
