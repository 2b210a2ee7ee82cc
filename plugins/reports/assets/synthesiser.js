// Plays notes through Web Audio. Every piece gets the same instrument and the same mean loudness,
// so that neither favours a system.
"use strict";

const synthesiser = (() => {
  const LOOK_AHEAD = 1.5; // Seconds: a background tab's timers fire only once a second.
  const SHORTEST = 0.04;
  const RELEASE = 0.06;
  const OVERTONES = [0, 1, 0.5, 0.26, 0.16, 0.08, 0.05, 0.03, 0.015];

  let context, wave, noise, limiter;
  let current = null;

  function open() {
    // Otherwise an iPhone's silent switch mutes Web Audio. Only Safari has this.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    context = new AudioContext();
    wave = context.createPeriodicWave(new Float32Array(OVERTONES.length), Float32Array.from(OVERTONES));
    noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
    noise.copyToChannel(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1), 0);
    // The default's soft knee and slow attack let chords clip.
    limiter = new DynamicsCompressorNode(context, { threshold: -12, knee: 0, ratio: 20, attack: 0.001 });
    limiter.connect(context.destination);
  }

  // Four numbers a note, in order of onset: start and length in milliseconds, pitch (plus 128 for a drum), velocity.
  function parse(text) {
    const numbers = text ? text.split(",").map(Number) : [];
    const notes = [];
    for (let i = 0; i < numbers.length; i += 4) {
      const [start, length, key, velocity] = numbers.slice(i, i + 4);
      notes.push({ start: start / 1000, length: length / 1000, pitch: key % 128, drum: key >= 128, velocity });
    }
    const mean = notes.reduce((sum, note) => sum + note.velocity, 0) / notes.length;
    for (const note of notes) note.gain = 0.1 * Math.min(note.velocity / mean, 2) ** 1.5;
    return notes;
  }

  function tone(note, at, envelope) {
    const frequency = 440 * 2 ** ((note.pitch - 69) / 12);
    const end = at + Math.max(note.length, SHORTEST);
    const source = new OscillatorNode(context, { periodicWave: wave, frequency: Math.min(frequency, context.sampleRate / 2) });
    envelope.gain.setValueAtTime(0, at);
    envelope.gain.linearRampToValueAtTime(note.gain, at + 0.006);
    envelope.gain.setTargetAtTime(note.gain * 0.15, at + 0.006, 0.7);
    envelope.gain.setTargetAtTime(0, end, RELEASE);
    source.connect(envelope);
    source.start(at);
    source.stop(end + 6 * RELEASE);
  }

  // General MIDI's kit in four sounds: bass drums and toms are falling sines, snares and cymbals filtered noise.
  function drum(note, at, envelope) {
    const kick = note.pitch <= 36;
    const pitched = kick || [41, 43, 45, 47, 48, 50].includes(note.pitch);
    const snare = note.pitch <= 40;
    const decay = [46, 49, 52, 55, 57].includes(note.pitch) ? 0.16 : pitched ? 0.08 : 0.035;
    const source = pitched ? new OscillatorNode(context) : new AudioBufferSourceNode(context, { buffer: noise });
    if (pitched) {
      const frequency = kick ? 55 : 2.6 * note.pitch;
      source.frequency.setValueAtTime(2 * frequency, at);
      source.frequency.setTargetAtTime(frequency, at, 0.02);
      source.connect(envelope);
    } else {
      source.connect(new BiquadFilterNode(context, { type: "highpass", frequency: snare ? 900 : 6000 })).connect(envelope);
    }
    envelope.gain.setValueAtTime(note.gain * (pitched ? 2 : 0.7), at);
    envelope.gain.setTargetAtTime(0, at, decay);
    source.start(at);
    source.stop(at + 6 * decay);
  }

  function stop() {
    if (!current) return;
    const { timer, output, listener } = current;
    current = null;
    clearInterval(timer);
    output.gain.setTargetAtTime(0, context.currentTime, 0.02);
    setTimeout(() => output.disconnect(), 200);
    listener.stopped();
  }

  // Plays from `from` seconds up to `length`, in place of whatever is playing. The listener hears
  // `moved(seconds)` as the audio clock advances and `stopped()` once.
  function play(text, from, length, listener) {
    stop();
    if (!context) open();
    context.resume();
    // A note that is held across the start sounds for the rest of its length.
    const notes = parse(text)
      .filter((note) => note.start >= from || (!note.drum && note.start + note.length > from + SHORTEST))
      .map((note) => (note.start < from ? { ...note, start: from, length: note.start + note.length - from } : note));
    const output = new GainNode(context);
    output.connect(limiter);
    const origin = context.currentTime + 0.08 - from;
    let next = 0;
    const advance = () => {
      const now = context.currentTime - origin;
      for (; next < notes.length && notes[next].start < now + LOOK_AHEAD; ++next) {
        const envelope = new GainNode(context, { gain: 0 });
        envelope.connect(output);
        (notes[next].drum ? drum : tone)(notes[next], origin + notes[next].start, envelope);
      }
      listener.moved(Math.min(Math.max(now, from), length));
      if (now > length + 4 * RELEASE) stop();
    };
    current = { timer: setInterval(advance, 30), output, listener };
    advance();
  }

  return { play, stop };
})();
