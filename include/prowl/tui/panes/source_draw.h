// The two columns that the Source pane draws itself.
#ifndef PROWL_TUI_PANES_SOURCE_DRAW_H
#define PROWL_TUI_PANES_SOURCE_DRAW_H

#include "prowl/tui/draw/canvas.h"
#include "prowl/view/code/listing.h"

// The arrows of jumps beside one entry. The arrow of `cursor`'s jump stands out.
void draw_gutter(struct area cell, const struct listing *listing, size_t index, size_t cursor);

// An entry's text in its colours, scrolled left by `shift`.
void draw_entry(struct area cell, const struct table *table, const struct entry *entry, int shift);

#endif
