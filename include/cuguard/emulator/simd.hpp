// The SIMD video intrinsics and the DPX intrinsics: arithmetic on the bytes or halves of a word.
#pragma once

namespace cuguard::detail::emulator::simd {

/// Wide enough for every element, and for the sum of two.
using wide = long long;

inline wide lesser(wide a, wide b) noexcept { return b < a ? b : a; }
inline wide greater(wide a, wide b) noexcept { return a < b ? b : a; }
inline wide magnitude(wide a) noexcept { return greater(a, -a); }
inline wide relu(wide a) noexcept { return greater(a, 0); }
/// Rounds away from zero.
inline wide average(wide a, wide b) noexcept { return (a + b + (a + b < 0 ? -1 : 1)) / 2; }

template <class Element>
inline constexpr unsigned mask_of = ~0U >> (32 - 8 * sizeof(Element));

template <class Element>
wide saturated(wide a) noexcept {
  constexpr bool is_signed = static_cast<Element>(-1) < 0;
  constexpr wide most = is_signed ? mask_of<Element> / 2 : mask_of<Element>;
  return greater(lesser(a, most), is_signed ? -most - 1 : 0);
}

template <class Element>
wide element_at(unsigned word, unsigned shift) noexcept {
  return static_cast<Element>(word >> shift);
}

inline unsigned sum_of_halves(unsigned word) noexcept { return (word & 0xffff) + (word >> 16); }
inline unsigned sum_of_bytes(unsigned word) noexcept {
  return sum_of_halves(word & 0x00ff00ff) + sum_of_halves(word >> 8 & 0x00ff00ff);
}

}  // namespace cuguard::detail::emulator::simd

// `result` is an expression of the elements a, b and c, of type E, which lie at one place in the words x, y
// and z. Every .cu file reads these, and plain loops compile faster than a lambda for each function would.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists
#define CUGUARD_ELEMENTWISE(Word, name, Element, parameters, y, z, result)            \
  inline Word name parameters noexcept {                                              \
    using namespace cuguard::detail::emulator::simd;                                  \
    using E = Element;                                                                \
    unsigned packed = 0;                                                              \
    for (unsigned shift = 0; shift < 32; shift += 8 * unsigned{sizeof(E)}) {          \
      const wide a = element_at<E>(static_cast<unsigned>(x), shift);                  \
      [[maybe_unused]] const wide b = element_at<E>(static_cast<unsigned>(y), shift); \
      [[maybe_unused]] const wide c = element_at<E>(static_cast<unsigned>(z), shift); \
      packed |= (static_cast<unsigned>(result) & mask_of<E>) << shift;                \
    }                                                                                 \
    return static_cast<Word>(packed);                                                 \
  }
#define CUGUARD_OF_TWO(Word, name, Element, result) \
  CUGUARD_ELEMENTWISE(Word, name, Element, (Word x, Word y), y, 0, result)
#define CUGUARD_OF_THREE(Word, name, Element, result) \
  CUGUARD_ELEMENTWISE(Word, name, Element, (Word x, Word y, Word z), y, z, result)

#define CUGUARD_VIDEO_UNARY(name, result)                                   \
  CUGUARD_ELEMENTWISE(unsigned, name##2, short, (unsigned x), 0, 0, result) \
  CUGUARD_ELEMENTWISE(unsigned, name##4, signed char, (unsigned x), 0, 0, result)
#define CUGUARD_VIDEO(name, sign, result)               \
  CUGUARD_OF_TWO(unsigned, name##2, sign short, result) \
  CUGUARD_OF_TWO(unsigned, name##4, sign char, result)
#define CUGUARD_VIDEO_EITHER_SIGN(name, suffix, result) \
  CUGUARD_VIDEO(name##s##suffix, signed, result)        \
  CUGUARD_VIDEO(name##u##suffix, unsigned, result)
#define CUGUARD_VIDEO_ORDER(relation, holds)                      \
  CUGUARD_VIDEO_EITHER_SIGN(__vcmp##relation, , (holds) ? -1 : 0) \
  CUGUARD_VIDEO_EITHER_SIGN(__vset##relation, , holds)

CUGUARD_VIDEO_UNARY(__vabs, magnitude(a))
CUGUARD_VIDEO_UNARY(__vabsss, saturated<E>(magnitude(a)))
CUGUARD_VIDEO_UNARY(__vneg, -a)
CUGUARD_VIDEO_UNARY(__vnegss, saturated<E>(-a))
CUGUARD_VIDEO(__vadd, unsigned, a + b)
CUGUARD_VIDEO(__vsub, unsigned, a - b)
CUGUARD_VIDEO(__vhaddu, unsigned, (a + b) / 2)
CUGUARD_VIDEO(__vcmpeq, unsigned, a == b ? -1 : 0)
CUGUARD_VIDEO(__vcmpne, unsigned, a != b ? -1 : 0)
CUGUARD_VIDEO(__vseteq, unsigned, a == b)
CUGUARD_VIDEO(__vsetne, unsigned, a != b)
CUGUARD_VIDEO_EITHER_SIGN(__vadd, s, saturated<E>(a + b))
CUGUARD_VIDEO_EITHER_SIGN(__vsub, s, saturated<E>(a - b))
CUGUARD_VIDEO_EITHER_SIGN(__vabsdiff, , magnitude(a - b))
CUGUARD_VIDEO_EITHER_SIGN(__vavg, , average(a, b))
CUGUARD_VIDEO_EITHER_SIGN(__vmax, , greater(a, b))
CUGUARD_VIDEO_EITHER_SIGN(__vmin, , lesser(a, b))
CUGUARD_VIDEO_ORDER(ge, a >= b)
CUGUARD_VIDEO_ORDER(gt, a > b)
CUGUARD_VIDEO_ORDER(le, a <= b)
CUGUARD_VIDEO_ORDER(lt, a < b)

#define CUGUARD_SUM_OF_DIFFERENCES(form, sum)                            \
  inline unsigned __vsad##form(unsigned x, unsigned y) noexcept {        \
    return cuguard::detail::emulator::simd::sum(__vabsdiff##form(x, y)); \
  }

CUGUARD_SUM_OF_DIFFERENCES(s2, sum_of_halves)
CUGUARD_SUM_OF_DIFFERENCES(u2, sum_of_halves)
CUGUARD_SUM_OF_DIFFERENCES(s4, sum_of_bytes)
CUGUARD_SUM_OF_DIFFERENCES(u4, sum_of_bytes)

// In these `pick` chooses one of two elements, and `form` is how the names spell the element's type.
#define CUGUARD_DPX(extreme, pick, form, Word, Element)                         \
  CUGUARD_OF_THREE(Word, __vi##extreme##3_##form, Element, pick(pick(a, b), c)) \
  CUGUARD_OF_THREE(Word, __viadd##extreme##_##form, Element, pick(static_cast<E>(a + b), c))
#define CUGUARD_DPX_RELU(extreme, pick, form, Word, Element)                                 \
  CUGUARD_OF_TWO(Word, __vi##extreme##_##form##_relu, Element, relu(pick(a, b)))             \
  CUGUARD_OF_THREE(Word, __vi##extreme##3_##form##_relu, Element, relu(pick(pick(a, b), c))) \
  CUGUARD_OF_THREE(Word, __viadd##extreme##_##form##_relu, Element, relu(pick(static_cast<E>(a + b), c)))
#define CUGUARD_DPX_CHOICE(extreme, pick, sign, Word)                                    \
  inline Word __vib##extreme##_##sign##32(Word x, Word y, bool* is_x) noexcept {         \
    *is_x = cuguard::detail::emulator::simd::pick(x, y) == x;                            \
    return *is_x ? x : y;                                                                \
  }                                                                                      \
  inline unsigned __vib##extreme##_##sign##16x2(unsigned x, unsigned y, bool* is_high_x, \
                                                bool* is_low_x) noexcept {               \
    const unsigned picked = __v##extreme##sign##2(x, y);                                 \
    *is_high_x = (picked ^ x) >> 16 == 0;                                                \
    *is_low_x = (picked ^ x) << 16 == 0;                                                 \
    return picked;                                                                       \
  }
#define CUGUARD_DPX_EXTREME(extreme, pick)                    \
  CUGUARD_DPX(extreme, pick, s32, int, int)                   \
  CUGUARD_DPX(extreme, pick, u32, unsigned, unsigned)         \
  CUGUARD_DPX(extreme, pick, s16x2, unsigned, short)          \
  CUGUARD_DPX(extreme, pick, u16x2, unsigned, unsigned short) \
  CUGUARD_DPX_RELU(extreme, pick, s32, int, int)              \
  CUGUARD_DPX_RELU(extreme, pick, s16x2, unsigned, short)     \
  CUGUARD_DPX_CHOICE(extreme, pick, s, int)                   \
  CUGUARD_DPX_CHOICE(extreme, pick, u, unsigned)
// NOLINTEND(bugprone-macro-parentheses)

CUGUARD_DPX_EXTREME(max, greater)
CUGUARD_DPX_EXTREME(min, lesser)

#undef CUGUARD_DPX_EXTREME
#undef CUGUARD_DPX_CHOICE
#undef CUGUARD_DPX_RELU
#undef CUGUARD_DPX
#undef CUGUARD_SUM_OF_DIFFERENCES
#undef CUGUARD_VIDEO_ORDER
#undef CUGUARD_VIDEO_EITHER_SIGN
#undef CUGUARD_VIDEO
#undef CUGUARD_VIDEO_UNARY
#undef CUGUARD_OF_THREE
#undef CUGUARD_OF_TWO
#undef CUGUARD_ELEMENTWISE
