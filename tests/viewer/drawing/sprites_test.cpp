#include <random>

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/RenderTexture.hpp>
#include <gmock/gmock.h>

#include "client/viewer/app/boid_budget.hpp"
#include "client/viewer/draw/sprite_painter.hpp"
#include "tests/viewer/drawing/own_display.hpp"

namespace boids::test {
namespace {

TEST(SpritePainter, InstancesLookAsTrianglesDo) {
  using Instancing = viewer::SpritePainter::Instancing;
  const OwnDisplay display;
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  const auto way = [&](float most) {
    std::uniform_real_distribution<float> along(-most, most);
    return Vec2{along(random), along(random)};
  };
  viewer::Sprites sprites;
  for (int i = 0; i < 5000; ++i) {
    sprites.add({Vec2{200, 200} + way(210), way(4), way(4),
                 viewer::Colour::of(below(1U << 24U)).faded(0.8F),
                 below(static_cast<std::uint32_t>(viewer::sprite_corners().size() / 3))},
                below(viewer::Sprites::layer_count));
  }
  sf::RenderTexture canvas;
  ASSERT_TRUE(canvas.create(400, 400));
  const auto picture_by = [&](Instancing instancing) {
    canvas.clear();
    viewer::SpritePainter painter(instancing);
    EXPECT_EQ(painter.uses_instancing(), instancing == Instancing::where_possible);
    painter.draw(canvas, sprites);
    canvas.display();
    const sf::Image image = canvas.getTexture().copyToImage();
    return std::vector<int>(image.getPixelsPtr(),
                            image.getPixelsPtr() + std::ptrdiff_t{4} * 400 * 400);
  };
  // In this order, it also shows that instancing leaves OpenGL as SFML expects it.
  const std::vector<int> instanced = picture_by(Instancing::where_possible);
  const std::vector<int> plain = picture_by(Instancing::never);
  int lit = 0;
  int unlike = 0;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    lit += i % 4 == 0 && plain[i] > 30 ? 1 : 0;
    unlike += std::abs(plain[i] - instanced[i]) > 2 ? 1 : 0;
  }
  EXPECT_GT(lit, 20'000);
  EXPECT_LT(unlike, 200);
}

TEST(BoidBudget, FallsWhileFramesAreSlowAndRisesAgain) {
  viewer::BoidBudget budget;
  const auto after = [&](double seconds, std::size_t flock, double fixed, double for_a_boid) {
    while (seconds > 0) {
      const double taken =
          fixed + for_a_boid * static_cast<double>(std::min<std::size_t>(flock, budget.boids()));
      budget.note_frame(from_seconds(taken), flock);
      seconds -= taken;
    }
    return budget.boids();
  };
  EXPECT_EQ(after(10, 500'000, 0.033, 0), 524'288);
  EXPECT_EQ(after(10, 5000, 0.5, 0), 524'288) << "a small flock is not to blame";
  EXPECT_EQ(after(2, 500'000, 0, 5e-7), 65'536);
  EXPECT_EQ(after(10, 500'000, 0.5, 0), viewer::BoidBudget::least);
  EXPECT_EQ(after(200, 500'000, 0.016, 0), 524'288);
}

}  // namespace
}  // namespace boids::test
