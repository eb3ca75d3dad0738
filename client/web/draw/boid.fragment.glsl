precision highp float;

uniform sampler2D atlas;

in vec2 corner;
flat in vec4 ink;
flat in int shape;
flat in float beat;
out vec4 colour;

void main() {
  // A bird draws its wings in, and a fish bends its tail.
  vec2 at = corner;
  float behind = max(0.5 - at.x, 0.0);
  if (shape == 2) at.y += sign(at.y) * max(abs(at.y) - 0.3, 0.0) * 0.45 * (1.0 + beat);
  if (shape == 3) at.y += 0.09 * beat * behind * behind;
  colour = ink * texture(atlas, vec2((float(shape) + at.x / 4.0 + 0.5) / 4.0, at.y / 4.0 + 0.5), -0.5).a;
  if (colour.a < 0.04) discard; // Or its empty corners would hide the boids behind.
}
