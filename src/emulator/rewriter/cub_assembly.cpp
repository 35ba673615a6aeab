#include "rewriter/cub_assembly.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include "rewriter/declarator.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

using texts = std::vector<std::string>;

// The pieces of `text` between any of the separators, without empty ones.
texts pieces_of(std::string text, std::string_view separators) {
  std::replace_if(
      text.begin(), text.end(), [&](char c) { return separators.find(c) != std::string_view::npos; }, '\n');
  texts pieces;
  std::istringstream lines(text);
  for (std::string piece; std::getline(lines, piece);) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

// `%1`, `%%laneid`, `[%1]`, `{lo, hi}` or `r0|p`, as a list of C++ expressions.
std::string registers_of(const std::string& operand) {
  std::string list;
  for (const std::string& name : pieces_of(operand, " ,|[]{}")) {
    list += list.empty() ? "" : ", ";
    if (name.compare(0, 2, "%%") == 0) {
      list += name.substr(2) + "()";
    } else {
      list += name[0] == '%' ? "operand" + name.substr(1) : name;
    }
  }
  return list;
}

texts operands_of(const std::string& text) {
  texts operands;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = text.find_first_of(",{", begin);
    if (end != std::string::npos && text[end] == '{') end = text.find(',', text.find('}', end));
    end = std::min(end, text.size());
    operands.push_back(registers_of(text.substr(begin, end - begin)));
  }
  return operands;
}

// Of an opcode such as `ld.cg.v2.u32`.
std::string access_function(const texts& opcode) {
  const auto has = [&](const char* part) { return std::count(opcode.begin(), opcode.end(), part) != 0; };
  const bool is_coherent = has("cg") || has("cv") || has("wt") || has("volatile") || has("relaxed");
  return (has("ld") ? "load<" : "store<") + (is_coherent ? "volatile " + opcode.back() : opcode.back()) +
         (has("v4")   ? ", 4>"
          : has("v2") ? ", 2>"
                      : ", 1>");
}

std::optional<std::string> function_for(const std::string& opcode) {
  static const std::map<std::string, std::string> by_operation = {{"add", "add"},
                                                                  {"and", "bit_and"},
                                                                  {"bfe", "bfe"},
                                                                  {"cvt.u16", "mov"},
                                                                  {"cvt.u8", "mov"},
                                                                  {"mov", "mov"},
                                                                  {"not", "bit_not"},
                                                                  {"setp.ne", "setp_ne"},
                                                                  {"shfl.sync.down", "shfl_down"},
                                                                  {"shfl.sync.idx", "shfl_idx"},
                                                                  {"shfl.sync.up", "shfl_up"},
                                                                  {"shl", "shl"},
                                                                  {"shr", "shr"},
                                                                  {"vote.ballot.sync", "ballot"}};
  const texts parts = pieces_of(opcode, ".");
  if (parts.front() == "ld" || parts.front() == "st") return access_function(parts);
  const auto found = by_operation.find(opcode.substr(0, opcode.rfind('.')));
  if (found == by_operation.end()) return std::nullopt;
  return found->second + "<" + parts.back() + ">";
}

std::optional<std::string> statement_for(const std::string& instruction) {
  std::istringstream words(
      instruction.substr(std::min(instruction.find_first_not_of(" {}"), instruction.size())));
  std::string opcode;
  std::string rest;
  words >> opcode;
  std::getline(words, rest);
  if (opcode.empty() || opcode.compare(0, 8, "prefetch") == 0) return "";
  if (opcode == "exit") return qualified("exit_thread();");
  if (opcode == "trap") return "__trap();";
  if (opcode == ".reg") return rest.substr(rest.find('.') + 1) + "{};";
  if (opcode[0] == '@') {
    const std::optional<std::string> guarded = statement_for(rest);
    return guarded ? "if (" + opcode.substr(1) + ") " + *guarded : guarded;
  }

  const std::optional<std::string> function = function_for(opcode);
  const texts operands = operands_of(rest);
  if (!function || operands.empty()) return std::nullopt;
  const bool has_result = opcode.compare(0, 3, "st.") != 0;
  std::string call = *function + "(";
  for (std::size_t i = has_result ? 1 : 0; i < operands.size(); ++i)
    call.append("in(").append(operands[i]).append(i + 1 < operands.size() ? "), " : ")");
  return has_result ? "assign(" + call + "), " + operands.front() + ");" : call + ");";
}

std::string statements_for(const std::string& assembly) {
  std::string statements = "using namespace " + qualified("ptx;");
  for (const std::string& instruction : pieces_of(assembly, ";")) {
    const std::optional<std::string> statement = statement_for(instruction);
    if (!statement) {
      return qualified("reject_call") + "(\"CUB used inline PTX that is not supported: " + instruction +
             "\", " + qualified("call_site::here());");
    }
    statements += " " + *statement;
  }
  return statements;
}

// The contents of the string literals, with a space for each `\n` and `\t`.
std::string assembly_in(const source& code, token_range literals) {
  std::string text;
  for (std::size_t i = literals.begin; i < literals.end; ++i)
    text += code[i].text.substr(1, code[i].text.size() - 2);
  for (std::size_t escape = text.find('\\'); escape != std::string::npos; escape = text.find('\\', escape))
    text.replace(escape, 2, " ");
  return text;
}

}  // namespace

void rewrite_cub_assembly(source& code, std::size_t keyword) {
  const std::size_t open = code.find({keyword, code.size()}, {"("});
  const std::size_t close = code.closer(open);
  const token_range literals{open + 1, code.find({open + 1, close}, {":", "::"})};
  const std::string assembly = assembly_in(code, literals);
  if (assembly.find(';') == std::string::npos) return;

  std::string parameters;
  std::size_t count = 0;
  for (std::size_t i = keyword; i < close; ++i) {
    code.replace(i, "");
    if (i < literals.end || !code[i + 1].is("(")) continue;
    const bool is_output = code[i].text.find_first_of("=+") != std::string_view::npos;
    const char* const separator = count == 0 ? "" : ", ";
    parameters.append(separator)
        .append(is_output ? "auto& operand" : "auto operand")
        .append(std::to_string(count++));
    code.replace(i, separator);
    i = code.closer(i + 1);
  }
  code.replace(keyword, "[](" + parameters + ") { " + statements_for(assembly) + " }(");
}

}  // namespace cuguard::detail::emulator
