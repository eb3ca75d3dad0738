// Two vertices for each stretch of a boid's way.
layout(location = 0) in vec3 place;
layout(location = 1) in float tick;
// The direction, and then the species.
layout(location = 2) in vec4 pose;
layout(location = 3) in float speed;

// The present tick, and how many a trail lasts.
uniform vec2 span;

out vec4 ink;
out float age;

void main() {
  vec3 inView = axes * (place - eye);
  ink = vec4(colourOf(int(pose.w) & 7, foreshortened(inView, pose.xyz), speed), 1) * 0.5 * clearness(inView.z);
  age = (span.x - tick) / span.y;
  gl_Position = clipped(inView, vec2(0));
}
