import { matchAt, splitWords } from "../../detectors/text/chars.js";
import { plainViews } from "../../detectors/text/decorated/views.js";
import { cellsInJson } from "../../detectors/text/structures/named-cells.js";
import { exert } from "../../util/effort.js";
import { cardSpellings, isCardNumber } from "./cards.js";
import { cellsIn, type LabelledValue, unwrapJson } from "./fields.js";

const ID_KINDS =
  "ssn|social.?security|social.?insurance|national.?(?:id|identity|insurance)|nino|tax.?id|taxpayer.?id|itin|passport|" +
  "driver.{0,3}licen[cs]e|aadhaa?r|cpf|curp|dni|nie|nif|bsn|pesel|personnummer|nric|steuer.?id";
const ID_LABEL = `(?:${ID_KINDS})(?:.?(?:number|num|no|nr|id))?`;
const ID_NAME = new RegExp(`(?:^| )${ID_LABEL}$`);
const HAS_ID_LABEL = new RegExp(`${ID_LABEL}(?![a-z])`, "i");
/** Up to four letters may come before an id's digits. */
const AFTER_ID_LABEL = new RegExp(
  String.raw`(?<=(?:(?<![a-z])|\\n)(${ID_LABEL})(?: is| was)?[ \t"'\\*.:=#|>]{1,12}((?:[a-z]{1,4}|[a-z]{2} )??))`,
  "iy",
);
const ID = /^[A-Z]{0,4} ?\d(?:[ .-]?\d){5,17}(?:[A-Z][A-Z\d]{0,7}|[ -][A-Z](?![A-Za-z]))?(?!\w)/;
const DUMMY = /^(?:0?1234567?8?9?0?|987654321|(\d)\1{5,17})$/;
const DATE = /^(?:19|20)\d\d-\d\d-\d\d$/;

/** Every card and id has these, and most text has none. */
const DIGITS = /\d\d[\d .-][\d .-][\d .-][\d .-]{1,40}/g;
const CARD = /(?<![\w./-])(?:\d{14,16}|\d{4}([ -])\d{4}\1\d{4}\1\d{4}|\d{4}([ -])\d{6}\2\d{4,5})(?![\w-]|\.\d)/g;
/** One long number in ten passes for a card's, so one that is called something else is taken at its word. */
const OTHER_NUMBER =
  /(?:[Ii]d|ID|[Oo]rder|[Tt]racking|imei|IMEI|[Tt]imestamp|[Ss]eed)s?(?:_?[Nn]umber)?[ "'\\:=#]{0,6}$/;
const HEADER_REACH = 4096;

/** The card numbers in a text, and the national ids that are labelled as such. `key` is the label of the whole text. */
export function personalNumbersIn(written: string, key: string): LabelledValue[] {
  const text = plainViews(written).at(-1)?.text ?? written;
  let match = matchAt(DIGITS, text, 0);
  if (match === null) return [];
  const numbers: LabelledValue[] = [];
  for (; match; match = DIGITS.exec(text)) {
    const { 0: digits, index } = match;
    exert(1);
    if (digits.length >= 14) numbers.push(...cardsAt(text, index, digits.length, key));
    const [, name, letters = ""] = matchAt(AFTER_ID_LABEL, text, index) ?? [];
    if (name) numbers.push(...nationalId({ name, value: text.slice(index - letters.length, index + 40) }));
  }
  const cells = HAS_ID_LABEL.test(text.slice(0, HEADER_REACH)) ? tableCells(text) : [];
  const labelled = [{ name: key, value: text }, ...cells].filter(({ name }) => isIdName(name));
  return labelled.length === 0 ? numbers : [...numbers, ...labelled.flatMap(nationalId)];
}

function cardsAt(text: string, start: number, length: number, key: string): LabelledValue[] {
  const before = start === 0 ? key : text.slice(Math.max(0, start - 24), start).replace(/\\[nrt]$/, " ");
  if (OTHER_NUMBER.test(before)) return [];
  const around = (start === 0 ? "" : before.slice(-1)) + text.slice(start, start + length + 2);
  const cards = (around.match(CARD) ?? []).map((card) => card.replace(/\D/g, "")).filter(isCardNumber);
  return cards.flatMap(cardSpellings).map((value) => ({ name: "", value }));
}

function nationalId({ name, value }: LabelledValue): LabelledValue[] {
  const id = ID.exec(value.slice(0, 40))?.[0];
  if (id === undefined || DATE.test(id) || DUMMY.test(id.replace(/\D/g, ""))) return [];
  // Nine digits may be sent on in the groups of a Social Security number.
  return [{ name, value: id.replace(/^(\d{3})(\d\d)(\d{4})$/, "$1-$2-$3") }];
}

function isIdName(name: string): boolean {
  return HAS_ID_LABEL.test(name) && ID_NAME.test(splitWords(name.slice(-80)).join(" "));
}

function tableCells(text: string): LabelledValue[] {
  const inRows = Array.from(cellsInJson(text, isIdName), ([name, cell]) => ({ name, value: cell.text }));
  return [...cellsIn(unwrapJson(text), isIdName), ...inRows];
}
