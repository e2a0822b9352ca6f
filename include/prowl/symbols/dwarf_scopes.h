// Lines and inlined functions from DWARF.
//
// libdw's own look-ups walk a unit anew for each address, and find nothing where there is no .debug_aranges
// or the program was optimised at link time. So units are indexed by their own ranges, and each is walked
// once for all the addresses in it.
#ifndef PROWL_SYMBOLS_DWARF_SCOPES_H
#define PROWL_SYMBOLS_DWARF_SCOPES_H

#include "prowl/base/text.h"
#include "prowl/symbols/scopes.h"

#include <elfutils/libdw.h>

// `shift` turns the file's addresses into the object's. What can't be read is said in `damage`.
struct dwarf_scopes *dwarf_scopes_new(Dwarf *dwarf, uint64_t shift, struct text *damage);
// Takes NULL too.
void dwarf_scopes_free(struct dwarf_scopes *reader);

// Answers those of the queries that it can.
void dwarf_scopes_find(struct dwarf_scopes *reader, struct scope_query *queries, size_t count,
                       scope_vec *out);

#endif
