// The sources and binaries behind the source and assembly views, each made when first needed.
#ifndef PROWL_VIEW_CODE_CACHE_H
#define PROWL_VIEW_CODE_CACHE_H

#include "prowl/code/source.h"
#include "prowl/code/tools.h"
#include "prowl/model/costs/place_costs.h"
#include "prowl/symbols/object.h"

struct code_cache *code_cache_new(const struct profile *profile);
void code_cache_free(struct code_cache *code);
// Gives a cache that is not in use yet the binaries and disassembly of the profile that its own has grown
// from.
void code_cache_take_over(struct code_cache *code, struct code_cache *earlier);

// All the rest must lie between these two, which keep other threads out; so only jobs use the cache. If the
// paths or a binary have changed, the sources and binaries from before are freed, so tables keep copies.
void code_cache_begin(struct code_cache *code, const struct code_paths *paths);
void code_cache_end(struct code_cache *code);

struct tools *code_cache_tools(struct code_cache *code);

// File ids are the profile's string ids, continued for the files that only a binary names.
string_id code_cache_file_id(struct code_cache *code, const char *name);
// The name lasts as long as the cache.
const char *code_cache_file_name(const struct code_cache *code, string_id file);

// The build of an object that one side ran. Sides that ran the same build get the same one.
struct object *code_cache_object(struct code_cache *code, enum profile_side side, string_id object);
// Whether the profile's object and the baseline's have the same build id.
bool code_cache_same_build(const struct code_cache *code, string_id object, string_id base_object);

// The file as it is on this machine.
struct source *code_cache_source(struct code_cache *code, string_id file);
// The version that one side's build of an object was made from, where that can be had: a copy beside the
// baseline, or one from debuginfod. Else as above.
struct source *code_cache_source_of_build(struct code_cache *code, enum profile_side side, string_id object,
                                          string_id file);
// `align_lines` for two of these sources.
const id_vec *code_cache_alignment(struct code_cache *code, const struct source *before,
                                   const struct source *after);

// Whether one of a side's files was written before that time.
bool side_predates(const struct profile *profile, enum profile_side side, int64_t modified);

#endif
