#include "prowl/base/vector_avx2.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,sse4.2")))

AVX2 ALWAYS_INLINE __m256i load(const void *at) {
    return _mm256_loadu_si256(at);
}

AVX2 ALWAYS_INLINE uint32_t mask_of(__m256i bytes) {
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

AVX2 ALWAYS_INLINE __m256i equal(__m256i bytes, char byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

// Adding moves the digits to the top of the signed range.
AVX2 ALWAYS_INLINE __m256i digits(__m256i bytes) {
    return _mm256_cmpgt_epi8(_mm256_add_epi8(bytes, _mm256_set1_epi8(INT8_MAX - '9')),
                             _mm256_set1_epi8(INT8_MAX - 10));
}

AVX2 ALWAYS_INLINE uint64_t newlines_before_digits(const char *at) {
    return mask_of(_mm256_and_si256(equal(load(at), '\n'), digits(load(at + 1))));
}

AVX2 static size_t find_numbered_lines(struct span text, uint32_t *offsets) {
    uint32_t *out = offsets;
    for (uint32_t at = 0; at < text.length; at += 64) {
        uint64_t found = newlines_before_digits(text.data + at) | newlines_before_digits(text.data + at + 32)
                                                                      << 32;
        uint32_t *end = out + __builtin_popcountll(found);
        // Three are written whether there are so many or not, since that is what can't be predicted.
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++, found = _blsr_u64(found))
                *out++ = at + 1 + (uint32_t)_tzcnt_u64(found);
        } while (found);
        out = end;
    }
    return (size_t)(out - offsets);
}

AVX2 ALWAYS_INLINE __m128i load_half(const void *at) {
    return _mm_loadu_si128(at);
}

AVX2 ALWAYS_INLINE __m128i load_words(const void *low, const void *high) {
    return _mm_castps_si128(_mm_loadh_pi(_mm_castsi128_ps(_mm_loadl_epi64(low)), high));
}

// Two numbers, given where each ends and one less than its length.
AVX2 ALWAYS_INLINE __m128i numbers_of(const char *first_end, size_t first_more, const char *second_end,
                                      size_t second_more) {
    static const uint8_t keep_last[16] = {[7 ... 15] = 15};
    __m128i both = _mm_and_si128(load_words(first_end - 8, second_end - 8),
                                 load_words(keep_last + first_more, keep_last + second_more));
    both =
        _mm_madd_epi16(_mm_maddubs_epi16(both, _mm_set1_epi16(1 << 8 | 10)), _mm_set1_epi32(1 << 16 | 100));
    return _mm_add_epi64(_mm_mul_epu32(both, _mm_set1_epi64x(10000)), _mm_srli_epi64(both, 32));
}

AVX2 ALWAYS_INLINE const struct known_head *find_head(struct record_adder *adder, const char *head,
                                                      size_t length, uint32_t within, size_t hash) {
    __m256i first = _mm256_and_si256(load(head), load(keep_first + LONGEST_HEAD - length));
    __m128i last = load_half(head + length - 16);
    for (size_t slot = hash;; slot++) {
        struct known_head *known = &adder->heads[slot & adder->mask];
        __m256i difference =
            _mm256_or_si256(_mm256_xor_si256(first, load(known->first)),
                            _mm256_zextsi128_si256(_mm_xor_si128(last, load_half(known->last))));
        if (!UNLIKELY(!_mm256_testz_si256(difference, difference) || known->length != length ||
                      known->within != within))
            return known;
        if (known->length)
            continue;
        *known = (struct known_head){.within = within, .hash = hash & 0xffffff};
        _mm256_storeu_si256((void *)known->first, first);
        _mm_storeu_si128((void *)known->last, last);
        adder->unknown = known;
        adder->unknown_length = (uint8_t)length;
        return NULL;
    }
}

// No address depends on the table, so the look-ups of several records overlap.
AVX2 static void add_records(struct record_adder *adder) {
    if (adder->numbers != 2) {
        vector_portable.add_records(adder);
        return;
    }
    const char *head = adder->record;
    const uint32_t *offset = adder->offsets;
    for (; offset != adder->offsets_end; offset++) {
        const char *line = adder->text + *offset;
        uint64_t ends = ~(uint64_t)mask_of(digits(load(line))), label = _tzcnt_u64(ends);
        size_t length = (size_t)(line + label + 1 - head);
        if (UNLIKELY(!is_head(head, length)))
            break;
        uint64_t in_scope = scope_mask(head);
        uint64_t hash = _mm_crc32_u64(_mm_crc32_u64(0, word_at(head + 8)), word_at(line + label - 7));
        hash = _mm_crc32_u64(hash, (word_at(head + 16) ^ adder->scope_hash) & in_scope);
        adder->scope_hash ^= (uint32_t)((adder->scope_hash ^ hash) & ~in_scope);
        const struct known_head *known =
            find_head(adder, head, length, adder->scope & (uint32_t)in_scope, hash);
        uint64_t first = _tzcnt_u64(ends = _blsr_u64(ends)), second = _tzcnt_u64(_blsr_u64(ends));
        size_t first_more = first - label - 2, second_more = second - first - 2;
        const char *next = line + second + 1;
        if (UNLIKELY(!known || (first_more | second_more) >= 8 || line[first] != ' ') ||
            (UNLIKELY(next[-1] != '\n') && (next[-1] != '\r' || *next++ != '\n')))
            break;
        size_t id = known->row;
        int64_t *row = adder->rows + 3 * id;
        _mm_storeu_si128((void *)(row + 1),
                         _mm_add_epi64(load_half(row + 1),
                                       numbers_of(line + first, first_more, line + second, second_more)));
        row[0] -= (int64_t)in_scope;
        adder->added[id] = true;
        adder->scope = known->scope;
        adder->last = known;
        const struct known_head *unused;
        *(in_scope ? &unused : &adder->last_opener) = known;
        head = next;
    }
    adder->record = head;
    adder->offsets = offset;
}

// Only for the shape of a regular line.
static void learn_shape(struct column_adder *adder, uint64_t shape) {
    struct gathering gathering;
    memset(&gathering, NO_BYTE, sizeof gathering);
    int start = 0, column = 0;
    for (uint64_t ends = shape; ends; ends &= ends - 1, column++) {
        int end = __builtin_ctzll(ends);
        if (end - start > 2 * LANE_DIGITS)
            return;
        for (int place = 0; place < end - start; place++)
            gathering.digits[place / LANE_DIGITS][(column + 1) * LANE_DIGITS - 1 - place % LANE_DIGITS] =
                (uint8_t)(end - 1 - place);
        start = end + 1;
    }
    adder->of_shape[shape] = ++adder->shape_count;
    adder->gatherings[adder->shape_count] = gathering;
}

AVX2 ALWAYS_INLINE __m256i load_twice(const void *at) {
    return _mm256_broadcastsi128_si256(load_half(at));
}

// Pairs of digits are summed in 16 bits, which hold this many lines.
enum { LINES_IN_LANES = INT16_MAX / 99 };

AVX2 ALWAYS_INLINE __m256i add_digit_pairs(__m256i pairs, __m256i window, const uint8_t *gathering) {
    __m256i gathered = _mm256_shuffle_epi8(window, load(gathering));
    return _mm256_add_epi16(pairs, _mm256_maddubs_epi16(gathered, _mm256_set1_epi16(1 << 8 | 10)));
}

AVX2 ALWAYS_INLINE void add_lanes(int64_t *sums, __m128i low, __m128i high) {
    __m256i added = _mm256_add_epi64(
        _mm256_cvtepu32_epi64(low), _mm256_mul_epu32(_mm256_cvtepu32_epi64(high), _mm256_set1_epi64x(10000)));
    _mm256_storeu_si256((__m256i *)sums, _mm256_add_epi64(load(sums), added));
}

AVX2 ALWAYS_INLINE void empty_lanes(int64_t *sums, __m256i low_pairs, __m256i high_pairs) {
    const __m256i hundreds = _mm256_set1_epi32(1 << 16 | 100);
    __m256i low = _mm256_madd_epi16(low_pairs, hundreds), high = _mm256_madd_epi16(high_pairs, hundreds);
    add_lanes(sums, _mm256_castsi256_si128(low), _mm256_castsi256_si128(high));
    add_lanes(sums + 4, _mm256_extracti128_si256(low, 1), _mm256_extracti128_si256(high, 1));
}

// What the loop below keeps in registers.
struct lanes {
    __m256i in_labels, zeros, nines;
    __m256i low_pairs, high_pairs;
};

// False unless the line's shape is known; `shape` is then set if it has one.
AVX2 ALWAYS_INLINE bool add_known_shape(const struct column_adder *adder, struct lanes *lanes,
                                        const char *line, uint64_t length, unsigned labels, uint64_t *shape) {
    if (UNLIKELY(length >= 32))
        return false;
    if (UNLIKELY(!adder->starts_line[(uint8_t)*line]))
        return is_ignored(adder, line);
    __m256i bytes = load(line), values = _mm256_sub_epi8(bytes, lanes->zeros);
    uint64_t spaces = mask_of(equal(bytes, ' '));
    uint64_t others = ~(mask_of(_mm256_cmpeq_epi8(_mm256_min_epu8(values, lanes->nines), values)) | spaces);
    uint64_t foreign =
        others & ~(uint64_t)mask_of(_mm256_cmpeq_epi8(_mm256_shuffle_epi8(lanes->in_labels, bytes), bytes));
    uint64_t ends = _bzhi_u64(spaces, length) | UINT64_C(1) << length;
    uint64_t numbers_at = _tzcnt_u32((uint32_t)(labels == 2 ? _blsr_u64(ends) : ends)) + 1,
             found = ends >> numbers_at;
    if (UNLIKELY(_bzhi_u64(foreign | (spaces & spaces << 1), length) |
                 _bzhi_u64(others, length) >> numbers_at | found / SHAPES))
        return false;
    if (UNLIKELY(!adder->of_shape[found])) {
        *shape = found;
        return false;
    }
    const struct gathering *gathering = &adder->gatherings[adder->of_shape[found]];
    __m256i window = _mm256_sub_epi8(load_twice(line + numbers_at), lanes->zeros);
    lanes->low_pairs = add_digit_pairs(lanes->low_pairs, window, gathering->digits[0]);
    lanes->high_pairs = add_digit_pairs(lanes->high_pairs, window, gathering->digits[1]);
    return true;
}

// Takes lines of known shapes, in a loop without calls, and returns the first other one. Each search for
// newlines must wait for the one before, so it serves three lines.
AVX2 ALWAYS_INLINE const char *add_known_shapes(const struct column_adder *adder, const char *line,
                                                int64_t *sums, uint32_t *line_count, unsigned labels,
                                                uint64_t *shape) {
    struct lanes lanes = {load_twice(adder->labels_by_low_half), load_twice(adder->zeros),
                          load_twice(adder->nines), _mm256_setzero_si256(), _mm256_setzero_si256()};
    uint32_t count = 0;
    *shape = SHAPES;
    for (bool known = true; known && count + 3 <= LINES_IN_LANES;) {
        uint64_t newlines = mask_of(equal(load(line), '\n')) | (uint64_t)mask_of(equal(load(line + 32), '\n'))
                                                                   << 32;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++, count++) {
            uint64_t length = _tzcnt_u64(newlines);
            if (!(known = add_known_shape(adder, &lanes, line, length, labels, shape)))
                break;
            line += length + 1;
            newlines >>= length + 1;
        }
    }
    empty_lanes(sums, lanes.low_pairs, lanes.high_pairs);
    *line_count += count;
    return line;
}

// A line of another shape goes to the portable code, which also decides whether that shape is regular.
AVX2 static const char *add_columns(struct column_adder *adder, const char *line, int64_t *sums,
                                    uint32_t *line_count) {
    if (adder->rules.labels != 1 && adder->rules.labels != 2)
        return vector_portable.add_columns(adder, line, sums, line_count);
    for (const char *next;; line = next, ++*line_count) {
        uint64_t shape;
        line = adder->rules.labels == 1 ? add_known_shapes(adder, line, sums, line_count, 1, &shape)
                                        : add_known_shapes(adder, line, sums, line_count, 2, &shape);
        if (!(next = column_adder_pass_line(adder, line, sums)))
            return line;
        if (shape < SHAPES)
            learn_shape(adder, shape);
    }
}

const struct vector_routines vector_avx2 = {find_numbered_lines, add_records, add_columns};

#endif
