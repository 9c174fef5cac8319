import { codeAt, endOf } from "../chars.js";

const COMMA = 44;

// How PNG, JPEG, GIF, RIFF (WebP, WAV), icon, Ogg, MP3 and MP4 files (AVIF and HEIC too) start in base64.
const DATA_URL_BODY = /(?<=;base64,)(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR|AAABAA|T2dnU|SUQz|AAAA..Z0eX)/y;

/** Whether a run is the body of a `data:` URL that holds media. The bytes decide, since anyone can write the label. */
export function isMedia(text: string, start: number, end: number): boolean {
  if (start === 0 || codeAt(text, start - 1) !== COMMA || endOf(DATA_URL_BODY, text, start) === -1) return false;
  const body = text.slice(start, end);
  return !body.includes("-") && !body.includes("_");
}
