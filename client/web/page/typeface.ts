// The browser's letters, for the labels that the module draws. See module/imports.js.
const measuredSize = 100;
const pen = document.createElement('canvas').getContext('2d', {willReadFrequently: true}) as CanvasRenderingContext2D;
const advances = new Map<number, number>();

function measure(letter: number, size: number): TextMetrics {
  pen.font = `bold ${size}px system-ui, sans-serif`;
  return pen.measureText(String.fromCodePoint(letter));
}

/** As a share of the size. */
export function advance(letter: number): number {
  const share = advances.get(letter) ?? measure(letter, measuredSize).width / measuredSize;
  advances.set(letter, share);
  return share;
}

export function box(letter: number, size: number): number[] {
  const metrics = measure(letter, size);
  const [left, up, right, down] = [metrics.actualBoundingBoxLeft, metrics.actualBoundingBoxAscent,
    metrics.actualBoundingBoxRight, metrics.actualBoundingBoxDescent].map(Math.ceil);
  return [-left, -up, Math.max(left + right, 1), Math.max(up + down, 1)];
}

export function fill(letter: number, size: number, coverage: Uint8Array, stride: number): void {
  const [x, y, width, height] = box(letter, size);
  pen.clearRect(0, 0, width, height);
  pen.fillText(String.fromCodePoint(letter), -x, -y);
  const {data} = pen.getImageData(0, 0, width, height);
  for (let i = 0; i < width * height; i++) coverage[Math.floor(i / width) * stride + i % width] = data[4 * i + 3];
}
