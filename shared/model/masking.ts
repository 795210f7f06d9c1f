// Hides what must not leave a lab in logs and failure text. It is applied on reading, so that a run's ID does not
// depend on it, and a new rule also covers what is stored already.

export const MASK = '[removed]';

const VALUE = String.raw`(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']+)`;
const IS = String.raw`["'\]]?[ \t]{0,20}[=:][ \t]{0,20}(?![ \t]|(?:null|true|false|\*|\[\]|\[removed\])(?:[\s,;})]|$))`;
/** Not `\b`, since an underscore may come first. `RuntimeInit` and `frameId` must not match. */
const WORD = '(?<![a-z])(?:m|get|device)?';

/** Each has one group, the label that stays. The rest of the match is private. */
const PRIVATE = [
  // Phones
  String.raw`(${WORD}(?:imei|meid|imsi|icc_?id|msisdn|subscriber_?id|(?:phone|line1|sim_?serial)[_ ]?number|gaia_?id|android_?id)(?:[_ ]?\d|\[\d\]|\(\))?(?: is)?[ \t"'=:<[\](]{1,20})\+?(?:[\da-f]{7,32}|\d[\d-]{6,30}\d)`,
  String.raw`(\btel:)(?:%2B|\+)?\d[\d-]{4,20}`,
  String.raw`((?<![\w)+])\+)\d{10,15}\b`,
  String.raw`()(?<![\w:])[\da-f]{2}(?::[\da-f]{2}){5}(?![\w:])`,
  String.raw`(\bLocation\[\w+ )-?\d+[.,]\d+,-?\d+[.,]\d+`,
  // Accounts. Android's own names, such as `system@framework@boot.art`, end in no such domain.
  String.raw`(Account ?\{name=)[^,}\n]+`,
  String.raw`()(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z][a-z\d-]{0,62}\.){1,5}(?:com|org|net|edu|gov|info|dev|test|example|(?!so|cc|kt|py|rs|rc)[a-z]{2})(?![\w@-]|\.\w)`,
  // Wi-Fi
  String.raw`(wifi-ssid-to-psk[ =]{1,9}(?:"[^"\n]{1,99}"|[^\s="]{1,99})[ =]{1,9})${VALUE}`,
  String.raw`(--(?:[\w-]{1,40}:)?(?:wifi-(?:psk|network)|(?:\w{1,20}-){0,3}(?:password|token|secret))[ =]{1,9})${VALUE}`,
  String.raw`(\s(?:-e|--es|set_network \d{1,3}) (?:psk|ssid|password) )${VALUE}`,
  String.raw`(name="(?:PreSharedKey|SSID)">)[^<\n]+`,
  String.raw`((?:connect|add)-network (?:"[^"\n]{1,99}"|'[^'\n]{1,99}'|\S{1,99}) (?:wpa[23]|wep) )${VALUE}`,
  String.raw`((?:psk|pre_?shared_?key|passphrase|passw(?:or)?d)${IS})${VALUE}`,
  String.raw`(${WORD}ssid${IS})${VALUE}`,
  // Tokens. A bare `token=` is mostly a window's.
  String.raw`((?:(?:access|refresh|\bid|auth|api|session)[_-]?token|api[_-]?key|client[_-]?secret|private[_-]?token|secret[_-]?(?:access[_-]?)?key|[?&](?:token|sig|(?:x-\w{3,4}-)?signature))${IS})(?:"[^"\n]{1,4000}"|[^\s"'&]+)`,
  String.raw`(\bBearer |Authorization: (?:Basic|Token|OAuth) )[\w.~+/=-]{8,}`,
  String.raw`(:\/\/[^\s/:@]{1,99}:)[^\s/@]{1,200}(?=@)`,
  String.raw`(\bCookie: (?=[\w-]{1,99}=)|\bNID=)[^\n]+`,
  String.raw`()\b(?:ya29\.[\w.-]{8,}|(?:AIza|gh[pousr]_|github_pat_|glpat-|xox[abp]-)[\w-]{20,}|(?<!-)eyJ[\w-]{8,}\.[\w.-]{8,})`,
];
const LABELLED = new RegExp(PRIVATE.join('|'), 'gi');
const MAYBE_IMEI = /(?<![\w.])\d{15}(?!\w)/g;

/** One in ten other numbers of 15 digits passes Luhn's check too. */
function isImei(digits: string): boolean {
  const doubled = (digit: number) => (digit > 4 ? 2 * digit - 9 : 2 * digit);
  return [...digits].reduce((sum, digit, at) => sum + (at % 2 ? doubled(+digit) : +digit), 0) % 10 === 0;
}

function labelOf(groups: unknown[]): string {
  return groups.find((group) => group !== undefined) as string;
}

export function maskPrivate(text: string): string {
  return text
    .replace(LABELLED, (_, ...groups: unknown[]) => labelOf(groups) + MASK)
    .replace(MAYBE_IMEI, (digits) => (isImei(digits) ? MASK : digits));
}

/** A shorter value would also match ordinary words. It is the least that WPA takes. */
const MIN_VALUE_LENGTH = 8;

/** The values that a text gives away by their labels, which other texts may quote without one. */
export function privateValuesIn(text: string): string[] {
  const values = [...text.matchAll(LABELLED)].map(([match, ...groups]) => match.slice(labelOf(groups).length));
  const bare = values.map((value) => value.replace(/^["']|["']$/g, ''));
  return [...new Set(bare)].filter((value) => value.length >= MIN_VALUE_LENGTH && !/^0+$/.test(value));
}
