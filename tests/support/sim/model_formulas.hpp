#pragma once

// Three of the built-in models, written for formula.velocity. formula.radius must be the widest of
// the rules' radii.

namespace boids::test {

inline constexpr const char* steering_formula = R"(
S = sum(if(distance < separation.radius, -offset / dot(offset, offset), 0));
A = sum(if(distance < alignment.radius, other.velocity, 0));
C = sum(if(distance < cohesion.radius, offset, 0));
s = if(length(S) > 0, limit(unit(S) * max_speed - velocity, max_force), 0);
a = if(length(A) > 0, limit(unit(A) * max_speed - velocity, max_force), 0);
c = if(length(C) > 0, limit(unit(C) * max_speed - velocity, max_force), 0);
limit(velocity + separation.weight * s + alignment.weight * a + cohesion.weight * c, max_speed))";

inline constexpr const char* linear_formula = R"(
S = sum(if(distance < separation.radius, -offset, 0));
A = sum(if(distance < alignment.radius, other.velocity - velocity, 0));
C = sum(if(distance < cohesion.radius, offset, 0));
next = velocity + separation.weight * S
     + alignment.weight * A / max(count(distance < alignment.radius), 1)
     + cohesion.weight * C / max(count(distance < cohesion.radius), 1);
unit(next) * clamp(length(next), min_speed, max_speed))";

inline constexpr const char* vicsek_formula = "max_speed * unit(velocity + sum(other.velocity))";

}  // namespace boids::test
