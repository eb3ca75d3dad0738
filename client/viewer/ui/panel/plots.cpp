#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "client/viewer/things/plan.hpp"
#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer::ui {
namespace {

/// The samples that the plots show, with about one for each point of their width.
class Period {
 public:
  /// With `grows` it takes as many minutes as there are, and otherwise the last.
  Period(const History& history, bool grows) : present_(history.samples().back().tick) {
    const std::uint64_t known = present_ - history.samples().front().tick;
    while (grows && ticks_ < known) ticks_ += History::minute_ticks;
    // Which are left out goes by their ticks, so that a line does not shimmer as it moves.
    const std::uint64_t apart = History::ticks_apart * (ticks_ / History::minute_ticks);
    for (const History::Sample& sample : history.samples()) {
      if (present_ - sample.tick > ticks_) continue;
      if (samples_.empty() || sample.tick / apart != samples_.back()->tick / apart ||
          sample.tick == present_)
        samples_.push_back(&sample);
    }
  }

  struct Point {
    float age;     ///< From 0 for the present to 1 for the period's start.
    double value;  ///< One that is not finite leaves a gap.
  };
  std::vector<Point> points(const std::function<double(const v1::Readings&)>& value_of) const {
    std::vector<Point> all;
    all.reserve(samples_.size());
    for (const History::Sample* const sample : samples_) {
      all.push_back({static_cast<float>(present_ - sample->tick) / static_cast<float>(ticks_),
                     value_of(sample->readings)});
    }
    return all;
  }
  std::uint64_t ticks() const { return ticks_; }

 private:
  std::uint64_t present_;
  std::uint64_t ticks_ = History::minute_ticks;
  std::vector<const History::Sample*> samples_;
};

struct Line {
  Colour colour;
  std::vector<Period::Point> points;
};

struct Axis {
  double low = 0;
  double high = 1;
};

struct Plot {
  std::string title;
  std::string value;
  std::string help;
  Axis axis;
  std::vector<Line> lines;
  std::vector<std::string> legend{};  ///< Empty, or a text for each line.
};

/// The first of 1, 2 or 5 times a power of ten that is not below a positive number.
double rounded_up(double number) {
  const double decade = std::pow(10, std::floor(std::log10(number)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= number) return factor * decade;
  }
  return 10 * decade;
}

/// From its least value to its greatest. Both are 0 if it has none.
Axis range_of(const Line& line) {
  std::optional<Axis> extent;
  for (const auto& [age, value] : line.points) {
    if (!std::isfinite(value)) continue;
    const Axis before = extent.value_or(Axis{value, value});
    extent = {std::min(before.low, value), std::max(before.high, value)};
  }
  return extent.value_or(Axis{0, 0});
}

/// Between round numbers. A line that hardly moves is not blown up to fill it.
Axis axis_for(const Line& line) {
  const auto [least, most] = range_of(line);
  if (least == 0 && most == 0) return {};
  const double step = rounded_up(std::max(most - least, std::abs(most) / 100) / 4);
  // Adding 0 turns -0 into 0.
  const double low = std::floor(least / step) * step + 0.0;
  return {low, std::max(std::ceil(most / step) * step + 0.0, low + step)};
}

void draw_line(const Line& line, const Axis& axis, const Rect& area) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::vector<ImVec2> run;
  const auto end_run = [&] {
    list.AddPolyline(run.data(), static_cast<int>(run.size()), im(line.colour), 0, 1.6F);
    if (!run.empty()) list.AddCircleFilled(run.back(), 2.5F, im(line.colour));
    run.clear();
  };
  for (const auto& [age, value] : line.points) {
    if (!std::isfinite(value)) {
      end_run();
      continue;
    }
    const auto part = static_cast<float>(
        std::fmin(std::fmax((value - axis.low) / (axis.high - axis.low), 0.0), 1.0));
    run.emplace_back(area.max.x - age * area.size().x, area.max.y - part * area.size().y);
  }
  end_run();
}

/// Time runs to the right, alike in all plots.
void show_plot(const Plot& plot, float height) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::Dummy({free_width(), height + 20});
  tooltip(plot.help);
  const Rect whole = last_item();
  const float value_width = size_of(plot.value).x;
  draw_text(whole.min, fitted(plot.title, whole.size().x - value_width - 8));
  draw_text({whole.max.x - value_width, whole.min.y}, plot.value);
  const Rect box{whole.min + Vec2{0, 20}, whole.max};
  list.AddRectFilled(im(box.min), im(box.max), im(Colour{12, 15, 28}), 4);
  const Rect area{box.min + Vec2{46, 6}, box.max - Vec2{4, 6}};
  for (const float y : {area.min.y, area.middle().y, area.max.y})
    list.AddLine({area.min.x, y}, {area.max.x, y}, im(field_colour));
  draw_text(box.min + Vec2{4, 1}, fmt::format("{:.7g}", plot.axis.high), dim_colour, Font::small);
  draw_text({box.min.x + 4, box.max.y - 14}, fmt::format("{:.7g}", plot.axis.low), dim_colour,
            Font::small);
  for (const Line& line : plot.lines) draw_line(line, plot.axis, area);
  for (std::size_t i = 0; i < plot.legend.size(); ++i) {
    if (i > 0 && last_item().max.x + size_of(plot.legend[i]).x + 34 < whole.max.x)
      ImGui::SameLine(0, 12);
    swatch(plot.lines[i].colour, plot.legend[i]);
  }
}

std::uint64_t total_of(const v1::Readings& readings) {
  std::uint64_t total = 0;
  for (const std::uint32_t boids : readings.population()) total += boids;
  return total;
}

/// One of all species, and one more for each that is too rare for its changes to show there.
void add_populations(const Period& period, const v1::Readings& now, const v1::Layout& layout,
                     std::vector<Plot>& plots) {
  const auto axis_to = [](double most) { return Axis{0, rounded_up(std::max(most, 10.0))}; };
  const int species = std::min(layout.species_size(), now.population_size());
  Plot all{"Population",
           grouped(total_of(now)) + (species > 1 ? " in all" : ""),
           "The boids of each species",
           axis_to(0),
           {}};
  for (int i = 0; i < species; ++i) {
    const v1::Species& each = layout.species(i);
    all.lines.push_back({Colour::of(each.colour()), period.points([i](const v1::Readings& then) {
                           return i < then.population_size() ? then.population(i) : 0;
                         })});
    all.axis = axis_to(std::max(all.axis.high, range_of(all.lines.back()).high));
    if (species > 1)
      all.legend.push_back(fitted(each.name(), 200) + "  " + grouped(now.population(i)));
  }
  plots.push_back(all);
  for (int i = 0; const Line& line : all.lines) {
    if (const auto [least, most] = range_of(line); least < most && 5 * most < all.axis.high) {
      plots.push_back({layout.species(i).name(),
                       grouped(now.population(i)),
                       "The boids of this species, on a scale of their own",
                       axis_to(most),
                       {line}});
    }
    ++i;
  }
}

void add_means(const Period& period, const v1::Readings& now, std::vector<Plot>& plots) {
  for (std::size_t i = 0; const v1::VariableValue& mean : now.means()) {
    if (i == max_variables) break;
    const Line line{
        palette::series[i++ % palette::series.size()], period.points([&](const v1::Readings& then) {
          const auto found = std::ranges::find(then.means(), mean.name(), &v1::VariableValue::name);
          return found != then.means().end() ? found->value() : NAN;
        })};
    plots.push_back({"Mean " + mean.name(),
                     std::isnan(mean.value()) ? "none" : fmt::format("{:.4g}", mean.value()),
                     "Of this state variable, over the species that declare it",
                     axis_for(line),
                     {line}});
  }
}

/// A list of the zones, and the plots of the one that is chosen there.
void add_zone(const Period& period, const v1::Readings& now, const sdk::Replica& replica,
              std::vector<Plot>& plots) {
  std::vector<const v1::ZoneReading*> zones;
  std::vector<std::string> names;
  int& chosen_id = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("zone"));
  std::optional<std::size_t> shown;
  for (const v1::ZoneReading& each : now.zones()) {
    const auto thing = replica.things.find(each.id());
    if (thing == replica.things.end()) continue;
    if (std::cmp_equal(each.id(), chosen_id)) shown = zones.size();
    zones.push_back(&each);
    names.push_back(thing->second.zone().name());
  }
  if (zones.empty()) return;
  if (zones.size() > 1) {
    label("Zone");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (const auto chosen = combo("##zone", names[shown.value_or(0)], names))
      chosen_id = static_cast<int>(zones[*chosen]->id());
  }
  const v1::ZoneReading& zone = *zones[shown.value_or(0)];
  const Colour colour = viewer::kind_of(replica.things.at(zone.id()).zone().does()).colour;
  const auto add = [&](const std::string& prefix, const char* help, auto count_of) {
    const Line line{colour, period.points([&](const v1::Readings& then) {
                      const auto own =
                          std::ranges::find(then.zones(), zone.id(), &v1::ZoneReading::id);
                      return own != then.zones().end() ? static_cast<double>(count_of(*own)) : NAN;
                    })};
    plots.push_back({prefix + names[shown.value_or(0)],
                     grouped(count_of(zone)),
                     help,
                     {0, rounded_up(std::max(range_of(line).high, 10.0))},
                     {line}});
  };
  add("in_", "The boids that are in the zone", std::mem_fn(&v1::ZoneReading::inside));
  add("entered_", "How often a boid has entered the zone", std::mem_fn(&v1::ZoneReading::entered));
}

void add_order(const Period& period, const v1::Readings& now, std::vector<Plot>& plots) {
  const auto shown = [&](float value) {
    return total_of(now) > 0 ? fmt::format("{:.2f}", value) : "none";
  };
  plots.push_back({"Polarization",
                   shown(now.polarization()),
                   "1 when all boids fly the same way, and near 0 when they cancel out",
                   {},
                   {{palette::series[1], period.points(&v1::Readings::polarization)}}});
  plots.push_back({"Milling",
                   shown(now.milling()),
                   "1 when all boids circle the flock's centre the same way",
                   {},
                   {{palette::series[0], period.points(&v1::Readings::milling)}}});
}

}  // namespace

void show_plots_tab(const History& history, const sdk::Replica& replica) {
  if (history.samples().empty()) return;
  const v1::Readings& now = history.samples().back().readings;
  const bool has_several = now.population_size() > 1;
  // Populations and variables take minutes to run their course, and a flock's order only seconds.
  const Period period(history, has_several || !now.means().empty());
  std::vector<Plot> plots;
  if (has_several) add_populations(period, now, replica.layout, plots);
  add_means(period, now, plots);
  add_zone(period, now, replica, plots);
  add_order(period, now, plots);
  if (!has_several) add_populations(period, now, replica.layout, plots);

  text(fmt::format("The last {} ticks. Mean speed {:.3g}; {}.", grouped(period.ticks()),
                   now.mean_speed(), grouped(now.kills(), "kill")),
       dim_colour);
  const float room = ImGui::GetContentRegionAvail().y - (has_several ? 70.0F : 0.0F);
  const float height = std::clamp(room / static_cast<float>(plots.size()) - 26, 64.0F, 130.0F);
  for (const Plot& plot : plots) show_plot(plot, plot.lines.size() > 1 ? 130 : std::floor(height));
}

}  // namespace boids::viewer::ui
