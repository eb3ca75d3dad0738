#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

#include "tests/unit/tracing/pictures.hpp"

namespace boids::test {

/// Square rooms, with one way from each to each. Walls are at the even rows and columns.
class Maze {
 public:
  static constexpr int room_pixels = 20;

  Maze(int rooms, unsigned seed) : side_(2 * rooms + 1), walls_(index_of(0, side_), true) {
    std::mt19937 random(seed);
    std::vector<std::array<int, 2>> trail{{1, 1}};
    walls_[index_of(1, 1)] = false;
    while (!trail.empty()) {
      const auto [x, y] = trail.back();
      std::vector<std::array<int, 2>> closed;
      for (const auto& [across, down] : {std::array{2, 0}, {-2, 0}, {0, 2}, {0, -2}}) {
        if (std::min(x + across, y + down) > 0 && std::max(x + across, y + down) < side_ &&
            walls_[index_of(x + across, y + down)])
          closed.push_back({x + across, y + down});
      }
      if (closed.empty()) {
        trail.pop_back();
        continue;
      }
      const auto [next_x, next_y] = trail.emplace_back(closed[random() % closed.size()]);
      walls_[index_of(next_x, next_y)] = walls_[index_of((x + next_x) / 2, (y + next_y) / 2)] =
          false;
    }
  }

  /// A PNG file whose walls are two pixels thick.
  std::string picture() const {
    const auto part = [](int pixel) {
      return pixel / room_pixels * 2 + (pixel % room_pixels < 2 ? 0 : 1);
    };
    const int pixels = side_ / 2 * room_pixels + 2;
    return png_file(pixels, pixels,
                    inked_where([&](int x, int y) { return walls_[index_of(part(x), part(y))]; }));
  }

 private:
  std::size_t index_of(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(side_) +
           static_cast<std::size_t>(x);
  }

  int side_;
  std::vector<bool> walls_;
};

}  // namespace boids::test
