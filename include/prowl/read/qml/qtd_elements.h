// What the elements in a piece of a .qtd file say. It is gathered apart from the trace, on any thread.
#ifndef PROWL_READ_QML_QTD_ELEMENTS_H
#define PROWL_READ_QML_QTD_ELEMENTS_H
#include "prowl/read/lines.h"
#include "prowl/read/qml/trace.h"

#include <expat.h>

// `index` is the file's number for a type. Lines count from the piece's start, and strings are its own.
struct qtd_type {
    struct qml_type type;
    int64_t index;
    uint64_t line;
};

struct qtd_event {
    struct qml_instant instant;
    int64_t index, duration;
    uint64_t line;
};

struct qtd_elements {
    VEC(struct qtd_type) types;
    VEC(struct qtd_event) events;
    struct strings strings;
    int64_t start, end;    // of the trace; INT64_MIN unless the piece has the root's opening tag
    bool ended;            // it has the closing one
    const char *surplus;   // what follows that,
    uint64_t surplus_line; // and where; 0 if nothing does

    struct reader *reader;
    XML_Parser parser;
    const char *segment;       // what is being parsed,
    int64_t opening_length;    // after so many made-up bytes
    struct line_counter lines; // expat can count them too, but much more slowly

    size_t depth;
    bool in_type, has_code;
    struct qtd_type declared;
    struct text content; // of the field that is open in it
};

// Forgets the last piece. Zeroed elements are ready for this.
void qtd_elements_begin(struct qtd_elements *elements, struct reader *reader, const char *piece);

// Adds the elements of a part of the piece, parsed as a document that begins with `opening`.
enum XML_Error qtd_elements_parse(struct qtd_elements *elements, const char *opening, struct span segment);

// Where the parser is, or where it stopped.
const char *qtd_elements_position(const struct qtd_elements *elements);

void qtd_elements_free(struct qtd_elements *elements);

#endif
