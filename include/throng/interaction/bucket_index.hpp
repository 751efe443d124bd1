#pragma once

// Finds the agents of one family in continuous space while they move one at a time. Cells are
// sized by density, not by any radius, so that each holds about one SIMD chunk. A cell's first
// chunk lies at the cell's own number; further ones are chained, newest first. A small family is
// one cell, since scanning it all is quicker than finding cells.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/random.hpp>
#include <throng/interaction/bucket_fit.hpp>
#include <throng/interaction/hits.hpp>
#include <throng/spatial/cell_layout.hpp>
#include <throng/spatial/probe.hpp>

namespace throng::detail::ioda {

template <int Dim, class T, Metric M>
class BucketIndex {
  using Layout = CellLayout<Dim, T>;

 public:
  using Point = Vec<T, Dim>;

  /// The cells around a center, each with as many tickets as the fullest cell has agents.
  struct Lottery {
    typename Layout::Block block{};
    double tickets = 0;
    std::size_t draws = 0;  ///< How many are cheaper than listing.
  };

  BucketIndex(const Domain<Dim, T>& domain, bool /*cells*/, const Context& context)
      : domain_(domain),
        simd_(context.simd),
        cells_(context.memory),
        chunks_(context.memory),
        older_(context.memory),
        seats_(context.memory) {}

  /// Lays out cells for these agents, and enters them.
  void build(std::span<const Place> members, std::span<const Point> positions) {
    fit_ = BucketFit<Dim, T>::around(domain_, members, positions);
    refill(members, positions);
    // Clusters get smaller cells. The table keeps its size, as space folds onto it.
    double crowding = mean_company();
    for (int idle = 0; cells_.size() > 1 && crowding > 3 * lanes && idle < 2;) {
      fit_.width = (std::min)(fit_.width / 2, spacing_in_fullest());
      refill(members, positions);
      const double before = std::exchange(crowding, mean_company());
      idle = crowding > 0.9 * before ? idle + 1 : 0;
    }
    fit_.chunks = static_cast<std::uint32_t>(chunks_.size());
  }

  /// Called once a step: whether the agents have changed enough to be worth a new `build`.
  bool outgrown(std::size_t living) {
    return fit_.outgrown(living, cells_.size() > 1 ? chunks_.size() : 0);
  }

  /// Enters agents in the present layout.
  void refill(std::span<const Place> members, std::span<const Point> positions) {
    layout_ = fit_.layout(domain_);
    table_ = layout_.around(Point::Zero().eval(), std::numeric_limits<T>::infinity());
    cells_.assign(layout_.size(), {});
    chunks_.reserve(cells_.size() + cells_.size() / 4 + 8);
    chunks_.assign(cells_.size(), {});
    older_.assign(cells_.size(), 0);
    seats_.resize(positions.size());
    spare_ = 0;
    fullest_ = 0;
    for (const Place place : members) {
      insert(place, positions[slot_of(place)]);
    }
  }

  THRONG_NOINLINE void insert(Place place, const Point& point) {
    if (slot_of(place) >= seats_.size()) {
      seats_.resize(slot_of(place) + 1);
    }
    enter(place, cell_at(point), point);
  }

  THRONG_NOINLINE void erase(Place place) {
    const Seat seat = seats_[slot_of(place)];
    Cell& cell = cells_[seat.cell];
    const std::uint32_t last = last_entry(seat.cell);
    Chunk& tail = chunks_[last / lanes];
    const auto filler = static_cast<Place>(tail.places[last % lanes]);
    write(seat.entry, filler, tail.point(last % lanes));
    seats_[slot_of(filler)].entry = seat.entry;
    tail.coordinates[last % lanes] = vacant;
    --cell.count;
    if (cell.count % lanes == 0 && cell.count > 0) {
      const std::uint32_t emptied = std::exchange(cell.newest, older_[cell.newest]);
      older_[emptied] = std::exchange(spare_, emptied);
    }
  }

  /// Moves an agent if it stays in its cell, which many threads may do at once.
  bool nudge(Place place, const Point& point) {
    const Seat seat = seats_[slot_of(place)];
    const bool stays = cell_at(point) == seat.cell;
    if (stays) {
      chunks_[seat.entry / lanes].put(seat.entry % lanes, point);
    }
    return stays;
  }

  void move(Place place, const Point& point) {
    if (!nudge(place, point)) {
      relocate(place, point);
    }
  }

  /// Scanning cells never loses to scanning every slot.
  [[nodiscard]] static bool helps(T /*radius*/, std::size_t /*extent*/) { return true; }

  /// Appends every agent within the radius, and covered by a halo if one is given, except `skip`.
  THRONG_FLATTEN void list(const Point& center, T radius, Place skip, bool measured, Hits<T>& hits,
                           const auto&... halo) const {
    const auto block = cells_.size() == 1 ? table_ : layout_.around(center, radius);
    const T limit = measure_limit<M>(radius);
    dispatch_probe<M>(
        simd_, domain_, [&]<class Probe, class Isa>(std::type_identity<Probe>, Isa) THRONG_KERNEL {
          const Probe probe(domain_, center);
          layout_.for_each_run(block, [&](std::uint32_t first, std::uint32_t last) THRONG_KERNEL {
            for (std::uint32_t cell = first; cell < last; ++cell) {
              scan<Isa>(cell, probe, limit, skip, measured, hits, halo...);
            }
          });
        });
  }

  /// A radius that usually holds a few agents.
  [[nodiscard]] T close_range() const { return fit_.width / 2; }

  [[nodiscard]] bool covers_all(const Point& center, T radius) const {
    return cells_.size() == 1 || Layout::size_of(layout_.around(center, radius)) == cells_.size();
  }

  [[nodiscard]] Lottery lottery(const Point& center, T radius) const {
    if (cells_.size() == 1 || radius < fit_.width) {
      return {};
    }
    const auto block = layout_.around(center, radius);
    const std::size_t cells = Layout::size_of(block);
    return {block, static_cast<double>(cells) * fullest_, cells > 27 ? cells : 0};
  }

  /// The holder of a uniform ticket, who may be out of range, or `no_place`.
  Place draw(const Lottery& lottery, Random& random) const {
    typename Layout::Cell at{};
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      at[axis] = lottery.block[axis].first + random.below(lottery.block[axis].count);
      at[axis] -= at[axis] >= table_[axis].count ? table_[axis].count : 0;
    }
    const std::uint32_t cell = layout_.entry(at);
    const std::uint32_t rank = random.below(fullest_);
    const std::uint32_t count = cells_[cell].count;
    if (rank >= count) {
      return no_place;
    }
    std::uint32_t chunk = rank < lanes ? cell : cells_[cell].newest;
    for (std::uint32_t depth = (count - 1) / lanes; rank >= lanes && depth > rank / lanes;
         --depth) {
      chunk = older_[chunk];
    }
    return static_cast<Place>(chunks_[chunk].places[rank % lanes]);
  }

  /// Visits the agents in the reverse of an order in which `refill` reproduces this index.
  void unwind(const auto& visit) const {
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
      std::uint32_t chunk = cells_[cell].newest;
      for (std::uint32_t rank = cells_[cell].count; rank-- > 0;) {
        visit(static_cast<Place>(chunks_[rank < lanes ? cell : chunk].places[rank % lanes]));
        chunk = rank % lanes == 0 ? older_[chunk] : chunk;
      }
    }
  }

  /// What decides later draws, besides the order of agents. Loading enters the members.
  template <class Archive>
  void transfer(Archive& archive, std::span<const Place> members,
                std::span<const Point> positions) {
    auto chunks = static_cast<std::uint32_t>(chunks_.size());
    std::uint32_t fullest = fullest_;
    archive(fit_, chunks, fullest);
    if constexpr (Archive::loading) {
      if (archive.require(fit_.plausible(positions.size()) && chunks <= 4 * positions.size() + 64,
                          "its layout of cells is out of range")) {
        refill(members, positions);
        fullest_ = (std::max)(fullest_, fullest);
        while (chunks_.size() < chunks) {
          add_spare();
        }
      }
    }
  }

  void prefetch_seat(Place place) const { prefetch(&seats_[slot_of(place)]); }

  void prefetch_cell(Place place) const {
    const Seat seat = seats_[slot_of(place)];
    const Chunk& chunk = chunks_[seat.entry / lanes];
    for_axes<Dim>([&](auto axis) { prefetch(&chunk.coordinates[axis * lanes]); });
    prefetch(chunk.places.data());
    prefetch(&cells_[seat.cell]);
  }

 private:
  using Integer = simd::IntegerLane<T>;
  static constexpr std::uint32_t lanes = 16;
  static constexpr T vacant = std::numeric_limits<T>::quiet_NaN();

  struct alignas(64) Chunk {
    std::array<T, Dim * std::size_t{lanes}> coordinates{};  ///< A vacant lane's x is NaN.
    std::array<Place, lanes> places{};

    Chunk() { std::fill_n(coordinates.data(), lanes, vacant); }
    void put(std::size_t lane, const Point& point) {
      for_axes<Dim>([&](auto axis) { coordinates[axis * lanes + lane] = point.data()[axis]; });
    }
    [[nodiscard]] Point point(std::size_t lane) const {
      Point made;
      for_axes<Dim>([&](auto axis) { made.data()[axis] = coordinates[axis * lanes + lane]; });
      return made;
    }
  };

  struct Cell {
    std::uint32_t count = 0;
    std::uint32_t newest = 0;  ///< The chunk chained last. Chunk 0 is never chained.
  };

  struct Seat {
    std::uint32_t cell = 0;
    std::uint32_t entry = 0;  ///< A chunk's number times `lanes`, plus a lane.
  };

  [[nodiscard]] std::uint32_t cell_at(const Point& point) const {
    return cells_.size() == 1 ? 0 : locate(point);
  }

  [[nodiscard]] THRONG_FLATTEN_APART std::uint32_t locate(const Point& point) const {
    return layout_.entry(layout_.cell_of(point));
  }

  [[nodiscard]] std::uint32_t last_entry(std::uint32_t cell) const {
    const std::uint32_t rank = cells_[cell].count - 1;
    return (rank < lanes ? cell : cells_[cell].newest) * lanes + rank % lanes;
  }

  void write(std::uint32_t entry, Place place, const Point& point) {
    chunks_[entry / lanes].put(entry % lanes, point);
    chunks_[entry / lanes].places[entry % lanes] = place;
  }

  void add_spare() {
    older_.push_back(std::exchange(spare_, static_cast<std::uint32_t>(chunks_.size())));
    chunks_.emplace_back();
  }

  void enter(Place place, std::uint32_t number, const Point& point) {
    Cell& cell = cells_[number];
    if (cell.count % lanes == 0 && cell.count > 0) {
      if (spare_ == 0) {
        add_spare();
      }
      const std::uint32_t taken = std::exchange(spare_, older_[spare_]);
      older_[taken] = std::exchange(cell.newest, taken);
    }
    fullest_ = (std::max)(fullest_, ++cell.count);
    seats_[slot_of(place)] = {number, last_entry(number)};
    write(last_entry(number), place, point);
  }

  THRONG_NOINLINE void relocate(Place place, const Point& point) {
    erase(place);
    enter(place, cell_at(point), point);
  }

  /// How many agents an agent's cell holds, on average.
  [[nodiscard]] double mean_company() const {
    std::uint64_t squares = 0;
    for (const Cell& cell : cells_) {
      squares += std::uint64_t{cell.count} * cell.count;
    }
    return static_cast<double>(squares) / (std::max)(fit_.members, 1U);
  }

  /// The least gap but 0 among the first few of the fullest cell: a width that parts its cluster.
  [[nodiscard]] T spacing_in_fullest() const {
    const auto fullest = std::ranges::max_element(cells_, {}, &Cell::count) - cells_.begin();
    const Chunk& chunk = chunks_[static_cast<std::size_t>(fullest)];
    T least = std::numeric_limits<T>::infinity();
    for (std::size_t lane = 1; lane < lanes; ++lane) {
      const T gap = (chunk.point(lane) - chunk.point(0)).cwiseAbs().maxCoeff();
      least = gap > fit_.least_width ? (std::min)(least, gap) : least;
    }
    return least;
  }

  template <class Isa>
  THRONG_KERNEL void scan(std::uint32_t cell, const auto& probe, T limit, Place skip, bool measured,
                          Hits<T>& hits, const auto&... halo) const {
    using Integers = simd::Pack<Integer, Isa>;
    if (!hits.room(cells_[cell].count + lanes)) {
      return;
    }
    // A copy of the halo stays in registers.
    const auto covered =
        [halo...](const auto& kept, [[maybe_unused]] const T* coordinates)
            THRONG_KERNEL { return (kept & ... & halo.covers(load_axes<Isa>(coordinates))); };
    const Chunk* const chunks = chunks_.data();
    const std::uint32_t* const older = older_.data();
    Place* const places = hits.places;
    T* const measures = hits.measures;
    std::size_t top = hits.top;
    for (std::uint32_t chunk = cell, next = cells_[cell].newest;; next = older[chunk]) {
      for (std::size_t lane = 0; lane < lanes; lane += Integers::size) {
        const T* const coordinates = &chunks[chunk].coordinates[lane];
        const auto measure = probe.to_points(coordinates, lanes);
        const auto x = simd::Pack<T, Isa>::load(coordinates);
        const auto who = Integers::load(&chunks[chunk].places[lane]);
        auto kept = (measure <= limit) & (who != static_cast<Integer>(skip));
        if constexpr (std::same_as<M, Chebyshev>) {
          kept = kept & (abs(x) >= T{0});  // a maximum forgets NaN
        }
        kept = covered(kept, coordinates);
        if (measured) {
          measure.compress_store(measures + top, kept);
        }
        top += compress_places(who, kept, places + top);
      }
      chunk = next;
      if (chunk == 0) {
        break;
      }
    }
    hits.top = top;
  }

  template <class Isa>
  THRONG_KERNEL static auto load_axes(const T* coordinates) {
    std::array<simd::Pack<T, Isa>, std::size_t{Dim}> at;
    for_axes<Dim>([&](auto axis) THRONG_KERNEL {
      at[axis] = simd::Pack<T, Isa>::load(coordinates + axis * lanes);
    });
    // A halo must not see the NaN of a vacant lane, which it might convert to an integer.
    at[0] = select(abs(at[0]) >= T{0}, at[0], T{0});
    return at;
  }

  template <class Integers>
  THRONG_KERNEL static std::size_t compress_places(const Integers& who, const auto& kept,
                                                   Place* out) {
    if constexpr (sizeof(T) == sizeof(Place)) {
      return who.template as<Place>().compress_store(out, kept);
    } else {
      std::array<Integer, Integers::size> wide{};
      const std::size_t count = who.compress_store(wide.data(), kept);
      Integers::load(wide.data()).store(out);
      return count;
    }
  }

  Domain<Dim, T> domain_;
  SimdLevel simd_;
  BucketFit<Dim, T> fit_;
  Layout layout_;
  typename Layout::Block table_{};  ///< Every cell.
  std::pmr::vector<Cell> cells_;
  std::pmr::vector<Chunk> chunks_;
  std::pmr::vector<std::uint32_t> older_;  ///< Each chunk's successor in its chain, or 0.
  std::pmr::vector<Seat> seats_;
  std::uint32_t spare_ = 0;    ///< The chain of unused chunks.
  std::uint32_t fullest_ = 0;  ///< No cell has held more since the last `refill`.
};

}  // namespace throng::detail::ioda
