// The sources, binaries and indexes behind the source and assembly views, each made when first needed.
#ifndef PROWL_VIEW_CODE_CACHE_H
#define PROWL_VIEW_CODE_CACHE_H

#include "prowl/code/binary.h"
#include "prowl/code/source.h"
#include "prowl/model/costs/place_costs.h"
#include "prowl/view/result.h"

// Call it for each new table. If the search paths or a binary have changed, the sources and binaries from
// before are freed, so tables keep copies.
// Unless `wait` is set, objdump and addr2line are left for `code_cache_work` to run.
struct code_cache *code_cache_begin(struct result *result, bool wait);
// Gives the program that was put off a few milliseconds. True once it is worth building the table anew.
bool code_cache_work(struct code_cache *code);
// Both take NULL.
void code_cache_forget_costs(struct code_cache *code);
void code_cache_free(struct code_cache *code);

struct tools *code_cache_tools(struct code_cache *code);
struct place_costs code_cache_place_costs(struct code_cache *code, enum side side, uint32_t function);

// File ids are the profile's string ids, continued for the files that only a binary names.
string_id code_cache_file_id(struct code_cache *code, const char *name);
const char *code_cache_file_name(const struct code_cache *code, string_id file);

// Valid until the same file is asked for again.
struct source *code_cache_source(struct code_cache *code, string_id file);
struct binary *code_cache_binary(struct code_cache *code, string_id object);
// Looks up the lines that are wanted of each binary.
void code_cache_resolve_lines(struct code_cache *code);

#endif
