/** How long a request waits for an animation frame, of which a hidden tab gets none. */
const PATIENCE_MS = 250;
const LONGEST_STEP_MS = 250;

/** Runs `frame(seconds)` on request, and again for as long as it returns true. */
export class Frames {
  #frame;
  #pending = 0;
  #timer = 0;
  #previous = null;
  #isRunning = false;
  #stopped = false;

  constructor(frame) {
    this.#frame = frame;
  }

  request() {
    if (this.#stopped) return;
    this.#animate();
    this.#timer ||= setTimeout(() => this.#run(performance.now()), PATIENCE_MS);
  }

  /** Runs the frame that has been asked for, if any, now. It takes no time off the next one. */
  flush() {
    if (!this.#pending || this.#stopped || this.#isRunning) return;
    this.#run(this.#previous ?? performance.now());
  }

  stop() {
    this.#stopped = true;
    this.#cancel();
  }

  /** With no timer, so that an animation rests while its tab is hidden. */
  #animate() {
    if (!this.#stopped) this.#pending ||= requestAnimationFrame((now) => this.#run(now));
  }

  #cancel() {
    cancelAnimationFrame(this.#pending);
    clearTimeout(this.#timer);
    this.#pending = this.#timer = 0;
  }

  #run(now) {
    this.#cancel();
    this.#isRunning = true;
    const again = this.#frame(Math.min(Math.max(0, now - (this.#previous ?? now)), LONGEST_STEP_MS) / 1000);
    this.#isRunning = false;
    this.#previous = again ? now : null;
    if (again) this.#animate();
  }
}
