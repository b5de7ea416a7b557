// Plays the presenter's sounds through Web Audio. They come as samples, so no browser needs a decoder.
import {Client} from './client.js';
import {attempt} from './keyring.js';

const maxVoices = 32;

let output: {audio: AudioContext, mixer: AudioNode} | undefined;

/** A browser allows sound only after a click, a touch or a key. */
function wake(): void {
  // Without a sound device the game goes on in silence.
  output ??= attempt(() => {
    const audio = new AudioContext();
    const mixer = new DynamicsCompressorNode(audio);
    mixer.connect(audio.destination);
    return {audio, mixer};
  });
  if (output?.audio.state !== 'running') output?.audio.resume().catch(() => {});
}
for (const name of ['mousedown', 'touchend', 'keydown']) addEventListener(name, wake, true);

export class Speaker {
  private readonly buffers = new Map<number, AudioBuffer>();
  private readonly voices = new Set<AudioBufferSourceNode>();

  constructor(private readonly client: Client) {}

  /** Starts the sounds of the latest `present()`. */
  play(): void {
    if (output?.audio.state !== 'running') return;
    const {audio, mixer} = output;
    for (const {clip, gain, pan} of this.client.sounds()) {
      const buffer = this.bufferOf(clip);
      if (this.voices.size === maxVoices) this.stop([...this.voices][0]);
      const voice = new AudioBufferSourceNode(audio, {buffer});
      voice.connect(new GainNode(audio, {gain})).connect(new StereoPannerNode(audio, {pan})).connect(mixer);
      voice.onended = () => this.voices.delete(voice);
      this.voices.add(voice);
      voice.start();
    }
  }

  silence(): void {
    for (const voice of this.voices) this.stop(voice);
  }

  /** For a new level. */
  forgetClips(): void { this.buffers.clear(); }

  private stop(voice: AudioBufferSourceNode): void {
    voice.stop();
    this.voices.delete(voice);
  }

  private bufferOf(clip: number): AudioBuffer {
    let buffer = this.buffers.get(clip);
    if (buffer) return buffer;
    const {samples, sampleRate} = this.client.soundClip(clip);
    // A browser need only take rates from 8 to 96 kHz.
    const stretch = sampleRate < 8000 ? 2 : sampleRate > 96_000 ? 0.5 : 1;
    const length = Math.max(Math.floor(samples.length * stretch), 1);
    buffer = new AudioBuffer({length, sampleRate: sampleRate * stretch});
    buffer.copyToChannel(new Float32Array(length).map((_, at) => samples[Math.floor(at / stretch)] ?? 0), 0);
    this.buffers.set(clip, buffer);
    return buffer;
  }
}
