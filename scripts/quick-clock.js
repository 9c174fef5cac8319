// Stands in for `performance.now`. The first use of that global loads a dozen of Node's modules, which takes 3 to 5 ms.
const now = () => process.uptime() * 1000;

export { now as "performance.now" };
