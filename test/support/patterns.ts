/** Many patterns are put together at run time, so they are collected as they run. */
export function patternsUsedBy(work: () => void): RegExp[] {
  const patterns = new Map<string, RegExp>();
  const { exec } = RegExp.prototype;
  RegExp.prototype.exec = function (text) {
    patterns.set(String(this), this);
    return exec.call(this, text);
  };
  try {
    work();
  } finally {
    RegExp.prototype.exec = exec;
  }
  return [...patterns.values()];
}
