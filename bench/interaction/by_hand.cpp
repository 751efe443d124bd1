#include "interaction/by_hand.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>
#include <throng/core/random.hpp>

namespace by_hand {
namespace {

using std::size_t;
using throng::Random;

/// Birds lie side by side in their cells, so a neighborhood is a few short, branch-free loops.
class Sky {
 public:
  Sky(float side, float sight, bool squares)
      : side_(side),
        sight_(sight),
        across_(static_cast<int>(side / sight * (squares ? 1.5F : 1))),
        cells_(static_cast<size_t>(across_ * across_)) {}

  void add(Random& random) {
    const Bird bird{random.uniform(0.0F, side_), random.uniform(0.0F, side_),
                    random.uniform(-1.0F, 1.0F), random.uniform(-1.0F, 1.0F), seats_.size()};
    seats_.emplace_back();
    enter(bird);
  }

  template <bool Squares>
  void fly(size_t number) {
    const Seat seat = seats_[number];
    Bird bird = cells_[seat.cell][seat.rank];
    // Every bird finds itself, which this start cancels.
    Pull pull{-0.05F * bird.vx, -0.05F * bird.vy, -1};
    const int column = strip(bird.x);
    const int row = strip(bird.y);
    constexpr int reach = Squares ? 2 : 1;
    for (int dy = -reach; dy <= reach; ++dy) {
      const int width = Squares ? reach - std::abs(dy) : reach;
      for (int dx = -width; dx <= width; ++dx) {
        look<Squares>(bird, column + dx, row + dy, pull);
      }
    }
    bird.vx += pull.x / std::max(pull.count, 1.0F);
    bird.vy += pull.y / std::max(pull.count, 1.0F);
    const float speed = std::sqrt(bird.vx * bird.vx + bird.vy * bird.vy);
    bird.vx /= speed;
    bird.vy /= speed;
    bird.x = wrap(bird.x + bird.vx);
    bird.y = wrap(bird.y + bird.vy);
    auto& cell = cells_[seat.cell];
    if (cell_of(bird) == seat.cell) {
      cell[seat.rank] = bird;
      return;
    }
    cell[seat.rank] = cell.back();
    seats_[cell.back().number].rank = seat.rank;
    cell.pop_back();
    enter(bird);
  }

  [[nodiscard]] double alignment() const {
    double x = 0;
    double y = 0;
    for (const Seat seat : seats_) {
      x += cells_[seat.cell][seat.rank].vx;
      y += cells_[seat.cell][seat.rank].vy;
    }
    return std::hypot(x, y) / static_cast<double>(seats_.size());
  }

 private:
  struct Bird {
    float x, y, vx, vy;
    size_t number;
  };
  struct Seat {
    size_t cell, rank;
  };
  struct Pull {
    float x, y, count;
  };

  template <bool Squares>
  void look(const Bird& bird, int column, int row, Pull& pull) const {
    const int turns_x = (column >= across_ ? 1 : 0) - (column < 0 ? 1 : 0);
    const int turns_y = (row >= across_ ? 1 : 0) - (row < 0 ? 1 : 0);
    const float x = bird.x - static_cast<float>(turns_x) * side_;
    const float y = bird.y - static_cast<float>(turns_y) * side_;
    const int cell = (row - turns_y * across_) * across_ + column - turns_x * across_;
    for (const Bird& other : cells_[static_cast<size_t>(cell)]) {
      const float hx = other.x - x;
      const float hy = other.y - y;
      const float square = hx * hx + hy * hy;
      static constexpr std::array<float, 2> cohesion{0.03F, 0.015F};
      static constexpr std::array<float, 2> weight{0, 1};
      const float seen = Squares ? 1 : weight[square <= sight_ * sight_ ? 1 : 0];
      pull.x += seen * (cohesion[square < 1 ? 1 : 0] * hx + 0.05F * other.vx);
      pull.y += seen * (cohesion[square < 1 ? 1 : 0] * hy + 0.05F * other.vy);
      pull.count += seen;
    }
  }

  [[nodiscard]] float wrap(float at) const {
    return at < 0 ? at + side_ : at - (at >= side_ ? side_ : 0);
  }
  [[nodiscard]] int strip(float at) const {
    return std::min(static_cast<int>(at * (static_cast<float>(across_) / side_)), across_ - 1);
  }
  [[nodiscard]] size_t cell_of(const Bird& bird) const {
    const int cell = strip(bird.y) * across_ + strip(bird.x);
    return static_cast<size_t>(cell);
  }

  void enter(const Bird& bird) {
    seats_[bird.number] = {cell_of(bird), cells_[cell_of(bird)].size()};
    cells_[cell_of(bird)].push_back(bird);
  }

  float side_;
  float sight_;
  int across_;
  std::vector<std::vector<Bird>> cells_;
  std::vector<Seat> seats_;
};

/// Each group has a plane of bytes with a margin, whose rows are added a word at a time.
template <size_t Radius>
double segregate(size_t side, size_t agents, size_t wanted, Random random) {
  const size_t pitch = side + 2 * Radius;
  const size_t plane = pitch * pitch + sizeof(std::uint64_t);
  std::vector<std::uint8_t> planes(2 * plane);
  const auto settle = [&](size_t group) {
    while (true) {
      const size_t row = random.below(side);
      const size_t cell = (row + Radius) * pitch + random.below(side) + Radius;
      if (planes[cell] + planes[plane + cell] == 0) {
        planes[group * plane + cell] = 1;
        return static_cast<std::uint32_t>(group * plane + cell);
      }
    }
  };
  std::vector<std::uint32_t> homes(agents);
  for (size_t agent = 0; agent < agents; ++agent) {
    homes[agent] = settle(agent % 2);
  }
  double moves = 0;
  for (int step = 0; step < 20; ++step) {
    random.shuffle(homes);
    for (std::uint32_t& home : homes) {
      std::uint64_t sums = 0;
#pragma GCC unroll 5
      for (size_t row = 0; row <= 2 * Radius; ++row) {
        std::uint64_t word = 0;
        std::memcpy(&word, &planes[home - Radius * pitch - Radius + row * pitch], sizeof word);
        sums += word;
      }
      if (((sums << (56 - 16 * Radius)) * 0x0101010101010101) >> 56U <= wanted) {
        planes[std::exchange(home, settle(home >= plane ? 1 : 0))] = 0;
        ++moves;
      }
    }
  }
  return moves;
}

/// Sheep are chained by cell only for the wolves' turn.
class Meadow {
 public:
  Meadow(int side, int regrowth, float fertility, std::uint64_t seed)
      : side_(side),
        regrowth_(regrowth),
        fertility_(fertility),
        random_(seed),
        waits_(static_cast<size_t>(side * side)),
        heads_(waits_.size()) {
    for (int& wait : waits_) {
      wait = random_.chance(0.5) ? 0 : random_.between(1, regrowth);
    }
  }

  double run(int sheep, int wolves) {
    for (int born = 0; born < sheep + wolves; ++born) {
      (born < sheep ? sheep_ : wolves_)
          .push_back({random_.below(side_), random_.below(side_),
                      static_cast<float>(random_.below(born < sheep ? 10 : 26))});
    }
    for (int step = 0; step < 100; ++step) {
      const bool sheep_first = random_.chance(0.5);
      sheep_first ? graze() : hunt();
      sheep_first ? hunt() : graze();
      for (int& wait : waits_) {
        wait -= wait > 0 ? 1 : 0;
      }
    }
    return static_cast<double>(sheep_.size());
  }

 private:
  struct Animal {
    int x, y;
    float energy;
  };

  [[nodiscard]] size_t cell_of(const Animal& animal) const {
    const int cell = animal.y * side_ + animal.x;
    return static_cast<size_t>(cell);
  }

  void live(std::vector<Animal>& herd, float fertility, const auto& food_at) {
    static constexpr std::array dx{-1, 0, 1, -1, 1, -1, 0, 1};
    static constexpr std::array dy{-1, -1, -1, 0, 0, 1, 1, 1};
    Random random = random_;
    random.shuffle(herd);
    next_herd_.resize(2 * herd.size());
    size_t count = 0;
    for (Animal animal : herd) {
      const size_t way = random.below(dx.size());
      animal.x = std::clamp(animal.x + dx[way], 0, side_ - 1);
      animal.y = std::clamp(animal.y + dy[way], 0, side_ - 1);
      animal.energy += food_at(cell_of(animal), random) - 1;
      const size_t heirs = random.chance(fertility) ? 2 : 1;
      animal.energy /= static_cast<float>(heirs);
      next_herd_[count] = next_herd_[count + 1] = animal;
      count += animal.energy < 0 ? 0 : heirs;
    }
    next_herd_.resize(count);
    herd.swap(next_herd_);
    random_ = random;
  }

  void graze() {
    live(sheep_, fertility_, [&](size_t cell, Random& /*random*/) {
      const int grown = waits_[cell] == 0 ? 1 : 0;
      waits_[cell] += grown * (regrowth_ + 1);
      return static_cast<float>(5 * grown);
    });
  }

  void hunt() {
    std::ranges::fill(heads_, 0U);
    links_.resize(sheep_.size() + 1);
    for (std::uint32_t node = 1; node <= sheep_.size(); ++node) {
      links_[node] = std::exchange(heads_[cell_of(sheep_[node - 1])], node);
    }
    live(wolves_, fertility_ / 2, [&](size_t cell, Random& random) {
      std::uint32_t* chosen = &heads_[cell];
      if (*chosen == 0) {
        return 0.0F;
      }
      int seen = 1;
      for (std::uint32_t* link = &links_[*chosen]; *link != 0; link = &links_[*link]) {
        chosen = random.below(++seen) == 0 ? link : chosen;
      }
      sheep_[*chosen - 1].energy = -1;
      *chosen = links_[*chosen];
      return 13.0F;
    });
    std::erase_if(sheep_, [](const Animal& sheep) { return sheep.energy < 0; });
  }

  int side_;
  int regrowth_;
  float fertility_;
  Random random_;
  std::vector<int> waits_;
  std::vector<std::uint32_t> heads_;
  std::vector<std::uint32_t> links_;
  std::vector<Animal> sheep_;
  std::vector<Animal> wolves_;
  std::vector<Animal> next_herd_;
};

}  // namespace

double flocking(int birds, float side, float sight, bool squares, std::uint64_t seed) {
  Random random(seed);
  Sky sky(side, sight, squares);
  std::vector<size_t> order(static_cast<size_t>(birds));
  std::iota(order.begin(), order.end(), 0);
  for (int bird = 0; bird < birds; ++bird) {
    sky.add(random);
  }
  for (int step = 0; step < 100; ++step) {
    random.shuffle(order);
    for (const size_t bird : order) {
      squares ? sky.fly<true>(bird) : sky.fly<false>(bird);
    }
  }
  return sky.alignment();
}

double schelling(int side, int agents, int radius, int wanted, std::uint64_t seed) {
  return (radius == 1 ? segregate<1> : segregate<2>)(static_cast<size_t>(side),
                                                     static_cast<size_t>(agents),
                                                     static_cast<size_t>(wanted), Random(seed));
}

double wolf_sheep(int side, int sheep, int wolves, int regrowth, float fertility,
                  std::uint64_t seed) {
  return Meadow(side, regrowth, fertility, seed).run(sheep, wolves);
}

}  // namespace by_hand
