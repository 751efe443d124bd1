// A slow and obvious IODA scheduler replays each step beside the library's. Where the rules leave
// a choice to chance it takes the library's, after checking that the rules allow it.

#include <algorithm>
#include <map>
#include <set>
#include <vector>
#include <throng/interaction.hpp>
#include "support/support.hpp"

namespace {
namespace replay {

using namespace throng;
using test::must;
using Kind = TargetPolicy::Kind;

struct Body {
  int energy = 0;
  int sight = 0;
  [[nodiscard]] RadiusHalo halo() const { return {1.0 * sight}; }
};
struct Ant : Body {
  static constexpr std::string_view name = "Ant";
};
struct Bee : Body {
  static constexpr std::string_view name = "Bee";
};

enum Verb : std::uint8_t { feed, slay, grab, drift, breed, quit };
constexpr std::array<std::string_view, 6> verb_names{"Feed",  "Slay",  "Grab",
                                                     "Drift", "Breed", "Quit"};

constexpr bool is_exclusive(Verb verb) { return verb == grab || verb == quit; }
bool wants(Verb verb, const Body& self) {
  return self.energy % std::array{1, 3, 2, 1, 7, 11}[verb] == 0;
}
bool suits(Verb verb, const Body& self, const Body& other) {
  return (self.energy + other.energy + verb) % 4 != 0;
}
int worth(const Body& other) { return other.energy % 3; }
Vec2i stride(const Body& self) { return {self.energy % 3 - 1, self.energy / 3 % 3 - 1}; }

template <Verb V>
struct Act {
  static constexpr std::string_view name = verb_names[V];
  static constexpr bool exclusive = is_exclusive(V);
  static constexpr bool source_only = V == drift;

  static bool trigger(const Body& self) { return wants(V, self); }
  static bool condition(const Body& /*self*/) { return true; }
  static bool condition(const Body& self, const Body& other) { return suits(V, self, other); }

  template <class F>
  static void perform(Agent<F> self, auto& step) {
    step.move_by(stride(*self));
    ++self->energy;
    if constexpr (V == breed) {
      step.spawn(step.position(), *self);
    } else if constexpr (V == quit) {
      step.kill(self);
    }
  }

  static void perform(Body& self, auto other, auto& step)
    requires(V <= drift)
  {
    self.energy += 1;
    if constexpr (V == drift) {
      self.energy += worth(*other);
    } else {
      other->energy += 2;
      V == slay ? step.kill(other) : step.move_to(other, step.position(other) + stride(*other));
    }
  }
};

struct Worth {
  static constexpr std::string_view name = "Worth";
  int operator()(const Body& /*self*/, const Body& other) const { return worth(other); }
};

template <class Schedule>
using Fast = World<Families<Ant, Bee>,
                   Interactions<Act<feed>, Act<slay>, Act<grab>, Act<drift>, Act<breed>, Act<quit>>,
                   Lattice<2, Euclidean>, Scores<Worth>, PerformanceLog, Schedule>;

constexpr int side = 9;

class Slow {
 public:
  struct Bug : Body {
    Vec2i at;
    bool operative = false;
  };
  std::map<EntityId, Bug> bugs;
  std::size_t checked = 0;

  void step_in_turns(auto& fast, const std::vector<EntityId>& order) {
    begin(fast);
    for (const EntityId source : order) {
      take_turn(source);
    }
    REQUIRE((log_.empty() && births_.empty()));
  }

  /// Everyone chooses on the same state. Drifts come first and read that state; the other choices
  /// are checked again in turn. Whoever had a choice and did nothing must have had cause.
  void step_at_once(auto& fast) {
    begin(fast);
    const Slow start = *this;
    std::map<EntityId, std::vector<Option>> silent;
    for (const auto& [id, bug] : bugs) {
      if (std::ranges::count(log_, id, &Performance::source) == 0 && !options_of(id).empty()) {
        silent[id] = options_of(id);
      }
    }
    std::erase_if(silent, [&](const auto& one) { return may_be_held_back(one.first, one.second); });
    while (!log_.empty() && verb_of(log_[0].interaction) == drift) {
      commit(start, start);
    }
    while (true) {
      std::erase_if(silent, [&](const auto& one) { return may_be_lost(one.first, one.second); });
      if (log_.empty()) {
        break;
      }
      REQUIRE(verb_of(log_[0].interaction) != drift);
      commit(start, *this);
    }
    REQUIRE((silent.empty() && births_.empty()));
  }

 private:
  using Ids = std::set<EntityId>;

  /// A choice that the rules allow: `count` of the eligible.
  struct Option {
    MatrixLine line;
    Ids eligible;
    std::size_t count = 0;
  };

  void begin(auto& fast) {
    lines_ = fast.matrix().lines();
    log_ = fast.observer().performances();
    births_ = fast.births();
    update();
    for (auto& [id, bug] : bugs) {
      bug.operative = true;
    }
  }

  static Verb verb_of(std::string_view name) {
    return static_cast<Verb>(std::ranges::find(verb_names, name) - verb_names.begin());
  }
  static std::string_view family_name(EntityId id) {
    return id.family() == 0 ? Ant::name : Bee::name;
  }

  [[nodiscard]] std::vector<MatrixLine> lines_of(EntityId source, bool update) const {
    std::vector<MatrixLine> own;
    for (const MatrixLine& line : lines_) {
      if (line.source == family_name(source) && line.update == update) {
        own.insert(
            std::ranges::upper_bound(own, line.priority, std::greater{}, &MatrixLine::priority),
            line);
      }
    }
    return own;
  }

  /// An update reads only its source, so who comes next is taken from the log.
  void update() {
    Ids waiting;
    for (const auto& [id, bug] : bugs) {
      const auto due = [&, &state = bug](const MatrixLine& line) {
        return wants(verb_of(line.interaction), state);
      };
      if (std::ranges::any_of(lines_of(id, true), due)) {
        waiting.insert(id);
      }
    }
    while (!waiting.empty()) {
      REQUIRE(!log_.empty());
      const EntityId source = log_[0].source;
      REQUIRE(waiting.erase(source) == 1);
      for (const MatrixLine& line : lines_of(source, true)) {
        if (wants(verb_of(line.interaction), bugs.at(source))) {
          REQUIRE((!log_.empty() && log_[0].interaction == line.interaction));
          perform_next(source, *this);
          if (is_exclusive(verb_of(line.interaction))) {
            break;
          }
        }
      }
    }
  }

  [[nodiscard]] double distance(EntityId a, EntityId b) const {
    const Vec2i gap = (bugs.at(a).at - bugs.at(b).at).cwiseAbs();
    return length(gap.cwiseMin(Vec2i(side, side) - gap).cast<double>());
  }

  [[nodiscard]] Ids targets_of(EntityId source, const MatrixLine& line) const {
    const Verb verb = verb_of(line.interaction);
    const Bug& self = bugs.at(source);
    if (!wants(verb, self) || line.reflexive()) {
      return wants(verb, self) ? Ids{source} : Ids{};
    }
    Ids targets;
    for (const auto& [id, other] : bugs) {
      if (id != source && family_name(id) == line.target && distance(source, id) <= self.sight &&
          distance(source, id) <= line.distance && suits(verb, self, other) &&
          (other.operative || !is_exclusive(verb))) {
        targets.insert(id);
      }
    }
    return targets;
  }

  /// The targets from which a policy takes some, and how many it takes.
  [[nodiscard]] std::pair<Ids, std::size_t> narrowed(EntityId source, const TargetPolicy& policy,
                                                     Ids pool) const {
    const auto score = [&](EntityId id) {
      return policy.kind == Kind::nearest ? -distance(source, id) : worth(bugs.at(id));
    };
    double top = -1e9;
    for (const EntityId id : pool) {
      top = std::max(top, score(id));
    }
    if (policy.kind == Kind::nearest || policy.kind == Kind::best ||
        policy.kind == Kind::all_best) {
      std::erase_if(pool, [&](EntityId id) { return score(id) < top; });
    } else if (policy.kind == Kind::filter || (policy.kind == Kind::prorata && top > 0)) {
      std::erase_if(pool, [&](EntityId id) { return score(id) == 0; });
    }
    const std::size_t most = policy.kind < Kind::all ? 1 : policy.most;
    return {pool, pool.size() < policy.least ? 0 : std::min(pool.size(), most)};
  }

  [[nodiscard]] bool is_operative(EntityId id) const {
    return bugs.contains(id) && bugs.at(id).operative;
  }

  /// The targets of a line, and of those that share its level, interaction and policy.
  [[nodiscard]] Ids pool_of(EntityId source, const MatrixLine& line) const {
    Ids pool;
    for (const MatrixLine& peer : lines_of(source, false)) {
      if (peer.priority == line.priority && peer.interaction == line.interaction &&
          peer.policy == line.policy) {
        pool.merge(targets_of(source, peer));
      }
    }
    return pool;
  }

  /// Those of the highest level that has any.
  [[nodiscard]] std::vector<Option> options_of(EntityId source) const {
    std::vector<Option> options;
    for (const MatrixLine& line : lines_of(source, false)) {
      if (options.empty() || options[0].line.priority == line.priority) {
        const auto [eligible, count] = narrowed(source, line.policy, pool_of(source, line));
        if (count > 0) {
          options.push_back({line, eligible, count});
        }
      }
    }
    return options;
  }

  /// Those of an earlier option's targets on which it is still realizable.
  [[nodiscard]] Ids left_of(EntityId source, const Option& option) const {
    Ids left = pool_of(source, option.line);
    std::erase_if(left, [&](EntityId id) { return !option.eligible.contains(id); });
    return left;
  }

  /// The fewest of an earlier option's chosen targets that can be left.
  static std::size_t fewest(const Option& option, const Ids& left) {
    return option.count - std::min(option.count, option.eligible.size() - left.size());
  }

  [[nodiscard]] bool may_be_lost(EntityId source, const std::vector<Option>& options) const {
    return std::ranges::any_of(options, [&](const Option& option) {
      return verb_of(option.line.interaction) != drift &&
             (!is_operative(source) ||
              fewest(option, left_of(source, option)) < option.line.policy.least);
    });
  }

  /// Whether the source could choose to drift, and another to grab it.
  [[nodiscard]] bool may_be_held_back(EntityId source, const std::vector<Option>& options) const {
    const auto drifts = [](const Option& own) { return verb_of(own.line.interaction) == drift; };
    const auto grabs = [&](const Option& other) {
      return is_exclusive(verb_of(other.line.interaction)) && other.eligible.contains(source);
    };
    return std::ranges::any_of(options, drifts) && std::ranges::any_of(bugs, [&](const auto& bug) {
             return std::ranges::any_of(options_of(bug.first), grabs);
           });
  }

  void take_turn(EntityId source) {
    if (is_operative(source) && !options_of(source).empty()) {
      REQUIRE((!log_.empty() && log_[0].source == source));
      commit(*this, *this);
    }
  }

  /// Performs the next choice in the log, which was made on one state and is carried out on
  /// another.
  void commit(const Slow& chosen_on, const Slow& seen) {
    const EntityId source = log_[0].source;
    REQUIRE(is_operative(source));
    Ids taken;
    for (std::size_t at = 0; at < log_.size() && log_[at].source == source; ++at) {
      REQUIRE(taken.insert(log_[at].target).second);
    }
    REQUIRE(std::ranges::any_of(chosen_on.options_of(source), [&](const Option& option) {
      const Ids left = seen.left_of(source, option);
      return option.line.interaction == log_[0].interaction && std::ranges::includes(left, taken) &&
             taken.size() <= option.count &&
             taken.size() >= std::max<std::size_t>(fewest(option, left), option.line.policy.least);
    }));
    bugs.at(source).operative = false;
    for (std::size_t done = 0; done < taken.size(); ++done) {
      perform_next(source, seen);
    }
  }

  void perform_next(EntityId source, const Slow& seen) {
    const Performance act = log_[0];
    log_ = log_.subspan(1);
    ++checked;
    REQUIRE(act.source == source);
    const Verb verb = verb_of(act.interaction);
    const bool reflexive = act.target == source;
    if (verb == drift && !reflexive) {
      bugs.at(source).energy += 1 + worth(seen.bugs.at(act.target));
      return;
    }
    Bug& target = bugs.at(act.target);
    target.operative &= !is_exclusive(verb);
    target.energy += reflexive ? 0 : 2;
    target.at = (target.at + stride(target)).unaryExpr([](int at) { return (at + side) % side; });
    ++bugs.at(source).energy;
    if (verb == breed) {
      REQUIRE(!births_.empty());
      bugs[births_[0].id] = target;
      births_ = births_.subspan(1);
    } else if (verb == quit || (verb == slay && !reflexive)) {
      bugs.erase(act.target);
    }
  }

  std::span<const MatrixLine> lines_;
  std::span<const Performance> log_;
  std::span<const LifeEvent> births_;
};

MatrixLine random_line(Random& random) {
  const auto family = [&] { return random.chance(0.5) ? Ant::name : Bee::name; };
  const auto verb = static_cast<Verb>(random.below(6));
  MatrixLine line{.source = family(), .interaction = verb_names[verb], .priority = random.below(3)};
  if (verb > drift || random.chance(0.2)) {
    // An agent born in the updates would take its turn outside the given order.
    line.update = verb != breed && random.chance(0.4);
    return line;
  }
  line.target = family();
  line.distance = std::array{0.0, 1.0, std::sqrt(2.0), 2.5, 100.0}[random.below(5U)];
  const auto least = random.between(1U, 3U);
  line.policy = {random.chance(0.3) ? Kind::random : static_cast<Kind>(random.below(9)),
                 Worth::name, least, least + random.below(2U)};
  return line;
}

void step_both(Fast<Sequential>& fast, Slow& slow, Random& random) {
  std::vector<EntityId> order;
  order.reserve(slow.bugs.size());
  for (const auto& [id, bug] : slow.bugs) {
    order.push_back(id);
  }
  random.shuffle(order);
  must(fast.step(order));
  slow.step_in_turns(fast, order);
}

void step_both(Fast<Simultaneous>& fast, Slow& slow, Random& /*random*/) {
  must(fast.step());
  slow.step_at_once(fast);
}

TEST_CASE_TEMPLATE("the scheduler agrees with a slow and obvious one on random matrices", Schedule,
                   Sequential, Simultaneous) {
  std::size_t checked = 0;
  for (std::uint64_t seed = 0; seed < 250; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Fast<Schedule> fast({seed, *LatticeDomain<2>::periodic({side, side})});
    Slow slow;
    for (int bug = random.between(2, 45); bug > 0; --bug) {
      const Slow::Bug made{{random.below(50), random.below(7)},
                           {random.below(side), random.below(side)}};
      slow.bugs[must(bug % 2 == 0 ? fast.spawn(made.at, Ant{made})
                                  : fast.spawn(made.at, Bee{made}))] = made;
    }
    for (int step = 0; step < 6; ++step) {
      for (int added = step == 0 ? random.between(1, 12) : 1; added > 0; --added) {
        must(fast.matrix().add(random_line(random)));
      }
      step_both(fast, slow, random);
      REQUIRE(slow.bugs.size() ==
              fast.template population<Ant>() + fast.template population<Bee>());
      for (const auto& [id, bug] : slow.bugs) {
        REQUIRE(must(fast.position(id)) == bug.at);
        REQUIRE((id.family() == 0 ? fast.template find<Ant>(id)->energy
                                  : fast.template find<Bee>(id)->energy) == bug.energy);
      }
      must(fast.matrix().remove(fast.matrix().lines()[random.below(fast.matrix().lines().size())]));
    }
    checked += slow.checked;
  }
  CHECK(checked > 10'000);
}

}  // namespace replay
}  // namespace
