#include "prowl/read/reader.h"

#include "prowl/base/limits.h"

void reader_warn(struct reader *reader, uint64_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_add_formatted(reader->diagnostics, SEVERITY_WARNING, reader->name, line, format, arguments);
    va_end(arguments);
}

bool reader_refuse(struct reader *reader, uint64_t line, const char *format, ...) {
    if (reader->refused)
        return false;
    reader->refused = true;
    va_list arguments;
    va_start(arguments, format);
    diagnostics_add_formatted(reader->diagnostics, SEVERITY_ERROR, reader->name, line, format, arguments);
    va_end(arguments);
    return false;
}

uint32_t reader_event(struct reader *reader, struct span name, const char *unit) {
    uint32_t event = events_record(&reader->profile->events, name, unit);
    if (event == NO_ID)
        reader_refuse(reader, 0, "has more than %d events, which is the limit", LIMIT_EVENTS);
    return event;
}

uint32_t reader_part(struct reader *reader) {
    uint32_t part = profile_add_part(reader->profile);
    if (part == NO_ID)
        reader_refuse(reader, 0, "has more than %d dumps or threads, which is the limit", LIMIT_PARTS);
    return part;
}
