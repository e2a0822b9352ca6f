#include "support/qtd.h"

const char *qtd_unfinished(const char *const items[]) {
    const char *types = "", *events = "";
    for (; *items; items++) {
        const char **section = span_starts_with(span_of(*items), "<event") ? &types : &events;
        *section = formatted("%s%s", *section, *items);
    }
    return formatted("<?xml version='1.0'?><trace traceStart='0' traceEnd='1000'><eventData>\n"
                     "%s</eventData><profilerDataModel>\n%s",
                     types, events);
}
