// Draws the boids with WebGL 2. A frame goes to the graphics card once, and the shader moves the boids between frames.
import type { Frame } from "../flock/frame";
import { batchSize, Level, Word } from "../flock/picture";
import type { Scene } from "../flock/scene";
import fragment from "./boid.fragment.glsl";
import vertex from "./boid.vertex.glsl";
import { GlProgram, type Setting } from "./gl_program";
import { GlTrails } from "./gl_trails";
import { shapeAtlas } from "./shapes";

interface ProvokingVertex {
  FIRST_VERTEX_CONVENTION_WEBGL: number;
  provokingVertexWEBGL(convention: number): void;
}

const ticksToABeat = 24;
const units = { atlas: 0, boids: 1, levels: 2 };

/**
 * An instance is a batch of boids, whose values are one row of a texture. With an instance for each boid, the cost of
 * starting one would outweigh its four vertices, by far in software.
 */
export class GlFlock {
  readonly #program: GlProgram;
  readonly #trails: GlTrails;
  #uploaded: Frame | null = null;

  /** Null where there is no WebGL 2, or while its context is lost. After a loss, make a new one. */
  static on(canvas: HTMLCanvasElement): GlFlock | null {
    const gl = canvas.getContext("webgl2", { antialias: false });
    try {
      return gl && !gl.isContextLost() ? new GlFlock(gl) : null;
    } catch (error) {
      console.warn(error);
      return null;
    }
  }

  private constructor(private readonly gl: WebGL2RenderingContext) {
    // A quad's flat outputs are the same at each corner. Safari must rewrite every draw to take them from the last.
    const provoking = gl.getExtension("WEBGL_provoking_vertex") as ProvokingVertex | null;
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
    this.#trails = new GlTrails(gl);
    this.#program = new GlProgram(gl, vertex, fragment);
    const corners = [0, 1, 2, 2, 1, 3];
    const indices = Uint16Array.from({ length: 6 * batchSize }, (_, i) => 4 * Math.floor(i / 6) + corners[i % 6]);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);

    this.#addTexture("atlas", gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, shapeAtlas());
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 6); // In a smaller one, the shapes would run together.
    this.#addTexture("levels", gl.NEAREST, gl.NEAREST);
    this.#uploadLevels(1, new Uint8Array(batchSize * Level.stride)); // Even unread, it must have the sampler's type.
    this.#addTexture("boids", gl.NEAREST, gl.NEAREST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  draw(scene: Scene, setting: Setting): void {
    const { gl } = this;
    const { frame, space } = scene;
    const { style, depth } = setting;
    if (this.#uploaded !== frame) this.#upload(frame, style.trailTicks);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.disable(gl.DEPTH_TEST);
    if (style.trailTicks > 0) this.#trails.draw(scene, setting);
    if (!style.showsBoids || !frame.count) return;
    const program = this.#program;
    const { x, y, z } = space.period;
    const shadow = depth && style.shadow;
    if (shadow) gl.enable(gl.DEPTH_TEST);
    program.prepare(setting);
    gl.uniform1i(program.uniform("count"), frame.count);
    gl.uniform1i(program.uniform("hasShades"), Number(frame.hasShades));
    gl.uniform1i(program.uniform("hasSizes"), Number(frame.hasSizes));
    gl.uniform3f(program.uniform("coding"), frame.step, frame.motionTicks, Number(frame.hasClimbs));
    gl.uniform3f(program.uniform("moment"), scene.lag, scene.part, ((scene.tick / ticksToABeat) % 1) * 2 * Math.PI);
    gl.uniform3fv(program.uniform("period"), [x, y, z]);
    gl.uniform1f(program.uniform("radius"), style.radius);
    // In a crowd, specks that are too large would merge into one sheet.
    gl.uniform1f(program.uniform("leastRadius"), frame.count > 20_000 || depth ? 1.2 : 1.5);
    gl.uniform1iv(program.uniform("shapes"), style.shapes);
    gl.uniform4fv(program.uniform("shadow"), shadow ? [...shadow.map((channel) => channel / 255), 1] : [0, 0, 0, 0]);
    const indices = 6 * Math.min(frame.count, batchSize);
    gl.drawElementsInstanced(gl.TRIANGLES, indices, gl.UNSIGNED_SHORT, 0, Math.ceil(frame.count / batchSize));
  }

  /** It stays bound to its unit, which is left as the active one. */
  #addTexture(name: keyof typeof units, shrinking: number, enlarging: number): void {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + units[name]);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, shrinking);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, enlarging);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    gl.uniform1i(this.#program.uniform(name), units[name]);
  }

  #upload(frame: Frame, trailTicks: number): void {
    const { gl } = this;
    const [width, rows] = [(batchSize * Word.stride) / 4, Math.ceil(frame.count / batchSize)];
    this.#uploaded = frame;
    this.#trails.add(frame, trailTicks);
    if (!rows) return;
    gl.activeTexture(gl.TEXTURE0 + units.boids);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32I, width, rows, 0, gl.RGBA_INTEGER, gl.INT, frame.words);
    if (frame.levels) this.#uploadLevels(rows, frame.levels);
  }

  #uploadLevels(rows: number, levels: Uint8Array): void {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + units.levels);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8UI, batchSize, rows, 0, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE, levels);
  }
}
