// The sections of the summary that are in events of their own.
#ifndef PROWL_VIEW_LISTS_SUMMARY_EVENTS_H
#define PROWL_VIEW_LISTS_SUMMARY_EVENTS_H

#include "prowl/view/lists/summary_page.h"

void summary_add_heap_events(struct page *page, const struct query *by_self);
void summary_add_aside_events(struct page *page);

#endif
