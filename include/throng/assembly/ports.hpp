#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>
#include <throng/assembly/pose.hpp>
#include <throng/core/context.hpp>
#include <throng/core/snapshot.hpp>

namespace throng {

struct PortLayout {
  std::span<const Vec3f> positions;  ///< In the anchor's frame.
  std::span<const Vec3f> normals{};  ///< None, or one for each position, of any length but zero.
  float spacing = 0;                 ///< The usual distance between neighbors.
  bool lattice = false;              ///< Whether they are the centers of cubes of that side.
};

/// The places that make up a shape. Make them ahead of time, with `port_sources.hpp`.
template <class Point>
class BasicPorts {
 public:
  static constexpr std::size_t max_size = std::size_t{1} << 24U;

  /// No ports: something to `restore` into.
  explicit BasicPorts(const Context& context = {})
      : positions_(context.memory), normals_(context.memory) {}

  static Result<BasicPorts> create(const PortLayout& layout, const Context& context = {}) {
    THRONG_TRY(validate(layout));
    BasicPorts ports(context);
    ports.positions_.assign(layout.positions.begin(), layout.positions.end());
    ports.normals_.reserve(layout.normals.size());
    for (const Point& normal : layout.normals) {
      ports.normals_.emplace_back(
          normalized(normal.template cast<double>().eval()).template cast<float>());
    }
    ports.spacing_ = layout.spacing;
    ports.lattice_ = layout.lattice;
    return ports;
  }

  static Result<> validate_size(std::size_t count) {
    if (count == 0) {
      return Error{ErrorCode::invalid_argument, "a shape needs at least one port"};
    }
    if (count > max_size) {
      return Error{ErrorCode::limit_exceeded, "a shape holds at most ", max_size, " ports, not ",
                   count};
    }
    return {};
  }

  [[nodiscard]] std::size_t size() const { return positions_.size(); }
  [[nodiscard]] std::span<const Point> positions() const { return positions_; }
  /// Unit vectors, or none. An agent docks with its z axis along its port's.
  [[nodiscard]] std::span<const Point> normals() const { return normals_; }
  [[nodiscard]] float spacing() const { return spacing_; }
  [[nodiscard]] bool lattice() const { return lattice_; }

  [[nodiscard]] Snapshot save(
      std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return save_snapshot(format, *this, memory);
  }
  [[nodiscard]] std::uint64_t state_hash() const { return hash_state(format, *this); }

  Result<> restore(std::span<const std::byte> bytes) {
    BasicPorts loaded({.memory = positions_.get_allocator().resource()});
    THRONG_TRY(load_snapshot(format, bytes, loaded));
    *this = std::move(loaded);
    return {};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(positions_, normals_, spacing_, lattice_);
    if constexpr (Archive::loading) {
      const auto valid = validate({positions_, normals_, spacing_, lattice_});
      if (!valid && !(positions_.empty() && normals_.empty())) {
        archive.require(false, valid.error().message());
      }
    }
  }

 private:
  static constexpr SnapshotFormat format{.kind = "ports", .version = 1};

  static Result<> validate(const PortLayout& layout) {
    THRONG_TRY(validate_size(layout.positions.size()));
    if (!layout.normals.empty() && layout.normals.size() != layout.positions.size()) {
      return Error{ErrorCode::invalid_argument, "there are ",
                   layout.positions.size(),     " ports but ",
                   layout.normals.size(),       " normals"};
    }
    for (std::size_t port = 0; port < layout.positions.size(); ++port) {
      if (!detail::assembly::in_range(layout.positions[port])) {
        return detail::assembly::validate(layout.positions[port]).error().at("port ", port);
      }
    }
    for (std::size_t port = 0; port < layout.normals.size(); ++port) {
      if (!is_finite(layout.normals[port]) || layout.normals[port] == Point::Zero()) {
        return Error{ErrorCode::invalid_argument, "port ", port,
                     ": its normal is zero, NaN or infinite"};
      }
    }
    return detail::assembly::validate_length("the ports' spacing", layout.spacing);
  }

  std::pmr::vector<Point> positions_;
  std::pmr::vector<Point> normals_;
  float spacing_ = 1;
  bool lattice_ = false;
};

using Ports = BasicPorts<Vec3f>;

}  // namespace throng
