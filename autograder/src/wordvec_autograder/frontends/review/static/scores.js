// Points, as they are typed and shown.

export const shown = (points) => String(Math.round(points * 100) / 100 + 0);
export const signed = (points) => (points < 0 ? "−" : "+") + shown(Math.abs(points));

// A number in the range, with a decimal point or comma; else NaN.
export function parse(text, least, most) {
  const plain = text.normalize("NFKC").trim().replace(/[,。]/, ".").replace("−", "-");
  const value = /^[-+]?(\d+\.?|\d*\.\d\d?)$/.test(plain) ? Number(plain) : NaN;
  return value >= least && value <= most ? value : NaN;
}

export function tickedPoints(mark, question) {
  const ticked = question.rubric.filter((item) => mark.items.includes(item.id));
  return ticked.reduce((sum, item) => sum + item.points, 0);
}

export const withinRange = (points, question) => Math.min(Math.max(0, points), question.out_of);

// What the server will make of a mark that is being edited.
export function total(mark, question) {
  if (!mark.items.length) return mark.typed;
  return withinRange((mark.typed ?? 0) + tickedPoints(mark, question), question);
}
