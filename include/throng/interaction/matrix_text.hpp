#pragma once

// Writes a matrix as a file's lines, and as a table like the Galaxian paper's.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>
#include <throng/interaction/names.hpp>
#include <throng/interaction/target_policy.hpp>

namespace throng::detail::ioda {

template <MessagePart... Parts>
void append(auto& text, const Parts&... parts) {
  const auto one = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>) {
      std::array<char, 32> digits{};
      text.append(digits.data(), std::to_chars(digits.data(), &digits.back(), part).ptr);
    } else {
      text += part;
    }
  };
  (one(parts), ...);
}

/// The distance and, unless it is the default, the policy, each after the separator.
void append_reach(auto& text, const MatrixLine& line, std::string_view gap) {
  std::isinf(line.distance) ? append(text, gap, "Infinity") : append(text, gap, line.distance);
  const TargetPolicy& policy = line.policy;
  if (policy.kind != TargetPolicy::Kind::random) {
    append(text, gap, TargetPolicy::keywords[static_cast<std::size_t>(policy.kind)]);
  }
  if (policy.uses_score()) {
    append(text, ":", policy.score);
  } else if (policy.kind == TargetPolicy::Kind::number) {
    append(text, ":", policy.least, "-");
    if (policy.most != TargetPolicy::any_number) {
      append(text, policy.most);
    }
  }
}

void append_line(auto& text, const MatrixLine& line) {
  append(text, line.source, " ", line.interaction, " ", line.priority,
         line.update ? " UPDATE" : "");
  if (!line.reflexive()) {
    append(text, " ", line.target);
    append_reach(text, line, " ");
  }
}

/// Sources down, targets across. A row or column that would be empty is left out.
template <class Text>
class Table {
 public:
  Table(Names families, std::span<const MatrixLine> lines, std::pmr::memory_resource* memory)
      : families_(families), lines_(lines), columns_(memory), text_(memory) {
    add_column("UPDATE");
    add_column("(self)");
    for (const std::string_view family : families) {
      add_column(family);
      margin_ = (std::max)(margin_, family.size());
    }
  }

  Text text() && {
    write_row(corner, [&](const Column& column) { text_ += column.title; });
    for (const std::string_view source : families_) {
      write_source(source);
    }
    return std::move(text_);
  }

 private:
  static constexpr std::string_view corner = "Source \\ Target";

  struct Column {
    std::string_view title;
    std::size_t width;
  };

  static std::string_view title_of(const MatrixLine& line) {
    if (line.reflexive()) {
      return line.update ? "UPDATE" : "(self)";
    }
    return line.target;
  }

  void write_entry(const MatrixLine& line) {
    append(text_, "(", line.interaction, "; ", line.priority);
    if (!line.reflexive()) {
      append_reach(text_, line, "; ");
    }
    text_ += ')';
  }

  void add_column(std::string_view title) {
    std::size_t width = 0;
    for (const MatrixLine& line : lines_) {
      if (title_of(line) == title) {
        write_entry(line);
        width = (std::max)({width, text_.size(), title.size()});
        text_.clear();
      }
    }
    if (width > 0) {
      columns_.push_back({title, width});
    }
  }

  [[nodiscard]] const MatrixLine* entry(std::string_view source, const Column& column,
                                        std::size_t depth) const {
    const auto found = std::ranges::find_if(lines_, [&](const MatrixLine& line) {
      return line.source == source && title_of(line) == column.title && depth-- == 0;
    });
    return found == lines_.end() ? nullptr : &*found;
  }

  void write_source(std::string_view source) {
    for (std::size_t depth = 0; std::ranges::any_of(
             columns_, [&](const Column& column) { return entry(source, column, depth); });
         ++depth) {
      if (depth == 0) {
        write_ruler();
      }
      write_row(depth == 0 ? source : "", [&](const Column& column) {
        if (const MatrixLine* line = entry(source, column, depth)) {
          write_entry(*line);
        }
      });
    }
  }

  void write_ruler() {
    text_.append(margin_, '-');
    for (const Column& column : columns_) {
      text_.append("-+-").append(column.width, '-');
    }
    text_ += '\n';
  }

  void write_row(std::string_view label, const auto& write_cell) {
    std::size_t end = text_.size() + margin_;
    text_ += label;
    for (const Column& column : columns_) {
      text_.resize(end, ' ');
      text_ += " | ";
      end = text_.size() + column.width;
      write_cell(column);
    }
    text_.erase(text_.find_last_not_of(' ') + 1) += '\n';
  }

  Names families_;
  std::span<const MatrixLine> lines_;
  std::pmr::vector<Column> columns_;
  Text text_;
  std::size_t margin_ = corner.size();
};

}  // namespace throng::detail::ioda
