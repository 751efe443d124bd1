#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <throng/core/result.hpp>
#include <throng/experiment/files.hpp>
#include <throng/experiment/recorder.hpp>
#include <throng/experiment/viewer/bodies.hpp>
#include <throng/experiment/viewer/camera.hpp>
#include <throng/experiment/viewer/cast.hpp>
#include <throng/experiment/viewer/gizmos.hpp>
#include <throng/experiment/viewer/ground.hpp>
#include <throng/experiment/viewer/markup.hpp>
#include <throng/experiment/viewer/panels.hpp>
#include <throng/experiment/viewer/player.hpp>
#include <throng/experiment/viewer/raster.hpp>
#include <throng/experiment/viewer/recording.hpp>
#include <throng/experiment/viewer/sprites.hpp>

namespace throng {

/// One HTML file that plays recordings, from `Recorder::json`, with a tab for each. It loads
/// nothing else. Whatever the recordings hold, the page takes it for data.
inline std::string replay_page(std::span<const std::string_view> recordings) {
  namespace viewer = detail::viewer;
  std::string page(viewer::markup);
  for (const std::string_view recording : recordings) {
    page += R"(<script type="application/json">)";
    for (const char& letter : recording) {
      page += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
    }
    page += "</script>\n";
  }
  page += "<script>\n'use strict';\n";
  for (const std::string_view script :
       {viewer::recording, viewer::cast, viewer::camera, viewer::sprites, viewer::raster,
        viewer::ground, viewer::bodies, viewer::gizmos, viewer::panels, viewer::player}) {
    page += script;
  }
  return page += "</script>\n";
}

template <class T>
Result<> save_replay(const std::filesystem::path& path, const BasicRecorder<T>& recorder) {
  const std::pmr::string json = recorder.json();
  const std::string_view recording = json;
  return detail::files::write(path, replay_page({&recording, 1}));
}

}  // namespace throng
