// Replaces signal-exit in the bundle. proper-lockfile uses it only to remove its locks on exit, and a lock that is
// left behind goes stale and is taken over, as after a crash.
module.exports = () => {};
