/** Runs `frame(seconds)` on request, and again for as long as it returns true. */
export class Frames {
  #frame;
  #pending = 0;
  #previous = null;
  #stopped = false;

  constructor(frame) {
    this.#frame = frame;
  }

  request() {
    if (!this.#stopped) this.#pending ||= requestAnimationFrame((now) => this.#run(now));
  }

  /** Runs the frame that has been asked for, if any, now. It takes no time off the next one. */
  flush() {
    if (!this.#pending || this.#stopped) return;
    cancelAnimationFrame(this.#pending);
    this.#run(this.#previous ?? performance.now());
  }

  stop() {
    this.#stopped = true;
    cancelAnimationFrame(this.#pending);
  }

  #run(now) {
    this.#pending = 0;
    const again = this.#frame(Math.max(0, now - (this.#previous ?? now)) / 1000);
    this.#previous = again ? now : null;
    if (again) this.request();
  }
}
