// The time for which one ticket has been in view. It stands still while the tab is hidden.

let counted = 0;
let since = null;
let running = false;

function settle() {
  const now = performance.now();
  if (since !== null) counted += now - since;
  since = running && !document.hidden ? now : null;
}

export const stopwatch = {
  run(on) {
    running = on;
    settle();
  },

  /** The seconds counted, after which the count starts from nothing. */
  take() {
    settle();
    const seconds = Math.round(counted) / 1000;
    counted = 0;
    return seconds;
  },
};

document.addEventListener("visibilitychange", settle);
