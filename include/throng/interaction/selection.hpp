#pragma once

// The target policies: what one source chooses at one level.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <throng/interaction/plan.hpp>
#include <throng/interaction/search.hpp>

namespace throng::detail::ioda {

/// Lines of one interaction, and their targets in the same order. A reflexive line's target is its
/// source. No lines means no choice.
template <class Space>
struct Choice {
  Option<Space> lines;
  std::span<const Place> targets;

  explicit operator bool() const { return !lines.empty(); }

  /// Calls `fn(line, its targets)` for each line that has any.
  void for_each_line(const auto& fn) const {
    std::size_t begin = 0;
    for (const Line<Space>& line : lines) {
      std::size_t end = lines.size() == 1 ? targets.size() : begin;
      while (end < targets.size() && family_of(targets[end]) == line.key.target) {
        ++end;
      }
      if (end > begin) {
        fn(line, targets.subspan(begin, end - begin));
      }
      begin = end;
    }
  }
};

template <class Space>
class Selector {
  using Real = typename Space::Real;
  using Kind = TargetPolicy::Kind;

 public:
  Selector(Stage<Space>& stage, Hits<Real>& hits, Place source)
      : stage_(stage), hits_(hits), source_(source) {}

  /// The choice's targets are left on top of `hits`.
  THRONG_NOINLINE Choice<Space> choose(const Level<Space>& level) {
    random_ = share(level.lines[0].choices, source_);
    return first_in_random_order(level.blocs, [&](const Bloc<Space>& bloc) {
      return first_in_random_order(bloc,
                                   [&](const Option<Space>& option) { return nominate(option); });
    });
  }

  /// The target that `choose` would give a line that is alone at its level, or `no_place`.
  THRONG_NOINLINE Place draw_one(const Line<Space>& line, const Scope<Real>& scope) {
    random_ = share(line.choices, source_);
    scope_ = scope;
    return enter(line).place;
  }

  /// What is still realizable of a choice that was made on an earlier state.
  Choice<Space> confirm(const Choice<Space>& earlier) {
    const std::size_t begin = hits_.top;
    earlier.for_each_line([&](const Line<Space>& line, std::span<const Place> targets) {
      if (open(line)) {
        line.text.reflexive() ? hits_.push(source_, 0) : relist(line, targets);
      }
    });
    return conclude(earlier.lines, begin);
  }

 private:
  /// A target, and when it came up in a race in which every realizable pair has the same rate.
  struct Entrant {
    Place place = no_place;
    double time = 0;
  };

  bool open(const Line<Space>& line) { return line.open(stage_, hits_, source_, scope_); }

  Search<Space> search(const Line<Space>& line) {
    return {stage_, hits_, source_, stage_.populations[line.key.target], scope_};
  }

  static bool sifts(const Line<Space>& line) {
    return line.exclusive || line.keep_seen || line.keep_fit;
  }

  void sift(const Line<Space>& line, std::size_t begin) {
    if (line.exclusive) {
      hits_.keep_if(begin, [&](std::size_t at) {
        return stage_.standing_of(hits_.places[at]) == Standing::operative;
      });
    }
    if (line.keep_seen && hits_.top > begin) {
      line.keep_seen(stage_, hits_, source_, begin);
    }
    if (line.keep_fit && hits_.top > begin) {
      line.keep_fit(stage_, hits_, source_, begin);
    }
  }

  void relist(const Line<Space>& line, std::span<const Place> targets) {
    const std::size_t begin = hits_.top;
    const Scope<Real> whole = scope_;
    for (const Place target : targets) {
      scope_.focused = true;
      scope_.focus = stage_.id_of(target);
      if (!whole.focused || whole.focus == scope_.focus) {
        search(line).list(line.distance);
      }
    }
    sift(line, begin);
  }

  /// The first choice in a random order is uniform among the items that have one.
  template <class Item>
  Choice<Space> first_in_random_order(std::span<const Item> items, const auto& choice_of) {
    if (items.size() == 1) {
      return choice_of(items[0]);
    }
    const std::size_t untried = hits_.top;
    for (std::uint32_t item = 0; item < items.size(); ++item) {
      hits_.push(item, 0);
    }
    for (std::size_t left = hits_.top - untried; left > 0; --left) {
      Place& drawn = hits_.places[untried + random_.below(left)];
      const Place item = std::exchange(drawn, hits_.places[untried + left - 1]);
      if (const Choice<Space> choice = choice_of(items[item])) {
        return choice;
      }
    }
    hits_.top = untried;
    return {};
  }

  Choice<Space> nominate(const Option<Space>& option) {
    return option[0].text.policy.draws_one() ? race(option) : compare(option);
  }

  Choice<Space> conclude(const Option<Space>& lines, std::size_t begin) {
    if (hits_.top - begin < lines[0].text.policy.least) {
      hits_.top = begin;
      return {};
    }
    return {lines, hits_.since(begin)};
  }

  /// A uniform pair, without counting each line's targets: the line whose entrant comes first.
  Choice<Space> race(const Option<Space>& option) {
    racing_ = option.size() > 1;
    const std::size_t begin = hits_.top;
    Entrant first;
    std::size_t winner = 0;
    for (std::size_t at = 0; at < option.size(); ++at) {
      if (open(option[at])) {
        const Entrant entrant = enter(option[at]);
        hits_.top = begin;
        if (entrant.place != no_place && (first.place == no_place || entrant.time < first.time)) {
          first = entrant;
          winner = at;
        }
      }
    }
    if (first.place != no_place) {
      hits_.push(first.place, 0);
    }
    return conclude(option.subspan(winner, 1), begin);
  }

  double wait(double rate) { return racing_ ? random_.exponential(rate) : 0; }

  /// A uniform realizable target. Where there are many, a few draws find it without a list, or
  /// without asking the condition about them all.
  Entrant enter(const Line<Space>& line) {
    if (line.text.reflexive()) {
      return {source_, wait(1)};
    }
    Entrant entrant;
    const Search<Space> around = search(line);
    const std::size_t begin = hits_.top;
    if (draw_from_index(line, around, entrant)) {
      return entrant;
    }
    around.list(line.distance);
    const std::size_t listed = hits_.top - begin;
    if (listed > 16 && sifts(line) && draw_lots(line, static_cast<double>(listed), 4, entrant, [&] {
          hits_.push(hits_.places[begin + random_.below(listed)], 0);
        })) {
      return entrant;
    }
    sift(line, begin);
    const std::size_t count = hits_.top - begin;
    if (count == 0) {
      return {};
    }
    return {hits_.places[begin + (count == 1 ? 0 : random_.below(count))],
            entrant.time + wait(static_cast<double>(count))};
  }

  bool draw_from_index(const Line<Space>& line, const Search<Space>& around, Entrant& entrant) {
    const Real radius = around.within(line.distance);
    if (scope_.by_id() || !(radius > 0) || !stage_.ensure_index(around.among, hits_)) {
      return false;
    }
    if constexpr (Space::has_cells) {
      if (around.among.index.draws_by_counts(radius) &&
          !stage_.ensure_counts(around.among, hits_)) {
        return false;
      }
    }
    const auto lottery = around.among.index.lottery(around.center(), radius);
    if (lottery.draws == 0 || around.among.living == 0) {
      return false;
    }
    const Real most = measure_limit<typename Space::Distance>(radius);
    const std::uint32_t extent = around.among.extent();
    const std::size_t draws = (std::min)(lottery.draws, std::size_t{extent});
    if (extent < lottery.tickets) {  // the range is wide or the family sparse: a ticket is a slot
      return draw_lots(line, extent, draws, entrant, [&] {
        around.consider(around.among.place_at(random_.below(extent)), most);
      });
    }
    return draw_lots(line, lottery.tickets, draws, entrant, [&] {
      if (const Place holder = around.among.index.draw(lottery, random_); holder != no_place) {
        around.consider(holder, most);
      }
    });
  }

  /// `draw` lists the holder of a uniform ticket, if any. The first that is realizable wins.
  bool draw_lots(const Line<Space>& line, double tickets, std::size_t draws, Entrant& entrant,
                 const auto& draw) {
    const std::size_t begin = hits_.top;
    for (std::size_t batch = 1; draws > 0; batch *= 4) {
      for (; draws > 0 && hits_.top < begin + batch; --draws) {
        entrant.time += wait(tickets);
        const std::size_t at = hits_.top;
        draw();
        if (hits_.top > at) {
          hits_.measures[at] = static_cast<Real>(entrant.time);
        }
      }
      sift(line, begin);
      if (hits_.top > begin) {
        entrant = {hits_.places[begin], hits_.measures[begin]};
        return true;
      }
    }
    return false;
  }

  /// The policies that look at the targets of one interaction together.
  THRONG_NOINLINE Choice<Space> compare(const Option<Space>& option) {
    const TargetPolicy& policy = option[0].text.policy;
    const std::size_t begin = hits_.top;
    for (const Line<Space>& line : option) {
      if (open(line)) {
        policy.kind == Kind::nearest ? score_closest(line) : score_all(line);
      }
    }
    const std::size_t count = hits_.top - begin;
    if (count == 0) {
      return {};
    }
    const std::span<const double> scores(hits_.scores + begin, count);
    if (policy.kind == Kind::filter) {
      hits_.keep_if(begin, [&](std::size_t at) { return hits_.scores[at] != 0; });
    } else if (policy.kind == Kind::prorata) {
      keep_by_weight(begin, scores, policy.score);
    } else if (policy.kind == Kind::number) {
      keep_random(begin, policy.most);
    } else if (policy.kind != Kind::all) {
      const double largest = *std::max_element(scores.begin(), scores.end());
      hits_.keep_if(begin, [&](std::size_t at) { return hits_.scores[at] == largest; });
      keep_random(begin, policy.kind == Kind::all_best ? count : 1);
    }
    return conclude(option, begin);
  }

  void score_closest(const Line<Space>& line) {
    const std::size_t begin = hits_.top;
    search(line).list_closest(line.distance, [&](std::size_t first) { sift(line, first); });
    for (std::size_t at = begin; at < hits_.top; ++at) {
      hits_.scores[at] = -hits_.measures[at];
    }
  }

  void score_all(const Line<Space>& line) {
    const std::size_t begin = hits_.top;
    search(line).list(line.distance);
    sift(line, begin);
    if (!line.score) {
      return;
    }
    line.score(stage_, hits_, source_, begin);
    if (std::any_of(hits_.scores + begin, hits_.scores + hits_.top,
                    [](double score) { return std::isnan(score); })) {
      stage_.refuse(hits_, {ErrorCode::invalid_argument, line.text.policy.score, " gave NaN"});
      hits_.top = begin;
    }
  }

  void keep_by_weight(std::size_t begin, std::span<const double> weights, std::string_view name) {
    const auto drawn = random_.weighted(weights);
    if (!drawn) {
      stage_.refuse(hits_, drawn.error().at("PRORATA:", name));
    }
    hits_.keep_if(begin, [&](std::size_t at) { return drawn && at == begin + *drawn; });
  }

  /// Knuth's selection sampling, which keeps the order.
  void keep_random(std::size_t begin, std::size_t wanted) {
    const std::size_t end = hits_.top;
    if (end - begin > wanted) {
      hits_.keep_if(begin, [&](std::size_t at) {
        const bool kept = random_.below(end - at) < wanted;
        wanted -= kept ? 1U : 0U;
        return kept;
      });
    }
  }

  Stage<Space>& stage_;
  Hits<Real>& hits_;
  Place source_;
  Scope<Real> scope_;  ///< Of the line last opened.
  Random random_;
  bool racing_ = false;
};

}  // namespace throng::detail::ioda
