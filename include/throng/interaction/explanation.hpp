#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>
#include <throng/interaction/matrix_text.hpp>
#include <throng/interaction/plan.hpp>
#include <throng/interaction/search.hpp>

namespace throng {

/// How one line would fare if the agent's turn came now, with everyone operative.
struct LineVerdict {
  enum class Outcome : std::uint8_t {
    realizable,
    outranked,      ///< Not tried: a higher level has a choice, or an exclusive update came first.
    not_triggered,  ///< Or a reflexive line's condition is false.
    none_perceived,
    too_far,
    condition_false,
    filtered_out,
    too_few,
  };

  MatrixLine line;
  Outcome outcome = Outcome::outranked;
  std::size_t perceived = 0;  ///< Agents of the target family in the halo and the focus,
  std::size_t in_range = 0;   ///< those of them within the distance,
  std::size_t fit = 0;        ///< and those of them that meet the condition.
};

/// An agent's lines in the order in which they are tried, the updates first.
struct Explanation {
  std::pmr::vector<LineVerdict> verdicts;

  /// One sentence for each line.
  [[nodiscard]] std::pmr::string text() const {
    constexpr std::array<std::string_view, 8> reasons{"realizable",
                                                      "not tried, as a higher line is realizable",
                                                      "not triggered",
                                                      "no target is perceived",
                                                      "every target is too far",
                                                      "the condition is false for every target",
                                                      "the filter keeps no target",
                                                      "too few targets"};
    std::pmr::string all(verdicts.get_allocator());
    for (const LineVerdict& verdict : verdicts) {
      detail::ioda::append_line(all, verdict.line);
      detail::ioda::append(all, ": ", reasons[static_cast<std::size_t>(verdict.outcome)]);
      if (verdict.perceived > 0) {
        detail::ioda::append(all, " (", verdict.perceived, " perceived, ", verdict.in_range,
                             " in range, ", verdict.fit, " fit)");
      }
      all += '\n';
    }
    return all;
  }
};

namespace detail::ioda {

template <class Space>
LineVerdict::Outcome judge(Stage<Space>& stage, const Line<Space>& line, Place source,
                           LineVerdict& verdict) {
  using Real = typename Space::Real;
  using enum LineVerdict::Outcome;
  auto& hits = stage.hits;
  hits.top = 0;
  Scope<Real> scope;
  if (!line.open(stage, hits, source, scope)) {
    return not_triggered;
  }
  if (line.text.reflexive()) {
    return realizable;
  }
  const auto run = [&](typename Binding<Space>::OnList code) {
    if (code) {
      code(stage, hits, source, 0);
    }
    return hits.top;
  };
  hits.top = 0;
  Search<Space>{stage, hits, source, stage.populations[line.key.target], scope}.list(
      std::numeric_limits<Real>::infinity(), true);
  verdict.perceived = run(line.keep_seen);
  const Real most = measure_limit<typename Space::Distance>(line.distance);
  hits.keep_if(0, [&](std::size_t at) { return hits.measures[at] <= most; });
  verdict.in_range = hits.top;
  verdict.fit = run(line.keep_fit);
  if (verdict.in_range == 0) {
    return verdict.perceived == 0 ? none_perceived : too_far;
  }
  if (verdict.fit == 0) {
    return condition_false;
  }
  if (line.text.policy.kind == TargetPolicy::Kind::filter) {
    run(line.score);
    hits.keep_if(0, [&](std::size_t at) { return hits.scores[at] != 0; });
  }
  return hits.top == 0 ? filtered_out : realizable;
}

/// NUMBER counts the targets of all the lines of one interaction together.
template <class Space>
bool explain_option(Stage<Space>& stage, const Option<Space>& option, Place source,
                    std::pmr::vector<LineVerdict>& verdicts) {
  using enum LineVerdict::Outcome;
  std::size_t targets = 0;
  for (const Line<Space>& line : option) {
    LineVerdict& verdict = verdicts.emplace_back(LineVerdict{line.text});
    verdict.outcome = judge(stage, line, source, verdict);
    targets += verdict.outcome == realizable ? (std::max)(verdict.fit, std::size_t{1}) : 0;
  }
  const bool enough = targets >= option[0].text.policy.least;
  for (LineVerdict& verdict : std::span(verdicts).last(option.size())) {
    verdict.outcome = verdict.outcome == realizable && !enough ? too_few : verdict.outcome;
  }
  return enough;
}

template <class Space>
void explain_levels(Stage<Space>& stage, const Level<Space>* level, Place source,
                    std::pmr::vector<LineVerdict>& verdicts) {
  for (bool settled = false; level && !settled; level = level->lower) {
    for (const Bloc<Space>& bloc : level->blocs) {
      for (const Option<Space>& option : bloc) {
        settled |= explain_option(stage, option, source, verdicts) &&
                   (!level->is_update() || option[0].exclusive);
      }
    }
  }
  for (; level; level = level->lower) {
    for (const Line<Space>& line : level->lines) {
      verdicts.push_back({line.text});
    }
  }
}

}  // namespace detail::ioda
}  // namespace throng
