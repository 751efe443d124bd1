#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/experiment/draft.hpp>
#include <throng/experiment/layer_levels.hpp>
#include <throng/experiment/look.hpp>
#include <throng/experiment/sketch_point.hpp>

namespace throng {

/// Names one agent, or one place, from frame to frame: a whole number or any throng id.
struct SketchId {
  std::uint64_t bits;

  SketchId(std::integral auto number) : bits(static_cast<std::uint64_t>(number)) {}
  template <class AnyId>
    requires requires(AnyId id) { std::uint64_t{id.bits()}; }
  SketchId(AnyId id) : bits(id.bits()) {}
};

/// One frame of a replay, as a model draws it. What has no finite position is left out, and the
/// page says how many were.
template <class = void>
class BasicSketch {
 public:
  /// Says more about the agent or place just drawn.
  class Mark {
   public:
    /// A number, truth value or text that a click shows.
    template <class Value>
      requires std::is_arithmetic_v<Value> || std::convertible_to<const Value&, std::string_view>
    Mark state(std::string_view name, const Value& value) {
      if (!row_) {
        return *this;
      }
      detail::replay::Vocabulary& words = *sketch_->words_;
      const std::uint32_t column = detail::replay::first_state + words.states.intern(name);
      if constexpr (std::same_as<Value, bool>) {
        return set(column, words.code_of(value ? "yes" : "no"));
      } else if constexpr (std::is_arithmetic_v<Value>) {
        return set(column, words.code_of(static_cast<double>(value)));
      } else {
        return set(column, words.code_of(std::string_view(value)));
      }
    }

    /// Where an arrow points.
    Mark heading(const SketchPoint& direction) {
      const auto& [x, y, z] = direction.at;
      const double span = std::sqrt(x * x + y * y + z * z);
      for (std::uint32_t axis = 0; axis < 3 && std::isfinite(span); ++axis) {
        set(detail::replay::heading_x + axis,
            span > 0 ? std::llround(31 * (direction.at[axis] / span)) : 0);
      }
      return *this;
    }

    /// A color of its own, in place of its look's.
    Mark tint(std::uint32_t color) { return set(detail::replay::tint, (color & 0xFFFFFFU) + 1); }

   private:
    friend BasicSketch;

    Mark(BasicSketch& sketch, std::size_t draft, std::optional<std::size_t> row)
        : sketch_(&sketch), draft_(draft), row_(row) {}

    Mark set(std::uint32_t column, std::int64_t code) {
      if (row_) {
        sketch_->drafts_[draft_].set(*row_, column, code);
      }
      return *this;
    }

    BasicSketch* sketch_;
    std::size_t draft_;
    std::optional<std::size_t> row_;  ///< None if it was left out.
  };

  /// An agent may change its look from frame to frame.
  Mark agent(const Look& look, SketchId id, const SketchPoint& position) {
    return add_body(Role::agent, look, id, position);
  }

  /// A point of interest, with a gauge of how full it is; with a capacity of 0 it has none.
  /// Places have ids apart from agents'. A state called "name" is written beside it.
  Mark place(const Look& look, SketchId id, const SketchPoint& position, int occupancy = 0,
             int capacity = 0) {
    return add_body(Role::place, look, id, position)
        .set(detail::replay::occupancy, occupancy)
        .set(detail::replay::capacity, capacity);
  }

  /// A faint line between agents, such as from one to each that it perceives.
  void link(const Look& look, SketchId from, SketchId to) { add_tie(Role::link, look, from, to); }

  /// A ring around the source, and a line to the target unless that is the source itself.
  void interaction(const Look& look, SketchId source, SketchId target) {
    add_tie(Role::interaction, look, source, target);
  }

  /// A line from an agent to the place that it is bound for.
  void target(const Look& look, SketchId agent, SketchId place) {
    add_tie(Role::target, look, agent, place);
  }

  /// Scenery, such as an arena's edge or a route.
  void line(const Look& look, const SketchPoint& from, const SketchPoint& to) {
    if (admit(from) && admit(to)) {
      Draft& draft = drafts_[draft_for(Role::line, look)];
      if (draft.add_row(draft.offered)) {
        draft.points.push_back(from.at);
        draft.ends.push_back(to.at);
      }
    }
  }

  /// A heat map of `value_at(x, y)`, clear where that is not finite. Later looks lie on top.
  template <std::invocable<int, int> ValueAt>
  void layer(const Look& look, LayerSize size, const ValueAt& value_at,
             const LayerStyle& style = {}) {
    const SketchPoint start(style.corner.at[0], style.corner.at[1]);
    const SketchPoint end(start.at[0] + style.cell * size.x, start.at[1] + style.cell * size.y);
    if (size.x > 0 && size.y > 0 && admit(end)) {
      const std::uint32_t draft = draft_for(Role::layer, look);
      if (!style.constant || draft >= words_->first_frames_looks) {
        detail::replay::fill_layer(drafts_[draft].table, size.x, size.y, value_at, style);
      }
      bounds_.include(start.at);
      bounds_.include(end.at);
    }
  }

  /// The same for a matrix, or a field's view, whose rows run along x: `cells(y, x)`.
  template <class Cells>
    requires requires(const Cells& cells) { cells.eval()(0, 0); }
  void layer(const Look& look, const Cells& cells, const LayerStyle& style = {}) {
    const auto& values = cells.eval();
    layer(
        look, {static_cast<int>(cells.cols()), static_cast<int>(cells.rows())},
        [&](int x, int y) { return values(y, x); }, style);
  }

  /// A point of a curve on the timeline.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void plot(const Look& look, Number value) {
    plots_.emplace_back(draft_for(Role::plot, look), static_cast<double>(value));
  }

  /// A line under the title, such as the time of day.
  void caption(std::string_view text) { caption_ = text; }

 private:
  template <class>
  friend class BasicRecorder;
  using Role = detail::replay::Role;
  using Draft = detail::replay::Draft;

  BasicSketch(detail::replay::Vocabulary& words, std::size_t max_agents, std::size_t max_links,
              std::pmr::memory_resource* memory)
      : words_(&words),
        max_agents_(max_agents),
        max_links_(max_links),
        drafts_(memory),
        plots_(memory),
        caption_(memory),
        key_(memory) {}

  /// A draft has its look's number. Rows tend to come in runs of one look.
  std::uint32_t draft_for(Role role, const Look& look) {
    if (key_.empty() || key_[0] != static_cast<char>(role) ||
        std::string_view(key_).substr(1) != look.name) {
      key_.assign(1, static_cast<char>(role)) += look.name;
      look_ = words_->keys.intern(key_);
    }
    if (look_ == words_->looks.size()) {
      words_->looks.emplace_back(look).name = {};
    }
    while (drafts_.size() <= look_) {
      drafts_.emplace_back(static_cast<std::uint32_t>(drafts_.size()),
                           drafts_.get_allocator().resource());
    }
    const bool tie = role == Role::link || role == Role::interaction || role == Role::target;
    drafts_[look_].most = std::clamp<std::uint64_t>(tie ? max_links_ : max_agents_, 1, UINT32_MAX);
    drafts_[look_].size = look.size;
    return look_;
  }

  bool admit(const SketchPoint& point) {
    words_->solid |= point.solid;
    lost_ += point.finite() ? 0U : 1U;
    return point.finite();
  }

  Mark add_body(Role role, const Look& look, SketchId id, const SketchPoint& position) {
    const std::uint32_t draft = draft_for(role, look);
    const auto row = admit(position) ? drafts_[draft].add_row(id.bits) : std::nullopt;
    if (row) {
      drafts_[draft].points.push_back(position.at);
    }
    return {*this, draft, row};
  }

  void add_tie(Role role, const Look& look, SketchId from, SketchId to) {
    Draft& draft = drafts_[draft_for(role, look)];
    if (const auto row = draft.add_row(from.bits)) {
      draft.set(*row, detail::replay::other, Draft::short_id(to.bits));
    }
  }

  detail::replay::Frame finish() {
    for (const Draft& draft : drafts_) {
      bounds_.include_crowd(draft.points);
      bounds_.include_crowd(draft.ends);
    }
    detail::replay::Frame frame(drafts_.get_allocator());
    for (Draft& draft : drafts_) {
      if (draft.table.rows > 0) {
        frame.push_back(std::move(draft.table));
      } else if (!draft.table.ids.empty()) {
        frame.push_back(draft.finish(bounds_.extent()));
      }
    }
    return frame;
  }

  detail::replay::Vocabulary* words_;
  std::size_t max_agents_;
  std::size_t max_links_;
  std::pmr::vector<Draft> drafts_;
  std::pmr::vector<std::pair<std::uint32_t, double>> plots_;
  std::pmr::string caption_;
  detail::replay::Bounds bounds_;
  std::size_t lost_ = 0;
  std::pmr::string key_;  ///< Of the look last used, which is `look_`.
  std::uint32_t look_ = 0;
};

using Sketch = BasicSketch<>;

}  // namespace throng
