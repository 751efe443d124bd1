#pragma once

// The problems that every contender is timed on.

#include <cmath>
#include <limits>
#include <string>
#include <vector>
#include <throng/core/random.hpp>
#include <throng/core/vec.hpp>

namespace bench {

inline constexpr double forbidden = std::numeric_limits<double>::infinity();

enum class Family {
  uniform,
  ties,
  forbidden90,
  low_rank,
  product,
  distance,
  clusters,
  box_to_blade
};

inline std::string name_of(Family family) {
  const std::vector<std::string> names{"uniform", "integers 0-9", "90% forbidden", "rank 3",
                                       "i*j",     "2D distance",  "clusters",      "box to blade"};
  return names[static_cast<std::size_t>(family)];
}

struct Assignment {
  Family family;
  int rows;
  int columns;
  int capacity = 1;
  bool row_major = true;

  [[nodiscard]] std::string title(const std::string& form = "dense") const {
    return "matching/" + form + ' ' + name_of(family) + ' ' + std::to_string(rows) + 'x' +
           std::to_string(columns) + (capacity > 1 ? " of " + std::to_string(capacity) : "") +
           (row_major ? "" : " by columns");
  }

  [[nodiscard]] std::vector<int> capacities() const {
    std::vector<int> each(static_cast<std::size_t>(columns), capacity);
    return each;
  }

  [[nodiscard]] std::vector<throng::Vec3f> points(bool of_rows, std::uint64_t seed = 0) const {
    std::vector<throng::Vec3f> all(static_cast<std::size_t>(of_rows ? rows : columns));
    throng::Random random(seed, of_rows ? 1 : 2);
    for (throng::Vec3f& point : all) {
      throng::Random cluster(seed, of_rows ? 3 : 4, random.below(10U));
      for (int axis = 0; axis < 3; ++axis) {
        point[axis] = family == Family::clusters
                          ? cluster.uniform<float>() + static_cast<float>(0.03 * random.normal())
                          : random.uniform<float>();
      }
      if (family == Family::distance || family == Family::clusters) {
        point.z() = 0;
      } else if (family == Family::box_to_blade && !of_rows) {
        point = {2 * point.x() - 0.5F, 0.45F + 0.1F * point.y(), 0.49F + 0.02F * point.z()};
      }
    }
    return all;
  }

  /// For the families that are made from points.
  [[nodiscard]] double cost(const throng::Vec3f& from, const throng::Vec3f& to) const {
    const throng::Vec3d a = from.cast<double>();
    const throng::Vec3d b = to.cast<double>();
    if (family == Family::low_rank) {
      return throng::dot(a, b);
    }
    return family == Family::box_to_blade ? throng::squared_length(a - b) : throng::length(a - b);
  }

  [[nodiscard]] double draw(throng::Random& random) const {
    if (family == Family::ties) {
      return random.below(10);
    }
    return family == Family::forbidden90 && random.chance(0.9) ? forbidden : random.uniform();
  }

  [[nodiscard]] bool is_drawn() const { return family <= Family::forbidden90; }

  /// The costs, in the storage order that the case names.
  [[nodiscard]] std::vector<double> cells(std::uint64_t seed = 0) const {
    const auto from = points(true, seed);
    const auto to = points(false, seed);
    std::vector<double> all(from.size() * to.size());
    throng::Random random(seed);
    for (std::size_t i = 0; i < from.size(); ++i) {
      for (std::size_t j = 0; j < to.size(); ++j) {
        all[row_major ? i * to.size() + j : j * from.size() + i] = is_drawn() ? draw(random)
                                                                   : family == Family::product
                                                                       ? static_cast<double>(i * j)
                                                                       : cost(from[i], to[j]);
      }
    }
    return all;
  }

  using Matrix = Eigen::Map<const Eigen::MatrixXd, 0, Eigen::Stride<-1, -1>>;
  [[nodiscard]] Matrix matrix(const double* cells) const {
    return {cells, rows, columns, {row_major ? 1 : rows, row_major ? columns : 1}};
  }
};

inline std::vector<Assignment> dense_assignments() {
  using enum Family;
  std::vector<Assignment> all;
  for (const int size : {4, 10, 30, 100, 200}) {
    for (const Family family : {uniform, ties, distance, box_to_blade}) {
      all.push_back({family, size, size});
    }
  }
  for (const int size : {1000, 4000}) {
    for (const Family family :
         {uniform, ties, forbidden90, low_rank, product, distance, clusters, box_to_blade}) {
      all.push_back({family, size, size});
    }
  }
  for (const Family family : {uniform, distance, box_to_blade}) {
    all.push_back({family, 1000, 1000, 1, false});
    all.push_back({family, 1000, 1100});
    for (const bool row_major : {true, false}) {
      all.push_back({family, 1000, 10'000, 1, row_major});
      all.push_back({family, 10'000, 1000, 1, row_major});
    }
  }
  for (const bool row_major : {true, false}) {
    all.push_back({distance, 10'000, 500, 20, row_major});
  }
  all.push_back({distance, 10'000, 500, 25});
  all.push_back({distance, 10'000, 500, 15});
  return all;
}

}  // namespace bench
