// The search page. It lists each page once, with the one that teaches the term first. search.py writes PAGES.
// Sphinx's own scripts supply the stemmer and the stop words, and call Search.performSearch.
(() => {
  // What it is worth that the query is a name of each kind. Mentions in the text add at most MENTIONS.
  const TITLE = 100, INDEX_TERM = 90, OTHER_NAME = 80, HEADING = 60, MENTIONS = 15;
  const REFERENCE_PAGE = 0.5;
  const EXCERPT_LENGTH = 240;
  const WORD = /([\p{Letter}\p{Number}]+)/gu;
  const BRITISH_ENDING = /(?<=\w{3}[iy])s(?=(?:e|ed|es|er|ers|ing|ation|ations)$)/;

  const stemmer = new Stemmer(), knownStems = new Map();
  function stem(word) {
    if (!knownStems.has(word)) {
      knownStems.set(word, stemmer.stemWord(word.normalize("NFKC").toLowerCase().replace(BRITISH_ENDING, "z")));
    }
    return knownStems.get(word);
  }

  function stems(text) {
    const words = text.replace(/['’]s\b/g, "").match(WORD) ?? [];
    return words.filter(word => !stopwords.includes(word.toLowerCase())).map(stem);
  }

  const best = (items, score) => items.reduce((leader, item) => (score(item) > score(leader) ? item : leader));
  const unnumbered = heading => heading.replace(/^[\d.]+ /, "");

  // Return a result for each page that has all the wanted stems, best first. `same` says whether a stem is a wanted one.
  function rank(wanted, same) {
    const countFound = found => wanted.filter(word => found.some(other => same(other, word))).length;
    const hasAll = found => countFound(found) === wanted.length;
    // A name scores 1 if it is the query, less the more else it says, and 0 if it lacks part of the query.
    const fit = names => Math.max(0, ...names.map(stems).filter(hasAll).map(name => 0.4 + 0.6 * Math.min(1, wanted.length / name.length)));
    const mentions = passages => {
      const count = passages.filter(passage => hasAll(stems(passage))).length;
      return MENTIONS * count / (count + 5);
    };

    const results = [];
    for (const page of PAGES) {
      const words = page.sections.flatMap(section => [section.heading, ...section.terms, ...section.passages, ...section.unquoted_words]);
      if (!hasAll([...words, ...page.otherNames].flatMap(stems))) continue;

      const named = section => Math.max(INDEX_TERM * fit(section.terms), HEADING * fit([unnumbered(section.heading)]));
      const nearness = section => countFound([...section.passages, ...section.unquoted_words].flatMap(stems)) / wanted.length;
      const [opening] = page.sections;
      const titled = TITLE * fit(unnumbered(opening.heading).split(/,| and |:/));
      const bestSection = best(page.sections, section => named(section) + mentions(section.passages) + Math.floor(nearness(section)));
      const section = titled > named(bestSection) ? opening : bestSection;
      const passages = section.passages.length ? section.passages : page.sections.flatMap(other => other.passages);
      const score = Math.max(titled, named(section), OTHER_NAME * fit(page.otherNames)) + mentions(page.sections.flatMap(other => other.passages));
      results.push({
        address: section === opening ? page.address : `${page.address}#${section.anchor}`,
        title: section === opening ? opening.heading : `${opening.heading} › ${section.heading}`,
        passage: best(["", ...passages], passage => (passage ? 1 + countFound(stems(passage)) : 0)),
        score: page.isChapter ? score : score * REFERENCE_PAGE,
      });
    }
    return results.sort((first, second) => second.score - first.score);
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Return whole words from around the passage's first wanted word, with the wanted ones marked.
  function excerpt(passage, isWanted) {
    const first = [...passage.matchAll(WORD)].find(([word]) => isWanted(word))?.index ?? 0;
    const start = first < EXCERPT_LENGTH / 2 ? 0 : passage.lastIndexOf(" ", first - EXCERPT_LENGTH / 3) + 1;
    const end = passage.indexOf(" ", start + EXCERPT_LENGTH);
    const text = (start ? "… " : "") + (end < 0 ? passage.slice(start) : `${passage.slice(start, end)} …`);
    const pieces = text.split(WORD).map(piece => (isWanted(piece) ? element("span", { className: "highlighted" }, piece) : piece));
    return element("p", { className: "context" }, ...pieces);
  }

  Search.performSearch = query => {
    const wanted = [...new Set(stems(query))];
    // A query that finds nothing may be the start of a word.
    const tests = [(found, word) => found === word, (found, word) => found.startsWith(word)];
    const same = wanted.length && tests.find(test => rank(wanted, test).length);
    const results = same ? rank(wanted, same) : [];
    const isWanted = piece => wanted.some(word => same(stem(piece), word));
    const items = results.map(({ address, title, passage }) => element("li", {}, element("a", { href: address }, title), excerpt(passage, isWanted)));
    const summary = results.length
      ? `${results.length} ${results.length === 1 ? "page matches" : "pages match"}.`
      : "No page matches. Try fewer words, or look in the index.";
    document.getElementById("search-results").replaceChildren(
      element("h2", {}, "Search results"),
      element("p", { className: "search-summary" }, summary),
      element("ul", { className: "search" }, ...items),
    );
  };
})();
