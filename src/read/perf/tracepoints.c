#include "prowl/read/perf/tracepoints.h"

#include "prowl/base/text.h"

static struct span keep(struct tracepoints *tracepoints, struct span text) {
    return (struct span){arena_copy(&tracepoints->names, text), text.length};
}

static uint32_t take_property(struct span *rest, const char *label) {
    struct span property = span_trim(span_take_until(rest, ';'));
    int64_t value = 0;
    if (span_skip(&property, label))
        span_take_integer(&property, &value);
    return (uint32_t)CLAMP(value, 0, UINT16_MAX);
}

// "char comm[16]; offset:8; size:16; signed:0;"
static void add_field(struct tracepoints *tracepoints, struct span line) {
    struct span type = span_take_until(&line, ';'), declarator = span_take_last_word(&type);
    struct trace_field field = {.name = keep(tracepoints, span_take_until(&declarator, '[')),
                                .is_elsewhere = span_starts_with(type, "__data_loc")};
    field.offset = take_property(&line, "offset:");
    field.size = take_property(&line, "size:");
    field.is_signed = take_property(&line, "signed:");
    VEC_PUSH(&tracepoints->fields, field);
}

static void add_format(struct tracepoints *tracepoints, struct span system, struct span format) {
    struct tracepoint tracepoint = {.first_field = tracepoints->fields.count};
    struct span event = SPAN("");
    int64_t id = -1;
    while (format.length) {
        struct span line = span_trim(span_take_line(&format));
        if (span_skip(&line, "name: "))
            event = line;
        else if (span_skip(&line, "ID: "))
            span_take_integer(&line, &id);
        else if (span_skip(&line, "field:"))
            add_field(tracepoints, line);
    }
    if (id < 0 || id_map_intern(&tracepoints->ids, (uint64_t)id) < tracepoints->list.count)
        return;
    struct text name = {0};
    text_addf(&name, "%.*s:", SPAN_QUOTE(system));
    text_add_span(&name, event);
    tracepoint.name = keep(tracepoints, text_span(&name));
    tracepoint.field_count = tracepoints->fields.count - tracepoint.first_field;
    VEC_PUSH(&tracepoints->list, tracepoint);
    text_free(&name);
}

static void add_system(struct tracepoints *tracepoints, struct span system, struct cursor *data) {
    for (uint32_t left = cursor_u32(data); left && !data->failed; left--)
        add_format(tracepoints, system, cursor_bytes(data, cursor_u64(data)));
}

bool tracepoints_read(struct tracepoints *tracepoints, struct cursor data) {
    enum { MACHINE_BYTES = 6, RING_BUFFER_LAYOUTS = 2 };
    if (!span_skip(&data.rest, "\x17\x08\x44tracing"))
        return false;
    cursor_string(&data); // the version
    cursor_bytes(&data, MACHINE_BYTES);
    for (int i = 0; i < RING_BUFFER_LAYOUTS; i++) {
        cursor_string(&data);
        cursor_bytes(&data, cursor_u64(&data));
    }
    add_system(tracepoints, SPAN("ftrace"), &data);
    for (uint32_t left = cursor_u32(&data); left && !data.failed; left--)
        add_system(tracepoints, cursor_string(&data), &data);
    return !data.failed;
}

const struct tracepoint *tracepoints_find(const struct tracepoints *tracepoints, uint64_t id) {
    uint32_t found = id_map_find(&tracepoints->ids, id);
    return found == NO_ID ? NULL : &tracepoints->list.items[found];
}

// The bytes of a field.
static struct cursor find_field(struct trace_fields *fields, const char *name, bool *is_signed) {
    const struct tracepoint *tracepoint = fields->tracepoint;
    for (size_t i = 0; i < tracepoint->field_count; i++) {
        const struct trace_field *field = &fields->tracepoints->fields.items[tracepoint->first_field + i];
        if (!span_is(field->name, name))
            continue;
        struct cursor at = fields->raw;
        cursor_bytes(&at, field->offset);
        uint64_t size = field->size ? field->size : at.rest.length;
        if (field->is_elsewhere) {
            uint32_t place = cursor_u32(&at);
            size = place >> 16;
            at.rest = fields->raw.rest;
            cursor_bytes(&at, place & UINT16_MAX);
        }
        struct span bytes = cursor_bytes(&at, size);
        fields->failed |= at.failed;
        *is_signed = field->is_signed;
        return cursor_over(&at, bytes);
    }
    fields->failed = true;
    return cursor_over(&fields->raw, SPAN(""));
}

int64_t trace_fields_number(struct trace_fields *fields, const char *name) {
    bool is_signed = false;
    struct cursor bytes = find_field(fields, name, &is_signed);
    if (bytes.rest.length == sizeof(uint16_t))
        return is_signed ? (int64_t)(int16_t)cursor_u16(&bytes) : (int64_t)cursor_u16(&bytes);
    if (bytes.rest.length == sizeof(uint32_t))
        return is_signed ? (int64_t)(int32_t)cursor_u32(&bytes) : (int64_t)cursor_u32(&bytes);
    if (bytes.rest.length == sizeof(uint64_t))
        return (int64_t)cursor_u64(&bytes);
    return bytes.rest.length ? (unsigned char)bytes.rest.data[0] : 0;
}

struct span trace_fields_string(struct trace_fields *fields, const char *name) {
    bool is_signed;
    struct cursor bytes = find_field(fields, name, &is_signed);
    return cursor_string(&bytes);
}

void tracepoints_free(struct tracepoints *tracepoints) {
    id_map_free(&tracepoints->ids);
    VEC_FREE(&tracepoints->list);
    VEC_FREE(&tracepoints->fields);
    arena_free(&tracepoints->names);
}
