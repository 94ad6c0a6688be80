// Judges a typed answer. One rule decides what is right, and the rest only chooses what to tell the reader.
const drillMarking = (() => {
  const FLOAT_ERROR = 1e-8; // so that 0.12 and 0.13 are both within 0.005 of 0.125
  const CLOSE = 0.05; // what rounding to one decimal can cost
  const CLOSE_SHARE = 0.02; // what rounding along the way can cost, as a share of an answer that is not round

  const within = (a, b, distance) => Math.abs(a - b) <= distance + FLOAT_ERROR;

  function isClose(given, exact) {
    const isRound = within(exact, Number(exact.toFixed(2)), 0);
    return within(given, exact, CLOSE) || (!isRound && within(given, exact, CLOSE_SHARE * Math.abs(exact)));
  }

  // Return what to say about a text that is not one list of `count` numbers.
  function whyUnread(text, readings, count) {
    if (text.trim() === "") return "Give an answer first.";
    if (readings.length > 1) {
      const meanings = readings.map(list => (count === 1 ? list[0] : `(${list.join("; ")})`));
      return `That could mean ${meanings.join(" or ")}. Use a point for decimals, and no comma for thousands.`;
    }
    if (!drillNumbers.areNumbers(text)) return "Write numbers only, such as -1.25 or 2/3.";
    if (count === 1) return "Give one number.";
    return `Give ${count} numbers. If your decimals have commas, put semicolons between the numbers, as in 1,5; 2.`;
  }

  // Return what to say about wrong numbers that match none of the question's usual mistakes.
  function hint(given, right, tolerance) {
    const isFlipped = (exact, i) =>
      !within(exact, 0, tolerance) && given[i] * exact < 0 && isClose(-given[i], exact);
    const flipped = given.filter((_, i) => isFlipped(right[i], i));
    if (flipped.length > 0 && right.length === 1) return "Your answer has the wrong sign.";
    if (flipped.length > 0) return `The wrong sign is on ${flipped.map(value => +value.toFixed(3)).join(" and ")}.`;
    if (right.every((exact, i) => isClose(given[i], exact))) {
      return (
        `That is close, but more than ${tolerance} off. If you rounded along the way, keep the fraction or more ` +
        "digits there. Round only the final answer, to the nearest 0.01."
      );
    }
    return "Try again, or open the working.";
  }

  // Return the verdict, which is empty for a text that cannot be read, with words or the index of a usual mistake.
  function judge(text, right, mistakes, tolerance) {
    const readings = drillNumbers.readings(text, right.length);
    if (readings.length !== 1) return { verdict: "", words: whyUnread(text, readings, right.length) };
    const [given] = readings;
    const matches = answer => answer.every((exact, i) => within(given[i], exact, tolerance));
    if (matches(right)) return { verdict: "right", words: "✓ Right." };
    const mistake = mistakes.findIndex(matches);
    if (mistake >= 0) return { verdict: "wrong", words: "✗ Not yet. ", mistake };
    return { verdict: "wrong", words: `✗ Not yet. ${hint(given, right, tolerance)}` };
  }

  return { judge };
})();
