#include "client/ctl/output.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/core/text.hpp"
#include "common/wire/locks.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
std::string table(const Rows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], character_count(printable(row[i])));
  }
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      line.append(cell).append(widths[i] + 2 - character_count(cell), ' ');
    }
    lines.push_back(line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return joined(lines, "\n");
}

std::string terminal_picture(const QrCode& code) {
  // A character is about twice as high as wide, so it holds two rows.
  constexpr std::array<const char*, 4> blocks{" ", "▀", "▄", "█"};
  std::string picture;
  for (std::size_t y = 0; y < code.size(); y += 2) {
    picture += "\x1b[38;5;16;48;5;231m";  // Black on white, whatever the terminal's theme.
    for (std::size_t x = 0; x < code.size(); ++x)
      picture += blocks[(code[y][x] ? 1U : 0U) + (y + 1 < code.size() && code[y + 1][x] ? 2U : 0U)];
    picture += "\x1b[0m\n";
  }
  return picture;
}

Json to_json(const v1::Policy& policy) {
  return {{"lock", wire::lock_info(policy.lock()).name},
          {"run_on", policy.run_on()},
          {"return_after_minutes", policy.return_after_minutes()},
          {"speed", wire::speed_of(policy)},
          {"player_boids", policy.player_boids()}};
}

std::string policy_text(const v1::Policy& policy) {
  std::vector<std::string> parts;
  if (policy.lock() != v1::Policy::LOCK_UNSPECIFIED)
    parts.emplace_back(wire::lock_info(policy.lock()).state);
  if (policy.run_on()) parts.emplace_back("runs on");
  if (policy.return_after_minutes() > 0)
    parts.push_back("returns after " + number_text(policy.return_after_minutes()) + " min");
  if (wire::speed_of(policy) != 1) parts.push_back("speed " + number_text(policy.speed()));
  if (policy.player_boids() > 0)
    parts.push_back("players up to " + counted(policy.player_boids(), "boid"));
  return joined(parts);
}

Json to_json(const v1::Value& value) {
  if (value.has_flag()) return value.flag();
  if (!value.has_number()) return value.text();
  const double number = value.number();
  if (number == std::floor(number) && std::abs(number) < 1e15)
    return static_cast<std::int64_t>(number);
  return number;
}

}  // namespace boids::ctl
