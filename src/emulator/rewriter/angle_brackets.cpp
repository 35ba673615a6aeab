// Tells the `<` of `tile<N>` from that of `N < 4`. As for a compiler, that depends on whether the name before
// it is a template's, so one walk through the file collects such names and pairs the brackets. Scopes are
// followed only as far as a number hides a template, as in `template <int size>` beside `std::size`.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "rewriter/brackets.hpp"

namespace cuguard::detail::emulator {
namespace {

bool is_number_type(const token& t) {
  const bool ends_in_t = t.text.size() > 2 && t.text.substr(t.text.size() - 2) == "_t";
  return ends_in_t || t.is_fundamental_type() || t.is("uint");
}

class angle_matcher {
 public:
  angle_matcher(const std::vector<token>& tokens, std::vector<std::size_t>& partners)
      : tokens_(tokens), partners_(partners), levels_(1, level{tokens.size(), true}) {}

  void pair_all() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const token& t = tokens_[i];
      if (t.is_word) {
        note_word(i);
      } else if (t.opens()) {
        enter(i);
      } else if (t.closes()) {
        levels_.pop_back();
      } else if (!at(i - 1).is("operator")) {
        note_punctuation(i);
      }
    }
  }

 private:
  /// The file, or the inside of a pair of round, square or curly brackets.
  struct level {
    std::size_t end;
    bool is_namespace;
    /// Each `<` that waits for its `>`.
    std::vector<std::size_t> open = {};
    /// Between a template's parameters and the end of its name: how many `<` were open after the parameters.
    std::optional<std::size_t> template_depth = {};
    bool follows_namespace_keyword = false;

    bool is_at_template_name() const { return template_depth == open.size(); }
  };

  token at(std::size_t index) const { return index < tokens_.size() ? tokens_[index] : token{}; }

  void enter(std::size_t index) {
    level& outer = levels_.back();
    bool is_namespace = false;
    if (at(index).is("{")) {
      is_namespace = std::exchange(outer.follows_namespace_keyword, false) || at(index - 2).is("extern");
      if (outer.is_at_template_name()) outer.template_depth.reset();
    } else if (outer.template_depth && at(index + 2).is(")") && at(index + 3).is("(")) {
      add_template(at(index + 1).text);  // As in `T (max)(T, T)`.
    }
    levels_.push_back({partners_[index], is_namespace});
  }

  // This also takes the words of a return type for templates, and no `<` compares those.
  void note_word(std::size_t index) {
    level& here = levels_.back();
    const token word = at(index);
    if (word.is("namespace")) {
      here.follows_namespace_keyword = true;
    } else if (here.follows_namespace_keyword) {
      namespaces_.insert(word.text);
    } else if (word.is("__cuguard_global__")) {
      here.template_depth = here.open.size();  // An `auto` parameter makes a template too.
    } else if (here.is_at_template_name() || (here.template_depth && at(index + 1).is("("))) {
      add_template(word.text);
    } else if (declares_number(index) && templates_.count(word.text) != 0) {
      std::size_t& end = hidden_until_[word.text];
      end = std::max(end, end_of_scope(index));
    }
  }

  void note_punctuation(std::size_t index) {
    level& here = levels_.back();
    const token t = at(index);
    if (t.is("<")) {
      if (!at(index + 1).is("<") && may_name_template(index - 1)) here.open.push_back(index);
    } else if (t.is(">") && !here.open.empty()) {
      if (here.is_at_template_name()) here.template_depth.reset();
      const std::size_t opener = here.open.back();
      here.open.pop_back();
      std::swap(partners_[opener], partners_[index]);
      if (at(opener - 1).is("template")) here.template_depth = here.open.size();
    } else if (t.is(";")) {
      here = {here.end, here.is_namespace};
    } else if (t.is_any({"=", ":", ","}) && here.is_at_template_name()) {
      here.template_depth.reset();
    }
  }

  void add_template(std::string_view name) {
    templates_.insert(name);
    if (!levels_.back().is_namespace) member_templates_.insert(name);
    hidden_until_.erase(name);
  }

  bool declares_number(std::size_t name) const {
    if (at(name + 1).is("=")) return !at(name - 1).is_any({".", "->", "::"});
    return at(name + 1).is_any({",", ">", ";", ")", "{"}) &&
           is_number_type(at(name - (at(name - 1).is("const") ? 2 : 1)));
  }

  // A parameter lasts to the end of the body that follows its list, and an enumerator beyond its braces.
  std::size_t end_of_scope(std::size_t name) const {
    const level& here = levels_.back();
    if (at(here.end).is("}") && at(partners_[here.end] - 1).is("enum")) return levels_.rbegin()[1].end;
    const bool is_in_parentheses = at(here.end).is(")");
    if (!is_in_parentheses && here.open.empty()) return here.end;
    std::size_t i = is_in_parentheses ? here.end + 1 : name;
    while (i < tokens_.size() && !at(i).closes() && !at(i).is_any({"{", ";"}))
      i = std::max(i, partners_[i]) + 1;
    return at(i).is("{") ? partners_[i] : i;
  }

  // A `->` may also lead to a return type, and a word that a space parts from `::` may be a keyword.
  bool is_member(std::size_t name) const {
    const token access = at(name - 1);
    const token owner = at(name - 2);
    if (!access.is("::")) return access.is(".");
    return (owner.is_word || owner.is(">")) && owner.written.end() == access.written.begin() &&
           namespaces_.count(owner.text) == 0;
  }

  bool may_name_template(std::size_t name) const {
    const token word = at(name);
    if (!word.is_word || word.is("operator")) return false;
    if (at(name - 1).is("template")) return true;
    if (is_member(name)) return member_templates_.count(word.text) != 0;
    const auto hidden = hidden_until_.find(word.text);
    if (hidden != hidden_until_.end() && name < hidden->second && !at(name - 1).is_any({"::", "->"}))
      return false;
    return templates_.count(word.text) != 0;
  }

  using name_set = std::unordered_set<std::string_view>;

  const std::vector<token>& tokens_;
  std::vector<std::size_t>& partners_;
  std::vector<level> levels_;
  name_set templates_ = {"template", "static_cast", "const_cast", "reinterpret_cast", "dynamic_cast"};
  name_set member_templates_;
  name_set namespaces_;
  std::unordered_map<std::string_view, std::size_t> hidden_until_;
};

}  // namespace

void pair_angle_brackets(const std::vector<token>& tokens, std::vector<std::size_t>& partners) {
  angle_matcher(tokens, partners).pair_all();
}

}  // namespace cuguard::detail::emulator
