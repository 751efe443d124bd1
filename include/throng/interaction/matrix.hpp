#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <throng/core/late.hpp>
#include <throng/core/result.hpp>
#include <throng/interaction/inlining.hpp>
#include <throng/interaction/matrix_file.hpp>
#include <throng/interaction/matrix_text.hpp>
#include <throng/interaction/names.hpp>
#include <throng/interaction/target_policy.hpp>

namespace throng {
namespace detail::ioda {

/// What a world's types allow. A reflexive line's target is numbered one past the last family.
struct Catalog {
  Names families;
  Names interactions;
  Names scores;
  bool (*takes)(std::size_t source, std::size_t interaction, std::size_t target);
  bool (*rates)(std::size_t source, std::size_t score, std::size_t target);
};

/// A line's names as positions in the catalog.
struct LineKey {
  std::size_t source = 0;
  std::size_t interaction = 0;
  std::size_t target = 0;
  std::size_t score = 0;
};

/// Replaces the name with the catalog's own spelling, which outlives the caller's text.
inline Result<> look_up(Names names, std::string_view noun, std::string_view& name,
                        std::size_t& index) {
  const auto found = find_name(names, name, noun);
  THRONG_TRY(found);
  index = *found;
  name = names[index];
  return {};
}

inline Result<> normalize_numbers(MatrixLine& line) {
  TargetPolicy& policy = line.policy;
  if (!(line.distance >= 0)) {
    return Error{ErrorCode::invalid_argument, "a distance must be at least 0, not ", line.distance};
  }
  if (line.update && !line.reflexive()) {
    return Error{ErrorCode::invalid_argument, "an UPDATE line takes no target"};
  }
  if (line.reflexive() && policy.kind != TargetPolicy::Kind::random) {
    return Error{ErrorCode::invalid_argument, "a reflexive line takes no target policy"};
  }
  const bool counts = policy.kind == TargetPolicy::Kind::number;
  policy = {policy.kind, policy.uses_score() ? policy.score : std::string_view{},
            counts ? (std::max)(policy.least, 1U) : 1,
            counts ? policy.most : TargetPolicy::any_number};
  if (policy.most < policy.least) {
    return Error{ErrorCode::invalid_argument, "NUMBER cannot take at least ", policy.least,
                 " targets and at most ", policy.most};
  }
  line.distance = line.reflexive() ? MatrixLine{}.distance : line.distance + 0.0;
  return {};
}

/// Checks a line, and rewrites it so that lines which mean the same compare equal.
inline Result<LineKey> resolve(const Catalog& catalog, MatrixLine& line) {
  LineKey key{.target = catalog.families.size()};
  THRONG_TRY(look_up(catalog.families, "family", line.source, key.source));
  THRONG_TRY(look_up(catalog.interactions, "interaction", line.interaction, key.interaction));
  if (!line.reflexive()) {
    THRONG_TRY(look_up(catalog.families, "family", line.target, key.target));
  }
  THRONG_TRY(normalize_numbers(line));
  const auto refusal = [&](std::string_view name) {
    return Error{ErrorCode::invalid_argument,
                 name,
                 " cannot take the source ",
                 line.source,
                 line.reflexive() ? " without a target" : " with the target ",
                 line.target,
                 ": not all of its functions are const and accept that"};
  };
  if (!catalog.takes(key.source, key.interaction, key.target)) {
    return refusal(line.interaction);
  }
  if (line.policy.uses_score()) {
    THRONG_TRY(look_up(catalog.scores, "score", line.policy.score, key.score));
    if (!catalog.rates(key.source, key.score, key.target)) {
      return refusal(line.policy.score);
    }
  }
  return key;
}

}  // namespace detail::ioda

/// The lines of a world's interaction and update matrices, edited by name. An edit counts from the
/// next step, and one that fails changes nothing. `Book::catalog()` says which lines can be.
template <class Book>
class MatrixLines {
 public:
  explicit MatrixLines(std::pmr::memory_resource* memory)
      : catalog_(&Book::catalog()), lines_(memory) {}

  /// Adding a line that is already there changes nothing.
  Result<> add(const MatrixLine& line) { return apply({line, false}, lines_); }
  Result<> remove(const MatrixLine& line) { return apply({line, true}, lines_); }

  void clear() {
    lines_.clear();
    edited_ = true;
  }

  /// Adds and removes the lines in a matrix file's text.
  Result<> load(std::string_view file) { return edit(Lines(lines_, memory()), file); }
  /// Like `clear` and then `load`, except that a failure keeps the old lines.
  Result<> replace(std::string_view file) { return edit(Lines(memory()), file); }

  /// In the order in which they were added.
  [[nodiscard]] std::span<const MatrixLine> lines() const { return lines_; }

  /// A matrix file that `load` reads back.
  [[nodiscard]] std::pmr::string text() const {
    std::pmr::string file(memory());
    for (const MatrixLine& line : lines_) {
      detail::ioda::append_line(file, line);
      file += '\n';
    }
    return file;
  }

  /// Sources down and targets across, for a fixed-width font.
  [[nodiscard]] std::pmr::string table() const {
    return detail::ioda::Table<std::pmr::string>(catalog_->families, lines_, memory()).text();
  }

 protected:
  [[nodiscard]] const detail::ioda::Catalog& catalog() const { return *catalog_; }
  bool take_edited() { return std::exchange(edited_, false); }

 private:
  using Lines = detail::LateVector<MatrixLine, Book>;

  [[nodiscard]] std::pmr::memory_resource* memory() const {
    return lines_.get_allocator().resource();
  }

  THRONG_NOINLINE Result<> apply(MatrixEdit change, Lines& lines) {
    THRONG_TRY(detail::ioda::resolve(*catalog_, change.line));
    const auto found = std::ranges::find(lines, change.line);
    if (change.removes) {
      if (found == lines.end()) {
        std::pmr::string spelled(memory());
        detail::ioda::append_line(spelled, change.line);
        return Error{ErrorCode::not_found, "the matrix has no line '", spelled, "' to remove"};
      }
      lines.erase(found);
    } else if (found == lines.end()) {
      if (lines.size() == max_matrix_lines) {
        return Error{ErrorCode::limit_exceeded, "a matrix holds at most ", max_matrix_lines,
                     " lines"};
      }
      lines.push_back(change.line);
    }
    edited_ = true;
    return {};
  }

  THRONG_NOINLINE Result<> edit(Lines draft, std::string_view file) {
    const auto changes = parse_matrix(file, memory());
    THRONG_TRY(changes);
    for (const MatrixEdit& change : *changes) {
      if (const auto applied = apply(change, draft); !applied) {
        return applied.error().at("line ", change.line_number);
      }
    }
    lines_ = std::move(draft);
    edited_ = true;
    return {};
  }

  const detail::ioda::Catalog* catalog_;
  Lines lines_;
  bool edited_ = true;
};

}  // namespace throng
