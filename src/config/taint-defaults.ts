// Apart from the schema, which a hook loads only when its config has changed.

export const DEFAULT_SINKS = ["http__*", "email__*", "slack__*", "*send*", "*post*"];

export const DEFAULT_SECRET_FILES = [".env", ".env.*", "*secret*", "*credentials*", "id_rsa*"];
