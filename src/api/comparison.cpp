#include "report/text.hpp"

#include <cuguard/detail/comparison.hpp>

#include <cmath>
#include <limits>

namespace cuguard::detail {
namespace {

constexpr std::size_t most_listed = 8;

/// `[1, 2]`, for the element that is number `flat` in row-major order.
std::string index_text(const std::vector<std::size_t>& extents, std::size_t flat) {
  std::string text = "]";
  for (std::size_t axis = extents.size(); axis-- > 0; flat /= extents[axis])
    text.insert(0, cat(axis == 0 ? "[" : ", ", flat % extents[axis]));
  return text;
}

std::string element_text(const compared_side& side, std::size_t i, int precision) {
  if (side.elements.unwritten[i]) return "unwritten";
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(precision);
  side.write(text, side.elements.element_at(i));
  return text.str();
}

/// With as many digits as it takes to show a difference.
std::string contrast(const compared_side& actual, const compared_side& expected, std::size_t i) {
  int precision = 6;
  while (precision < std::numeric_limits<long double>::max_digits10 &&
         element_text(actual, i, precision) == element_text(expected, i, precision))
    ++precision;
  return cat(" is ", element_text(actual, i, precision), ", expected ", element_text(expected, i, precision));
}

/// A null view has no elements, like an empty container, whose `data()` may be null too.
bool is_missing(const snapshot& side) { return !side.absence.empty() && side.absence != "null"; }

/// As in a transfer, a flat side fits any shape with as many elements.
bool shapes_fit(const snapshot& a, const snapshot& b) {
  return a.size() == b.size() && (a.extents.size() == 1 || b.extents.size() == 1 || a.extents == b.extents);
}

/// `[1, 2, 3, ...]`: enough to recognise an expectation by.
std::string leading_elements(const compared_side& side) {
  std::string text = "[";
  for (std::size_t i = 0; i < std::min(side.elements.size(), most_listed); ++i)
    text += (i == 0 ? "" : ", ") + element_text(side, i, 6);
  return text + (side.elements.size() > most_listed ? ", ...]" : "]");
}

}  // namespace

tolerance checked_tolerance(double absolute, double relative) {
  if (absolute >= 0 && relative >= 0) return {absolute, relative};
  throw std::invalid_argument(
      cat("cuguard: a tolerance must be 0 or more, but they are ", absolute, " and ", relative));
}

element_match match_numbers(long double actual, long double expected, tolerance allowed) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return {};
  if (!std::isfinite(actual) || !std::isfinite(expected)) return {false};
  const long double distance = std::abs(actual - expected);
  return {
      distance <= allowed.absolute || distance <= allowed.absolute + allowed.relative * std::abs(expected),
      distance};
}

std::optional<std::string> find_differences(const compared_side& actual, const compared_side& expected,
                                            element_matcher match, tolerance allowed) {
  const snapshot& got = actual.elements;
  const snapshot& wanted = expected.elements;
  if (is_missing(got)) return cat(got.heading, " is ", got.absence);
  if (is_missing(wanted)) return cat("the expected ", wanted.heading, " is ", wanted.absence);
  if (!shapes_fit(got, wanted)) {
    return cat("the ", got.size() == wanted.size() ? "shapes" : "sizes", " differ: ", got.heading,
               ", expected ", wanted.heading);
  }

  const std::vector<std::size_t>& extents = got.extents.size() > 1 ? got.extents : wanted.extents;
  std::size_t differing = 0;
  std::string list;
  long double largest = 0;
  std::size_t largest_at = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    const element_match found = got.unwritten[i] || wanted.unwritten[i]
                                    ? element_match{false}
                                    : match(got.element_at(i), wanted.element_at(i), allowed);
    if (found.matches) continue;
    if (++differing <= most_listed)
      list += cat("\n  ", index_text(extents, i), contrast(actual, expected, i));
    if (found.distance > largest) {
      largest = found.distance;
      largest_at = i;
    }
  }
  if (differing == 0) return std::nullopt;
  if (differing > most_listed) list += cat("\n  and ", differing - most_listed, " more");
  if (largest > 0)
    list += cat("\n  the largest difference is ", largest, ", at ", index_text(extents, largest_at));
  return cat(got.heading, " differs in ", differing, " of ", counted(got.size(), "element"), list);
}

std::string describe_expectation(const compared_side& expected, tolerance allowed) {
  std::string text = "equal to ";
  if (allowed.absolute != 0 || allowed.relative != 0) {
    text = cat("within ", allowed.absolute,
               allowed.relative != 0 ? cat(" + ", allowed.relative, " * |expected|") : "", " of ");
  }
  const snapshot& wanted = expected.elements;
  return cat(text, wanted.heading, ' ', is_missing(wanted) ? wanted.absence : leading_elements(expected));
}

}  // namespace cuguard::detail
