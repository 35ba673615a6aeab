// Where a struct certainly holds views. `launch` writes into those, and into no other byte of an argument.
//
// A search of the argument itself proves nothing, since an unset member or a union may hold the bytes of a
// dead view. So the struct is initialised once more, member by member, and that copy is searched.
#pragma once

#include <cuguard/detail/access.hpp>
#include <cuguard/detail/origin.hpp>

namespace cuguard::detail {

/// Initialises a member that is a view with a null view, and any other with zero bytes. It does not convert
/// to a struct or an array, so the compiler goes on to their members.
struct blank_member {
  template <class M>
  static constexpr bool is_view = traits<M>::on_device && !is_owner<M>;
  template <class M>
  static constexpr bool is_leaf = !is_view<M> && (std::is_union_v<M> || !std::is_aggregate_v<M>);

  // For rvalues only, or a constructor that takes anything, as that of std::optional does, would be
  // preferred.
  template <class M, require<is_view<M>> = 0>
  operator M() && {
    return M();
  }
  template <class M, require<is_leaf<M> && std::is_trivially_copy_constructible_v<M>> = 0>
  operator M() && {
    alignas(M) static constexpr unsigned char zeros[sizeof(M)] = {};
    return *reinterpret_cast<const M*>(&zeros);
  }
  template <class M, require<is_leaf<M> && !std::is_trivially_copy_constructible_v<M>> = 0>
  operator M() && = delete;
};

template <std::size_t>
using nth_blank = blank_member;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

template <class S, class Members, class = void>
inline constexpr bool takes_blanks = false;
template <class S, std::size_t... I>
inline constexpr bool
    takes_blanks<S, std::index_sequence<I...>, std::void_t<decltype(S{nth_blank<I>()...})>> = true;

template <class S, class Members, class = void>
inline constexpr bool has_further_member = false;
template <class S, std::size_t... I>
inline constexpr bool
    has_further_member<S, std::index_sequence<I...>, std::void_t<decltype(S{nth_blank<I>()..., {}})>> = true;

template <class S, std::size_t... I>
const void* blank_instance(std::index_sequence<I...>) {
  static const S instance{nth_blank<I>()...};
  return __builtin_addressof(instance);
}

#pragma GCC diagnostic pop

/// The most blanks, from `Least` to below `Limit`, that S can be initialised with.
template <class S, std::size_t Least = 0, std::size_t Limit = 256>
constexpr std::size_t count_blanks() {
  constexpr std::size_t middle = (Least + Limit) / 2;
  if constexpr (middle == Least) {
    return Least;
  } else if constexpr (takes_blanks<S, std::make_index_sequence<middle>>) {
    return count_blanks<S, middle, Limit>();
  } else {
    return count_blanks<S, Least, middle>();
  }
}

/// An S whose only bytes other than zero are its views. Null for a type whose members cannot all be listed,
/// such as a lambda or a class with a constructor.
template <class S>
const void* view_pattern() {
  if constexpr (sizeof(S) > sizeof(view_header) && std::is_aggregate_v<S> && !std::is_union_v<S> &&
                std::is_trivially_destructible_v<S>) {
    using members = std::make_index_sequence<count_blanks<S>()>;
    if constexpr (members::size() != 0 && !has_further_member<S, members>)
      return blank_instance<S>(members());
  }
  return nullptr;
}

}  // namespace cuguard::detail
