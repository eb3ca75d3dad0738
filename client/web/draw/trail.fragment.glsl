precision mediump float;

in vec4 ink;
in float age;
out vec4 colour;

void main() {
  // The newest stretch reaches past the present, to where the boid will be.
  float left = age < 0.0 ? 0.0 : max(1.0 - age, 0.0);
  colour = ink * left * left;
}
