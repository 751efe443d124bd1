#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <throng/core/context.hpp>
#include <throng/core/function_ref.hpp>
#include <throng/experiment/frame_codec.hpp>
#include <throng/experiment/json.hpp>
#include <throng/experiment/sketch.hpp>

namespace throng {

/// The way that is up on the screen.
enum class UpAxis : std::uint8_t {
  y,
  minus_y,  ///< Row 0 of a map is at the top.
  z,        ///< As `y` in 2D.
};

struct RecorderOptions {
  std::string_view title = "Replay";
  UpAxis up = UpAxis::y;
  float yaw = 32;  ///< Where the orbit camera starts, in degrees. Only for 3D.
  float pitch = 22;
  float zoom = 1;              ///< At 1, all that is drawn fits the view.
  float steps_per_second = 0;  ///< At normal speed; 0 plays the whole in 4 to 40 seconds.
  /// Past either limit, every other frame is dropped. Two frames and the last always stay.
  std::size_t max_bytes = 8'000'000;
  std::size_t max_frames = 1200;
  /// For each look in a frame. Past it, a fixed sample of the ids is kept, and the legend says so.
  std::size_t max_agents = 50'000;
  std::size_t max_links = 4000;
};

/// Keeps frames of a run, however long, within a fixed size. It only reads the model.
template <class = void>
class BasicRecorder {
 public:
  using Draw = FunctionRef<void(Sketch&)>;

  explicit BasicRecorder(const RecorderOptions& options = {}, const Context& context = {})
      : options_(options),
        title_(options.title, context.memory),
        words_(context.memory),
        kept_(context.memory),
        latest_(context.memory) {}

  /// Call it once before the first step and once after each. For a step that would be thinned
  /// away, it neither calls `draw` nor allocates.
  void record(Draw draw) {
    if (steps_++ % stride_ == 0) {
      add_frame(draw);
    }
    while (kept_.size() > 2 && (kept_.size() >= options_.max_frames || too_large())) {
      thin();
    }
  }

  /// Draws the step last given to `record`, if that was thinned away, so the replay ends on it.
  void finish(Draw draw) {
    steps_ = (std::max)(steps_, std::int64_t{1});
    if (kept_.empty() || kept_.back().step != steps_ - 1) {
      add_frame(draw);
    }
  }

  [[nodiscard]] std::size_t frames() const { return kept_.size(); }
  /// Steps from one frame to the next.
  [[nodiscard]] std::int64_t stride() const { return stride_; }

  /// The recording, which `replay_page` turns into a page.
  [[nodiscard]] std::pmr::string json() const {
    std::pmr::string text(memory());
    detail::replay::JsonWriter json(text);
    json.open('{');
    json.fields("format", "throng recording", "version", 1, "title", title_, "solid", words_.solid);
    json.fields("up", static_cast<int>(options_.up), "yaw", options_.yaw, "pitch", options_.pitch,
                "pace", options_.steps_per_second, "stride", stride_, "zoom", options_.zoom);
    json.key("looks").array(words_.keys.size(),
                            [&](std::uint32_t look) { write_look(json, look); });
    json.key("states").array(words_.states.size(),
                             [&](auto state) { json.value(words_.states[state]); });
    json.key("texts").array(words_.texts.size(),
                            [&](auto number) { json.value(words_.texts[number]); });
    json.key("frames").array(kept_.size(), [&](std::size_t frame) {
      json.open('{');
      json.paste(kept_[frame].facts);
      json.key("tables").base64(kept_[frame].tables);
      json.close('}');
    });
    json.close('}');
    text.back() = '\n';
    return text;
  }

 private:
  using Frame = detail::replay::Frame;

  struct Kept {
    std::int64_t step;
    std::pmr::string facts;   ///< Members of its JSON object.
    std::pmr::string tables;  ///< Encoded against the frame before.

    [[nodiscard]] std::size_t json_bytes() const {
      return facts.size() + tables.size() * 4 / 3 + 18;
    }
  };

  [[nodiscard]] std::pmr::memory_resource* memory() const {
    return kept_.get_allocator().resource();
  }

  /// Leaves room for the last frame.
  [[nodiscard]] bool too_large() const {
    return bytes_ + words_.text_bytes + kept_.back().json_bytes() > options_.max_bytes;
  }

  void add_frame(Draw draw) {
    Sketch sketch(words_, options_.max_agents, options_.max_links, memory());
    draw(sketch);
    words_.first_frames_looks = kept_.empty() ? words_.keys.size() : words_.first_frames_looks;
    Frame frame = sketch.finish();
    std::pmr::string facts(memory());
    detail::replay::JsonWriter json(facts);
    json.fields("step", steps_ - 1, "caption", sketch.caption_, "lost", sketch.lost_);
    json.key("low").array(3U, [&](std::size_t axis) { json.value(sketch.bounds_.low[axis]); });
    json.key("high").array(3U, [&](std::size_t axis) { json.value(sketch.bounds_.high[axis]); });
    json.key("plots").array(sketch.plots_.size(), [&](std::size_t plot) {
      json.value(sketch.plots_[plot].first);
      json.value(sketch.plots_[plot].second);
    });
    keep(steps_ - 1, std::move(facts), std::move(frame));
  }

  void keep(std::int64_t step, std::pmr::string facts, Frame frame) {
    Kept& kept = kept_.emplace_back(Kept{step, std::move(facts), std::pmr::string(memory())});
    detail::replay::FrameWriter(kept.tables).write(frame, latest_);
    bytes_ += kept.json_bytes();
    latest_ = std::move(frame);
  }

  /// Doubles the stride. Frames are encoded again as they were rounded, so they lose nothing, and
  /// texts that only dropped frames used go with them.
  void thin() {
    stride_ *= 2;
    auto all = std::exchange(kept_, std::pmr::vector<Kept>(memory()));
    const detail::NameTable texts = std::exchange(words_.texts, detail::NameTable(memory()));
    bytes_ = words_.text_bytes = 0;
    latest_.clear();
    Frame frame(memory());
    for (Kept& old : all) {
      if (old.step % stride_ == 0) {
        keep(old.step, std::move(old.facts),
             renumber_texts(detail::replay::FrameReader(old.tables).read(frame), texts));
      }
      frame = detail::replay::FrameReader(old.tables).read(frame);
    }
  }

  Frame renumber_texts(Frame frame, const detail::NameTable& old_texts) {
    namespace replay = detail::replay;
    for (replay::Table& table : frame) {
      for (replay::Column& column : table.columns) {
        for (std::int64_t& code : column.codes) {
          if (column.name >= replay::first_state && (code & 3) == replay::text) {
            code = words_.code_of(old_texts[static_cast<std::uint32_t>(code / 4)]);
          }
        }
      }
    }
    return frame;
  }

  void write_look(detail::replay::JsonWriter& json, std::uint32_t number) const {
    const Look& look = words_.looks[number];
    json.open('{');
    json.fields("name", words_.name_of(number), "role", static_cast<int>(words_.role_of(number)),
                "color", look.color & 0xFFFFFFU, "glyph", static_cast<int>(look.glyph));
    json.fields("opacity", look.opacity, "trail", look.trail, "glides", look.glides, "hidden",
                look.hidden);
    json.close('}');
  }

  RecorderOptions options_;  ///< But for its title, which the caller owns.
  std::pmr::string title_;
  detail::replay::Vocabulary words_;
  std::pmr::vector<Kept> kept_;
  Frame latest_;
  std::int64_t steps_ = 0;
  std::int64_t stride_ = 1;
  std::size_t bytes_ = 0;
};

using Recorder = BasicRecorder<>;

}  // namespace throng
