#include "prowl/read/qml/qtd_elements.h"

#include "prowl/base/fatal.h"
#include "prowl/base/limits.h"

enum { DEPTH_ROOT = 1 };

const char *qtd_elements_position(const struct qtd_elements *elements) {
    int64_t offset = XML_GetCurrentByteIndex(elements->parser) - elements->opening_length;
    return elements->segment + MAX(offset, 0);
}

static uint64_t current_line(struct qtd_elements *elements) {
    return line_counter_at(&elements->lines, qtd_elements_position(elements));
}

// Most names that differ do so at once, which saves the call.
static inline bool is(const char *name, const char *wanted) {
    return name[0] == wanted[0] && strcmp(name, wanted) == 0;
}

static bool read_number(struct qtd_elements *elements, const char *name, struct span text, int64_t *number) {
    if (span_to_integer(text, number))
        return true;
    reader_warn(elements->reader, current_line(elements), "%.40s is \"%.*s\", not a whole number; skipped it",
                name, SPAN_QUOTE(text));
    return false;
}

static bool read_attribute(struct qtd_elements *elements, const char **attributes, const char *name,
                           int64_t *number) {
    for (; *attributes; attributes += 2)
        if (is(attributes[0], name))
            return read_number(elements, name, span_of(attributes[1]), number);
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

static void end_field(struct qtd_elements *elements, const char *name) {
    struct qml_type *type = &elements->declared.type;
    struct span content = span_trim(text_span(&elements->content));
    int64_t number;
    if (is(name, "type"))
        type->kind = kind_named(content);
    else if (is(name, "filename"))
        type->url = strings_intern(&elements->strings, content);
    else if (is(name, "details"))
        type->details = strings_intern(&elements->strings, content);
    else if (is(name, "line") && read_number(elements, name, content, &number))
        type->line = known_line(number);
    else if (is(name, "column") && read_number(elements, name, content, &number))
        type->column = known_line(number);
    else if (is_code_field(name))
        elements->has_code = read_number(elements, name, content, &type->code);
    // qmlprofiler gives a message's level only here.
    else if (is(name, "displayname") && !elements->has_code && span_skip(&content, "DebugMessage:"))
        span_to_integer(content, &type->code);
    text_clear(&elements->content);
}

static void add_content(void *context, const char *data, int length) {
    text_add_span(&((struct qtd_elements *)context)->content, (struct span){data, (size_t)length});
}

static void start_type(struct qtd_elements *elements, const char **attributes) {
    elements->declared = (struct qtd_type){.type.kind = QML_UNKNOWN, .line = current_line(elements)};
    elements->in_type = read_attribute(elements, attributes, "index", &elements->declared.index);
    elements->has_code = false;
    XML_SetCharacterDataHandler(elements->parser, elements->in_type ? add_content : NULL);
}

static void end_type(struct qtd_elements *elements) {
    VEC_PUSH(&elements->types, elements->declared);
    elements->in_type = false;
    XML_SetCharacterDataHandler(elements->parser, NULL);
}

// Events

// Where an attribute's number goes, or NULL. No two types use one name for different values.
static int64_t *place_for(struct qtd_event *event, const char *name) {
    static const struct {
        const char *name;
        size_t position;
    } values[] = {{"amount", 0},  {"timing1", 0},   {"timing2", 1},        {"timing3", 2}, {"timing4", 3},
                  {"timing5", 4}, {"framerate", 0}, {"animationcount", 1}, {"thread", 2},  {"type", 0},
                  {"data1", 1},   {"data2", 2},     {"width", 0},          {"height", 1},  {"refCount", 2}};
    if (is(name, "startTime"))
        return &event->instant.time;
    if (is(name, "eventIndex"))
        return &event->index;
    if (is(name, "duration"))
        return &event->duration;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (is(name, values[i].name))
            return &event->instant.values[values[i].position];
    return NULL;
}

static void read_event(struct qtd_elements *elements, const char **attributes) {
    struct qtd_event event = {.line = current_line(elements)};
    for (; *attributes; attributes += 2) {
        int64_t *number = place_for(&event, attributes[0]);
        if (number && !read_number(elements, attributes[0], span_of(attributes[1]), number))
            return;
        if (!number && is(attributes[0], "text"))
            event.instant.text = strings_intern(&elements->strings, span_of(attributes[1]));
    }
    VEC_PUSH(&elements->events, event);
}

// The document

static void start_element(void *context, const char *name, const char **attributes) {
    struct qtd_elements *elements = context;
    if (++elements->depth > LIMIT_SYNTAX_DEPTH) {
        reader_refuse(elements->reader, current_line(elements),
                      "has elements nested more than %d deep, which is the limit", LIMIT_SYNTAX_DEPTH);
        XML_StopParser(elements->parser, XML_FALSE);
    } else if (is(name, "range")) {
        read_event(elements, attributes);
    } else if (is(name, "event")) {
        start_type(elements, attributes);
    } else if (elements->depth == DEPTH_ROOT) {
        read_attribute(elements, attributes, "traceStart", &elements->start);
        read_attribute(elements, attributes, "traceEnd", &elements->end);
    } else {
        text_clear(&elements->content);
    }
}

static void end_element(void *context, const char *name) {
    struct qtd_elements *elements = context;
    if (elements->in_type && is(name, "event"))
        end_type(elements);
    else if (elements->in_type)
        end_field(elements, name);
    elements->ended = elements->depth-- == DEPTH_ROOT;
}

// Entities would be known to the first piece alone, and can unfold to any size. Qt writes none.
static void refuse_doctype(void *context) {
    struct qtd_elements *elements = context;
    reader_refuse(elements->reader, current_line(elements), "has a DOCTYPE, unlike a QML trace; remove it");
    XML_StopParser(elements->parser, XML_FALSE);
}

enum XML_Error qtd_elements_parse(struct qtd_elements *elements, const char *opening, struct span segment) {
    XML_Parser parser = elements->parser;
    elements->segment = segment.data;
    elements->opening_length = (int64_t)strlen(opening);
    elements->depth = 0;
    elements->in_type = false;
    // All pieces must agree on the encoding, and Qt knows only one.
    XML_ParserReset(parser, "UTF-8");
    XML_SetUserData(parser, elements);
    XML_SetElementHandler(parser, start_element, end_element);
    XML_SetEndDoctypeDeclHandler(parser, refuse_doctype);
    if (XML_Parse(parser, opening, (int)elements->opening_length, XML_FALSE) == XML_STATUS_OK)
        XML_Parse(parser, segment.data, (int)segment.length, XML_TRUE);
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
        fatal("out of memory");
    return XML_GetErrorCode(parser);
}

void qtd_elements_begin(struct qtd_elements *elements, struct reader *reader, const char *piece) {
    if (!elements->parser && !(elements->parser = XML_ParserCreate(NULL)))
        fatal("out of memory");
    elements->types.count = elements->events.count = 0;
    strings_free(&elements->strings);
    elements->start = elements->end = INT64_MIN;
    elements->ended = false;
    elements->surplus_line = 0;
    elements->reader = reader;
    elements->lines = (struct line_counter){piece, 1};
}

void qtd_elements_free(struct qtd_elements *elements) {
    XML_ParserFree(elements->parser);
    VEC_FREE(&elements->types);
    VEC_FREE(&elements->events);
    strings_free(&elements->strings);
    text_free(&elements->content);
}
