#include "prowl/read/runtimes/marshal.h"

#include "prowl/base/limits.h"

enum { REFERRED_TO = 0x80, DIGIT_BITS = 15, MOST_DIGITS = 5 };
// A code object starts with four to six numbers, and has eight values before its line's number.
enum { FEWEST_CODE_NUMBERS = 4, MOST_CODE_NUMBERS = 6, CODE_VALUES = 8, CODE_VARIABLE_KINDS = 4 };

static struct marshal_value take_value(struct marshal *marshal, int depth);

static struct marshal_value fail(struct marshal *marshal) {
    marshal->cursor.failed = true;
    return (struct marshal_value){0};
}

static int next_type(struct cursor cursor) {
    return cursor_u8(&cursor) & ~REFERRED_TO;
}

static struct marshal_value number(long double value) {
    return (struct marshal_value){MARSHAL_NUMBER, .number = value};
}

static struct marshal_value take_double(struct cursor *cursor) {
    double value;
    memcpy(&value, &(uint64_t){cursor_u64(cursor)}, sizeof value);
    return number(value);
}

// Its sign is that of the count of digits.
static struct marshal_value take_long(struct cursor *cursor) {
    int64_t count = (int32_t)cursor_u32(cursor);
    struct cursor digits = cursor_over(cursor, cursor_array(cursor, (uint64_t)llabs(count), 2));
    long double value = 0, scale = count < 0 ? -1 : 1;
    for (int i = 0; i < MOST_DIGITS; i++, scale *= 1 << DIGIT_BITS)
        value += scale * cursor_u16(&digits);
    return digits.rest.length ? (struct marshal_value){0} : number(value);
}

static struct marshal_value take_string(struct marshal *marshal, uint32_t length) {
    struct span text = cursor_bytes(&marshal->cursor, length);
    return (struct marshal_value){MARSHAL_STRING, .string = strings_intern(marshal->strings, text)};
}

// NOLINTBEGIN(misc-no-recursion): it stops at LIMIT_SYNTAX_DEPTH

// A dictionary ends with a byte of its own, and has no count.
static struct marshal_value take_members(struct marshal *marshal, enum marshal_kind kind, uint32_t count,
                                         int depth) {
    marshal_values *open = &marshal->open_members;
    size_t first = open->count;
    bool has_pairs = kind == MARSHAL_DICTIONARY;
    while (has_pairs ? next_type(marshal->cursor) != '0' : open->count - first < count) {
        struct marshal_value member = take_value(marshal, depth + 1);
        if (marshal->cursor.failed)
            break;
        VEC_PUSH(open, member);
    }
    if (has_pairs && !marshal->cursor.failed)
        cursor_u8(&marshal->cursor);
    struct marshal_value container = {kind, .first = marshal->members.count, .count = open->count - first};
    if (container.count)
        VEC_APPEND(&marshal->members, open->items + first, container.count);
    open->count = first;
    container.count -= has_pairs ? container.count % 2 : 0;
    return container;
}

// `python -m profile` has the program's code as the name of its outermost function.
static struct marshal_value skip_code(struct marshal *marshal, int depth) {
    struct cursor *cursor = &marshal->cursor, after = *cursor;
    for (size_t count = 1; !marshal->code_numbers; count++) {
        cursor_u32(&after);
        if (count == MOST_CODE_NUMBERS || (count >= FEWEST_CODE_NUMBERS && next_type(after) == 's'))
            marshal->code_numbers = count;
    }
    cursor_array(cursor, marshal->code_numbers, sizeof(uint32_t));
    struct marshal_value values = take_members(marshal, MARSHAL_TUPLE, CODE_VALUES, depth);
    // From Python 3.11 that member is no tuple, and a table of exceptions follows that of lines.
    bool is_new =
        !cursor->failed && marshal_members(marshal, &values)[CODE_VARIABLE_KINDS].kind == MARSHAL_STRING;
    cursor_u32(cursor);
    take_members(marshal, MARSHAL_OTHER, is_new ? 2 : 1, depth);
    return (struct marshal_value){MARSHAL_STRING,
                                  .string = strings_intern(marshal->strings, SPAN("<program>"))};
}

static struct marshal_value take_reference(struct marshal *marshal, const marshal_values *table) {
    uint32_t index = cursor_u32(&marshal->cursor);
    return index < table->count && table->items[index].kind != MARSHAL_UNFINISHED ? table->items[index]
                                                                                  : fail(marshal);
}

static struct marshal_value take_content(struct marshal *marshal, int type, int depth) {
    struct cursor *cursor = &marshal->cursor;
    switch (type) {
    case 'i':
        return number((int32_t)cursor_u32(cursor));
    case 'I':
        return number((long double)(int64_t)cursor_u64(cursor));
    case 'l':
        return take_long(cursor);
    case 'g':
        return take_double(cursor);
    case 'z':
    case 'Z':
        return take_string(marshal, cursor_u8(cursor));
    case 'a':
    case 'A':
    case 's':
    case 't':
    case 'u':
        return take_string(marshal, cursor_u32(cursor));
    case ')':
        return take_members(marshal, MARSHAL_TUPLE, cursor_u8(cursor), depth);
    case '(':
    case '[':
    case '>':
        return take_members(marshal, MARSHAL_TUPLE, cursor_u32(cursor), depth);
    case '{':
        return take_members(marshal, MARSHAL_DICTIONARY, 0, depth);
    case 'r':
        return take_reference(marshal, &marshal->referred);
    case 'R':
        return take_reference(marshal, &marshal->interned);
    case 'c':
        return skip_code(marshal, depth);
    // The rest are constants in code: a slice, a complex number, None, True, False and the ellipsis.
    case ':':
        return take_members(marshal, MARSHAL_OTHER, 3, depth);
    case 'y':
        cursor_array(cursor, 2, sizeof(double));
        return (struct marshal_value){0};
    default:
        return type && strchr("NTF.", type) ? (struct marshal_value){0} : fail(marshal);
    }
}

static struct marshal_value take_value(struct marshal *marshal, int depth) {
    if (marshal->cursor.failed || depth > LIMIT_SYNTAX_DEPTH)
        return fail(marshal);
    int type = cursor_u8(&marshal->cursor);
    // A container is numbered before its members.
    size_t slot = marshal->referred.count;
    if (type & REFERRED_TO)
        VEC_PUSH(&marshal->referred, (struct marshal_value){.kind = MARSHAL_UNFINISHED});
    struct marshal_value value = take_content(marshal, type & ~REFERRED_TO, depth);
    if (type & REFERRED_TO)
        marshal->referred.items[slot] = value;
    else if (type == 't')
        VEC_PUSH(&marshal->interned, value);
    return value;
}

// NOLINTEND(misc-no-recursion)

struct marshal_value marshal_take(struct marshal *marshal) {
    marshal->cursor.swapped = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    return take_value(marshal, 0);
}

void marshal_free(struct marshal *marshal) {
    VEC_FREE(&marshal->members);
    VEC_FREE(&marshal->open_members);
    VEC_FREE(&marshal->referred);
    VEC_FREE(&marshal->interned);
}
