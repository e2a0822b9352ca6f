#include "prowl/read/reader.h"

#include "prowl/base/limits.h"

void reader_warn(struct reader *reader, uint64_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_add_formatted(reader->diagnostics, SEVERITY_WARNING, reader->name, line, format, arguments);
    va_end(arguments);
}

void reader_note(struct reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_add_formatted(reader->diagnostics, SEVERITY_NOTE, reader->name, 0, format, arguments);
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

// Costs of one name are added up and compared, which needs one unit.
static void check_unit(struct reader *reader, const struct event *event, const char *unit) {
    if (strcmp(event->unit, unit) == 0)
        return;
    if (event->unit[0] && unit[0])
        reader_refuse(reader, 0,
                      "has \"%.60s\" in %s, but an earlier file or dump has it in %s; open them apart",
                      event->name, unit, event->unit);
    else
        reader_warn(
            reader, 0,
            "\"%.60s\" is in %s in some of the input and has no unit in the rest; its sums may mix the two",
            event->name, unit[0] ? unit : event->unit);
}

uint32_t reader_event(struct reader *reader, struct span name, const char *unit) {
    unit = unit[0] ? unit : event_unit_in_name(name);
    uint32_t event = events_record(&reader->profile->events, name, unit);
    if (event == NO_ID)
        reader_refuse(reader, 0, "has more than %d events, which is the limit", LIMIT_EVENTS);
    else
        check_unit(reader, &reader->profile->events.list.items[event], unit);
    return reader->refused ? NO_ID : event;
}

uint32_t reader_part(struct reader *reader) {
    uint32_t part = profile_add_part(reader->profile);
    if (part == NO_ID)
        reader_refuse(reader, 0, "has more than %d dumps or threads, which is the limit", LIMIT_PARTS);
    return part;
}
