// Parses the lines between one header and the next: names, costs, calls and jumps. It touches nothing shared,
// and needs to know little of what came before, so the bodies of many pieces are parsed at once.
#ifndef PROWL_READ_CALLGRIND_BODY_H
#define PROWL_READ_CALLGRIND_BODY_H

#include "prowl/read/callgrind/body_state.h"

// Drops the last results. `lines` must end in LF and be followed by PIECE_PADDING zero bytes.
// `go_on` asks it to keep its symbols and sites, and add to them: the last results have been merged, and
// since then no id, object or header has changed. Returns whether it did.
bool body_parse(struct body *body, const struct body_state *start, struct span lines, const char *file_name,
                bool go_on);
void body_free(struct body *body);

// The key of a "key: value" line; empty for any other line.
struct span header_key(struct span line);

#endif
