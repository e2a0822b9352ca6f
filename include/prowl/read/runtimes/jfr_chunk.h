// Decodes one chunk of a flight recording, which describes its own types and holds its own constants.
// Ids and the order of fields depend on the writer, so both are found by name.
#ifndef PROWL_READ_RUNTIMES_JFR_CHUNK_H
#define PROWL_READ_RUNTIMES_JFR_CHUNK_H

#include "prowl/base/arena.h"
#include "prowl/base/hash.h"
#include "prowl/base/text.h"
#include "prowl/base/vec.h"
#include "prowl/read/perf/cursor.h"

// The fields that are read, of whichever type has them.
enum jfr_role {
    JFR_UNUSED,
    JFR_TIME,
    JFR_DURATION,
    JFR_THREAD,
    JFR_STACK,
    JFR_AMOUNT,
    JFR_OBJECT_SIZE,
    JFR_CLASS,
    JFR_HOLDER,
    JFR_STATE,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE,
    JFR_TYPE,
    JFR_NAME,
    JFR_DESCRIPTOR,
    JFR_HIDDEN,
    JFR_OS_NAME,
    JFR_TID,
    JFR_VIRTUAL,
    JFR_ROLES,
};

enum jfr_encoding { JFR_FIELDS, JFR_LONG, JFR_INT, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_STRING };

struct jfr_field {
    uint32_t type;
    enum jfr_role role;
    bool is_key, is_array;
    enum jfr_encoding encoding; // JFR_LONG for a key
};

// What a reader may make of a constant.
enum jfr_use { JFR_AS_FUNCTION, JFR_AS_STACK, JFR_AS_PART, JFR_AS_LABEL, JFR_USES };

struct jfr_constant {
    uint32_t type;
    struct span bytes;
    uint32_t made[JFR_USES]; // the reader's own; NO_ID at first
};

struct jfr_type {
    struct span name;
    enum jfr_encoding encoding;
    VEC(struct jfr_field) fields;
    struct jfr_field by_role[JFR_ROLES]; // with JFR_UNUSED where it has none
    struct id_map keys;
    VEC(struct jfr_constant) constants; // beside `keys`
};

// Start one with its bytes: all that follows the header.
struct jfr_chunk {
    struct span bytes;
    struct id_map type_ids;
    VEC(struct jfr_type) types; // beside `type_ids`
    struct arena names;
};

// A record, a constant or an array's item. Start one with its type.
struct jfr_object {
    const struct jfr_type *type; // NULL for null
    int64_t values[JFR_ROLES];   // a number or a key; of anything else, its offset in the chunk
};

enum { JFR_METADATA, JFR_CHECKPOINT };

struct jfr_record {
    uint64_t type_id;
    struct cursor fields;
};

// Seven bits to a byte, low bits first, but all eight of a ninth.
ALWAYS_INLINE uint64_t jfr_take_number(struct cursor *cursor) {
    uint64_t number = 0;
    for (size_t i = 0; i < cursor->rest.length; i++) {
        uint64_t byte = (uint8_t)cursor->rest.data[i];
        if (byte < 0x80 || i == 8) {
            cursor->rest = span_from(cursor->rest, i + 1);
            return number | byte << 7 * i;
        }
        number |= (byte & 0x7f) << 7 * i;
    }
    cursor_bytes(cursor, UINT64_MAX);
    return 0;
}

// False, with nothing consumed, unless a whole record is next.
ALWAYS_INLINE bool jfr_take_record(struct span *rest, struct jfr_record *record) {
    struct cursor head = {.rest = *rest};
    uint64_t size = jfr_take_number(&head);
    record->type_id = jfr_take_number(&head);
    size_t taken = rest->length - head.rest.length;
    if (head.failed || size < taken || size > rest->length)
        return false;
    record->fields = (struct cursor){.rest = {head.rest.data, (size_t)size - taken}};
    *rest = span_from(*rest, (size_t)size);
    return true;
}

// Each takes the fields of such a record, and gives false if they are damaged. The types come first.
bool jfr_read_types(struct jfr_chunk *chunk, struct cursor metadata);
bool jfr_read_constants(struct jfr_chunk *chunk, struct cursor checkpoint);
// Whether the constants of all records before a checkpoint have been written by its end.
bool jfr_ends_flush(struct cursor checkpoint);
void jfr_chunk_free(struct jfr_chunk *chunk);

// NULL if there is none.
const struct jfr_type *jfr_find_type(const struct jfr_chunk *chunk, const char *name);

// Consumes the fields of the object's type.
void jfr_take_object(const struct jfr_chunk *chunk, struct cursor *cursor, struct jfr_object *object);

static inline bool jfr_has(const struct jfr_object *object, enum jfr_role role) {
    return object->type && object->type->by_role[role].role;
}

// The constant that a field refers to, or NULL.
struct jfr_constant *jfr_follow(const struct jfr_chunk *chunk, const struct jfr_object *object,
                                enum jfr_role role);
// Takes NULL too.
struct jfr_object jfr_open(const struct jfr_chunk *chunk, const struct jfr_constant *constant);
// The length of an array, with the cursor for its items and their type.
size_t jfr_items(const struct jfr_chunk *chunk, const struct jfr_object *object, enum jfr_role role,
                 struct cursor *items, const struct jfr_type **type);
// Appends a string, or the name of what the field refers to.
void jfr_add_text(struct text *out, const struct jfr_chunk *chunk, const struct jfr_object *object,
                  enum jfr_role role);

#endif
