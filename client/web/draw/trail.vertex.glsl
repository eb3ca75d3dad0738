// Two vertices for each stretch of a boid's way.
layout(location = 0) in vec4 placeAndTick;
layout(location = 1) in vec4 velocityAndSpecies;

// The present tick, and how many a trail lasts.
uniform vec2 span;

out vec4 ink;
out float age;

void main() {
  vec3 inView = axes * (placeAndTick.xyz - eye);
  vec3 velocity = velocityAndSpecies.xyz;
  vec3 colour = colourOf(int(velocityAndSpecies.w) & 7, foreshortened(inView, velocity), length(velocity));
  ink = vec4(colour, 1) * 0.5 * clearness(inView.z);
  age = (span.x - placeAndTick.w) / span.y;
  gl_Position = clipped(inView, vec2(0));
}
