// Stands in for `performance.now`. The first use of that global loads a dozen of Node's modules, a twentieth of a hook's time.
const now = () => process.uptime() * 1000;

export { now as "performance.now" };
