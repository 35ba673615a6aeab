#include "generator.hpp"

#include <random>
#include <vector>

#include "spellings.hpp"

namespace {

void add_to_list(std::string& list, std::string_view item) {
  if (!item.empty()) list.append(list.empty() ? "" : ", ").append(item);
}

struct parameter_list {
  std::string declarations;
  std::string arguments;
  bool relies_on_default = false;
};

class generator {
 public:
  explicit generator(unsigned seed) : random_(seed) {}

  /// A kernel, and a function `run_<number>` that launches it.
  std::string next_kernel(unsigned number) {
    checks_.clear();
    const std::string name = new_name();
    const std::string global = declare(pick(spellings::globals), false);

    parameter_list templates;
    for (unsigned n = below(3); n > 0; --n) add(templates, pick(spellings::template_parameters));
    if (below(3) == 0) add(templates, pick(spellings::last_template_parameters));
    parameter_list parameters{"int* out", "out"};
    for (unsigned n = below(4); n > 0; --n) add(parameters, pick(spellings::parameters));
    if (below(3) == 0) add(parameters, pick(spellings::last_parameters));

    const bool is_template = !templates.declarations.empty();
    std::string head = fill(fill(pick(spellings::heads), "$", name), "#", parameters.declarations);
    if (is_template) {
      head = "template <" + templates.declarations + ">\n" + head;
    } else if (head.find("static") == std::string::npos && below(3) == 0) {
      head = "extern \"C\" " + head;
    }
    const std::string definition = head + body();
    const std::string kernel =
        (below(2) == 0 ? "::" : "") + name + (is_template ? "<" + templates.arguments + ">" : "");
    return global + "\n" + definition + "void run_" + std::to_string(number) + "(int* out) {\n  " +
           launch(kernel, parameters) + "\n}\n";
  }

 private:
  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

  template <class T, std::size_t N>
  const T& pick(const T (&choices)[N]) {
    return choices[below(N)];
  }

  std::string new_name() { return "name_" + std::to_string(++names_); }

  void add(parameter_list& list, const spellings::parameter& choice) {
    const bool has_fixed_name = choice.declaration.find('$') == std::string_view::npos;
    if (has_fixed_name && list.declarations.find(choice.declaration) != std::string::npos) return;
    const std::string name = new_name();
    add_to_list(list.declarations, fill(choice.declaration, "$", name));
    add_to_list(list.arguments, choice.argument);
    list.relies_on_default = choice.argument.empty();
    checks_.push_back("(" + fill(choice.value, "$", name) + ") == 1");
  }

  // One thread stores a value of its own in each shared variable, and another checks them all.
  std::string declare(const spellings::variable& choice, bool is_shared) {
    const std::string name = new_name();
    const std::string element = fill(choice.element, "$", name);
    const std::string value = is_shared ? std::to_string(10 * names_) + " + int(blockIdx.x)" : "1";
    checks_.push_back(element + " == " + value);
    checks_.push_back("std::uintptr_t(&" + element + ") % " + std::to_string(choice.alignment) + " == 0");
    const std::string store = is_shared ? "\n  if (threadIdx.x == 0) " + element + " = " + value + ";" : "";
    return fill(choice.declaration, "$", name) + store;
  }

  std::string body() {
    const bool has_digraphs = below(4) == 0;
    std::string text = has_digraphs ? " <%\n" : " {\n";
    for (unsigned n = 1 + below(2); n > 0; --n)
      text += "  " + declare(pick(spellings::static_shared), true) + "\n";
    if (below(2) == 0) text += "  " + declare(pick(spellings::dynamic_shared), true) + "\n";
    text += "  __syncthreads();\n  if (threadIdx.x == 1";
    for (const std::string& check : checks_) text += " &&\n      " + check;
    return text + ")\n    out[blockIdx.x] = __LINE__ == __builtin_LINE();\n" +
           (has_digraphs ? "%>\n" : "}\n");
  }

  std::string launch(const std::string& kernel, const parameter_list& parameters) {
    std::string callee = kernel;
    if (!parameters.relies_on_default && below(2) == 0)
      callee = fill(fill(pick(spellings::callees), "#", "&$"), "$", kernel);
    const bool suits_macro = callee.find(',') == std::string::npos && below(6) == 0;
    const std::string call = suits_macro ? "LAUNCH(" + callee + ", " + parameters.arguments + ")"
                                         : callee + std::string(pick(spellings::configurations)) + "(" +
                                               parameters.arguments + ")";
    return fill(pick(spellings::statements), "#", " " + call);
  }

  std::mt19937 random_;
  unsigned names_ = 0;
  /// What the present kernel must find to be true.
  std::vector<std::string> checks_;
};

constexpr std::string_view main_function = R"cuda(
int main() {
  void (*const runs[])(int*) = {#};
  int* out = nullptr;
  cudaMalloc(&out, 2 * sizeof(int));
  int failures = 0;
  for (const auto& run : runs) {
    int results[2] = {};
    cudaMemset(out, 0, sizeof results);
    run(out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    if (cudaGetLastError() == cudaSuccess && results[0] == 1 && results[1] == 1) continue;
    std::printf("run_%d failed\n", int(&run - runs));
    ++failures;
  }
  return failures != 0;
}
)cuda";

}  // namespace

std::string fill(std::string_view text, std::string_view placeholder, std::string_view replacement) {
  std::string result;
  for (std::size_t at = text.find(placeholder); at != std::string_view::npos; at = text.find(placeholder)) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + placeholder.size());
  }
  return result.append(text);
}

std::string generate_program(unsigned seed, unsigned kernels) {
  generator source(seed);
  std::string program(spellings::preamble);
  std::string runs;
  for (unsigned number = 0; number < kernels; ++number) {
    program += "\n" + source.next_kernel(number);
    add_to_list(runs, "run_" + std::to_string(number));
  }
  return program + fill(main_function, "#", runs);
}
