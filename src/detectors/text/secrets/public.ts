import { attempt } from "../../../util/errors.js";
import { matchAt } from "../chars.js";
import { assignedName } from "../names.js";
import type { SecretMatch, ValueSpan } from "../types.js";
import { isExampleJwt } from "./jwt.js";
import { isPublicName } from "./labels.js";

/** Stripe and Clerk, Supabase, Mapbox, PostHog. */
const PUBLISHABLE = /^(?:pk_(?:live|test)_|sb_publishable_|pk\.eyJ|phc_)/;
const GOOGLE_KEY = /^AIza[\w-]{35}$/;

const CONFIG_REACH = 400;
const FIREBASE_CONFIG = /auth_?Domain|messaging_?Sender_?Id|\.firebaseapp\.com|mobilesdk_app_id|GCM_SENDER_ID/i;
/** The settings of a documentation site's search box. */
const SEARCH_CONFIG = /(?:algolia["']?: ?|docsearch\()\{[^{}]{0,400}$/;

const LINK_REACH = 4096;
const PARAMETER =
  /(?<=(?:[?&;]|\\u0026)(?:(X-(?:Amz|Goog)-(?:Credential|Security-Token)|AWSAccessKeyId)|token|jwt)=)/iy;
/** S3 and Cloud Storage; their older scheme, which CloudFront shares; an Azure signature that allows only reading. */
const SIGNATURES = [[/X-(?:Amz|Goog)-Signature=/i], [/Signature=/, /(?:Expires|Key-Pair-Id)=/], [/sig=/, /sp=r(?!\w)/]];
/** A token on a link to one file, or on one that expires, opens that file only. */
const DOWNLOAD =
  /\.(?:png|jpe?g|gif|webp|avif|svg|mp[34]|mov|webm|m3u8|pdf|csv|xlsx|docx|zip|gz)\?|(?:[?&;]|\\u0026)expires=\d/i;

/** Whether a match is a key that is meant to be published, or a part of a link that is meant to be followed. */
export function isPublic(text: string, match: ValueSpan | SecretMatch): boolean {
  const { value, start } = match;
  if (isPublicValue(value)) return true;
  if (GOOGLE_KEY.test(value)) return isBrowserKey(text, start);
  // Any other vendor's key stays a secret, wherever it is put.
  if ("rule" in match && !/^(?:assigned_secret|jwt|aws_access_key_id)$/.test(match.rule)) return false;
  return isInSignedLink(text, start) || isSearchKey(text, match);
}

/** For a value without its text. A Google key that is not public is one of the scanner's secrets anyway. */
export function mayBePublic(value: string): boolean {
  return isPublicValue(value) || GOOGLE_KEY.test(value);
}

function isPublicValue(value: string): boolean {
  return PUBLISHABLE.test(value) || (value.startsWith("eyJ") && (isAnonymousJwt(value) || isExampleJwt(value)));
}

export function isSignedLink(url: string): boolean {
  return SIGNATURES.some((parameters) => parameters.every((parameter) => parameter.test(url)));
}

/** Whether the value at `at` is one of the parameters that sign its link. */
export function isInSignedLink(text: string, at: number): boolean {
  const parameter = matchAt(PARAMETER, text, at);
  if (parameter === null) return false;
  const before = text.slice(Math.max(0, at - LINK_REACH), at);
  const linkStart = before.lastIndexOf("://");
  if (linkStart === -1) return false;
  const [link = ""] = (before.slice(linkStart) + text.slice(at, at + LINK_REACH)).split(/[\s"'<>]/, 1);
  if (link.length <= before.length - linkStart) return false;
  return parameter[1] ? isSignedLink(link) : DOWNLOAD.test(link);
}

/** Supabase's `anon` key. Its `service_role` key differs only in this claim. */
function isAnonymousJwt(token: string): boolean {
  const [, payload = ""] = token.split(".", 2);
  return attempt(() => JSON.parse(Buffer.from(payload, "base64").toString()).role) === "anon";
}

/** Google's keys for Firebase and Maps have the same format as those for its paid models. */
function isBrowserKey(text: string, start: number): boolean {
  const name = assignedName(text, start) ?? "";
  if (/gemini|genai|vertex|(?<![a-z])ai(?![a-z])|server|secret|private/i.test(name)) return false;
  if (/firebase/i.test(name) || isPublicName(name)) return true;
  const around = text.slice(Math.max(0, start - CONFIG_REACH), start + CONFIG_REACH);
  return /^(?:api_?key|current_key)$/i.test(name) && FIREBASE_CONFIG.test(around);
}

function isSearchKey(text: string, { value, start }: ValueSpan): boolean {
  if (!/^[\da-f]{32}$/.test(value) || assignedName(text, start) !== "apiKey") return false;
  return SEARCH_CONFIG.test(text.slice(Math.max(0, start - CONFIG_REACH), start));
}
