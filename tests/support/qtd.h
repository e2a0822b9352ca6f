// Writes small .qtd files for tests.
#ifndef TESTS_SUPPORT_QTD_H
#define TESTS_SUPPORT_QTD_H

#include "support/run.h"

// Each of these is one line. A type's index is how events refer to it.
#define TYPE(index, kind, fields) ("<event index='" #index "'><type>" kind "</type>" fields "</event>\n")
#define FIELD(name, value) "<" name ">" value "</" name ">"
#define RANGE(index, start, duration)                                                                        \
    ("<range startTime='" #start "' duration='" #duration "' eventIndex='" #index "'/>\n")
#define INSTANT(index, time, values) ("<range startTime='" #time "' eventIndex='" #index "' " values "/>\n")

// A type of ranges in /app/main.qml.
#define CODE(index, kind, line, column, details)                                                             \
    TYPE(index, kind,                                                                                        \
         FIELD("filename", "file:///app/main.qml") FIELD("line", #line) FIELD("column", #column)             \
             FIELD("details", details))

// A trace from 0 to 1000 that stops after its last item. Items are types and then events; the first is on
// line 2, and one line parts the types from the events.
const char *qtd_unfinished(const char *const items[]);

#define QTD_UNFINISHED(...) qtd_unfinished(ARGUMENTS(__VA_ARGS__))
#define QTD(...) formatted("%s</profilerDataModel></trace>\n", QTD_UNFINISHED(__VA_ARGS__))
// The path of a file that holds it.
#define QTD_FILE(...) scratch_file("trace.qtd", QTD(__VA_ARGS__))

#endif
