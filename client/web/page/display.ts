import {byId} from './dom.js';

export const canvas = byId<HTMLCanvasElement>('screen');

// WebGL without a graphics card is slower than a plain canvas.
const gl = canvas.getContext('webgl2', {alpha: false, antialias: false, depth: false, failIfMajorPerformanceCaveat: true});
const plain = gl ? null : canvas.getContext('2d', {alpha: false});

function prepare(): void {
  if (!gl) return;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
}
prepare();
canvas.addEventListener('webglcontextlost', event => event.preventDefault());
canvas.addEventListener('webglcontextrestored', prepare);

/** Shows a picture over the whole window. */
export function present(pixels: Uint8ClampedArray, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  plain?.putImageData(new ImageData(pixels, width, height), 0, 0);
  gl?.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl?.blitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
}
