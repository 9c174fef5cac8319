import { SIGN_IN_OPTION } from "../../classify/shell/sending.js";

const HEADER = /^(?:--header=|-H)?[\w-]{0,40}(?:authorization|key|token|auth): ?(?:\w+ )?$/i;
const FIELD = /(?:^|[?&]|[{,]\s*")(?:api_?key|key|(?:access_|refresh_)?token|client_secret)(?:=|": ?")$/i;
/** Only Telegram takes its key in a path. Elsewhere that could name a file to make, or a page that others see. */
const IN_ADDRESS = /^(?:https?:\/\/(?:[^\s/?#]*|api\.telegram\.org\/(?:file\/)?bot)|-u[^\s:]*:?|--user=[^\s:]*:?)$/;
const SIGN_IN_ARGUMENT = /^(?:headers?|auth\w*|bearer\w*|token|api_?key|password)(?![a-z])/i;
const DATA_OPTION = /^(?:-[a-zA-Z]{0,8}[dF]|--(?:data|form|json|post-data)[\w-]*)$/;
const CREDENTIAL_FIELD = /(?:key|token|secret|pass|pwd|auth|jwt)\w{0,16}[\\"']{0,4} ?[=:] ?[\\"']{0,4}$/i;
const LOOK_BACK = 256;

/** Whether a value stands in a command's word only where a request takes its credential. */
export function signsInWord(word: string, previous: string, value: string): boolean {
  const isData = DATA_OPTION.test(previous);
  const isPlace = (before: string): boolean =>
    before === ""
      ? !isData && value.startsWith("https://")
      : HEADER.test(before) || FIELD.test(before) || (!isData && IN_ADDRESS.test(before));
  return SIGN_IN_OPTION.test(previous) || textsBefore(value, word).every(isPlace);
}

/** Whether it stands in a request's content, other than in a field that is named for a credential. */
export function isContentWord(word: string, previous: string, value: string): boolean {
  return DATA_OPTION.test(previous) && textsBefore(value, word).some((before) => !CREDENTIAL_FIELD.test(before));
}

/** `signsInWord`, for an argument of a tool that makes a request. */
export function signsInArgument(name: string, text: string, isAddress: boolean, value: string): boolean {
  return SIGN_IN_ARGUMENT.test(name) || (text.includes(value) && signsInWord(text, isAddress ? "" : "--data", value));
}

function textsBefore(value: string, word: string): string[] {
  const parts = word.split(value).slice(0, -1);
  return parts.map((before) => before.slice(-LOOK_BACK));
}
