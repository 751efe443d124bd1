#pragma once

// Reads the lines of the IODA extension for NetLogo (Picault and Mathieu):
//   [+|-] source interaction priority [UPDATE | target distance [policy]]

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <string_view>
#include <vector>
#include <throng/core/result.hpp>
#include <throng/core/text.hpp>
#include <throng/interaction/matrix_row.hpp>
#include <throng/interaction/names.hpp>
#include <throng/interaction/target_policy.hpp>

namespace throng {

/// One rule of a matrix file. Its names point into the file's text.
struct MatrixEdit {
  MatrixLine line;
  bool removes = false;
  std::size_t line_number = 0;
};

inline constexpr std::size_t max_matrix_bytes = std::size_t{1} << 22U;
inline constexpr std::size_t max_matrix_lines = 8192;

namespace detail::ioda {

template <MessagePart... Parts>
Error bad_field(std::string_view field, const Parts&... cause) {
  return {ErrorCode::malformed, "'", excerpt(field), "' ", cause...};
}

/// Whether a mark followed by three digits could group thousands, as in 1,000.
inline bool may_group_thousands(std::string_view field, char mark) {
  const std::size_t at = field.find(mark);
  return at >= 1 && at <= 3 && field.size() == at + 4 && field[0] != '0' &&
         std::all_of(field.end() - 3, field.end(), is_digit);
}

inline Result<double> read_number(const Row& row, std::size_t field, std::string_view meaning) {
  std::string_view text = row[field];
  if (text.empty()) {
    return Error{ErrorCode::malformed,    "the ", meaning, " is missing after '",
                 excerpt(row[field - 1]), "'"};
  }
  if (equal_ignoring_case(text, "Infinity") || equal_ignoring_case(text, "inf")) {
    return std::numeric_limits<double>::infinity();
  }
  if (const auto both = row.split_number(field)) {
    return bad_field(*both, "is ambiguous where commas separate fields: write the ", meaning,
                     " with a decimal point, and without grouping");
  }
  if (may_group_thousands(text, ',') || (row.has_semicolons() && may_group_thousands(text, '.'))) {
    return bad_field(text, "is ambiguous: write thousands without a mark, or add a fourth decimal");
  }
  std::array<char, 64> digits{};
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  const std::size_t length = text.copy(digits.data(), digits.size());
  std::replace(digits.begin(), digits.end(), ',', '.');
  const auto number = parse_number<double>({digits.data(), length});
  if (!number || length < text.size()) {
    return bad_field(row[field], "is not a number, but stands where the ", meaning, " belongs");
  }
  return *number;
}

/// Reads the "x-y", "x-", "-y" or "x" of a NUMBER policy.
inline Result<TargetPolicy> read_count_range(std::string_view range) {
  const std::size_t dash = range.find('-');
  const std::string_view low = range.substr(0, dash);
  const std::string_view high = dash == std::string_view::npos ? low : range.substr(dash + 1);
  const auto least = low.empty() ? 1 : parse_number<std::uint32_t>(low);
  const auto most = high.empty() ? TargetPolicy::any_number : parse_number<std::uint32_t>(high);
  if (!least || !most || (low.empty() && high.empty())) {
    return bad_field(range, "is not a range: write NUMBER:2-5, NUMBER:2-, NUMBER:-5 or NUMBER:2");
  }
  return TargetPolicy::number(*least, *most);
}

inline Result<TargetPolicy> read_policy(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view argument = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const auto kind = find_name(TargetPolicy::keywords, text.substr(0, colon), "target policy");
  THRONG_TRY(kind);
  const TargetPolicy policy{static_cast<TargetPolicy::Kind>(*kind), argument};
  if (policy.kind == TargetPolicy::Kind::number) {
    return read_count_range(argument);
  }
  if (policy.uses_score() == argument.empty()) {
    return bad_field(text, argument.empty() ? "needs a score's name right after a colon"
                                            : "takes nothing after a colon");
  }
  return policy;
}

/// Reads what follows the priority, and returns how many fields the whole line takes.
inline Result<std::size_t> read_target(const Row& row, MatrixLine& line) {
  line.update = equal_ignoring_case(row[3], "UPDATE");
  const bool nobody = equal_ignoring_case(row[3], "nobody");
  if (row.size() == 3 || line.update || (nobody && row.size() == 4)) {
    return std::size_t{4};
  }
  const auto distance = read_number(row, 4, "distance");
  THRONG_TRY(distance);
  if (!nobody) {
    line.target = row[3];
    line.distance = *distance;
  }
  if (row.size() > 5) {
    const auto policy = read_policy(row[5]);
    THRONG_TRY(policy);
    line.policy = *policy;
  }
  return std::size_t{6};
}

inline Result<MatrixEdit> read_rule(Row row) {
  MatrixEdit edit;
  edit.removes = row.take_sign();
  if (row.size() < 2) {
    return bad_field(row[0], "is not a rule, which needs a source, an interaction and a priority");
  }
  const auto priority = read_number(row, 2, "priority");
  THRONG_TRY(priority);
  if (*priority != std::floor(*priority) || std::abs(*priority) > INT32_MAX) {
    return bad_field(row[2], "is not a priority, which is a whole number within ", INT32_MAX);
  }
  edit.line = {.source = row[0], .interaction = row[1], .priority = static_cast<int>(*priority)};
  const auto used = read_target(row, edit.line);
  THRONG_TRY(used);
  if (row.size() > *used) {
    return bad_field(row[*used], "is a field too many");
  }
  return edit;
}

/// Whether the row names the columns. It is an error if it names them in another order.
inline Result<bool> is_header(const Row& row) {
  constexpr std::array<std::string_view, 5> columns{"source", "interaction", "priority", "target",
                                                    "distance"};
  std::array<std::size_t, columns.size()> named{};
  std::size_t count = 0;
  for (std::size_t field = 0; field < row.size(); ++field) {
    if (const std::string_view text = row[field]; std::any_of(text.begin(), text.end(), is_digit)) {
      return false;
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const bool again = std::count(named.data(), named.data() + count, column) > 0;
      if (!again &&
          equal_ignoring_case(row[field].substr(0, columns[column].size()), columns[column])) {
        named[count++] = column;
      }
    }
  }
  if (count >= 3 && !std::is_sorted(named.data(), named.data() + count)) {
    return Error{ErrorCode::malformed,
                 "the columns must be source, interaction, priority, target, distance, policy"};
  }
  return count >= 2;
}

template <class Edits>
class MatrixReader {
 public:
  explicit MatrixReader(Edits& edits) : edits_(&edits) {}

  Result<> read(std::string_view text, std::size_t number) {
    const Row row(text);
    const bool excel_hint = number == 1 && text.starts_with("sep=") && text.size() == 5;
    if (excel_hint || row.holds_no_rule() ||
        (row.starts_with_semicolon() && !row.has_semicolon_cells())) {
      return {};
    }
    const auto header = is_header(row);
    THRONG_TRY(header);
    if (*header) {
      return {};
    }
    (row.starts_with_semicolon() ? indented_ : flush_) = number;
    if (indented_ != 0 && flush_ != 0) {
      return Error{ErrorCode::malformed,
                   "it is ambiguous whether the semicolon in front of line ",
                   indented_,
                   " starts a comment or ends an empty cell, since line ",
                   flush_,
                   " has none: remove it, or start the comment with #"};
    }
    if (edits_->size() == max_matrix_lines) {
      return Error{ErrorCode::limit_exceeded, "a file holds at most ", max_matrix_lines, " rules"};
    }
    auto edit = read_rule(row);
    THRONG_TRY(edit);
    edit->line_number = number;
    edits_->push_back(*edit);
    return {};
  }

 private:
  Edits* edits_;
  std::size_t indented_ = 0;  ///< The last rule with a semicolon in front,
  std::size_t flush_ = 0;     ///< and the last without.
};

}  // namespace detail::ioda

/// The rules in a matrix file's text, with their names not yet looked up in any world.
template <class Edits = std::pmr::vector<MatrixEdit>>
Result<Edits> parse_matrix(std::string_view text,
                           std::pmr::memory_resource* memory = std::pmr::get_default_resource()) {
  if (text.size() > max_matrix_bytes) {
    return Error{ErrorCode::limit_exceeded, "a matrix file holds at most ", max_matrix_bytes,
                 " bytes, not ", text.size()};
  }
  auto lines = detail::Lines::open(text);
  THRONG_TRY(lines);
  Edits edits(memory);
  detail::ioda::MatrixReader reader(edits);
  while (const auto line = lines->next()) {
    if (const auto read = reader.read(*line, lines->number()); !read) {
      return read.error().at("line ", lines->number());
    }
  }
  return edits;
}

}  // namespace throng
