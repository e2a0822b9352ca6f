// Seeds for the ELF fuzzer: inlined C++, a stub and unwind rules in as few bytes as can be. See make-seeds.
extern "C" int elsewhere(int);
namespace demo {
inline int twice(int n) { return elsewhere(n) * 2; }
template <int N> inline int scaled(int n) { return twice(n) + N; }
int host(int n) { return scaled<3>(n) + scaled<4>(n + 1); }
} // namespace demo
