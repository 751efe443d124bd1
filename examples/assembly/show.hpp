#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <vector>
#include <throng/assembly/ensemble.hpp>
#include "camera.hpp"
#include "common/app.hpp"
#include "models.hpp"
#include "replay.hpp"

namespace assembly {

/// Steps ensembles, photographs them, and writes the results.
class Show {
 public:
  /// How a photograph is taken.
  struct Shot {
    float radius = 1;
    float agent_size = 0.1F;
    const Model* backdrop = nullptr;
    bool ports = false;
    bool z_up = false;
    bool frames_all = true;  ///< Widens the view to take in every agent.
  };
  Shot shot;

  explicit Show(example::App& app) : app_(&app) {}

  /// Begins a scene of the replay, with agents of the size that the shot has at each step.
  [[nodiscard]] example::Replay film(const auto& swarm, const std::string& title) {
    return {*app_,
            {.title = title,
             .up = shot.z_up ? throng::UpAxis::z : throng::UpAxis::y,
             .yaw = 28,
             .pitch = shot.z_up ? 28.0F : 14.0F,
             .steps_per_second = 24},
            [this, &swarm](throng::Sketch& sketch) {
              sketch_ensemble(sketch, swarm, shot.agent_size);
            }};
  }

  /// Steps until the ensemble is done and its spare agents have had time to leave the shape, or it
  /// has flown that long, or `--steps` are used up.
  void run(auto& swarm, float seconds = 1e9F) {
    constexpr float frame = 1.0F / 60;
    for (; seconds > 0 && (app_->steps() == 0 || steps_ < app_->steps()); ++steps_) {
      if (!swarm.busy()) {
        seconds = std::min(seconds, swarm.count(throng::AgentActivity::waiting) > 0 ? 1.5F : 0);
      }
      seconds -= swarm.phase() == throng::AssemblyPhase::planning ? 0 : frame;
      app_->step([&] { example::must(swarm.step(frame)); });
      app_->progress(static_cast<double>(swarm.count(throng::AgentActivity::docked)),
                     static_cast<double>(swarm.size()));
    }
  }

  /// Plans, and then flies until the agents are that share of the longest way along.
  void run_partly(auto& swarm, float share) {
    run(swarm, 1e-9F);
    float longest = 0;
    for (std::size_t agent = 0; agent < swarm.size(); ++agent) {
      if (const auto port = swarm.port_at(agent)) {
        const throng::Vec3f way = swarm.port_positions()[*port] - swarm.positions()[agent];
        longest = std::max(longest, throng::length(way));
      }
    }
    run(swarm, share * longest / swarm.options().speed);
  }

  void photograph(const auto& swarm, const std::string& caption) {
    float radius = shot.radius;
    for (const throng::Vec3f& position : swarm.positions()) {
      radius = std::max(radius, shot.frames_all ? throng::length(position) + shot.agent_size : 0);
    }
    Camera camera(radius, shot.z_up);
    if (shot.backdrop != nullptr) {
      camera.mesh(shot.backdrop->mesh, backdrop_color);
    }
    for (std::size_t agent = 0; agent < swarm.size(); ++agent) {
      camera.cube({swarm.positions()[agent], swarm.orientations()[agent]}, 0.92F * shot.agent_size,
                  color_of(swarm.activities()[agent]));
    }
    for (std::size_t port = 0; shot.ports && port < swarm.port_positions().size(); ++port) {
      if (swarm.is_open(port)) {
        camera.cube({swarm.port_positions()[port]}, shot.agent_size, port_color.faded(0.2F));
      }
    }
    const auto letter = static_cast<char>('a' + pictures_.size() % 26);
    pictures_.push_back(camera.develop(std::string{'(', letter, ')', ' '} + caption));
  }

  /// Writes `positions.csv`, docked agents first, and the summary's counts.
  void report(const auto& swarm, const Model* units) {
    std::string docked = "x,y,z\n";
    std::string others;
    for (std::size_t agent = 0; agent < swarm.size(); ++agent) {
      const throng::Vec3f& position = swarm.positions()[agent];
      append(swarm.activities()[agent] == throng::AgentActivity::docked ? docked : others,
             units == nullptr ? position.cast<double>() : units->in_own_units(position));
    }
    app_->write("positions.csv", docked + others);
    app_->report("agents", swarm.size());
    app_->report("ports", swarm.port_count());
    app_->report("docked", swarm.count(throng::AgentActivity::docked));
    app_->report("phase", name_of(swarm.phase()));
    hash_ = swarm.state_hash();
  }

  int finish(const std::string& title) {
    using enum throng::AgentActivity;
    const std::vector<example::LegendEntry> legend{{"docked", color_of(docked)},
                                                   {"mobile", color_of(flying)},
                                                   {"waiting", color_of(waiting)},
                                                   {"open port", port_color}};
    app_->write("assembly.png", contact_sheet(title, legend, pictures_).png());
    return app_->finish(hash_);
  }

 private:
  static constexpr example::Color port_color = example::colors::teal;
  static constexpr example::Color backdrop_color{84, 74, 128};

  static example::Color color_of(throng::AgentActivity activity) {
    if (activity == throng::AgentActivity::docked) {
      return example::colors::white;
    }
    return activity == throng::AgentActivity::waiting ? example::colors::blue
                                                      : example::colors::orange;
  }

  static void append(std::string& text, const throng::Vec3d& point) {
    for (int axis = 0; axis < 3; ++axis) {
      std::array<char, 32> digits{};
      text.append(digits.data(), std::to_chars(digits.data(), &digits.back(), point[axis]).ptr);
      text += axis < 2 ? ',' : '\n';
    }
  }

  example::App* app_;
  std::vector<example::Picture> pictures_;
  int steps_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace assembly
