// The formats that are written in JSON.
#ifndef PROWL_READ_JSON_FORMATS_H
#define PROWL_READ_JSON_FORMATS_H
#include "prowl/read/json/json.h"

extern const struct format trace_event_format, cpuprofile_format, speedscope_format, dhat_format,
    heapprofile_format;

enum json_dialect {
    DIALECT_NONE,
    DIALECT_TRACE_EVENT,
    DIALECT_TRACE_LINES, // events with no array around them
    DIALECT_CPUPROFILE,
    DIALECT_SPEEDSCOPE,
    DIALECT_DHAT,
    DIALECT_HEAPPROFILE,
};

// Tells them apart by the first key that only one of them has.
enum json_dialect json_dialect_of(struct span head);

// The `read` of them all. Documents that follow each other, in any dialects, count as files of their own.
void json_read_documents(struct reader *reader);

// Each consumes one document.
void trace_file_read(struct json *json);
void trace_lines_read(struct json *json);
void cpuprofile_read(struct json *json);
void speedscope_read(struct json *json);
void dhat_read(struct json *json);
void heapprofile_read(struct json *json);

#endif
