#include "prowl/base/vector.h"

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
    uint8_t labels_by_low_half[16]; // a bit for each high half that makes a byte of a label, or a space
    VEC(struct gathering) gatherings;
    uint16_t of_shape[SHAPES]; // 1 plus its place in `gatherings`; 0 until a regular line has had it
};

struct column_adder *column_adder_new(const struct column_rules *rules) {
    struct column_adder *adder = NEW(struct column_adder);
    adder->rules = *rules;
    for (char byte = 1; byte < 0x7f; byte++) {
        adder->starts_line[(int)byte] = strchr(rules->first_bytes, byte);
        adder->in_label[(int)byte] = is_digit(byte) || strchr(rules->label_bytes, byte);
        if (adder->in_label[(int)byte] || byte == ' ')
            adder->labels_by_low_half[byte % 16] |= (uint8_t)(1 << byte / 16);
    }
    return adder;
}

void column_adder_free(struct column_adder *adder) {
    if (adder)
        VEC_FREE(&adder->gatherings);
    free(adder);
}

// Portable

// A bit at the top of each byte that is at least `low` and at most `high`, which are ASCII.
static inline uint64_t bytes_between(const char *at, unsigned low, unsigned high) {
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = le64toh(word);
    uint64_t ascii = word & ones * 0x7f;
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
    return memcmp(line, adder->rules.ignored[0], 4) == 0 || memcmp(line, adder->rules.ignored[1], 4) == 0;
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

const struct vector_routines vector_portable = {find_numbered_lines, add_columns};

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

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

// SHAPES if the line is too long for one, or has a byte out of place.
AVX2 ALWAYS_INLINE uint64_t shape_of(__m256i bytes, uint32_t length, __m256i labels_by_low_half,
                                     unsigned labels, uint32_t *numbers_at) {
    const __m256i high_bits = _mm256_set1_epi64x((int64_t)UINT64_C(0x8040201008040201));
    __m256i high_halves = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(15));
    __m256i allowed = _mm256_and_si256(_mm256_shuffle_epi8(labels_by_low_half, bytes),
                                       _mm256_shuffle_epi8(high_bits, high_halves));
    uint32_t spaces = mask_of(equal(bytes, ' '));
    uint64_t ends = _bzhi_u32(spaces, length) | UINT64_C(1) << length;
    *numbers_at = _tzcnt_u32(labels == 2 ? _blsr_u32((uint32_t)ends) : (uint32_t)ends) + 1;
    uint64_t misplaced = _bzhi_u32(mask_of(equal(allowed, 0)) | (spaces & spaces << 1), length) |
                         (uint64_t)_bzhi_u32(~(mask_of(digits(bytes)) | spaces), length) >> *numbers_at |
                         length / 32;
    return UNLIKELY(misplaced) ? SHAPES : ends >> *numbers_at;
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
    const __m256i labels_by_low_half =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)adder->labels_by_low_half));
    const struct gathering *gatherings = adder->gatherings.items;
    __m256i low_pairs = _mm256_setzero_si256(), high_pairs = low_pairs;
    uint32_t count = 0;
    *shape = SHAPES;
    for (; count < LINES_IN_LANES; count++) {
        __m256i bytes = load(line);
        uint32_t length = _tzcnt_u32(mask_of(equal(bytes, '\n'))), numbers_at;
        if (adder->starts_line[(uint8_t)*line]) {
            uint64_t found = shape_of(bytes, length, labels_by_low_half, labels, &numbers_at);
            if (UNLIKELY(found >= SHAPES || !adder->of_shape[found])) {
                *shape = found;
                break;
            }
            const struct gathering *gathering = &gatherings[adder->of_shape[found] - 1];
            __m256i window = _mm256_sub_epi8(
                _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(line + numbers_at))),
                _mm256_set1_epi8('0'));
            low_pairs = add_digit_pairs(low_pairs, window, gathering->digits[0]);
            high_pairs = add_digit_pairs(high_pairs, window, gathering->digits[1]);
        } else if (!is_ignored(adder, line) || length == 32) {
            break;
        }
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
    static const struct vector_routines avx2 = {find_numbered_lines_avx2, add_columns_avx2};
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &avx2 : &vector_portable;
}

#else

const struct vector_routines *vector_best(void) {
    return &vector_portable;
}

#endif
