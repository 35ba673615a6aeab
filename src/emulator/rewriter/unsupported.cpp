#include <set>

#include "rewriter/declarator.hpp"
#include "rewriter/device_code.hpp"
#include "rewriter/passes.hpp"

namespace cuguard::detail::emulator {
namespace {

bool is_texture_function(const token& t) {
  for (const std::string_view prefix :
       {"tex1D", "tex2D", "tex3D", "texCubemap", "surf1D", "surf2D", "surf3D", "surfCubemap"}) {
    if (t.text.substr(0, prefix.size()) != prefix) continue;
    return token{t.text.substr(prefix.size())}.is_any({"", "fetch", "gather", "Lod", "Grad", "Layered",
                                                       "LayeredLod", "LayeredGrad", "read", "write",
                                                       "Layeredread", "Layeredwrite"});
  }
  return t.is_any({"cudaCreateTextureObject", "cudaCreateSurfaceObject"});
}

bool follows_type(const source& code, std::size_t name) {
  return code[name - 1].is_word && !code[name - 1].is_any({"return", "else", "do"});
}

void reject_textures(source& code) {
  // A program may have a `tex2D` of its own, and a library may mention one in code that is never used.
  std::set<std::string_view> own;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!code[i].is_word || !is_texture_function(code[i])) continue;
    if (follows_type(code, i)) {
      if (!code[i - 1].is("cudaError_t")) own.insert(code[i].text);
    } else if (code[i + 1].is_any({"(", "<"}) && !code[i - 1].is_any({".", "->"}) &&
               own.count(code[i].text) == 0 && !code.is_in_system_header(i)) {
      code.reject(i, "textures and surfaces are not supported");
    }
  }
}

// Every PTX instruction ends in a semicolon. An empty statement is only a barrier to the compiler.
bool is_ptx(const source& code, std::size_t keyword) {
  std::size_t i = keyword + 1;
  while (code[i].is_word) ++i;
  for (++i; i < code.size() && !code[i].is_any({":", "::", ")"}); ++i) {
    if (code[i].text.find(';') != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

void reject_unsupported(source& code) {
  reject_textures(code);
  for (const device_function& function : find_device_functions(code)) {
    for (std::size_t i = function.body.begin; i < function.body.end; ++i) {
      if (is_asm_keyword(code[i]) && is_ptx(code, i)) code.reject(i, "inline PTX is not supported");
      if (!function.is_for_host_too && opens_launch(code, i)) {
        code.reject(i, "launching a kernel from device code is not supported");
      }
    }
  }
}

}  // namespace cuguard::detail::emulator
