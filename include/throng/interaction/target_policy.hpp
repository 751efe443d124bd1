#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <throng/interaction/entity.hpp>

namespace throng {

/// How a line chooses among the targets on which it is realizable.
struct TargetPolicy {
  enum class Kind : std::uint8_t {
    random,      ///< Uniform over the pairs of an interaction and a target.
    random_int,  ///< This and all below draw the interaction first. Then: a uniform target.
    nearest,
    best,     ///< The largest score.
    prorata,  ///< In proportion to the score.
    all,
    all_best,
    filter,  ///< Those whose score is not zero.
    number,  ///< None if there are fewer than `least`; a random `most` if there are more.
  };
  static constexpr std::uint32_t any_number = UINT32_MAX;

  Kind kind = Kind::random;
  std::string_view score{};
  std::uint32_t least = 1;
  std::uint32_t most = any_number;

  static constexpr TargetPolicy random() { return {}; }
  static constexpr TargetPolicy random_int() { return {Kind::random_int}; }
  static constexpr TargetPolicy nearest() { return {Kind::nearest}; }
  static constexpr TargetPolicy all() { return {Kind::all}; }
  static constexpr TargetPolicy number(std::uint32_t low, std::uint32_t high = any_number) {
    return {Kind::number, {}, low, high};
  }
  template <NamedType Score>
  static constexpr TargetPolicy best() {
    return {Kind::best, type_name<Score>};
  }
  template <NamedType Score>
  static constexpr TargetPolicy prorata() {
    return {Kind::prorata, type_name<Score>};
  }
  template <NamedType Score>
  static constexpr TargetPolicy all_best() {
    return {Kind::all_best, type_name<Score>};
  }
  template <NamedType Score>
  static constexpr TargetPolicy filter() {
    return {Kind::filter, type_name<Score>};
  }

  [[nodiscard]] constexpr bool uses_score() const {
    return kind == Kind::best || kind == Kind::prorata || kind == Kind::all_best ||
           kind == Kind::filter;
  }

  [[nodiscard]] constexpr bool draws_one() const {
    return kind == Kind::random || kind == Kind::random_int;
  }

  /// As a matrix file spells each kind.
  static constexpr std::array<std::string_view, 9> keywords{
      "RANDOM", "RANDOM-INT", "NEAREST", "BEST", "PRORATA", "ALL", "ALL-BEST", "FILTER", "NUMBER"};

  friend constexpr bool operator==(const TargetPolicy&, const TargetPolicy&) = default;
};

/// One line of the interaction matrix or of the update matrix.
struct MatrixLine {
  std::string_view source{};
  std::string_view interaction{};
  int priority = 0;
  std::string_view target{};  ///< Empty if the line is reflexive.
  double distance = std::numeric_limits<double>::infinity();
  TargetPolicy policy{};
  bool update = false;

  [[nodiscard]] constexpr bool reflexive() const { return target.empty(); }
  friend constexpr bool operator==(const MatrixLine&, const MatrixLine&) = default;
};

}  // namespace throng
