// What the rewriter says of code that it cannot turn into C++.
#include <gtest/gtest.h>

#include "rewriting.hpp"

namespace {

// The code is put on line 3.
rewritten rewrite_line(const std::string& line) {
  return rewrite_text(preprocessed("template <int> __global__ void k() {}\n\n" + line + "\n"), true);
}

void expect_message(const std::string& messages, const std::string& start) {
  EXPECT_EQ(messages.substr(0, start.size()), start);
  EXPECT_EQ(messages.find('\n'), messages.size() - 1) << messages;
}

void expect_error(const std::string& line, const std::string& message) {
  SCOPED_TRACE(line);
  expect_message(rewrite_line(line).errors, "user.cu:3: error: cuguard emulator: " + message);
}

TEST(Messages, ABracketWithoutItsPartnerIsNamed) {
  expect_error("__global__ void f() { if (true) {}", "this '{' is never closed");
  expect_error("void f() { k<1><<<1, 1>>>(; }", "this '(' is never closed");
  expect_error("void f() { g()); }", "this ')' closes nothing");
  expect_error("%>", "this '%>' closes nothing");
}

TEST(Messages, AKernelThatCannotBeReadIsRejected) {
  expect_error("__global__ f() {}", "cannot find the name and parameters of this kernel");
  expect_error("__global__ void operator+(a, a) {}", "cannot find the name and parameters of this kernel");
  expect_error("__global__ void f(int a int b) {}", "cannot read the kernel's parameter 'int a int b'");
  expect_error("__global__ void f(int a, , int b) {}", "cannot read the kernel's parameter ''");
  expect_error("__global__ void f(absent<int> a) {}", "cannot read the kernel's parameter 'absent<int> a'");
  expect_error("__global__ int f() { return 1; }", "a kernel must return void");
  expect_error("__global__ void f() try {} catch (...) {}", "a kernel cannot have a try block");
  expect_error("__global__ void f(int, ...) {}", "a kernel cannot take C's variable arguments");
  expect_error("struct s { __global__ void f() {} };", "a kernel cannot be a member function");
}

TEST(Messages, ALaunchThatCannotBeReadIsRejected) {
  expect_error("void f() { <<<1, 1>>>(); }", "cannot find the kernel before this '<<<'");
  expect_error("void f() { absent<1><<<1, 1>>>(); }", "no kernel template is declared by the name");
  expect_error("void f() { k<1><<<1, 1>>(); }", "this '<<<' has no '>>>'");
  expect_error("void f() { k<1><<<1, 1>>>; }", "this '<<<' has no '>>>'");
  expect_error("void f() { k<1><<<1>>>(); }", "a launch needs a grid and a block");
}

TEST(Messages, AVariableThatCannotBeReadIsRejected) {
  const auto in_kernel = [](const std::string& statement) {
    return "__global__ void f() { " + statement + " }";
  };
  for (const std::string initialiser : {" = 1", "{}", "(1)"})
    expect_error(in_kernel("__shared__ int a" + initialiser + ";"),
                 "a __shared__ variable cannot have an initialiser");
  expect_error(in_kernel("__shared__ int;"), "cannot find the name of this __shared__ variable");
  expect_error(in_kernel("__shared__ int a"), "this declaration of a __shared__ variable has no ';'");
  expect_error(in_kernel("int a, b __shared__;"), "__shared__ after a name qualifies that variable alone");
  expect_error(in_kernel("if (true) __shared__ int a;"),
               "a __shared__ variable must be declared by a statement");
  expect_error(in_kernel("for (__shared__ int a;;) {}"),
               "a __shared__ variable must be declared by a statement");
  expect_error("__device__ int a", "this declaration of a device variable has no ';'");
}

TEST(Messages, AQualifierThatNvccIgnoresIsIgnoredWithAWarning) {
  for (const std::string line :
       {"void f() { __shared__ union { int a; float b; }; }", "void f(__shared__ int* p);",
        "struct s { __shared__ int a; };", "typedef __shared__ int number;"}) {
    const rewritten result = rewrite_line(line);
    expect_message(result.warnings, "user.cu:3: warning: cuguard emulator: __shared__ has no effect");
    EXPECT_EQ(result.errors, "");
    EXPECT_NE(result.text.find(fill(line, "__shared__", "")), std::string::npos) << result.text;
  }
}

TEST(Messages, NameTheFileAndLineThatThePreprocessorGave) {
  const auto place_of_error = [](const std::string& text) {
    const std::string errors = rewrite_text(text, true).errors;
    return errors.substr(0, errors.find(": error"));
  };
  EXPECT_EQ(place_of_error("# 1 \"a.cu\"\nint a;\n# 7 \"b.cuh\" 1\n\n#pragma once\n)"), "b.cuh:9");
  EXPECT_EQ(place_of_error("# 1 \"a.cu\"\nauto a = R\"(\n# 50 \"b.cu\"\n)\";\n)"), "a.cu:4");
  EXPECT_EQ(place_of_error("# 2 \"a \\\"b\\\" \\\\ \\303\\251.cu\"\n)"), "a \"b\" \\ \303\251.cu:2");
}

}  // namespace
