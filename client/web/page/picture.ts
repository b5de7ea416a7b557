// Shows the module's picture over the whole window.
import {byId} from './dom.js';

export const canvas = byId<HTMLCanvasElement>('screen');

const glOptions: WebGLContextAttributes = {alpha: false, antialias: false, depth: false, failIfMajorPerformanceCaveat: true};

/** Without one, WebGL is slower than a plain canvas. Chromium may give it regardless of the option above. */
function hasGraphicsCard(): boolean {
  const trial = document.createElement('canvas').getContext('webgl2', glOptions);
  const names = trial?.getExtension('WEBGL_debug_renderer_info');
  const renderer = names ? String(trial?.getParameter(names.UNMASKED_RENDERER_WEBGL)) : '';
  trial?.getExtension('WEBGL_lose_context')?.loseContext();
  return trial !== null && !renderer.includes('SwiftShader');
}

const gl = hasGraphicsCard() ? canvas.getContext('webgl2', glOptions) : null;
const plain = gl ? null : canvas.getContext('2d', {alpha: false});

// One triangle covers the canvas. A blit would need no shaders, but WebKit shows nothing for a frame that is only a blit.
const vertexShader = `#version 300 es
  out vec2 at;
  void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0, 1);
  }`;
const fragmentShader = `#version 300 es
  precision highp float;
  uniform sampler2D picture;
  in vec2 at;
  out vec4 color;
  void main() { color = texture(picture, at); }`;

function prepare(): void {
  const program = gl?.createProgram();
  if (!gl || !program) return;
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertexShader], [gl.FRAGMENT_SHADER, fragmentShader]] as const) {
    const shader = gl.createShader(kind) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
}
prepare();
canvas.addEventListener('webglcontextlost', event => event.preventDefault());
canvas.addEventListener('webglcontextrestored', prepare);

export function showPicture(pixels: Uint8ClampedArray, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  plain?.putImageData(new ImageData(pixels, width, height), 0, 0);
  gl?.viewport(0, 0, width, height);
  gl?.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl?.drawArrays(gl.TRIANGLES, 0, 3);
}
