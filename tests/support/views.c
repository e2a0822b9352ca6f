#include "support/views.h"

#include "prowl/report/writers.h"
#include "prowl/view/views.h"
#include "support/run.h"

const char *report_option(size_t index) {
    size_t views = 0;
    while (view_at(views))
        views++;
    if (index < views)
        return formatted("--report=%s", view_at(index)->name);
    const struct exporter *exporter = export_at(index - views);
    return exporter ? formatted("--report=%s", exporter->name) : NULL;
}
