#include <algorithm>
#include <cmath>
#include "sweep/findings.hpp"

namespace study {
namespace {

using example::Spot;
namespace colors = example::colors;

struct Panel {
  int left;
  std::string title;
  Estimate Finding::* estimate;
  double most;
  double shown_as;  ///< What the top of the axis reads.
  example::Color color;
};

void draw_panel(example::Picture& picture, const std::vector<Finding>& findings,
                const Panel& panel) {
  constexpr int width = 490;
  constexpr int top = 150;
  constexpr int bottom = 610;
  const auto spot = [&](double lambda, double value) {
    return Spot{panel.left + width * std::log2(lambda) / -64,
                bottom + (top - bottom) * std::clamp(value / panel.most, 0.0, 1.0)};
  };
  picture.text({panel.left, top - 40}, panel.title, panel.color);
  for (int mark = 0; mark <= 4; ++mark) {
    const Spot start = spot(1, panel.most * mark / 4);
    picture.line(start, {start.x + width, start.y}, colors::slate.faded(0.7F));
    picture.text({start.x - 56, start.y - 8},
                 std::to_string(std::lround(panel.shown_as * mark / 4)), colors::gray);
    const int power = -16 * mark;
    picture.text({spot(std::ldexp(1.0, power), 0).x - (mark == 0 ? 4.0F : 28.0F), bottom + 16},
                 power_of_two(power), colors::gray);
  }
  picture.text({panel.left + 130, bottom + 52}, "lambda under a ghost", colors::gray);

  const Finding* before = &findings.front();
  for (const Finding& finding : findings) {
    const auto& [value, low, high] = finding.*panel.estimate;
    const Spot point = spot(finding.lambda, value);
    picture.line(spot(before->lambda, (before->*panel.estimate).value), point, panel.color, 2);
    picture.line(spot(finding.lambda, low), spot(finding.lambda, high), panel.color.faded(0.45F),
                 7);
    picture.disc(point, 5, colors::white);
    before = &finding;
  }
}

}  // namespace

example::Picture draw_chart(const std::vector<Finding>& findings, int tick_limit) {
  example::Picture picture(1280, 720);
  picture.text({30, 20}, "How much should a ghost hide the scent?", colors::white, 3);
  picture.text({30, 62},
               std::to_string(findings.front().chases) +
                   " chases at each lambda, with 95% confidence intervals. An escape counts as " +
                   std::to_string(tick_limit) + " ticks.",
               colors::gray);
  const double limit = std::max(tick_limit, 1);
  draw_panel(picture, findings,
             {90, "mean ticks to capture", &Finding::ticks, limit, limit, colors::orange});
  draw_panel(picture, findings, {720, "percent caught", &Finding::caught, 1, 100, colors::teal});
  return picture;
}

}  // namespace study
