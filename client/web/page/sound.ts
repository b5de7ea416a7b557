// Sounds are made here from noise and tones, so there are none to download.
import {MatchEvent, Point} from '../package/structs.js';
import {byId, remembered} from './dom.js';

interface Voice { wave: OscillatorType | 'noise', fromHz: number, toHz: number, seconds: number, gain: number }

const voices = new Map<string, Voice>([
  ['fired', {wave: 'noise', fromHz: 5000, toHz: 500, seconds: 0.13, gain: 0.35}],
  ['beam', {wave: 'sawtooth', fromHz: 1600, toHz: 200, seconds: 0.16, gain: 0.12}],
  ['explosion', {wave: 'noise', fromHz: 1400, toHz: 50, seconds: 0.8, gain: 1}],
  ['collapsed', {wave: 'noise', fromHz: 320, toHz: 60, seconds: 1, gain: 0.8}],
  ['tile_broken', {wave: 'noise', fromHz: 2400, toHz: 700, seconds: 0.1, gain: 0.2}],
  ['carved', {wave: 'noise', fromHz: 700, toHz: 200, seconds: 0.12, gain: 0.25}],
  ['hit', {wave: 'square', fromHz: 330, toHz: 140, seconds: 0.08, gain: 0.08}],
  ['death', {wave: 'triangle', fromHz: 520, toHz: 70, seconds: 0.45, gain: 0.3}],
]);
const halfVolumePx = 500;
const sameSoundGapS = 0.05;

let output: {audio: AudioContext, mixer: AudioNode, noise: AudioBuffer} | undefined;
let isOn = remembered('sound') !== 'off';
const playedAt = new Map<string, number>();

/** A browser allows sound only after a click or a key. */
function wake(): void {
  if (!output) {
    const audio = new AudioContext();
    const noise = new AudioBuffer({length: audio.sampleRate, sampleRate: audio.sampleRate});
    noise.copyToChannel(Float32Array.from({length: noise.length}, () => Math.random() * 2 - 1), 0);
    output = {audio, mixer: new DynamicsCompressorNode(audio), noise};
    output.mixer.connect(audio.destination);
  }
  void output.audio.resume();
}
for (const name of ['pointerup', 'keydown']) addEventListener(name, wake);

byId('mute').setAttribute('aria-pressed', String(isOn));
byId('mute').addEventListener('click', () => {
  isOn = !isOn;
  remembered('sound', isOn ? 'on' : 'off');
  byId('mute').setAttribute('aria-pressed', String(isOn));
});

export function playSound(event: MatchEvent, ear: Point): void {
  const voice = voices.get(event.type);
  if (!voice || !isOn || document.hidden || output?.audio.state !== 'running') return;
  const {audio, mixer, noise} = output;
  const now = audio.currentTime;
  if (now < (playedAt.get(event.type) ?? -1) + sameSoundGapS) return;
  playedAt.set(event.type, now);

  // A broken tile's x and y are its column and row.
  const at = event.type === 'tile_broken' ? {x: event.x2, y: event.y2} : event;
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(voice.gain / (1 + Math.hypot(at.x - ear.x, at.y - ear.y) / halfVolumePx), now)
    .exponentialRampToValueAtTime(0.001, now + voice.seconds);
  const source = voice.wave === 'noise' ? new AudioBufferSourceNode(audio, {buffer: noise})
                                        : new OscillatorNode(audio, {type: voice.wave});
  const tuned = source instanceof OscillatorNode ? source : source.connect(new BiquadFilterNode(audio)) as BiquadFilterNode;
  tuned.frequency.setValueAtTime(voice.fromHz, now).exponentialRampToValueAtTime(voice.toHz, now + voice.seconds);
  tuned.connect(volume).connect(new StereoPannerNode(audio, {pan: Math.tanh((at.x - ear.x) / halfVolumePx)})).connect(mixer);
  source.start(now);
  source.stop(now + voice.seconds);
}
