export const DEFAULT_SINKS = ["http__*", "email__*", "slack__*", "*send*", "*post*"];
