#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <throng/core/budget.hpp>
#include <throng/core/context.hpp>
#include <throng/core/line_buffer.hpp>
#include <throng/core/simd.hpp>
#include <throng/diffusion/activity.hpp>
#include <throng/diffusion/grid_layout.hpp>
#include <throng/diffusion/wavefront.hpp>

namespace throng {

/// A call that goes on with unfinished steps stops after about this many, unless it asks for more
/// itself. So what a snapshot owes cannot make one call endless.
inline constexpr int max_resumed_steps = 1 << 16;

namespace detail {

/// Holds a grid's values and steps them. Layers are updated in groups of `Layers`. A pass reads the
/// front planes, writes the back ones several updates later, and ends by swapping the two.
template <class T, int Dim, std::size_t Layers>
class GridSweep {
 public:
  explicit GridSweep(const Context& context)
      : context_(context),
        planes_(context.memory),
        scratch_(context.memory),
        activity_(context.memory),
        tasks_(context.memory) {}

  void reset(const GridLayout& layout, std::size_t layers) {
    layout_ = layout;
    pitch_ = layout.plane_size();
    pitch_ = pitch_ * sizeof(T) < 16384 ? pitch_ : out_of_step<T>(pitch_);
    planes_.assign(lead + 2 * layers * pitch_, 0);
    activity_.assign(layers / Layers, TileActivity(layout, context_.memory));
    tasks_.reserve(activity_.size() * activity_[0].size());
    for (int depth = 2; depth <= deepest(); ++depth) {
      const auto side = [&](std::size_t axis) {
        return (std::min)((largest_box(depth)[axis] + 1) * TileActivity::tile, layout.extent[axis]);
      };
      scratch_each_ = (std::max)(scratch_each_, Wave::scratch_size(side(0), side(1), depth));
    }
    scratch_.assign(scratch_each_ * context_.executor.workers(), 0);
  }

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const GridLayout& layout() const { return layout_; }

  [[nodiscard]] const T* front(std::size_t layer) const {
    return &planes_[lead + (2 * layer + front_) * pitch_];
  }
  /// Whoever writes to either plane wakes the cells that they wrote.
  T* front(std::size_t layer) { return &planes_[lead + (2 * layer + front_) * pitch_]; }
  T* back(std::size_t layer) { return &planes_[lead + (2 * layer + 1 - front_) * pitch_]; }
  void swap_planes() { front_ = 1 - front_; }

  void wake(std::size_t layer, GridSite site) { activity_[layer / Layers].wake(site); }
  void wake(std::size_t layer) { activity_[layer / Layers].wake_all(); }

  /// Steps that were asked for and are not yet in the front planes.
  [[nodiscard]] std::int32_t owed() const { return owed_; }
  void owe(std::int32_t steps) { owed_ = steps; }

  /// Works on the steps owed, for a call that asked for `asked`, and returns whether they are done.
  /// `kernel_of(group)` gives a kernel, which has the updates in a step as `substeps`: 1, 2 or 4.
  bool advance(const auto& kernel_of, int asked, Meter& meter, bool unlimited) {
    const std::int32_t left_for_later = (std::max)(owed_ - (std::max)(asked, max_resumed_steps), 0);
    while (owed_ > left_for_later) {
      if (pass_steps_ == 0) {
        plan(kernel_of, unlimited);
      }
      if (const std::int32_t done = std::exchange(redo_, no_pass); done > 0) {
        next_task_ = (std::min)(static_cast<std::size_t>(done), tasks_.size());
        run(kernel_of, 0, UINT64_MAX);
      }
      while (next_task_ < tasks_.size()) {
        const std::size_t first = next_task_;
        const std::size_t most = unlimited ? tasks_.size() : context_.executor.workers();
        const std::uint64_t before = meter.spent();
        while (next_task_ < (std::min)(first + most, tasks_.size()) &&
               meter.allow(tasks_[next_task_].units())) {
          ++next_task_;
        }
        if (next_task_ == first) {
          return false;
        }
        run(kernel_of, first, meter.spent() - before);
      }
      swap_planes();
      // With nothing awake, no later pass has anything to do either.
      owed_ = tasks_.empty() ? 0 : owed_ - pass_steps_;
      pass_steps_ = 0;
    }
    return owed_ == 0;
  }

  /// The pace: which tiles sleep, and how far the pass under way has come. Load the values first.
  template <class Archive>
  void serialize(Archive& archive) {
    auto tasks_done = pass_steps_ != 0 ? static_cast<std::int32_t>(next_task_) : redo_;
    archive(tasks_done);
    archive.elements(std::span(activity_));
    if constexpr (Archive::loading) {
      archive.require(tasks_done == no_pass || (tasks_done >= 0 && owed_ > 0),
                      "its pass is out of range");
      redo_ = tasks_done;
      for (std::size_t layer = 0; layer < activity_.size() * Layers; ++layer) {
        std::copy_n(front(layer), layout_.plane_size(), back(layer));  // for the tiles that sleep
      }
    }
  }

 private:
  using Wave = Wavefront<T, Dim, Layers>;

  /// Before the first plane, since the first cell of a margin has a neighbor too.
  static constexpr std::size_t lead = GridLayout::margin;

  static constexpr std::int32_t no_pass = -1;

  struct Task {
    GridBox box;
    std::uint32_t group;
    int depth;

    [[nodiscard]] std::uint64_t units() const {
      return box.volume() * Layers * static_cast<std::uint64_t>(depth) / 16;
    }
  };

  [[nodiscard]] bool in_main_memory() const { return planes_.size() * sizeof(T) > (32U << 20U); }

  /// More than eight updates in a pass pay once the planes outgrow the second-level cache.
  [[nodiscard]] int deepest() const {
    return (std::min)(Wave::max_depth, planes_.size() * sizeof(T) > (1U << 20U) ? 16 : 8);
  }

  /// The largest box, in tiles. A single update streams whole lines; more keep their rings in
  /// cache, and are tall so that little is computed twice.
  [[nodiscard]] static GridSite largest_box(int depth) {
    if (depth == 1) {
      return {max_grid_side / TileActivity::tile, 1, Dim == 2 ? 2 : 1};
    }
    const int ring_bytes = (Dim == 2 ? 384 : 128) * 1024;
    const int bytes_a_tile = 2 * Wave::ring_slices * int{Layers * sizeof(T)} * TileActivity::tile;
    return {(std::max)(ring_bytes / bytes_a_tile, 4), 1, Dim == 2 ? depth : 2};
  }

  /// Enough boxes for all workers. Under a budget they are small, and do not depend on the workers.
  [[nodiscard]] GridSite box_tiles(int depth, bool unlimited) const {
    const GridSite most = largest_box(depth);
    if (!unlimited) {
      return {(std::min)(most[0], 32), 1, Dim == 2 ? 2 : 1};
    }
    const int share =
        layout_.extent[2] / TileActivity::tile / static_cast<int>(context_.executor.workers());
    return {most[0], most[1], (std::min)(most[2], (std::max)(share, 2))};
  }

  void plan(const auto& kernel_of, bool unlimited) {
    pass_steps_ = owed_;
    for (std::size_t group = 0; group < activity_.size(); ++group) {
      pass_steps_ = (std::min)(pass_steps_, deepest() / kernel_of(group).substeps);
    }
    tasks_.clear();
    next_task_ = 0;
    for (std::uint32_t group = 0; group < activity_.size(); ++group) {
      const int depth = pass_steps_ * kernel_of(group).substeps;
      if (redo_ == no_pass) {
        activity_[group].begin_pass();
      }
      activity_[group].for_each_box(
          box_tiles(depth, unlimited && redo_ == no_pass),
          [&](const GridBox& box) { tasks_.push_back({box, group, depth}); });
    }
    if (layout_.wraps(0) && !tasks_.empty()) {
      for (std::size_t layer = 0; layer < activity_.size() * Layers; ++layer) {
        for (std::size_t line = 1; line <= layout_.lines(); ++line) {
          layout_.wrap_margins(front(layer), line);
        }
      }
    }
  }

  void run(const auto& kernel_of, std::size_t first, std::uint64_t units) {
    constexpr std::uint64_t worth_sharing = 1 << 14;
    parallel_for(units < worth_sharing ? ExecutorRef{} : context_.executor, next_task_ - first, 1,
                 [&](std::size_t begin, std::size_t end, std::size_t worker) {
                   for (std::size_t at = first + begin; at < first + end; ++at) {
                     run_task(kernel_of(tasks_[at].group), tasks_[at], worker);
                   }
                 });
  }

  void run_task(const auto& kernel, const Task& task, std::size_t worker) {
    const std::size_t layer = task.group * Layers;
    simd::dispatch(context_.simd, [&](auto isa) THRONG_KERNEL {
      const auto local = kernel;  // which no store can alias
      Wave(layout_, {front(layer), back(layer), 2 * pitch_, in_main_memory()}, task.box, task.depth,
           &scratch_[worker * scratch_each_])
          .run(isa, local, activity_[task.group]);
    });
  }

  Context context_;
  GridLayout layout_;
  LineBuffer<T> planes_;
  LineBuffer<T> scratch_;
  LineBuffer<TileActivity> activity_;  ///< Of each group.
  LineBuffer<Task> tasks_;
  std::size_t pitch_ = 0;
  std::size_t front_ = 0;
  std::size_t scratch_each_ = 0;
  std::size_t next_task_ = 0;
  std::int32_t owed_ = 0;
  std::int32_t pass_steps_ = 0;  ///< Of the pass under way, if there is one.
  std::int32_t redo_ = no_pass;  ///< The tasks of a restored pass that had been paid for.
};

/// What `save` stores: the state, and from format 2 on its pace, which `transfer_pace(archive)`
/// lists. The pace changes no value, so no hash holds it; but it decides which budgeted call ends.
template <class State, class Fn>
struct Paced {
  Paced(State& of, const Fn& pace) : state(&of), transfer_pace(pace) {}

  void serialize(auto& archive) {
    archive(*state);
    if (archive.version() >= 2) {
      transfer_pace(archive);
    }
  }

  State* state;
  Fn transfer_pace;
};

}  // namespace detail
}  // namespace throng
