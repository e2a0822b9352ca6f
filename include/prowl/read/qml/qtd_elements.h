// What the elements of a .qtd file mean. The XML parser calls these as it meets them.
#ifndef PROWL_READ_QML_QTD_ELEMENTS_H
#define PROWL_READ_QML_QTD_ELEMENTS_H
#include "prowl/read/qml/trace.h"

#include <expat.h>

struct qtd {
    struct qml_trace trace;
    XML_Parser parser;
    uint64_t lines_before; // the parser's first line
    size_t depth;
    bool ended; // the root element is closed

    struct id_map indexes; // numbers the file's type indexes as the trace does its types
    // The type being declared.
    bool in_type, has_code;
    int64_t index;
    struct qml_type type;
    struct text content; // of the element open inside it
};

// Makes the parser, which must be new or reset, report to `qtd`.
void qtd_attach(struct qtd *qtd);

// The line of the file that the parser is on.
uint64_t qtd_line(const struct qtd *qtd);

#endif
