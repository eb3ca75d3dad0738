// A square for each boid, which is turned in the world and then seen from the eye.
// Two texels for each boid, as flock/frame.ts lays them out.
uniform highp isampler2D boids;
uniform int count;
// The ticks before the frame, the part of the way from the frame before, and the wings' clock in radians.
uniform vec3 moment;
// The world's size along the axes that wrap, and 0 along the others.
uniform vec3 period;
uniform float radius;
uniform float leastRadius;
uniform int shapes[8];
// The colour that a faint boid fades to. With an alpha of 0 it becomes see-through instead.
uniform vec4 shadow;

out vec2 corner;
flat out vec4 ink;
flat out int shape;
flat out float beat;

// A boid that is seen edge on keeps some width.
vec2 thickened(vec2 minor, vec2 major) {
  vec2 across = normalize(vec2(-major.y, major.x));
  float width = dot(minor, across);
  return minor + across * ((width < 0.0 ? -1.0 : 1.0) * max(abs(width), 0.4) - width);
}

vec4 bytesOf(int word) {
  return vec4((ivec4(word) << ivec4(24, 16, 8, 0)) >> 24);
}

void main() {
  int index = gl_VertexID >> 2;
  ivec4 first = texelFetch(boids, ivec2(2 * index, gl_InstanceID), 0);
  ivec4 second = texelFetch(boids, ivec2(2 * index + 1, gl_InstanceID), 0);
  vec3 place = intBitsToFloat(first.xyz);
  vec3 velocity = intBitsToFloat(ivec3(first.w, second.xy));
  vec4 pose = bytesOf(second.z);
  vec4 before = bytesOf(second.w);

  vec3 at = place - velocity * moment.x;
  at -= period * floor(at / max(period, 1e-9));
  vec3 inView = axes * (at - eye);
  int species = (second.w >> 24) & 7;
  shape = shapes[species];

  vec3 ahead = normalize(mix(before.xyz, pose.xyz, moment.y) + vec3(1e-3, 0, 0));
  vec3 level = normalize(vec3(-ahead.y, ahead.x + 1e-6, 0));
  vec3 up = cross(ahead, level);
  float bank = shape == 3 && air.x > 0.0 ? 1.5708 : pose.w / 127.0 * 1.2;
  vec2 heading = foreshortened(inView, ahead);
  vec2 along = shape == 1 ? vec2(1, 0) : heading;
  vec2 side = shape == 1 ? vec2(0, 1) : foreshortened(inView, level * cos(bank) - up * sin(bank));
  float exposure = min(abs(along.x * side.y - along.y * side.x), 1.0);
  if (length(along) > length(side)) side = thickened(side, along);
  else along = thickened(along, side);

  // One that would be smaller than the least radius is drawn fainter instead.
  float pixels = radius * lens.z / inView.z;
  float size = clamp(pixels / leastRadius, 0.6, 1.0);
  float strength = clearness(inView.z) * size * mix(min(0.6 + 0.02 * pixels, 0.85), 1.0, exposure);
  ink = mix(shadow, vec4(colourOf(species, heading, length(velocity)), 1), strength);
  beat = sin(moment.z + float(second.w >> 27) * 2.4);
  corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 4.0 - 2.0;
  gl_Position = clipped(inView, (along * corner.x + side * corner.y) * max(pixels, leastRadius));
  if (512 * gl_InstanceID + index >= count) gl_Position = vec4(2, 2, 2, 1);
}
