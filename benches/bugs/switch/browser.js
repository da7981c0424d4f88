// The switch of the planted bugs, for an app's pages. It sends no request, which Othello would see:
// the browser's name says which bug is on, and the trace's console says which were reached.
Object.assign(globalThis, {
  planted(/** @type {string} */ bug) {
    console.debug(`planted bug reached: ${bug}`);
    return navigator.userAgent.endsWith(` planted/${bug}`);
  },
});
