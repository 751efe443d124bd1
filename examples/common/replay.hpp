#pragma once

#include <functional>
#include <throng/experiment/recorder.hpp>
#include "common/app.hpp"
#include "common/picture.hpp"

namespace example {

/// A picture's color, as a look's.
constexpr std::uint32_t rgb(Color color) {
  return std::uint32_t{color.red} << 16U | std::uint32_t{color.green} << 8U | color.blue;
}

inline throng::Look look(std::string_view name, Color color, throng::Glyph glyph = {},
                         float size = 0, int trail = 0) {
  return {name, rgb(color), glyph, size, color.opacity, trail};
}

/// One scene of replay.html. It records the model as it is now and after each `App::step`, outside
/// the step's time, until it is destroyed, another begins or the app finishes. Declare it after
/// what `draw` reads.
class Replay {
 public:
  Replay(App& app, const throng::RecorderOptions& options,
         std::function<void(throng::Sketch&)> draw)
      : app_(&app), scene_(app.begin_scene(options, std::move(draw))) {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() { app_->end_scene(scene_); }

  /// False under `--no-replay`.
  [[nodiscard]] bool active() const { return app_->recording(); }
  /// For a step that is not taken through `App::step`.
  void record() { app_->record(); }

 private:
  App* app_;
  std::size_t scene_;
};

}  // namespace example
