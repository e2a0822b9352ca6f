#include "prowl/base/vector.h"

#include "prowl/base/hash.h"
#include "prowl/base/vec.h"

#include <endian.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The numbers of most lines fit in a window of 16 bytes. Where its spaces and its end lie is its shape.
enum { WINDOW = 16, SHAPES = 2 << WINDOW, LANE_DIGITS = 4, NO_BYTE = 0x80 };

// For one shape: where in the window the last four digits of each number are, and the four before them.
struct gathering {
    uint8_t digits[2][VECTOR_COLUMNS * LANE_DIGITS];
};

struct column_adder {
    struct column_rules rules;
    bool starts_line[256], in_label[256];
    uint32_t ignored[2];
    // Vectors that a loop keeps in registers. Given constants, GCC would make them anew for every line.
    char labels_by_low_half[16], zeros[16], nines[16];
    VEC(struct gathering) gatherings;
    uint16_t of_shape[SHAPES]; // 1 plus its place in `gatherings`; 0 until a regular line has had it
};

struct column_adder *column_adder_new(const struct column_rules *rules) {
    struct column_adder *adder = NEW(struct column_adder);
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
    if (adder)
        VEC_FREE(&adder->gatherings);
    free(adder);
}

enum { SHORTEST_HEAD = 16, LONGEST_HEAD = 48 };

// From LONGEST_HEAD less N on, a mask for the first N bytes.
static const int8_t keep_first[LONGEST_HEAD + 32] = {[0 ... LONGEST_HEAD - 1] = -1};

// Portable

// Eight bytes, the first in the lowest place.
static inline uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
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

// All ones for a head that needs a scope.
ALWAYS_INLINE uint64_t scope_mask(const char *head) {
    return (uint64_t)(((int64_t)' ' - (uint8_t)*head) >> 63);
}

// A shorter one would be hashed with bytes that follow it.
ALWAYS_INLINE bool is_head(const char *head, size_t length) {
    return length >= SHORTEST_HEAD + (8 & scope_mask(head)) && length <= LONGEST_HEAD;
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

ALWAYS_INLINE bool is_ignored(const struct column_adder *adder, const char *line) {
    uint32_t start;
    memcpy(&start, line, sizeof start);
    return (start == adder->ignored[0]) | (start == adder->ignored[1]);
}

// The next line, or NULL if this one is neither regular nor ignored.
ALWAYS_INLINE const char *pass_line(const struct column_adder *adder, const char *line, int64_t *sums) {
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
    for (const char *next; (next = pass_line(adder, line, sums)); line = next)
        ++*line_count;
    return line;
}

const struct vector_routines vector_portable = {find_numbered_lines, add_records, add_columns};

#ifdef __x86_64__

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

AVX2 static size_t find_numbered_lines_avx2(struct span text, uint32_t *offsets) {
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

AVX2 ALWAYS_INLINE const struct known_head *find_head_avx2(struct record_adder *adder, const char *head,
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
AVX2 static void add_records_avx2(struct record_adder *adder) {
    if (adder->numbers != 2) {
        add_records(adder);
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
            find_head_avx2(adder, head, length, adder->scope & (uint32_t)in_scope, hash);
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
    VEC_PUSH(&adder->gatherings, gathering);
    adder->of_shape[shape] = (uint16_t)adder->gatherings.count;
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

// Takes lines of known shapes, in a loop without calls, and returns the first other one and its shape.
AVX2 ALWAYS_INLINE const char *add_known_shapes(const struct column_adder *adder, const char *line,
                                                int64_t *sums, uint32_t *line_count, unsigned labels,
                                                uint64_t *shape) {
    const __m256i in_labels = load_twice(adder->labels_by_low_half), zeros = load_twice(adder->zeros),
                  nines = load_twice(adder->nines);
    const struct gathering *gatherings = adder->gatherings.items;
    __m256i low_pairs = _mm256_setzero_si256(), high_pairs = low_pairs;
    uint32_t count = 0;
    for (*shape = SHAPES; count < LINES_IN_LANES; count++) {
        __m256i bytes = load(line), values = _mm256_sub_epi8(bytes, zeros);
        uint64_t length = _tzcnt_u32(mask_of(equal(bytes, '\n'))),
                 counts = adder->starts_line[(uint8_t)*line];
        uint64_t spaces = mask_of(equal(bytes, ' '));
        uint64_t others = ~(mask_of(_mm256_cmpeq_epi8(_mm256_min_epu8(values, nines), values)) | spaces);
        uint64_t foreign =
            others & ~(uint64_t)mask_of(_mm256_cmpeq_epi8(_mm256_shuffle_epi8(in_labels, bytes), bytes));
        // An ignored line counts as an empty one, which takes no branch.
        uint64_t used = length * counts, ends = _bzhi_u64(spaces, used) | UINT64_C(1) << used;
        uint64_t numbers_at = _tzcnt_u32((uint32_t)(labels == 2 ? _blsr_u64(ends) : ends)) + 1,
                 found = ends >> numbers_at;
        if (UNLIKELY(_bzhi_u64(foreign | (spaces & spaces << 1) | others >> numbers_at << numbers_at, used) ||
                     !(counts | is_ignored(adder, line)) || length == 32 || found >= SHAPES))
            break;
        if (UNLIKELY(!adder->of_shape[found])) {
            *shape = found;
            break;
        }
        const struct gathering *gathering = &gatherings[adder->of_shape[found] - 1];
        __m256i window = _mm256_sub_epi8(load_twice(line + numbers_at), zeros);
        low_pairs = add_digit_pairs(low_pairs, window, gathering->digits[0]);
        high_pairs = add_digit_pairs(high_pairs, window, gathering->digits[1]);
        line += length + 1;
    }
    empty_lanes(sums, low_pairs, high_pairs);
    *line_count += count;
    return line;
}

// A line of another shape goes to the portable code, which also decides whether that shape is regular.
AVX2 static const char *add_columns_avx2(struct column_adder *adder, const char *line, int64_t *sums,
                                         uint32_t *line_count) {
    if (adder->rules.labels != 1 && adder->rules.labels != 2)
        return add_columns(adder, line, sums, line_count);
    for (const char *next;; line = next, ++*line_count) {
        uint64_t shape;
        line = adder->rules.labels == 1 ? add_known_shapes(adder, line, sums, line_count, 1, &shape)
                                        : add_known_shapes(adder, line, sums, line_count, 2, &shape);
        if (!(next = pass_line(adder, line, sums)))
            return line;
        if (shape < SHAPES)
            learn_shape(adder, shape);
    }
}

const struct vector_routines *vector_best(void) {
    static const struct vector_routines avx2 = {find_numbered_lines_avx2, add_records_avx2, add_columns_avx2};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &avx2 : &vector_portable;
}

#else

const struct vector_routines *vector_best(void) {
    return &vector_portable;
}

#endif
