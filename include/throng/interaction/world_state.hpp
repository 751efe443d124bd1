#pragma once

// What a world's snapshot holds. Lines and counts go by name. Ids hold a family's position, so a
// later program may add families at the end of the list, but not reorder them.

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <throng/core/snapshot.hpp>
#include <throng/interaction/interaction_matrix.hpp>

namespace throng::detail::ioda {

inline constexpr SnapshotFormat world_format{.kind = "world", .version = 1};

/// Stored like a string.
inline void save_name(auto& archive, std::string_view name) {
  archive(std::uint64_t{name.size()});
  archive.elements(std::span(name));
}

inline void transfer_numbers(auto& archive, auto& line) {
  archive(line.priority, line.distance, line.update, line.policy.kind, line.policy.least,
          line.policy.most);
}

inline void save_lines(auto& archive, std::span<const MatrixLine> lines) {
  archive(std::uint64_t{lines.size()});
  for (const MatrixLine& line : lines) {
    for (const auto name : {line.source, line.interaction, line.target, line.policy.score}) {
      save_name(archive, name);
    }
    transfer_numbers(archive, line);
  }
}

/// A name that points into the snapshot.
std::string_view load_name(std::same_as<Reader> auto& archive) {
  std::uint64_t length = 0;
  archive(length);
  const std::string_view name(reinterpret_cast<const char*>(archive.unread().data()),
                              archive.admit(length, 1));
  for (char letter : name) {
    archive(letter);
  }
  return name;
}

void load_lines(Reader& archive, auto& matrix) {
  std::uint64_t count = 0;
  archive(count);
  for (; count > 0 && archive.ok(); --count) {
    MatrixLine line;
    for (auto* name : {&line.source, &line.interaction, &line.target, &line.policy.score}) {
      *name = load_name(archive);
    }
    transfer_numbers(archive, line);
    if (archive.require(line.policy.kind <= TargetPolicy::Kind::number, "a policy is unknown")) {
      if (const auto added = matrix.add(line); !added) {
        archive.fail(added.error().at("its matrix"));
      }
    }
  }
}

template <class Cast>
struct WorldState {
  using Space = typename Cast::Space;
  using Fs = typename Cast::FamilyList;
  using Is = typename Cast::InteractionList;

  Cast& cast;
  InteractionMatrix<Cast>& matrix;

  template <class Archive>
  void serialize(Archive& archive) {
    const std::array<std::uint8_t, 3> geometry{Space::has_cells, Space::dimensions,
                                               sizeof(typename Space::Real)};
    auto stored = geometry;
    std::uint32_t families = Fs::size;
    archive(stored, families);
    if constexpr (Archive::loading) {
      archive.require(stored == geometry, "it is of another kind of space");
      archive.require(families > 0, "it has no family");
      archive.require(families <= Fs::size, "it has more families than this world");
    }
    archive(cast.domain, cast.seed, cast.steps, cast.clock, cast.host_random);
    if constexpr (Archive::loading) {
      cast.ruler = typename Space::Ruler(cast.domain);
      load_lines(archive, matrix);
      load_counts(archive);
    } else {
      save_lines(archive, matrix.lines());
      save_counts(archive);
    }
    Fs::for_each(
        [&]<class F>(Of<F>) { transfer_family<F>(archive, Cast::template number<F> < families); });
  }

  /// After a load that succeeded. A family of cells that is new to this program gets its agents.
  void finish_loading() {
    Fs::for_each([&]<class F>(Of<F>) {
      cast.template population<F>().finish_loading();
      cast.template lay_cells<F>();
    });
  }

 private:
  void save_counts(auto& archive) const {
    archive(std::uint64_t{Is::size});
    for (std::size_t interaction = 0; interaction < Is::size; ++interaction) {
      save_name(archive, Is::names[interaction]);
      archive(cast.performed[interaction]);
    }
  }

  void load_counts(Reader& archive) {
    std::uint64_t left = 0;
    for (archive(left); left > 0 && archive.ok(); --left) {
      const auto known = find_name(Is::names, load_name(archive), "interaction");
      std::uint64_t forgotten = 0;
      archive(known ? cast.performed[*known] : forgotten);
    }
  }

  template <class F, class Archive>
  void transfer_family(Archive& archive, bool stored) {
    auto& population = cast.template population<F>();
    auto& states = cast.template states_of<F>();
    if constexpr (Archive::loading) {
      const std::string_view name = stored ? load_name(archive) : type_name<F>;
      if (!archive.require(name == type_name<F>, "it has the family '", excerpt(name),
                           "' where this world has '", type_name<F>, "'")) {
        return;
      }
      population = {Cast::template number<F>, CellFamily<F>, cast.domain, cast.context};
      if (!stored) {
        return;
      }
    } else {
      save_name(archive, type_name<F>);
    }
    population.transfer(archive, cast.domain, [&](std::uint32_t slot) {
      if constexpr (Archive::loading) {
        states.extend_to(population.extent());
      }
      archive(states[slot]);
    });
    if constexpr (Archive::loading) {
      states.extend_to(population.extent());
    }
  }
};

}  // namespace throng::detail::ioda
