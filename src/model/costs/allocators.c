#include "prowl/model/costs/allocators.h"

#include "prowl/base/pattern.h"
#include "prowl/model/names.h"

// C++ programs have namespaces called core and alloc too, so Rust's modules are spelled out.
static const char names[] =
    "^<?(std|__gnu_cxx|QArrayData|tcmalloc|hashbrown)::|^operator new|^<(T|\\[T\\]|str) as "
    "|^<?(alloc|core)::(alloc|borrow|boxed|collections|fmt|iter|ops|ptr|raw_vec|rc|slice|str|string|sync|vec)"
    "::"
    "|^(_+(GI_+|libc_)?|je_|tc_|mi_|g_|x)?"
    "((m|c|re|v|aligned_)alloc(0|x|array)?(_n)?|(posix_)?memalign|strn?dup|v?asprintf)$"
    "|^__r(ust|dl)_|^(__GI_)?_IO_"
    "|^_*(f(open|read|write|gets|puts)|puts|getdelim|getline|v?f?printf)(_internal)?$";

static const char objects[] = "(^|/)(libc(-[0-9.]+)?|libstdc\\+\\+|libc\\+\\+(abi)?|ld-[^/]+"
                              "|lib(je|tc|mi)malloc\\w*|libheaptrack_\\w+|vgpreload_[^/]+)\\.so";

// Valgrind leaves out the directory.
static const char files[] =
    "^/usr/include/|/include/c\\+\\+/|^/rustc/|^node:"
    "|^(dl-\\w+|rtld|pthread_create|allocatestack|libc-start)\\.c$|^clone3?\\.S$"
    "|^[a-z_]+(\\.tcc)?$|^(stl_\\w+|(new_)?allocator|alloc_traits|allocated_ptr|basic_string|hashtable(_"
    "policy)?"
    "|unordered_(map|set)|(unique|shared)_ptr(_base)?|std_(function|thread)|invoke)\\.h$";

static struct pattern *compile(const char *source) {
    struct text unwanted = {0};
    struct pattern *pattern = pattern_new(source, &unwanted);
    text_free(&unwanted);
    return pattern;
}

// A function with a bare name, such as `allocate`, may stand for several, so all its places must agree.
static void mark_by_places(const struct profile *profile, bool *found) {
    struct pattern *pattern = compile(files);
    struct pattern_cache cache = {0};
    bool *own = NEW_ARRAY(bool, profile->functions.count);
    VEC_EACH (const struct frame, frame, &profile->stacks.frames) {
        own[frame->function] |=
            frame->file && !pattern_cache_matches(&cache, pattern, &profile->strings, frame->file);
        found[frame->function] = !own[frame->function] && (found[frame->function] || frame->file);
    }
    free(own);
    pattern_cache_free(&cache);
    pattern_free(pattern);
}

bool *allocators_find(const struct profile *profile) {
    bool *found = NEW_ARRAY(bool, profile->functions.count);
    mark_by_places(profile, found);
    struct pattern *by_name = compile(names), *by_object = compile(objects);
    struct pattern_cache cache = {0};
    for (uint32_t id = FUNCTION_HIDDEN + 1; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        char *name = span_copy(name_qualified(strings_span(&profile->strings, function->name)));
        found[id] = found[id] || pattern_matches(by_name, name) ||
                    pattern_cache_matches(&cache, by_object, &profile->strings, function->object);
        free(name);
    }
    pattern_cache_free(&cache);
    pattern_free(by_name);
    pattern_free(by_object);
    return found;
}
