import { plainViews } from "../../detectors/text/decorated/views.js";
import { isDummy } from "../../detectors/text/secrets/dummy.js";
import { readLabel } from "../../detectors/text/secrets/labels.js";
import { isLiteral } from "../../detectors/text/secrets/literal.js";
import { mayBePublic } from "../../detectors/text/secrets/public.js";
import { exert } from "../../util/effort.js";
import { MIN_LENGTH } from "../lookup/forms.js";
import { distinctiveValues, isMixed } from "./distinctive.js";
import { assignmentsIn, cellsIn, type LabelledValue, settingsIn, unwrapJson } from "./fields.js";
import { isOrdinary } from "./ordinary.js";

interface Values {
  readonly credentials: LabelledValue[];
  readonly others: string[];
}

/** What a sensitive text holds that is worth remembering. `key` is the object key that the text stands under. */
export function valuesIn(text: string, key: string): Values {
  const views = plainViews(text);
  if (views.length === 0) return valuesInPlain(text, key);
  const found = views.map((view) => valuesInPlain(view.text, key));
  return {
    credentials: found.flatMap(({ credentials }) => credentials),
    others: found.flatMap(({ others }) => others),
  };
}

function valuesInPlain(written: string, key: string): Values {
  exert(written.length / 5);
  const text = unwrapJson(written);
  const assignments = [...assignmentsIn(text)];
  const cells = cellsIn(text, (column) => readLabel(column) !== undefined);
  // In a file that is itself JSON, an escaped quote is part of a value.
  const escaped = text === written ? [] : assignmentsIn(written);
  const credentials = [{ name: key, value: text }, ...assignments, ...settingsIn(text), ...escaped, ...cells].filter(
    isCredential,
  );
  // A value that holds a separator, like `ab:cd(12)ef;gh`, falls apart into words too short to count.
  const unbroken = assignments.filter(({ value }) => /^\S*$/.test(value) && value.split(",").some(isMixed));
  return {
    credentials,
    others: [...distinctiveValues(text), ...unbroken.map(({ value }) => value)].filter((value) => !mayBePublic(value)),
  };
}

/** Elsewhere a labelled value must look chosen. In a sensitive source a plain word under `password` is one too. */
function isCredential({ name, value }: LabelledValue): boolean {
  if (value.length < MIN_LENGTH || readLabel(name) === undefined) return false;
  const isText = /[\p{L}\d]/u.test(value) && !value.includes("\n");
  const isPin = /^\d+$/.test(value) && readLabel(name) === "password";
  return isText && (isPin || !isOrdinary(value)) && !isDummy(value) && isLiteral(value) && !mayBePublic(value);
}
