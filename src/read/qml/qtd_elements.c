#include "prowl/read/qml/qtd_elements.h"

#include "prowl/base/limits.h"

#include <inttypes.h>

enum { DEPTH_ROOT = 1 };

uint64_t qtd_line(const struct qtd *qtd) {
    return qtd->lines_before + XML_GetCurrentLineNumber(qtd->parser);
}

// Most names that differ do so at once, which saves the call.
static inline bool is(const char *name, const char *wanted) {
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

static bool read_number(struct qtd *qtd, const char *name, struct span text, int64_t *number) {
    if (span_to_integer(text, number))
        return true;
    reader_warn(qtd->trace.reader, qtd_line(qtd), "%.40s is \"%.*s\", not a whole number; skipped it", name,
                SPAN_QUOTE(text));
    return false;
}

// Leaves `number` alone unless the attribute is there and is a number.
static bool read_attribute(struct qtd *qtd, const char **attributes, const char *name, int64_t *number) {
    for (; *attributes; attributes += 2)
        if (is(attributes[0], name))
            return read_number(qtd, name, span_of(attributes[1]), number);
    return false;
}

// Types

static enum qml_kind kind_named(struct span name) {
    static const char *const names[QML_UNKNOWN] = {
        "Painting", "Compiling",   "Creating",   "Binding",          "HandlingSignal", "Javascript",
        "Event",    "PixmapCache", "SceneGraph", "MemoryAllocation", "DebugMessage"};
    enum qml_kind kind = QML_PAINTING;
    while (kind < QML_UNKNOWN && !span_is(name, names[kind]))
        kind++;
    return kind;
}

static bool is_code_field(const char *name) {
    static const char *const names[] = {"mouseEvent",  "keyEvent",        "animationFrame", "cacheEventType",
                                        "sgEventType", "memoryEventType", "level"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is(name, names[i]))
            return true;
    return false;
}

static void end_field(struct qtd *qtd, const char *name) {
    struct qml_type *type = &qtd->type;
    struct span content = span_trim(text_span(&qtd->content));
    int64_t number;
    if (is(name, "type"))
        type->kind = kind_named(content);
    else if (is(name, "filename"))
        type->url = profile_intern(qtd->trace.profile, content);
    else if (is(name, "details"))
        type->details = profile_intern(qtd->trace.profile, content);
    else if (is(name, "line") && read_number(qtd, name, content, &number))
        type->line = qml_position(number);
    else if (is(name, "column") && read_number(qtd, name, content, &number))
        type->column = qml_position(number);
    else if (is_code_field(name))
        qtd->has_code = read_number(qtd, name, content, &type->code);
    // qmlprofiler gives a message's level only here.
    else if (is(name, "displayname") && !qtd->has_code && span_skip(&content, "DebugMessage:"))
        span_to_integer(content, &type->code);
}

static void add_content(void *context, const char *data, int length) {
    struct qtd *qtd = context;
    text_add_span(&qtd->content, (struct span){data, (size_t)length});
    if (qtd->content.length > LIMIT_LINE_BYTES) {
        reader_refuse(qtd->trace.reader, qtd_line(qtd), "has a text of over %zu MB, which is the limit",
                      LIMIT_LINE_BYTES >> 20);
        XML_StopParser(qtd->parser, XML_FALSE);
    }
}

static void start_type(struct qtd *qtd, const char **attributes) {
    qtd->in_type = read_attribute(qtd, attributes, "index", &qtd->index);
    qtd->has_code = false;
    qtd->type = (struct qml_type){.kind = QML_UNKNOWN};
    XML_SetCharacterDataHandler(qtd->parser, qtd->in_type ? add_content : NULL);
}

static void end_type(struct qtd *qtd) {
    qtd->in_type = false;
    XML_SetCharacterDataHandler(qtd->parser, NULL);
    if (id_map_intern(&qtd->indexes, (uint64_t)qtd->index) == qtd->trace.types.count)
        qml_add_type(&qtd->trace, qtd->type);
    else
        reader_warn(qtd->trace.reader, qtd_line(qtd),
                    "event type %" PRId64 " is declared again; kept the first", qtd->index);
}

// Events

struct range_element {
    struct qml_instant instant;
    int64_t index, duration;
};

// Where an attribute's number goes, or NULL. No two types use one name for different values.
static int64_t *place_for(struct range_element *element, const char *name) {
    static const struct {
        const char *name;
        size_t position;
    } values[] = {{"amount", 0},  {"timing1", 0},   {"timing2", 1},        {"timing3", 2}, {"timing4", 3},
                  {"timing5", 4}, {"framerate", 0}, {"animationcount", 1}, {"type", 0},    {"data1", 1},
                  {"data2", 2},   {"width", 0},     {"height", 1},         {"refCount", 2}};
    if (is(name, "startTime"))
        return &element->instant.time;
    if (is(name, "eventIndex"))
        return &element->index;
    if (is(name, "duration"))
        return &element->duration;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (is(name, values[i].name))
            return &element->instant.values[values[i].position];
    return NULL;
}

static bool add_event(struct qml_trace *trace, const struct range_element *element) {
    const struct qml_instant *event = &element->instant;
    if (!qml_is_range(trace->types.items[event->type].kind))
        return qml_add_instant(trace, event);
    int64_t end;
    return !__builtin_add_overflow(event->time, element->duration, &end) &&
           qml_add_range(trace, event->type, event->time, end);
}

static void read_range(struct qtd *qtd, const char **attributes) {
    struct range_element element = {0};
    for (; *attributes; attributes += 2) {
        int64_t *number = place_for(&element, attributes[0]);
        if (number && !read_number(qtd, attributes[0], span_of(attributes[1]), number))
            return;
        if (!number && is(attributes[0], "text"))
            element.instant.text = profile_intern(qtd->trace.profile, span_of(attributes[1]));
    }
    element.instant.type = id_map_find(&qtd->indexes, (uint64_t)element.index);
    if (element.instant.type == NO_ID)
        reader_warn(qtd->trace.reader, qtd_line(qtd),
                    "event type %" PRId64 " is not declared; skipped the event", element.index);
    else if (!add_event(&qtd->trace, &element))
        reader_warn(qtd->trace.reader, qtd_line(qtd), "a time is out of range; skipped the event");
}

// Structure

static void read_root(struct qtd *qtd, const char **attributes) {
    int64_t start = INT64_MIN, end = INT64_MIN;
    read_attribute(qtd, attributes, "traceStart", &start);
    read_attribute(qtd, attributes, "traceEnd", &end);
    qml_set_extent(&qtd->trace, start, end);
}

static void start_element(void *context, const char *name, const char **attributes) {
    struct qtd *qtd = context;
    qtd->depth++;
    if (is(name, "range")) {
        read_range(qtd, attributes);
    } else if (is(name, "event")) {
        start_type(qtd, attributes);
    } else if (qtd->depth == DEPTH_ROOT) {
        read_root(qtd, attributes);
    } else {
        text_clear(&qtd->content);
    }
    if (qtd->depth > LIMIT_SYNTAX_DEPTH) {
        reader_refuse(qtd->trace.reader, qtd_line(qtd),
                      "has elements nested more than %d deep, which is the limit", LIMIT_SYNTAX_DEPTH);
        XML_StopParser(qtd->parser, XML_FALSE);
    }
}

static void end_element(void *context, const char *name) {
    struct qtd *qtd = context;
    if (qtd->in_type && is(name, "event"))
        end_type(qtd);
    else if (qtd->in_type)
        end_field(qtd, name);
    qtd->ended = qtd->depth-- == DEPTH_ROOT;
}

void qtd_attach(struct qtd *qtd) {
    qtd->depth = 0;
    qtd->in_type = false;
    XML_SetUserData(qtd->parser, qtd);
    XML_SetElementHandler(qtd->parser, start_element, end_element);
}
