const SIGN_IN_OPTION = /^(?:-u|-a|--(?:user|auth|password|oauth2-bearer))$/;
const HEADER = /^(?:--header=|-H)?[\w-]{0,40}(?:authorization|key|token|auth): ?(?:\w+ )?$/i;
const FIELD = /(?:^|[?&]|[{,]\s*")(?:api_?key|key|(?:access_|refresh_)?token|client_secret)(?:=|": ?")$/i;
/** Only Telegram takes its key in a path. Elsewhere that could name a file to make, or a page that others see. */
const IN_ADDRESS = /^(?:https?:\/\/(?:[^\s/?#]*|api\.telegram\.org\/(?:file\/)?bot)|-u[^\s:]*:?|--user=[^\s:]*:?)$/;
const SIGN_IN_ARGUMENT = /^(?:headers?|auth\w*|bearer\w*|token|api_?key|password)(?![a-z])/i;
const LOOK_BACK = 256;

/** Whether a value stands in a command's word only where a request takes its credential. */
export function signsInWord(word: string, previous: string, value: string): boolean {
  const isAddress = value.startsWith("https://") && !/^(?:-[a-zA-Z]*[dF]|--(?:data|form|json).*)$/.test(previous);
  return (
    SIGN_IN_OPTION.test(previous) ||
    word
      .split(value)
      .slice(0, -1)
      .map((before) => before.slice(-LOOK_BACK))
      .every((before) => (before === "" ? isAddress : [HEADER, FIELD, IN_ADDRESS].some((form) => form.test(before))))
  );
}

/** The same for an argument of a tool that makes a request. */
export function signsInArgument(name: string, text: string, isAddress: boolean, value: string): boolean {
  return SIGN_IN_ARGUMENT.test(name) || (text.includes(value) && signsInWord(text, isAddress ? "" : "--data", value));
}
