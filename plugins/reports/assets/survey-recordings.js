// Plays MP3 files, given in base 64, through the calls that the synthesiser has.
"use strict";

const speaker = (() => {
  const audio = new Audio();
  let loaded = null;
  let current = null;

  function stop() {
    if (!current) return;
    const { timer, listener } = current;
    current = null;
    clearInterval(timer);
    audio.pause();
    listener.stopped();
  }

  function play(text, from, length, listener) {
    stop();
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    if (text !== loaded) audio.src = `data:audio/mpeg;base64,${(loaded = text)}`;
    audio.currentTime = from;
    current = { timer: setInterval(() => listener.moved(Math.min(audio.currentTime, length)), 30), listener };
    // A stop or another piece interrupts a start, which is no fault.
    audio.play().catch((error) => error.name === "AbortError" || (document.getElementById("no-sound").hidden = false));
  }

  audio.addEventListener("ended", stop);
  audio.addEventListener("error", stop);
  return { play, stop };
})();
