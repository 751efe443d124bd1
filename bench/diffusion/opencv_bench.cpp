#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include "diffusion/masked.hpp"

namespace {

void time_opencv(benchmark::State& state, const bench::Masked& load) {
  cv::setNumThreads(1);
  const cv::Mat start = cv::Mat(load.values(), true).reshape(1, load.side);
  cv::Mat mask;
  cv::Mat(load.walls(), true).reshape(1, load.side).convertTo(mask, CV_32F, -1, 1);
  const float side = load.decay * bench::Masked::diffusion;
  const cv::Matx33f kernel(0, side, 0, side, load.decay - 4 * side, side, 0, side, 0);
  cv::Mat now;
  cv::Mat next;
  const auto advance = [&] {
    for (int step = 0; step < load.steps; ++step) {
      cv::filter2D(now, next, -1, kernel, {-1, -1}, 0, cv::BORDER_CONSTANT);
      cv::multiply(next, mask, now);
    }
  };
  load.time(state, [&] { start.copyTo(now); }, advance, [&] { return cv::sum(now)[0]; });
}

const bench::Cases opencv_cases([] {
  for (const bench::Masked& load : bench::Masked::all()) {
    bench::add(load.title(), "OpenCV", [=](auto& state) { time_opencv(state, load); });
  }
});

}  // namespace
