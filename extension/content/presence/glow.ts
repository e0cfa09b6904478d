// The glow along the border: WebGL2 where there is any, else the style sheet's.
import { part } from "../layer/layer.ts";

/** The glow has no edges, so a small canvas looks the same and costs the page little. */
const CSS_PIXELS_PER_TEXEL = 4;
const FRAME_MS = 33;

/** One triangle that covers the canvas. */
const VERTEX_SHADER = `#version 300 es
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform vec2 size;
uniform float seconds;
out vec4 colour;
void main() {
  vec2 centred = gl_FragCoord.xy / size - 0.5;
  float angle = atan(centred.y, centred.x);
  float breath = 0.5 + 0.5 * sin(seconds * 1.9);
  float reach = 2.6 + 1.8 * breath + 0.7 * sin(3.0 * angle + seconds * 1.3);
  vec2 light = exp(-min(gl_FragCoord.xy, size - gl_FragCoord.xy) / reach);
  float alpha = (0.7 + 0.25 * breath) * (light.x + light.y - light.x * light.y);
  vec3 tint = mix(vec3(0.15, 0.39, 0.92), vec3(0.66, 0.33, 0.97), 0.5 + 0.5 * sin(angle - seconds * 0.7));
  tint = mix(tint, vec3(0.13, 0.83, 0.93), 0.7 * smoothstep(0.2, 1.0, sin(2.0 * angle + seconds * 0.5)));
  colour = vec4(tint * alpha, alpha);
}`;

interface Painter {
  canvas: HTMLCanvasElement;
  paint(seconds: number): void;
}

/** One serves every task in a document, since a new context can cost the page one of its own. */
let painter: Painter | null | undefined;

export class Glow {
  readonly element = part("glow");
  private readonly reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  private frame = 0;
  private paintedAt = 0;

  constructor() {
    this.reducedMotion.onchange = () => this.begin();
    this.begin();
  }

  end(): void {
    this.reducedMotion.onchange = null;
    cancelAnimationFrame(this.frame);
  }

  private begin(): void {
    cancelAnimationFrame(this.frame);
    this.element.replaceChildren();
    if (!this.reducedMotion.matches) this.frame = requestAnimationFrame(this.animate);
  }

  private readonly animate = (now: number): void => {
    if (painter === undefined) painter = createPainter();
    if (!painter) return;
    this.frame = requestAnimationFrame(this.animate);
    if (now - this.paintedAt < FRAME_MS) return;
    this.paintedAt = now;
    if (painter.canvas.parentNode !== this.element) this.element.append(painter.canvas);
    painter.paint(now / 1000);
  };
}

function createPainter(): Painter | null {
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false, powerPreference: "low-power" });
  const program = gl && link(gl);
  if (!gl || !program) return null;
  canvas.addEventListener("webglcontextlost", () => {
    canvas.remove();
    painter = null;
  });
  const [size, seconds] = [gl.getUniformLocation(program, "size"), gl.getUniformLocation(program, "seconds")];
  const texels = (pixels: number) => Math.ceil(pixels / CSS_PIXELS_PER_TEXEL);
  return {
    canvas,
    paint(time) {
      const [width, height] = [texels(innerWidth), texels(innerHeight)];
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      gl.viewport(0, 0, width, height);
      gl.uniform2f(size, width, height);
      gl.uniform1f(seconds, time);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    },
  };
}

function link(gl: WebGL2RenderingContext): WebGLProgram | null {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(type);
    if (!shader) return null;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return null;
  gl.useProgram(program);
  return program;
}
