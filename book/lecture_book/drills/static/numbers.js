// Reads numbers as people type them. A text may have several readings, and none of them is preferred.
const drillNumbers = (() => {
  const DECIMAL = /^(\d+\.?\d*|\.\d+|\d+,\d+)(e[+-]?\d+)?$/;
  const THOUSANDS = /^[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/;
  const MIXED = /^(\d+) (\d+)\/(\d+)$/;
  const SEPARATORS = [";", /, | ,/, " ", ","];

  // Return the text with one spelling of each symbol, and without labels such as "w =" or brackets that only group.
  function tidy(text) {
    return text
      .replace(/[¼-¾⅐-⅞]/g, fraction => ` ${fraction.normalize("NFKC")}`)
      .replace(/[！-～]/g, wide => wide.normalize("NFKC"))
      .toLowerCase()
      .replace(/[−‐-—]/g, "-")
      .replace(/[⁄∕÷]/g, "/")
      .replace(/(\p{L}[\w₀-₉]*\s*)?[=≈]/gu, " ")
      .replace(/(?<![\d)])[([]|[)\]]/g, " ")
      .replace(/\s+/g, " ")
      .replace(/ ?\/ ?/g, "/")
      .replace(/([+-]) /g, "$1")
      .replace(/(?<=\d) ?[.,;]? ?$/, "")
      .trim();
  }

  // Return every value that one word can mean: two for "1,000", and none for "seven".
  function values(word) {
    const [, sign, size] = /^([+-]?)(.*)$/.exec(word);
    if (/^[+-]/.test(size)) return [];
    return sizes(size).map(value => (sign === "-" ? -value : value)).filter(Number.isFinite);
  }

  function sizes(word) {
    const mixed = MIXED.exec(word);
    if (mixed) return [Number(mixed[1]) + mixed[2] / mixed[3]];
    const parts = word.split("/");
    if (parts.length === 2) return values(parts[0]).flatMap(above => values(parts[1]).map(below => above / below));
    const found = [];
    if (DECIMAL.test(word)) found.push(Number(word.replace(",", ".")));
    if (THOUSANDS.test(word)) found.push(Number(word.replace(/[, ]/g, "")));
    return found;
  }

  // Return every distinct way to read the text as a list of `count` numbers.
  function readings(text, count) {
    const plain = tidy(text);
    const splits = count === 1 ? [[plain]] : SEPARATORS.map(separator => plain.split(separator));
    const extend = (lists, word) => lists.flatMap(list => values(word.trim()).map(value => [...list, value]));
    const lists = splits.filter(words => words.length === count).flatMap(words => words.reduce(extend, [[]]));
    return [...new Map(lists.map(list => [String(list), list])).values()];
  }

  // Return whether the text holds nothing but numbers, however many.
  function areNumbers(text) {
    return tidy(text).split(/[ ,;]+/).every(word => values(word).length > 0);
  }

  return { readings, areNumbers };
})();
