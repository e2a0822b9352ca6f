#include "prowl/read/runtimes/jfr_chunk.h"

#include <endian.h>

// Real types and metadata nest five deep at most.
enum { DEEPEST = 32 };
// Any number of methods may share one name, so it is cut where async-profiler cuts its own.
enum { LONGEST_TEXT = 8191, LARGEST_NAMED = 4 * LONGEST_TEXT };
// From a field to a class, its symbol, that one's string, and the pool of strings.
enum { MOST_TEXT_STEPS = 4 };

enum string_tag { STRING_NULL, STRING_EMPTY, STRING_KEY, STRING_UTF8, STRING_UTF16, STRING_LATIN1 };

static const char *const role_names[JFR_ROLES] = {
    [JFR_TIME] = "startTime",
    [JFR_DURATION] = "duration samplingPeriod",
    [JFR_THREAD] = "sampledThread eventThread",
    [JFR_STACK] = "stackTrace",
    [JFR_AMOUNT] = "samples lostSamples weight tlabSize size heapUsed",
    [JFR_OBJECT_SIZE] = "allocationSize",
    [JFR_CLASS] = "objectClass monitorClass parkedClass",
    [JFR_HOLDER] = "previousOwner",
    [JFR_STATE] = "state",
    [JFR_TRUNCATED] = "truncated",
    [JFR_FRAMES] = "frames",
    [JFR_METHOD] = "method",
    [JFR_LINE] = "lineNumber",
    [JFR_TYPE] = "type",
    [JFR_NAME] = "name javaName string",
    [JFR_DESCRIPTOR] = "descriptor",
    [JFR_HIDDEN] = "hidden",
    [JFR_OS_NAME] = "osName",
    [JFR_TID] = "osThreadId",
    [JFR_VIRTUAL] = "virtual",
};

static const char *const encoding_names[] = {
    [JFR_LONG] = "long",   [JFR_INT] = "int short char", [JFR_BYTE] = "byte boolean",
    [JFR_FLOAT] = "float", [JFR_DOUBLE] = "double",      [JFR_STRING] = "java.lang.String",
};

// The row that has the word, or 0.
static size_t row_with(const char *const *rows, size_t count, struct span word) {
    for (size_t row = 1; row < count; row++)
        for (struct span words = span_of(rows[row]); words.length;)
            if (span_equals(span_take_word(&words), word))
                return row;
    return 0;
}

static void fail(struct cursor *cursor) {
    cursor_bytes(cursor, UINT64_MAX);
}

// Every item takes a byte at least.
static size_t take_count(struct cursor *cursor) {
    uint64_t count = jfr_take_number(cursor);
    if (count > cursor->rest.length)
        fail(cursor);
    return cursor->failed ? 0 : (size_t)count;
}

// The JVM encodes each half of a UTF-16 pair by itself.
static void add_java_utf8(struct text *out, struct span rest) {
    for (const char *at; (at = memchr(rest.data, 0xed, rest.length)) && span_end(rest) - at >= 3;) {
        text_add_span(out, span_between(rest.data, at));
        text_add_utf16(out, (uint16_t)(0xd000 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f)));
        rest = span_after(rest, at + 2);
    }
    text_add_span(out, rest);
}

// Appends it unless `out` is NULL. True, with the key left to take, if it is in the pool of strings.
static bool take_string(struct cursor *cursor, struct text *out) {
    uint8_t tag = cursor_u8(cursor);
    if (tag > STRING_LATIN1)
        fail(cursor);
    size_t length = tag >= STRING_UTF8 ? take_count(cursor) : 0;
    if (tag == STRING_UTF8) {
        const char *bytes = cursor_bytes(cursor, length).data;
        if (out)
            add_java_utf8(out, (struct span){bytes, MIN(length, LONGEST_TEXT)});
        return false;
    }
    for (size_t i = 0; i < (out ? MIN(length, LONGEST_TEXT) : length); i++) {
        uint16_t unit = tag == STRING_UTF16 ? (uint16_t)jfr_take_number(cursor) : cursor_u8(cursor);
        if (out)
            text_add_utf16(out, unit);
    }
    return tag == STRING_KEY;
}

// Types

struct metadata {
    struct cursor cursor;
    VEC(struct span) strings;
};

static struct span take_listed_string(struct metadata *metadata) {
    uint64_t index = jfr_take_number(&metadata->cursor);
    if (index < metadata->strings.count)
        return metadata->strings.items[index];
    fail(&metadata->cursor);
    return SPAN("");
}

static uint32_t intern_type(struct jfr_chunk *chunk, int64_t id) {
    uint32_t type = id_map_intern(&chunk->type_ids, (uint64_t)id);
    VEC_RESIZE(&chunk->types, chunk->type_ids.count);
    return type;
}

// `owner` is the type whose element this one lies in, or NO_ID.
// NOLINTNEXTLINE(misc-no-recursion): it stops at DEEPEST
static void take_element(struct jfr_chunk *chunk, struct metadata *metadata, uint32_t owner, int depth) {
    struct span element = take_listed_string(metadata), name = SPAN("");
    int64_t id = -1;
    struct jfr_field field = {0};
    for (size_t count = take_count(&metadata->cursor); count--;) {
        struct span key = take_listed_string(metadata), value = take_listed_string(metadata);
        if (span_is(key, "name"))
            name = value;
        else if (span_is(key, "id") || span_is(key, "class"))
            span_to_integer(value, &id);
        field.is_key |= span_is(key, "constantPool") && span_is(value, "true");
        field.is_array |= span_is(key, "dimension") && !span_is(value, "0");
    }
    uint32_t type = span_is(element, "class") ? intern_type(chunk, id) : NO_ID;
    if (type != NO_ID) {
        chunk->types.items[type].name = name;
        chunk->types.items[type].encoding =
            (enum jfr_encoding)row_with(encoding_names, COUNT_OF(encoding_names), name);
    } else if (owner != NO_ID && span_is(element, "field")) {
        field.type = intern_type(chunk, id);
        field.role = (enum jfr_role)row_with(role_names, JFR_ROLES, name);
        chunk->types.items[owner].by_role[field.role] = field;
        VEC_PUSH(&chunk->types.items[owner].fields, field);
    }
    if (depth == DEEPEST)
        fail(&metadata->cursor);
    for (size_t count = take_count(&metadata->cursor); count-- && !metadata->cursor.failed;)
        take_element(chunk, metadata, type, depth + 1);
}

// Both metadata and checkpoints start with a time, a duration and a third number.
static struct cursor after_times(struct cursor cursor) {
    for (int i = 0; i < 3; i++)
        jfr_take_number(&cursor);
    return cursor;
}

bool jfr_read_types(struct jfr_chunk *chunk, struct cursor fields) {
    struct metadata metadata = {.cursor = after_times(fields)};
    struct text text = {0};
    for (size_t count = take_count(&metadata.cursor); count--; text_clear(&text)) {
        struct cursor string = metadata.cursor;
        take_string(&string, &text);
        take_string(&metadata.cursor, NULL);
        VEC_PUSH(&metadata.strings, (struct span){arena_copy(&chunk->names, text_span(&text)), text.length});
    }
    take_element(chunk, &metadata, NO_ID, 0);
    VEC_EACH (struct jfr_type, type, &chunk->types)
        VEC_EACH (struct jfr_field, field, &type->fields)
            field->encoding = field->is_key ? JFR_LONG : chunk->types.items[field->type].encoding;
    text_free(&text);
    VEC_FREE(&metadata.strings);
    return !metadata.cursor.failed;
}

const struct jfr_type *jfr_find_type(const struct jfr_chunk *chunk, const char *name) {
    VEC_EACH (const struct jfr_type, type, &chunk->types)
        if (span_is(type->name, name))
            return type;
    return NULL;
}

// Values

static void take_fields(const struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
                        int64_t *values, int depth);

static int64_t offset_of(const struct jfr_chunk *chunk, const struct cursor *cursor) {
    return cursor->rest.data - chunk->bytes.data;
}

static bool is_number(const struct jfr_field *field) {
    return !field->is_array && (field->encoding == JFR_LONG || field->encoding == JFR_INT);
}

// Most of a checkpoint is frames, which are only numbers. This steps over all that end in eight bytes.
static bool skip_as_numbers(struct cursor *cursor, const struct jfr_type *type, uint64_t count) {
    VEC_EACH (const struct jfr_field, field, &type->fields)
        if (!count || !is_number(field))
            return false;
    for (count *= type->fields.count; count && !cursor->failed;) {
        uint64_t word = UINT64_MAX, low_bits = UINT64_MAX / 0xff;
        if (count >= sizeof word && cursor->rest.length >= sizeof word)
            memcpy(&word, cursor->rest.data, sizeof word);
        uint64_t ends = ~le64toh(word) >> 7 & low_bits;
        if (ends)
            cursor->rest = span_from(cursor->rest, sizeof word - (size_t)__builtin_clzll(ends) / 8);
        else
            jfr_take_number(cursor);
        count -= ends ? ends * low_bits >> 56 : 1;
    }
    return type->fields.count;
}

// NOLINTBEGIN(misc-no-recursion): it stops at DEEPEST
static int64_t take_value(const struct jfr_chunk *chunk, struct cursor *cursor, struct jfr_field field,
                          int depth) {
    int64_t offset = offset_of(chunk, cursor), ignored[JFR_ROLES];
    if (field.is_array) {
        field.is_array = false;
        size_t count = take_count(cursor);
        if (field.encoding != JFR_FIELDS || !skip_as_numbers(cursor, &chunk->types.items[field.type], count))
            while (count-- && !cursor->failed)
                take_value(chunk, cursor, field, depth);
    } else if (field.encoding == JFR_FIELDS) {
        take_fields(chunk, cursor, &chunk->types.items[field.type], ignored, depth + 1);
    } else if (field.encoding == JFR_BYTE) {
        return cursor_u8(cursor);
    } else if (field.encoding == JFR_FLOAT || field.encoding == JFR_DOUBLE) {
        cursor_bytes(cursor, field.encoding == JFR_FLOAT ? sizeof(float) : sizeof(double));
    } else if (field.encoding != JFR_STRING || take_string(cursor, NULL)) {
        jfr_take_number(cursor);
    }
    return offset;
}

static void take_fields(const struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type,
                        int64_t *values, int depth) {
    // A type without fields was never described, and its size is unknown.
    if (!type->fields.count || depth == DEEPEST)
        fail(cursor);
    // Nearly all fields are numbers, and for those this copy stays in registers.
    struct cursor here = *cursor;
    const struct jfr_field *field = type->fields.items;
    for (size_t left = type->fields.count; left && !here.failed; left--, field++) {
        if (is_number(field)) {
            int64_t number = (int64_t)jfr_take_number(&here);
            values[field->role] = field->encoding == JFR_INT ? (int32_t)number : number;
            continue;
        }
        *cursor = here;
        values[field->role] = take_value(chunk, cursor, *field, depth);
        here = *cursor;
    }
    *cursor = here;
}
// NOLINTEND(misc-no-recursion)

void jfr_take_object(const struct jfr_chunk *chunk, struct cursor *cursor, struct jfr_object *object) {
    take_fields(chunk, cursor, object->type, object->values, 0);
}

// Constants

bool jfr_ends_flush(struct cursor checkpoint) {
    checkpoint = after_times(checkpoint);
    return cursor_u8(&checkpoint) & 1;
}

bool jfr_read_constants(struct jfr_chunk *chunk, struct cursor checkpoint) {
    struct cursor cursor = after_times(checkpoint);
    cursor_u8(&cursor);
    for (size_t pools = take_count(&cursor); pools-- && !cursor.failed;) {
        uint32_t id = intern_type(chunk, (int64_t)jfr_take_number(&cursor));
        struct jfr_type *type = &chunk->types.items[id];
        for (size_t count = take_count(&cursor); count-- && !cursor.failed;) {
            uint64_t key = jfr_take_number(&cursor);
            struct jfr_constant constant = {id, .bytes = cursor.rest};
            memset(constant.made, 0xff, sizeof constant.made);
            take_value(chunk, &cursor, (struct jfr_field){id, .encoding = type->encoding}, 0);
            constant.bytes.length -= cursor.rest.length;
            if (!cursor.failed && id_map_intern(&type->keys, key) == type->constants.count)
                VEC_PUSH(&type->constants, constant);
        }
    }
    return !cursor.failed;
}

static struct jfr_constant *find_constant(const struct jfr_type *type, uint64_t key) {
    uint32_t id = id_map_find(&type->keys, key);
    return id == NO_ID ? NULL : &type->constants.items[id];
}

struct jfr_constant *jfr_follow(const struct jfr_chunk *chunk, const struct jfr_object *object,
                                enum jfr_role role) {
    if (!object->type || !object->type->by_role[role].is_key)
        return NULL;
    return find_constant(&chunk->types.items[object->type->by_role[role].type],
                         (uint64_t)object->values[role]);
}

static struct cursor cursor_at(const struct jfr_chunk *chunk, uint64_t offset) {
    return (struct cursor){.rest = span_from(chunk->bytes, (size_t)MIN(offset, chunk->bytes.length))};
}

struct jfr_object jfr_open(const struct jfr_chunk *chunk, const struct jfr_constant *constant) {
    struct jfr_object object = {.type = constant ? &chunk->types.items[constant->type] : NULL};
    if (constant)
        jfr_take_object(chunk, &(struct cursor){.rest = constant->bytes}, &object);
    return object;
}

size_t jfr_items(const struct jfr_chunk *chunk, const struct jfr_object *object, enum jfr_role role,
                 struct cursor *items, const struct jfr_type **type) {
    if (!object->type || !object->type->by_role[role].is_array || object->type->by_role[role].is_key)
        return 0;
    *type = &chunk->types.items[object->type->by_role[role].type];
    *items = cursor_at(chunk, (uint64_t)object->values[role]);
    return take_count(items);
}

void jfr_add_text(struct text *out, const struct jfr_chunk *chunk, const struct jfr_object *object,
                  enum jfr_role role) {
    struct jfr_object holder = *object;
    for (int step = 0; step < MOST_TEXT_STEPS && jfr_has(&holder, role); step++, role = JFR_NAME) {
        struct jfr_field field = holder.type->by_role[role];
        const struct jfr_type *type = &chunk->types.items[field.type];
        const struct jfr_constant *constant = jfr_follow(chunk, &holder, role);
        if (type->encoding != JFR_STRING) {
            holder = jfr_open(chunk, constant && constant->bytes.length <= LARGEST_NAMED ? constant : NULL);
            continue;
        }
        struct cursor string = cursor_at(chunk, (uint64_t)holder.values[role]);
        if (!field.is_key && take_string(&string, out))
            constant = find_constant(type, jfr_take_number(&string));
        if (constant)
            take_string(&(struct cursor){.rest = constant->bytes}, out);
        return;
    }
}

void jfr_chunk_free(struct jfr_chunk *chunk) {
    VEC_EACH (struct jfr_type, type, &chunk->types) {
        VEC_FREE(&type->fields);
        VEC_FREE(&type->constants);
        id_map_free(&type->keys);
    }
    VEC_FREE(&chunk->types);
    id_map_free(&chunk->type_ids);
    arena_free(&chunk->names);
}
