// What a function's name says, read with brackets and operators in mind.
#ifndef PROWL_MODEL_NAMES_H
#define PROWL_MODEL_NAMES_H

#include "prowl/base/text.h"

// The class or namespace: "geo::Box<int>" in "int geo::Box<int>::area(a::b) const". Empty if there is none.
struct span name_class(struct span name);

// Without return type and parameters: "geo::Box<int>::area".
struct span name_qualified(struct span name);

// Appends the name with each list of template arguments written as "<...>". A templated name also loses
// its return type and parameters, which differ between instantiations.
void name_add_generic(struct text *out, struct span name);

// The name less a Rust hash ("::h" and 16 digits) or an ".llvm.N" suffix, which change with every build.
struct span name_without_hash(struct span name);

// The length of the operator's name at `at`, such as "operator<<", whose brackets don't nest; else 0.
size_t name_operator_length(struct span name, size_t at);

#endif
