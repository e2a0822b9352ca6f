// The sources and binaries behind the source and assembly views, each made when first needed.
#ifndef PROWL_VIEW_CODE_CACHE_H
#define PROWL_VIEW_CODE_CACHE_H

#include "prowl/code/binary.h"
#include "prowl/code/source.h"
#include "prowl/model/costs/place_costs.h"
#include "prowl/model/profile.h"

struct code_cache *code_cache_new(const struct profile *profile);
void code_cache_free(struct code_cache *code);

// All the rest must lie between these two, which keep other threads out; so only jobs use the cache. If the
// paths or a binary have changed, the sources and binaries from before are freed, so tables keep copies.
void code_cache_begin(struct code_cache *code, const struct code_paths *paths);
void code_cache_end(struct code_cache *code);

struct tools *code_cache_tools(struct code_cache *code);

// File ids are the profile's string ids, continued for the files that only a binary names.
string_id code_cache_file_id(struct code_cache *code, const char *name);
// The name lasts as long as the cache.
const char *code_cache_file_name(const struct code_cache *code, string_id file);

// Valid until the same file is asked for again.
struct source *code_cache_source(struct code_cache *code, string_id file);
struct binary *code_cache_binary(struct code_cache *code, string_id object);
// Looks up the lines that are wanted of each binary.
void code_cache_resolve_lines(struct code_cache *code);

#endif
