// Odd but legal ways to write each part of a CUDA program, which the generator combines at random. nvcc takes
// every one. A `$` stands for a name that the generator makes up, and each `value` is an expression equal
// to 1.
#pragma once

#include <string_view>

namespace spellings {

/// What the tables below refer to. `size` and `count` are numbers here and templates in `std`.
constexpr std::string_view preamble = R"cuda(
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <type_traits>
constexpr int three = 3, size = 2, threads = 32;
struct pair { int first, second; };
struct other {};
struct limits { static constexpr int count = 1; using type = int; };
template <class T, int N = 1> struct box { T items[N]; static constexpr int extent = N; };
template <class T> constexpr int width() { return sizeof(T) / sizeof(int); }
template <class T> T same(T value) { return value; }
template <class F> struct holder { F* kernel; F* operator()() const { return kernel; } };
#define LAUNCH(kernel, ...) kernel<<<2, 2, 64>>>(__VA_ARGS__)
#define CALL(...) __VA_ARGS__
)cuda";

struct variable {
  std::string_view declaration;
  /// One `int` of it.
  std::string_view element;
  unsigned alignment = 4;
};

constexpr variable static_shared[] = {
    {"__shared__ int $;", "$"},
    {"int __shared__ $[4];", "$[3]"},
    {"int $[2][2] __shared__;", "$[1][1]"},
    {"static __shared__ volatile int $;", "$"},
    {"__shared__ static int $<:4:>;", "$<:1:>"},
    {"__device__ __shared__ int $[size];", "$[0]"},
    {"__shared__ alignas(64) int $[4];", "$[0]", 64},
    {"alignas(32) __shared__ int $;", "$", 32},
    {"__shared__ alignas(double) alignas(16) int $_too, $;", "$", 16},
    {"__shared__ int $ alignas(128) [3];", "$[0]", 128},
    {"__shared__ __align__(256) int $[3];", "$[0]", 256},
    {"__shared__ int __attribute__((unused, aligned(2048))) $;", "$", 2048},
    {"__shared__ int $[2] __align__(32), $_too;", "$[0]", 32},
    {"[[maybe_unused]] __shared__ int $ [[maybe_unused]];", "$"},
    {"__shared__ int *$_too, (*$_rows)[4], (*$_function)(int, int), ($)[2];", "$[1]"},
    {"__shared__ int $_too[2], $[sizeof $_too];", "$[7]"},
    {"__shared__ int $[three < 4 ? 2 : 1], $_too[three > 2];", "$[1]"},
    {"__shared__ box<int, three < 4> $, $_too;", "$.items[0]"},
    {"__shared__ box<box<int, 1 << 2>> $;", "$.items[0].items[3]"},
    {"__shared__ ::box<int, size < 3> $;", "$.items[0]"},
    {"__shared__ typename limits::type $[1'0];", "$[9]"},
    {"__shared__ decltype(three + 1) $;", "$"},
    {"__shared__ int $[3]; static_assert(std::is_same_v<decltype($), int[3]>);", "$[2]"},
    {"__shared__ limits $_too; __shared__ decltype($_too)::type $;", "$"},
    {"__shared__ struct pair $;", "$.second"},
    {"__shared__ union { int whole; float real; } $;", "$.whole"},
    {"union { int whole; struct { short low, high; } halves; } __shared__ $[2];", "$[1].whole"},
    {"__shared__ struct alignas(32) $_type : other, pair { int third; } $;", "$.first", 32},
    {"struct __align__(16) $_type { int only; } __shared__ $;", "$.only", 16},
    {"extern __shared__ int $[4];", "$[0]"},
    {"extern __shared__ pair $;", "$.first"},
};

constexpr variable dynamic_shared[] = {
    {"extern __shared__ int $[];", "$[0]", 16},
    {"__shared__ extern volatile int $[], $_too[];", "$[1]"},
    {"extern __shared__ __align__(16) unsigned char $[];", "reinterpret_cast<int*>($)[0]", 16},
    {"alignas(16) extern __shared__ int $[][2];", "$[2][0]", 16},
    {"extern __shared__ int $[]; static_assert(std::is_same_v<decltype($), int[]>);", "$[0]"},
    {"extern int __shared__ $[]; extern __shared__ int $[];", "$[0]"},
    {"extern __shared__ box<int, three >= 2> $[];", "$[0].items[0]"},
};

/// At namespace scope. Each element is 1.
constexpr variable globals[] = {
    {"__device__ int $ = 1;", "$"},
    {"int __constant__ $[2] = {0, 1};", "$[1]"},
    {"int $[2] __device__ = <%0, 1%>;", "$[1]"},
    {"__device__ alignas(1024) int $[] = {1};", "$[0]", 1024},
    {"__constant__ alignas(16) const int $[2][2]{{1}};", "$[0][0]", 16},
    {"alignas(32) static __device__ int $(1);", "$", 32},
    {"__device__ __align__(64) int $_too, $ = three < 4, *$_last;", "$", 64},
    {"[[maybe_unused]] __device__ __constant__ int $ [[maybe_unused]] {1};", "$"},
    {"__device__ int (*$_function)(int), ($) = 1;", "$"},
    {"__device__ box<int, three < 4> $ = {{1}};", "$.items[0]"},
    {"struct $_type { int only; } __device__ $ = {1};", "$.only"},
    {"__device__ struct { int a, b; } $[] = {{0, 1}};", "$[0].b"},
    {"extern \"C\" { __device__ int $ = 1; }", "$"},
    {"extern \"C\" __device__ int $ = 1;", "$"},
    {"inline namespace $_home { __device__ int v$ = 1; }", "$_home::v$"},
    {"template <class T> __device__ T $ = T(1);", "$<int>"},
    {"typedef int $_type(); __device__ $_type $; __device__ int $() { return 1; } __device__ int $_one = 1;",
     "$_one"},
    {"__managed__ alignas(8) int $ = 1;", "$", 8},
    {"__device__ char $_text[] = R\"x(\"; k<<<)x\"; __device__ int $ = sizeof $_text - 7;", "$"},
};

struct parameter {
  std::string_view declaration;
  /// Empty if the launch leaves it to its default, or to deduction.
  std::string_view argument;
  std::string_view value = "1";
};

constexpr parameter template_parameters[] = {
    {"int $", "three < 4", "$"},
    {"bool $", "three >= 3", "$"},
    {"int $", "size < 3", "$"},
    {"int $", "limits::count < 2", "$"},
    {"int $", "(three > 2)", "$"},
    {"int $", "1 << three", "$ / 8"},
    {"unsigned $", "(8 >> three)", "$"},
    {"int $", "three <= 2 ? 0 : 1", "$"},
    {"int $, std::enable_if_t<$ < 8, int> = 0", "1, 0", "$"},
    {"int count, class = std::enable_if_t<count < 8>", "1, void", "count"},
    {"class $", "box<box<int>>", "$::extent"},
    {"typename $", "::box<int, three < 4>", "$::extent"},
    {"class", "int(*)(int, int)"},
    {"int", "sizeof(int) < 8"},
    {"auto $", "'>'", "$ == '>'"},
    {"template <class, int> class $", "box", "$<int, 1>::extent"},
    {"typename limits::type $", "width<box<box<int>>>()", "$"},
    {"int pair::*$", "&pair::second", "pair{0, 1}.*$"},
    {"const int (*)[2]", "nullptr"},
};

constexpr parameter last_template_parameters[] = {
    {"int $ = three < 4", "", "$"},    {"class = void", ""},
    {"bool $ = (three > 2)", "", "$"}, {"class... $", "int, box<int>", "sizeof...($) - 1"},
    {"int...", "1, three < 4"},        {"typename std::enable_if<three >= 1>::type* = nullptr", ""},
};

constexpr parameter parameters[] = {
    {"int $", "three > 2", "$"},
    {"const unsigned long long int $", "1'000 / 1'000", "$"},
    {"register int $", "1", "$"},
    {"volatile int ($)", "1", "$"},
    {"int", "'('"},
    {"unsigned", "sizeof R\"(>>>(\")\""},
    {"const pair", "{1, 2}"},
    {"struct pair $", "pair{0, 1}", "$.second"},
    {"const __grid_constant__ pair $", "{1, 0}", "$.first"},
    {"[[maybe_unused]] int $ [[maybe_unused]]", "1", "$"},
    {"int $ __attribute__((unused))", "1", "$"},
    {"::box<int, three < 4> $", "{{1}}", "$.items[0]"},
    {"box<box<int, 1 << 1>>", "{}"},
    {"decltype(three) $", "1", "$"},
    {"typename limits::type", "0"},
    {"int $[]", "out", "$ != nullptr"},
    {"const float[][three]", "nullptr"},
    {"float (*__restrict__ $)[4]", "nullptr", "$ == nullptr"},
    {"int (*)(int, int)", "nullptr"},
    {"int $(int)", "nullptr", "$ == nullptr"},
    {"int(float)", "nullptr"},
    {"int (*(*$)(int))[2]", "nullptr", "$ == nullptr"},
    {"int pair::*$", "nullptr", "$ == nullptr"},
    {"const int& $", "*out"},
    {"int (&)[2]", "*reinterpret_cast<int(*)[2]>(out)"},
    {"const int* const __restrict__", "out"},
};

constexpr parameter last_parameters[] = {
    {"int $ = three < 4, bool = three > 2", "", "$"},
    {"pair $ = {0, 1}", "", "$.second"},
    {"const void* = nullptr", ""},
    {"box<int, 2> $ = box<int, 2>{{0, 1}}", "", "$.items[1]"},
    {"int threads = 1", "", "threads"},
};

/// A kernel's declaration up to its body. A `#` stands for the parameters.
constexpr std::string_view heads[] = {
    "__global__ void $(#)",
    "void __global__ $(#)",
    "static __global__ void $(#)",
    "__global__ static void ($)(#)",
    "__global__ auto $(#) -> void",
    "__global__ auto $(#) -> std::enable_if_t<three < 4>",
    "__global__ typename std::enable_if<(three > 2)>::type $(#)",
    "__global__ std::enable_if_t<size < 3 && bool{true}> $(#)",
    "decltype(void()) __global__ $(#)",
    "__global__ void __launch_bounds__(threads, 1) $(#)",
    "__launch_bounds__(three < 4 ? 64 : 1) __global__ void $(#)",
    "__global__ __launch_bounds__(box<int, 32>::extent) void $(#)",
    "[[maybe_unused]] __global__ void $ [[maybe_unused]] (#)",
    "__global__ [[maybe_unused]] void $(#)",
    "__global__ void __attribute__((noinline)) __maxnreg__(32) $(#)",
};

/// A statement around a launch, which is `#`.
constexpr std::string_view statements[] = {
    "#;",
    "if (out) #; else return;",
    "if (!out) {} else #;",
    "for (int i = 0; i < 1; ++i) #;",
    "do #; while (false);",
    "switch (three) case 3: #;",
    "{} #;",
    "return #;",
    "(void)#;",
    "static_cast<void>(three < 4), #, void();",
    "out ? # : void();",
    "[&] { #; }();",
    "CALL(#);",
};

/// Ways to reach the kernel `$` through its address, which is `#`.
constexpr std::string_view callees[] = {
    "(#)",
    "(*#)",
    "same(#)",
    "(same)(#)",
    "static_cast<decltype(#)>(#)",
    "(out ? # : nullptr)",
    "holder<decltype($)>{#}.kernel",
    "holder<decltype($)>{#}()",
    "(holder<decltype($)>{#}.*&holder<decltype($)>::kernel)",
    "box<decltype(#)>{{#}}.items[three < 2]",
    "[] { return #; }()",
};

/// Each has two blocks of two threads, and dynamic shared memory.
constexpr std::string_view configurations[] = {
    "<<<2, 2, 64>>>",
    "<< <2, 2, 64>> >",
    " <<< dim3(2), dim3{2, 1}, 64, 0 >>> ",
    "<<<{2}, {2, 1, 1}, 64, nullptr>>>",
    "<<<1 << 1, 4 >> 1, 128 >> 1>>>",
    "<<<three < 4 ? 2 : 1, three > 2 ? 2 : 1, 64>>>",
    "<<<::size, width<box<box<int, 2>>>(), box<int, 64>::extent>>>",
    "<<<2, 2, 64 * std::is_class_v<box<int>>>>>",
    "\n<<<2, // >>>(\n2, /* <<< */\n64>>>\n",
};

}  // namespace spellings
