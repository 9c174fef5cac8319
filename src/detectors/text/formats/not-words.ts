/**
 * Goes in front of a key's tail whose alphabet has `-` or `_`, so that a prefix followed by plain words is no key.
 * About one random tail in a million begins that way.
 */
export const NOT_WORDS = "(?![a-z]{1,12}[_-][a-z_-]{12})";
